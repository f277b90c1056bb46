//! Evaluates Go templates by running `helm template`, which has the same Sprig functions as Argo
//! CD.

use std::fmt::Write;
use std::fs;
use std::process::Command;

use serde_json::json;

use crate::process::cleanup::Scratch;
use crate::source::Renderer;
use crate::syntax::{Json, first_document};

/// Evaluates every template with every set of parameters. Returns the results by row, or None if
/// helm fails.
pub fn render(templates: &[&str], rows: &[&Json], renderer: &Renderer) -> Option<Vec<Vec<String>>> {
    let mut text = String::new();
    for (index, template) in templates.iter().enumerate() {
        writeln!(text, r#"{{{{ define "t{index}" }}}}{template}{{{{ end -}}}}"#).ok()?;
    }
    text += "rows:\n{{- range .Values.rows }}\n- [";
    for index in 0..templates.len() {
        write!(text, r#"{{{{ include "t{index}" . | toJson }}}}, "#).ok()?;
    }
    text += "]\n{{- end }}\n";
    let (scratch, values) = (Scratch::new().ok()?, json!({ "rows": rows }).to_string());
    fs::create_dir(scratch.path().join("templates")).ok()?;
    let chart = "{apiVersion: v2, name: parameters, version: 1.0.0}";
    for (name, content) in
        [("Chart.yaml", chart), ("values.yaml", &values), ("templates/rows.yaml", &text)]
    {
        fs::write(scratch.path().join(name), content).ok()?;
    }
    let mut helm = Command::new("helm");
    helm.arg("template").arg(scratch.path());
    let output = String::from_utf8(renderer.run(helm).ok()?).ok()?;
    let filled: Vec<Vec<String>> =
        serde_json::from_value(first_document(&output).get("rows").to_value()).ok()?;
    (filled.len() == rows.len() && filled.iter().all(|row| row.len() == templates.len()))
        .then_some(filled)
}
