//! Checks the items that sources yield and collects the results, for `check`, `audit` and `policy
//! test`.

use std::collections::hash_map::Entry as Slot;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::mem::take;
use std::path::PathBuf;

use rayon::prelude::*;

use super::notices::Theme;
use super::{Assessment, Assessor, Finding, ImageSource, Repeats, Sameness, Tally, why};
use crate::budget::Budget;
use crate::contract::Identity;
use crate::engine::{Extent, Gathered, Related, RelatedObjects, Work, workers};
use crate::source::audit_log::{Call, Caller};
use crate::source::{
    Declaration, Entry, Gap, HelmRecord, Item, LOCALS, Reach, Referent, Role, Site, Source,
    WantedImages, helm_record,
};
use crate::subject::helm::Histories;
use crate::subject::{Object, Packed, TERRAFORM};
use crate::text::suggestion;

/// How many findings of one object are listed.
const MOST_FINDINGS: usize = 1000;

/// The results for some items. Runs over separate inputs can be made in parallel, and merged in any
/// order.
#[derive(Default)]
pub struct Run {
    tally: Tally,
    /// The fields of the objects read so far that rules look up while they check other objects.
    gathered: Gathered,
    /// The objects whose rules need other objects. They are judged once all input has been read.
    waiting: Vec<(Packed, Site<'static>)>,
    /// An audit log repeats a few calls very many times, so each is judged once, at the end.
    calls: HashMap<Caller, Box<Call>>,
    histories: Histories<HelmRecord>,
    declarations: Vec<Declaration>,
    values: Vec<(PathBuf, Source)>,
    referents: Vec<Referent>,
    custom_apis: BTreeSet<String>,
    images: WantedImages,
}

impl Run {
    pub fn of<'i>(assessor: &Assessor, items: impl IntoIterator<Item = Item<'i>>) -> Self {
        let mut run = Self::default();
        items.into_iter().for_each(|item| run.add(assessor, item));
        run
    }

    pub fn add(&mut self, assessor: &Assessor, item: Item) {
        match item {
            Item::Object(entry) => self.add_object(assessor, *entry),
            Item::Event(call) => {
                self.tally.objects += 1;
                call.into_iter().for_each(|call| self.add_call(call));
            }
            Item::HelmRevision(release, record) => {
                if release.is_deployed() {
                    helm_record::read(&release, &record, &mut |item| self.add(assessor, item));
                }
                self.histories.add(release, record);
            }
            Item::Declaration(declaration) => self.declarations.push(*declaration),
            Item::Values(path, source) => self.values.push((path, source)),
            Item::Referent(referent) => self.referents.push(*referent),
            Item::CustomApi(api) => _ = self.custom_apis.insert(api),
            Item::Unjudged(gap, source) => self.tally.gap(gap, source),
            Item::Problem(problem) => self.tally.problem(problem.source, &problem.message),
            Item::Notice(notice) => self.tally.notices.push(notice),
            Item::NotRendered { notice, command, cause, place } => {
                self.tally.similar_notices.add(Theme::NotRendered { command, cause }, place, notice)
            }
            Item::Skipped => self.tally.skipped += 1,
            Item::Unrelated => {}
            Item::Guess { reading, if_related, if_unrelated } => {
                let reading = Self::of(assessor, reading);
                let outcome = if reading.objects() > 0 { if_related } else { if_unrelated };
                self.merge(reading);
                outcome.into_iter().for_each(|item| self.add(assessor, item));
            }
            Item::Variants(readings) => {
                self.merge(Self::of_variants(
                    readings.into_iter().map(|items| Self::of(assessor, items)),
                ));
            }
        }
    }

    pub fn merge(&mut self, mut other: Self) {
        self.tally.merge(other.tally);
        self.gathered.absorb(other.gathered);
        self.waiting.append(&mut other.waiting);
        other.calls.into_values().for_each(|call| self.add_call(call));
        self.histories.absorb(other.histories);
        self.declarations.append(&mut other.declarations);
        self.values.append(&mut other.values);
        self.referents.append(&mut other.referents);
        self.custom_apis.extend(other.custom_apis);
        self.images.merge(other.images);
    }

    pub fn merged(mut self, other: Self) -> Self {
        self.merge(other);
        self
    }

    /// Merges the runs for several readings of the same text, such as the branches of a template.
    /// Each finding, problem and unjudged input is kept once. The counts come from the reading with
    /// the most objects.
    pub fn of_variants(readings: impl IntoIterator<Item = Self>) -> Self {
        let mut readings = Vec::from_iter(readings);
        readings.sort_by_key(|run| std::cmp::Reverse(run.objects()));
        let (mut merged, mut positions, mut problems) =
            (Self::default(), HashMap::new(), HashSet::new());
        for (index, mut run) in readings.into_iter().enumerate() {
            let mut repeats = Repeats::default();
            for finding in take(&mut run.tally.findings) {
                let (findings, key) = (&mut merged.tally.findings, finding.key(Sameness::Reading));
                let position = *positions.entry(repeats.number(key)).or_insert(findings.len());
                match findings.get_mut(position) {
                    Some(earlier) => earlier.join(finding),
                    None => findings.push(finding),
                }
            }
            run.tally.problems.retain(|problem| {
                problems.insert((
                    problem.source.as_ref().map(Source::in_repository),
                    problem.message.clone(),
                ))
            });
            if index > 0 {
                let Tally { problems, unjudged, notices, similar_notices, observed, .. } =
                    run.tally;
                let tally = Tally {
                    problems,
                    unjudged,
                    notices,
                    similar_notices,
                    observed,
                    ..Tally::default()
                };
                run = Self { tally, declarations: run.declarations, ..Self::default() };
            }
            merged.merge(run);
        }
        merged
    }

    /// Returns the number of objects read so far, including those that are waiting to be checked.
    pub fn objects(&self) -> usize {
        self.tally.objects + self.waiting.len()
    }

    /// Whether the run has seen no Kubernetes object, no problem and no unjudged input so far.
    pub fn is_blank(&self) -> bool {
        self.objects() == 0 && self.tally.problems.is_empty() && self.tally.unjudged.is_empty()
    }

    /// Records the team that an object's label names.
    pub fn add_team(&mut self, object: &Identity, team: &str) {
        self.tally.teams.add(object, team);
    }

    pub fn findings(&self) -> &[Finding] {
        &self.tally.findings
    }

    /// Replaces or drops each finding.
    pub fn map_findings(&mut self, change: impl FnMut(Finding) -> Option<Finding>) {
        self.tally.findings =
            take(&mut self.tally.findings).into_iter().filter_map(change).collect();
    }

    /// Keeps these texts, which came from Secrets, out of everything that a report may show.
    pub fn hide_texts(&mut self, secrets: &[String]) {
        if secrets.is_empty() {
            return;
        }
        self.map_findings(|finding| Some(finding.without_texts(secrets)));
        let Tally { traces, teams, observed, .. } = &mut self.tally;
        for secret in secrets {
            for text in traces.iter_mut().flat_map(|trace| [&mut trace.object, &mut trace.reason]) {
                *text = text.replace(secret, "...");
            }
            teams.forget(secret);
            observed.forget_unknown_addons(secret);
        }
    }

    /// Takes the objects that deploy charts and folders, for the caller to render.
    pub fn take_declarations(&mut self) -> Vec<Declaration> {
        take(&mut self.declarations)
    }

    pub fn take_custom_apis(&mut self) -> BTreeSet<String> {
        take(&mut self.custom_apis)
    }

    pub fn take_referents(&mut self) -> Vec<Referent> {
        take(&mut self.referents)
    }

    /// Takes the values files, for the caller to pass to charts or to list as not judged.
    pub fn take_values(&mut self) -> Vec<(PathBuf, Source)> {
        take(&mut self.values)
    }

    /// Checks the waiting objects against this run's objects only, as is right for one rendered
    /// chart or kustomization.
    pub fn judge_waiting_alone(&mut self, assessor: &Assessor) {
        if !self.waiting.is_empty() {
            self.judge_waiting(assessor, self.gathered.clone(), Extent::Files);
        }
    }

    /// Judges everything that had to wait until all items were known.
    pub fn finish(mut self, assessor: &Assessor, extent: Extent) -> Tally {
        // Check the Helm releases that have no deployed revision. Skip a release if its Secrets or
        // ConfigMaps could not all be listed, because a later revision may be missing.
        for (release, record) in take(&mut self.histories).undeployed() {
            if !extent.lacks(if release.in_secret { "/Secret" } else { "/ConfigMap" }) {
                helm_record::read(&release, &record, &mut |item| self.add(assessor, item));
            }
        }
        for call in take(&mut self.calls).into_values() {
            let (object, site) = call.into_object();
            let work = assessor.work(&object, &Budget::for_size(0));
            self.judge(
                assessor,
                &object,
                work,
                &site,
                Role::Alone { is_related: true, is_optional: false },
            );
        }
        let gathered = take(&mut self.gathered);
        self.judge_waiting(assessor, gathered, extent);
        drop_used_locals(&mut self.tally.findings);
        self.tally
    }

    fn add_call(&mut self, call: Box<Call>) {
        match self.calls.entry(call.caller.clone()) {
            Slot::Occupied(earlier) => earlier.into_mut().add(*call),
            Slot::Vacant(slot) => _ = slot.insert(call),
        }
    }

    fn add_object(&mut self, assessor: &Assessor, Entry { object, site, role, budget }: Entry) {
        if let Some(team) = assessor.team_of(&object) {
            self.add_team(&object.identity, &team);
        }
        if matches!(role, Role::Object | Role::Context) {
            assessor.gather(&object, &site.file(), &mut self.gathered);
        }
        if role == Role::Context {
            self.tally.objects += 1;
            return;
        }
        let mut work = assessor.work(&object, budget);
        let is_whole = matches!(role, Role::Object | Role::Copy);
        self.tally.has_pods |= work.has_pods && is_whole;
        if is_whole && matches!(assessor.images, ImageSource::Registries(_)) {
            self.images.note_node(&object);
            if !work.images.is_empty() {
                self.images.add(take(&mut work.images), site.source());
            }
        }
        if work.wants_related && is_whole {
            self.waiting.push((Packed::of(&object), site.into_owned()));
        } else {
            self.tally.objects += usize::from(self.judge(assessor, &object, work, &site, role));
        }
    }

    fn judge_waiting(&mut self, assessor: &Assessor, mut gathered: Gathered, extent: Extent) {
        if let ImageSource::Registries(images) = assessor.images {
            let (objects, gaps) = take(&mut self.images).read(images);
            objects.iter().for_each(|image| assessor.gather(image, "", &mut gathered));
            gaps.into_iter().for_each(|gap| self.add(assessor, gap));
        }
        let (waiting, related) = (take(&mut self.waiting), &Related::new(gathered, extent));
        let judge = |mut run: Self, (packed, site): (Packed, Site)| {
            let assessor = Assessor {
                beside: Some(RelatedObjects { related, file: &site.file() }),
                ..*assessor
            };
            let object = packed.unpacked();
            let work = assessor.work(&object, &Budget::for_size(packed.size()));
            run.tally.objects +=
                usize::from(run.judge(&assessor, &object, work, &site, Role::Object));
            run
        };
        if !waiting.is_empty() {
            let runs = waiting.into_par_iter().with_min_len(64).fold(Self::default, judge);
            self.merge(workers().install(|| runs.reduce(Self::default, Self::merged)));
        }
    }

    /// Runs the policy calls for an object and records the outcome. Returns whether the object is
    /// included in the report's count of objects.
    fn judge(
        &mut self,
        assessor: &Assessor,
        object: &Object,
        mut work: Work,
        site: &Site,
        role: Role,
    ) -> bool {
        let tally = &mut self.tally;
        for (rule, kind) in BTreeSet::from_iter(work.unsupplied.drain(..)) {
            let kind = kind.trim_start_matches('/');
            let reason = format!("the rule {rule} needs every {kind}, and those were not listed");
            let remedy = "Audit the whole cluster, with the right to list them.".into();
            tally.gap(
                Gap::worded("unlisted-kind", Reach::Rule(rule), reason, remedy),
                site.source(),
            );
        }
        let assessment = assessor.assess(object, work, &site.locator(object));
        if assessor.why.is_some() {
            tally.traces.extend(why::of_object(assessor, object, site.source(), &assessment));
        }
        let Assessment {
            mut findings,
            ignored,
            excepted,
            failures,
            untargeted,
            observed,
            not_judged,
            ..
        } = assessment;
        let (is_related, is_optional) = match role {
            Role::Alone { is_related, is_optional } => {
                (is_related || !findings.iter().all(Finding::is_latent), is_optional)
            }
            _ => (true, false),
        };
        for failure in failures {
            if !is_optional {
                tally.problem(
                    site.source(),
                    &format!("{} was not fully checked: {failure}", object.identity),
                );
            } else if is_related {
                tally.gap(Gap::UNREADABLE, site.source());
            }
        }
        for (product, rule) in BTreeSet::from_iter(untargeted) {
            tally.gap(untargeted_gap(assessor, &product, rule), site.source());
        }
        tally.observed.merge(observed);
        not_judged.into_iter().for_each(|gap| tally.gap(Gap::of_rule(gap), site.source()));
        if cut_to_the_worst(&mut findings) {
            tally.gap(Gap::MANY_FINDINGS, site.source());
        }
        for (place, notice) in stale_annotations(assessor, object, [&ignored, &findings], site) {
            tally.similar_notices.add(Theme::StaleAnnotation, place, notice);
        }
        tally.ignored += ignored.len();
        excepted.iter().for_each(|(_, exception)| tally.except(*exception, 1));
        tally.findings.append(&mut findings);
        is_related
    }
}

fn untargeted_gap(assessor: &Assessor, product: &str, rule: String) -> Gap {
    let (reason, remedy) = match assessor.set.has_product(product) {
        true => (
            format!("the rule {rule} found something about {product}, but {product} has no target"),
            format!("Name the release that you will run: --target {product}=VERSION."),
        ),
        false => (
            format!(
                "the rule {rule} found something about {product}, which its policy does not declare"
            ),
            format!("Add {product} to the policy's products, so that it can be a target."),
        ),
    };
    Gap::worded("no-target", Reach::Rule(rule), reason, remedy)
}

/// Shortens a long list of one object's findings, and returns whether it did. Every combination of
/// rule and levels keeps a finding, so the verdicts and the exit status do not change.
fn cut_to_the_worst(findings: &mut Vec<Finding>) -> bool {
    if findings.len() <= MOST_FINDINGS {
        return false;
    }
    let mut seen = HashSet::new();
    findings.sort_by_cached_key(|finding| {
        let levels = Vec::from_iter(
            finding
                .results()
                .iter()
                .map(|result| (result.level, result.may_break, result.is_preexisting)),
        );
        (!seen.insert((finding.rule_id().to_owned(), levels)), std::cmp::Reverse(finding.level()))
    });
    findings.truncate(MOST_FINDINGS.max(seen.len()));
    true
}

/// For each rule in an object's `foghorn.dev/ignore` that silences nothing, returns a short name
/// for the place and a notice.
fn stale_annotations(
    assessor: &Assessor,
    object: &Object,
    [ignored, kept]: [&[Finding]; 2],
    site: &Site,
) -> Vec<(String, String)> {
    // An object that a controller creates only inherits the annotation, so it gets no notice.
    let patterns = object.ignored_rules().filter(|_| object.controller().is_none());
    let silenced = || ignored.iter().chain(kept.iter().filter(|finding| finding.is_latent()));
    let is_stale =
        |pattern: &&str| !silenced().any(|finding| finding.fact.rule.is_named_by(pattern));
    let notice = |pattern: &str| {
        let hint = match assessor.set.rules().any(|rule| rule.is_named_by(pattern)) {
            true => String::new(),
            false => {
                format!(", which is not a rule{}", suggestion(pattern, assessor.set.rule_ids()))
            }
        };
        let place = site.source().map(|source| format!("{source}: ")).unwrap_or_default();
        let name = &object.identity;
        (
            format!("`{pattern}` on {name}"),
            format!("{place}stale foghorn.dev/ignore: {name} has no finding of `{pattern}`{hint}"),
        )
    };
    patterns.filter(is_stale).map(notice).collect()
}

/// Drops a finding in a Terraform local if a resource that uses the local has the same finding.
fn drop_used_locals(findings: &mut Vec<Finding>) {
    let is_local = |finding: &Finding| {
        finding.object.api_version == TERRAFORM && finding.object.kind == LOCALS
    };
    if findings.iter().any(is_local) {
        let uses = findings.iter().filter(|finding| !is_local(finding));
        let used: HashSet<_> = uses.map(|finding| finding.key(Sameness::Module)).collect();
        findings
            .retain(|finding| !is_local(finding) || !used.contains(&finding.key(Sameness::Module)));
    }
}
