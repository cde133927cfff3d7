//! The proof of a packed table. Each of its blocks is one span.
//!
//! Every stored bit is checked against the stored bits that its moves lead to, in whichever image
//! those are kept. They have lower packed numbers, so the induction of the raw proof holds. A block
//! whose key is symmetric stores some positions twice or more. Each copy is checked by itself, so
//! if two disagree, one of them is found wrong.

use std::sync::{Mutex, PoisonError};

use super::rules::{Finding, Removal, SPAN_WORDS, Word, check_spans, compare, mark_start, moves};
use super::turn::{Permutation, swap_cells, symmetries};
use crate::arena::Arena;
use crate::brom::packed::fields::{BLOCK_BYTES, BLOCK_CELLS, Block, Fields, key_count};
use crate::brom::packed::fold::Folder;
use crate::brom::packed::frame::Unpacker;
use crate::brom::packed::index::{Extent, Index};
use crate::brom::packed::payload::Payload;
use crate::brom::rule::Rule;
use crate::brom::shape::Shape;
use crate::error::Result;
use crate::job::Job;

const _: () = assert!(SPAN_WORDS * size_of::<u64>() == BLOCK_BYTES);

/// The game as one symmetry shows it, in packed numbers.
struct View {
    symmetry: Permutation,
    /// The image of each move. All views list the moves in the same order.
    removals: Vec<Removal>,
    /// The swaps of block cells that lead back to the plain view.
    way_back: Vec<(usize, usize)>,
}

impl View {
    fn key(&self, key: u64) -> u64 {
        self.symmetry.apply(key << BLOCK_CELLS) >> BLOCK_CELLS
    }
}

/// Checks a packed payload against the rules, and reports its progress under `label`. A payload
/// that is not laid out as the format says gives an error rather than a finding.
pub(crate) fn prove_packed(
    payload: &impl Payload,
    fields: &Fields,
    shape: Shape,
    rule: Rule,
    label: &str,
    job: &Job<'_>,
) -> Result<Finding> {
    let order = fields.order(shape, payload)?;
    let to_board = Permutation(order.into_iter().map(|cell| cell as usize).collect());
    let views = views(shape, &to_board)
        .ok_or_else(|| payload.wrong("its block cells are not symmetric".into()))?;
    let extents = extents(payload, shape, &views)?;
    let mut arena = Arena::new((extents.len() * BLOCK_BYTES) as u64)?;
    let blocks = arena.bytes().as_chunks_mut().0;
    // Unpacking is shown as no progress, but the job may be interrupted there too.
    unpack_all(payload, &extents, blocks, job, || {
        job.advance(label, 0, shape.positions(), "positions")
    })?;
    let mut by_key = vec![None; key_count(shape) as usize];
    for (extent, block) in extents.iter().zip(&*blocks) {
        by_key[extent.key as usize] = Some(block);
    }
    let stored = |key: u64| by_key[key as usize].map(|block| block.as_chunks().0);

    let check = |span: usize, winning: &mut [u64]| {
        let key = extents[span].key;
        if key == 0 {
            mark_start(shape, rule, winning);
        }
        let mut keys: Vec<u64> = views.iter().map(|view| view.key(key)).collect();
        let finding = job.kernel.run(
            #[inline(always)]
            || {
                mark_moves(&views, &keys, stored, winning);
                compare(blocks[span].as_chunks().0, winning)
            },
        );
        keys.sort_unstable();
        keys.dedup();
        match finding {
            Finding::Sound { losing } => Finding::Sound { losing: losing * keys.len() as u64 },
            // Only a board of one block has spare bits, and their numbers are past its last.
            Finding::Wrong { position, .. } if position >= shape.positions() => finding,
            Finding::Wrong { position, stored_losing } => {
                let position = to_board.apply(key << BLOCK_CELLS | position);
                Finding::Wrong { position, stored_losing }
            }
        }
    };
    check_spans(extents.len(), SPAN_WORDS, job, check, |done| {
        let share = u128::from(shape.positions()) * done as u128 / extents.len() as u128;
        job.advance(label, share as u64, shape.positions(), "positions")
    })
}

/// The plain view first. Gives `None` if a symmetry mixes block cells with key cells.
fn views(shape: Shape, to_board: &Permutation) -> Option<Vec<View>> {
    let (to_packed, moves) = (to_board.inverse(), moves(shape));
    let view = |on_board: Permutation| {
        let from_board = on_board.then(&to_packed);
        let symmetry = to_board.then(&from_board);
        let keeps_blocks = symmetry.apply((1 << BLOCK_CELLS) - 1) >> BLOCK_CELLS == 0;
        keeps_blocks.then(|| View {
            removals: moves.iter().map(|&mask| Removal::new(from_board.apply(mask))).collect(),
            way_back: symmetry.undoing_swaps(BLOCK_CELLS as usize),
            symmetry,
        })
    };
    symmetries(shape).into_iter().map(view).collect()
}

/// Reads the whole index. It must list the least keys and no others, and their frames must fill
/// the payload up to the index with no gap and no overlap.
fn extents(payload: &impl Payload, shape: Shape, views: &[View]) -> Result<Vec<Extent>> {
    let index = Index::new(shape, payload)?;
    let (mut extents, mut end) = (Vec::new(), 0);
    for record in 0..index.records {
        for extent in index.record(payload, record)? {
            let Extent { key, start, len } = extent;
            let is_least = key < key_count(shape) && views.iter().all(|view| view.key(key) >= key);
            let cause = match (is_least, len) {
                _ if start != end => "leaves a gap or an overlap before",
                (true, 0) => "has no block for",
                (false, 1..) => "has a needless block for",
                _ => {
                    extents.extend(is_least.then_some(extent));
                    end += u64::from(len);
                    continue;
                }
            };
            return Err(payload.wrong(format!("its index {cause} key {key}")));
        }
    }
    if end != index.start {
        return Err(payload.wrong("it has spare bytes between its blocks and its index".into()));
    }
    Ok(extents)
}

fn unpack_all(
    payload: &impl Payload,
    extents: &[Extent],
    blocks: &mut [Block],
    job: &Job<'_>,
    go_on: impl Fn() -> Result<()> + Sync,
) -> Result<()> {
    /// These fill one huge page, so that no two threads wait for the same page to be cleared.
    const BLOCKS_A_TASK: usize = 256;
    let tasks: Vec<_> = blocks.chunks_mut(BLOCKS_A_TASK).map(Mutex::new).collect();
    job.for_each(tasks.len(), |task| {
        let (mut unpacker, mut folder) = (Unpacker::new()?, Folder::new());
        let mut blocks = tasks[task].lock().unwrap_or_else(PoisonError::into_inner);
        for (block, &extent) in blocks.iter_mut().zip(&extents[task * BLOCKS_A_TASK..]) {
            // Any other form that unfolds to this block might hold bytes that nothing reads.
            if unpacker.unpack(payload, extent, block)? != folder.fold(block) {
                return Err(
                    payload.wrong(format!("the block of key {} is not fully folded", extent.key))
                );
            }
        }
        go_on()
    })
}

/// Marks the positions of a block that have a move to a losing one. `keys` is its key in each
/// view. A move is made in the first view in which the key that it leaves is stored.
#[inline(always)]
fn mark_moves<'a>(
    views: &[View],
    keys: &[u64],
    stored: impl Fn(u64) -> Option<&'a [Word]>,
    winning: &mut [u64],
) {
    let is_legal = |removal: &Removal| keys[0] & removal.span_cells == removal.span_cells;
    let plain = &views[0].removals;
    let mut unmade: Vec<usize> = (0..plain.len()).filter(|&at| is_legal(&plain[at])).collect();
    for (view, key) in views.iter().zip(keys) {
        let mut marks = [0; SPAN_WORDS];
        let mut left = Vec::new();
        for &number in &unmade {
            let removal = &view.removals[number];
            match stored(key - removal.span_cells) {
                Some(after) => removal.mark(after, &mut marks),
                None => left.push(number),
            }
        }
        if left.len() < unmade.len() {
            for &(low, high) in &view.way_back {
                swap_cells(&mut marks, low, high);
            }
            winning.iter_mut().zip(&marks).for_each(|(word, marks)| *word |= marks);
        }
        unmade = left;
    }
}
