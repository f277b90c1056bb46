//! A rule's `timeline`: a list of milestones, a mapping from stage to release or date, or `always`.

use foghorn_sdk::{Gate, Milestone, Release, Stage, Start, Step, Timeline, Value};
use serde::Deserialize;

use crate::settings::{self, typed, under};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Short {
    product: Option<String>,
    available: Option<Value>,
    changed: Option<Value>,
    deprecated: Option<Value>,
    removed: Option<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a mapping with `release` and `stage`")]
pub struct WrittenMilestone {
    #[serde(alias = "date")]
    release: Value,
    #[serde(with = "StageName")]
    stage: Stage,
    gate: Option<Switch>,
    #[serde(default)]
    planned: bool,
    effect: Option<String>,
}

#[derive(Deserialize)]
#[serde(remote = "Stage", rename_all = "lowercase")]
enum StageName {
    Available,
    Deprecated,
    Removed,
    Changed,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[serde(expecting = "a mapping with `name` and `defaultOn`")]
pub struct Switch {
    name: String,
    default_on: bool,
    #[serde(default)]
    locked: bool,
}

/// Reads a rule's `timeline` and its `product`, which the short form may hold instead.
pub fn parse(written: &Value, product: Option<String>) -> Result<Timeline, String> {
    product.iter().try_for_each(|product| settings::name("product", product))?;
    either_form(written, product).map_err(under("timeline"))
}

fn either_form(written: &Value, product: Option<String>) -> Result<Timeline, String> {
    let timeline = match written {
        Value::Array(_) => long(typed(written)?, product)?,
        Value::Object(_) => short(typed(written)?, product)?,
        Value::String(text) if text == "always" => empty(product).removed("always"),
        _ => {
            return Err("expected a list, `always`, or a mapping such as {removed: \"1.37\"} or \
                        {removed: 2027-03-01}"
                .into());
        }
    };
    // Refuse an empty timeline, because the host would treat it as an error at every release.
    if timeline.milestones.is_empty() {
        return Err("it names no release or date".into());
    }
    Ok(timeline)
}

fn empty(product: Option<String>) -> Timeline {
    product.filter(|product| product != "kubernetes").map_or_else(Timeline::new, Timeline::of)
}

fn long(milestones: Vec<WrittenMilestone>, product: Option<String>) -> Result<Timeline, String> {
    let mut timeline = empty(product);
    for (at, milestone) in milestones.into_iter().enumerate() {
        let WrittenMilestone { release, stage, gate, planned, effect } = milestone;
        if gate.is_some() && matches!(stage, Stage::Removed | Stage::Changed) {
            return Err(format!(
                "/{at}/gate: only an `available` or `deprecated` milestone can have a gate"
            ));
        }
        let gate =
            gate.map(|Switch { name, default_on, locked }| Gate { name, default_on, locked });
        let (release, start) =
            next_release(&release, &timeline).map_err(under(format!("{at}/release")))?;
        timeline.starts.extend(start.map(|start| (at, start)));
        timeline.milestones.push(Milestone { release, stage, gate, planned, effect });
    }
    Ok(timeline)
}

fn short(short: Short, product: Option<String>) -> Result<Timeline, String> {
    if product.is_some() && short.product.is_some() {
        return Err("/product: it is given twice".into());
    }
    short.product.iter().try_for_each(|product| settings::name("product", product))?;
    let mut timeline = empty(product.or(short.product));
    for (key, stage, written) in [
        ("available", Stage::Available, short.available),
        ("changed", Stage::Changed, short.changed),
        ("deprecated", Stage::Deprecated, short.deprecated),
        ("removed", Stage::Removed, short.removed),
    ] {
        if let Some(written) = written {
            let (release, start) = next_release(&written, &timeline).map_err(under(key))?;
            timeline = timeline.then_at(release, start, stage);
        }
    }
    Ok(timeline)
}

/// A release, and the patch, date or `always` if the milestone does not start with the release.
type When = (Release, Option<Start>);

/// Reads the release of the next milestone to be added to `timeline`.
fn next_release(written: &Value, timeline: &Timeline) -> Result<When, String> {
    let when = release(written, timeline)?;
    if timeline.product.is_none() && when.0.major != 1 {
        return Err(format!("{} is not a Kubernetes release; name its `product`", when.0));
    }
    for (index, milestone) in timeline.milestones.iter().enumerate().rev() {
        let start = timeline.starts.iter().find(|(at, _)| *at == index);
        let earlier = (milestone.release, start.map(|(_, start)| start.clone()));
        if is_after(&earlier, &when) {
            return Err(format!(
                "{} is earlier than {}, which comes before it",
                shown(&when),
                shown(&earlier)
            ));
        }
    }
    Ok(when)
}

/// `always` comes before everything else. A date and a release have no order.
fn is_after(first: &When, second: &When) -> bool {
    let patch = |when: &When| if let Some(Start::Patch(patch)) = when.1 { patch } else { 0 };
    match (&first.1, &second.1) {
        (Some(Start::Always), _) => false,
        (_, Some(Start::Always)) => true,
        (Some(Start::Date(first)), Some(Start::Date(second))) => first > second,
        (Some(Start::Date(_)), _) | (_, Some(Start::Date(_))) => false,
        _ => (first.0, patch(first)) > (second.0, patch(second)),
    }
}

fn is_day(text: &str) -> bool {
    text.parse::<chrono::NaiveDate>().is_ok()
}

fn shown((release, start): &When) -> String {
    foghorn_sdk::format_start(*release, start.as_ref())
}

fn release(written: &Value, timeline: &Timeline) -> Result<When, String> {
    if let Some(text) = written.as_str() {
        let text = text.strip_prefix('v').unwrap_or(text);
        return match foghorn_sdk::steps(text).as_deref() {
            Ok([Step { start: Some(Start::Date(day)), .. }]) if !is_day(day) => {
                Err(format!("`{day}` is not a day of the calendar, written as in 2027-03-01"))
            }
            Ok([step]) if step.words.is_empty() && !step.planned => {
                Ok((step.release, step.start.clone()))
            }
            _ => Err(format!(
                "`{text}` is not a release such as 1.35 or 1.35.4, a date such as 2027-03-01, or \
                 `always`"
            )),
        };
    }
    let release: Release = written.to_string().parse()?;
    // Helm and other YAML tools rewrite 1.40 as 1.4, which would be an error at every target.
    if timeline.product.is_none() && release.minor < 10 {
        return Err(format!(
            "the number {release} may have lost a zero; put the release in quotes"
        ));
    }
    Ok((release, None))
}
