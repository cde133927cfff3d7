//! The proof's own list of a game's moves, and the loops that make a move for the 64 positions of a
//! word at once.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::error::Result;
use crate::games::grid::board::Move;
use crate::games::grid::game::Game;
use crate::games::grid::ruleset::Definition;
use crate::games::grid::shape::Shape;
use crate::rules::Rule;
use crate::system::job::{Job, locked};
use crate::system::kernel::Cache;

/// The proof checks a *span* of this many words at a time. With 8 KiB, the span's marks and one
/// source stay in the first-level cache.
pub(super) const SPAN_WORDS: usize = 1024;

/// The bits of 64 consecutive positions, little-endian.
pub(super) type Word = [u8; 8];

/// What a proof found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finding {
    /// Every value follows from the rules.
    Sound {
        /// How many positions are losing.
        losing: u64,
    },
    /// The first stored value that is against the rules.
    Wrong {
        /// The position's number. Any number past the board's last means that a spare bit is set.
        position: u64,
        /// Whether the table calls it losing.
        stored_losing: bool,
    },
}

/// The cells of every move that lies within `cells`, with those alone numbered.
pub(super) fn moves(game: &Game, cells: u64) -> Vec<u64> {
    let columns = game.shape().columns();
    let mask = |taken: &Move| taken.cells().map(|it| 1 << (it.row() * columns + it.column())).sum();
    let all: Vec<u64> = match game.ruleset().definition() {
        &Definition::Lines { lengths, diagonals } => lines(game.shape(), lengths, diagonals),
        Definition::Listed(_, moves) => moves.iter().map(mask).collect(),
        Definition::Searched(_) => unreachable!("a game's rules have tables"),
    };
    let kept: Vec<_> = (0..u64::BITS).filter(|cell| cells >> cell & 1 == 1).collect();
    let numbered = |mask: u64| (0..).zip(&kept).map(|(at, cell)| (mask >> cell & 1) << at).sum();
    all.into_iter().filter(|mask| mask & !cells == 0).map(numbered).collect()
}

/// The cells of every line whose length has a bit in `lengths`. Each two cells that lie in line are
/// the ends of one, and a cell is a line by itself.
fn lines(shape: Shape, lengths: u32, diagonals: bool) -> Vec<u64> {
    let (columns, mut masks) = (shape.columns(), Vec::new());
    for last in 0..shape.cells() {
        for first in 0..=last {
            let (down, across) =
                (last / columns - first / columns, (last % columns).abs_diff(first % columns));
            let steps = down.max(across);
            if (down == 0 || across == 0 || diagonals && down == across)
                && lengths >> (steps + 1) & 1 == 1
            {
                let stride = (last - first) / steps.max(1);
                masks.push((0..=steps).map(|step| 1 << (first + step * stride)).sum());
            }
        }
    }
    masks
}

/// The words of a *group*, whose marks stay in registers while all moves are made.
const GROUP_WORDS: usize = 32;
/// A group is fetched from memory while the one this far before it is read.
const GROUPS_AHEAD: usize = 3;

/// A move, split into the cells that choose a bit within a word, a word within a span, and a span.
#[repr(align(64))]
#[repr(C)]
pub(super) struct Removal {
    /// The positions of a group that have those of the move's cells which vary within a group.
    having: [u64; GROUP_WORDS],
    /// Whether the move has no such cell, so that `having` is all positions.
    is_legal_throughout: bool,
    bit_cells: u32,
    word_cells: usize,
    pub(super) span_cells: u64,
}

impl Removal {
    pub(super) fn new(mask: u64) -> Self {
        let varying = mask % (64 * GROUP_WORDS as u64);
        let having = |word: usize| {
            let bits = (0..64).filter(|bit| (64 * word as u64 + bit) & varying == varying);
            bits.map(|bit| 1 << bit).sum()
        };
        Self {
            having: std::array::from_fn(having),
            is_legal_throughout: varying == 0,
            bit_cells: (mask % 64) as u32,
            word_cells: (mask / 64 % SPAN_WORDS as u64) as usize,
            span_cells: mask / 64 / SPAN_WORDS as u64,
        }
    }

    /// Whether the group from the word `first` on has those of the move's cells that choose a group
    /// within a span.
    #[inline(always)]
    fn is_legal_in(&self, first: usize) -> bool {
        (self.word_cells - self.word_cells % GROUP_WORDS) & !first == 0
    }

    /// Marks the positions of a group from which the move leads to a losing one. `after` starts as
    /// many words before the group as the move takes away.
    #[inline(always)]
    fn mark(&self, after: &[Word; GROUP_WORDS], marks: &mut [u64; GROUP_WORDS]) {
        if self.is_legal_throughout {
            each_word(|at| marks[at] |= u64::from_le_bytes(after[at]));
        } else {
            each_word(|at| {
                marks[at] |= u64::from_le_bytes(after[at]) << self.bit_cells & self.having[at]
            });
        }
    }
}

/// Visits the words of a group. The compiler unrolls two short loops where it would keep a long
/// one, and then holds the group in registers.
#[inline(always)]
fn each_word(mut visit: impl FnMut(usize)) {
    for line in 0..GROUP_WORDS / 8 {
        for word in 0..8 {
            visit(8 * line + word);
        }
    }
}

/// A move, and the span that it leads to.
pub(super) type Made<'a> = (&'a Removal, &'a [Word]);

/// Marks the positions of a span from which one of the moves leads to a losing one.
#[inline(always)]
pub(super) fn mark(made: &[Made<'_>], winning: &mut [u64]) {
    // The words before a span, or after a short one, are read as zeros from here. No position that
    // has the move uses them.
    let mut padded = [[0; 8]; 2 * GROUP_WORDS];
    let mut lone_group = [[0; GROUP_WORDS]];
    let (groups, short) = winning.as_chunks_mut::<GROUP_WORDS>();
    let groups = if groups.is_empty() { &mut lone_group } else { groups };
    for (first, group) in (0..).step_by(GROUP_WORDS).zip(groups) {
        // No move can add to a group that is all marked.
        if group.iter().fold(u64::MAX, |all, word| all & word) == u64::MAX {
            continue;
        }
        let mut marks = *group;
        for &(removal, after) in made {
            if !removal.is_legal_in(first) {
                continue;
            }
            let start = first.wrapping_sub(removal.word_cells);
            let after: &[Word; GROUP_WORDS] =
                after.get(start..).and_then(<[Word]>::first_chunk).unwrap_or_else(|| {
                    let len = after.len().min(GROUP_WORDS);
                    padded[GROUP_WORDS..][..len].copy_from_slice(&after[..len]);
                    padded[GROUP_WORDS - removal.word_cells % GROUP_WORDS..]
                        .first_chunk()
                        .expect("it has two groups")
                });
            if removal.is_legal_throughout {
                // The processor cannot foresee so many spans that are read side by side.
                let later = after.as_ptr().wrapping_add(GROUPS_AHEAD * GROUP_WORDS).cast::<u8>();
                (0..GROUP_WORDS / 8)
                    .for_each(|line| Cache::First.prefetch(later.wrapping_add(64 * line)));
            }
            removal.mark(after, &mut marks);
        }
        *group = marks;
    }
    short.iter_mut().zip(lone_group[0]).for_each(|(word, marks)| *word |= marks);
}

/// A whole span, after one group of zeros. A move may read those, but no position that has the move
/// uses them.
#[repr(align(64))]
pub(super) struct Padded([Word; GROUP_WORDS + SPAN_WORDS]);

impl Padded {
    pub(super) fn new() -> Self {
        Self([[0; 8]; _])
    }

    pub(super) fn span(&mut self) -> &mut [u8; 8 * SPAN_WORDS] {
        self.0.as_flattened_mut().last_chunk_mut().expect("it holds a span")
    }

    /// Marks the positions of a span from which one of `removals` leads to a losing position of
    /// this one. Meanwhile the 4 KiB from `later` on are fetched from memory.
    #[inline(always)]
    pub(super) fn mark(&self, removals: &[Removal], later: &[u8], winning: &mut [u64]) {
        for (first, group) in (0..).step_by(GROUP_WORDS).zip(winning.as_chunks_mut().0) {
            Cache::Second.prefetch(later.as_ptr().wrapping_add(4 * first));
            Cache::Second.prefetch(later.as_ptr().wrapping_add(4 * first + 64));
            let mut marks = *group;
            for removal in removals.iter().filter(|removal| removal.is_legal_in(first)) {
                let after = &self.0[GROUP_WORDS + first - removal.word_cells..];
                removal
                    .mark(after.first_chunk().expect("a move leads to no later word"), &mut marks);
            }
            *group = marks;
        }
    }
}

/// Marks the positions of the `span` from which a move leads to one of the `targets`, which are all
/// spans.
#[inline(always)]
pub(super) fn mark_span(removals: &[Removal], span: usize, targets: &[Word], winning: &mut [u64]) {
    let legal = removals.iter().filter(|removal| removal.span_cells & !(span as u64) == 0);
    let after =
        |it: &Removal| &targets[(span - it.span_cells as usize) * winning.len()..][..winning.len()];
    mark(&Vec::from_iter(legal.map(|removal| (removal, after(removal)))), winning);
}

/// Marks what no move decides in a span. Under the misère rule the player who cannot move has won.
/// The bits past the last of a small board's `positions` must be 0, like those of winning ones.
pub(super) fn mark_ends(
    rule: Rule,
    removals: &[Removal],
    span: u64,
    positions: u64,
    winning: &mut [u64],
) {
    let possible = || removals.iter().filter(|removal| removal.span_cells & !span == 0);
    if rule == Rule::Misere && !possible().any(|it| (it.bit_cells, it.word_cells) == (0, 0)) {
        // If every position were losing, the winning ones would be those that have a move.
        let mut can_move = vec![0; winning.len()];
        let all = &[[u8::MAX; 8]; SPAN_WORDS][..];
        mark(&Vec::from_iter(possible().map(|removal| (removal, all))), &mut can_move);
        winning.iter_mut().zip(can_move).for_each(|(word, can_move)| *word |= !can_move);
    }
    let whole_words = (positions / 64).min(winning.len() as u64);
    for (index, word) in (whole_words..).zip(&mut winning[whole_words as usize..]) {
        *word |= u64::MAX << positions.saturating_sub(64 * index);
    }
}

/// Compares a stored span with the positions that the rules call winning. A wrong position is
/// numbered within the span.
#[inline(always)]
pub(super) fn compare(stored: &[Word], winning: &[u64]) -> Finding {
    let words = || stored.iter().map(|word| u64::from_le_bytes(*word)).zip(winning);
    // This pass has no branch, and so runs in vectors.
    let (losing, differing) = words().fold((0, 0), |(losing, differing), (stored, winning)| {
        (losing + u64::from(stored.count_ones()), differing | stored ^ !winning)
    });
    let mut suspects = (0..).zip(words()).take_while(|_| differing != 0);
    match suspects.find(|(_, (stored, winning))| *stored != !*winning) {
        Some((index, (stored, winning))) => {
            let bit = u64::from((stored ^ !winning).trailing_zeros());
            Finding::Wrong { position: index * 64 + bit, stored_losing: stored >> bit & 1 == 1 }
        }
        None => Finding::Sound { losing },
    }
}

/// Runs `check` on the spans 0 to `count - 1`, on the job's threads, and gives the first wrong
/// position or the sum of the counts. `check` gets zeroed marks for a span of `span_words`, and
/// `advance` hears of each range of spans that is done.
pub(super) fn check_spans(
    count: usize,
    span_words: usize,
    job: &Job<'_>,
    check: impl Fn(usize, &mut [u64]) -> Finding + Sync,
    advance: impl Fn(Range<usize>) -> Result<()> + Sync,
) -> Result<Finding> {
    /// Enough work for a task, about a millisecond, that handing it out costs nothing.
    const SPANS_A_TASK: usize = 32;
    let losing = AtomicU64::new(0);
    let first_wrong = Mutex::new(None);
    let wrong_so_far = || locked(&first_wrong);
    job.for_each(count.div_ceil(SPANS_A_TASK), |task| {
        let spans = task * SPANS_A_TASK..count.min((task + 1) * SPANS_A_TASK);
        if wrong_so_far().is_some_and(|(span, _)| span < spans.start) {
            return Ok(());
        }
        let mut winning = vec![0; span_words];
        for span in spans.clone() {
            winning.fill(0);
            match check(span, &mut winning) {
                Finding::Sound { losing: found } => losing.fetch_add(found, Relaxed),
                wrong => {
                    let mut first = wrong_so_far();
                    if first.is_none_or(|(other, _)| span < other) {
                        *first = Some((span, wrong));
                    }
                    return Ok(());
                }
            };
        }
        advance(spans)
    })?;
    let sound = Finding::Sound { losing: losing.into_inner() };
    Ok(wrong_so_far().map_or(sound, |(_, wrong)| wrong))
}
