//! The proof of a packed table. Each of its blocks is one span.
//!
//! Every stored bit is checked against the stored bits that its moves lead to, in whichever image
//! those are kept. They have lower packed numbers, so the induction of the raw proof holds. A block
//! whose key is symmetric stores some positions twice or more. Each copy is checked by itself, so
//! if two disagree, one of them is found wrong.
//!
//! A table that does not fit in memory is proved in parts, each of which is the keys that agree on
//! their top cells. The proof chooses its own, whatever the table was solved in.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::rules::{Finding, SPAN_WORDS, check_spans, compare, mark_ends};
use super::symmetry::{Permutation, Views};
use crate::error::Result;
use crate::games::grid::game::Game;
use crate::games::grid::packed::footprint::{Footprint, MOST_TOP_CELLS};
use crate::games::grid::packed::frame::{Frames, Unpacked, expand};
use crate::games::grid::packed::index::{Extent, Index, RECORD_KEYS};
use crate::games::grid::packed::{Fields, PACKED_BYTES, PACKED_CELLS, Payload, key_count};
use crate::games::grid::shape::Shape;
use crate::rules::Rule;
use crate::system::arena::Arena;
use crate::system::job::{Gauge, Job};

const _: () = assert!(SPAN_WORDS * size_of::<u64>() == PACKED_BYTES);

/// Checking a part's own moves takes about as long as making those to this many other parts.
const OWN_WORK: u64 = 4;
/// A task marks this many blocks, which fill one huge page.
const BLOCKS_A_TASK: usize = 256;

/// Checks a packed payload against the rules. A payload that is not laid out as the format says
/// gives an error rather than a finding.
pub(crate) struct PackedProof<'a, P> {
    payload: &'a P,
    shape: Shape,
    rule: Rule,
    to_board: Permutation,
    views: Views,
    index: Index,
}

impl<'a, P: Payload> PackedProof<'a, P> {
    pub(crate) fn new(payload: &'a P, fields: &Fields, game: &Game) -> Result<Self> {
        let (shape, rule) = (game.shape(), game.rule());
        let order = fields.order(shape, payload)?;
        let to_board = Permutation(order.into_iter().map(|cell| cell as usize).collect());
        let views = Views::new(game, &to_board)
            .ok_or_else(|| payload.wrong("its block cells are not symmetric".into()))?;
        Ok(Self { payload, shape, rule, to_board, views, index: Index::new(shape, payload)? })
    }

    /// Runs the proof in the largest parts that fit, and reports its progress under `label`.
    pub(crate) fn run(&self, label: &str, job: &Job<'_>) -> Result<Finding> {
        let classes = self.check_index(&Gauge::new(job, label, self.shape.positions(), 1))?;
        let footprint = |top_cells| Footprint::new(self.shape, top_cells, classes);
        let bound = job.memory_bound(0);
        let top_cells = (self.cuts().find(|&cut| footprint(cut).least() <= bound))
            .unwrap_or_else(|| self.cuts().min_by_key(|&cut| footprint(cut)).unwrap_or(0));
        footprint(top_cells).expect_within(job, &format!("the proof of {label}"))?;
        self.run_in_parts(top_cells, label, &footprint(top_cells).fit(job, bound).0)
    }

    /// Each number of top cells that the symmetries keep among themselves, ascending from 0.
    pub(crate) fn cuts(&self) -> impl Iterator<Item = u32> {
        let key_cells = key_count(self.shape).ilog2();
        (0..=key_cells.min(MOST_TOP_CELLS))
            .filter(move |top_cells| self.views.class_size((1 << (key_cells - top_cells)) - 1) == 1)
    }

    /// Reads the whole index. It must list the canonical keys and no others, and their frames must
    /// fill the payload up to the index with no gap and no overlap. Gives how many they are.
    fn check_index(&self, gauge: &Gauge<'_>) -> Result<u64> {
        let (mut classes, mut end) = (0, 0);
        for record in 0..self.index.records {
            for Extent { key, start, len } in self.index.record(self.payload, record)? {
                let is_canonical = key < key_count(self.shape) && self.views.is_canonical(key);
                let cause = match (is_canonical, len) {
                    _ if start != end => "leaves a gap or an overlap before",
                    (true, 0) => "has no block for",
                    (false, 1..) => "has a needless block for",
                    _ => {
                        (classes, end) = (classes + u64::from(is_canonical), end + u64::from(len));
                        continue;
                    }
                };
                return Err(self.payload.wrong(format!("its index {cause} key {key}")));
            }
            if record % 1024 == 0 {
                gauge.add(0)?;
            }
        }
        if end != self.index.start {
            let cause = "it has spare bytes between its blocks and its index";
            return Err(self.payload.wrong(cause.into()));
        }
        Ok(classes)
    }

    /// Checks the values. `top_cells` is one of the [`cuts`](Self::cuts).
    pub(crate) fn run_in_parts(
        &self,
        top_cells: u32,
        label: &str,
        job: &Job<'_>,
    ) -> Result<Finding> {
        let len = key_count(self.shape) >> top_cells;
        // The first key of a part is canonical exactly when any of its keys is.
        let firsts =
            || (0..1 << top_cells).map(|top| top * len).filter(|&it| self.views.is_canonical(it));
        let positions =
            |first| self.views.class_size(first) * (self.shape.positions() >> top_cells);
        let steps = |first| OWN_WORK + self.moves_by_part(first, len).len() as u64 - 1;
        let total = firsts().map(|first| positions(first) * steps(first)).sum();
        let gauge = Gauge::new(job, label, self.shape.positions(), total);
        let (mut stored, mut losing) = (Unpacked::default(), 0);
        for first in firsts() {
            match self.check_part(first..first + len, positions(first), &mut stored, job, &gauge)? {
                Finding::Sound { losing: found } => losing += found,
                wrong => return Ok(wrong),
            }
        }
        gauge.add(total).map(|()| Finding::Sound { losing })
    }

    /// The numbers of the moves whose top cells a part has, by the first key of the part that they
    /// lead to. Each range is moves that take the same cells of the key. A part has `len` keys.
    /// Those that take no top cell are always listed.
    fn moves_by_part(&self, first: u64, len: u64) -> BTreeMap<u64, Vec<Range<usize>>> {
        let mut moves = BTreeMap::from([(first, Vec::new())]);
        let mut end = 0;
        for alike in self.views.removals().chunk_by(|a, b| a.span_cells == b.span_cells) {
            let (number, taken) = (end..end + alike.len(), alike[0].span_cells);
            end = number.end;
            let reached = match taken / len * len {
                0 => first,
                top if top & !first == 0 => self.views.keys(first - top).fold(first, u64::min),
                _ => continue,
            };
            moves.entry(reached).or_default().push(number);
        }
        moves
    }

    /// The frames of some keys.
    fn extents(&self, keys: &Range<u64>) -> Result<Vec<Extent>> {
        let mut extents = Vec::new();
        for record in keys.start / RECORD_KEYS as u64..keys.end.div_ceil(RECORD_KEYS as u64) {
            let record = self.index.record(self.payload, record)?.into_iter();
            extents.extend(record.filter(|extent| extent.len > 0 && keys.contains(&extent.key)));
        }
        Ok(extents)
    }

    /// Checks the part that has these `keys`, and decides this many `positions`.
    fn check_part(
        &self,
        keys: Range<u64>,
        positions: u64,
        stored: &mut Unpacked,
        job: &Job<'_>,
        gauge: &Gauge<'_>,
    ) -> Result<Finding> {
        let (extents, len) = (self.extents(&keys)?, keys.end - keys.start);
        let work = |blocks: usize| positions / extents.len() as u64 * blocks as u64;
        let mut leaving = self.moves_by_part(keys.start, len);
        let staying = leaving.remove(&keys.start).unwrap_or_default();
        let all_made = AtomicBool::new(true);
        let mark = |key, moves: &[Range<usize>], stored: &Unpacked, winning: &mut [u64]| {
            let made = job.kernel.run(
                #[inline(always)]
                || self.views.mark(job.kernel, key, moves, stored, winning),
            );
            if !made {
                all_made.store(false, Relaxed);
            }
        };

        // By block: the positions that win by a move to another part.
        let spans = if leaving.is_empty() { 0 } else { extents.len() };
        let mut arena = Arena::new((spans * PACKED_BYTES) as u64)?;
        let marks = bytemuck::cast_slice_mut(arena.bytes()).as_chunks_mut::<SPAN_WORDS>().0;
        for (first, moves) in leaving {
            let needed = (first..first + len, &self.extents(&(first..first + len))?[..]);
            stored.load(self.payload, needed, Frames::AsRead, job, gauge)?;
            job.for_each_chunk(marks, BLOCKS_A_TASK, |first, marks| {
                for (extent, winning) in extents[first..].iter().zip(&mut *marks) {
                    mark(extent.key, &moves, stored, winning);
                }
                gauge.add(work(marks.len()))
            })?;
        }

        stored.load(self.payload, (keys, &extents), Frames::FullyFolded, job, gauge)?;
        let check = |span: usize, winning: &mut [u64]| {
            let key = extents[span].key;
            marks.get(span).inspect(|marks| winning.copy_from_slice(*marks));
            mark_ends(self.rule, self.views.removals(), key, self.shape.positions(), winning);
            mark(key, &staying, stored, winning);
            let mut block = [0; PACKED_BYTES];
            expand(
                job.kernel,
                stored.block(key).expect("the part's own blocks are loaded"),
                &mut block,
            );
            let finding = job.kernel.run(
                #[inline(always)]
                || compare(block.as_chunks().0, winning),
            );
            self.on_board(key, finding)
        };
        let advance = |done: Range<usize>| gauge.add(OWN_WORK * work(done.len()));
        let finding = check_spans(extents.len(), SPAN_WORDS, job, check, advance)?;
        match all_made.into_inner() {
            true => Ok(finding),
            false => Err(self.payload.wrong("a move leads to a block that it lacks".into())),
        }
    }

    /// What a finding in the block of `key` says of the whole board.
    fn on_board(&self, key: u64, finding: Finding) -> Finding {
        match finding {
            Finding::Sound { losing } => {
                Finding::Sound { losing: losing * self.views.class_size(key) }
            }
            // Only a board of one block has spare bits, and their numbers are past its last.
            Finding::Wrong { position, .. } if position >= self.shape.positions() => finding,
            Finding::Wrong { position, stored_losing } => {
                let position = self.to_board.apply(key << PACKED_CELLS | position);
                Finding::Wrong { position, stored_losing }
            }
        }
    }
}
