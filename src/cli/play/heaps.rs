//! An octal game as a game to play.

use nimtab::heap::{Move, Table};
use nimtab::{Outcome, Result};

use super::game::Game;
use crate::cli::draw::{heaps_title, move_in_words};
use crate::text::{count, grouped};

/// Larger heaps are shown by their size alone.
const LARGEST_DRAWN: u64 = 60;

pub(super) struct HeapGame(pub(super) Table);

impl Game for HeapGame {
    type Position = Vec<u64>;
    type Move = Move;

    const MOVES: &str = "\
Type a move like \"heap 1: take 2, leave 3 and 4\", or just its numbers: 1 2 3 4.
With nothing to leave named, the rest stays one heap.";

    const RENUMBERS: bool = true;

    fn title(&self, _: &Vec<u64>) -> String {
        heaps_title(self.0.code())
    }

    fn draw(&self, heaps: &Vec<u64>, taken: Option<&Move>) -> String {
        let left = taken.and_then(|taken| self.after(heaps, taken).ok());
        let heaps = left.as_ref().unwrap_or(heaps);
        if heaps.is_empty() {
            return "  no heap is left".into();
        }
        let width = heaps.iter().map(|&heap| grouped(heap).len()).fold("size".len(), usize::max);
        let mut lines = vec![format!("  heap  {:>width$}", "size")];
        for (number, &heap) in (1..).zip(heaps) {
            let picture = "o".repeat(if heap <= LARGEST_DRAWN { heap as usize } else { 0 });
            lines.push(
                format!("  {number:<4}  {:>width$}  {picture}", grouped(heap)).trim_end().into(),
            );
        }
        lines.join("\n")
    }

    fn name(&self, taken: &Move) -> String {
        move_in_words(taken)
    }

    fn parse(&self, heaps: &Vec<u64>, line: &str) -> Result<Move, String> {
        let malformed = || format!("`{line}` is not a move\n{}", Self::MOVES);
        // The numbers for `heap`, `take` and `leave`. One with no word before it goes to the first
        // of these that is still open.
        let (mut parts, mut named) = ([Vec::new(), Vec::new(), Vec::new()], None);
        for word in line.split([' ', '\t', ':']).map(|word| word.trim_end_matches(',')) {
            match word {
                "" | "and" => {}
                "heap" | "from" => named = Some(0),
                "take" => named = Some(1),
                "leave" => named = Some(2),
                "nothing" => parts[2].push(0),
                _ => {
                    let open = parts[..2].iter().position(Vec::is_empty).unwrap_or(2);
                    let part = named.unwrap_or(open);
                    parts[part].push(count(word).ok_or_else(malformed)?);
                    // Only `leave` can have several numbers.
                    named = (part == 2).then_some(part);
                }
            }
        }
        let (number, take) = match (&parts[0][..], &parts[1][..]) {
            (&[number], &[take]) if number > 0 => (number, take),
            (&[], &[take]) if heaps.len() == 1 => (1, take),
            _ => return Err(malformed()),
        };
        let heap = usize::try_from(number - 1).unwrap_or(usize::MAX);
        let rest = [heaps.get(heap).map_or(0, |size| size.saturating_sub(take))];
        Ok(Move::new(heap, take, if parts[2].is_empty() { &rest } else { &parts[2] }))
    }

    fn after(&self, heaps: &Vec<u64>, taken: &Move) -> Result<Vec<u64>, String> {
        self.0.code().play(heaps, taken).map_err(|error| error.to_string())
    }

    fn outcome(&self, heaps: &Vec<u64>) -> Result<Outcome> {
        self.0.outcome(heaps)
    }

    fn choose(&self, heaps: &Vec<u64>) -> Result<Option<Move>> {
        let winning = self.0.winning_moves(heaps, 1)?.moves.pop();
        Ok(winning.or_else(|| self.0.code().smallest_move(heaps)))
    }
}
