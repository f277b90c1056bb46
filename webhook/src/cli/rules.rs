//! The `foghorn rules` and `foghorn explain` commands.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};

use super::output;
use crate::config::{Config, Flags, TargetContext};
use crate::contract::Rule;
use crate::files::write_atomically;
use crate::judge::{Judge, Level};
use crate::report::rules;
use crate::text::suggestion;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
}

#[derive(clap::Args)]
pub struct ListArgs {
    /// The output format of the list
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Write the rule reference into this folder as Markdown: an index, rules.md, and a page for
    /// each policy, rules/POLICY.md
    #[arg(long, value_name = "DIR", conflicts_with = "format")]
    pages: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
pub struct ExplainArgs {
    /// The id of the rule, such as kube-proxy/ipvs-mode
    rule: String,
    #[command(flatten)]
    flags: Flags,
}

pub fn list(args: ListArgs) -> Result<ExitCode> {
    let setup = Config::discover(args.flags)?.load()?;
    let judge = match setup.config.flags.target.is_empty() {
        true => Judge::default(),
        false => setup.judge(TargetContext::default(), &[])?,
    };
    let applies_to_a_target = |rule: &&Rule| {
        judge.targets.is_empty()
            || judge.targets.iter().any(|target| judge.worst(rule, target) != Some(Level::Ok))
    };
    let listed: Vec<_> = setup.set.rules().filter(applies_to_a_target).collect();
    if let Some(folder) = &args.pages {
        return write_pages(&listed, folder);
    }
    output::print(|out| match args.format {
        Format::Text => rules::list(&listed, &judge, out),
        Format::Json => rules::json(&listed, &judge, out),
        Format::Markdown => rules::reference(&listed, out),
    })?;
    Ok(ExitCode::SUCCESS)
}

fn write_pages(listed: &[&Rule], folder: &Path) -> Result<ExitCode> {
    let subfolder = folder.join("rules");
    std::fs::create_dir_all(&subfolder)
        .with_context(|| format!("cannot create {}", subfolder.display()))?;
    for (path, page) in rules::pages(listed)? {
        write_atomically(&folder.join(path), &page)?;
    }
    Ok(ExitCode::SUCCESS)
}

pub fn explain(args: ExplainArgs) -> Result<ExitCode> {
    let set = Config::discover(args.flags)?.load()?.set;
    let named: Vec<_> =
        set.rules().filter(|rule| rule.id == args.rule || rule.name == args.rule).collect();
    match named[..] {
        [rule] => output::print(|out| rules::explain(rule, out))?,
        [] => {
            let word = args.rule.to_lowercase();
            let similar: Vec<_> = set.rule_ids().filter(|id| id.contains(&word)).collect();
            let hint = match similar.len() {
                1..=8 => format!("; did you mean `{}`?", similar.join("` or `")),
                _ => suggestion(&word, set.rule_ids()),
            };
            bail!("unknown rule `{}`{hint}", args.rule)
        }
        _ => bail!(
            "`{}` could be {}",
            args.rule,
            named.iter().map(|rule| &*rule.id).collect::<Vec<_>>().join(" or ")
        ),
    }
    Ok(ExitCode::SUCCESS)
}
