//! Heaps and rows of pins drawn at random, for a contest's test files.
//!
//! Among large heaps of Nim, a losing position is never met by chance. So a position that should be
//! losing and is not gets one heap replaced, by a heap whose value makes it so.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::sequence::{only_bound, past_the_search};
use crate::catalog::{Catalog, Solving};
use crate::error::{Error, Result};
use crate::games::function::UpTo;
use crate::games::heap::{Formula, MAX_HEAP, MAX_UP_TO, Period, Row};
use crate::games::{AnyOracle, Family, Game, Position, Reach};
use crate::oracle::{Measure, Method, Oracle, Outcome};
use crate::rules::Rule;
use crate::system::expect_room;
use crate::system::random::Random;
use crate::text::{counted, grouped};

/// The most heaps of a position, or places of a row.
const LARGEST_SIZE: u32 = 1_000_000;
/// The draw of an outcome ends once it has spent so many steps, of which a heap or a place takes
/// one. It gets `PATIENCE` more for each step of the largest position, and for each step that led
/// to a find.
const FIRST_STEPS: u64 = 1 << 24;
const PATIENCE: u64 = 32;
/// The steps of a try besides those of its heaps, where it is a look-up and where it is a search.
const STEPS_A_LOOK_UP: u64 = 16;
const STEPS_A_SEARCH: u64 = 256;
/// The heaps that may replace another are taken from at most `MOST_STRETCHES` stretches of this
/// length.
const STRETCH: u64 = 1 << 12;
const MOST_STRETCHES: usize = 1 << 10;

/// A request for random positions of a game on heaps or on a row of pins. This one asks for five
/// losing positions of Nim, with three heaps each:
///
/// ```
/// use nimtab::{Catalog, HeapSample, Job, Solving};
///
/// let (nim, solving) = ("heap nim".parse()?, Solving::small(Job::default()));
/// let sample = HeapSample { count: 5, losing: Some(5), size: 3..=3, up_to: vec![1 << 50], seed: None };
/// for position in sample.draw(&Catalog::builtin(), &nim, solving)? {
///     assert_eq!(position.numbers().iter().fold(0, |xor, heap| xor ^ heap), 0);
/// }
/// # Ok::<(), nimtab::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeapSample {
    /// How many distinct positions to draw.
    pub count: u32,
    /// How many of the positions must be losing. The others are then winning. With `None`, any
    /// outcome will do, and nothing is solved.
    pub losing: Option<u32>,
    /// How many heaps a position may have, or how many places a row may have. Both ends must be
    /// from 1 to 1,000,000.
    pub size: RangeInclusive<u32>,
    /// The largest size of a heap. If a heap has several numbers, give one bound for all of them,
    /// or one for each. A number is drawn from 1 to its bound, or is 0 if the bound is. A row of
    /// pins needs no bound.
    pub up_to: Vec<u64>,
    /// The same seed gives the same positions everywhere. With `None`, they differ each time.
    pub seed: Option<u64>,
}

impl HeapSample {
    /// Draws positions of `game`, though not all are equally likely. It gives fewer than were asked
    /// for if there are no more, or if they are very scarce.
    ///
    /// # Errors
    ///
    /// The size or the bounds do not suit the game, or outcomes are asked for and
    /// [`Catalog::oracle`] fails.
    pub fn draw(
        &self,
        catalog: &Catalog,
        game: &Game,
        solving: Solving<'_>,
    ) -> Result<Vec<Position>> {
        let space = self.space(game)?;
        let (mut random, mut found) = (Random::new(self.seed), Vec::new());
        match self.losing.map(|losing| losing.min(self.count)) {
            None => {
                found = space.distinct(self.count, STEPS_A_LOOK_UP, &mut random, |_, _| Ok(true))?
            }
            Some(losing) => {
                let oracle = space.oracle(catalog, solving)?;
                let is_searched = game.function().is_some() && game.rule() == Rule::Misere;
                let steps = if is_searched { STEPS_A_SEARCH } else { STEPS_A_LOOK_UP };
                let stock = (losing > 0 && !is_searched)
                    .then(|| Stock::new(&space, &oracle, &mut random))
                    .transpose()?;
                found.extend(space.distinct(losing, steps, &mut random, |numbers, random| {
                    Ok(is_losing(&oracle, numbers)?
                        || stock
                            .as_ref()
                            .map_or(Ok(false), |it| it.make_losing(numbers, random))?)
                })?);
                found.extend(space.distinct(
                    self.count - losing,
                    steps,
                    &mut random,
                    |numbers, _| Ok(!is_losing(&oracle, numbers)?),
                )?);
            }
        }
        let order = random.shuffled(found.len() as u64);
        order.map(|at| space.position(std::mem::take(&mut found[at as usize]))).collect()
    }

    fn space<'a>(&self, game: &'a Game) -> Result<Space<'a>> {
        let is_row = matches!(game.family(), Family::Row(_));
        if self.size.is_empty() || *self.size.start() == 0 || *self.size.end() > LARGEST_SIZE {
            let (what, most) = (if is_row { "places" } else { "heaps" }, grouped(LARGEST_SIZE));
            return Err(Error::input(format!("a drawn position has from 1 to {most} {what}"))
                .advise("give a range with both ends within that, like 1-10"));
        }
        let bounds = match (game.family(), &self.up_to[..]) {
            (Family::Grid(_) | Family::Graph(_), _) => {
                return Err(Error::input(format!("{game} has no heaps to draw")));
            }
            (Family::Row(_), _) => vec![(*self.size.end()).into()],
            (Family::Heaps(_), bounds) => vec![only_bound(bounds)?],
            (Family::Function(function), &[bound]) => vec![bound; function.parameters().len()],
            (Family::Function(function), bounds) if bounds.len() == function.parameters().len() => {
                bounds.into()
            }
            (Family::Function(function), bounds) => {
                let numbers = counted(function.parameters().len() as u64, "number");
                let cause = format!(
                    "there are {} bounds, but a heap of this game has {numbers}",
                    bounds.len()
                );
                return Err(Error::input(cause)
                    .advise("give one bound for all numbers of a heap, or one for each"));
            }
        };
        if bounds.iter().any(|&bound| bound > MAX_HEAP) {
            return Err(Error::input(format!("a heap is at most {}", grouped(MAX_HEAP)))
                .advise("give smaller bounds"));
        }
        // A position is held twice: in the list, and in the set that keeps out repeats.
        let numbers = (u64::from(*self.size.end()) + 1) * bounds.len() as u64;
        expect_room(u64::from(self.count) * 2 * (8 * numbers + 64), "so many positions")?;
        Ok(Space { game, is_row, size: self.size.clone(), bounds })
    }
}

fn is_losing(oracle: &AnyOracle, numbers: &[u64]) -> Result<bool> {
    let outcome = oracle.outcome(&oracle.rules().heaps(numbers.into())?).map_err(|error| {
        past_the_search(error, "a drawn position", "ask for fewer or smaller heaps")
    });
    Ok(outcome? == Outcome::Losing)
}

/// The positions to draw from. Each is held as the numbers of its heaps, end to end. A row is held
/// as the runs between its empty places, including those of no pins, so `0110` is 0, 2, 0.
struct Space<'a> {
    game: &'a Game,
    is_row: bool,
    size: RangeInclusive<u32>,
    /// One for each number of a heap.
    bounds: Vec<u64>,
}

impl Space<'_> {
    /// The oracle of the heaps, which for a row are its runs.
    fn oracle(&self, catalog: &Catalog, solving: Solving<'_>) -> Result<AnyOracle> {
        let listed = |&bound: &u64| u32::try_from(bound).ok().filter(|&it| it <= MAX_UP_TO);
        if let Some(code) = self.game.code() {
            let game = Game::new(Family::Heaps(code), Some(self.game.rule()), Measure::Outcome)?;
            let last = listed(&self.bounds[0]);
            let reach = last.map_or(Reach::Heap(self.bounds[0]), |_| Reach::Sequence(last));
            return catalog.oracle(&game, &reach, solving);
        }
        let Some(bounds) = self.bounds.iter().map(listed).collect::<Option<Vec<_>>>() else {
            let most = grouped(MAX_UP_TO);
            return Err(Error::input(format!(
                "the outcomes of a function are drawn only up to {most}"
            ))
            .advise("give smaller bounds, or ask for no outcome"));
        };
        catalog.oracle(self.game, &Reach::Within(Some(UpTo::new(&bounds)?)), solving)
    }

    /// Up to `count` distinct positions that `accept` has passed, and perhaps changed. A try takes
    /// `steps`, besides those of its heaps.
    fn distinct(
        &self,
        count: u32,
        steps: u64,
        random: &mut Random,
        mut accept: impl FnMut(&mut Vec<u64>, &mut Random) -> Result<bool>,
    ) -> Result<Vec<Vec<u64>>> {
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        let (least, most) = (u64::from(*self.size.start()), u64::from(*self.size.end()));
        let (mut spent, mut allowed) = (0, FIRST_STEPS + PATIENCE * most);
        while found.len() < count as usize && spent < allowed {
            let size = random.within(least..=most);
            let mut numbers =
                if self.is_row { runs(size, random) } else { self.heaps(size, random) };
            spent += size + steps;
            if accept(&mut numbers, random)? && !seen.contains(&numbers) {
                seen.insert(numbers.clone());
                found.push(numbers);
                allowed += PATIENCE * (size + steps);
            }
        }
        Ok(found)
    }

    fn heaps(&self, count: u64, random: &mut Random) -> Vec<u64> {
        let bounds = (0..count).flat_map(|_| &self.bounds);
        bounds.map(|&bound| random.within(bound.min(1)..=bound)).collect()
    }

    /// How many different heaps there are. They must fit a table, or be one number each.
    fn heap_count(&self) -> u64 {
        self.bounds.iter().map(|&bound| bound.max(1)).product()
    }

    /// The heap at this place among all of them, which are in the order in which one counts.
    fn heap(&self, mut index: u64) -> Vec<u64> {
        let mut heap = self.bounds.clone();
        for number in heap.iter_mut().rev().filter(|bound| **bound > 0) {
            (index, *number) = (index / *number, index % *number + 1);
        }
        heap
    }

    fn position(&self, numbers: Vec<u64>) -> Result<Position> {
        if !self.is_row {
            return self.game.heaps(numbers);
        }
        let runs = Vec::from_iter(numbers.iter().map(|&pins| "1".repeat(pins as usize)));
        runs.join("0").parse::<Row>().map(Position::Row)
    }
}

/// The runs of a row of so many places. With even odds for each place no run would be long, so each
/// row has its own odds of an empty place: one in 2, 4, 8 and so on, up to about one in the whole
/// row.
fn runs(places: u64, random: &mut Random) -> Vec<u64> {
    let odds = 1 << random.within(1..=places.max(2).ilog2().into());
    let (mut runs, mut pins) = (Vec::new(), 0);
    for _ in 0..places {
        match random.within(1..=odds) {
            1 => runs.push(std::mem::take(&mut pins)),
            _ => pins += 1,
        }
    }
    runs.push(pins);
    runs
}

/// The heaps that may take the place of another, found by what they are [worth](Oracle::worth).
struct Stock<'a> {
    space: &'a Space<'a>,
    oracle: &'a AnyOracle,
    /// With a formula, no heap is listed.
    formula: Option<Formula>,
    /// With a period, a listed heap also stands for those that are whole periods larger.
    period: Option<Period>,
    /// The worth and the [place](Space::heap) of each listed heap, sorted.
    listed: Vec<(u32, u32)>,
}

impl<'a> Stock<'a> {
    fn new(space: &'a Space<'a>, oracle: &'a AnyOracle, random: &mut Random) -> Result<Self> {
        let heaps = oracle.heaps();
        let formula =
            heaps.filter(|it| it.quotient().is_none()).and_then(|it| Formula::of(it.rules()));
        let period = heaps.and_then(|it| it.period());
        // Listing well past the start of a period keeps the few heaps before it from being
        // favoured.
        let needed =
            period.map_or(MAX_UP_TO.into(), |it| 16 * STRETCH + u64::from(it.telling_values()));
        let count = if formula.is_some() { 0 } else { space.heap_count().min(needed) };
        // The first stretch is always taken, since in many games only small heaps have the rare
        // values.
        let later = random.shuffled(count.div_ceil(STRETCH)).filter(|&stretch| stretch > 0);
        let mut listed = Vec::new();
        for stretch in [0].into_iter().chain(later).take(MOST_STRETCHES) {
            for place in stretch * STRETCH..count.min((stretch + 1) * STRETCH) {
                let worth = oracle.worth(&oracle.rules().heaps(space.heap(place))?)?;
                listed.extend(worth.map(|worth| (worth as u32, place as u32)));
            }
        }
        listed.sort_unstable();
        Ok(Self { space, oracle, formula, period, listed })
    }

    /// Tries to replace one heap so that the position is losing, and tells whether it did. In a row
    /// that heap is the longest run, and it may only shrink, so that the row keeps its length.
    fn make_losing(&self, numbers: &mut Vec<u64>, random: &mut Random) -> Result<bool> {
        let (width, is_row) = (self.space.bounds.len(), self.space.is_row);
        let at = match is_row {
            true => (0..numbers.len()).max_by_key(|&at| numbers[at]).unwrap_or(0),
            false => width * random.below(numbers.len() / width),
        };
        let room = if is_row { numbers[at] } else { self.space.heap_count() };
        let others =
            self.oracle.rules().heaps([&numbers[..at], &numbers[at + width..]].concat())?;
        let Some(rest) = self.oracle.worth(&others)? else { return Ok(false) };
        let worths = match self.oracle.heaps().and_then(|it| it.quotient()) {
            Some(quotient) => {
                let completes =
                    |&it: &u64| quotient.is_losing(quotient.times(rest as u16, it as u16));
                random.shuffled(quotient.order() as u64).filter(completes).collect()
            }
            None if self.oracle.method(&others) == Method::Ferguson => vec![rest, rest ^ 1],
            None => vec![rest],
        };
        for worth in worths {
            let Some(heap) = self.pick(worth, room, random) else { continue };
            numbers[at..at + width].copy_from_slice(&heap);
            if is_losing(self.oracle, numbers)? {
                let emptied = if is_row { (room - heap[0]) as usize } else { 0 };
                let side = at + random.below(2);
                numbers.splice(side..side, std::iter::repeat_n(0, emptied));
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A heap of this worth among the first `room`.
    fn pick(&self, worth: u64, room: u64, random: &mut Random) -> Option<Vec<u64>> {
        if let Some(formula) = self.formula {
            let largest = room.min(self.space.bounds[0]);
            return formula.any_heap(worth, largest, random).map(|heap| vec![heap]);
        }
        let before = |place: u64| {
            self.listed
                .partition_point(|&(own, at)| (u64::from(own), u64::from(at)) < (worth, place))
        };
        let fitting = &self.listed[before(0)..before(room)];
        let mut place = u64::from(fitting.get(random.below(fitting.len()))?.1);
        // The heap at a place is one larger than that place.
        if let Some(period) = self.period.filter(|it| place + 1 >= it.from.into()) {
            let length = u64::from(period.length);
            place += length * random.within(0..=(room - 1 - place) / length);
        }
        Some(self.space.heap(place))
    }
}
