//! Kubernetes' resource quantities, such as `500m` and `2Gi`.

use std::cmp::Ordering;

use cel::common::types::{CelDouble, Kind, Type};
use cel::common::value::CowVal;

use super::{
    Answer, Function, Opaque, Ordered, answer, integer, number, opaque, order, refusal, text, truth,
};

pub const ALL: &[Function] = &[
    Function::value("quantity", &[1], |args| result(read(args)?)),
    Function::test("isQuantity", &[1], |args| truth(read(args)?.is_some())),
    Function::test(".isLessThan", &[2], |args| truth(order::<Quantity>(args)?.is_lt())),
    Function::test(".isGreaterThan", &[2], |args| truth(order::<Quantity>(args)?.is_gt())),
    Function::value(".compareTo", &[2], |args| number(order::<Quantity>(args)? as i64)),
    Function::value(".add", &[2], |args| combine(args, i128::checked_add)),
    Function::value(".sub", &[2], |args| combine(args, i128::checked_sub)),
    Function::value("sign", &[1], sign),
    Function::value(".sign", &[1], sign),
    Function::test(".isInteger", &[1], |args| truth(receiver(args)?.whole().is_some())),
    Function::value(".asInteger", &[1], |args| {
        receiver(args)?.whole().map_or_else(refusal, number)
    }),
    Function::value(".asApproximateFloat", &[1], |args| {
        answer(CelDouble::from(receiver(args)?.0 as f64 / UNIT as f64))
    }),
];

/// Kubernetes rounds a quantity up to a whole number of billionths.
const UNIT: i128 = 1_000_000_000;

/// A resource quantity, stored as a whole number of billionths.
#[derive(Clone, Copy, Debug)]
struct Quantity(i128);

impl Ordered for Quantity {
    fn cel_type() -> &'static Type {
        static TYPE: Type = Type::simple_type(Kind::Opaque, "kubernetes.Quantity");
        &TYPE
    }

    fn compare(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl Quantity {
    /// Parses a quantity such as `500m`. Returns `None` for bad syntax, and for a value past about
    /// 10²⁹.
    fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let end =
            unsigned.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(unsigned.len());
        let (digits, suffix) = unsigned.split_at(end);
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let fraction = fraction.trim_end_matches('0');
        let digits: u128 =
            format!("0{whole}{fraction}").parse().ok().filter(|_| !text.is_empty())?;
        let (twos, tens) = exponents(suffix)?;
        let tens = i64::from(tens) + 9 - fraction.len() as i64;
        let (scaled, power) =
            (digits.checked_mul(1 << twos)?, 10_u128.checked_pow(tens.unsigned_abs() as u32));
        let mut size = match tens < 0 {
            true => scaled.div_ceil(power.unwrap_or(u128::MAX)),
            false => scaled.checked_mul(power?)?,
        };
        if twos > 0 {
            size = size.min(i64::MAX as u128 * UNIT as u128);
        }
        let size = i128::try_from(size).ok()?;
        Some(Self(if text.starts_with('-') { -size } else { size }))
    }

    fn whole(self) -> Option<i64> {
        i64::try_from(self.0 / UNIT).ok().filter(|_| self.0 % UNIT == 0)
    }
}

/// The powers of two and of ten that a suffix stands for.
fn exponents(suffix: &str) -> Option<(usize, i32)> {
    let binary = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].iter().position(|known| *known == suffix);
    let decimal = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
    match (binary, decimal.iter().position(|known| *known == suffix)) {
        (Some(index), _) => Some((10 * (index + 1), 0)),
        (_, Some(index)) => Some((0, 3 * index as i32 - 9)),
        _ => Some((0, suffix.strip_prefix(['e', 'E'])?.parse().ok()?)),
    }
}

/// Parses the first argument. It may be a number, because a file's `cpu: 1` becomes a string only
/// in the API server.
fn read(args: &[CowVal<'_, '_>]) -> Option<Option<Quantity>> {
    let double = || Some(args.first()?.downcast_ref::<CelDouble>()?.inner().to_string());
    let written = text(args, 0).map(Into::into).or_else(|| Some(integer(args, 0)?.to_string()));
    Some(Quantity::parse(&written.or_else(double)?))
}

fn receiver(args: &[CowVal<'_, '_>]) -> Option<Quantity> {
    opaque(args, 0).copied()
}

fn result<'v>(quantity: Option<Quantity>) -> Answer<'v> {
    quantity.map_or_else(refusal, |quantity| answer(Opaque(quantity)))
}

fn sign<'v>(args: &[CowVal<'_, 'v>]) -> Answer<'v> {
    number(receiver(args)?.0.signum() as i64)
}

/// Adds or subtracts a quantity or an integer.
fn combine<'v>(args: &[CowVal<'_, 'v>], operation: fn(i128, i128) -> Option<i128>) -> Answer<'v> {
    let whole = integer(args, 1).map(|number| Quantity(i128::from(number) * UNIT));
    let other = whole.or_else(|| opaque(args, 1).copied())?;
    result(operation(receiver(args)?.0, other.0).map(Quantity))
}
