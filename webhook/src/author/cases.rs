//! A policy's YAML test cases, run in the real sandbox.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::coverage::Coverage;
use crate::config::known;
use crate::config::read_text;
use crate::engine::contract::{Evidence, Release};
use crate::engine::{Fact, Job, Loading, Policy, PolicySet};
use crate::judge::{Features, Judge, Level, OLDEST, Target};
use crate::subject::{Object, list_items};
use crate::syntax::{Dialect, Json};
use crate::text::{counted, printable, suggestion};

/// Loads the policy under test with some settings.
pub type Load<'a> = &'a dyn Fn(Loading, &Map<String, Value>) -> Result<Arc<Policy>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    #[serde(default)]
    settings: Value,
    #[serde(default)]
    features: Features,
    #[serde(default, deserialize_with = "crate::judge::from_text")]
    from: Option<Release>,
    #[expect(dead_code, reason = "required here, but read as kubectl reads it")]
    object: Map<String, Value>,
    #[serde(default)]
    expect: Vec<Expected>,
    #[serde(default)]
    clean: Vec<String>,
    fixed: Option<Map<String, Value>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Expected {
    rule: String,
    path: Option<String>,
    message: Option<String>,
    levels: BTreeMap<String, Level>,
}

/// Runs the cases in `folder/cases`, and says whether all passed. With `strict`, so must coverage.
pub fn run(folder: &Path, load: Load, strict: bool, out: &mut dyn Write) -> Result<bool> {
    let bare = PolicySet::new(vec![load(Loading::default(), &Map::new())?], Vec::new());
    let mut coverage = Coverage::default();
    let (mut passed, mut failed) = (0, 0);
    for file in case_files(&folder.join("cases"))? {
        let origin = read_text(&file)?;
        for ((index, document), (_, as_kubectl)) in
            origin.documents(Dialect::Config)?.into_iter().zip(origin.documents(Dialect::Kubectl)?)
        {
            let case: Case = origin.read(index, &document)?;
            let settings =
                Map::from_iter([(bare.policies[0].name().to_owned(), case.settings.clone())]);
            let differences =
                load(Loading { previous: Some(&bare), skip_broken: false }, &settings)
                    .and_then(|policy| case.run(policy, &as_kubectl, &mut coverage))
                    .unwrap_or_else(|error| vec![format!("{error:#}")]);
            if differences.is_empty() {
                passed += 1;
                continue;
            }
            failed += 1;
            writeln!(
                out,
                "FAILED {}",
                printable(&origin.error_at(index, "", &case.name).to_string())
            )?;
            differences.iter().try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
        }
    }
    ensure!(passed + failed > 0, "{} holds no cases", folder.join("cases").display());
    let gaps = coverage.gaps(&bare.policies[0]);
    gaps.iter().try_for_each(|gap| writeln!(out, "untested: {gap}"))?;
    writeln!(
        out,
        "{}: {} passed, {failed} failed",
        bare.policies[0].name(),
        counted(passed, "case")
    )?;
    Ok(failed == 0 && (gaps.is_empty() || !strict))
}

fn case_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries =
        std::fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| {
        file.extension().is_some_and(|extension| extension == "yaml" || extension == "yml")
    });
    files.sort();
    Ok(files)
}

fn facts(jobs: Vec<Job>) -> Result<Vec<Fact>> {
    let mut facts = Vec::new();
    for job in jobs {
        facts.extend(job.run(None).map_err(|failure| anyhow::anyhow!("{failure}"))?);
    }
    Ok(facts)
}

fn describe(fact: &Fact) -> String {
    format!("{} at {} ({})", fact.finding.rule, fact.path(), fact.finding.message)
}

impl Case {
    fn target(&self, product: Option<String>, release: Release) -> Target {
        let target = Target::new(product, release);
        Target {
            from: self.from.unwrap_or(target.from),
            features: Arc::new(self.features.clone()),
            ..target
        }
    }

    fn named_target(&self, label: &str) -> Result<Target> {
        let label = label.strip_prefix("kubernetes=").unwrap_or(label);
        let (product, release) = label
            .split_once('=')
            .map_or((None, label), |(product, release)| (Some(product), release));
        Ok(self.target(product.map(Into::into), release.parse().map_err(anyhow::Error::msg)?))
    }

    /// Every release at which a finding's level could differ from the one before.
    fn turning_points(&self, fact: &Fact) -> Vec<Target> {
        let timeline = fact.timeline();
        let releases = timeline
            .milestones
            .iter()
            .flat_map(|step| [step.release.previous(), step.release])
            .chain([OLDEST.plus(1)]);
        releases
            .filter(|release| timeline.product.is_some() || *release > OLDEST)
            .map(|release| self.target(timeline.product.clone(), release))
            .collect()
    }

    /// How the policy's answer differs from the case.
    fn run(
        &self,
        policy: Arc<Policy>,
        document: &Json,
        coverage: &mut Coverage,
    ) -> Result<Vec<String>> {
        ensure!(
            !self.expect.is_empty() || !self.clean.is_empty(),
            "it asserts nothing: give it `expect` or `clean`"
        );
        let ids = policy.manifest.rules.iter().map(|rule| rule.id.as_str());
        for rule in self.expect.iter().map(|expected| &expected.rule).chain(&self.clean) {
            if !ids.clone().any(|id| id == rule) {
                bail!("the policy has no rule `{rule}`{}", suggestion(rule, ids));
            }
        }
        let gates = policy.gates().collect();
        self.features
            .keys()
            .try_for_each(|name| known("gate", name, &gates))
            .map_err(anyhow::Error::msg)?;
        ensure!(
            list_items(&mut document.get("object").clone()).is_none(),
            "its `object` is a list: give each item a case of its own"
        );
        let set = PolicySet::new(vec![policy.clone()], Vec::new());
        let object = Object::written(document.get("object").clone(), Evidence::File, None);
        let found = facts(set.plan_unfiltered(&object))?;
        let labels = self.expect.iter().flat_map(|expected| expected.levels.keys());
        let judge = Judge {
            targets: labels.map(|label| self.named_target(label)).collect::<Result<_>>()?,
            ..Judge::default()
        };

        let products = policy.products().collect();
        for name in judge.targets.iter().filter_map(|target| target.product.as_ref()) {
            known("product", name, &products).map_err(anyhow::Error::msg)?;
        }

        let mut differences = self.filter_faults(&set, &object, &found)?;
        let mut unclaimed: Vec<_> = found.iter().collect();
        for expected in &self.expect {
            differences.extend(self.claim(expected, &mut unclaimed)?);
            coverage.flagged(&expected.rule, &expected.levels);
        }
        for fact in unclaimed {
            let must_be_clean = self.clean.contains(&fact.finding.rule);
            let targets =
                if must_be_clean { self.turning_points(fact) } else { judge.targets.clone() };
            if let Some(target) =
                targets.iter().find(|target| judge.level(fact, target) != Level::Ok)
            {
                differences.push(format!(
                    "unexpected {} at {target}: {}",
                    judge.level(fact, target),
                    describe(fact)
                ));
            }
        }
        self.clean.iter().for_each(|rule| coverage.clean(rule));
        if self.fixed.is_some() {
            differences.extend(fix_difference(document, &judge, &found));
        }
        Ok(differences)
    }

    /// Takes the finding that an entry stands for out of the list, and says how it falls short.
    fn claim(&self, expected: &Expected, unclaimed: &mut Vec<&Fact>) -> Result<Option<String>> {
        ensure!(!expected.levels.is_empty(), "the entry for {} names no levels", expected.rule);
        let targets =
            expected.levels.keys().map(|label| self.named_target(label)).collect::<Result<_>>()?;
        let judge = Judge { targets, ..Judge::default() };
        let wanted: Vec<_> = expected.levels.values().copied().collect();
        let is_meant = |fact: &&Fact| {
            fact.finding.rule == expected.rule
                && expected.path.as_ref().is_none_or(|path| *path == fact.path().to_string())
                && expected
                    .message
                    .as_ref()
                    .is_none_or(|words| fact.finding.message.contains(words))
        };
        let exact =
            unclaimed.iter().position(|fact| is_meant(fact) && judge.levels(fact) == wanted);
        let Some(index) = exact.or_else(|| unclaimed.iter().position(is_meant)) else {
            let path = expected.path.as_ref().map(|path| format!(" at {path}")).unwrap_or_default();
            let words = expected
                .message
                .as_ref()
                .map(|words| format!(" that says `{words}`"))
                .unwrap_or_default();
            return Ok(Some(format!("missing: a finding of {}{path}{words}", expected.rule)));
        };
        let fact = unclaimed.remove(index);
        let wrong = judge
            .targets
            .iter()
            .zip(wanted)
            .zip(judge.levels(fact))
            .filter(|((_, wanted), got)| wanted != got);
        let wrong: Vec<_> = wrong
            .map(|((target, wanted), got)| format!("at {target} expected {wanted}, got {got}"))
            .collect();
        Ok((!wrong.is_empty()).then(|| format!("{}: {}", describe(fact), wrong.join("; "))))
    }

    /// Where interests and reads change a finding, at any release where it matters.
    fn filter_faults(
        &self,
        set: &PolicySet,
        object: &Object,
        unfiltered: &[Fact],
    ) -> Result<Vec<String>> {
        let same = |a: &Fact, b: &Fact| a.finding == b.finding && a.path() == b.path();
        let mut faults = Vec::new();
        for fact in facts(set.plan(object, &|_, _, _| true))?
            .iter()
            .filter(|fact| !unfiltered.iter().any(|other| same(fact, other)))
        {
            faults.push(format!("`reads` leaves out something that changes {}", describe(fact)));
        }
        for fact in unfiltered {
            for target in self.turning_points(fact) {
                let judge = Judge { targets: vec![target], ..Judge::default() };
                let level = judge.levels(fact)[0];
                let relevant = |policy: &Policy, rule, timeline: Option<&_>| {
                    judge.could_reach(level, policy, rule, timeline)
                };
                if level != Level::Ok
                    && !facts(set.plan(object, &relevant))?.iter().any(|other| same(fact, other))
                {
                    faults.push(format!(
                        "the rule's interests or reads hide {} at {}",
                        describe(fact),
                        judge.targets[0]
                    ));
                    break;
                }
            }
        }
        Ok(faults)
    }
}

fn fix_difference(document: &Json, judge: &Judge, found: &[Fact]) -> Option<String> {
    let mut object = document.get("object").clone();
    for fact in found.iter().filter(|fact| {
        fact.place.hops.is_empty() && judge.levels(fact).iter().any(|level| *level != Level::Ok)
    }) {
        let edits = judge
            .fix(fact)
            .map(|fix| crate::check::fix::edit::resolve(fix, &fact.place))
            .unwrap_or_default();
        if let Some(edit) = edits.iter().find(|edit| edit.apply(&mut object).is_none()) {
            return Some(format!(
                "the fix of {} does not apply at {}",
                describe(fact),
                edit.pointer
            ));
        }
    }
    (object.to_value() != document.get("fixed").to_value())
        .then(|| format!("after fixes it is {}", object.to_value()))
}
