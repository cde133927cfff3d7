//! Positions drawn at random, for test files, data sets and puzzles.

use std::ops::RangeInclusive;

use super::board::Board;
use super::game::Game;
use super::shape::Shape;
use super::table::Table;
use crate::error::{Error, Result};
use crate::oracle::Measure;
use crate::oracle::Outcome;
use crate::rules::Rule;
use crate::system::expect_room;
use crate::system::job::Job;
use crate::system::random::Random;
use crate::text::counted;

/// The search gives up after this many positions, and so many more for each that is wanted. That is
/// all the positions of 26 cells.
const MOST_TRIED: u64 = 1 << 26;
const TRIES_A_FIND: u64 = 256;
const LONGEST_BATCH: usize = 1 << 18;

/// A request for random positions on a board. By default every position fits, and the methods
/// narrow that down. This one asks for 100 losing positions of 3×3, and gets all 89 that there are:
///
/// ```
/// use nimtab::grid::{Game, Sample, Table};
/// use nimtab::{Job, Outcome, Rule};
///
/// let (shape, job) = ("3x3".parse()?, Job::default());
/// let table = Table::solve(&Game::tactix(shape, Rule::Misere), &job)?;
/// let losing = Sample::new(100).outcome(Outcome::Losing).seed(1).draw(&table, shape, &job)?;
/// assert_eq!(losing.len(), 89);
/// # Ok::<(), nimtab::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sample {
    count: usize,
    seed: Option<u64>,
    /// The most that may be winning, and the most that may be losing.
    most: [usize; 2],
    pieces: RangeInclusive<u32>,
    distance: Option<u8>,
    winning_moves: Option<usize>,
}

impl Sample {
    /// Asks for `count` distinct positions.
    pub fn new(count: usize) -> Self {
        Self {
            count,
            seed: None,
            most: [count; 2],
            pieces: 0..=u32::MAX,
            distance: None,
            winning_moves: None,
        }
    }

    /// The same seed gives the same positions everywhere.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Draws only positions of this outcome.
    #[must_use]
    pub fn outcome(self, outcome: Outcome) -> Self {
        Self {
            most: [Outcome::Winning, Outcome::Losing]
                .map(|it| if it == outcome { self.count } else { 0 }),
            ..self
        }
    }

    /// Draws half of the positions from the losing ones, and the rest from the winning ones.
    #[must_use]
    pub fn balanced(self) -> Self {
        Self { most: [self.count.div_ceil(2), self.count / 2], ..self }
    }

    /// Draws only positions whose number of pieces is in this range.
    #[must_use]
    pub fn pieces(self, pieces: RangeInclusive<u32>) -> Self {
        Self { pieces, ..self }
    }

    /// Draws only positions of this [distance](Measure::Distance). The table must measure
    /// distances.
    #[must_use]
    pub fn distance(self, distance: u8) -> Self {
        Self { distance: Some(distance), ..self }
    }

    /// Draws only positions that have exactly `count` winning moves.
    #[must_use]
    pub fn winning_moves(self, count: usize) -> Self {
        Self { winning_moves: Some(count), ..self }
    }

    /// Fails with the reason if the rules of `game` show, without any table, that no position fits.
    pub fn expect_possible(&self, game: &Game) -> Result<()> {
        let moves = game.ruleset().moves_on(Board::full(game.shape()));
        let pieces = game.shape().cells().min(*self.pieces.end()) as usize;
        let longest =
            pieces / moves.iter().map(|it| it.cells().count()).min().unwrap_or(usize::MAX);
        // A move is legal only if its first cell has a piece.
        let by_first_cell = moves.chunk_by(|one, other| one.cells().next() == other.cells().next());
        let most_moves = moves.len().min(pieces * by_first_cell.map(<[_]>::len).max().unwrap_or(0));
        let by_distance = self.distance.map(|it| Measure::Distance.outcome(it, game.rule()));
        let by_moves = self.winning_moves.and_then(|count| match count {
            1.. => Some(Outcome::Winning),
            // Under the misère rule, a finished game is won with no winning move.
            0 if game.rule() == Rule::Misere && self.distance.is_none_or(|it| it == 0) => None,
            0 => Some(Outcome::Losing),
        });
        let is_wanted = |outcome| self.most[usize::from(outcome == Outcome::Losing)] > 0;
        let cause = match (by_distance, by_moves) {
            _ if self.count == 0 => return Ok(()),
            _ if self.distance.is_some_and(|distance| usize::from(distance) > longest) => {
                format!("no such game lasts more than {}", counted(longest as u64, "move"))
            }
            _ if self.winning_moves.is_some_and(|count| count > most_moves) => {
                format!("none has more than {}", counted(most_moves as u64, "move"))
            }
            (Some(one), Some(other)) if one != other => {
                format!(
                    "one of that distance is {one}, but one of so many winning moves is {other}"
                )
            }
            (Some(outcome), _) | (_, Some(outcome)) if !is_wanted(outcome) => {
                format!("every such position is {outcome}")
            }
            _ => return Ok(()),
        };
        Err(Error::input(format!("no position fits: {cause}")).advise("let more fit"))
    }

    /// Draws evenly from the positions of a board of `shape` that fit. It gives fewer than were
    /// asked for if there are no more, or on a board of over 26 cells if they are very scarce.
    pub fn draw(&self, table: &Table, shape: Shape, job: &Job<'_>) -> Result<Vec<Board>> {
        if self.distance.is_some() && table.game().measure() != Measure::Distance {
            return Err(Error::input("this table has no distances to draw by")
                .advise("ask for a game that measures them"));
        }
        if self.expect_possible(&table.game().on(shape)?).is_err() {
            return Ok(Vec::new());
        }
        let (candidates, mut random) =
            (Candidates::new(shape.cells(), &self.pieces), Random::new(self.seed));
        let most_found = candidates.count.min(self.count as u64);
        expect_room(3 * most_found * size_of::<Board>() as u64, "so many positions")?;
        let tries = MOST_TRIED + TRIES_A_FIND * most_found;
        let mut order =
            random.shuffled(candidates.count).zip(0..tries).map(|(rank, _)| candidates.get(rank));
        let (mut found, mut room, mut batch) = (Vec::new(), self.most, 64);
        while found.len() < self.count {
            let mut numbers = Vec::from_iter(order.by_ref().take(batch));
            if numbers.is_empty() {
                break;
            }
            // Reading the table in order is far quicker than trying all its positions at random.
            if batch == LONGEST_BATCH / 2
                && found.is_empty()
                && self.has_no_such_distance(table, shape, job)?
            {
                break;
            }
            batch = LONGEST_BATCH.min(2 * batch);
            if let Some(distance) = self.distance {
                let mut distances = table.measures(shape, &numbers)?.into_iter();
                numbers.retain(|_| distances.next() == Some(distance));
            }
            if let Some(wanted) = self.winning_moves {
                let mut counts = vec![0; numbers.len()];
                table.each_winning(shape, &numbers, |position, _, _| counts[position] += 1)?;
                let mut counts = counts.into_iter();
                numbers.retain(|_| counts.next() == Some(wanted));
            }
            for (&number, outcome) in numbers.iter().zip(table.outcomes(shape, &numbers)?) {
                let room = &mut room[usize::from(outcome == Outcome::Losing)];
                if *room > 0 && found.len() < self.count {
                    *room -= 1;
                    found.push(Board::new(shape, number)?);
                }
            }
            job.advance("the sample", found.len() as u64, self.count as u64, "positions")?;
        }
        // The scarcer outcome would otherwise come last.
        Ok(random.shuffled(found.len() as u64).map(|at| found[at as usize]).collect())
    }

    fn has_no_such_distance(&self, table: &Table, shape: Shape, job: &Job<'_>) -> Result<bool> {
        let Some(distance) = self.distance else { return Ok(false) };
        Ok(table.counts(shape, job)?.get(usize::from(distance)).is_none_or(|&count| count == 0))
    }
}

/// The positions that have a number of pieces within some range, each with a *rank* below their
/// count.
struct Candidates {
    /// `ways[n][k]` is the number of ways to put k pieces on n cells.
    ways: Vec<Vec<u64>>,
    pieces: RangeInclusive<usize>,
    count: u64,
}

impl Candidates {
    fn new(cells: u32, pieces: &RangeInclusive<u32>) -> Self {
        let mut ways = vec![vec![0; cells as usize + 1]; cells as usize + 1];
        for n in 0..ways.len() {
            ways[n][0] = 1;
            (1..=n).for_each(|k| ways[n][k] = ways[n - 1][k - 1] + ways[n - 1][k]);
        }
        let pieces = *pieces.start() as usize..=cells.min(*pieces.end()) as usize;
        Self { count: pieces.clone().map(|k| ways[cells as usize][k]).sum(), ways, pieces }
    }

    fn get(&self, mut rank: u64) -> u64 {
        let (cells, mut left) = (self.ways.len() - 1, *self.pieces.start());
        if self.count == 1 << cells {
            return rank;
        }
        while rank >= self.ways[cells][left] {
            (rank, left) = (rank - self.ways[cells][left], left + 1);
        }
        // The positions that leave a cell empty come before those that have a piece there.
        (0..cells).rev().fold(0, |number, cell| {
            let has_piece = rank >= self.ways[cell][left];
            rank -= u64::from(has_piece) * self.ways[cell][left];
            left -= usize::from(has_piece);
            number << 1 | u64::from(has_piece)
        })
    }
}
