//! The fastest form of the search, for boards of up to 64 cells whose moves are alike everywhere.
//!
//! A position is one word, with a bit for each cell. The board stands upright, so that its rows are
//! the shorter side and have at most 8 cells. With a width of 4:
//!
//! ```text
//!  0  1  2  3      A shift by 1 moves every piece a cell to the right, and a shift by 4 a cell down.
//!  4  5  6  7      So a few shifts find all neighbours at once, and repeating that floods a component.
//!  8  9 10 11      Reversing the bits is a half turn.
//! ```
//!
//! The options of a component are reduced, split and turned side by side, in loops without a branch
//! that the compiler turns into the kernel's vector instructions. Lanes past the end hold nonsense,
//! so no such loop may panic on any word.

use std::array;
use std::sync::Arc;

use crate::error::Result;
use crate::games::grid::{Board, Shape, Table};
use crate::oracle::{Measure, Outcome};
use crate::search::components::{Batch, FIRST_TRIED, PieceGame, PossibleValues, Set, Shortcuts};
use crate::system::kernel::Kernel;

/// So many sets are split side by side.
const LANES: usize = 8;
type Lanes = [u64; LANES];
/// Only a component in a square of at least this side is also laid on its side. Others are seldom
/// met in both ways.
const LEAST_TRANSPOSED: u64 = 6;

/// The sides of a cell, as [`Bitboard::beside`] lists them.
const RIGHT: usize = 0;
const LEFT: usize = 1;
const BELOW: usize = 2;
const ABOVE: usize = 3;

/// What a move takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Takes {
    /// n neighbours in a row or a column, if bit n - 1 is set.
    Lines(u64),
    /// A piece, and whichever of its four neighbours are there.
    Neighbours,
}

const DOMINOES: Takes = Takes::Lines(0b10);

pub(super) struct Bitboard {
    takes: Takes,
    /// Stored tables of the same game.
    tables: Arc<[Table]>,
    shortcuts: Shortcuts,
    kernel: Kernel,
    /// The cells of a row, which are at most 8.
    width: u32,
    /// The cells that are not in the first column.
    has_left: u64,
    /// Pairs of columns that a mirror exchanges: the cells of the left one, and their distance.
    mirrored: [(u64, u32); 4],
    /// The fewest pieces that a move takes.
    fewest: u32,
}

impl Bitboard {
    pub(super) fn new(
        takes: Takes,
        width: u32,
        tables: Arc<[Table]>,
        shortcuts: Shortcuts,
        kernel: Kernel,
    ) -> Self {
        let first_column = (0..64).step_by(width as usize).map(|cell| 1 << cell).sum::<u64>();
        let whole_rows = u64::MAX >> (64 % width);
        let mirrored = array::from_fn(|left| match left as u32 {
            left if left < width / 2 => ((first_column & whole_rows) << left, width - 1 - 2 * left),
            _ => (0, 0),
        });
        let fewest =
            if let Takes::Lines(lengths) = takes { lengths.trailing_zeros() + 1 } else { 1 };
        Self { takes, tables, shortcuts, kernel, width, has_left: !first_column, mirrored, fewest }
    }

    /// The cells to the right of, to the left of, below and above those of `set`.
    #[inline(always)]
    fn beside(&self, set: u64) -> [u64; 4] {
        [set << 1 & self.has_left, (set & self.has_left) >> 1, set << self.width, set >> self.width]
    }

    #[inline(always)]
    fn around(&self, set: u64) -> u64 {
        let [right, left, below, above] = self.beside(set);
        (right | left) | (below | above)
    }

    /// Passes `visit` the pieces that each move needs, and those that it takes.
    #[inline(always)]
    fn each_move(&self, set: u64, mut visit: impl FnMut(u64, u64)) {
        let Takes::Lines(lengths) = self.takes else {
            return Set([set]).each(|cell| visit(1 << cell, 1 << cell | self.around(1 << cell)));
        };
        if lengths & 1 == 1 {
            Set([set]).each(|cell| visit(1 << cell, 1 << cell));
        }
        for (step, may_follow) in [(1, self.has_left), (self.width, u64::MAX)] {
            // The first cells of the lines of one length, and such a line that starts at cell 0.
            let (mut starts, mut line, mut longer) = (set, 1u64, lengths >> 1);
            while longer != 0 && starts != 0 {
                starts = set & (starts & may_follow) >> step;
                line |= line << step;
                if longer & 1 == 1 {
                    Set([starts]).each(|cell| visit(line << cell, line << cell));
                }
                longer >>= 1;
            }
        }
    }

    /// Takes the pieces that cannot matter out of each set.
    #[inline(always)]
    fn reduce(&self, sets: &mut Lanes) {
        if self.takes == DOMINOES && self.shortcuts.drops_twins {
            for set in sets.iter_mut() {
                let (leaves, mut served) = (self.leaves(*set), 0);
                // A piece keeps the first of its leaves in this order of sides.
                for (side, back) in [(RIGHT, LEFT), (LEFT, RIGHT), (BELOW, ABOVE), (ABOVE, BELOW)] {
                    let spare = self.beside(served)[side] & leaves;
                    served |= self.beside(leaves)[back] & *set;
                    *set &= !spare;
                }
            }
        }
        match self.fewest {
            _ if !self.shortcuts.drops_idle => {}
            1 => {}
            2 => sets.iter_mut().for_each(|set| *set &= self.around(*set)),
            _ => sets.iter_mut().for_each(|set| {
                let mut taken = 0;
                self.each_move(*set, |needs, _| taken |= needs);
                *set = taken;
            }),
        }
    }

    /// The *leaves*, which are the pieces that have exactly one neighbour.
    #[inline(always)]
    fn leaves(&self, set: u64) -> u64 {
        let [a, b, c, d] = self.beside(set);
        set & (a ^ b ^ c ^ d) & !(a & b | c & d)
    }

    /// Takes the components that are just one move out of each set, and gives their pieces. They
    /// are the most common components.
    #[inline(always)]
    fn take_stars(&self, sets: &mut Lanes) -> Lanes {
        let stars = match self.fewest {
            _ if !self.shortcuts.counts_stars => [0; LANES],
            1 => each(
                *sets,
                #[inline(always)]
                |set| set & !self.around(set),
            ),
            2 => each(
                *sets,
                #[inline(always)]
                |set| self.leaves(set) & self.around(self.leaves(set)),
            ),
            _ => [0; LANES],
        };
        sets.iter_mut().zip(stars).for_each(|(set, stars)| *set ^= stars);
        stars
    }

    /// The component of each set's first piece.
    #[inline(always)]
    fn first_components<const L: usize>(&self, sets: &[u64; L]) -> [u64; L] {
        let mut components = each(*sets, |set| set & set.wrapping_neg());
        loop {
            let mut grown = 0;
            for (component, &set) in components.iter_mut().zip(sets) {
                // The first piece is in the top row, so most steps go down.
                let step = |mut component: u64, sides: [usize; 4]| {
                    sides
                        .into_iter()
                        .for_each(|side| component |= self.beside(component)[side] & set);
                    component
                };
                *component = step(
                    step(*component, [BELOW, RIGHT, BELOW, LEFT]),
                    [BELOW, RIGHT, ABOVE, LEFT],
                );
                grown |= self.around(*component) & set & !*component;
            }
            if grown == 0 {
                return components;
            }
        }
    }

    /// Leaves only the first component of each of the `L` sets from `start` on, and adds what is
    /// left of them to the end. It gives how many sets it has had.
    #[inline(always)]
    fn separate<const L: usize>(&self, batch: &mut Batch<1>, start: usize) -> usize {
        batch.make_room();
        let (count, mut len) = ((batch.len - start).min(L), batch.len);
        let (sets, owners) = (batch.sets.as_flattened_mut(), &mut batch.owners[..]);
        let own: &mut [u64; L] = sets[start..].first_chunk_mut().expect("a batch has spare room");
        let whole: [u64; L] = array::from_fn(|lane| if lane < count { own[lane] } else { 0 });
        let found = self.first_components(&whole);
        *own = found;
        for lane in 0..L {
            (sets[len], owners[len]) = (whole[lane] ^ found[lane], owners[start + lane]);
            len += usize::from(whole[lane] != found[lane]);
        }
        batch.len = len;
        count
    }

    /// The row of a cell. A product does for the division, which vectors lack.
    #[inline(always)]
    fn row_of(&self, cell: u64) -> u64 {
        (cell as u32 as u64 * u64::from(1024u32.div_ceil(self.width))) >> 10
    }

    /// `set` moved into the corner, and the last cell and last column of the box around it.
    #[inline(always)]
    fn shifted(&self, set: u64) -> (u64, u64, u64) {
        let width = u64::from(self.width);
        let mut columns = set;
        for rows in [16, 8, 4, 2, 1] {
            columns |= columns.unbounded_shr(rows * self.width);
        }
        // With a width of 1, so few steps may miss the only column.
        let columns = columns & ((1 << width) - 1) | u64::from(width == 1);
        let ends = |bits: u64| {
            (
                u64::from(bits.trailing_zeros()),
                63u64.wrapping_sub(bits.reverse_bits().trailing_zeros().into()) & 63,
            )
        };
        let ((left, right), (first, last)) = (ends(columns), ends(set));
        let start = |cell: u64| self.row_of(cell) as u32 as u64 * width;
        let corner = start(first) + left;
        (set >> (corner & 63), (start(last) + right).wrapping_sub(corner), right.wrapping_sub(left))
    }

    /// The least of the four mirror images of a set in the corner, and whether a half turn leaves
    /// it as it is.
    #[inline(always)]
    fn least_image(&self, (set, last_cell, last_column): (u64, u64, u64)) -> (u64, bool) {
        let half_turn = |set: u64| set.reverse_bits() >> (63u64.wrapping_sub(last_cell) & 63);
        let mut mirrored = set;
        for (left, distance) in self.mirrored {
            let differ = (mirrored ^ mirrored >> distance) & left;
            mirrored ^= differ | differ << distance;
        }
        let mirrored = mirrored >> (u64::from(self.width - 1).wrapping_sub(last_column) & 63);
        (set.min(half_turn(set)).min(mirrored.min(half_turn(mirrored))), set == half_turn(set))
    }

    /// A set in the corner with its rows and columns exchanged. It has no more rows than the width.
    fn transposed(&self, set: u64) -> u64 {
        let row = (1 << self.width) - 1;
        let mut square = (0..self.width)
            .fold(0, |square, at| square | (set >> (at * self.width) & row) << (8 * at));
        for (cells, distance) in
            [(0x00aa_00aa_00aa_00aa, 7), (0x0000_cccc_0000_cccc, 14), (0x0000_0000_f0f0_f0f0, 28)]
        {
            let differ = (square ^ square >> distance) & cells;
            square ^= differ | differ << distance;
        }
        (0..self.width).fold(0, |set, at| set | (square >> (8 * at) & row) << (at * self.width))
    }

    /// Whether the second player can answer each move by its image under a half turn, and so wins.
    /// `set` is in the corner, and is its own image.
    #[cold]
    fn is_mirrored(&self, set: u64) -> bool {
        let (last_cell, mut is_safe) = (self.shifted(set).1, true);
        self.each_move(set, |needs, takes| {
            is_safe &= needs.reverse_bits() >> (63 - last_cell) & takes == 0
        });
        is_safe
    }

    #[inline(always)]
    fn split_inline(&self, batch: &mut Batch<1>) {
        let chunks = batch
            .sets
            .as_flattened_mut()
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(batch.owners.as_chunks::<LANES>().0);
        for (index, (sets, owners)) in chunks.take(batch.len.div_ceil(LANES)).enumerate() {
            self.reduce(sets);
            for (stars, &owner) in
                self.take_stars(sets).into_iter().zip(owners).take(batch.len - index * LANES)
            {
                batch.known[owner as usize] ^= stars.count_ones() >> (self.fewest - 1) & 1;
            }
        }
        let mut done = 0;
        while self.shortcuts.splits && done < batch.len {
            done += match batch.len - done > LANES / 2 {
                true => self.separate::<LANES>(batch, done),
                false => self.separate::<{ LANES / 2 }>(batch, done),
            };
        }
        batch.make_room();
        self.make_canonical(batch);
    }

    /// Puts each component into its canonical form, and leaves out those that are empty or are
    /// known to have the value 0.
    #[inline(always)]
    fn make_canonical(&self, Batch { sets, owners, len, .. }: &mut Batch<1>) {
        /// The marks of the few components that need a closer look.
        const IS_SQUARE: u64 = 1;
        const IS_OWN_IMAGE: u64 = 2;
        let (Shortcuts { shifts, turns, mirrors, .. }, width) =
            (self.shortcuts, u64::from(self.width));
        let (sets, mut kept) = (sets.as_flattened_mut(), 0);
        for start in (0..*len).step_by(LANES / 2) {
            let mut own: [u64; LANES / 2] =
                *sets[start..].first_chunk().expect("a batch has spare room");
            let mut marks = [0; LANES / 2];
            for (set, mark) in own.iter_mut().zip(&mut marks) {
                let boxed @ (shifted, last_cell, last_column) = self.shifted(*set);
                let (image, is_own_image) = self.least_image(boxed);
                let is_square = (last_cell == last_column as u32 as u64 * (width + 1))
                    & (last_column >= LEAST_TRANSPOSED - 1);
                // A small component is looked up sooner than its mirroring is tried.
                let is_tall = last_cell > 3 * width;
                *mark = (u64::from(is_square & turns) * IS_SQUARE)
                    | (u64::from(is_own_image & is_tall & mirrors) * IS_OWN_IMAGE);
                *set = if turns {
                    image
                } else if shifts {
                    shifted
                } else {
                    *set
                };
            }
            for lane in 0..(*len - start).min(LANES / 2) {
                let mut set = own[lane];
                if marks[lane] != 0 && set != 0 {
                    if marks[lane] & IS_OWN_IMAGE != 0 && self.is_mirrored(self.shifted(set).0) {
                        continue;
                    }
                    if marks[lane] & IS_SQUARE != 0 {
                        set = set.min(self.least_image(self.shifted(self.transposed(set))).0);
                    }
                }
                (sets[kept], owners[kept]) = (set, owners[start + lane]);
                kept += usize::from(set != 0);
            }
        }
        *len = kept;
    }

    /// A component is soonest decided once it is cut in two halves. So a move comes early if it is
    /// near the middle, lies across the board, leaves a narrow neck there, and leaves few pieces
    /// outside blocks of 2×2. The weights were fitted to the count of look-ups on small boards of
    /// Cram.
    #[inline(always)]
    fn order_inline(&self, component: u64, moves: &[Set<1>], delays: &mut [i32]) {
        let (width, pieces) = (u64::from(self.width), component.count_ones() as i32);
        // The place of a move matters more in a large component.
        let large = (pieces - 22).max(0);
        // Places are in 32nds of a cell.
        let place = |cell: u64| {
            [self.row_of(cell), cell - self.row_of(cell) * width].map(|it| 32 * it as i32)
        };
        let mut sums = [0, 0];
        Set([component])
            .each(|cell| sums = array::from_fn(|axis| sums[axis] + place(cell as u64)[axis]));
        for (&Set([taken]), delay) in moves.iter().zip(delays) {
            let (first, last) = (u64::from(taken.trailing_zeros()), u64::from(taken.ilog2()));
            let [down, across] = array::from_fn(|axis| {
                (place(first)[axis] + place(last)[axis]) / 2 - sums[axis] / pieces
            });
            let (left, top, bottom) = (component & !taken, self.row_of(first), self.row_of(last));
            // The pieces that have one above them, and how many of those are in a row.
            let joined = left & left << width;
            let joins = |row: u64| {
                (joined.unbounded_shr((row * width) as u32) & ((1 << width) - 1)).count_ones()
                    as i32
            };
            let neck = joins(top).min(joins(top + 1)).min(joins(bottom + 1));
            // The last piece of each block of 2×2, and the pieces that are in no such block.
            let blocks = joined & self.beside(joined)[RIGHT];
            let loose = left & !(blocks | blocks >> 1 | (blocks | blocks >> 1) >> width);
            let count = |set: u64| set.count_ones() as i32;
            *delay = (48 + large) * down.abs() / 8
                + 6 * across.abs()
                + 3 * large * neck
                + 130 * i32::from(neck == 0)
                - 108 * i32::from(top == bottom)
                - 79 * count(blocks)
                - 74 * count(self.around(taken) & left)
                + 84 * count(loose)
                + 48 * count(joined);
        }
    }

    /// Of the dominoes, which come as those in a row and then those in a column, puts the middle
    /// ones of both sorts first.
    #[inline(always)]
    fn middle_first(&self, component: u64, dominoes: &mut [Set<1>]) {
        let (all, in_rows) =
            (dominoes.len(), (component & self.beside(component)[RIGHT]).count_ones() as usize);
        let from_columns = (FIRST_TRIED / 2 + 1).min(all - in_rows);
        let from_rows = (FIRST_TRIED - from_columns).min(in_rows);
        (0..from_rows).for_each(|index| dominoes.swap(index, (in_rows - from_rows) / 2 + index));
        (0..from_columns).for_each(|index| {
            dominoes.swap(from_rows + index, (in_rows + all - from_columns) / 2 + index)
        });
    }
}

#[inline(always)]
fn each<const L: usize>(mut sets: [u64; L], change: impl Fn(u64) -> u64) -> [u64; L] {
    sets.iter_mut().for_each(|set| *set = change(*set));
    sets
}

impl PieceGame<1> for Bitboard {
    fn moves(&self, Set([component]): Set<1>, moves: &mut Vec<Set<1>>) {
        self.kernel.run(
            #[inline(always)]
            || {
                self.each_move(
                    component,
                    #[inline(always)]
                    |_, takes| moves.push(Set([component & takes])),
                );
                if self.takes == DOMINOES && moves.len() > FIRST_TRIED {
                    self.middle_first(component, moves);
                }
            },
        )
    }

    fn split(&self, batch: &mut Batch<1>) {
        self.kernel.run(
            #[inline(always)]
            || self.split_inline(batch),
        )
    }

    /// The weight of a component grows with its pairs of neighbours, and faster the more tightly
    /// its pieces are packed.
    fn weigh(&self, batch: &Batch<1>, weights: &mut Vec<u32>) {
        weights.clear();
        self.kernel.run(
            #[inline(always)]
            || {
                for Set([set]) in batch.sets() {
                    let pairs = (set & self.beside(set)[RIGHT]).count_ones()
                        + (set & self.beside(set)[BELOW]).count_ones();
                    weights.push((5 * pairs).saturating_sub(set.count_ones()).max(1));
                }
            },
        )
    }

    fn order(&self, Set([component]): Set<1>, moves: &[Set<1>], delays: &mut [i32]) {
        self.kernel.run(
            #[inline(always)]
            || self.order_inline(component, moves, delays),
        )
    }

    fn look_up(&self, Set([component]): Set<1>) -> Result<PossibleValues> {
        if self.tables.is_empty() {
            return Ok(PossibleValues::ANY);
        }
        let ((set, last_cell, last_column), width) = (self.shifted(component), self.width);
        let (rows, columns) = (self.row_of(last_cell) as u32 + 1, last_column as u32 + 1);
        let fits = |table: &&Table| {
            let (own_rows, own_columns) = table.game().shape().sides();
            rows.min(columns) <= own_rows.min(own_columns)
                && rows.max(columns) <= own_rows.max(own_columns)
        };
        let Some(table) = self.tables.iter().find(fits) else { return Ok(PossibleValues::ANY) };
        let number = (0..rows)
            .map(|row| (set >> (row * width) & ((1 << columns) - 1)) << (row * columns))
            .sum();
        let board = Board::new(Shape::new(rows, columns)?, number)?;
        Ok(match table.game().measure() {
            Measure::Value => PossibleValues::exactly(table.measure(board)?.into()),
            _ if table.outcome(board)? == Outcome::Losing => PossibleValues::exactly(0),
            _ => PossibleValues::ANY.without(0),
        })
    }
}
