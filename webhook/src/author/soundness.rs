//! Checks the properties that every finding in a test case must have, whatever the case expects.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use crate::assess::{Assessor, EXPRESSION_ERROR, Finding, ImageSource, Run, Tally, Variables};
use crate::budget::Budget;
use crate::contract::{Evidence, Fact};
use crate::engine::{Extent, PolicySet, Related, RelatedObjects};
use crate::judge::{Judge, Level, Target};
use crate::source::{Item, Location, Role, Site};
use crate::subject::Object;
use crate::syntax::Json;

/// Runs the policy on a case's object.
pub struct Trial<'a> {
    pub set: &'a PolicySet,
    pub variables: Variables<'a>,
    /// The case's objects in full.
    pub whole: Arc<Related>,
    /// The same objects, reduced to the fields that the rules declare that they read from related
    /// objects.
    pub read: Arc<Related>,
}

pub fn describe(finding: &Finding) -> String {
    format!("{} at {} ({})", finding.fact().rule.name, finding.path(), finding.fact().message)
}

fn is_same(finding: &Finding, other: &Finding) -> bool {
    other.fact() == finding.fact() && other.path() == finding.path()
}

impl Trial<'_> {
    fn findings(
        &self,
        object: &Object,
        judge: &Judge,
        min_level: Option<Level>,
    ) -> Result<Vec<Finding>> {
        Ok(self.run(object, judge, min_level)?.findings)
    }

    /// Returns what the policy observes about the cluster, and the ids of its reasons for not
    /// judging the object. Fails if either changes when the policy's filters (`interests` and
    /// `reads`) are applied.
    pub fn remarks(&self, object: &Object) -> Result<[BTreeSet<String>; 2]> {
        let remarks = |min_level| {
            let tally = self.run(object, &Judge::default(), min_level)?;
            // These two reasons for not judging an object come from Foghorn, not from the policy.
            let gaps = tally.unjudged.keys().map(|gap| gap.id.to_string());
            let gaps = gaps.filter(|id| !matches!(&**id, "no-target" | "unlisted-kind"));
            anyhow::Ok([
                tally.observed.iter().map(|(seen, _)| seen.to_string()).collect(),
                gaps.collect(),
            ])
        };
        let (whole, routed): (_, [BTreeSet<_>; 2]) = (remarks(None)?, remarks(Some(Level::Ok))?);
        ensure!(
            whole == routed,
            "interests or reads change what is observed or not judged: {routed:?} in place of {whole:?}"
        );
        Ok(whole)
    }

    /// Returns the error of each rule that could not be evaluated. Such a rule finds nothing, but
    /// that must not count as a clean result.
    pub fn failed_expressions(&self, object: &Object) -> Result<Vec<String>> {
        let gaps = self.run(object, &Judge::default(), None)?.unjudged.into_keys();
        Ok(gaps.filter(|gap| gap.id == EXPRESSION_ERROR).map(|gap| gap.reason.into()).collect())
    }

    /// Runs the policy. If `min_level` is None, no filters are applied, so every rule runs and sees
    /// every field. The `foghorn.dev/ignore` annotation has no effect in a case.
    fn run(&self, object: &Object, judge: &Judge, min_level: Option<Level>) -> Result<Tally> {
        let related = if min_level.is_some() { &self.read } else { &self.whole };
        let assessor = Assessor {
            min_level: min_level.unwrap_or_default(),
            honours_ignore: false,
            observes: min_level == Some(Level::Ok),
            is_unfiltered: min_level.is_none(),
            beside: Some(RelatedObjects { related, file: "" }),
            images: ImageSource::Case,
            variables: self.variables,
            ..Assessor::new(self.set, judge)
        };
        let budget = Budget::for_size(serde_json::to_string(&object.json)?.len());
        let item = Item::object(object.clone(), Site::Case, Role::Copy, &budget);
        let tally = Run::of(&assessor, [item]).finish(&assessor, Extent::Files);
        match tally.problems.first() {
            Some(problem) => bail!("{problem}"),
            None => Ok(tally),
        }
    }

    /// Returns all the policy's findings, and a message for each mistake in them. `turning_points`
    /// returns the releases at which a fact's level may change.
    pub fn examine(
        &self,
        object: &Object,
        judge: &Judge,
        turning_points: &dyn Fn(&Fact) -> Vec<Target>,
    ) -> Result<(Vec<Finding>, Vec<String>)> {
        let found = self.findings(object, judge, None)?;
        let is_dangling = |finding: &&Finding| {
            matches!(finding.location(), Location::Given { is_dangling: true })
        };
        let mut faults = Vec::from_iter(found.iter().filter(is_dangling).map(|finding| {
            format!(
                "{} points at {}, where there is nothing",
                finding.fact().rule.name,
                finding.path()
            )
        }));
        faults.extend(found.iter().filter_map(|finding| self.product_fault(finding)));
        faults.extend(self.filter_faults(object, &found, turning_points)?);
        // With no target, a finding uses its first fix, so this tests fixes that the case's targets
        // rule out.
        let untargeted = self.findings(object, &Judge::default(), None)?;
        let others = untargeted
            .iter()
            .zip(&found)
            .filter(|(other, finding)| other.edits() != finding.edits());
        for finding in found.iter().chain(others.map(|(other, _)| other)) {
            faults.extend(self.fix_fault(object, finding)?);
        }
        Ok((found, faults))
    }

    fn product_fault(&self, finding: &Finding) -> Option<String> {
        let mut products = finding.fact().timelines().filter_map(|life| life.product.as_deref());
        products.find(|product| !self.set.has_product(product)).map(|product| {
            format!(
                "{} is about {product}, which is not among the policy's products",
                describe(finding)
            )
        })
    }

    /// Returns a message for each finding that the rule's filters (`interests` and `reads`) would
    /// hide or change, at any release where it is not `ok`.
    fn filter_faults(
        &self,
        object: &Object,
        unfiltered: &[Finding],
        turning_points: &dyn Fn(&Fact) -> Vec<Target>,
    ) -> Result<Vec<String>> {
        let mut faults = Vec::new();
        for finding in self.findings(object, &Judge::default(), Some(Level::Ok))? {
            if !unfiltered.iter().any(|other| is_same(&finding, other)) {
                let finding = describe(&finding);
                faults.push(format!("`reads` leaves out something that changes {finding}"));
            }
        }
        for finding in unfiltered {
            for target in turning_points(finding.fact()) {
                let judge = Judge { targets: vec![target], ..Judge::default() };
                let (level, target) = (judge.results(finding.fact())[0].level, &judge.targets[0]);
                let is_kept =
                    |routed: Vec<Finding>| routed.iter().any(|other| is_same(finding, other));
                if level != Level::Ok && !is_kept(self.findings(object, &judge, Some(level))?) {
                    let finding = describe(finding);
                    faults
                        .push(format!("the rule's interests or reads hide {finding} at {target}"));
                    break;
                }
            }
        }
        Ok(faults)
    }

    fn fix_fault(&self, object: &Object, finding: &Finding) -> Result<Option<String>> {
        if finding.edits().is_empty() {
            return Ok(None);
        }
        let mut json = object.json.clone();
        if let Some(fault) = apply(finding, &mut json) {
            return Ok(Some(fault));
        }
        let count = |object: &Object| -> Result<usize> {
            let found = self.findings(object, &Judge::default(), None)?;
            Ok(found.iter().filter(|other| other.cause() == finding.cause()).count())
        };
        let remains = count(&Object::written(json, Evidence::File, None))? >= count(object)?;
        Ok(remains.then(|| format!("the fix of {} leaves the finding", describe(finding))))
    }
}

/// Applies a finding's fix. Returns a message if one of its edits cannot be applied.
pub fn apply(finding: &Finding, json: &mut Json) -> Option<String> {
    let edit = finding.edits().iter().find(|edit| edit.apply(json).is_none())?;
    Some(format!("the fix of {} does not apply at {}", describe(finding), edit.pointer))
}
