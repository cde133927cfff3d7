//! The single heaps of a game up to some bounds, with the pattern and the statistics of their
//! Grundy values.

use super::conjecture::Conjecture;
use crate::catalog::{Catalog, Solving};
use crate::error::{Error, ErrorKind, Result};
use crate::games::function::{MOST_PARAMETERS, UpTo};
use crate::games::heap::{self, Formula, MAX_UP_TO, Period, Stats, Values};
use crate::games::{AnyOracle, Family, Game, Reach};
use crate::oracle::{Oracle, Outcome};
use crate::rules::{Rule, Rules};
use crate::text::grouped;

/// So many terms are enough to find a sequence in the OEIS.
const FIRST_TERMS: usize = 30;
/// A period may be millions long, so only the start of its block is kept.
const LONGEST_BLOCK: u32 = 10_000;
/// For each number of parameters, the usual bound of a function whose every heap takes a search.
const SEARCHED_BOUNDS: [u32; MOST_PARAMETERS] = [40, 20, 8, 4, 3, 2];
/// The values that are read at a time.
const PIECE: usize = 1 << 16;

/// The single heaps of a game on heaps or on a row, up to some bounds, with the oracle that answers
/// them.
///
/// Each heap has an *index*, which is its place in the [order](UpTo) of the bounds. If a heap is
/// one number, that number is its index.
///
/// ```
/// use nimtab::{Catalog, Job, Sequence, Solving};
///
/// let (game, solving) = ("heap subtract:1,3-".parse()?, Solving::small(Job::default()));
/// let sequence = Sequence::find(&Catalog::builtin(), &game, Some(&100.into()), solving)?;
/// let conjecture = sequence.pattern()?.conjecture.expect("the values rise evenly");
/// assert_eq!((conjecture.period, conjecture.saltus), (4, 2));
/// # Ok::<(), nimtab::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sequence {
    oracle: AnyOracle,
    up_to: UpTo,
}

/// The facts that help to recognise the Grundy values of a [`Sequence`]. All fields are empty if
/// the sequence [has no Grundy values](Sequence::has_values).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pattern {
    /// The first 30 values, [by antidiagonals](Sequence::by_antidiagonals) if a heap has several
    /// numbers.
    pub first_values: Vec<u32>,
    /// The values that repeat under the proved period, from its start on. It holds at most the
    /// first 10,000.
    pub block: Option<Vec<u32>>,
    /// A known formula for g(n), like `n mod 4`.
    pub formula: Option<String>,
    /// What the values seem to do, where no period is proved and a heap is one number.
    pub conjecture: Option<Conjecture>,
}

/// The heaps of a [`Sequence`] that are losing when they stand alone, by their indexes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LosingHeaps {
    /// How many heaps are losing.
    pub count: u32,
    /// The indexes of the first 30 losing heaps.
    pub first: Vec<u32>,
    /// The index of the last losing heap, if there is any.
    pub last: Option<u32>,
}

impl Sequence {
    /// Finds or solves the heaps of `game` within `up_to`. With `None`, it goes as far as the
    /// game's longest table, or if there is no table, to the default bounds.
    ///
    /// # Errors
    ///
    /// The game is played on a grid, the bounds do not suit its heaps, or [`Catalog::oracle`]
    /// fails.
    pub fn find(
        catalog: &Catalog,
        game: &Game,
        up_to: Option<&UpTo>,
        solving: Solving<'_>,
    ) -> Result<Self> {
        if let Some(function) = game.function() {
            let oracle = catalog.oracle(game, &Reach::Within(up_to.cloned()), solving)?;
            let table = oracle.function().and_then(|solution| solution.table());
            let searched = UpTo::from(SEARCHED_BOUNDS[function.parameters().len() - 1]);
            let up_to = up_to.or(table.map(|it| it.up_to())).unwrap_or(&searched).of(function)?;
            return Ok(Self { oracle, up_to });
        }
        let last = up_to.map(|it| only_bound(it.bounds())).transpose()?;
        if last > Some(MAX_UP_TO) {
            return Err(Error::input(format!("a sequence reaches at most {}", grouped(MAX_UP_TO))));
        }
        let oracle = catalog.oracle(game, &Reach::Sequence(last), solving)?;
        let heaps = oracle.heaps().ok_or_else(|| Error::input("a board has no sequence"))?;
        Ok(Self { up_to: last.unwrap_or(heaps.up_to()).into(), oracle })
    }

    /// The game whose heaps these are.
    pub fn game(&self) -> &Game {
        self.oracle.rules()
    }

    /// The oracle that answers the heaps. It is `None` if the game is a function.
    pub fn heaps(&self) -> Option<&heap::Solution> {
        self.oracle.heaps()
    }

    /// The game as a title names it, like `kayles` or `the octal game 0.156`. A long name is cut
    /// short.
    pub fn title(&self) -> String {
        let Some(code) = self.game().code() else {
            return self.game().function().map(|it| it.name()).unwrap_or_default();
        };
        match code.as_bowling() {
            _ if code.is_named() || !code.is_octal() => code.name(),
            Some(k) => format!("bowling with K = {k}"),
            None => format!("the octal game {}", code.name()),
        }
    }

    /// The names of a heap's numbers. Unless the game is a function, there is only `n`.
    pub fn parameters(&self) -> Vec<&str> {
        match self.game().family() {
            Family::Function(it) => it.parameters().iter().map(String::as_str).collect(),
            _ => vec!["n"],
        }
    }

    /// The largest value of each parameter.
    pub fn up_to(&self) -> &UpTo {
        &self.up_to
    }

    /// The index of the last heap within the bounds.
    pub fn last(&self) -> u32 {
        (self.up_to.count() - 1) as u32
    }

    /// The numbers of the heap with this index.
    pub fn heap(&self, index: u32) -> impl Iterator<Item = u64> + use<> {
        self.up_to.heap(index.into()).into_iter().take(self.up_to.bounds().len())
    }

    /// The indexes in the order in which the OEIS lists a table: (0, 0), (0, 1), (1, 0), (0, 2),
    /// (1, 1) and so on, by the sum of a heap's numbers. It ends with the last sum whose heaps all
    /// lie within the bounds.
    pub fn by_antidiagonals(&self) -> impl Iterator<Item = u32> + '_ {
        let mut heap = vec![0; self.up_to.bounds().len()];
        let largest_sum = self.up_to.bounds().iter().copied().min().map_or(0, u64::from);
        std::iter::from_fn(move || {
            let sum: u64 = heap.iter().sum();
            let index = self.up_to.index(&heap).filter(|_| sum <= largest_sum)?;
            // One of the last number that is not 0 moves a place forward, and the rest of it goes
            // to the end.
            let rest = match heap.iter().rposition(|&number| number > 0) {
                Some(at @ 1..) => {
                    heap[at - 1] += 1;
                    std::mem::take(&mut heap[at]) - 1
                }
                _ => std::mem::take(&mut heap[0]) + 1,
            };
            *heap.last_mut()? = rest;
            Some(index as u32)
        })
    }

    /// The proved period of the Grundy values, or under the misère rule that of the heaps' elements
    /// in the quotient.
    pub fn period(&self) -> Option<Period> {
        self.heaps()?.period()
    }

    /// Whether Grundy values decide its game. Under the misère rule they decide only a subtraction
    /// game, and are then those of normal play.
    pub fn has_values(&self) -> bool {
        self.game().rule() == Rule::Normal || self.heaps().is_some_and(|it| it.quotient().is_none())
    }

    pub(super) fn formula(&self) -> Option<Formula> {
        Formula::of(self.heaps()?.rules())
    }

    /// Fills `out` with the Grundy values of the heaps from the index `start` on. It fails unless
    /// it [has values](Self::has_values).
    pub fn values(&self, start: u32, out: &mut [u32]) -> Result<()> {
        match (self.heaps(), self.oracle.function().and_then(|it| it.table())) {
            (Some(heaps), _) => heaps.grundy_from(start.into(), out),
            (_, Some(table)) => {
                // The table may have larger bounds, so only the heaps that differ in their last
                // number are adjacent.
                let row = self.up_to.bounds().last().map_or(1, |&bound| bound as usize + 1);
                let mut done = 0;
                while done < out.len() {
                    let index = start as usize + done;
                    let end = out.len().min(done + row - index % row);
                    table.values(&Vec::from_iter(self.heap(index as u32)), &mut out[done..end])?;
                    done = end;
                }
                Ok(())
            }
            _ => Err(Error::input("under the misère rule a heap has no Grundy value")),
        }
    }

    /// Visits the index and the Grundy value of each heap from the index `start` on. Under the
    /// misère rule it gives 0 for a losing heap, and 1 for a winning one.
    pub fn each<E: From<Error>>(
        &self,
        start: u32,
        mut visit: impl FnMut(u32, u32) -> Result<(), E>,
    ) -> Result<(), E> {
        let (last, mut buffer) = (self.last(), vec![0; PIECE]);
        for start in (start..=last).step_by(PIECE) {
            let piece = &mut buffer[..PIECE.min((last - start) as usize + 1)];
            if !self.has_values() {
                for (value, index) in piece.iter_mut().zip(start..) {
                    *value = (self.outcome(index)? == Outcome::Winning).into();
                }
            } else {
                self.values(start, piece)?;
                if self.game().rule() == Rule::Misere {
                    // By Ferguson's rule, a single heap is losing when its ordinary value is 1.
                    piece.iter_mut().for_each(|value| *value = (*value != 1).into());
                }
            }
            (start..).zip(piece).try_for_each(|(index, value)| visit(index, *value))?;
        }
        Ok(())
    }

    fn outcome(&self, index: u32) -> Result<Outcome> {
        let numbers = Vec::from_iter(self.heap(index));
        if let Some(heaps) = self.heaps() {
            return heaps.outcome(&numbers);
        }
        let position = self.game().heaps(numbers)?;
        self.oracle.outcome(&position).map_err(|error| {
            let heap = self.game().write_position(&position);
            past_the_search(error, &format!("the heap {heap}"), "give bounds that end before it")
        })
    }

    /// Finds the losing heaps under the game's own rule.
    pub fn losing(&self) -> Result<LosingHeaps> {
        let mut losing = LosingHeaps::default();
        self.each(0, |index, value| -> Result<()> {
            if value == 0 {
                (losing.count, losing.last) = (losing.count + 1, Some(index));
                if losing.first.len() < FIRST_TERMS {
                    losing.first.push(index);
                }
            }
            Ok(())
        })?;
        Ok(losing)
    }

    /// Statistics of the Grundy values, in which a heap is given by its index. For a function, no
    /// mask is sought.
    pub fn stats(&self) -> Result<Stats> {
        match self.heaps() {
            Some(heaps) => heaps.stats(self.last()),
            None => Stats::of(None, self, self.last()),
        }
    }

    /// Looks for the pattern of its Grundy values, in time that is linear in their number.
    pub fn pattern(&self) -> Result<Pattern> {
        if !self.has_values() {
            return Ok(Pattern::default());
        }
        let some = |start, count| {
            let mut values = vec![0; count as usize];
            self.values(start, &mut values).map(|()| values)
        };
        let first = self.by_antidiagonals().take(FIRST_TERMS).map(|index| Ok(some(index, 1)?[0]));
        let block = self.period().map(|it| some(it.from, it.length.min(LONGEST_BLOCK)));
        let is_open = block.is_none() && self.up_to.bounds().len() == 1;
        Ok(Pattern {
            first_values: first.collect::<Result<_>>()?,
            block: block.transpose()?,
            formula: self.formula().map(|formula| formula.to_string()),
            conjecture: if is_open { Conjecture::of(self)? } else { None },
        })
    }
}

impl Values for Sequence {
    fn count(&self) -> usize {
        self.last() as usize + 1
    }

    fn fill(&self, start: usize, out: &mut [u32]) -> Result<()> {
        self.values(start as u32, out)
    }
}

/// The bound of a game whose heap is one number.
pub(super) fn only_bound<T: Copy>(bounds: &[T]) -> Result<T> {
    match bounds {
        [bound] => Ok(*bound),
        _ => Err(Error::input(format!(
            "there are {} bounds, but a heap of this game is one number",
            bounds.len()
        ))
        .advise("give one bound")),
    }
}

/// Words the failure of a function's misère search for someone who chose bounds, and not the
/// position `what`.
pub(super) fn past_the_search(error: Error, what: &str, advice: &str) -> Error {
    if error.kind() != ErrorKind::MissingTable {
        return error;
    }
    let cause =
        format!("under the misère rule, the search for {what} takes too long or never ends");
    Error::new(ErrorKind::MissingTable, cause).advise(advice)
}
