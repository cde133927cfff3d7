//! Sets of numbers as people type them, like `1,3-4,9-`.

use super::{DASHES, count, grouped};
use crate::error::{Error, Result};
use crate::system::sort::sort;

/// The last number of a range that has no end.
pub(crate) const OPEN: u64 = u64::MAX;
/// The bytes of `1,000,000,000`, the largest take.
const LONGEST_GROUPED: usize = 13;

/// Reads a set of numbers like `1,3-4,9-`, and gives the first and the last number of each item.
/// The last of an open range is `u64::MAX`. No number may be written larger than `most`.
///
/// # Errors
///
/// `1-2,500` is refused, since it may be one range. Within brackets or before a blank, a comma
/// always separates, so `{1-2, 500}` has two items.
pub fn parse_set(list: &str, most: u64) -> Result<Vec<(u64, u64)>> {
    let (items, is_bracketed) = bracketed(list).map_or((list.trim(), false), |it| (it, true));
    if let Some(one_number) = with_thousands(items, most).filter(|_| !is_bracketed) {
        let error = Error::input(format!("in `{items}`, a comma may separate takes or thousands"));
        return Err(error.advise(match parse_set(&braced(items), most) {
            Ok(_) => format!("write {one_number} for thousands, or {} if not", braced(items)),
            Err(_) => format!("write {one_number} for thousands"),
        }));
    }
    items.split(',').map(|item| range(item.trim(), most)).collect()
}

/// What stands between the brackets, if `text` is like `{1, 3}`, `(1, 3)` or `[1, 3]`.
pub(crate) fn bracketed(text: &str) -> Option<&str> {
    let within = |(open, close)| text.trim().strip_prefix(open)?.strip_suffix(close);
    [('{', '}'), ('(', ')'), ('[', ']')].into_iter().find_map(within)
}

fn braced(list: &str) -> String {
    format!("{{{}}}", Vec::from_iter(list.split(',').map(str::trim)).join(", "))
}

/// A list of items with no blanks or brackets, in a form that [`parse_set`] reads as those items.
pub(crate) fn unambiguous(list: &str, most: u64) -> String {
    with_thousands(list, most).map_or_else(|| list.into(), |_| braced(list))
}

/// `list` without those commas that may stand between the thousands of one take, if it has any.
///
/// Such a take may open the list, if it is the whole first item, like `1,500` or `1,500-2000`. Or
/// it may end any range, like `1-2,500`. In `2,5,300` the first comma shows that commas separate,
/// so that has none.
fn with_thousands(list: &str, most: u64) -> Option<String> {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    // The number with thousands that `text` starts with, and how many bytes it has.
    let number_at = |text: &str| {
        let is_grouped = |number: &&str| {
            number.contains(',') && !number.starts_with('0') && number.split(',').all(is_digits)
        };
        let ends = (0..=LONGEST_GROUPED).filter(|&end| {
            text.get(end..).is_some_and(|rest| !rest.starts_with(|it: char| it.is_alphanumeric()))
        });
        let numbers = ends.map(|end| &text[..end]).filter(is_grouped);
        numbers.filter_map(|it| Some((count(it).filter(|&take| take <= most)?, it.len()))).max()
    };
    let opening = number_at(list).filter(|&(_, end)| !list[end..].starts_with(','));
    let (mut joined, mut rest) =
        opening.map_or((String::new(), list), |(number, end)| (number.to_string(), &list[end..]));
    while let Some((before, after)) = rest.split_once(DASHES) {
        let last = number_at(after).filter(|&(_, end)| !after[end..].starts_with(DASHES));
        let (last, end) = last.map_or((String::new(), 0), |(it, end)| (it.to_string(), end));
        joined.extend([before, "-", &last]);
        rest = &after[end..];
    }
    joined += rest;
    let is_other_set = joined.matches(',').count() < list.matches(',').count()
        && joined.split(',').all(|item| range(item.trim(), most).is_ok());
    is_other_set.then_some(joined)
}

fn range(item: &str, most: u64) -> Result<(u64, u64)> {
    let fault = |cause: String| {
        let most = grouped(most);
        Err(Error::input(cause)
            .advise(format!("list numbers from 1 to {most}, or rising ranges of them, like 1,3-4")))
    };
    let number = |text: &str| match count(text.trim().trim_start_matches('+')) {
        _ if item.is_empty() => fault("the list of what a move may take lacks a number".into()),
        Some(0) => fault(format!("a move cannot take `{item}`: it must take something")),
        Some(_) if text.trim().trim_start_matches('+').starts_with('0') => {
            fault(format!("`{item}` has a leading zero"))
        }
        Some(take) if take > most => fault(format!("`{item}` is past the limit of a take")),
        Some(take) => Ok(take),
        None => fault(format!("a move cannot take `{item}`")),
    };
    let (first, last) = item.split_once(DASHES).unwrap_or((item, item));
    match (number(first)?, if last.is_empty() { OPEN } else { number(last)? }) {
        (first, last) if first > last => {
            Err(Error::input(format!("the range `{item}` runs backwards"))
                .advise(format!("write {last}-{first}")))
        }
        range => Ok(range),
    }
}

/// The same numbers as rising ranges, no two of which touch.
pub(crate) fn joined(ranges: impl IntoIterator<Item = (u64, u64)>) -> Vec<(u64, u64)> {
    let mut ranges = Vec::from_iter(ranges);
    sort(&mut ranges);
    ranges.dedup_by(|(first, last), (_, earlier_last)| {
        let touches = *first - 1 <= *earlier_last;
        if touches {
            *earlier_last = (*last).max(*earlier_last);
        }
        touches
    });
    ranges
}

/// The ranges as a list like `1,3-4,9-`.
pub(crate) fn spelled(ranges: &[(u64, u64)]) -> String {
    let item = |&(first, last): &(u64, u64)| match last {
        OPEN => format!("{first}-"),
        _ if last == first => first.to_string(),
        _ => format!("{first}-{last}"),
    };
    ranges.iter().map(item).collect::<Vec<_>>().join(",")
}
