//! Runs kustomize on a temporary copy of the kustomization, and works out which file each output
//! document came from.

use std::fs;
use std::io;
use std::path::Path;
use std::process::Command;

use super::file::append;
use crate::process::cleanup::Scratch;
use crate::process::{Failure, find_on_path};
use crate::source::Renderer;
use crate::source::explanation::{Explanation, explain};
use crate::source::saved_outputs::Request;
use crate::syntax::{Chunk, Json, first_document, helm_source, split_documents};
use crate::text::sha256;

/// The annotation in which kustomize records the file that an object came from.
const ORIGIN: &str = "\n    config.kubernetes.io/origin: |\n";

/// Returns the program to run and its subcommand. `kubectl kustomize` is used if kustomize is not
/// installed.
pub fn command() -> [&'static str; 2] {
    static BY_KUBECTL: std::sync::OnceLock<bool> = std::sync::OnceLock::new();
    match BY_KUBECTL
        .get_or_init(|| find_on_path("kustomize").is_none() && find_on_path("kubectl").is_some())
    {
        true => ["kubectl", "kustomize"],
        false => ["kustomize", "build"],
    }
}

/// The temporary copy of the files that kustomize is run on. Kustomization number N is in the
/// folder `N`, and file number M is called `M.yaml`. The outermost kustomization is number 0.
#[derive(Default)]
pub struct Workspace {
    /// The folder, name and content of each file. They are written only if kustomize has to run.
    files: Vec<(usize, String, Vec<u8>)>,
    /// Whether a file was rendered from secret values, in which case the output must not be cached.
    pub has_secret_values: bool,
}

impl Workspace {
    pub fn write(&mut self, owner: usize, name: &str, bytes: Vec<u8>) {
        self.files.push((owner, name.into(), bytes));
    }

    pub fn write_recipe(&mut self, position: usize, mut recipe: Json<'static>) {
        recipe.take("buildMetadata");
        if position == 0 {
            append(&mut recipe, "buildMetadata", ["originAnnotations".to_owned().into()]);
        }
        // kustomize refuses a kustomization that has nothing in it.
        if recipe.get("resources").is_null() {
            recipe.set("resources", Json::List(Vec::new()));
        }
        self.write(position, "kustomization.yaml", recipe.to_value().to_string().into())
    }

    fn run(&self, renderer: &Renderer) -> Result<Vec<u8>, Failure> {
        let write_all = || -> io::Result<Scratch> {
            let scratch = Scratch::new()?;
            for (owner, name, bytes) in &self.files {
                let folder = scratch.path().join(owner.to_string());
                fs::create_dir_all(&folder)?;
                fs::write(folder.join(name), bytes)?;
            }
            Ok(scratch)
        };
        let (scratch, [name, verb]) = (write_all().map_err(Failure::CannotRun)?, command());
        let mut program = Command::new(name);
        program.arg(verb).arg(scratch.path().join("0")).env("GIT_ALLOW_PROTOCOL", "none");
        renderer.run(program)
    }

    /// Runs kustomize. Returns each output document with the number of the file or kustomization
    /// that it came from.
    pub fn build(&self, renderer: &Renderer) -> Result<Vec<(Option<usize>, Chunk)>, Failure> {
        let digests = self.files.iter().map(|(owner, name, bytes)| (owner, name, sha256(bytes)));
        let request = Request {
            inputs: format!("{:?}", (command(), Vec::from_iter(digests))),
            is_unchanged: &|| true,
            file_names: &|| self.files.iter().flat_map(|(_, name, _)| spellings(name)).collect(),
        };
        let request = Some(request).filter(|_| !self.has_secret_values);
        let output = renderer.render(request, || self.run(renderer))?;
        let mut removed_lines = 0;
        let without_origin = |mut chunk: Chunk| {
            chunk.line -= removed_lines;
            let annotation = take_origin(&mut chunk.bytes);
            removed_lines += annotation.matches('\n').count();
            (number_in(&annotation), chunk)
        };
        Ok(split_documents(&output).map(without_origin).collect())
    }
}

/// Returns the forms in which kustomize's error messages name a file.
pub fn spellings(name: &str) -> [String; 2] {
    ["'", " "].map(|before| format!("{before}{name}"))
}

/// Removes the origin annotation from one document of kustomize's output, and returns the removed
/// lines.
fn take_origin(document: &mut Vec<u8>) -> String {
    let Some(mut start) = memchr::memmem::find(document, ORIGIN.as_bytes()) else {
        return String::new();
    };
    let lines = document[start + ORIGIN.len()..].split_inclusive(|byte| *byte == b'\n');
    let length: usize = lines.take_while(|line| line.starts_with(b"      ")).map(<[u8]>::len).sum();
    let (end, heading) = (start + ORIGIN.len() + length, b"\n  annotations:");
    if document[..start].ends_with(heading) && !document[end..].starts_with(b"    ") {
        start -= heading.len();
    }
    String::from_utf8_lossy(&Vec::from_iter(document.drain(start + 1..end))).into()
}

fn number_in(annotation: &str) -> Option<usize> {
    let value =
        |key| annotation.lines().find_map(|line| line.trim().strip_prefix(key)).map(Path::new);
    let name = match value("path: ") {
        Some(file) => file.file_stem()?,
        None => value("configuredIn: ")?.parent()?.file_name().unwrap_or("0".as_ref()),
    };
    name.to_str()?.parse().ok()
}

/// Applies the patches and images of a kustomization to Helm's output, as Flux's post-renderers do.
/// Each document keeps the `# Source:` line that names its template.
pub fn post_render(
    output: &[u8],
    changes: &Json<'static>,
    has_secret_values: bool,
    renderer: &Renderer,
) -> Result<Vec<u8>, Explanation> {
    let texts =
        split_documents(output).map(|chunk| String::from_utf8_lossy(&chunk.bytes).into_owned());
    let texts = Vec::from_iter(texts.filter(|text| !first_document(text).is_null()));
    let (mut workspace, mut recipe) =
        (Workspace { has_secret_values, ..Workspace::default() }, changes.clone());
    for (number, text) in texts.iter().enumerate() {
        workspace.write(0, &format!("{number}.yaml"), text.as_bytes().into());
    }
    append(
        &mut recipe,
        "resources",
        (0..texts.len()).map(|number| format!("{number}.yaml").into()),
    );
    workspace.write_recipe(0, recipe);
    let built = workspace.build(renderer);
    let built = built.map_err(|failure| explain(command()[0], &failure, []))?;
    let mut bytes = Vec::new();
    for (number, chunk) in built {
        bytes.extend(b"---\n");
        let template = number.and_then(|number| helm_source(texts.get(number)?));
        bytes
            .extend(template.map(|path| format!("# Source: {path}\n")).unwrap_or_default().bytes());
        bytes.extend(chunk.bytes.strip_prefix(b"---\n").unwrap_or(&chunk.bytes));
    }
    Ok(bytes)
}
