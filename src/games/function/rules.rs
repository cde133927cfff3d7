//! A function as the rules of a game.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::{fmt, iter};

use super::evaluate::{Evaluator, MOST_ITEMS, Program};
use super::language::Source;
use super::moves::{self, Move, written};
use super::spelling::COIN_GAMES;
use crate::error::{Error, ErrorKind, Result};
use crate::rules::Rules;
use crate::search::{Bounds, Meter};
use crate::system::job::Job;
use crate::text::{counted, grouped};

/// A longer name would push the rest of a title off the page.
const LONGEST_NAME: usize = 48;
/// The moves of a heap are put in order so many at a time, and then four times as many, since it
/// may have millions.
const FIRST_LISTED: usize = 4096;

/// The [`Rules`] of a game on heaps, as a function that gives the options of one heap. Clones are
/// cheap.
///
/// | it is read from | which is |
/// | --- | --- |
/// | `lambda n: [n - 1, n - 3]` | a Python lambda with one to six parameters |
/// | `moves:FILE` | the lambda in that file |
/// | `wythoff`, `euclid`, `fibonacci-nim`, `ruler` or `mock-turtles` | a well-known game |
/// | a hexadecimal code like `0.3F` | an octal code, with 8 added to a digit for leaving three heaps |
///
/// An *option* is a number, or a tuple if there are several parameters. A list in its place leaves
/// all those heaps, and an option with a negative number is no move.
///
/// Two functions are equal if their texts differ only in blanks and comments. It prints in a *plain
/// form* that is the same for both, on one line of letters, digits and operators. Under `{:#}` it
/// prints as it was named or typed.
///
/// ```
/// use nimtab::Rules;
///
/// let knight: nimtab::function::Function = "lambda x, y: [(x - 2, y + 1), (x + 1, y - 2)]".parse()?;
/// let position = knight.read_position("(4, 1)")?;
/// let moves: Vec<_> = knight.moves(&position).map(|it| it.to_string()).collect();
/// assert_eq!(moves, ["heap 1: leave (2, 2)"]);
/// # Ok::<(), nimtab::Error>(())
/// ```
#[derive(Clone)]
pub struct Function {
    pub(super) program: Arc<Program>,
    name: Option<Arc<str>>,
}

impl Function {
    pub(super) fn new(source: Source) -> Self {
        Self { program: Arc::new(Program::new(source)), name: None }
    }

    pub(super) fn named(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// The names of the numbers that a heap has.
    pub fn parameters(&self) -> &[String] {
        &self.program.source.lambda.parameters
    }

    pub(super) fn width(&self) -> usize {
        self.parameters().len()
    }

    /// What titles and messages call the game: its name, or else its text. A long one is cut short.
    pub fn name(&self) -> String {
        let name = format!("{self:#}");
        if name.chars().count() > LONGEST_NAME { format!("{name:.LONGEST_NAME$}…") } else { name }
    }

    /// Whether it was named as `ruler` or `mock-turtles`. There a heap is a coin that shows heads,
    /// and two at one place stand for tails. That is true only under the normal rule, where equal
    /// heaps cancel.
    pub fn turns_coins(&self) -> bool {
        self.name.as_deref().is_some_and(|name| COIN_GAMES.contains(&name))
    }

    /// For each parameter, its largest value among the heaps of a position.
    pub(crate) fn largest(&self, numbers: &[u64]) -> Vec<u64> {
        let largest = |first| numbers.iter().skip(first).step_by(self.width()).copied().max();
        (0..self.width()).map(|first| largest(first).unwrap_or(0)).collect()
    }

    /// The heaps of a position, unless it has a broken one.
    pub(super) fn heaps<'a>(&self, numbers: &'a [u64]) -> Result<std::slice::Chunks<'a, u64>> {
        if numbers.len().is_multiple_of(self.width())
            && numbers.iter().all(|&it| it <= i64::MAX as u64)
        {
            return Ok(numbers.chunks(self.width()));
        }
        let each = counted(self.width() as u64, "number");
        Err(Error::input(format!(
            "a position of {} needs {each} below 2**63 for each heap",
            self.name()
        )))
    }

    /// The first `limit` moves of the heap at `index`, among those whose option passes `is_wanted`.
    /// That is given the numbers of the option's heaps, and how many copies of each it has.
    pub(super) fn first_moves(
        &self,
        (index, heap): (usize, &[u64]),
        limit: usize,
        meter: &mut Meter<'_>,
        mut is_wanted: impl FnMut(&[u64], u64, &mut Meter<'_>) -> Result<bool>,
    ) -> Result<Vec<Move>> {
        // Each is the numbers of an option's heaps, which are in rising order.
        let (mut first, mut held, mut own) = (BTreeSet::<Vec<u64>>::new(), 0, Vec::new());
        let mut sink = |numbers: &[u64], copies: u64, meter: &mut Meter<'_>| {
            if !is_wanted(numbers, copies, meter)? {
                return Ok(());
            }
            if copies.saturating_mul(numbers.len() as u64).saturating_add(held as u64)
                > MOST_ITEMS as u64
            {
                let (heap, most) = (written(heap), grouped(MOST_ITEMS as u64));
                return Err(Error::new(
                    ErrorKind::Resources,
                    format!("the moves of the heap {heap} leave more than {most} numbers"),
                )
                .advise("ask only for the outcome or the value, or about a smaller heap"));
            }
            self.put_in_order(numbers, copies, &mut own);
            meter.spend(16 + 4 * own.len() as u64)?;
            if (first.len() < limit || first.last().is_some_and(|last| own < *last))
                && first.insert(own.clone())
            {
                held += own.len();
                held -= (first.len() > limit)
                    .then(|| first.pop_last())
                    .flatten()
                    .map_or(0, |it| it.len());
            }
            Ok(())
        };
        Evaluator::default().run(&self.program, heap, &mut sink, meter)?;
        let leave = |numbers: Vec<u64>| numbers.chunks(self.width()).map(Vec::from).collect();
        Ok(first.into_iter().map(|numbers| Move { heap: index, leave: leave(numbers) }).collect())
    }

    /// Sets `out` to the numbers of an option, with its heaps in rising order.
    fn put_in_order(&self, numbers: &[u64], copies: u64, out: &mut Vec<u64>) {
        out.clear();
        if numbers.len() <= self.width() && copies == 1 {
            return out.extend(numbers);
        }
        let mut heaps = Vec::from_iter(numbers.chunks(self.width()));
        heaps.sort_unstable();
        out.extend(
            heaps.into_iter().flat_map(|heap| iter::repeat_n(heap, copies as usize)).flatten(),
        );
    }

    /// The moves of the heap at `index`, in their order. A failure is the last item.
    pub(super) fn moves_of<'a>(
        &'a self,
        index: usize,
        heap: &'a [u64],
    ) -> impl Iterator<Item = Result<Move>> + 'a {
        let (mut given, mut limit) = (0, Some(FIRST_LISTED));
        let pages = iter::from_fn(move || {
            let wanted = limit.take()?;
            Some(
                match self.first_moves((index, heap), wanted, &mut unbounded(), |_, _, _| Ok(true))
                {
                    Ok(moves) => {
                        limit = (moves.len() == wanted).then_some(4 * wanted);
                        moves
                            .into_iter()
                            .skip(std::mem::replace(&mut given, wanted))
                            .map(Ok)
                            .collect()
                    }
                    Err(error) => vec![Err(error)],
                },
            )
        });
        pages.flatten()
    }

    /// The position that a legal move leaves.
    pub(super) fn replaced(&self, numbers: &[u64], Move { heap, leave }: &Move) -> Vec<u64> {
        let (before, rest) = numbers.split_at(heap * self.width());
        [before, &leave.concat(), &rest[self.width()..]].concat()
    }
}

/// The meter for listing the options of one heap, which has its own bounds.
fn unbounded() -> Meter<'static> {
    Meter::new(Bounds { steps: u64::MAX, bytes: u64::MAX }, &Job::alone(), None)
}

impl Rules for Function {
    /// The numbers of its heaps, end to end.
    type Position = Vec<u64>;
    type Move = Move;

    /// Reads numbers like `4 2 7 7`, and takes one for each parameter at a time. `(4, 2) (7, 7)`
    /// works too.
    fn read_position(&self, text: &str) -> Result<Vec<u64>> {
        moves::read_position(text, self.parameters())
    }

    /// With no heap left, it writes `[]`. A heap of 0 would not do, since a function may give it
    /// options.
    fn write_position(&self, numbers: &Vec<u64>) -> String {
        let heaps = Vec::from_iter(numbers.chunks(self.width()).map(written));
        if heaps.is_empty() { "[]".into() } else { heaps.join(" ") }
    }

    fn moves<'a>(&'a self, numbers: &'a Vec<u64>) -> impl Iterator<Item = Move> + 'a {
        numbers.chunks_exact(self.width()).enumerate().flat_map(|(index, heap)| {
            self.moves_of(index, heap)
                .map(move |taken| taken.unwrap_or(Move::new(index, Vec::new())))
        })
    }

    fn after(&self, numbers: &Vec<u64>, taken: &Move) -> Result<Vec<u64>> {
        let (heaps, number) = (self.heaps(numbers)?, taken.heap.saturating_add(1));
        let Some(heap) = heaps.clone().nth(taken.heap) else {
            return Err(Error::input(format!("there is no heap {number}"))
                .advise(format!("the position has {}", counted(heaps.len() as u64, "heap"))));
        };
        let (taken, mut own) = (Move::new(taken.heap, taken.leave.clone()), Vec::new());
        let wanted = taken.leave.concat();
        let found =
            self.first_moves((taken.heap, heap), 1, &mut unbounded(), |numbers, copies, _| {
                let is_as_long = copies.saturating_mul(numbers.len() as u64) == wanted.len() as u64;
                Ok(is_as_long && {
                    self.put_in_order(numbers, copies, &mut own);
                    own == wanted
                })
            })?;
        if found.contains(&taken) {
            return Ok(self.replaced(numbers, &taken));
        }
        let advice = match self.moves_of(taken.heap, heap).next().transpose()? {
            Some(first) => format!("it can leave {}, for example", first.left()),
            None => "it has no move, so choose another heap".into(),
        };
        let cause =
            format!("heap {number}, which is {}, cannot leave {}", written(heap), taken.left());
        Err(Error::input(cause).advise(advice))
    }

    /// Reads what a move prints as, or just its numbers. The only heap of a position need not be
    /// named.
    fn read_move(&self, numbers: &Vec<u64>, text: &str) -> Result<Move> {
        let taken = Move::read(text, self.width(), numbers.len() == self.width());
        taken.ok_or_else(|| Error::input(format!("`{text}` is not a move")))
    }

    fn components<'a>(&'a self, numbers: &'a Vec<u64>) -> impl Iterator<Item = Vec<u64>> + 'a {
        numbers.chunks(self.width()).map(Vec::from)
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.program.source.plain == other.program.source.plain
    }
}

impl Eq for Function {}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Source { plain, typed, .. } = &self.program.source;
        f.pad(if f.alternate() { self.name.as_deref().unwrap_or(typed) } else { plain })
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Function({self})")
    }
}
