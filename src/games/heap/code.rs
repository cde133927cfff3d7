//! The rules of a game on heaps, and the moves that they allow.

use std::fmt;
use std::num::NonZeroU8;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::position::parse_heaps;
use super::spelling::most_of;
use super::takes::Takes;
use crate::error::{Error, Reason, Result};
use crate::games::naming::Named;
use crate::rules::{Rule, Rules};
use crate::text::set::{OPEN, unambiguous};
use crate::text::{count, counted, grouped};

/// The most digits after the point of an octal code, so that the number that a move takes fits a
/// byte.
pub(crate) const MOST_DIGITS: usize = u8::MAX as usize;
/// A longer name would push the rest of a title off the page.
const LONGEST_NAME: usize = 24;

/// The rules of a game on heaps: an octal code, or one of a few that no such code can spell.
///
/// In an octal code, the t-th digit after the point says what may be left of a heap when t are
/// taken from it: add 1 for nothing, 2 for one heap, and 4 for two heaps, which are never empty. A
/// 4 before the point allows splitting a heap in two without taking any.
///
/// | it is read from | a move |
/// | --- | --- |
/// | `0.137`, `.137` or `4.07` | is as the digits say |
/// | `kayles`, `dawsons-kayles`, `dawsons-chess` or `officers` | is that of 0.77, 0.07, 0.137 or 0.6 |
/// | `take:2,3` | takes up to 10,000 adjacent ones from anywhere in a row |
/// | `subtract:1,3-4` or `subtract:5-` | takes up to 10^9 from a heap, or with an open end any number |
/// | `subtract:squares`, `subtract:primes` or `subtract:fibonacci` | takes such a number from a heap |
/// | `nim` | takes any number from a heap |
/// | `laskers-nim` | does that, or splits a heap in two |
/// | `grundys-game` | splits a heap into two of different sizes |
///
/// It prints in its *plain form*, which is the octal code if there is one. Under `{:#}` it prints
/// as it was named. Either can be read again: a set like `{1, 500}`, which could pass for one
/// number, keeps its braces.
///
/// ```
/// let code: nimtab::heap::Code = "subtract:1,3-4".parse()?;
/// assert_eq!(code.to_string(), "0.3033");
/// # Ok::<(), nimtab::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Code(Named<Definition>);

/// The sorts of games on heaps. Whatever depends on the sort matches on all of them, so the
/// compiler points to each place that a new one must decide.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Definition {
    /// A digit of an octal code for each number taken, from 0. The last is not 0, unless it is the
    /// only one. Only a `take:` game has more than 255 after the point.
    Digits(Arc<[u8]>),
    /// A subtraction set that no octal code holds.
    Subtraction(Takes),
    LaskersNim,
    GrundysGame,
}

impl Code {
    /// The game in which a move takes 1 to `k` adjacent pins: `k` sevens.
    pub fn bowling(k: NonZeroU8) -> Self {
        let digits = (0..=k.get()).map(|take| if take == 0 { 0 } else { 7 }).collect();
        Self::with(digits)
    }

    fn with(digits: Arc<[u8]>) -> Self {
        Self::of(Definition::Digits(digits))
    }

    fn of(definition: Definition) -> Self {
        Self(Named { definition, name: None })
    }

    pub(super) fn definition(&self) -> &Definition {
        &self.0.definition
    }

    /// The game that has `digit` at each of `takes`, which must have a largest.
    pub(super) fn taking(takes: &Takes, digit: u8) -> Self {
        let last = takes.largest().unwrap_or(0);
        let mut digits = vec![0; last as usize + 1];
        takes.within(1, last).flatten().for_each(|take| digits[take as usize] = digit);
        Self::with(digits.into())
    }

    pub(super) fn subtracting(takes: Takes) -> Self {
        match takes.largest() {
            Some(last) if last <= MOST_DIGITS as u64 => Self::taking(&takes, 3),
            _ => Self::of(Definition::Subtraction(takes)),
        }
    }

    pub(super) fn nim() -> Self {
        Self::subtracting(Takes::union([(1, OPEN)]))
    }

    pub(super) fn laskers_nim() -> Self {
        Self::of(Definition::LaskersNim)
    }

    pub(super) fn grundys_game() -> Self {
        Self::of(Definition::GrundysGame)
    }

    /// Whether an octal code of up to 255 digits spells it.
    pub fn is_octal(&self) -> bool {
        matches!(self.definition(), Definition::Digits(_)) && self.most_taken() <= MOST_DIGITS
    }

    /// Whether every move takes from a heap and leaves the rest whole. Such a game needs no
    /// [quotient](super::Quotient) under the misère rule.
    pub fn is_subtraction(&self) -> bool {
        self.subtraction_set().is_some() && !self.allows(0, 2)
    }

    /// Whether its Grundy values fail to decide it under `rule`, so that it takes a
    /// [quotient](super::Quotient).
    pub(crate) fn needs_quotient(&self, rule: Rule) -> bool {
        rule == Rule::Misere && !self.is_subtraction()
    }

    /// Whether it allows a split into equal parts wherever it allows a split.
    pub(super) fn allows_equal_parts(&self) -> bool {
        match self.definition() {
            Definition::Digits(_) | Definition::Subtraction(_) | Definition::LaskersNim => true,
            Definition::GrundysGame => false,
        }
    }

    /// What a move may take, in a subtraction game and in Lasker's Nim.
    pub(super) fn subtraction_set(&self) -> Option<Takes> {
        let is_threes = || self.digits().iter().all(|digit| matches!(digit, 0 | 3));
        self.takes_beyond_digits().or_else(|| is_threes().then(|| self.places()))
    }

    /// What a move may take, leaving the rest whole, besides what the [digits](Self::digits) allow.
    fn takes_beyond_digits(&self) -> Option<Takes> {
        match self.definition() {
            Definition::Subtraction(takes) => Some(takes.clone()),
            Definition::LaskersNim => Some(Takes::union([(1, OPEN)])),
            Definition::Digits(_) | Definition::GrundysGame => None,
        }
    }

    /// The places of the digits after the point that are not 0.
    fn places(&self) -> Takes {
        let places = (1..).zip(&self.digits()[1..]).filter(|(_, digit)| **digit != 0);
        Takes::union(places.map(|(take, _)| (take, take)))
    }

    /// What titles and messages call the game: the name that it was read from, like
    /// `dawsons-chess`, or else its plain form. A long one is cut short.
    pub fn name(&self) -> String {
        let name = format!("{self:#}");
        if name.len() > LONGEST_NAME { format!("{name:.LONGEST_NAME$}…") } else { name }
    }

    /// Whether it was read from a name or a list, and not from its digits.
    pub fn is_named(&self) -> bool {
        self.0.name.is_some()
    }

    pub(super) fn named(self, name: &str) -> Self {
        Self(Named { name: Some(name.into()), ..self.0 })
    }

    /// If this code is sevens alone, and so is bowling, the most pins that a move takes.
    pub fn as_bowling(&self) -> Option<NonZeroU8> {
        let sevens = self.digits()[0] == 0 && self.digits()[1..].iter().all(|&digit| digit == 7);
        NonZeroU8::new(self.most_taken().try_into().ok()?).filter(|_| sevens)
    }

    /// The digit for each number taken. The first is the 0 or 4 before the point, and the last is
    /// not 0, so `4.0` is `[4]`. A game that no digits spell has only the first.
    #[inline]
    pub(crate) fn digits(&self) -> &[u8] {
        match self.definition() {
            Definition::Digits(digits) => digits,
            Definition::Subtraction(_) => &[0],
            Definition::LaskersNim | Definition::GrundysGame => &[4],
        }
    }

    /// The code of `digits`, laid out as [`Self::digits`] gives them. Trailing zeros mean nothing.
    pub(crate) fn from_digits(digits: &[u8]) -> Result<Self> {
        let Some(last) = digits.iter().rposition(|&digit| digit != 0) else {
            return Err(Error::input("a code of zeros alone allows no move")
                .because(Reason::NoMove)
                .advise("give at least one digit from 1 to 7, as in 0.07"));
        };
        if !matches!(digits[0], 0 | 4) {
            return Err(Error::input(format!("a code cannot have {} before its point", digits[0]))
                .advise("write 0 there, or 4 to allow splitting a heap without taking any"));
        }
        if let Some(digit) = digits.iter().find(|&&digit| digit > 7) {
            return Err(Error::input(format!("a code cannot have the digit {digit}"))
                .advise("use 0 to 7: add 1 to leave nothing, 2 for one heap and 4 for two"));
        }
        if last > MOST_DIGITS {
            return Err(Error::input(format!("this code has {last} digits after its point"))
                .advise(format!("give at most {MOST_DIGITS}")));
        }
        Ok(Self::with(digits[..=last].into()))
    }

    /// K, the place of the last digit. It is the most that a move takes, unless a set has larger
    /// takes.
    pub(crate) fn most_taken(&self) -> usize {
        self.digits().len() - 1
    }

    /// Whether a digit lets a move take `take` and leave `heaps` heaps, none of them empty.
    pub(crate) fn allows(&self, take: usize, heaps: usize) -> bool {
        heaps <= 2 && self.digits().get(take).is_some_and(|digit| digit >> heaps & 1 == 1)
    }

    /// The numbers that a move may take if it is to leave `heaps` heaps, rising.
    pub(crate) fn takes_leaving(&self, heaps: usize) -> Vec<usize> {
        (0..self.digits().len()).filter(|&take| self.allows(take, heaps)).collect()
    }

    /// A number that g(`heap`) cannot exceed.
    ///
    /// No value exceeds the number of moves in the longest game. Every move takes at least one,
    /// except the splits of a leading 4, and there are fewer of those than the heap is large.
    pub(crate) fn largest_possible(&self, heap: usize) -> u64 {
        heap as u64 * if self.allows(0, 2) { 2 } else { 1 }
    }

    /// The position that `chosen` leaves of `heaps`, or the reason why it is not legal.
    fn play(&self, heaps: &[u64], chosen: &Move) -> Result<Vec<u64>> {
        let Move { heap, take, leave } = Move::new(chosen.heap, chosen.take, &chosen.leave);
        let (number, taken) = (heap.saturating_add(1), grouped(take));
        let Some(&size) = heaps.get(heap) else {
            return Err(Error::input(format!("there is no heap {number}"))
                .advise(format!("the position has {}", counted(heaps.len() as u64, "heap"))));
        };
        let Some(rest) = size.checked_sub(take) else {
            return Err(Error::input(format!("heap {number} has only {}", grouped(size)))
                .advise(format!("take at most {}, or choose another heap", grouped(size))));
        };
        let place = usize::try_from(take).unwrap_or(usize::MAX);
        let is_in_set = self.takes_beyond_digits().is_some_and(|takes| takes.contains(take));
        let allows = |heaps| self.allows(place, heaps) || is_in_set && heaps < 2;
        let ways: Vec<_> = (0..)
            .zip(["nothing", "one heap", "two heaps"])
            .filter_map(|(heaps, way)| allows(heaps).then_some(way))
            .collect();
        if ways.is_empty() {
            let set = self.takes_beyond_digits().unwrap_or_else(|| self.places()).to_string();
            let takes = [if self.allows(0, 2) { "0" } else { "" }, &set].join(",");
            return Err(Error::input(format!("no move of {} takes {taken}", self.name()))
                .advise(format!("take one of: {}", takes.trim_matches(',').replace(',', ", "))));
        }
        if leave.iter().map(|&size| u128::from(size)).sum::<u128>() != rest.into() {
            let rest = grouped(rest);
            return Err(Error::input(format!("taking {taken} from heap {number} leaves {rest}"))
                .advise(format!("the heaps that are left must add up to {rest}")));
        }
        if !allows(leave.len()) {
            let left = counted(leave.len() as u64, "heap");
            return Err(Error::input(format!(
                "in {}, taking {taken} cannot leave {left}",
                self.name()
            ))
            .advise(format!("it must leave {}", ways.join(" or "))));
        }
        if !self.allows_equal_parts() && leave.first() == leave.last() {
            return Err(Error::input(format!("in {}, the two heaps must differ", self.name()))
                .advise("leave two of different sizes"));
        }
        Ok([&heaps[..heap], &leave, &heaps[heap + 1..]].concat())
    }

    /// Each number that a digit lets a move take from a heap of `size`, with a range of the smaller
    /// parts that it may leave, in the order of moves. Leaving one heap, or nothing, is the split
    /// whose smaller part is empty.
    pub(super) fn splits(&self, size: u64) -> impl Iterator<Item = (u64, Range<u64>)> {
        (0..=size.min(self.most_taken() as u64)).flat_map(move |take| {
            let rest = size - take;
            let largest_left = rest.saturating_sub((!self.allows_equal_parts()).into()) / 2;
            let ways = [(2, 1..largest_left + 1), (usize::from(rest > 0), 0..1)].into_iter();
            ways.filter(move |(heaps, _)| self.allows(take as usize, *heaps))
                .map(move |(_, lefts)| (take, lefts))
        })
    }

    /// The ranges of what the subtraction set lets a move take from a heap of `size`. Its moves
    /// come after those of the digits.
    pub(super) fn subtractions(&self, size: u64) -> impl Iterator<Item = RangeInclusive<u64>> {
        self.takes_beyond_digits().into_iter().flat_map(move |takes| takes.within(1, size))
    }

    /// The legal moves from a heap of `size` at the index `heap`, in their order.
    pub(super) fn moves_of_heap(&self, heap: usize, size: u64) -> impl Iterator<Item = Move> {
        let splits =
            self.splits(size).flat_map(|(take, lefts)| lefts.map(move |left| (take, left)));
        let all = splits.chain(self.subtractions(size).flatten().map(|take| (take, 0)));
        all.map(move |(take, left)| Move::new(heap, take, &[left, size - take - left]))
    }

    /// Tells `visit` the two parts that each move leaves of a heap of `size`. Either may be empty.
    #[inline]
    pub(super) fn each_option(&self, size: usize, mut visit: impl FnMut(usize, usize)) {
        for (take, lefts) in self.splits(size as u64) {
            lefts.for_each(|left| visit(left as usize, size - (take + left) as usize));
        }
        self.subtractions(size as u64).flatten().for_each(|take| visit(0, size - take as usize));
    }

    /// The first of the legal moves that take the fewest, or `None` when the game is over.
    pub(super) fn smallest_move(&self, heaps: &[u64]) -> Option<Move> {
        let firsts =
            (0..).zip(heaps).filter_map(|(heap, &size)| self.moves_of_heap(heap, size).next());
        firsts.min_by_key(|first| first.take)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let listing = |kind: &str, takes: &Takes| {
            format!("{kind}:{}", unambiguous(&takes.to_string(), most_of(kind)))
        };
        match (&self.0.name, self.definition()) {
            (Some(name), _) if f.alternate() => f.pad(name),
            (_, Definition::Digits(digits)) if self.is_octal() => {
                let after: String = digits[1..].iter().map(u8::to_string).collect();
                f.pad(&format!("{}.{after:0<1}", digits[0]))
            }
            (_, Definition::Digits(_)) => f.pad(&listing("take", &self.places())),
            (_, Definition::Subtraction(_)) if *self == Self::nim() => f.pad("nim"),
            (_, Definition::Subtraction(takes)) => f.pad(&listing("subtract", takes)),
            (_, Definition::LaskersNim) => f.pad("laskers-nim"),
            (_, Definition::GrundysGame) => f.pad("grundys-game"),
        }
    }
}

impl Rules for Code {
    type Position = Vec<u64>;
    type Move = Move;

    /// Reads heaps like `3 7`, `3,7`, `3+7`, `(3, 7)` or `[3, 1e6]`.
    fn read_position(&self, text: &str) -> Result<Vec<u64>> {
        parse_heaps(text)
    }

    /// With no heap left, it writes an empty one.
    fn write_position(&self, heaps: &Vec<u64>) -> String {
        let heaps = if heaps.is_empty() { &[0] } else { &heaps[..] };
        Vec::from_iter(heaps.iter().map(u64::to_string)).join(" ")
    }

    fn moves<'a>(&'a self, heaps: &'a Vec<u64>) -> impl Iterator<Item = Move> + 'a {
        heaps.iter().enumerate().flat_map(|(heap, &size)| self.moves_of_heap(heap, size))
    }

    fn after(&self, heaps: &Vec<u64>, taken: &Move) -> Result<Vec<u64>> {
        self.play(heaps, taken)
    }

    /// Reads what a move prints as, or just its numbers. With nothing to leave named, the rest
    /// stays one heap, and the only heap of a position need not be named.
    fn read_move(&self, heaps: &Vec<u64>, text: &str) -> Result<Move> {
        Move::from_words(heaps, text).ok_or_else(|| Error::input(format!("`{text}` is not a move")))
    }

    fn components<'a>(&'a self, heaps: &'a Vec<u64>) -> impl Iterator<Item = Vec<u64>> + 'a {
        heaps.iter().map(|&heap| vec![heap])
    }
}

/// A move that takes from one heap, and may split the rest. Moves are ordered by `heap`, `take` and
/// `leave`, so that leaving `[1, 4]` comes before leaving `[5]`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Move {
    /// The index of the heap in the position, from 0. Messages count heaps from 1.
    pub heap: usize,
    /// How many are taken from it.
    pub take: u64,
    /// The heaps that are left in its place, rising. None of them is empty.
    pub leave: Vec<u64>,
}

impl Move {
    /// The move that takes `take` from the heap at index `heap`. What it leaves may come in any
    /// order, and empty heaps are dropped.
    pub fn new(heap: usize, take: u64, leave: &[u64]) -> Self {
        let mut leave: Vec<_> = leave.iter().copied().filter(|&size| size > 0).collect();
        leave.sort_unstable();
        Self { heap, take, leave }
    }

    fn from_words(heaps: &[u64], text: &str) -> Option<Self> {
        // The numbers for `heap`, `take` and `leave`. One with no word before it goes to the first
        // of these that is still open.
        let (mut parts, mut named) = ([Vec::new(), Vec::new(), Vec::new()], None);
        for word in text.to_lowercase().split([' ', '\t', ':']).map(|it| it.trim_end_matches(',')) {
            match word {
                "" | "and" => {}
                "heap" | "from" => named = Some(0),
                "take" => named = Some(1),
                "leave" => named = Some(2),
                "nothing" => parts[2].push(0),
                _ => {
                    let open = parts[..2].iter().position(Vec::is_empty).unwrap_or(2);
                    let part = named.unwrap_or(open);
                    parts[part].push(count(word)?);
                    // Only `leave` can have several numbers.
                    named = (part == 2).then_some(part);
                }
            }
        }
        let (number, take) = match (&parts[0][..], &parts[1][..]) {
            (&[number], &[take]) if number > 0 => (number, take),
            (&[], &[take]) if heaps.len() == 1 => (1, take),
            _ => return None,
        };
        let heap = usize::try_from(number - 1).unwrap_or(usize::MAX);
        let rest = [heaps.get(heap).map_or(0, |size| size.saturating_sub(take))];
        Some(Self::new(heap, take, if parts[2].is_empty() { &rest } else { &parts[2] }))
    }
}

/// Prints like `heap 1: take 2, leave 3 and 4`.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let left: Vec<_> = self.leave.iter().map(u64::to_string).collect();
        let left = if left.is_empty() { "nothing".into() } else { left.join(" and ") };
        write!(f, "heap {}: take {}, leave {left}", self.heap.saturating_add(1), self.take)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_sevens_alone_are_bowling() {
        for k in [1, 2, 255].map(|k| NonZeroU8::new(k).unwrap()) {
            assert_eq!(Code::bowling(k), format!("take:1-{k}").parse().unwrap());
            assert_eq!(Code::bowling(k).as_bowling(), Some(k));
        }
        for text in ["4.0", "4.77", "0.07", "0.76"] {
            assert_eq!(text.parse::<Code>().unwrap().as_bowling(), None);
        }
    }
}
