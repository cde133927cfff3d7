//! The words of a game's name: sets of what a move may take, like `1,3-4,9-`, and misspelt names.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::text::{count, grouped};

/// The last number of a range that has no end.
pub(crate) const OPEN: u64 = u64::MAX;
/// A word is taken for a misspelt name from this similarity on, which clap uses for commands too.
const LEAST_SIMILARITY: f64 = 0.7;

/// The first and the last number of each item of `list`. None may be written larger than `most`.
pub(crate) fn read_set(list: &str, most: u64) -> Result<Vec<(u64, u64)>> {
    list.split(',').map(|item| range(item.trim(), most)).collect()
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
        Some(take) if take > most => fault(format!("`{item}` is past the limit of a take")),
        Some(take) => Ok(take),
        None => fault(format!("a move cannot take `{item}`")),
    };
    let (first, last) = item.split_once(['-', '–']).unwrap_or((item, item));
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
    ranges.sort_unstable();
    ranges.dedup_by(|(first, last), (_, earlier_last)| {
        let touches = *first - 1 <= *earlier_last;
        if touches {
            *earlier_last = (*last).max(*earlier_last);
        }
        touches
    });
    ranges
}

/// What [`read_set`] reads.
pub(crate) fn spelled(ranges: &[(u64, u64)]) -> String {
    let item = |&(first, last): &(u64, u64)| match last {
        OPEN => format!("{first}-"),
        _ if last == first => first.to_string(),
        _ => format!("{first}-{last}"),
    };
    ranges.iter().map(item).collect::<Vec<_>>().join(",")
}

/// The name that `word` may be a misspelling of.
pub(crate) fn nearest<'a>(word: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let rated = names.into_iter().map(|name| (strsim::jaro_winkler(word, name), name));
    let (similarity, name) = rated.max_by(|one, other| one.0.total_cmp(&other.0))?;
    (similarity > LEAST_SIMILARITY).then_some(name)
}

/// What stands in a file's name for rules that are too long: the first half of their SHA-256, in hexadecimal.
pub(crate) fn digest(rules: &[u8]) -> String {
    Sha256::digest(rules)[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The name that a game was asked for by. It is no part of the rules, so all are equal.
#[derive(Clone, Debug, Default)]
pub(crate) struct Typed(pub(crate) Option<Arc<str>>);

impl PartialEq for Typed {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Typed {}

impl PartialOrd for Typed {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Typed {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl Hash for Typed {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
