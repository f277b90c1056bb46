//! Asks the real components what they accept. Every run ends while the component is still parsing
//! its options.
//!
//! `cargo xtask import-release` includes this file too, so it uses only the standard library.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

pub const COMPONENTS: [&str; 5] =
    ["kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet", "kube-proxy"];

/// A path at which no file can exist.
const NOWHERE: &str = "/dev/null/none";

/// One component's binary.
pub struct Binary {
    pub name: &'static str,
    path: PathBuf,
    pub help: String,
}

impl Binary {
    pub fn new(name: &'static str, path: PathBuf) -> Self {
        let mut binary = Self { name, path, help: String::new() };
        binary.help = binary.run(&["--help"]);
        binary
    }

    /// Runs the component with these arguments, and returns everything that it prints.
    pub fn run(&self, arguments: &[&str]) -> String {
        // Start-up is all that is run, and it is faster without garbage collection.
        let output = Command::new(&self.path).args(arguments).env("GOGC", "off").output();
        let output = output.unwrap_or_else(|error| panic!("{}: {error}", self.path.display()));
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
    }

    /// Its version, such as `1.34.3`.
    pub fn version(&self) -> String {
        self.run(&["--version"]).trim().trim_start_matches("Kubernetes v").to_owned()
    }

    /// The flags in its `--help`, which leaves out hidden and most deprecated ones.
    pub fn listed_flags(&self) -> BTreeSet<String> {
        let flags = self.help.lines().filter_map(|line| {
            // Descriptions that name flags are indented further.
            let name = line.get(6..)?.strip_prefix("--").filter(|_| line.starts_with("  "))?;
            Some(name.split([' ', '[']).next()?.replace('_', "-"))
        });
        flags.collect()
    }

    /// The gates in its `--help`, which leaves out stable and deprecated ones.
    pub fn listed_gates(&self) -> impl Iterator<Item = &str> {
        let gates =
            self.help.split_whitespace().filter_map(|word| word.strip_suffix("=true|false"));
        // `--runtime-config` describes API versions in the same words.
        let gates = gates.map(|gate| gate.trim_start_matches("kube:"));
        gates.filter(|gate| gate.starts_with(char::is_uppercase))
    }

    /// The admission plugins in its `--help`, which has them all.
    pub fn plugins(&self) -> BTreeSet<&str> {
        let list = self.help.split("Comma-delimited list of admission plugins: ").nth(1);
        list.and_then(|list| list.split('.').next())
            .into_iter()
            .flat_map(|list| list.split(", "))
            .collect()
    }

    /// Returns whether the component knows a flag. An unknown flag is passed after it, so that the
    /// run stops during parsing.
    pub fn knows_flag(&self, name: &str) -> bool {
        let output = self.run(&[&format!("--{name}=0"), "--stop-here"]);
        assert!(
            output.contains("unknown flag: --") || output.contains("invalid argument"),
            "{} got past its flags:\n{output}",
            self.name
        );
        !output.contains(&format!("unknown flag: --{name}"))
    }

    /// Returns the settings that the component refuses. Each is `Gate=value` for a different gate.
    /// A run reports only one, so this may take several.
    pub fn refused_gates<'a>(&self, mut settings: Vec<&'a str>) -> Vec<&'a str> {
        // Arguments that make each component exit right after it has applied its gates.
        let stop: &[String] = &match self.name {
            "kubelet" => vec![format!("--config={NOWHERE}")],
            "kube-proxy" => {
                vec!["--proxy-mode=none".into(), format!("--write-config-to={NOWHERE}")]
            }
            _ => vec!["--version".into()],
        };
        let mut refused = Vec::new();
        while !settings.is_empty() {
            let gates = format!("--feature-gates={}", settings.join(","));
            let output =
                self.run(&Vec::from_iter([&gates].into_iter().chain(stop).map(String::as_str)));
            let complaint = ["unrecognized feature gate: ", "cannot set feature gate "]
                .into_iter()
                .find_map(|words| output.split_once(words));
            let Some((_, rest)) = complaint else { break };
            let gate = rest.split(|next: char| !next.is_ascii_alphanumeric()).next();
            let position = settings.iter().position(|setting| setting.split('=').next() == gate);
            refused.push(settings.remove(position.unwrap_or_else(|| panic!("{output}"))));
        }
        refused
    }
}
