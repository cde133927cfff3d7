//! The library as JavaScript calls it. Positions and moves are text, as people type them, and
//! answers are JSON, whose types are in `module/index.ts`.

mod explanation;
mod failure;

use std::cell::RefCell;
use std::ops::ControlFlow;

use nimtab::function::{self, UpTo};
use nimtab::grid::{Board, Sample, Shape};
use nimtab::{
    AnyOracle, Catalog, Error, Event, Family, Format, Game, Job, Judge, Layout, Measure, Opponent,
    Position, Reach, Rule, Rules, Solving, Warning,
};
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

use self::failure::{Failure, Result};

/// So many bytes solve the outcomes of 29 pieces, or the values or distances of 25.
const MEMORY: u64 = 80 << 20;
/// The most heaps whose values are listed. A period would give more than a page could hold.
const MOST_LISTED: u64 = (1 << 16) + 1;

#[wasm_bindgen(raw_module = "../progress.js")]
extern "C" {
    /// Tells the share of the work that is done, and gives whether to go on.
    fn report(share: f64) -> bool;
}

fn job() -> Job<'static> {
    Job::default().memory(MEMORY).observer(&|event| match event {
        Event::Advanced { share, .. } if !report(share) => ControlFlow::Break(()),
        // A search cannot tell how much of it is done.
        Event::Searched { .. } if !report(0.0) => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    })
}

/// A game, with the oracle that answered last.
#[wasm_bindgen]
pub struct Engine {
    game: Game,
    oracle: Option<AnyOracle>,
}

#[wasm_bindgen]
impl Engine {
    /// Reads the words for a game, and solves nothing yet. Only a game on a grid or a graph heeds the measure.
    #[wasm_bindgen(constructor)]
    pub fn new(game: &str, rule: Option<String>, measure: Option<String>) -> Result<Self> {
        let (family, rule) = (game.parse()?, rule.map(|rule| rule.parse()).transpose()?);
        let measure = measure.map(|measure| measure.parse()).transpose()?;
        let measure = measure
            .filter(|_| matches!(family, Family::Grid(_) | Family::Graph(_)))
            .unwrap_or_default();
        Ok(Self { game: Game::new(family, rule, measure)?, oracle: None })
    }

    /// The rule that it is played under.
    pub fn rule(&self) -> String {
        self.game.rule().to_string()
    }

    /// The outcome of a position, and its moves.
    pub fn explain(&mut self, position: &str) -> Result<String> {
        Ok(self.ask(position, explanation::explain)?.to_string())
    }

    /// The position that a move leaves.
    pub fn after(&self, position: &str, taken: &str) -> Result<String> {
        let position = self.game.read_position(position)?;
        let taken = self.game.read_move(&position, taken)?;
        Ok(self.game.write_position(&self.game.after(&position, &taken)?))
    }

    /// An opponent's move, unless the game is over.
    pub fn choose(
        &mut self,
        position: &str,
        mistakes: u8,
        seed: Option<u32>,
    ) -> Result<Option<String>> {
        let opponent = Opponent::default().mistakes(mistakes);
        let mut opponent = match seed {
            Some(seed) => opponent.seed(seed.into()),
            None => opponent,
        };
        let chosen = self.ask(position, |oracle, position| opponent.choose(oracle, position))?;
        Ok(chosen.map(|taken| taken.to_string()))
    }

    /// A board with a gap, which the player to move wins in so many of their own moves, by just one first move.
    pub fn puzzle(&mut self, board: &str, moves: u8, seed: u32) -> Result<Option<String>> {
        let shape: Shape = board.parse()?;
        // Under the misère rule the loser makes the last move.
        let distance =
            moves.saturating_mul(2).saturating_sub((self.game.rule() == Rule::Normal).into());
        let sample = Sample::new(1)
            .seed(seed.into())
            .distance(distance)
            .winning_moves(1)
            .pieces(0..=shape.cells() - 1);
        let mut words = self.game.words();
        (words.board, words.measure) = (Some(format!("{shape:#}")), None);
        let question = words.command("sample").map(|it| it + " --count 1 --winning-moves 1");
        let oracle = self.oracle(&Reach::Board(shape)).map_err(|it| Failure::of(it, question))?;
        let table = oracle.table().expect("a whole board has a table");
        Ok(sample.draw(table, shape, &job())?.first().map(Board::to_string))
    }

    /// The Grundy values of the heaps 0 to `last`, and their period if one is proved. If a heap has several numbers, each
    /// goes up to `last`, and the last changes fastest.
    pub fn sequence(&self, last: u32) -> Result<String> {
        let no_heaps = || Error::input("only a game on heaps or pins has Grundy values to list");
        let (reach, count) = match self.game.function() {
            Some(function) => {
                let up_to = UpTo::from(last).of(function)?;
                (Reach::Within(Some(up_to.clone())), up_to.count())
            }
            None => (
                self.game.code().map(|_| Reach::Sequence(Some(last))).ok_or_else(no_heaps)?,
                u64::from(last) + 1,
            ),
        };
        let game = Game::new(self.game.family().clone(), Some(Rule::Normal), Measure::Outcome)?;
        let mut words = game.words();
        words.up_to = vec![last];
        let question = words
            .command("export")
            .map(|it| if game.function().is_some() { it + " --format csv" } else { it });
        let oracle = Catalog::builtin()
            .oracle(&game, &reach, Solving::small(job()))
            .map_err(|error| Failure::of(error, question.clone()))?;
        if count > MOST_LISTED {
            return Err(Failure::too_large("so many values are not listed here", question));
        }
        let mut values = vec![0; count as usize];
        match oracle.function().and_then(function::Solution::table) {
            Some(table) => table.values(&vec![0; table.up_to().bounds().len()], &mut values)?,
            None => oracle.heaps().ok_or_else(no_heaps)?.grundy_from(0, &mut values)?,
        }
        let period = oracle.heaps().and_then(|heaps| heaps.period());
        let period = period.map(|period| json!({"length": period.length, "from": period.from}));
        Ok(json!({"values": values, "period": period}).to_string())
    }

    /// The answers to a contest's input, and any warnings.
    pub fn answer(&self, input: &str, layout: Option<String>, board: &str) -> Result<String> {
        let layout = match (self.game.family(), layout.as_deref()) {
            (Family::Grid(_), None | Some("judge")) => Some(Layout::Boards(board.parse()?)),
            (Family::Row(_), None | Some("judge")) => Some(Layout::CodeChef),
            (_, name) => name.map(str::parse).transpose()?,
        };
        let format = Format::new(self.game.clone(), layout)?;
        let (catalog, mut answers, warnings) =
            (Catalog::builtin(), Vec::new(), RefCell::new(Vec::new()));
        let warn = |warning: &Warning| warnings.borrow_mut().push(warning.to_string());
        Judge::new(&catalog)
            .source("the input")
            .input_is_file()
            .solving(Solving::small(job()))
            .answer_and_warn(&format, input.as_bytes(), &mut answers, warn)
            .map_err(|error| Failure::of(error, self.query(layout)))?;
        Ok(json!({"answers": String::from_utf8_lossy(&answers), "warnings": warnings.take()})
            .to_string())
    }
}

impl Engine {
    /// Reads a position, and puts `question` to its oracle.
    fn ask<T>(
        &mut self,
        text: &str,
        question: impl FnOnce(&AnyOracle, &Position) -> nimtab::Result<T>,
    ) -> Result<T> {
        let position = self.game.read_position(text)?;
        let answer = self.oracle(&(&position).into()).and_then(|it| question(it, &position));
        answer.map_err(|error| {
            let (explain, plain) =
                (self.game.words().command("explain"), self.game.write_position(&position));
            // Numbers and boards need no quotes, but brackets and the characters of graph6 do. None has a quote of its own.
            let is_plain = plain.chars().all(|it| it.is_ascii_digit() || " /".contains(it));
            let quote = if is_plain { "" } else { "'" };
            Failure::of(error, explain.map(|explain| format!("{explain} {quote}{plain}{quote}")))
        })
    }

    /// The last oracle if it reaches so far, or else a new one. The last is dropped first, to free its memory.
    fn oracle(&mut self, reach: &Reach) -> nimtab::Result<&AnyOracle> {
        let is_kept =
            self.oracle.as_ref().map_or(Ok(false), |oracle| oracle.extend_to(reach, &job()))?;
        let oracle = match self.oracle.take().filter(|_| is_kept) {
            Some(oracle) => oracle,
            None => Catalog::builtin().oracle(&self.game, reach, Solving::small(job()).ahead())?,
        };
        Ok(self.oracle.insert(oracle))
    }

    /// The program's command that answers a file of this layout.
    fn query(&self, layout: Option<Layout>) -> Option<String> {
        let query = self.game.words().command("query")?;
        let query = match layout {
            None => query,
            Some(Layout::Lines) => query + " --lines",
            Some(Layout::Boards(shape)) => format!("{query} --board {shape:#}"),
            // These contests give K themselves.
            Some(judge @ (Layout::CodeChef | Layout::HackerRank)) => {
                format!("nimtab query bowling --judge {judge}")
            }
            Some(judge) => format!("{query} --judge {judge}"),
        };
        Some(query + " input.txt")
    }
}
