//! A policy as a list of rules.

use serde::de::DeserializeOwned;

use crate::{
    Declaration, Finding, Impact, Interest, Knowledge, Manifest, Need, Read, Release, Report,
    RuleDetails, RuleInfo, Subject, SubjectKind, Timeline,
};

/// What [`export!`](crate::export) needs. Implement it yourself when rules come from settings.
pub trait Component {
    /// Checks the settings and describes the policy.
    fn describe(&self, settings: &str) -> Result<Manifest, String>;

    /// Checks one object, pod or embedded document, and returns the findings.
    fn evaluate(&self, subject: &Subject, settings: &str) -> Result<Vec<Finding>, String>;

    /// Returns the optional metadata: which other objects the rules need, and what their findings
    /// mean for an upgrade.
    fn declare(&self, _settings: &str) -> Declaration {
        Declaration::default()
    }

    /// Declares the policy's facts about platforms, installers and Kubernetes itself.
    fn teach(&self, _knowledge: &Knowledge) {}
}

/// The settings of a policy that takes none.
#[derive(Debug, Default, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NoSettings {}

/// Reads settings into their type. An error starts with a JSON pointer to the value at fault, as in
/// `/limits/0: …`, which Foghorn shows as a line of the config file.
pub fn parse_settings<S: DeserializeOwned>(settings: &str) -> Result<S, String> {
    use serde_path_to_error::Segment;

    // Drop serde's line and column, which refer to JSON that the user never saw.
    let cause = |error: &serde_json::Error| {
        let text = error.to_string();
        text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause).to_owned()
    };
    let step = |segment: &Segment| match segment {
        Segment::Seq { index } => Some(format!("/{index}")),
        Segment::Map { key } | Segment::Enum { variant: key } => {
            Some(format!("/{}", crate::escape(key)))
        }
        Segment::Unknown => None,
    };
    let mut reader = serde_json::Deserializer::from_str(settings);
    let parsed = serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        let pointer: String = error.path().iter().map_while(step).collect();
        let separator = if pointer.is_empty() { "" } else { ": " };
        format!("{pointer}{separator}{}", cause(error.inner()))
    })?;
    reader.end().map_err(|error| cause(&error))?;
    Ok(parsed)
}

/// One thing that a policy looks for.
#[derive(Debug)]
pub struct Rule<S = NoSettings> {
    /// Lower-case letters, digits and hyphens. Users see it as `POLICY/ID`.
    pub id: &'static str,
    /// A one-line description of what the rule reports.
    pub summary: &'static str,
    /// Markdown: what is matched, why it matters, and how to migrate.
    pub manual: &'static str,
    /// Links that prove the timeline.
    pub sources: &'static [&'static str],
    /// The timeline for findings that do not set their own.
    pub timeline: Option<fn() -> Timeline>,
    /// Returns the rule's filters. The host runs `check` only on subjects that pass one of them.
    pub interests: fn() -> Vec<Interest>,
    /// Checks a subject. It must report nothing for a subject that meets none of the interests.
    pub check: fn(&Subject, &mut Report<S>),
}

/// A named list of rules, with settings of type `S`, which must accept `{}`.
#[derive(Debug)]
pub struct Policy<S: 'static = NoSettings> {
    name: &'static str,
    version: &'static str,
    rules: &'static [Rule<S>],
    knows: Option<Release>,
    gates: fn() -> Vec<String>,
    products: &'static [&'static str],
    reads: &'static [(&'static str, SubjectKind, &'static str)],
    needs: &'static [(&'static str, &'static [Need<'static>])],
    hazards: &'static [&'static str],
    notes: &'static [&'static str],
    routines: &'static [&'static str],
    observers: &'static [&'static str],
    actions: &'static [(&'static str, &'static str)],
    embedded_words: Option<&'static [&'static str]>,
    teach: fn(&Knowledge),
    as_of: Option<&'static str>,
}

impl<S> Policy<S> {
    /// A policy with these rules.
    pub const fn new(name: &'static str, version: &'static str, rules: &'static [Rule<S>]) -> Self {
        Self {
            name,
            version,
            rules,
            knows: None,
            gates: Vec::new,
            products: &[],
            reads: &[],
            needs: &[],
            hazards: &[],
            notes: &[],
            routines: &[],
            observers: &[],
            actions: &[],
            embedded_words: None,
            teach: |_| {},
            as_of: None,
        }
    }

    /// Names the newest shipped Kubernetes release that its timelines cover.
    pub const fn knows(self, release: Release) -> Self {
        Self { knows: Some(release), ..self }
    }

    /// Names the day, such as `2026-12-26`, on which its knowledge was last brought up to date.
    pub const fn as_of(self, day: &'static str) -> Self {
        Self { as_of: Some(day), ..self }
    }

    /// Lists the other objects that each rule, by its id, needs.
    pub const fn needs(self, needs: &'static [(&'static str, &'static [Need<'static>])]) -> Self {
        Self { needs, ..self }
    }

    /// Lists the rules whose warnings make the verdict `at-risk`, because the upgrade may stall or
    /// lose something.
    pub const fn hazards(self, hazards: &'static [&'static str]) -> Self {
        Self { hazards, ..self }
    }

    /// Lists the rules whose findings are at most notes. Notes with the same message are shown as
    /// one.
    pub const fn notes(self, notes: &'static [&'static str]) -> Self {
        Self { notes, ..self }
    }

    /// Lists the rules about routine work in any long upgrade, such as rolling the nodes. A plan
    /// shows their findings as steps, not as problems.
    pub const fn routines(self, routines: &'static [&'static str]) -> Self {
        Self { routines, ..self }
    }

    /// Lists the rules that only [observe](Subject::observe), and have no findings. They are not shown
    /// to users, and do not run in admission.
    pub const fn observers(self, observers: &'static [&'static str]) -> Self {
        Self { observers, ..self }
    }

    /// Gives each rule, by its id, a few words that say what to do. They are the title of the
    /// rule's tasks.
    pub const fn actions(self, actions: &'static [(&'static str, &'static str)]) -> Self {
        Self { actions, ..self }
    }

    /// Lists the words that make the host parse embedded text that has no `kind`. Such text is
    /// parsed only if it contains a word that some policy lists. By default, the host takes a
    /// policy's words from its interests.
    pub const fn embedded_words(self, words: &'static [&'static str]) -> Self {
        Self { embedded_words: Some(words), ..self }
    }

    /// Sets the function that declares the policy's facts about platforms, installers and
    /// Kubernetes itself.
    pub const fn teaches(self, teach: fn(&Knowledge)) -> Self {
        Self { teach, ..self }
    }

    /// Declares the feature gates that appear only in the timelines of findings, so that users may
    /// set them.
    pub const fn gates(self, gates: fn() -> Vec<String>) -> Self {
        Self { gates, ..self }
    }

    /// Declares the products that appear only in the timelines of findings, and not in those of
    /// rules.
    pub const fn products(self, products: &'static [&'static str]) -> Self {
        Self { products, ..self }
    }

    /// Lists the parts of subjects that each rule, by its id, reads, so that the host can leave out the rest.
    pub const fn reads(self, reads: &'static [(&'static str, SubjectKind, &'static str)]) -> Self {
        Self { reads, ..self }
    }
}

impl<S: DeserializeOwned> Component for Policy<S> {
    fn describe(&self, settings: &str) -> Result<Manifest, String> {
        parse_settings::<S>(settings)?;
        let owned = |texts: &[&str]| texts.iter().map(ToString::to_string).collect();
        let rules = self.rules.iter().map(|rule| RuleInfo {
            id: rule.id.into(),
            summary: rule.summary.into(),
            manual: rule.manual.trim().into(),
            sources: owned(rule.sources),
            timeline: rule.timeline.map(|timeline| timeline()),
            interests: (rule.interests)(),
        });
        Ok(Manifest {
            name: self.name.into(),
            version: self.version.into(),
            knows: self.knows,
            rules: rules.collect(),
            gates: (self.gates)(),
            products: owned(self.products),
            reads: self
                .reads
                .iter()
                .map(|&(rule, subject, path)| Read {
                    rule: Some(rule.into()),
                    subject,
                    path: path.into(),
                })
                .collect(),
        })
    }

    fn evaluate(&self, subject: &Subject, settings: &str) -> Result<Vec<Finding>, String> {
        let settings = parse_settings(settings)?;
        let mut findings = Vec::new();
        for (_, rule) in self.rules.iter().enumerate().filter(|(index, _)| subject.wants(*index)) {
            (rule.check)(subject, &mut Report::new(rule.id, &settings, &mut findings));
        }
        crate::report::cut_repeats(&mut findings);
        subject.given_up.get().cloned().map_or(Ok(findings), Err)
    }

    fn declare(&self, _: &str) -> Declaration {
        let of = |id: &str| RuleDetails { id: id.into(), ..RuleDetails::default() };
        let needs =
            self.needs.iter().map(|(id, needed)| RuleDetails { needs: needed.to_vec(), ..of(id) });
        let mut rules = Vec::from_iter(needs);
        for (id, action) in self.actions {
            rules.push(RuleDetails { action: Some(action.to_string()), ..of(id) });
        }
        // If a rule is listed under several impacts, the last of these counts.
        for (ids, impact) in [
            (self.observers, Impact::Observer),
            (self.routines, Impact::Routine),
            (self.notes, Impact::Note),
            (self.hazards, Impact::Hazard),
        ] {
            rules.extend(ids.iter().map(|id| RuleDetails { impact, ..of(id) }));
        }
        Declaration { rules, as_of: self.as_of.map(Into::into), notices: Vec::new() }
    }

    fn teach(&self, knowledge: &Knowledge) {
        if let Some(words) = self.embedded_words {
            knowledge.set_embedded_words(&Vec::from_iter(words.iter().map(ToString::to_string)));
        }
        (self.teach)(knowledge);
    }
}
