//! Validates one rule when it is loaded, and describes it to the host.

use foghorn_sdk::{Interest, Read, RuleDetails, RuleInfo, SubjectKind, Timeline, Value};

use crate::conditions::Conditions;
use crate::expression::{Expression, NAMESPACES, Variable};
use crate::field_test::either;
use crate::fix::Edits;
use crate::matcher::Matcher;
use crate::settings::{self, Written, under};
use crate::{kinds, never, timeline};

pub struct Rule {
    written: Written,
    timeline: Timeline,
    matcher: Matcher,
}

impl Rule {
    /// Reads an entry of `rules`.
    pub fn parse(entry: &Value) -> Result<Self, String> {
        let mut written: Written = settings::typed(entry)?;
        settings::refuse_blanks(entry)?;
        settings::name("id", &written.id)?;
        let Written { kinds, api_versions, .. } = &written;
        if let Some((at, kind)) = kinds.iter().enumerate().find(|(_, kind)| !is_kind_pattern(kind))
        {
            return Err(format!("/kinds/{at}: `{kind}` is not Kind, group/Kind, /Kind or group/*"));
        }
        if let Some((at, text)) = api_versions.iter().enumerate().find(|(_, v)| !is_api_version(v))
        {
            return Err(format!("/apiVersions/{at}: `{text}` is not v1 or group/version"));
        }
        let conditions = Conditions::parse(&mut written)?;
        let expression = expression(&written, &conditions).map_err(under("where"))?;
        check_breadth(&written, &conditions, expression.as_ref())?;
        let edits = written.fix.as_ref().map(|fix| Edits::parse(fix, written.subject, &conditions));
        let edits = edits.transpose().map_err(under("fix"))?.unwrap_or_default();
        let mut timeline = timeline::parse(&written.timeline, written.product.take())
            .map_err(|error| format!("{error} (in the rule `{}`)", written.id))?;
        timeline.effect = written.effect.take();
        let matcher = Matcher {
            id: written.id.clone(),
            subject: written.subject,
            kinds: written.kinds.clone(),
            api_versions: written.api_versions.clone(),
            conditions,
            expression,
            message: written.message.clone(),
            remedy: written.remedy.clone(),
            likely: written.likely,
            edits,
        };
        Ok(Self { written, timeline, matcher })
    }

    pub fn id(&self) -> &str {
        &self.written.id
    }

    /// Notices about parts of the rule that may never match.
    pub fn notices(&self) -> Vec<String> {
        let Matcher { conditions, expression, .. } = &self.matcher;
        let mut notices = Vec::from_iter(self.misspelt_kinds().chain(conditions.notices.clone()));
        notices.extend(
            expression.iter().filter_map(|test| never::expression_doubt(test, &self.written)),
        );
        if never::groups_differ(&self.written) {
            notices.push(
                "/apiVersions: none of these is in an API group of `kinds`, so the rule matches \
                 only an object that the API server converts from one group to the other"
                    .into(),
            );
        }
        notices
    }

    fn misspelt_kinds(&self) -> impl Iterator<Item = String> {
        self.written.kinds.iter().enumerate().filter_map(|(at, kind)| {
            Some(format!(
                "/kinds/{at}: unknown kind `{kind}`; did you mean `{}`? \
                 If it is a custom kind, name its group, as in example.com/Widget",
                kinds::meant(kind)?
            ))
        })
    }

    /// Returns the rule's entry in the policy's metadata. `file` is the name of its rule file, if
    /// it has one.
    pub fn info(&self, file: Option<&str>) -> RuleInfo {
        let Written { id, summary, subject, kinds, api_versions, message, sources, .. } =
            &self.written;
        let interest = Interest::new(*subject)
            .kinds(kinds)
            .written_as(api_versions)
            .during(self.timeline.clone());
        RuleInfo {
            id: id.clone(),
            summary: summary.as_ref().unwrap_or(message).clone(),
            manual: self.manual(file),
            sources: sources.clone(),
            timeline: Some(self.timeline.clone()),
            interests: self.narrow(interest),
        }
    }

    /// Narrows the filter by which the host selects objects for the rule, using either the
    /// conditions or the expression. Both must hold for a finding, so either is enough.
    fn narrow(&self, interest: Interest) -> Vec<Interest> {
        let Matcher { conditions, expression, .. } = &self.matcher;
        let expression = expression.as_ref().filter(|_| !conditions.are_selective());
        let narrowed = expression.and_then(|test| test.narrow(&interest, conditions.each()));
        narrowed.unwrap_or_else(|| vec![conditions.narrow(interest)])
    }

    /// Returns the rest of the rule's metadata, including the serialized [`Matcher`] that each call
    /// restores.
    pub fn details(&self) -> RuleDetails {
        let uses =
            |variable: &Variable| self.matcher.expression.iter().any(|test| test.uses(*variable));
        let variables = Variable::OF_ADMISSION.into_iter().filter(uses);
        RuleDetails {
            id: self.id().into(),
            action: self.written.action.clone(),
            needs: Vec::from_iter(uses(&Variable::NamespaceObject).then_some(NAMESPACES)),
            variables: variables.map(|variable| variable.name().into()).collect(),
            prepared: Some(postcard::to_stdvec(&self.matcher).expect("it is written to memory")),
            ..RuleDetails::default()
        }
    }

    fn manual(&self, file: Option<&str>) -> String {
        let Written { subject, kinds, api_versions, remedy, .. } = &self.written;
        let (subject_name, kind_of) = match subject {
            SubjectKind::Object => ("an object", "of kind"),
            SubjectKind::Pod => ("a pod or pod template", "in kind"),
            SubjectKind::Document => ("an embedded document", "of kind"),
        };
        let mut matches = subject_name.to_owned();
        for (words, names) in [(kind_of, kinds), ("written as", api_versions)] {
            if !names.is_empty() {
                matches += &format!(" {words} {}", either(names));
            }
        }
        let conditions = &self.matcher.conditions;
        if !conditions.is_empty() {
            matches += &format!(" with{conditions}");
        } else if let Some(each) = conditions.each() {
            matches += &format!(" with an item at `{each}`");
        }
        matches += &match &self.written.expression {
            Some(source) => format!(" for which this is true:\n\n```cel\n{}\n```", source.0.trim()),
            None => ".".into(),
        };
        let origin = file
            .map_or("`policies.settings.custom`".into(), |name| format!("the rule file {name}"));
        format!("This rule from {origin} matches {matches}\n\n{remedy}")
    }

    /// Returns the parts of a subject that the rule reads. A rule that needs no value reads `kind`,
    /// because its findings point there.
    pub fn reads(&self) -> Vec<Read> {
        let Matcher { conditions, expression, edits, subject, .. } = &self.matcher;
        let kind = (!conditions.need_a_value()).then_some("/kind");
        let paths = conditions.paths().chain(edits.paths());
        let paths =
            paths.map(|path| if edits.renames() { crate::fix::parent_of(path) } else { path });
        let shared = paths.chain(kind).map(|path| (None, path.into()));
        // An expression may read a lot, so keep its reads private to this rule.
        let pointers = expression.iter().flat_map(|test| test.pointers(Variable::Object));
        let private = pointers.map(|path| (Some(self.id().into()), path));
        shared.chain(private).map(|(rule, path)| Read { rule, subject: *subject, path }).collect()
    }
}

/// Compiles a rule's `where`, with the variables that its subject has.
fn expression(rule: &Written, conditions: &Conditions) -> Result<Option<Expression>, String> {
    let Some(source) = &rule.expression else { return Ok(None) };
    let mut variables = vec![Variable::Object, Variable::NamespaceObject, Variable::Request];
    variables.extend((rule.subject == SubjectKind::Object).then_some(Variable::OldObject));
    variables.extend(conditions.each().map(|_| Variable::Item));
    let expression = Expression::compile(&source.0, &variables)?;
    match expression.is_contradictory() {
        true => Err("two operands of `&&` contradict each other, so it can never match".into()),
        false => Ok(Some(expression)),
    }
}

/// Refuses a rule that would report objects, or items, without looking at them.
fn check_breadth(
    rule: &Written,
    conditions: &Conditions,
    expression: Option<&Expression>,
) -> Result<(), &'static str> {
    let uses = |variable| expression.is_some_and(|expression| expression.uses(variable));
    let is_constant = !(uses(Variable::Object)
        || uses(Variable::Item)
        || Variable::OF_ADMISSION.into_iter().any(uses));
    let is_unbounded = rule.kinds.is_empty() && rule.api_versions.is_empty() && is_constant;
    if conditions.each().is_some() && !conditions.look_into_items() && !uses(Variable::Item) {
        Err(
            "/each: no condition looks into its items; give a `path` that does not start with `/`, \
             or use `item` in `where`",
        )
    } else if is_unbounded && conditions.is_empty() {
        Err(
            "it would match everything; give `kinds`, `apiVersions`, `path`, `annotation`, `label` \
             or `where`",
        )
    } else if is_unbounded && !conditions.need_a_value() && rule.subject != SubjectKind::Pod {
        Err(
            "it would match nearly everything, as it asks only for what is absent; give `kinds` or \
             `subject: pod`",
        )
    } else {
        Ok(())
    }
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c))
}

fn is_kind_pattern(text: &str) -> bool {
    let is_kind =
        |kind: &str| is_name(kind) && !kind.contains('.') && kind.starts_with(char::is_uppercase);
    match text.split_once('/') {
        // The core group is empty: `v1/Service` would match nothing.
        Some(("v1" | "core", _)) => false,
        Some((group, kind)) => {
            (group.is_empty() || is_name(group)) && (kind == "*" || is_kind(kind))
        }
        None => is_kind(text),
    }
}

fn is_api_version(text: &str) -> bool {
    text.split_once('/').map_or(text == "v1", |(group, version)| is_name(group) && is_name(version))
}
