//! Works out how a container starts its runtime. For example, a JVM that is started with `-Xmx` is
//! less affected by not seeing its memory limit.

use foghorn_sdk::Node;

use super::config::{Config, instruction};
use super::{RUNTIMES, Runtime, list};

/// Servers and interpreters that do not need any of the runtimes in the table.
const OTHER_PROGRAMS: [&str; 11] = [
    "apache2-foreground",
    "bundle",
    "caddy",
    "gunicorn",
    "httpd",
    "httpd-foreground",
    "nginx",
    "php-fpm",
    "puma",
    "rails",
    "uvicorn",
];

/// The command line and the environment of a container.
pub struct Process {
    command: Vec<String>,
    /// The environment variables, each as `NAME=VALUE`.
    variables: Vec<String>,
}

impl Process {
    /// Reads the container's command and environment. Anything that the container leaves unset
    /// comes from the image's config, if that was fetched.
    pub fn of(container: Node<'_>, config: Option<Config>) -> Self {
        let history = config.map(Config::history).unwrap_or_default();
        let last =
            |name: &str| history.iter().rposition(|step| instruction(step).starts_with(name));
        let texts = |path| container.items(path).filter_map(Node::as_str).map(String::from);
        let mut command = Vec::from_iter(texts("/command"));
        if command.is_empty() {
            let entrypoint = last("ENTRYPOINT ");
            let default = last("CMD ").filter(|_| texts("/args").next().is_none());
            // An ENTRYPOINT clears the base image's CMD, but not a CMD in the same Dockerfile. The
            // history does not show which case applies, so ignore any CMD before the ENTRYPOINT.
            let steps = entrypoint.into_iter().chain(default.filter(|_| default > entrypoint));
            command.extend(steps.map(|step| history[step].to_owned()));
        }
        command.extend(texts("/args"));

        let set = container.items("/env").filter_map(|variable| {
            Some((variable.text("/name")?, variable.text("/value").unwrap_or_default()))
        });
        let set = Vec::from_iter(set);
        let inherited = config.into_iter().flat_map(Config::variables);
        let inherited = inherited
            .filter_map(|variable| variable.split_once('='))
            .filter(|(name, _)| set.iter().all(|(other, _)| other != name));
        let variables = inherited.chain(set.iter().copied());
        Self {
            command,
            variables: variables.map(|(name, value)| format!("{name}={value}")).collect(),
        }
    }

    /// Whether an option such as `-Xmx` fixes the size of the heap, whatever limit the runtime sees.
    pub fn sizes_heap(&self, runtime: Runtime) -> bool {
        let is_for_a_build = |text: &&String| {
            ["MAVEN_OPTS=", "GRADLE_OPTS="].iter().any(|name| text.starts_with(name))
        };
        let mut texts =
            self.command.iter().chain(&self.variables).filter(|text| !is_for_a_build(text));
        texts.any(|text| list(runtime.0.get("heap_options")).any(|option| text.contains(option)))
    }

    /// If the container runs another program, so that the runtime is probably left over from the
    /// build, returns that program.
    pub fn other_program(&self, runtime: Runtime) -> Option<&str> {
        let words =
            self.command.iter().flat_map(|text| text.split([' ', '\n', '"', ',', '[', ']', ';']));
        let mut programs = words.filter_map(|word| word.rsplit('/').next());
        let starts = |runtime: Runtime, word: &str| {
            list(runtime.0.get("programs")).any(|program| program == word)
        };
        if programs.clone().any(|word| starts(runtime, word)) {
            return None;
        }
        programs.find(|word| {
            OTHER_PROGRAMS.contains(word) || RUNTIMES.rows().any(|row| starts(Runtime(row), word))
        })
    }
}
