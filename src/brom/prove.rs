//! Proves a table from the rules: a position is losing exactly when no move leads to a losing one.
//!
//! Every move lowers a position's number, so by induction only the true table passes, and the
//! lowest position that fails holds a wrong value. The proof reads the finished table 64 positions
//! at a time, and shares neither moves nor vector code with the solver.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Board, Rule, Shape, Table};
use crate::error::{Error, Result};
use crate::job::Job;

/// Words that are judged together, so that their findings stay in the first-level cache.
const PAGE_WORDS: usize = 1024;
const PAGES_A_TASK: usize = 32;

type Word = [u8; 8];

/// A move, split into the cells that choose a bit within a word and those that choose the word.
struct Removal {
    bit_cells: u32,
    word_cells: usize,
    /// The bits of a word whose positions have none of `bit_cells`.
    lacking: u64,
}

/// Walks right and down from every cell.
fn removals(shape: Shape) -> Vec<Removal> {
    let (rows, columns) = (shape.rows(), shape.columns());
    let mut masks = Vec::new();
    for start in 0..rows * columns {
        for (stride, room) in [(1, columns - start % columns), (columns, rows - start / columns)] {
            let mut mask = 0u64;
            for step in 0..room {
                mask |= 1 << (start + step * stride);
                masks.push(mask);
            }
        }
    }
    masks.sort_unstable();
    masks.dedup();
    let split = |mask: u64| Removal {
        bit_cells: (mask % 64) as u32,
        word_cells: (mask / 64) as usize,
        lacking: (0..64).filter(|bit| bit & mask == 0).map(|bit| 1 << bit).sum(),
    };
    masks.into_iter().map(split).collect()
}

pub(crate) fn prove(table: &Table, job: &Job<'_>) -> Result<()> {
    let payload = table.reader.read_all(job)?;
    let positions = table.shape().positions();
    let mut lone_word = [[0; 8]];
    let words = match payload.as_chunks::<8>() {
        ([], short) => {
            lone_word[0][..short.len()].copy_from_slice(short);
            &lone_word
        }
        (words, _) => words,
    };
    let removals = removals(table.shape());
    let page_words = PAGE_WORDS.min(words.len());
    let task_words = (PAGES_A_TASK * PAGE_WORDS).min(words.len());
    let losing = AtomicU64::new(0);
    job.for_each(words.len() / task_words, |task| {
        let mut winning = vec![0; page_words];
        for first in (task * task_words..(task + 1) * task_words).step_by(page_words) {
            winning.fill(0);
            if first == 0 {
                // The misère player who faces the empty board has won, and the bits past a tiny
                // board's last position are 0.
                let padding = if positions < 64 { u64::MAX << positions } else { 0 };
                winning[0] = padding | u64::from(table.rule() == Rule::Misere);
            }
            let judged = job.kernel.run(
                #[inline(always)]
                || judge_page(words, first, &removals, &mut winning),
            );
            losing.fetch_add(judged.map_err(|position| wrong_position(table, position))?, Relaxed);
        }
        let done = positions.min(((task + 1) * task_words) as u64 * 64);
        job.advance(&table.reader.origin.name, done, positions, "positions")
    })?;
    let (counted, stated) = (losing.into_inner(), table.losing_positions());
    if counted != stated {
        let cause = format!("it has {counted} losing positions, but its header says {stated}");
        return Err(table.reader.wrong(cause));
    }
    Ok(())
}

/// Counts the losing positions of the page at word `first`, or gives its first wrong position.
#[inline(always)]
fn judge_page(
    words: &[Word],
    first: usize,
    removals: &[Removal],
    winning: &mut [u64],
) -> Result<u64, u64> {
    let len = winning.len();
    for removal in removals {
        let (within, beyond) = (removal.word_cells % len, removal.word_cells / len * len);
        if first & beyond != beyond {
            continue;
        }
        let after = &words[first - beyond..][..len];
        // The words that have all of `within` come in stretches of its lowest bit.
        let stretch = 1 << (within | len).trailing_zeros();
        match stretch {
            1 => removal.mark(after, winning, within, 1),
            2 => removal.mark(after, winning, within, 2),
            4 => removal.mark(after, winning, within, 4),
            8 => removal.mark(after, winning, within, 8),
            _ => removal.mark(after, winning, within, stretch),
        }
    }
    let mut losing = 0;
    for (index, (stored, winning)) in (first as u64..).zip(words[first..].iter().zip(winning)) {
        let stored = u64::from_le_bytes(*stored);
        if stored != !*winning {
            return Err(index * 64 + u64::from((stored ^ !*winning).trailing_zeros()));
        }
        losing += u64::from(stored.count_ones());
    }
    Ok(losing)
}

impl Removal {
    /// Marks the positions of a page from which this move leads to a losing one in `after`.
    /// Inlined with a constant `stretch`, the inner loop becomes straight vector code.
    #[inline(always)]
    fn mark(&self, after: &[Word], winning: &mut [u64], within: usize, stretch: usize) {
        let mut start = within;
        while start < winning.len() {
            let sources = &after[start - within..][..stretch];
            for (word, source) in winning[start..][..stretch].iter_mut().zip(sources) {
                *word |= (u64::from_le_bytes(*source) & self.lacking) << self.bit_cells;
            }
            start = (start + stretch) | within;
        }
    }
}

fn wrong_position(table: &Table, position: u64) -> Error {
    let Ok(board) = Board::new(table.shape(), position) else {
        return table.reader.wrong("a bit past its last position is set");
    };
    match table.outcome(board) {
        Ok(stored) => table.reader.wrong(format_args!(
            "position {position} ({board}) is stored as {stored}, against the rules"
        )),
        Err(error) => error,
    }
}
