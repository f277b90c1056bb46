//! Kubernetes' functions on semantic versions.

use std::cmp::Ordering;

use cel::common::types::{CelBool, Kind, Type};
use cel::common::value::CowVal;
use semver::Version;

use super::{
    Answer, Function, Opaque, Ordered, answer, number, opaque, order, refusal, text, truth,
};

pub const ALL: &[Function] = &[
    Function::value("semver", &[1, 2], |args| {
        read(args)?.map_or_else(refusal, |version| answer(Opaque(version)))
    }),
    Function::test("isSemver", &[1, 2], |args| truth(read(args)?.is_some())),
    Function::test(".isLessThan", &[2], |args| truth(order::<Version>(args)?.is_lt())),
    Function::test(".isGreaterThan", &[2], |args| truth(order::<Version>(args)?.is_gt())),
    Function::value(".compareTo", &[2], |args| number(order::<Version>(args)? as i64)),
    Function::value(".major", &[1], |args| part(opaque::<Version>(args, 0)?.major)),
    Function::value(".minor", &[1], |args| part(opaque::<Version>(args, 0)?.minor)),
    Function::value(".patch", &[1], |args| part(opaque::<Version>(args, 0)?.patch)),
];

/// The maximum length of a version. The cost of a value ignores its length, so the length must be
/// bounded.
const MAX_LENGTH: usize = 256;

impl Ordered for Version {
    fn cel_type() -> &'static Type {
        static TYPE: Type = Type::simple_type(Kind::Opaque, "kubernetes.Semver");
        &TYPE
    }

    fn compare(&self, other: &Self) -> Ordering {
        self.cmp_precedence(other)
    }
}

fn part<'v>(value: u64) -> Answer<'v> {
    value.try_into().map_or_else(|_| refusal(), number)
}

/// Parses the first argument, after normalizing it if the second is true.
fn read(args: &[CowVal<'_, '_>]) -> Option<Option<Version>> {
    let written = text(args, 0)?;
    let normalize = match args.get(1) {
        Some(flag) => *flag.downcast_ref::<CelBool>()?.inner(),
        None => false,
    };
    let written = if normalize { normalized(written) } else { Some(written.into()) };
    Some(written.filter(|text| text.len() <= MAX_LENGTH).and_then(|text| text.parse().ok()))
}

/// Drops a leading `v` and leading zeros, and adds a missing minor or patch number.
fn normalized(text: &str) -> Option<String> {
    let parts = text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(|part| {
        let rest = part.trim_start_matches('0');
        match part.len() > 1 && !rest.starts_with(|c: char| c.is_ascii_digit()) {
            true => format!("0{rest}"),
            false => if part.len() > 1 { rest } else { part }.into(),
        }
    });
    let mut parts = Vec::from_iter(parts);
    if parts.len() < 3 && parts.last()?.contains(['+', '-']) {
        return None;
    }
    parts.resize(3, "0".into());
    Some(parts.join("."))
}
