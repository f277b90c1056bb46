//! Runs a policy's YAML test cases in the real sandbox.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::coverage::{Coverage, edges};
use super::soundness::{Trial, apply, describe};
use crate::assess::Finding;
use crate::config::known;
use crate::contract::{Evidence, Fact, Version, pretend_today_is};
use crate::engine::{Extent, Gathered, Loading, Policy, PolicySet, Related};
use crate::judge::{Basis, Features, Judge, Level, OLDEST, Target, Upgrade};
use crate::subject::{Object, list_items};
use crate::syntax::typed::Origin;
use crate::syntax::{Dialect, Json};
use crate::text::{counted, printable, suggestion};

/// A function that loads the policy under test with the given settings.
pub type Load<'a> = &'a dyn Fn(Loading, &Map<String, Value>) -> Result<Arc<Policy>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Case {
    name: String,
    #[serde(default)]
    settings: Value,
    #[serde(default)]
    features: Features,
    #[serde(default, deserialize_with = "crate::judge::from_text")]
    from: Option<Version>,
    platform: Option<String>,
    /// The upgrade that the case's `from` and `platform` keys describe.
    #[serde(skip)]
    upgrade: Arc<Upgrade>,
    observes: Option<BTreeSet<String>>,
    unjudged: Option<BTreeSet<String>>,
    #[expect(dead_code, reason = "required here, but read as kubectl reads it")]
    object: Map<String, Value>,
    #[expect(dead_code, reason = "read as kubectl reads it")]
    #[serde(default)]
    related: Vec<Map<String, Value>>,
    /// The date to use as today, for rules that depend on the date.
    date: Option<String>,
    /// The CEL variables of admission. A case that sets any of them is treated as an admission
    /// request.
    old_object: Option<Map<String, Value>>,
    namespace_object: Option<Map<String, Value>>,
    request: Option<Map<String, Value>>,
    /// Whether `related` is the whole content of a cluster, as in an audit.
    #[serde(default)]
    cluster: bool,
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
    remedy: Option<String>,
    levels: BTreeMap<String, Level>,
}

/// Runs the cases in `folder/cases`, and returns whether all of them passed. With `strict`, every
/// rule must also have a case with a finding, a case without one, and an expected level before and
/// at each release in its timeline.
pub fn run(folder: &Path, load: Load, strict: bool, out: &mut dyn Write) -> Result<bool> {
    let bare = PolicySet::new(vec![load(Loading::default(), &Map::new())?], Vec::new(), None);
    let mut coverage = Coverage::default();
    let (mut passed, mut failed) = (0, 0);
    for file in case_files(&folder.join("cases"))? {
        let origin = Origin::open(&file)?;
        for ((index, document), (_, as_kubectl)) in
            origin.documents(Dialect::Config)?.into_iter().zip(origin.documents(Dialect::Kubectl)?)
        {
            let mut case: Case = origin.read(index, &document)?;
            let settings =
                Map::from_iter([(bare.policies[0].name().to_owned(), case.settings.clone())]);
            let loading = Loading { previous: Some(&bare), skip_broken: false };
            let of_addons = bare.policies[0].rule_file.as_ref().filter(|file| {
                case.rules().any(|rule| file.addon_names().any(|name| name == rule))
            });
            let differences = of_addons
                .map_or_else(|| load(loading, &settings), |file| loading.addons_of(file))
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

fn levels(judge: &Judge, finding: &Finding) -> Vec<Level> {
    judge.results(finding.fact()).iter().map(|result| result.level).collect()
}

impl Case {
    /// Returns the rules that the case makes assertions about.
    fn rules(&self) -> impl Iterator<Item = &String> {
        self.expect.iter().map(|expected| &expected.rule).chain(&self.clean)
    }

    /// Returns the JSON of a CEL variable. In an admission request, a missing `oldObject` means
    /// that the object is new.
    fn variable(&self, name: &str, document: &Json) -> Option<String> {
        let is_review =
            self.old_object.is_some() || self.namespace_object.is_some() || self.request.is_some();
        let value = document.get(name);
        (!value.is_null() || (is_review && name == "oldObject"))
            .then(|| value.to_value().to_string())
    }

    fn target(&self, product: Option<String>, version: &Version) -> Target {
        let target = Target::at(product, version);
        Target {
            from: self.from.as_ref().map_or(target.from, |from| from.release),
            upgrade: self.upgrade.clone(),
            features: Arc::new(self.features.clone()),
            ..target
        }
    }

    fn named_target(&self, label: &str) -> Result<Target> {
        let label = label.strip_prefix("kubernetes=").unwrap_or(label);
        let (product, release) = label
            .split_once('=')
            .map_or((None, label), |(product, release)| (Some(product), release));
        Ok(self.target(product.map(Into::into), &release.parse().map_err(anyhow::Error::msg)?))
    }

    /// Returns a target on each side of every release at which the finding's level could change.
    fn turning_points(&self, fact: &Fact) -> Vec<Target> {
        let mut targets = Vec::new();
        for timeline in fact.timelines() {
            let versions = edges(timeline).chain([OLDEST.plus(1).into()]);
            targets.extend(versions.map(|version| self.target(timeline.product.clone(), &version)));
        }
        targets
    }

    /// Runs the case, and returns a line for each way in which the result differs from what it
    /// expects.
    fn run(
        &mut self,
        policy: Arc<Policy>,
        document: &Json,
        coverage: &mut Coverage,
    ) -> Result<Vec<String>> {
        ensure!(
            !self.expect.is_empty()
                || !self.clean.is_empty()
                || self.observes.is_some()
                || self.unjudged.is_some(),
            "it asserts nothing: give it `expect` or `clean`, or else `observes` or `unjudged`"
        );
        let ids = policy.manifest.rules.iter().map(|rule| rule.name.as_str());
        for rule in self.rules() {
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
        let set = PolicySet::new(vec![policy.clone()], Vec::new(), None);
        let platforms = set.knowledge.platforms.iter().map(|platform| &*platform.name).collect();
        self.platform
            .iter()
            .try_for_each(|name| known("platform", name, &platforms))
            .map_err(anyhow::Error::msg)?;
        let platform = self.platform.as_ref().and_then(|name| set.knowledge.platform(name));
        self.upgrade = Arc::new(Upgrade {
            from: self.from.clone().map(|from| (from, Basis::Config)),
            platform: platform.map(|platform| (platform.clone(), Basis::Config)),
            ..Upgrade::default()
        });
        let object = Object::written(document.get("object").clone(), Evidence::File, None);
        let labels = self.expect.iter().flat_map(|expected| expected.levels.keys());
        let judge = Judge {
            targets: labels.map(|label| self.named_target(label)).collect::<Result<_>>()?,
            ..Judge::default()
        };

        let products = policy.products().collect();
        for name in judge.targets.iter().filter_map(|target| target.product.as_ref()) {
            known("product", name, &products).map_err(anyhow::Error::msg)?;
        }

        let day = self.date.as_deref().map(str::parse).transpose();
        pretend_today_is(day.context("its `date` is not a day such as 2027-03-01")?)?;
        let trial = Trial {
            variables: &|name| self.variable(name, document),
            set: &set,
            whole: self.related(document, &object, |other, into| set.gather_whole(other, into)),
            read: self.related(document, &object, |other, into| {
                set.gather(other, "", &|_, _| true, into)
            }),
        };
        let (found, mut differences) =
            trial.examine(&object, &judge, &|fact| self.turning_points(fact))?;
        let mut unclaimed: Vec<_> = found.iter().collect();
        for expected in &self.expect {
            differences.extend(self.claim(expected, &mut unclaimed)?);
            coverage.flagged(&expected.rule, &expected.levels);
        }
        for finding in unclaimed {
            let fact = finding.fact();
            let must_be_clean = self.clean.contains(&fact.rule.name);
            let targets =
                if must_be_clean { self.turning_points(fact) } else { judge.targets.clone() };
            let mut results = targets.iter().map(|target| judge.result(fact, target));
            if let Some(result) = results.find(|result| result.level != Level::Ok) {
                differences.push(format!(
                    "unexpected {} at {}: {}",
                    result.level,
                    result.target,
                    describe(finding)
                ));
            }
        }
        self.clean.iter().for_each(|rule| coverage.clean(rule));
        coverage.has_observed |= self.observes.iter().any(|observed| !observed.is_empty());
        if self.observes.is_some() || self.unjudged.is_some() {
            let wanted = [("observes", &self.observes), ("unjudged", &self.unjudged)];
            for ((key, wanted), got) in wanted.into_iter().zip(trial.remarks(&object)?) {
                let differs = wanted.as_ref().filter(|wanted| **wanted != got);
                differences.extend(
                    differs.map(|wanted| format!("`{key}`: expected {wanted:?}, got {got:?}")),
                );
            }
        }
        if self.unjudged.is_none() {
            differences.extend(trial.failed_expressions(&object)?);
        }
        if self.fixed.is_some() {
            differences.extend(fix_difference(document, &found));
        }
        Ok(differences)
    }

    /// Collects the case's objects, using `keep` to store each one.
    fn related(
        &self,
        document: &Json,
        subject: &Object,
        keep: impl Fn(&Object, &mut Gathered),
    ) -> Arc<Related> {
        let mut gathered = Gathered::default();
        keep(subject, &mut gathered);
        for json in document.get("related").items() {
            keep(&Object::written(json.clone(), Evidence::File, None), &mut gathered);
        }
        let extent = match self.cluster {
            true => Extent::Cluster { is_one_namespace: false, unlisted: Vec::new() },
            false => Extent::Files,
        };
        Related::new(gathered, extent)
    }

    /// Removes the finding that matches an `expect` entry from `unclaimed`. Returns a message if
    /// there is none, or if it differs from the entry.
    fn claim(&self, expected: &Expected, unclaimed: &mut Vec<&Finding>) -> Result<Option<String>> {
        ensure!(!expected.levels.is_empty(), "the entry for {} names no levels", expected.rule);
        let targets =
            expected.levels.keys().map(|label| self.named_target(label)).collect::<Result<_>>()?;
        let judge = Judge { targets, ..Judge::default() };
        let wanted: Vec<_> = expected.levels.values().copied().collect();
        let is_meant = |finding: &&Finding| {
            finding.fact().rule.name == expected.rule
                && expected.path.as_ref().is_none_or(|path| path == finding.path())
                && expected
                    .message
                    .as_ref()
                    .is_none_or(|words| finding.fact().message.contains(words))
        };
        let exact = unclaimed
            .iter()
            .position(|finding| is_meant(finding) && levels(&judge, finding) == wanted);
        let Some(index) = exact.or_else(|| unclaimed.iter().position(is_meant)) else {
            let path = expected.path.as_ref().map(|path| format!(" at {path}")).unwrap_or_default();
            let words = expected
                .message
                .as_ref()
                .map(|words| format!(" that says `{words}`"))
                .unwrap_or_default();
            return Ok(Some(format!("missing: a finding of {}{path}{words}", expected.rule)));
        };
        let finding = unclaimed.remove(index);
        let product = &finding.fact().timeline().product;
        if judge.targets.iter().all(|target| finding.fact().timeline_of(&target.product).is_none())
        {
            let (finding, named) = (describe(finding), &judge.targets[0]);
            let product = product.as_deref().unwrap_or("kubernetes");
            return Ok(Some(format!(
                "{finding} is about {product}, so its level at {named} proves nothing: write {product}=RELEASE"
            )));
        }
        let remedy = &finding.fact().remedy;
        if let Some(words) = expected.remedy.as_ref().filter(|words| !remedy.contains(*words)) {
            return Ok(Some(format!(
                "{}: its remedy does not say `{words}`: {remedy}",
                describe(finding)
            )));
        }
        let wrong = judge
            .targets
            .iter()
            .zip(wanted)
            .zip(levels(&judge, finding))
            .filter(|((_, wanted), got)| wanted != got);
        let wrong: Vec<_> = wrong
            .map(|((target, wanted), got)| format!("at {target} expected {wanted}, got {got}"))
            .collect();
        Ok((!wrong.is_empty()).then(|| format!("{}: {}", describe(finding), wrong.join("; "))))
    }
}

/// Applies the findings' fixes, and returns a diff between the result and the case's `fixed`
/// object.
fn fix_difference(document: &Json, found: &[Finding]) -> Vec<String> {
    let mut object = document.get("object").clone();
    // Later items of a list are fixed first, so that removing one does not shift the others.
    let mut due = found.iter().rev().filter(|finding| finding.level() != Level::Ok);
    if let Some(fault) = due.find_map(|finding| apply(finding, &mut object)) {
        return vec![fault];
    }
    let [expected, got] = [document.get("fixed"), &object].map(|json| {
        let mut value = json.to_value();
        value.sort_all_objects();
        format!("{value:#}\n")
    });
    let diff = similar::TextDiff::from_lines(&expected, &got);
    let diff = diff.unified_diff().header("`fixed`", "after the fixes").to_string();
    diff.lines().map(Into::into).collect()
}
