//! A board cut into parts, which can be solved one at a time.
//!
//! The highest cells of the key, in whole orbits, are the *top cells*, and a key's pieces on them
//! are its *top*. A *part* is all canonical keys that have one top:
//!
//! ```text
//!   packed number:   | top | rest of the key | place in the block |
//! ```
//!
//! A symmetry keeps the top cells among themselves, so the top of a canonical key is canonical too.
//! A part is one range of keys, and so one stretch of the finished file. It *needs* the parts that
//! its moves reach by taking top cells, and those have lower tops.

use std::ops::Range;

use super::footprint::{Footprint, MOST_TOP_CELLS};
use super::index::{Extent, index_len};
use super::layout::{Layout, chosen_order};
use super::{Fields, PACKED_BYTES, PACKED_CELLS, key_count};
use crate::games::grid::board::Board;
use crate::games::grid::game::Game;
use crate::games::grid::shape::Shape;

/// Solving a part's own moves and packing it take about as long as this many of its needs.
pub(super) const OWN_WORK: u64 = SOLVING_WORK + PACKING_WORK;
pub(super) const SOLVING_WORK: u64 = 3;
pub(super) const PACKING_WORK: u64 = 2;

/// A choice of top cells. With none, the whole board is one part, whose top is 0.
pub(crate) struct Cut {
    pub(in crate::games::grid) game: Game,
    pub(super) layout: Layout,
    top_cells: u32,
    /// The other cells of the key.
    low_cells: u32,
    /// Every set of top cells that some move takes.
    taken: Vec<u64>,
}

impl Cut {
    /// Gives `None` unless that many top cells are whole orbits.
    pub(crate) fn new(game: &Game, top_cells: u32) -> Option<Self> {
        let shape = game.shape();
        let layout = Layout::new(shape, &chosen_order(shape))?;
        let low_cells = key_count(shape).ilog2().checked_sub(top_cells)?;
        let low = (1 << low_cells) - 1;
        if top_cells > MOST_TOP_CELLS || layout.keys.of(low).iter().any(|&image| image != low) {
            return None;
        }
        let mut cut = Self { game: game.clone(), layout, top_cells, low_cells, taken: Vec::new() };
        let mut taken: Vec<_> = cut.moves().map(|mask| cut.top_of(mask >> PACKED_CELLS)).collect();
        taken.retain(|&cells| cells != 0);
        taken.sort_unstable();
        taken.dedup();
        cut.taken = taken;
        Some(cut)
    }

    pub(crate) fn whole(game: &Game) -> Self {
        Self::new(game, 0).expect("the chosen block is made of whole orbits")
    }

    /// Every cut of a board, from the whole board to the smallest parts.
    pub(crate) fn all(game: &Game) -> impl Iterator<Item = Self> {
        (0..=MOST_TOP_CELLS).filter_map(move |top_cells| Self::new(game, top_cells))
    }

    pub(crate) fn shape(&self) -> Shape {
        self.layout.shape
    }

    /// The order of the cells, as a header records it.
    pub(in crate::games::grid) fn fields(&self) -> Fields {
        Fields::new(&chosen_order(self.shape()))
    }

    pub(crate) fn top_cells(&self) -> u32 {
        self.top_cells
    }

    /// The tops of the parts, ascending.
    pub(crate) fn parts(&self) -> impl Iterator<Item = u64> {
        (0..1 << self.top_cells).filter(|&top| self.is_part(top))
    }

    pub(crate) fn is_part(&self, top: u64) -> bool {
        top >> self.top_cells == 0 && self.part_of(top) == top
    }

    /// The parts that this one needs, ascending.
    pub(crate) fn needs(&self, top: u64) -> Vec<u64> {
        let mut needs: Vec<_> =
            self.taken.iter().filter_map(|&taken| self.reached(top, taken)).collect();
        needs.sort_unstable();
        needs.dedup();
        needs
    }

    /// The first part past `after` that needs this one, if any does.
    pub(super) fn next_to_need(&self, top: u64, after: u64) -> Option<u64> {
        let free = self.taken.iter().filter(|&&taken| top & taken == 0);
        free.map(|taken| self.part_of(top + taken)).filter(|&later| later > after).min()
    }

    /// The part that is reached by taking these top cells, if they all have pieces.
    pub(super) fn reached(&self, top: u64, taken: u64) -> Option<u64> {
        (top & taken == taken).then(|| self.part_of(top - taken))
    }

    /// The least image of a top.
    fn part_of(&self, top: u64) -> u64 {
        self.top_of(self.layout.keys.of(top << self.low_cells).into_iter().fold(u64::MAX, u64::min))
    }

    pub(super) fn top_of(&self, key: u64) -> u64 {
        key >> self.low_cells
    }

    /// The keys that have this top, canonical or not.
    pub(in crate::games::grid) fn keys(&self, top: u64) -> Range<u64> {
        top << self.low_cells..(top + 1) << self.low_cells
    }

    /// The keys of a part, ascending.
    pub(super) fn canonical_keys(&self, top: u64) -> impl Iterator<Item = u64> {
        self.keys(top).filter(|&key| self.layout.class_size(key).is_some())
    }

    /// Where the frames of a part lie, if they are end to end and have these lengths by key.
    pub(in crate::games::grid) fn extents(&self, top: u64, lens: &[u16]) -> Vec<Extent> {
        let (first, mut end) = (self.keys(top).start, 0);
        let extent = |key| {
            let (start, len) = (end, lens[(key - first) as usize]);
            end += u64::from(len);
            Extent { key, start, len }
        };
        self.canonical_keys(top).map(extent).collect()
    }

    /// The cells of every move, as packed numbers.
    pub(super) fn moves(&self) -> impl Iterator<Item = u64> {
        self.game.masks(Board::full(self.shape())).map(|mask| self.layout.from_board.of(mask)[0])
    }

    /// How many positions of the board a part decides.
    pub(crate) fn positions(&self, top: u64) -> u64 {
        let images = self.layout.class_size(top << self.low_cells).unwrap_or(0);
        images * (self.shape().positions() >> self.top_cells)
    }

    /// What solving a part costs, in the units of a [`Gauge`](crate::system::job::Gauge).
    pub(crate) fn work(&self, top: u64) -> u64 {
        self.positions(top) * (OWN_WORK + self.needs(top).len() as u64)
    }

    /// The most canonical keys that a part has.
    pub(super) fn most_blocks(&self) -> u64 {
        self.layout.class_count().min(1 << self.low_cells)
    }

    /// The memory that solving any one part takes.
    pub(crate) fn footprint(&self) -> Footprint {
        Footprint::new(self.shape(), self.top_cells, self.layout.class_count())
    }

    /// The bytes of the table's payload, and of the largest part. Both are guesses, and no bounds.
    pub(crate) fn expected_bytes(&self) -> (u64, u64) {
        /// The large boards measured pack to between a thirteenth and a seventh of their blocks.
        const FRAME_BYTES: u64 = PACKED_BYTES as u64 / 7;
        let classes = self.layout.class_count();
        (classes * FRAME_BYTES + index_len(self.shape()), self.most_blocks() * FRAME_BYTES)
    }
}
