//! The search of components as the oracle of one position, and of all that play from it can reach.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use super::searcher::AnySearcher;
use super::{Set, Widest};
use crate::error::{Error, ErrorKind, Reason, Remedy, Result};
use crate::oracle::{Choice, Measure, Method, MoveList, Oracle, Outcome, try_each_move};
use crate::rules::Rules;
use crate::search::{Bounds, Meter};
use crate::system::job::{Job, Means};
use crate::system::sort::sort_by_key;

/// The rules of a game in which a move takes pieces away.
pub(crate) trait OfPieces: Rules {
    /// The pieces of `position`, each as a number that play does not change. It is `None` if the
    /// position belongs to another game than `start` does, as on another board.
    fn pieces(&self, position: &Self::Position, start: &Self::Position) -> Option<Vec<usize>>;
}

/// Where the pieces of a starting position are searched.
#[derive(Default)]
pub(crate) struct Plan {
    /// The searchers, of which several components may share one.
    pub(crate) searchers: Vec<Box<dyn AnySearcher>>,
    /// For each set of pieces that no move joins with others, the index of its searcher.
    pub(crate) sets: Vec<usize>,
    /// Each piece that some move takes, rising, with the index of its set and its number there.
    pub(crate) places: Vec<(usize, usize, usize)>,
}

impl Plan {
    /// As [`AnySearcher::search`], for the position that has these pieces.
    fn search(
        &mut self,
        pieces: &[usize],
        wanted: Option<u32>,
        meter: &mut Meter<'_>,
    ) -> Result<Option<u32>> {
        let mut sets = vec![Widest::EMPTY; self.sets.len()];
        for &(_, set, number) in
            self.places.iter().filter(|place| pieces.binary_search(&place.0).is_ok())
        {
            sets[set] = sets[set] | Set::of(number);
        }
        let mut shares = vec![Vec::new(); self.searchers.len()];
        sets.into_iter().zip(&self.sets).for_each(|(set, &searcher)| shares[searcher].push(set));
        // The searcher of the largest set comes last, and need only tell whether it makes up the
        // wanted value.
        let mut shares = Vec::from_iter(shares.into_iter().enumerate());
        sort_by_key(&mut shares, |(_, sets)| sets.iter().map(|set| set.len()).max());
        let (mut xor, mut held) =
            (Some(0), self.searchers.iter().map(|it| it.bytes()).sum::<u64>());
        for (place, (index, sets)) in shares.iter().enumerate() {
            let searcher = &mut self.searchers[*index];
            let wanted = wanted
                .zip(xor)
                .filter(|_| place + 1 == shares.len())
                .map(|(wanted, xor)| wanted ^ xor);
            meter.held_elsewhere = held - searcher.bytes();
            xor = xor.zip(searcher.search(sets, wanted, meter)?).map(|(xor, value)| xor ^ value);
            held = meter.held_elsewhere + searcher.bytes();
        }
        Ok(xor)
    }
}

/// Makes the plan for a starting position. It is asked again where a thread finds the first plan in
/// use.
pub(crate) type Planner = Arc<dyn Fn() -> Plan + Send + Sync>;

/// An [`Oracle`] that searches. Clones are cheap, and share what has been found.
#[derive(Clone)]
pub(crate) struct Searched<R: Rules> {
    rules: R,
    start: R::Position,
    /// The outcome or the value.
    measure: Measure,
    bounds: Bounds,
    /// See [`Meter::has_threads`].
    has_threads: bool,
    means: Means,
    stop: Option<Arc<AtomicBool>>,
    planner: Planner,
    plan: Arc<Mutex<Option<Plan>>>,
}

impl<R: Rules> fmt::Debug for Searched<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a search from {}", self.rules.write_position(&self.start))
    }
}

impl<R: OfPieces + Clone> Searched<R> {
    /// A search in which each question must be small. If it `may_grow` into a large one, it uses
    /// threads from the start.
    pub(crate) fn new(
        rules: R,
        start: R::Position,
        measure: Measure,
        planner: Planner,
        may_grow: bool,
        job: &Job<'_>,
    ) -> Self {
        let bounds = Bounds::for_question(false, job);
        Self {
            rules,
            start,
            measure,
            bounds,
            has_threads: may_grow,
            means: job.means(),
            stop: None,
            planner,
            plan: Arc::default(),
        }
    }

    /// The same search, with all that it has found, but with no bound on its steps.
    pub(crate) fn enlarged(self, job: &Job<'_>) -> Self {
        Self { bounds: Bounds::for_question(true, job), ..self }
    }

    /// The same search, but once `stop` is set it fails with
    /// [`Interrupted`](ErrorKind::Interrupted).
    pub(crate) fn stopped_by(&self, stop: &Arc<AtomicBool>) -> Self {
        Self { stop: Some(Arc::clone(stop)), ..self.clone() }
    }

    pub(crate) fn start(&self) -> &R::Position {
        &self.start
    }

    /// Searches the starting position now, and `with_moves` all that its moves leave, so that the
    /// job hears of the progress. Later questions about those find their answers in the table.
    pub(crate) fn prepare(&self, with_moves: bool, job: &Job<'_>) -> Result<()> {
        let wanted = (self.measure == Measure::Outcome).then_some(0);
        self.ask(1, job, |search| search(&self.start, wanted))?;
        if with_moves {
            self.ask(MOVES_SHARE, job, |search| {
                let mut moves = self.rules.moves(&self.start);
                moves.try_for_each(|taken| {
                    search(&self.rules.after(&self.start, &taken)?, wanted).map(drop)
                })
            })?;
        }
        Ok(())
    }

    /// Runs one question, which may take so many `times` the usual steps. It is given what searches
    /// a position, as [`AnySearcher::search`] does.
    fn ask<T>(
        &self,
        times: u64,
        job: &Job<'_>,
        question: impl FnOnce(
            &mut dyn FnMut(&R::Position, Option<u32>) -> Result<Option<u32>>,
        ) -> Result<T>,
    ) -> Result<T> {
        let bounds = Bounds { steps: self.bounds.steps.saturating_mul(times), ..self.bounds };
        let (mut meter, all) = (
            Meter::new(bounds, job, self.stop.as_deref()),
            self.rules.pieces(&self.start, &self.start),
        );
        meter.has_threads = self.has_threads;
        let is_reached = |pieces: &Vec<usize>| {
            all.as_ref()
                .is_some_and(|all| pieces.iter().all(|piece| all.binary_search(piece).is_ok()))
        };
        let answer = crate::search::with_shared(&self.plan, |plan| {
            let plan = plan.get_or_insert_with(&*self.planner);
            question(&mut |position, wanted| match self
                .rules
                .pieces(position, &self.start)
                .filter(is_reached)
            {
                Some(pieces) => plan.search(&pieces, wanted, &mut meter),
                None => Err(Error::new(
                    ErrorKind::MissingTable,
                    "this search was made for another position",
                )
                .advise("ask the catalog for this position")),
            })
        });
        answer.map_err(|error| match error.reason() {
            Some(Reason::GaveUp) => Error::new(
                ErrorKind::MissingTable,
                "the search of this position takes more than about a second",
            )
            .advise("allow more solving, or ask about a smaller position")
            .mended_by(Remedy::only_solving()),
            _ => error,
        })
    }

    /// The Grundy value, or under the misère rule the misère Grundy value.
    pub(crate) fn value(&self, position: &R::Position) -> Result<u32> {
        let value = self.ask(1, &self.means.job(), |search| search(position, None))?;
        Ok(value.expect("a search for no particular value finds it"))
    }
}

/// Deciding every move of a position may take so many times the steps of one question.
const MOVES_SHARE: u64 = 4;

impl<R: OfPieces + Clone> Oracle for Searched<R> {
    type Rules = R;

    fn rules(&self) -> &R {
        &self.rules
    }

    fn outcome(&self, position: &R::Position) -> Result<Outcome> {
        let value = self.ask(1, &self.means.job(), |search| search(position, Some(0)))?;
        Ok(Outcome::losing_if(value == Some(0)))
    }

    fn measure(&self, position: &R::Position) -> Result<Option<(Measure, u64)>> {
        (self.measure == Measure::Value)
            .then(|| Ok((Measure::Value, self.value(position)?.into())))
            .transpose()
    }

    fn method(&self, _: &R::Position) -> Method {
        Method::Whole
    }

    fn winning_moves(&self, position: &R::Position, limit: usize) -> Result<MoveList<R::Move>> {
        self.ask(MOVES_SHARE, &self.means.job(), |search| {
            if search(position, Some(0))? == Some(0) {
                return Ok(MoveList::first(Vec::new(), limit));
            }
            try_each_move(&self.rules, position, limit, |left| {
                Ok(Outcome::losing_if(search(left, Some(0))? == Some(0)))
            })
        })
    }

    fn options(&self, position: &R::Position, limit: usize) -> Result<MoveList<Choice<R::Move>>> {
        let (mut moves, has_values) = (self.rules.moves(position), self.measure == Measure::Value);
        let options = self.ask(MOVES_SHARE, &self.means.job(), |search| {
            let option = |taken| {
                let value =
                    search(&self.rules.after(position, &taken)?, (!has_values).then_some(0))?;
                Ok(Choice {
                    taken,
                    wins: value == Some(0),
                    number: value.filter(|_| has_values).map(u64::from),
                })
            };
            moves.by_ref().take(limit).map(option).collect()
        })?;
        Ok(MoveList { moves: options, complete: moves.next().is_none() })
    }
}
