//! Kubernetes' functions on lists.

use std::cmp::Ordering;

use cel::ExecutionError;
use cel::common::types::{CelInt, CelList, CelOptional};
use cel::common::value::{CowVal, Val};

use super::{Answer, Function, answer, cost, integer, number, refusal, truth};

pub const ALL: &[Function] = &[
    Function::test(".isSorted", &[1], is_sorted),
    Function::value(".sum", &[1], sum),
    Function::test(".min", &[1], |args| extreme(args, Ordering::Less)),
    Function::test(".max", &[1], |args| extreme(args, Ordering::Greater)),
    Function::value(".indexOf", &[2], |args| {
        let wanted = args.get(1)?;
        position(items(args)?.iter().position(|item| item.equals(&**wanted)))
    }),
    Function::value(".lastIndexOf", &[2], |args| {
        let wanted = args.get(1)?;
        position(items(args)?.iter().rposition(|item| item.equals(&**wanted)))
    }),
    Function::value(".first", &[1], |args| {
        answer(CelOptional::from(items(args)?.first().cloned()))
    }),
    Function::value(".last", &[1], |args| answer(CelOptional::from(items(args)?.last().cloned()))),
    Function::value("lists.range", &[1], range),
];

fn items<'a, 'v>(args: &'a [CowVal<'_, 'v>]) -> Option<&'a [Box<dyn Val + 'v>]> {
    Some(args.first()?.downcast_ref::<CelList>()?.inner())
}

fn position<'v>(index: Option<usize>) -> Answer<'v> {
    number(index.map_or(-1, |index| index as i64))
}

fn compare(left: &dyn Val, right: &dyn Val) -> Option<Ordering> {
    left.as_comparer()?.compare(right).ok()
}

fn is_sorted<'v>(args: &[CowVal<'_, 'v>]) -> Answer<'v> {
    for pair in items(args)?.windows(2) {
        if compare(&*pair[0], &*pair[1])?.is_gt() {
            return truth(false);
        }
    }
    truth(true)
}

fn extreme<'v>(args: &[CowVal<'_, 'v>], wanted: Ordering) -> Answer<'v> {
    let Some((mut best, rest)) = items(args)?.split_first() else { return refusal() };
    for item in rest {
        if compare(&**item, &**best)? == wanted {
            best = item;
        }
    }
    Some(Ok(best.clone()))
}

fn sum<'v>(args: &[CowVal<'_, 'v>]) -> Answer<'v> {
    let Some((first, rest)) = items(args)?.split_first() else { return number(0) };
    // CEL's `+` also joins strings and lists, but `sum` must not accept them.
    if first.as_sizer().is_some() {
        return None;
    }
    Some(rest.iter().try_fold(first.clone(), |total, item| {
        let adder = total.as_adder().ok_or(ExecutionError::MissingArgumentOrTarget)?;
        Ok(adder.add(&**item)?.into_owned())
    }))
}

fn range<'v>(args: &[CowVal<'_, 'v>]) -> Answer<'v> {
    let length = integer(args, 0)?;
    let Ok(units) = u64::try_from(length) else { return refusal() };
    if let Err(error) = cost::charge(units.saturating_mul(2)) {
        return Some(Err(error));
    }
    let numbers = (0..length).map(|number| Box::new(CelInt::from(number)) as Box<dyn Val>);
    answer(CelList::from(Vec::from_iter(numbers)))
}
