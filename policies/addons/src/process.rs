//! The program that a container runs.
//!
//! An add-on's image often holds several programs, and a break usually affects only some of them. For
//! example, `strimzi/operator` holds the cluster operator, which crashes on 1.33, and the topic
//! operator, which does not.

use foghorn_flags::shell;
use foghorn_sdk::{ImageRef, Node};

use crate::data::Break;

/// The parts of a pod that [`Process::of`] reads.
pub const READS: [&str; 6] = [
    "/spec/restartPolicy",
    "/spec/containers/*/command",
    "/spec/containers/*/args",
    "/spec/initContainers/*/command",
    "/spec/initContainers/*/args",
    "/spec/initContainers/*/restartPolicy",
];

const SHELLS: [&str; 5] = ["sh", "bash", "ash", "dash", "busybox"];

/// Commands that only keep a container alive, as in a Pod that pulls an image ahead of time.
const IDLE_COMMANDS: [&str; 6] = ["sleep", "tail", "cat", "pause", "true", "echo"];

/// What is known about the program in a container that has one of an add-on's images.
pub struct Process {
    /// The name in the add-on's data that the image matched.
    image: &'static str,
    /// The words of `command` and `args`, with each path reduced to its file name.
    words: Vec<String>,
    /// Whether the container runs to completion, which a controller never does.
    is_task: bool,
}

impl Process {
    pub fn of(image: &'static str, container: Node) -> Self {
        let arguments = container.items("command").chain(container.items("args"));
        let mut words = Vec::new();
        for argument in arguments {
            // An argument may be a script, and a quoted word in it may be a script again.
            for word in shell::words(argument.as_str().unwrap_or_default(), argument) {
                words.extend(shell::words(&word, argument).filter_map(|word| {
                    word.rsplit('/').next().filter(|name| !name.is_empty()).map(String::from)
                }));
            }
        }

        let list = container.parent();
        let is_task = if list.and_then(Node::key) == Some("initContainers") {
            container.text("restartPolicy") != Some("Always")
        } else {
            let pod_policy =
                list.and_then(Node::parent).and_then(|spec| spec.text("restartPolicy"));
            matches!(pod_policy, Some("Never" | "OnFailure"))
        };
        Self { image, words, is_task }
    }

    /// Whether the container runs the program that a known failure affects. A container with no
    /// `command` or `args` is assumed to run the image's main program.
    pub fn is_affected_by(&self, known: &Break) -> bool {
        let has_image = known.images.is_empty() || known.images.contains(&self.image);
        let has_command = if known.commands.is_empty() {
            self.starts_main_program()
        } else {
            self.words.is_empty()
                || known.commands.iter().any(|word| self.words.iter().any(|given| given == word))
        };
        let only_prints =
            self.words.iter().any(|word| matches!(word.as_str(), "--help" | "--version"));
        has_image && has_command && !self.is_task && !only_prints
    }

    fn starts_main_program(&self) -> bool {
        let Some(first) = self.words.first().map(String::as_str) else { return true };
        if SHELLS.contains(&first) {
            // The program is usually named after its image, as `csi-attacher` is.
            let program = ImageRef::parse(self.image).name();
            self.words.iter().any(|word| word.ends_with(program))
        } else {
            !IDLE_COMMANDS.contains(&first)
        }
    }
}
