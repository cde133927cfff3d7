//! The fast search, for games in which a move takes pieces away: those on a grid, and those on a
//! graph.
//!
//! A position is a [`Set`] of up to 256 pieces. It falls into *components* that no move joins, and
//! under the normal rule its value is the xor of theirs. Play always ends, so this search need not
//! remember everything, nor look for cycles.
//!
//! | file | job |
//! | --- | --- |
//! | `walk.rs` | decides whether a component has a value, by searching as few options as it can |
//! | `possible.rs`, `transposition.rs` | what is known of a component; the transposition table that keeps it |
//! | `searcher.rs` | the threads, and the growth of the table |
//! | `listed.rs` | the [`PieceGame`] of any list of moves; a grid has a faster one for boards of up to 64 cells |
//! | `oracle.rs` | answers for a family's own positions and moves |

mod listed;
mod oracle;
mod possible;
mod searcher;
mod set;
mod transposition;
mod walk;

pub(crate) use self::listed::Moves;
pub(crate) use self::oracle::{OfPieces, Plan, Planner, Searched};
pub(crate) use self::possible::PossibleValues;
pub(crate) use self::searcher::{listed_searcher, searcher};
pub(crate) use self::set::Set;
use crate::error::Result;
use crate::rules::Rule;
use crate::system::job::Job;

/// The most pieces of a component.
pub(crate) const MOST_PIECES: usize = 256;
/// A set that can hold so many.
pub(crate) type Widest = Set<{ MOST_PIECES / 64 }>;

/// So many of a component's moves are looked up before the others.
pub(crate) const FIRST_TRIED: usize = 8;

/// Some positions, which a [`PieceGame`] splits into their components in place.
///
/// The arrays are longer than what they hold, by at least [`SPARE`](Self::SPARE), so that vectors
/// can pass the end.
#[derive(Default)]
pub(crate) struct Batch<const N: usize> {
    /// The words of the positions; and after splitting, the canonical forms of all their
    /// components, of which none is empty.
    pub(crate) sets: Vec<[u64; N]>,
    /// For each of the sets, the index of the position that it came from.
    pub(crate) owners: Vec<u32>,
    /// How many sets there are.
    pub(crate) len: usize,
    /// For each position, the xor of the values of the components that splitting has left out,
    /// since it knows them.
    pub(crate) known: Vec<u32>,
}

impl<const N: usize> Batch<N> {
    pub(crate) const SPARE: usize = 16;

    #[inline(always)]
    fn fill(&mut self, sets: impl ExactSizeIterator<Item = Set<N>>) {
        self.len = sets.len();
        self.make_room();
        for (index, ((place, owner), set)) in
            self.sets.iter_mut().zip(&mut self.owners).zip(sets).enumerate()
        {
            (*place, *owner, self.known[index]) = (set.0, index as u32, 0);
        }
    }

    /// Restores the spare room after the sets have grown.
    #[inline(always)]
    pub(crate) fn make_room(&mut self) {
        if self.sets.len() < self.len + Self::SPARE {
            let len = 2 * self.len + Self::SPARE;
            self.sets.resize(len, [0; N]);
            self.owners.resize(len, 0);
            self.known.resize(len, 0);
        }
    }

    #[inline(always)]
    pub(crate) fn sets(&self) -> impl ExactSizeIterator<Item = Set<N>> + Clone {
        self.sets[..self.len].iter().copied().map(Set)
    }
}

/// The rules of a game on up to `64 * N` pieces, as the search needs them.
pub(crate) trait PieceGame<const N: usize>: Send + Sync {
    /// Adds the pieces that each legal move takes from `component`. The [first few](FIRST_TRIED)
    /// should be those that most likely leave small components.
    fn moves(&self, component: Set<N>, moves: &mut Vec<Set<N>>);

    /// Splits each set of the batch into its components, in any order.
    fn split(&self, batch: &mut Batch<N>);

    /// Sets `weights` to a number for each of the batch's components that grows with the work of
    /// searching it.
    fn weigh(&self, batch: &Batch<N>, weights: &mut Vec<u32>);

    /// Sets `delays` to how much later each of the `moves` from `component` should be tried. A
    /// delay of 1024 counts as much as twice the work.
    fn order(&self, component: Set<N>, moves: &[Set<N>], delays: &mut [i32]);

    /// What stored tables say of `component`. It is asked only before the component is searched.
    fn look_up(&self, _component: Set<N>) -> Result<PossibleValues> {
        Ok(PossibleValues::ANY)
    }
}

/// Which reductions and shortcuts a search takes. None changes an answer, and the tests try each
/// alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shortcuts {
    /// A position is split into its components.
    pub(crate) splits: bool,
    /// Two equal components are left out, since their values cancel.
    pub(crate) cancels: bool,
    /// A component that is just one move, a *star*, is known to have the value 1.
    pub(crate) counts_stars: bool,
    /// Pieces that no move takes are dropped.
    pub(crate) drops_idle: bool,
    /// In Cram, of the pieces that have the same single neighbour all but one are dropped.
    pub(crate) drops_twins: bool,
    /// A component is moved into the corner.
    pub(crate) shifts: bool,
    /// A component is replaced by the least of its mirror images.
    pub(crate) turns: bool,
    /// A component has the value 0 if the second player can answer each move by its mirror image.
    pub(crate) mirrors: bool,
    /// Moves are tried in another order.
    pub(crate) is_reordered: bool,
}

impl Shortcuts {
    /// All of them, unless the job asks for a [second opinion](Job::second_opinion).
    pub(crate) fn of(job: &Job<'_>) -> Self {
        let is_first = !job.is_second_opinion;
        Self {
            splits: true,
            cancels: true,
            counts_stars: true,
            drops_idle: true,
            drops_twins: true,
            shifts: true,
            turns: is_first,
            mirrors: is_first,
            is_reordered: !is_first,
        }
    }

    /// Those of them that hold under `rule`. Misère values do not add, and mirroring loses there.
    pub(crate) fn under(self, rule: Rule) -> Self {
        match rule {
            Rule::Normal => self,
            Rule::Misere => {
                Self { splits: false, cancels: false, counts_stars: false, mirrors: false, ..self }
            }
        }
    }
}
