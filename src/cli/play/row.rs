//! bowling as a game to play.

use nimtab::bowling::{Move, Row, Run, Table};
use nimtab::{Outcome, Result};

use super::game::Game;
use crate::cli::draw::{Paint, pins_in_words, row_title, wrapped};
use crate::text::counted;

/// A row that is too long to draw is shown as its runs, at most this many.
const MOST_RUNS: usize = 48;

pub(super) struct Rows(pub(super) Table);

impl Game for Rows {
    type Position = Row;
    type Move = Move;

    const MOVES: &str = "Take one pin by its place, like 5, or adjacent ones, like 5-6.";

    fn title(&self, _: &Row) -> String {
        row_title(self.0.k())
    }

    fn draw(&self, row: &Row, taken: Option<&Move>) -> String {
        if let Some(picture) = Paint::for_stdout().row(row, taken.copied()) {
            let units: String = "1234567890".chars().cycle().take(row.places() as usize).collect();
            let tens: String = (1..=row.places() / 10).map(|ten| format!("{ten:>10}")).collect();
            let lines = [tens, units, picture].map(|line| format!("  {line}"));
            return lines[usize::from(row.places() < 10)..].join("\n");
        }
        let runs = taken.and_then(|&taken| row.after(taken)).as_ref().unwrap_or(row).runs();
        let places = |&Run { start, pins }: &Run| Move { start, pins }.to_string();
        let names: Vec<_> = runs.iter().take(MOST_RUNS).map(places).collect();
        let mut lines = vec![format!("{} of pins", counted(runs.len() as u64, "run"))];
        lines.extend(wrapped(names, 76).iter().map(|line| format!("  {line}")));
        lines.extend((runs.len() > MOST_RUNS).then(|| "  …".into()));
        lines.join("\n")
    }

    fn name(&self, taken: &Move) -> String {
        pins_in_words(*taken)
    }

    fn parse(&self, _: &Row, line: &str) -> Result<Move, String> {
        let (words, places) = line.rsplit_once(" at ").unwrap_or(("", line));
        let taken: Move = places.parse().map_err(|error: nimtab::Error| error.to_string())?;
        match words.split_whitespace().find_map(|word| word.parse::<u32>().ok()) {
            Some(pins) if pins != taken.pins => {
                Err(format!("{taken} is {}, not {pins}", counted(taken.pins, "pin")))
            }
            _ => Ok(taken),
        }
    }

    fn after(&self, row: &Row, taken: &Move) -> Result<Row, String> {
        let k = u32::from(self.0.k().get());
        if taken.pins > k {
            return Err(format!("a move takes at most {}", counted(k, "pin")));
        }
        if taken.start + taken.pins > row.places() {
            return Err(format!("the row has only {}", counted(row.places(), "place")));
        }
        row.after(*taken).ok_or_else(|| {
            let singles = (taken.start..).map(|start| Move { start, pins: 1 });
            let empty =
                singles.take(taken.pins as usize).find(|&single| row.after(single).is_none());
            format!("there is no pin at {}", empty.unwrap_or(*taken))
        })
    }

    fn outcome(&self, row: &Row) -> Result<Outcome> {
        self.0.outcome(row)
    }

    fn choose(&self, row: &Row) -> Result<Option<Move>> {
        let smallest = || row.runs().first().map(|run| Move { start: run.start, pins: 1 });
        Ok(self.0.best_move(row)?.or_else(smallest))
    }
}
