//! One thread's walk through the game tree.
//!
//! It never computes a value only to learn that it is not v. A component has the value v if no
//! option has it, and each lower value is some option's. So the walk first looks for an option of
//! the value v, which usually exists and ends the matter. Only if there is none does it look for
//! the lower ones. Whatever it learns on the way narrows the component's [`PossibleValues`] values.
//! Of an option with several components, it finds the values of the lighter ones, and asks the
//! heaviest about the rest.
//!
//! All threads walk the same tree, and share one table. A thread puts an option off if another is
//! searching it, so they spread over the options of a component. It leaves a component as soon as
//! it sees that another has decided it.

use std::iter::repeat_n;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::possible::{LARGE, PossibleValues};
use super::set::Set;
use super::transposition::Table;
use super::{Batch, FIRST_TRIED, PieceGame, Shortcuts};
use crate::error::{Error, Result};
use crate::search::Meter;
use crate::system::job::locked;
use crate::system::kernel::Kernel;

/// The steps for splitting off one component and looking it up, for each word of its set.
const STEPS_A_COMPONENT: u64 = 40;
/// After so many steps, a walk looks at what the others have done.
const STEPS_ALONE: u64 = 1 << 17;
/// The places in which threads note the components that they are searching.
const BUSY_PLACES: usize = 1 << 12;
/// No component of fewer pieces is noted there, since it is searched in no time.
const FEWEST_SHARED: u32 = 14;
/// For another order, options are delayed in turn by nothing, by this much, and by twice this much.
const ANOTHER_ORDER: i32 = 64;

/// What the walks of one search have in common.
pub(super) struct Shared<'a, 'b, const N: usize> {
    pub(super) game: &'a dyn PieceGame<N>,
    pub(super) table: Table<'a, N>,
    pub(super) shortcuts: Shortcuts,
    pub(super) kernel: Kernel,
    /// The value of a position with no move.
    pub(super) at_the_end: u32,
    /// The walks end once they have put so many components into the table.
    pub(super) room: u64,
    pub(super) entries: AtomicU64,
    pub(super) is_over: AtomicBool,
    /// The hashes of components that are being searched. They only guide the order of moves.
    pub(super) busy: Busy,
    pub(super) meter: Mutex<&'a mut Meter<'b>>,
}

pub(super) struct Busy(Vec<AtomicU64>);

impl Busy {
    pub(super) fn among(threads: usize) -> Self {
        Self((0..if threads > 1 { BUSY_PLACES } else { 0 }).map(|_| AtomicU64::new(0)).collect())
    }

    /// Where `component` is noted, if anywhere, and as what.
    #[inline(always)]
    fn place<const N: usize>(&self, component: Set<N>) -> Option<(&AtomicU64, u64)> {
        let is_shared = !self.0.is_empty() && component.len() >= FEWEST_SHARED;
        is_shared
            .then(|| component.hash())
            .map(|hash| (&self.0[(hash >> (64 - BUSY_PLACES.ilog2())) as usize], hash))
    }
}

/// A component whose value is not known yet.
#[derive(Clone, Copy)]
struct Open<const N: usize> {
    set: Set<N>,
    possible: PossibleValues,
    weight: u32,
    /// The index of the next such component of the same option, or [`NONE`].
    next: u32,
}

const NONE: u32 = u32::MAX;

/// An option, as far as it is known.
#[derive(Clone, Copy)]
struct Choice {
    /// The xor of the values of the components that are known.
    xor: u32,
    /// The index of its heaviest open component, or [`NONE`].
    first: u32,
    /// The sum of the squares of its open components' weights.
    work: u32,
    /// As [`PieceGame::order`] gives it.
    delay: i32,
}

/// The walk is being left; [`Walk::leaving`] tells why.
struct Leave;

enum Leaving {
    /// The table is full, or another walk has ended.
    Over,
    Failed(Error),
    /// Another walk has decided the component at this depth of the path.
    Decided(usize, PossibleValues),
}

pub(super) struct Walk<'s, 'a, 'b, const N: usize> {
    shared: &'s Shared<'a, 'b, N>,
    /// The components that are being searched, from the first on, each with the value that is asked
    /// about.
    path: Vec<(Set<N>, u32)>,
    /// The options of all components on the path, their open components, and those still to be
    /// tried. Each of the last is its rank above its index, and the next is at the end.
    choices: Vec<Choice>,
    open: Vec<Open<N>>,
    untried: Vec<u64>,
    /// Room for the work on one component: its moves, some of its options, and what the table knows
    /// of their components.
    moves: Vec<Set<N>>,
    batch: Batch<N>,
    found: Vec<PossibleValues>,
    numbers: Vec<u32>,
    delays: Vec<i32>,
    /// What it has not told the others of yet.
    steps: u64,
    entries: u64,
    leaving: Leaving,
}

impl<'s, 'a, 'b, const N: usize> Walk<'s, 'a, 'b, N> {
    pub(super) fn new(shared: &'s Shared<'a, 'b, N>) -> Self {
        let (path, choices, open, untried, moves, batch, found, numbers, delays, steps, entries) =
            Default::default();
        let leaving = Leaving::Over;
        Self {
            shared,
            path,
            choices,
            open,
            untried,
            moves,
            batch,
            found,
            numbers,
            delays,
            steps,
            entries,
            leaving,
        }
    }

    /// Answers as [`AnySearcher::search`](super::searcher::AnySearcher::search) does, or gives
    /// `None` if it had to leave first.
    pub(super) fn run(
        mut self,
        sets: &[Set<N>],
        wanted: Option<u32>,
    ) -> Result<Option<Option<u32>>> {
        // The whole sum counts as the one option of a move.
        self.batch.fill(sets.iter().copied());
        self.batch.owners.fill(0);
        self.look_up(1);
        self.add_choices(1);
        let answer = match wanted {
            Some(wanted) => self.ask(0, wanted),
            None => self.value_of_choice(0).map(Some),
        };
        self.shared.is_over.store(true, Relaxed);
        self.shared.entries.fetch_add(self.entries, Relaxed);
        match (answer, self.leaving) {
            (Err(Leave), Leaving::Failed(error)) => Err(error),
            (answer, _) => locked(&self.shared.meter).spend(self.steps).map(|()| answer.ok()),
        }
    }

    /// Splits the batch's so many options into components, and looks each up. It gives what that
    /// leaves possible for a component that has these options.
    #[inline(always)]
    fn look_up(&mut self, count: usize) -> PossibleValues {
        let Shared { game, table, at_the_end, .. } = *self.shared;
        game.split(&mut self.batch);
        let (sets, owners) = (self.batch.sets(), &self.batch.owners);
        self.steps += STEPS_A_COMPONENT * (N * sets.len().max(count)) as u64;
        sets.clone().for_each(|set| table.prefetch(set));
        refill(&mut self.found, sets.map(|set| table.get(set)));
        refill(&mut self.numbers, self.batch.known[..count].iter().map(|known| known ^ at_the_end));
        for (&owner, found) in owners.iter().zip(&self.found) {
            // Under the misère rule an option has one component at most, which then takes the place
            // of the end.
            let (number, value) = (&mut self.numbers[owner as usize], found.small_value());
            *number = (*number ^ at_the_end ^ value) | value & PossibleValues::NOT_SMALL;
        }
        PossibleValues::besides(&self.numbers)
    }

    /// Adds a choice for each of the options that have just been looked up.
    #[inline(always)]
    fn add_choices(&mut self, count: usize) {
        let (Shared { game, shortcuts, at_the_end, .. }, start) = (self.shared, self.choices.len());
        let choice = |known| Choice { xor: at_the_end ^ known, first: NONE, work: 0, delay: 0 };
        self.choices.extend(self.batch.known[..count].iter().map(choice));
        game.weigh(&self.batch, &mut self.numbers);
        let components = self.batch.sets().zip(&self.batch.owners);
        for (((set, &owner), &weight), &possible) in components.zip(&self.numbers).zip(&self.found)
        {
            let choice = &mut self.choices[start + owner as usize];
            choice.xor ^= at_the_end;
            if let Some(value) = possible.value() {
                choice.xor ^= value;
                continue;
            }
            // The open components of an option are linked from the heaviest to the lightest.
            let (mut before, mut next) = (NONE, choice.first);
            while let Some(other) =
                self.open.get(next as usize).filter(|it| (it.weight, it.set) > (weight, set))
            {
                (before, next) = (next, other.next);
            }
            let link = match self
                .open
                .get(next as usize)
                .filter(|it| it.set == set && shortcuts.cancels)
            {
                Some(equal) => {
                    choice.work -= weight * weight;
                    equal.next
                }
                None => {
                    choice.work += weight * weight;
                    self.open.push(Open { set, possible, weight, next });
                    self.open.len() as u32 - 1
                }
            };
            *self.open.get_mut(before as usize).map_or(&mut choice.first, |it| &mut it.next) = link;
        }
    }

    /// The value of an option, if it is `wanted` or comes to be known on the way to learning that
    /// it is not.
    fn ask(&mut self, choice: usize, wanted: u32) -> Result<Option<u32>, Leave> {
        let first = self.choices[choice].first as usize;
        let Some(&Open { mut next, .. }) = self.open.get(first) else {
            return Ok(Some(self.choices[choice].xor));
        };
        while next != NONE {
            self.choices[choice].xor ^= self.value(next as usize)?;
            next = self.open[next as usize].next;
            self.open[first].next = next;
        }
        let xor = self.choices[choice].xor;
        Ok(self.narrow(first, wanted ^ xor)?.value().map(|value| value ^ xor))
    }

    fn value_of_choice(&mut self, choice: usize) -> Result<u32, Leave> {
        let Choice { mut xor, first: mut next, .. } = self.choices[choice];
        while next != NONE {
            xor ^= self.value(next as usize)?;
            next = self.open[next as usize].next;
        }
        Ok(xor)
    }

    /// The value of an open component.
    fn value(&mut self, component: usize) -> Result<u32, Leave> {
        loop {
            let possible = self.open[component].possible;
            match possible.value() {
                Some(value) => return Ok(value),
                None => self.narrow(component, possible.least())?,
            };
        }
    }

    /// Searches an open component until it is known whether it has the value `wanted`.
    fn narrow(&mut self, index: usize, wanted: u32) -> Result<PossibleValues, Leave> {
        let (Open { set, possible, .. }, Shared { game, table, busy, .. }) =
            (self.open[index], self.shared);
        let mut possible = possible.and(table.get(set));
        if !possible.decides(wanted) {
            possible =
                possible.and(game.look_up(set).map_err(|it| self.leave(Leaving::Failed(it)))?);
        }
        if !possible.decides(wanted) {
            let lengths = (self.choices.len(), self.open.len(), self.untried.len());
            self.path.push((set, wanted));
            let searched = self.shared.kernel.run(
                #[inline(always)]
                || self.search(set, wanted, &mut possible),
            );
            self.path.pop();
            self.entries += u64::from(table.put(set, possible));
            if self.choices.len() > lengths.0 {
                busy.place(set).iter().for_each(|(place, _)| place.store(0, Relaxed));
            }
            self.choices.truncate(lengths.0);
            self.open.truncate(lengths.1);
            self.untried.truncate(lengths.2);
            match (searched, &self.leaving) {
                (Err(Leave), &Leaving::Decided(depth, known)) if depth == self.path.len() => {
                    possible = possible.and(known)
                }
                (searched, _) => searched?,
            }
        }
        self.open[index].possible = possible;
        Ok(possible)
    }

    /// Narrows what is `possible` for `component` by looking at its options.
    #[inline(always)]
    fn search(
        &mut self,
        component: Set<N>,
        wanted: u32,
        possible: &mut PossibleValues,
    ) -> Result<(), Leave> {
        if self.steps >= STEPS_ALONE || self.entries >= self.shared.room {
            self.look_around()?;
        }
        self.moves.clear();
        self.shared.game.moves(component, &mut self.moves);
        let (start, count) = (self.choices.len(), self.moves.len());
        if count == 0 {
            *possible = PossibleValues::exactly(self.shared.at_the_end);
            return Ok(());
        }
        // Every option is looked up before any is searched. Mostly, one of the first few is known
        // to have the value.
        let (first, second) = (count.min(FIRST_TRIED), count.min(2 * FIRST_TRIED));
        for moves in
            [0..first, first..second, second..count].into_iter().filter(|it| !it.is_empty())
        {
            self.batch.fill(self.moves[moves.clone()].iter().map(|&taken| component - taken));
            *possible = possible.and(self.look_up(moves.len()));
            if possible.decides(wanted) {
                return Ok(());
            }
            self.add_choices(moves.len());
        }
        let known =
            self.choices[start..].iter().map(|it| if it.first == NONE { it.xor } else { LARGE });
        *possible = known
            .fold(*possible, PossibleValues::without)
            .and(PossibleValues::at_most(count as u32));
        self.shared
            .busy
            .place(component)
            .iter()
            .for_each(|(place, hash)| place.store(*hash, Relaxed));
        refill(&mut self.delays, repeat_n(0, count));
        self.shared.game.order(component, &self.moves, &mut self.delays);
        self.choices[start..]
            .iter_mut()
            .zip(&self.delays)
            .for_each(|(choice, &delay)| choice.delay = delay);
        if wanted >= LARGE && !possible.decides(wanted) {
            // Large values have no bits of their own, so this one is found by its definition.
            let values = (start..start + count).map(|choice| self.value_of_choice(choice));
            let mut values = values.collect::<Result<Vec<_>, _>>()?;
            values.sort_unstable();
            *possible = PossibleValues::exactly(
                values.into_iter().fold(0, |mex, value| mex + u32::from(value == mex)),
            );
        }
        while !possible.decides(wanted) {
            let sought = if possible.is_at_most(wanted) { possible.least() } else { wanted };
            let from = self.rank(start, sought);
            while possible.contains(sought) && !possible.decides(wanted) {
                *possible = match self.next_choice(from) {
                    Some(choice) => {
                        self.ask(choice, sought)?.map_or(*possible, |value| possible.without(value))
                    }
                    // No option has that value, so the component has none above it.
                    None => {
                        *possible = possible.and(PossibleValues::at_most(sought));
                        break;
                    }
                };
            }
            self.untried.truncate(from);
        }
        Ok(())
    }

    /// Lists those of the choices from `start` on that may have the value `sought`, and gives where
    /// that list starts.
    #[inline(always)]
    fn rank(&mut self, start: usize, sought: u32) -> usize {
        let from = self.untried.len();
        for (index, choice) in self.choices.iter().enumerate().skip(start) {
            let Some(component) = self.open.get(choice.first as usize) else { continue };
            if component.next != NONE || component.possible.contains(sought ^ choice.xor) {
                // The bits of a floating-point number rise with its logarithm, by 1024 for each
                // doubling here.
                let work = ((choice.work as f32 + 1.0).to_bits() >> 13) as i32;
                let earlier = if component.next == NONE {
                    component.possible.promise(sought ^ choice.xor)
                } else {
                    0
                };
                let order = if self.shared.shortcuts.is_reordered {
                    (index - start) as i32 % 3 * ANOTHER_ORDER
                } else {
                    0
                };
                self.untried.push(
                    ((work + choice.delay - earlier + order).max(0) as u64) << 32 | index as u64,
                );
            }
        }
        self.untried[from..].sort_unstable();
        self.untried[from..].reverse();
        from
    }

    /// Takes the next of the choices that are listed from `from` on: the best that no other thread
    /// is searching, or else the best.
    #[inline(always)]
    fn next_choice(&mut self, from: usize) -> Option<usize> {
        let is_free = |&choice: &u64| {
            let component = self.open[self.choices[choice as u32 as usize].first as usize].set;
            self.shared
                .busy
                .place(component)
                .is_none_or(|(place, hash)| place.load(Relaxed) != hash)
        };
        let untried = &self.untried[from..];
        let next = untried.iter().rposition(is_free).or(untried.len().checked_sub(1))?;
        Some(self.untried.remove(from + next) as u32 as usize)
    }

    #[cold]
    fn leave(&mut self, leaving: Leaving) -> Leave {
        self.leaving = leaving;
        Leave
    }

    /// Reports its work, and leaves if the search is over or another walk has decided a component
    /// on its path.
    #[cold]
    fn look_around(&mut self) -> Result<(), Leave> {
        let (shared, steps, entries) =
            (self.shared, std::mem::take(&mut self.steps), std::mem::take(&mut self.entries));
        let is_full = shared.entries.fetch_add(entries, Relaxed) + entries >= shared.room;
        locked(&shared.meter).spend(steps).map_err(|error| self.leave(Leaving::Failed(error)))?;
        if is_full || shared.is_over.load(Relaxed) {
            return Err(self.leave(Leaving::Over));
        }
        let known =
            self.path.iter().map(|&(component, wanted)| (shared.table.get(component), wanted));
        match known.enumerate().find(|(_, (known, wanted))| known.decides(*wanted)) {
            Some((depth, (known, _))) => Err(self.leave(Leaving::Decided(depth, known))),
            None => Ok(()),
        }
    }
}

#[inline(always)]
fn refill<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) {
    list.clear();
    list.extend(items);
}
