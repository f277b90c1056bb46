//! Collecting findings and their fixes.

use crate::{Edit, NoSettings, Node, Timeline, Value};

/// A problem that a rule found: a value that uses a feature.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// The id of the rule that found it.
    pub rule: String,
    /// A JSON pointer into the subject.
    pub pointer: String,
    /// The words to point at, where the value is a long text.
    pub excerpt: Option<String>,
    /// One line that says what was found, with no release and no list position.
    pub message: String,
    /// What to do about it.
    pub remedy: String,
    /// How sure it is.
    pub confidence: Confidence,
    /// Alternative fixes, best first.
    pub fixes: Vec<Fix>,
    /// The feature's timeline. `None` means the rule's timeline.
    pub timeline: Option<Timeline>,
    /// How the finding appears as a task in an upgrade plan.
    pub task: Task,
}

/// What a finding says about its task in a plan. The methods of [`Finding`] explain each field.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Task {
    pub action: Option<String>,
    pub command: Vec<String>,
    pub link: Option<String>,
    pub ended_features: Vec<(String, String)>,
    pub repeat: Option<u16>,
}

/// How sure a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    /// The object uses the feature.
    Certain,
    /// The subject probably uses the feature. The finding is at most a warning.
    Likely,
}

/// Edits that remove a finding and keep the object's meaning.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    /// Applied in order, all or none.
    pub edits: Vec<Edit>,
    /// The releases in which the edited object works. The fix is offered only if it works at every
    /// target.
    pub needs: Option<Timeline>,
}

/// Where a rule puts what it finds.
#[derive(Debug)]
pub struct Report<'a, S = NoSettings> {
    /// The policy's settings.
    pub settings: &'a S,
    rule: &'a str,
    findings: &'a mut Vec<Finding>,
}

impl<'a, S> Report<'a, S> {
    /// A report that adds one rule's findings to a list.
    pub fn new(rule: &'a str, settings: &'a S, findings: &'a mut Vec<Finding>) -> Self {
        Self { settings, rule, findings }
    }

    /// Reports a value. The finding is certain and has the rule's timeline, unless you change the
    /// returned [`Finding`].
    ///
    /// The message says what was found; the host adds the release and the effect.
    pub fn flag(
        &mut self,
        value: Node<'_>,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> &mut Finding {
        self.flag_pointer(value.pointer(), message, remedy)
    }

    /// Says that the rule cannot judge the subject, for every target or for those from `since` on. That
    /// makes their verdict at best `unknown`. `id` names the cause in reports, and must not change.
    pub fn not_judged(&self, id: &str, reason: &str, remedy: &str, since: Option<crate::Release>) {
        if cfg!(target_arch = "wasm32") {
            crate::bindings::foghorn::policy::findings::not_judged(
                self.rule, id, reason, remedy, since,
            );
        }
    }

    /// Reports a place that has no value in the subject, such as a [`WrittenAs`](crate::WrittenAs) pointer.
    pub fn flag_pointer(
        &mut self,
        pointer: impl Into<String>,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> &mut Finding {
        let index = self.findings.len();
        self.findings.push(Finding {
            rule: self.rule.to_owned(),
            pointer: pointer.into(),
            excerpt: None,
            message: message.into(),
            remedy: remedy.into(),
            confidence: Confidence::Certain,
            fixes: Vec::new(),
            timeline: None,
            task: Task::default(),
        });
        &mut self.findings[index]
    }
}

/// Drops repeated findings from a very long list, so that it fits in the host's limit on output.
///
/// Findings with the same rule, confidence and timeline have the same level at every target. This
/// keeps more of each such group than the host would list. The host therefore reaches the same
/// decision, and still notices that the list was too long.
pub(crate) fn cut_repeats(findings: &mut Vec<Finding>) {
    const ALWAYS_KEPT: usize = 4000;
    const KEPT_OF_EACH_GROUP: usize = 1001;
    if findings.len() <= ALWAYS_KEPT {
        return;
    }
    let (mut groups, mut position) = (Vec::<(Finding, usize)>::new(), 0);
    findings.retain(|finding| {
        let is_like = |(first, _): &(Finding, usize)| {
            (&first.rule, first.confidence, &first.timeline)
                == (&finding.rule, finding.confidence, &finding.timeline)
        };
        let group = groups.iter().rposition(is_like).unwrap_or_else(|| {
            groups.push((finding.clone(), 0));
            groups.len() - 1
        });
        (groups[group].1, position) = (groups[group].1 + 1, position + 1);
        position <= ALWAYS_KEPT || groups[group].1 <= KEPT_OF_EACH_GROUP
    });
}

impl Finding {
    /// Marks the finding as likely and not certain, which makes it at most a warning.
    pub fn likely(&mut self) -> &mut Self {
        self.likely_if(true)
    }

    /// Marks the finding as likely and not certain, if `doubt` is true.
    pub fn likely_if(&mut self, doubt: bool) -> &mut Self {
        if doubt {
            self.confidence = Confidence::Likely;
        }
        self
    }

    /// Gives the finding a different timeline than its rule's.
    pub fn timeline(&mut self, timeline: Timeline) -> &mut Self {
        self.timeline = Some(timeline);
        self
    }

    /// Names the words to point at inside a long text.
    pub fn excerpt(&mut self, words: impl Into<String>) -> &mut Self {
        self.excerpt = Some(words.into());
        self
    }

    /// Gives its task a title other than its rule's [action](crate::Policy::actions).
    pub fn action(&mut self, action: impl Into<String>) -> &mut Self {
        self.task.action = Some(action.into());
        self
    }

    /// Gives a command that carries out the remedy, as its words. The host quotes them for a shell.
    pub fn command<W: Into<String>>(&mut self, words: impl IntoIterator<Item = W>) -> &mut Self {
        self.task.command = words.into_iter().map(Into::into).collect();
        self
    }

    /// Links to a page that suits this finding better than the first source of its rule.
    pub fn link(&mut self, url: impl Into<String>) -> &mut Self {
        self.task.link = Some(url.into());
        self
    }

    /// Says that the remedy takes a [named feature](Timeline::feature) away, as a new node image
    /// takes away `cgroup-v1`. Findings that name the feature become tasks that must be done first.
    /// Where such a finding is otherwise harmless, it becomes a warning with this `consequence`.
    pub fn ends_feature(
        &mut self,
        feature: impl Into<String>,
        consequence: impl Into<String>,
    ) -> &mut Self {
        self.task.ended_features.push((feature.into(), consequence.into()));
        self
    }

    /// Says that the remedy lasts for this many releases, so that a long plan must repeat it. For
    /// example, a kubelet that is brought up to the control plane's release lasts for three.
    pub fn repeats_every(&mut self, releases: u16) -> &mut Self {
        self.task.repeat = Some(releases);
        self
    }

    /// Offers a fix. The host takes the first that works at every target.
    pub fn fix(&mut self, fix: Fix) -> &mut Self {
        self.fixes.push(fix);
        self
    }
}

impl Default for Fix {
    fn default() -> Self {
        Self::new()
    }
}

/// ```
/// use foghorn_sdk::{Fix, Timeline};
///
/// let fix = Fix::new().set("/apiVersion", "batch/v1").needs(Timeline::new().available("1.21"));
/// assert_eq!(fix.edits.len(), 1);
/// ```
impl Fix {
    /// A fix with no edits yet.
    pub fn new() -> Self {
        Self { edits: Vec::new(), needs: None }
    }

    fn edit(mut self, edit: Edit) -> Self {
        self.edits.push(edit);
        self
    }

    /// Puts a value at a pointer, making any mapping that is missing on the way.
    pub fn set(self, pointer: impl Into<String>, value: impl Into<Value>) -> Self {
        self.edit(Edit::Set((pointer.into(), value.into().to_string())))
    }

    /// Gives the key at a pointer a new name.
    pub fn rename(self, pointer: impl Into<String>, key: impl Into<String>) -> Self {
        self.edit(Edit::Rename((pointer.into(), key.into())))
    }

    /// Takes out the key or item at a pointer.
    pub fn remove(self, pointer: impl Into<String>) -> Self {
        self.edit(Edit::Remove(pointer.into()))
    }

    /// Says in which releases the edited object works, such as those that serve a new `apiVersion`.
    pub fn needs(self, timeline: Timeline) -> Self {
        Self { needs: Some(timeline), ..self }
    }
}
