//! The host's modules depend on each other in one direction.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::support::root;

/// A module may use only those in the rows above its own.
const LAYERS: [&[&str]; 16] = [
    &["contract", "memory", "table", "text", "threads", "words"],
    &["budget", "process"],
    &["files", "syntax", "judge"],
    &["knowledge"],
    &["subject"],
    &["route"],
    &["engine"],
    &["fetch", "cluster"],
    &["source"],
    &["assess"],
    &["config"],
    &["report"],
    &["admission", "audit", "author", "check"],
    &["server"],
    &["cli"],
    &["lib", "main"],
];

fn layer(module: &str) -> usize {
    let layer = LAYERS.iter().position(|layer| layer.contains(&module));
    layer.unwrap_or_else(|| panic!("the module {module} is in no layer"))
}

#[test]
fn no_module_uses_one_of_its_own_layer_or_a_later_one() {
    let source = root().join("webhook/src");
    let files = ignore::Walk::new(&source).map(|entry| entry.unwrap().into_path());
    let mut uses = 0;
    for file in files.filter(|file| file.extension().is_some_and(|ending| ending == "rs")) {
        let inside = file.strip_prefix(&source).unwrap();
        let module =
            Path::new(inside.iter().next().unwrap()).file_stem().unwrap().to_str().unwrap();
        let text = std::fs::read_to_string(&file).unwrap();
        for path in text.split("crate::").skip(1) {
            let used = path.split(|c: char| !c.is_ascii_lowercase()).next().unwrap();
            assert!(used == module || layer(used) < layer(module), "{inside:?} uses {used}");
            uses += 1;
        }
        assert!(inside.starts_with("engine/sandbox") || !text.contains("wasmtime::"), "{inside:?}");
    }
    assert!(uses > 100);
}

/// The text of each module without its comments and unit tests, by its path from the crate's root.
struct Modules(BTreeMap<Vec<String>, String>);

/// The paths that a `use` stands for: `a::{b, c::d}` is `a::b` and `a::c::d`.
fn expanded(tree: &str) -> Vec<String> {
    let Some(close) = tree.find('}') else { return vec![tree.trim().into()] };
    let open = tree[..close].rfind('{').unwrap();
    let start = tree[..open].rfind([',', '{']).map_or(0, |at| at + 1);
    let members = tree[open + 1..close].split(',').filter(|member| !member.trim().is_empty());
    let members =
        Vec::from_iter(members.map(|member| tree[start..open].to_owned() + member.trim()));
    let flat = format!("{}{}{}", &tree[..start], members.join(","), &tree[close + 1..]);
    match flat.contains('{') {
        true => expanded(&flat),
        false => flat.split(',').map(|path| path.trim().into()).collect(),
    }
}

impl Modules {
    fn read() -> Self {
        let source = root().join("webhook/src");
        let files = ignore::Walk::new(&source).map(|entry| entry.unwrap().into_path());
        let files = files.filter(|file| file.extension().is_some_and(|ending| ending == "rs"));
        let module = |file: std::path::PathBuf| {
            let inside = file.strip_prefix(&source).unwrap().with_extension("");
            let steps = inside.iter().map(|step| step.to_str().unwrap().to_owned());
            let text = std::fs::read_to_string(&file).unwrap();
            let lines = text.lines().take_while(|line| *line != "mod tests {");
            let code = lines.map(|line| line.split("//").next().unwrap().to_owned() + "\n");
            (steps.filter(|step| step != "mod" && step != "lib").collect(), code.collect())
        };
        Self(files.filter(|file| !file.ends_with("tests.rs")).map(module).collect())
    }

    /// The paths in a module's `use` lines, or else in its `pub use` lines.
    fn imports(&self, module: &[String], opening: &str) -> Vec<String> {
        let uses = self.0[module].split(opening).skip(1);
        uses.flat_map(|rest| expanded(rest.split(';').next().unwrap())).collect()
    }

    /// The module that defines what a path names, through any `use` on the way.
    fn resolve(&self, from: &[String], path: &str) -> Option<Vec<String>> {
        let mut module = from.to_vec();
        for (index, step) in path.split("::").enumerate() {
            let child = [&module[..], &[step.into()]].concat();
            match step {
                "crate" => module.clear(),
                "super" => _ = module.pop(),
                "self" => {}
                _ if self.0.contains_key(&child) => module = child,
                _ if index == 0 => return None,
                _ => {
                    let imports =
                        ["\nuse ", "\npub use "].map(|opening| self.imports(&module, opening));
                    let import =
                        imports.iter().flatten().find(|path| path.ends_with(&format!("::{step}")));
                    return import.map_or(Some(module.clone()), |path| self.resolve(&module, path));
                }
            }
        }
        Some(module)
    }

    /// The other modules whose items a module uses. To export an item again is not to use it.
    fn used_by(&self, module: &[String]) -> BTreeSet<Vec<String>> {
        let statements = self.0[module].split(';').filter(|text| !text.contains("use "));
        let words = statements
            .flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c)));
        let inline = words.filter(|word| word.contains("::")).map(String::from);
        let paths = self.imports(module, "\nuse ").into_iter().chain(inline);
        paths.filter_map(|path| self.resolve(module, &path)).filter(|used| used != module).collect()
    }
}

#[test]
fn no_files_import_each_other_in_a_cycle() {
    let modules = Modules::read();
    let mut left =
        BTreeMap::from_iter(modules.0.keys().map(|module| (module, modules.used_by(module))));
    assert!(left.values().map(BTreeSet::len).sum::<usize>() > 500);
    // Repeatedly remove files that use nothing or that nothing uses. Any that remain are in a
    // cycle.
    while let Some(end) = left.iter().find_map(|(module, used)| {
        let is_used = left.values().any(|others| others.contains(*module));
        (!is_used || !used.iter().any(|other| left.contains_key(other))).then_some(*module)
    }) {
        left.remove(end);
    }
    assert_eq!(Vec::from_iter(left.keys().map(|module| module.join("/"))), [""; 0]);
}
