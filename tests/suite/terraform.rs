//! Terraform's files are combined as Terraform, OpenTofu and Terragrunt combine them.

use crate::programs::unjudged;
use crate::rendering::chart;
use crate::support::{Folder, tool};

const OLD: &str = "\"AL2_x86_64\"";
const NEW: &str = "\"AL2023_x86_64_STANDARD\"";

fn group(ami_type: &str) -> String {
    format!("resource \"aws_eks_node_group\" \"a\" {{\n  ami_type = {ami_type}\n}}\n")
}

/// Checks some paths of a tree, and gives each finding of a dropped node image as `FILE:LINE LEVEL`.
fn findings(files: &[(&str, &str)], paths: &[&str]) -> Vec<String> {
    let folder = Folder::new();
    for (name, text) in files {
        folder.write(name, text);
    }
    let run = folder.foghorn(&[&["check", "-t1.35", "--format=json"], paths].concat());
    assert_eq!(run.json()["problems"].as_array().map_or(0, Vec::len), 0);
    let found =
        run.findings().into_iter().filter(|finding| finding["rule"] == "nodes/dropped-image");
    let shown = found.map(|finding| {
        let (source, level) = (&finding["source"], &finding["levels"]["1.35"]);
        format!("{}:{} {level}", source["file"], source["line"]).replace('"', "")
    });
    shown.collect()
}

#[test]
fn an_overridden_resource_is_judged_once_at_the_line_that_wins() {
    let (old, new) = (&*group(OLD), &*group(NEW));
    let other = "resource \"aws_eks_node_group\" \"a\" {\n  disk_size = 50\n}\n";
    let json = format!(
        "{{\"resource\": {{\"aws_eks_node_group\": {{\"a\":\n\n{{\"ami_type\": {OLD}}}}}}}}}"
    );
    for (files, expected) in [
        (&[("main.tf", old), ("main_override.tf", new)][..], &[][..]),
        (&[("main.tf", new), ("override.tofu", old)], &["override.tofu:2 error"]),
        (&[("main.tf", old), ("override.tf", other)], &["main.tf:2 error"]),
        (&[("z.tf", old), ("a_override.tf", old), ("b_override.tf", new)], &[]),
        (&[("main.tf", new), ("override.tf.json", &json)], &["override.tf.json:3 error"]),
        (&[("main.tofu.json", &json), ("override.tf", new)], &[]),
        (&[("main.tf", &group("var.a")), ("override.tf", old)], &["override.tf:2 error"]),
        (&[("main.tf", old), ("other/override.tf", new)], &["main.tf:2 error"]),
        (&[("override.tf", old)], &["override.tf:2 warning"]),
    ] {
        assert_eq!(findings(files, &["."]), expected, "{files:?}");
    }
    for paths in [&["main.tf"][..], &["override.tf"], &["main.tf", "override.tf"]] {
        let files = [("main.tf", new), ("override.tf", old)];
        assert_eq!(findings(&files, paths), ["override.tf:2 error"], "{paths:?}");
    }
}

#[test]
fn overrides_and_tofu_files_decide_variables_and_locals() {
    let variable = |value| format!("variable \"ami\" {{\n  default = {value}\n}}\n");
    let local = |value| format!("locals {{\n  ami_type = {value}\n}}\n");
    let json = format!(
        r#"{{"locals": {{"ami_type": {NEW}}}, "variable": {{"ami": {{"default": {NEW}}}}}}}"#
    );
    for (reference, old, new) in
        [("var.ami", variable(OLD), variable(NEW)), ("local.ami_type", local(OLD), local(NEW))]
    {
        let main = ("main.tf", &*group(reference));
        assert_eq!(findings(&[main, ("z.tf", &new), ("override.tf", &old)], &["."]).len(), 1);
        for winner in [("override.tf", &*new), ("z.tofu", &new), ("override.tf.json", &json)] {
            assert_eq!(findings(&[main, ("z.tf", &old), winner], &["."]), [""; 0], "{winner:?}");
        }
    }
    let files = [("main.tf", &*group(OLD)), ("main.tofu", &group(OLD))];
    assert_eq!(findings(&files, &["."]), ["main.tofu:2 error"]);
}

#[test]
fn a_helm_release_is_rendered_with_the_values_files_that_it_reads() {
    let Some(_) = tool("helm") else { return };
    let template = "{{ if .Values.legacy }}\n{apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: a}}\n{{ end }}";
    for (values, level) in [
        (r#"[file("${path.module}/off.yaml")]"#, None),
        (r#"[file("off.yaml"), "legacy: true"]"#, Some("error")),
        (r#"concat(["legacy: true"], ["${file("off.yaml")}"])"#, None),
        (r#"[templatefile("a.tftpl", { flags = { legacy = false } })]"#, None),
        (r#"[templatefile("a.tftpl", { flags = var.flags })]"#, Some("warning")),
        (r#"[file("../outside.yaml")]"#, Some("warning")),
        (r#"[file("terraform.tfstate")]"#, Some("warning")),
        (r#"[file("text.yaml")]"#, Some("warning")),
    ] {
        let folder = Folder::new();
        chart(&folder, "tree/app", template);
        folder.write("tree/app/values.yaml", "legacy: true");
        for name in ["tree/off.yaml", "outside.yaml", "tree/terraform.tfstate"] {
            folder.write(name, "legacy: false");
        }
        folder.write("tree/text.yaml", "hunter2");
        folder.write("tree/a.tftpl", "legacy: ${flags.legacy}\n");
        let release = format!(
            "resource \"helm_release\" \"a\" {{\n chart = \"./app\"\n values = {values}\n}}\n"
        );
        folder.write("tree/main.tf", release);
        let report = folder.foghorn(&["check", "tree", "-t1.35", "--format=json"]).json();
        assert_eq!(report["findings"][0]["levels"]["1.35"].as_str(), level, "{values}");
        assert!(!report.to_string().contains("hunter2"));
    }
}

#[test]
fn terragrunts_remote_modules_about_kubernetes_are_not_judged() {
    let unit = |source: &str| format!("terraform {{\n  source = \"{source}\"\n}}\n");
    let with_base =
        |base| format!("locals {{\n  base = \"{base}\"\n}}\n{}", unit("${local.base}//eks"));
    for (name, text, is_listed) in [
        ("a/terragrunt.hcl", unit("tfr:///terraform-aws-modules/eks/aws?version=20.8.0"), true),
        ("a/terragrunt.hcl", with_base("git::https://example.com/modules.git"), true),
        ("eks/terragrunt.hcl", unit("${include.common.locals.base}?ref=v1"), true),
        ("_envcommon/gke.hcl", unit("git::git@example.com:modules.git//cluster"), true),
        ("root.hcl", unit("git::https://example.com/a.git//${path_relative_to_include()}"), true),
        (
            "terragrunt.stack.hcl",
            "unit \"aks\" {\n source = \"git::example.com/a\"\n}\n".into(),
            true,
        ),
        ("vpc/terragrunt.hcl", unit("${include.common.locals.base}?ref=v1"), false),
        ("eks/terragrunt.hcl", unit("../modules//eks"), false),
        ("eks/terragrunt.hcl", with_base("${get_repo_root()}/modules"), false),
        ("eks/terragrunt.hcl", unit("${dirname(find_in_parent_folders())}/eks"), false),
        ("kube.pkr.hcl", "source \"a\" \"kube\" {\n".into(), false),
    ] {
        let expected = Vec::from_iter(is_listed.then_some("terraform-module"));
        assert_eq!(unjudged(&[(name, &text)]), expected, "{text}");
    }
}

#[test]
fn a_setting_in_a_terragrunt_local_is_reported_once() {
    let text =
        format!("locals {{\n ami_type = {OLD}\n}}\ninputs = {{\n ami_type = local.ami_type\n}}\n");
    assert_eq!(findings(&[("terragrunt.hcl", &text)], &["."]), ["terragrunt.hcl:2 warning"]);
}
