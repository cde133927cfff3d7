//! The library as JavaScript calls it. Positions and moves are text, as people type them, and
//! answers are JSON, whose types are in `module/types.ts`.

mod explanation;
mod failure;

use std::cell::RefCell;
use std::ops::ControlFlow;

use nimtab::function::UpTo;
use nimtab::grid::{Board, Ruleset, Sample, Shape};
use nimtab::{
    AnyOracle, Catalog, Error, Event, Family, Format, Game, GameWords, Job, Judge, Language,
    Layout, Location, Measure, Opponent, Position, Reach, Rule, Rules, Sequence, Solving, Warning,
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
    /// It holds the caller's table, or none.
    catalog: Catalog,
    /// Nothing is solved beside the caller's own table.
    solving: Solving<'static>,
    /// Whether the caller has given a table or a list of moves, which no command of the program's
    /// could name.
    is_own: bool,
    oracle: Option<AnyOracle>,
}

#[wasm_bindgen]
impl Engine {
    /// Reads the words for a game, and solves nothing yet. Only a game on a grid or a graph heeds
    /// the measure. `moves` is the text of a file of moves, and `table` the bytes of a table's
    /// file.
    #[wasm_bindgen(constructor)]
    pub fn new(
        game: &str,
        rule: Option<String>,
        measure: Option<String>,
        moves: Option<String>,
        table: Option<Vec<u8>>,
    ) -> Result<Self> {
        let is_own = moves.is_some() || table.is_some();
        let family = match moves {
            Some(moves) if game.trim() == "grid" => Family::Grid(Ruleset::from_list(&moves)?),
            Some(_) => {
                return Err(Error::input("a list of moves is a game of its own")
                    .advise("name the game just `grid`")
                    .into());
            }
            None => game.parse()?,
        };
        let rule = rule.map(|rule| rule.parse()).transpose()?;
        let measure = measure.map(|measure| measure.parse()).transpose()?;
        let measure = measure
            .filter(|_| matches!(family, Family::Grid(_) | Family::Graph(_)))
            .unwrap_or_default();
        let solving = if table.is_some() { Solving::never() } else { Solving::small(job()) };
        let catalog = table.map_or(Ok(Catalog::builtin()), |bytes| {
            Catalog::of_table(Location::from_bytes(bytes))
        })?;
        Ok(Self { game: Game::new(family, rule, measure)?, catalog, solving, is_own, oracle: None })
    }

    /// What the game is, as the fields of the class `Game`.
    pub fn facts(&self) -> String {
        let name = self.game.code().map_or_else(|| self.game.words().name, |code| code.to_string());
        json!({
            "rule": self.game.rule().to_string(),
            "name": name,
            "parameters": self.game.function().map(|function| function.parameters()),
            "clears": matches!(self.game.family(), Family::Grid(ruleset) if ruleset.clears()),
        })
        .to_string()
    }

    /// A position in its plain form.
    pub fn read(&self, position: &str) -> Result<String> {
        Ok(self.game.write_position(&self.game.read_position(position)?))
    }

    /// The legal moves of a position.
    pub fn moves(&self, position: &str) -> Result<String> {
        Ok(explanation::moves(&self.game, &self.game.read_position(position)?)?)
    }

    /// The outcome of a position, and its moves.
    pub fn explain(&mut self, position: &str) -> Result<String> {
        self.ask(position, explanation::explain)
    }

    /// A move as it was typed, with the position that it leaves.
    pub fn play(&self, position: &str, taken: &str) -> Result<String> {
        Ok(explanation::played(&self.game, &self.game.read_position(position)?, taken)?)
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

    /// Draws a puzzle: a board that is not full, and that the player to move wins in `moves` of
    /// their own moves, with just one first move that does so.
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
        let question = self.command(&words, "sample").map(|it| it + " --count 1 --winning-moves 1");
        let oracle = self.oracle(&Reach::Board(shape)).map_err(|it| Failure::of(it, question))?;
        let table = oracle.table().expect("a whole board has a table");
        Ok(sample.draw(table, shape, &job())?.first().map(Board::to_string))
    }

    /// The Grundy values of the heaps 0 to `last`, and their pattern. If a heap has several
    /// numbers, each goes up to `last`.
    pub fn sequence(&self, last: u32) -> Result<String> {
        let sequence = self.values_to(last)?;
        let (pattern, mut values) = (sequence.pattern()?, vec![0; sequence.last() as usize + 1]);
        sequence.values(0, &mut values)?;
        Ok(json!({
            "values": values,
            "period": sequence.period().map(|it| json!({"length": it.length, "from": it.from})),
            "formula": pattern.formula,
            "conjecture": pattern.conjecture.map(|it| json!({"period": it.period, "saltus": it.saltus, "from": it.from})),
        })
        .to_string())
    }

    /// The Grundy values of the heaps 0 to `last`, as a function in C++, Python or Rust.
    pub fn source(&self, last: u32, language: &str) -> Result<String> {
        let language = match language {
            "cpp" => Language::Cpp,
            "python" => Language::Python,
            "rust" => Language::Rust,
            other => {
                return Err(Error::input(format!("`{other}` is no language here"))
                    .advise("write cpp, python or rust")
                    .into());
            }
        };
        Ok(self.values_to(last)?.source_code(language)?)
    }

    /// The answers to a contest's input, and any warnings. `words` are those for winning and for
    /// losing, or none.
    pub fn answer(
        &self,
        input: &str,
        layout: Option<String>,
        board: &str,
        words: Vec<String>,
        rows: bool,
    ) -> Result<String> {
        let layout = match (self.game.family(), layout.as_deref()) {
            (Family::Grid(_), None | Some("judge")) => Some(Layout::Boards(board.parse()?)),
            (Family::Row(_), None | Some("judge")) => Some(Layout::CodeChef),
            (_, name) => name.map(str::parse).transpose()?,
        };
        let mut format = Format::new(self.game.clone(), layout)?.rows(rows);
        if let [winning, losing] = &words[..] {
            format = format.answers(winning, losing)?;
        }
        let question =
            self.query(layout).map(|it| it + if rows { " --rows input.txt" } else { " input.txt" });
        let (mut answers, warnings) = (Vec::new(), RefCell::new(Vec::new()));
        let warn = |warning: &Warning| warnings.borrow_mut().push(warning.to_string());
        Judge::new(&self.catalog)
            .source("the input")
            .input_is_file()
            .solving(self.solving)
            .answer_and_warn(&format, input.as_bytes(), &mut answers, warn)
            .map_err(|error| Failure::of(error, question))?;
        Ok(json!({"answers": String::from_utf8_lossy(&answers), "warnings": warnings.take()})
            .to_string())
    }
}

impl Engine {
    /// The program's command for a game, if one can name it.
    fn command(&self, words: &GameWords, verb: &str) -> Option<String> {
        words.command(verb).filter(|_| !self.is_own)
    }

    /// The heaps up to `last` under the normal rule, if they are few enough to list.
    fn values_to(&self, last: u32) -> Result<Sequence> {
        let up_to = match self.game.function() {
            Some(function) => UpTo::from(last).of(function)?,
            None if self.game.code().is_some() => last.into(),
            None => {
                return Err(
                    Error::input("only a game on heaps or pins has Grundy values to list").into()
                );
            }
        };
        let game = Game::new(self.game.family().clone(), Some(Rule::Normal), Measure::Outcome)?;
        let (mut words, format) =
            (game.words(), if up_to.bounds().len() > 1 { " --format csv" } else { "" });
        words.up_to = vec![last];
        let question = self.command(&words, "export").map(|it| it + format);
        let sequence = Sequence::find(&self.catalog, &game, Some(&up_to), self.solving)
            .map_err(|error| Failure::of(error, question.clone()))?;
        if up_to.count() > MOST_LISTED {
            return Err(Failure::too_large("so many values are not listed here", question));
        }
        Ok(sequence)
    }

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
                (self.command(&self.game.words(), "explain"), self.game.write_position(&position));
            // Numbers and boards need no quotes, but brackets and the characters of graph6 do. None
            // has a quote of its own.
            let is_plain = plain.chars().all(|it| it.is_ascii_digit() || " /".contains(it));
            let quote = if is_plain { "" } else { "'" };
            Failure::of(error, explain.map(|explain| format!("{explain} {quote}{plain}{quote}")))
        })
    }

    /// The last oracle if it reaches so far, or else a new one. The last is dropped first, to free
    /// its memory.
    fn oracle(&mut self, reach: &Reach) -> nimtab::Result<&AnyOracle> {
        let is_kept =
            self.oracle.as_ref().map_or(Ok(false), |oracle| oracle.extend_to(reach, &job()))?;
        let oracle = match self.oracle.take().filter(|_| is_kept) {
            Some(oracle) => oracle,
            None => self.catalog.oracle(&self.game, reach, self.solving.ahead())?,
        };
        Ok(self.oracle.insert(oracle))
    }

    /// The program's command that answers a file of this layout.
    fn query(&self, layout: Option<Layout>) -> Option<String> {
        let query = self.command(&self.game.words(), "query")?;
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
        Some(query)
    }
}
