//! Finds language runtimes in an image's config: its environment, build history and labels.

use std::cmp::Reverse;

use foghorn_sdk::{Need, Node, Related, Tree};

use super::sign::{self, Sign, after};
use super::{Found, choose};

/// The images' configs. The host provides them only with `--fetch=images`.
pub const IMAGES: Need =
    Need::in_cluster("foghorn.dev/Image", &["/reference", "/os", "/env", "/labels", "/history"]);

const HISTORY: &str = "history";

/// Words that show that a command removes a package from the image.
const REMOVALS: [&str; 5] = ["remove", "purge", "del", "erase", "rm"];

/// The config of one image.
#[derive(Clone, Copy)]
pub struct Config(Related);

impl Config {
    /// Returns the configs of a container's image. There are several if live Pods run different
    /// digests of the same tag.
    pub fn of(container: Node<'_>) -> impl Iterator<Item = Self> + use<> {
        let images = container.text("/image").map(|image| IMAGES.with("/reference", image));
        images.into_iter().flatten().filter(|image| image.text("/os") != Some("windows")).map(Self)
    }

    /// Each variable, as `NAME=VALUE`.
    pub fn variables(self) -> impl Iterator<Item = &'static str> {
        self.0.items("/env").filter_map(Node::as_str)
    }

    /// The command of each step of the build, oldest first.
    pub fn history(self) -> Vec<&'static str> {
        self.0.items("/history").filter_map(Node::as_str).collect()
    }

    /// The labels in which Cloud Native Buildpacks describe what they installed, as JSON.
    pub fn buildpack_labels(self) -> impl Iterator<Item = &'static str> {
        let names = ["io.buildpacks.lifecycle.metadata", "io.buildpacks.build.metadata"];
        names.into_iter().filter_map(move |name| self.0.get("labels")?.get(name)?.as_str())
    }

    /// Returns the runtimes in the image, each with the name of the config's part that shows it. A
    /// later build step overrides an earlier step, such as a step of the base image.
    pub fn runtimes(self) -> Vec<(Found, &'static str)> {
        let history = Vec::from_iter(self.history().iter().map(|step| step.to_ascii_lowercase()));
        let java_variables = self.variables().filter(|variable| variable.starts_with("JAVA_"));
        let context = Vec::from_iter(java_variables.filter(|text| !text.contains(' '))).join(" ");
        let mut steps = self.in_variables(&history, &context);
        steps.extend(in_history(&history, &context).map(|(step, found)| (step, found, HISTORY)));
        // A step that only mentions `java8` or `openjdk-17` does not change which Java is on the path.
        steps.sort_by_key(|(step, found, part)| {
            let is_vague = found.runtime.is_java() && found.version.numbers().len() == 1;
            (is_vague && *part == HISTORY, Reverse(*step))
        });
        let in_steps = steps.into_iter().map(|(_, found, part)| (found, part));
        choose(in_steps.chain(self.in_labels(&context).into_iter().map(|found| (found, "labels"))))
    }

    /// Returns the runtimes that environment variables show. Each comes with the index of the build
    /// step that set its variable, or `usize::MAX` if no step did.
    fn in_variables(self, history: &[String], context: &str) -> Vec<(usize, Found, &'static str)> {
        let is_set = |wanted: &str| self.variables().any(|variable| variable == wanted);
        let read = |(name, value): (&'static str, &str)| {
            let found = sign::in_variable((name, value), context, is_set)?;
            let lower = name.to_ascii_lowercase();
            let sets_it = |step: &String| {
                instruction(step).starts_with("env ") && !after(step, &lower, &['_']).is_empty()
            };
            Some((history.iter().rposition(sets_it).unwrap_or(usize::MAX), found, name))
        };
        self.variables().filter_map(|variable| read(variable.split_once('=')?)).collect()
    }

    fn in_labels(self, context: &str) -> Vec<Found> {
        let labels = self.0.get("labels").into_iter().flat_map(Node::children);
        let mut runtimes = Vec::from_iter(labels.filter_map(|label| {
            let name = label.key()?.to_ascii_uppercase().replace(['.', '-'], "_");
            sign::in_variable((&name, label.as_str()?), context, |_| false)
        }));
        for tree in self.buildpack_labels().filter_map(|json| Tree::parse(json).ok()) {
            let dependencies = tree.root().descendants().filter(|node| node.is_map());
            runtimes.extend(dependencies.filter_map(|dependency| {
                let id = dependency.text("/id").or_else(|| dependency.text("/name"))?;
                let version =
                    dependency.text("/metadata/version").or(dependency.text("/version"))?;
                let (_, sign) = Sign::all("buildpack").find(|(text, _)| *text == id)?;
                sign.read(version, &dependency.text("/name").unwrap_or(id).to_ascii_lowercase())
            }));
        }
        runtimes
    }
}

/// A step of the history without the prefix that Docker's classic builder gives to `ENV` and the like.
pub fn instruction(step: &str) -> &str {
    step.strip_prefix("/bin/sh -c #(nop)").unwrap_or(step).trim_start()
}

/// The runtimes that the steps of a build install, each with the position of its step.
fn in_history(history: &[String], context: &str) -> impl Iterator<Item = (usize, Found)> {
    let signs = Vec::from_iter(Sign::all("history").chain(Sign::all("package")));
    let mut installed = Vec::new();
    for (position, step) in history.iter().enumerate() {
        // Variables and labels are read from the config, which has their final values.
        if ["env ", "label ", "cmd ", "entrypoint "]
            .iter()
            .any(|name| instruction(step).starts_with(name))
        {
            continue;
        }
        let is_near =
            |word: &str| history[position..].iter().take(2).any(|step| step.contains(word));
        let removes =
            |command: &&str| command.split_whitespace().any(|word| REMOVALS.contains(&word));
        for command in step.rsplit([';', '&']).filter(|command| !removes(command)) {
            for &(text, sign) in signs.iter().filter(|(text, _)| command.contains(text)) {
                // Skip a name that follows `-` or `_`, so that a library such as
                // `mysql-connector-java-8.0.28.jar` does not count as Java.
                let versions = after(command, text, &['-', '_']).into_iter();
                let found = versions.filter_map(|rest| {
                    sign.read_word(rest.trim_start_matches(['"', '\'']), context)
                });
                let counts =
                    |found: &Found| found.is_plausible() && sign.companion().is_none_or(is_near);
                installed.extend(found.filter(counts).map(|found| (position, found)));
            }
        }
    }
    installed.into_iter()
}
