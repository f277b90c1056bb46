//! Sample values for unit tests that do not run a policy.

use std::sync::Arc;

use super::*;

pub fn release(minor: u16) -> Release {
    Release { major: 1, minor }
}

pub fn milestone(minor: u16, stage: Stage) -> Milestone {
    Milestone {
        start: Start::Release(release(minor), 0),
        stage,
        gate: None,
        planned: false,
        effect: None,
    }
}

pub fn timeline(milestones: impl Into<Vec<Milestone>>) -> Timeline {
    Timeline {
        milestones: milestones.into(),
        effect: Some(Effect { text: "it breaks".into(), is_alone: false }),
        ..Timeline::default()
    }
}

pub fn interest(subject: SubjectKind, path: &str, test: Test) -> Interest {
    Interest {
        subject,
        kinds: Vec::new(),
        written_as: Vec::new(),
        path: path.into(),
        test,
        beside: None,
        outside_parts: false,
        timeline: None,
    }
}

/// Returns a rule with the id `sample/rule`, from a policy that has data up to Kubernetes 1.37.
pub fn rule(interests: Vec<Interest>) -> Arc<Rule> {
    let (id, name) = ("sample/rule".into(), "rule".into());
    Arc::new(Rule { id, name, knows: Some(release(37)), interests, ..Rule::default() })
}

/// Returns a fact with `Certain` confidence, from a rule that matches every pod.
pub fn fact(pointer: &str, timeline: Timeline) -> Fact {
    Fact {
        rule: rule(vec![interest(SubjectKind::Pod, "", Test::Present)]),
        pointer: pointer.into(),
        excerpt: None,
        other_timelines: Vec::new(),
        task: Default::default(),
        addon_version: None,
        message: "it is used".into(),
        remedy: String::new(),
        confidence: Confidence::Certain,
        fixes: Vec::new(),
        own_timeline: Some(timeline),
    }
}
