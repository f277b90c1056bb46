//! Follows the code blocks of a page of the manual, as a reader would.

use std::path::Path;
use std::process::Command;

use super::{Folder, foghorn, root, run};

/// One fenced code block.
pub struct Block {
    /// The heading of the section that it is in, without the `#` signs.
    pub section: String,
    pub language: String,
    pub text: String,
    /// The file to save it as, if the line above it is "`NAME`:".
    pub file: Option<String>,
}

/// The code blocks of a page, in order.
pub fn blocks(page: &str) -> Vec<Block> {
    let page = std::fs::read_to_string(root().join(page)).unwrap();
    let parts = Vec::from_iter(page.split("```"));
    let mut section = String::new();
    let block = |[prose, code]: &[&str; 2]| {
        if let Some(heading) = prose.lines().rfind(|line| line.starts_with('#')) {
            section = heading.trim_start_matches(['#', ' ']).into();
        }
        let (language, text) = code.split_once('\n').unwrap();
        let caption = prose.trim_end().lines().next_back().unwrap_or_default();
        let file = caption.strip_prefix('`').and_then(|rest| rest.strip_suffix("`:"));
        Block {
            section: section.clone(),
            language: language.into(),
            text: text.into(),
            file: file.map(Into::into),
        }
    };
    parts.as_chunks().0.iter().map(block).collect()
}

impl Block {
    /// Saves the file, or runs the commands in `folder`. Each command of an `sh` block must exit
    /// with 0 or 1. The commands of a `console` block must print the lines that it shows, where
    /// `...` stands for any number of lines.
    pub fn follow(&self, folder: &Folder, variables: &[(&str, &str)]) {
        match (&self.file, &*self.language) {
            (Some(file), _) => drop(folder.write(file, &self.text)),
            (None, "sh") => self.text.lines().for_each(|line| {
                let script = format!("{line}\n(($? < 2))");
                run(&mut bash(folder, &script, variables), "").exits(0);
            }),
            (None, "console") => {
                let (commands, shown): (Vec<_>, Vec<_>) =
                    self.text.lines().partition(|line| line.starts_with("$ "));
                let commands = Vec::from_iter(commands.iter().map(|line| &line[2..])).join("\n");
                let script = format!("exec 2>&1\n{commands}");
                let printed = run(&mut bash(folder, &script, variables), "").stdout;
                assert_shows(&printed, &shown);
            }
            (None, other) => panic!("a `{other}` block in \"{}\" has no file name", self.section),
        }
    }
}

/// Checks that each stretch of `shown` between `...` lines is printed whole, and in order.
fn assert_shows(printed: &str, shown: &[&str]) {
    let printed = format!("\n{printed}");
    let mut rest = &printed[..];
    for stretch in shown.split(|line| line.trim() == "...").filter(|lines| !lines.is_empty()) {
        let stretch = format!("\n{}\n", stretch.join("\n"));
        let Some(start) = rest.find(&stretch) else {
            panic!("the page shows:{stretch}but the command printed:{printed}");
        };
        rest = &rest[start + stretch.len() - 1..];
    }
}

/// A shell in `folder` that has `foghorn` on its path, and the same environment as [`foghorn`].
fn bash(folder: &Folder, script: &str, variables: &[(&str, &str)]) -> Command {
    let (foghorn, mut bash) = (foghorn(), Command::new("bash"));
    for (name, value) in foghorn.get_envs() {
        match value {
            Some(value) => bash.env(name, value),
            None => bash.env_remove(name),
        };
    }
    let binaries = Path::new(foghorn.get_program()).parent().unwrap().display();
    bash.env("PATH", format!("{binaries}:{}", std::env::var("PATH").unwrap()));
    bash.env("no_proxy", "*").envs(variables.iter().copied());
    bash.current_dir(folder.root()).arg("-c").arg(script);
    bash
}
