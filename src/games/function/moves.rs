//! The heaps and the moves of a function's game, as people type and read them.

use std::fmt;

use crate::error::{Error, Result};
use crate::games::heap::parse_heaps;
use crate::text::typed::is_filler;
use crate::text::{count, counted};

/// So many equal heaps are written with their count, like `4 heaps of 2`.
const FEWEST_COUNTED: usize = 4;

/// A move of a function's game, which replaces one heap by some others. Moves are ordered by their
/// heap, and then by what they leave.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Move {
    /// The index of the heap in the position, from 0. Messages count heaps from 1.
    pub heap: usize,
    /// The heaps that are left in its place, in rising order. Each is the list of its numbers.
    pub leave: Vec<Vec<u64>>,
}

impl Move {
    /// The move that puts `leave`, in any order, in the place of the heap at index `heap`.
    pub fn new(heap: usize, mut leave: Vec<Vec<u64>>) -> Self {
        leave.sort_unstable();
        Self { heap, leave }
    }

    /// Reads what a move prints as, or just its numbers. Of a position with one heap, that heap
    /// need not be named.
    pub(super) fn read(text: &str, width: usize, is_only_heap: bool) -> Option<Self> {
        /// Far more than anyone types, and few enough to hold.
        const MOST_COPIES: u64 = 1 << 20;
        let text = text.to_lowercase();
        let is_gap = |it: char| it.is_whitespace() || ",:()[]".contains(it);
        let mut words = Vec::from_iter(text.split(is_gap).filter(|it| !["", "and"].contains(it)));
        let is_unnamed = match words[..] {
            ["leave" | "nothing", ..] | [_, "heaps", ..] => true,
            ["heap", ..] => false,
            _ => is_only_heap && words.len() == width && !text.contains(':'),
        };
        words.retain(|word| !["heap", "leave"].contains(word));
        let (number, mut words) = match is_unnamed {
            true => (is_only_heap.then_some(1)?, &words[..]),
            false => (count(words.first()?)?, &words[1..]),
        };
        let mut leave = Vec::new();
        while words != ["nothing"] || !leave.is_empty() {
            let (copies, rest) = match words {
                [] if !leave.is_empty() => break,
                [copies, "heaps", "of", rest @ ..] => (count(copies)?, rest),
                _ => (1, words),
            };
            let heap =
                rest.get(..width)?.iter().map(|word| count(word)).collect::<Option<Vec<_>>>()?;
            let total = copies.checked_add(leave.len() as u64).filter(|&it| it <= MOST_COPIES)?;
            leave.resize(total as usize, heap);
            words = &rest[width..];
        }
        Some(Self::new(number.checked_sub(1)?.try_into().ok()?, leave))
    }

    /// What it leaves, like `3 and 4`.
    pub(super) fn left(&self) -> String {
        let groups = self.leave.chunk_by(Vec::eq).flat_map(|equal| match equal.len() {
            ..FEWEST_COUNTED => vec![written(&equal[0]); equal.len()],
            copies => vec![format!("{copies} heaps of {}", written(&equal[0]))],
        });
        if self.leave.is_empty() { "nothing".into() } else { Vec::from_iter(groups).join(" and ") }
    }
}

/// Prints like `heap 1: leave 3 and 4`, or `heap 2: leave (5, 8)`.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "heap {}: leave {}", self.heap.saturating_add(1), self.left())
    }
}

/// One heap, like `7` or `(4, 2)`.
pub(super) fn written(heap: &[u64]) -> String {
    let numbers = Vec::from_iter(heap.iter().map(u64::to_string)).join(", ");
    if heap.len() == 1 { numbers } else { format!("({numbers})") }
}

/// Reads the numbers of a position whose heaps have these parameters, like `4 2 7 7` or
/// `(4, 2) (7, 7)`.
pub(super) fn read_position(text: &str, parameters: &[String]) -> Result<Vec<u64>> {
    let width = parameters.len();
    let fault = |cause: String| {
        let names = parameters.join(", ");
        Error::input(cause).advise(format!("give {width} numbers for each heap, like ({names})"))
    };
    let numbers = if width > 1 && text.matches(['(', '[']).count() > 1 {
        let groups = groups(text)
            .ok_or_else(|| fault("each heap must stand in its own brackets, or none".into()))?;
        let mut numbers = Vec::new();
        for (index, group) in groups.into_iter().enumerate() {
            let placed = |error: Error| {
                let message = format!(
                    "heap {}, {}",
                    index + 1,
                    error.message().replacen("heap", "number", 1)
                );
                error.reworded(message)
            };
            let heap = parse_heaps(group).map_err(placed)?;
            if heap.len() != width {
                return Err(fault(format!(
                    "heap {} has {}",
                    index + 1,
                    counted(heap.len() as u64, "number")
                )));
            }
            numbers.extend(heap);
        }
        numbers
    } else {
        parse_heaps(text)?
    };
    match numbers.len() % width {
        0 => Ok(numbers),
        rest => Err(fault(format!("the last heap has only {}", counted(rest as u64, "number")))),
    }
}

/// The pieces in brackets of `(4, 2) (7, 7)` or `[[4, 2], [7, 7]]`, if nothing but separators
/// stands between them.
fn groups(text: &str) -> Option<Vec<&str>> {
    let is_gap = |it: char| is_filler(it) || "+\"".contains(it);
    let mut rest = text.trim_matches(is_gap);
    if rest.strip_prefix(['(', '['])?.trim_start().starts_with(['(', '[']) {
        rest = rest[1..].strip_suffix([')', ']'])?.trim_matches(is_gap);
    }
    let mut groups = Vec::new();
    while !rest.is_empty() {
        let (group, after) =
            rest.split_at(rest.find([')', ']']).filter(|_| rest.starts_with(['(', '[']))? + 1);
        groups.push(group);
        rest = after.trim_start_matches(is_gap);
    }
    Some(groups)
}
