//! Proves the table of a function, by code that shares only the parser with the solver.
//!
//! Each stored value must be the least that none of its heap's options has. Only the values of
//! *earlier* heaps are taken from the table, so by induction only the true table passes. A later
//! heap, or one outside the table, is worked out by a walk of the proof's own. So a cycle cannot
//! pass either: from its first heap, the walk must come back there.

mod plain;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use self::plain::{Plain, Stop, Value};
use super::language::syntax::Lambda;
use crate::error::{Error, ErrorKind, Result};
use crate::system::job::{Gauge, Job};
use crate::table::Origin;

/// Threads take so many heaps in turn.
const STRETCH: usize = 64;
/// The walks may hold so many bytes for each unit of effort, and so many more for each heap of the
/// table.
const WALKS_BYTES: usize = 400 << 20;
const BYTES_A_HEAP: usize = 256;

type Heap = Vec<i64>;

/// `values` has each heap within `bounds`, in order.
pub(super) fn prove(
    lambda: &Lambda,
    bounds: &[u32],
    values: &[u32],
    origin: &Origin,
    job: &Job<'_>,
) -> Result<()> {
    let (label, count) = (origin.name(), values.len());
    let (gauge, threads) = (
        Gauge::new(job, &label, count as u64, count as u64),
        job.threads.min(count.div_ceil(STRETCH)),
    );
    let room = WALKS_BYTES.saturating_mul(job.effort as usize) / threads + BYTES_A_HEAP * count;
    job.for_each(threads, |thread| {
        let (known, window, pause) = (HashMap::new(), Window::default(), &|| gauge.add(0));
        let mut prover = Prover { lambda, bounds, values, origin, pause, room, known, window };
        (thread * STRETCH..count).step_by(threads * STRETCH).try_for_each(|start| {
            let stretch = start..count.min(start + STRETCH);
            stretch.clone().try_for_each(|index| prover.check(index))?;
            gauge.add(stretch.len() as u64)
        })
    })
}

/// The options of one heap.
#[derive(Default)]
struct Options {
    /// The numbers of all their heaps, end to end, and where each option ends there.
    numbers: Vec<i64>,
    ends: Vec<usize>,
}

/// Lists the options of `heap`, unless `takes_run` takes them whole, as a range of heaps.
fn options(
    lambda: &Lambda,
    heap: &[i64],
    pause: &dyn Fn() -> Result<()>,
    room: usize,
    takes_run: &mut dyn FnMut(Range<i128>) -> bool,
) -> Result<Options, Stop> {
    let mut options = Options::default();
    let whole = &mut |items: &Value| items.as_run().is_some_and(&mut *takes_run);
    Plain::new(lambda, heap, pause).each(&lambda.body, whole, &mut |_, option| {
        let (start, Options { numbers, ends }) = (options.numbers.len(), &mut options);
        let heaps = if let Value::List(items) = &option {
            &items.values[..]
        } else {
            std::slice::from_ref(&option)
        };
        for left in heaps {
            let items = match left {
                Value::Tuple(items) if heap.len() > 1 => &items.values[..],
                other => std::slice::from_ref(other),
            };
            numbers.extend(
                items
                    .iter()
                    .filter_map(|item| if let Value::Number(it) = item { Some(it) } else { None }),
            );
            if items.len() != heap.len()
                || !items.iter().all(|item| matches!(item, Value::Number(_)))
            {
                return Err(Stop::Fails);
            }
        }
        match numbers[start..].iter().all(|&number| number >= 0) {
            true => ends.push(numbers.len()),
            false => numbers.truncate(start),
        }
        if 8 * (numbers.len() + ends.len()) > room { Err(Stop::TooLarge) } else { Ok(true) }
    })?;
    Ok(options)
}

struct Prover<'a> {
    lambda: &'a Lambda,
    bounds: &'a [u32],
    values: &'a [u32],
    origin: &'a Origin,
    pause: &'a dyn Fn() -> Result<()>,
    /// The most bytes of the walk.
    room: usize,
    /// The heaps that the walk has met, each with its value unless it is still on the path.
    known: HashMap<Heap, Option<u32>>,
    window: Window,
}

impl Prover<'_> {
    fn heap(&self, mut index: usize) -> Heap {
        let mut heap = vec![0; self.bounds.len()];
        for (number, &bound) in heap.iter_mut().zip(self.bounds).rev() {
            (index, *number) =
                (index / (bound as usize + 1), (index % (bound as usize + 1)) as i64);
        }
        heap
    }

    /// The stored value of `heap`, if it comes before the heap with the index `before`.
    fn trusted(&self, heap: &[i64], before: usize) -> Option<u32> {
        let index = heap.iter().zip(self.bounds).try_fold(0, |index, (&number, &bound)| {
            (number <= bound.into()).then(|| index * (bound as usize + 1) + number as usize)
        });
        self.values[..before].get(index?).copied()
    }

    fn check(&mut self, index: usize) -> Result<()> {
        let (heap, stored, mut run) = (self.heap(index), self.values[index], None);
        let mut takes_run = |heaps: Range<i128>| {
            run = (heap.len() == 1 && heaps.end <= index as i128)
                .then(|| heaps.start.max(0) as usize..heaps.end.max(0) as usize);
            run.is_some()
        };
        let listed = options(self.lambda, &heap, self.pause, self.room, &mut takes_run)
            .map_err(|stop| self.stopped(stop, &heap))?;
        let value = match run {
            Some(heaps) => self.window.mex(self.values, heaps),
            None => self.walk(heap.clone(), listed, index)?,
        };
        if value == stored {
            return Ok(());
        }
        Err(self.origin.wrong(format_args!(
            "g({}) is stored as {stored}, but its options give {value}",
            spelled(&heap)
        )))
    }

    /// The value of `start`, which has these options and this index.
    fn walk(&mut self, start: Heap, first: Options, index: usize) -> Result<u32> {
        let (width, bytes) = (start.len(), |options: &Options| {
            8 * (options.numbers.len() + options.ends.len()) + 128
        });
        // Each heap on the path has its options, and the values of so many of their heaps.
        let (mut held, mut path) = (bytes(&first), vec![(start, first, Vec::new())]);
        loop {
            let depth = path.len();
            let (_, listed, values) = path.last_mut().expect("the walk ends with its last heap");
            let Some(next) = listed.numbers.chunks(width).nth(values.len()) else {
                let starts = [0].into_iter().chain(listed.ends.iter().copied());
                let xors = starts.zip(&listed.ends).map(|(start, end)| {
                    values[start / width..end / width].iter().fold(0, |xor, it| xor ^ it)
                });
                let mut is_met = vec![false; listed.ends.len() + 1];
                xors.for_each(|xor| {
                    is_met.get_mut(xor as usize).into_iter().for_each(|it| *it = true)
                });
                let value = is_met.iter().take_while(|&&it| it).count() as u32;
                held -= bytes(listed);
                match path.pop() {
                    Some((heap, ..)) if depth > 1 => self.known.insert(heap, Some(value)),
                    _ => return Ok(value),
                };
                continue;
            };
            match self.trusted(next, index).map(Some).or_else(|| self.known.get(next).copied()) {
                Some(Some(value)) => values.push(value),
                Some(None) => {
                    return Err(self
                        .origin
                        .wrong(format_args!("play can return to the heap {}", spelled(next))));
                }
                None => {
                    let next = next.to_vec();
                    let room = self.room.saturating_sub(held + self.known.len() * (96 + 8 * width));
                    let listed = options(self.lambda, &next, self.pause, room, &mut |_| false)
                        .map_err(|stop| self.stopped(stop, &next))?;
                    if self.known.len().is_multiple_of(1 << 12) {
                        (self.pause)()?;
                    }
                    held += bytes(&listed);
                    self.known.insert(next.clone(), None);
                    path.push((next, listed, Vec::new()));
                }
            }
        }
    }

    fn stopped(&self, stop: Stop, heap: &[i64]) -> Error {
        match stop {
            Stop::Fails => {
                self.origin.wrong(format_args!("its function fails at the heap {}", spelled(heap)))
            }
            Stop::TooLarge => {
                let cause = format!(
                    "the proof of {} takes too much time or memory at the heap {}",
                    self.origin,
                    spelled(heap)
                );
                Error::new(ErrorKind::Resources, cause)
                    .gave_up("check only its checksums, or allow more effort")
            }
            Stop::Other(error) => error,
        }
    }
}

fn spelled(heap: &[i64]) -> String {
    Vec::from_iter(heap.iter().map(i64::to_string)).join(", ")
}

/// A stretch of the table, with how often it has each value. A range of options mostly lies near
/// the last, so sliding this along costs far less than listing them.
#[derive(Default)]
struct Window {
    heaps: Range<usize>,
    counts: Vec<u32>,
    /// The values that have a count, and that count is 0.
    absent: BTreeSet<u32>,
}

impl Window {
    /// The least value that none of these heaps has.
    fn mex(&mut self, values: &[u32], heaps: Range<usize>) -> u32 {
        let old = std::mem::replace(&mut self.heaps, heaps.clone());
        let only_in = |one: &Range<usize>, other: &Range<usize>| {
            (one.start..one.end.min(other.start)).chain(one.start.max(other.end)..one.end)
        };
        // No mex is larger than the table is long, so a larger value needs no count.
        let counted =
            |heap: usize| Some(values[heap]).filter(|&value| value as usize <= values.len());
        for value in only_in(&heaps, &old).filter_map(counted) {
            self.absent.extend(self.counts.len() as u32..value);
            self.counts.resize(self.counts.len().max(value as usize + 1), 0);
            self.counts[value as usize] += 1;
            self.absent.remove(&value);
        }
        for value in only_in(&old, &heaps).filter_map(counted) {
            self.counts[value as usize] -= 1;
            self.absent.extend((self.counts[value as usize] == 0).then_some(value));
        }
        self.absent.first().copied().unwrap_or(self.counts.len() as u32)
    }
}
