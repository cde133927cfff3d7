//! Shows the library's events: bars on a terminal, and notes.

use std::collections::BTreeMap;
use std::io;
use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::sync::{Mutex, Once, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use nimtab::Event;

use super::context::Context;
use super::signals;
use super::streams::shown;
use nimtab::text::{counted, grouped, printable, size};

/// Work that ends sooner than this gets no bar.
const PATIENCE: Duration = Duration::from_millis(200);
const REDRAW: Duration = Duration::from_millis(100);
const BAR_STEPS: u64 = 1000;

pub(super) struct Progress<'a> {
    context: &'a Context,
    /// `None` where nobody is watching.
    screen: Option<MultiProgress>,
    /// By table.
    meters: Mutex<BTreeMap<String, Meter>>,
    /// A wait is told of only once.
    waiting: Once,
}

/// One table's progress in one unit.
struct Meter {
    unit: &'static str,
    started: Instant,
    /// The units and the share that were done at the first event.
    origin: (u64, f64),
    next_draw: Duration,
    bar: Option<ProgressBar>,
}

impl<'a> Progress<'a> {
    pub(super) fn new(context: &'a Context) -> Self {
        let screen = (!context.quiet && io::stderr().is_terminal()).then(MultiProgress::new);
        Self { context, screen, meters: Mutex::default(), waiting: Once::new() }
    }

    pub(super) fn observe(&self, event: Event<'_>) -> ControlFlow<()> {
        match event {
            Event::Planned { table, memory, disk, .. } => {
                self.note(&format!(
                    "{table} needs up to {} of memory and about {} of disk space",
                    size(memory),
                    size(disk)
                ));
            }
            Event::Resumed { table, pins, unit, .. } => self.note(&match unit == "pins" {
                true => format!("{table} continues from {} pins", grouped(pins)),
                false => format!("{table} continues from heap {}", grouped(pins)),
            }),
            Event::Grew { table, heap, order, .. } => {
                self.note(&format!("{table}: order {} at heap {}", grouped(order), grouped(heap)))
            }
            Event::Divided { table, parts, done: 0, .. } => {
                self.note(&format!("{table} is solved in {}", counted(parts, "part")))
            }
            Event::Divided { table, parts, done, .. } => self.note(&format!(
                "{table} continues from {} of its {}",
                grouped(done),
                counted(parts, "part")
            )),
            Event::Started { part, .. } if self.context.verbose => {
                self.note(&format!("solving part {part}"))
            }
            Event::Waiting { table, .. } => self.waiting.call_once(|| {
                self.note(&format!("waiting for another run that is making {table}"))
            }),
            Event::Cleared { table, folder, .. } => self.note(&format!(
                "removed the parts in {}, since {table} is complete",
                shown(folder)
            )),
            Event::Ignored(error) => {
                self.note(&format!("{}; going on without it", error.message()))
            }
            Event::Superfluous { table, other, .. } => self.note(&format!(
                "{other} has a proved period and already answers any length; writing {table} too"
            )),
            Event::Renamed { table, other, .. } => {
                self.note(&format!("{table} held another table, which is now called {other}"))
            }
            Event::Unlisted { table, list, .. } => {
                self.note(&format!("warning: {} does not list {}", shown(list), printable(table)))
            }
            Event::Advanced { table, done, total, unit, share, .. } => {
                self.advance(table, (done, total), unit, Some(share))
            }
            Event::Searched { steps, .. } => {
                self.advance("searching", (steps, u64::MAX), "steps", None)
            }
            Event::Finished { table, .. } => {
                drop(self.meters.lock().unwrap_or_else(PoisonError::into_inner).remove(table))
            }
            _ => {}
        }
        if signals::stop_requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Removes all bars.
    pub(super) fn clear(&self) {
        self.meters.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    /// Tells the user something, above any bars.
    pub(super) fn note(&self, message: &str) {
        match &self.screen {
            Some(screen) => screen.suspend(|| self.context.note(message)),
            None => self.context.note(message),
        }
    }

    /// A search has no `share`, since nobody can tell how much of it is left.
    fn advance(
        &self,
        table: &str,
        (done, total): (u64, u64),
        unit: &'static str,
        share: Option<f64>,
    ) {
        let Some(screen) = &self.screen else { return };
        let fresh = || Meter {
            unit,
            started: Instant::now(),
            origin: (done, share.unwrap_or(0.0)),
            next_draw: PATIENCE,
            bar: None,
        };
        let mut meters = self.meters.lock().unwrap_or_else(PoisonError::into_inner);
        let meter = meters.entry(table.to_owned()).or_insert_with(fresh);
        if meter.unit != unit || done == total || done < meter.origin.0 {
            *meter = fresh();
        }
        let elapsed = meter.started.elapsed();
        if elapsed < meter.next_draw {
            return;
        }
        meter.next_draw = elapsed + REDRAW;
        let rate = done.saturating_sub(meter.origin.0) as f64 / elapsed.as_secs_f64();
        let bar = meter.bar.get_or_insert_with(|| {
            let style =
                ProgressStyle::with_template(share.map_or(
                    "{prefix} {spinner} {msg}",
                    |_| "{prefix} {bar:12} {percent:>3}% {msg}",
                ));
            let bar = ProgressBar::new(BAR_STEPS)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            screen.add(bar.with_prefix(printable(table.trim_end_matches(".ntb"))))
        });
        let Some(share) = share else {
            return bar.set_message(format!(
                "{} {unit} in {}",
                abridged(done as f64),
                duration(elapsed.as_secs_f64())
            ));
        };
        let left = elapsed.as_secs_f64() * (1.0 - share) / (share - meter.origin.1).max(1e-12);
        bar.set_position((share * BAR_STEPS as f64) as u64);
        bar.set_message(format!(
            "{:>6} {unit}/s, {:>8} left",
            abridged(rate),
            duration(left.max(0.0).ceil())
        ));
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

/// `1234567.0` as `1.2M`.
fn abridged(number: f64) -> String {
    let scales = [(1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (scale, suffix) =
        scales.into_iter().find(|(scale, _)| number >= *scale).unwrap_or((1.0, ""));
    format!("{:.1}{suffix}", number / scale)
}

/// Seconds in the unit that reads best.
pub(super) fn duration(seconds: f64) -> String {
    match seconds {
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        ..120.0 => format!("{seconds:.1} s"),
        ..7200.0 => format!("{:.0} min", seconds / 60.0),
        ..172_800.0 => format!("{:.0} h", seconds / 3600.0),
        _ => format!("{:.0} days", seconds / 86_400.0),
    }
}
