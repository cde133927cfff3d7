//! The library as JavaScript calls it. Positions and moves are text, as people type them, and
//! answers are JSON, whose types are in `module/index.ts`.

mod failure;
mod positions;
mod rules;

use std::ops::ControlFlow;

use nimtab::grid::{self, Board, Sample, Shape};
use nimtab::heap::{Code, Solution};
use nimtab::{Catalog, Event, Job, Judge, Opponent, Rule};
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

use self::failure::{Failure, Result};
use self::positions::{Heaps, Pieces, Pins, Position};
use self::rules::{Family, Rules, word};

/// The values or distances of a board of so many cells take 32 MiB.
const MOST_CELLS: u32 = 25;

#[wasm_bindgen(raw_module = "../progress.js")]
extern "C" {
    /// Tells the share of the work that is done, and gives whether to go on.
    fn report(share: f64) -> bool;
}

fn job() -> Job<'static> {
    Job::default().observer(&|event| match event {
        Event::Advanced { share, .. } if !report(share) => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    })
}

/// A game, with the table that it solved last.
#[wasm_bindgen]
pub struct Engine {
    rules: Rules,
    boards: Option<grid::Table>,
    /// With the heap that it was made for.
    heaps: Option<(Solution, u64)>,
}

#[wasm_bindgen]
impl Engine {
    /// Reads the words for a game, and solves nothing yet.
    #[wasm_bindgen(constructor)]
    pub fn new(game: &str, rule: Option<String>, measure: Option<String>) -> Result<Self> {
        Ok(Self { rules: Rules::read(game, rule, measure)?, boards: None, heaps: None })
    }

    /// The rule that it is played under.
    pub fn rule(&self) -> String {
        self.rules.rule.to_string()
    }

    /// The outcome of a position, and its moves.
    pub fn explain(&mut self, position: &str) -> Result<String> {
        self.ask(position, |position| Ok(position.explain()?.to_string()))
    }

    /// The position that a move leaves.
    pub fn after(&mut self, position: &str, taken: &str) -> Result<String> {
        self.ask(position, |position| position.after(taken))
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
        self.ask(position, |position| position.choose(&mut opponent))
    }

    /// A board with a gap, which the player to move wins in so many of their own moves, by just one first move.
    pub fn puzzle(&mut self, board: &str, moves: u8, seed: u32) -> Result<Option<String>> {
        let shape = board.parse()?;
        let table = self.table(shape).map_err(|it| {
            it.then(|| {
                self.rules
                    .command("sample", &format!("--board {shape:#} --count 1 --winning-moves 1"))
            })
        })?;
        // Under the misère rule the loser makes the last move.
        let distance =
            moves.saturating_mul(2).saturating_sub((self.rules.rule == Rule::Normal).into());
        let sample = Sample::new(1)
            .seed(seed.into())
            .distance(distance)
            .winning_moves(1)
            .pieces(0..=shape.cells() - 1);
        Ok(sample.draw(&table, shape, &job())?.first().map(Board::to_string))
    }

    /// The Grundy values of the heaps 0 to `last`, and their period if one is proved.
    pub fn sequence(&self, last: u32) -> Result<String> {
        let code =
            self.rules.code().ok_or("only a game on heaps or pins has Grundy values to list")?;
        let export = || format!("nimtab export heap {} --up-to {last}", word(&code));
        let table = Catalog::builtin()
            .heap_or_solve(&code, Some(last.into()), &job())
            .map_err(|error| Failure::from(error).then(export))?;
        if last > nimtab::heap::SMALL_SEQUENCE {
            return Err(
                Failure::too_large("so many values are not listed here", Vec::new()).then(export)
            );
        }
        let mut values = vec![0; last as usize + 1];
        table.grundy_from(0, &mut values)?;
        let period =
            table.period().map(|period| json!({"length": period.length, "from": period.from}));
        Ok(json!({"values": values, "period": period}).to_string())
    }

    /// The answers to a contest's input, and any warnings.
    pub fn answer(&self, input: &str, layout: Option<String>, board: &str) -> Result<String> {
        let (format, query) = self.rules.format(layout.as_deref(), board)?;
        let (catalog, mut answers) = (Catalog::builtin(), Vec::new());
        let warnings = std::cell::RefCell::new(Vec::new());
        let small = match &format {
            nimtab::Format::Grid(game) => expect_small(game),
            _ => Ok(()),
        };
        small
            .and_then(|()| {
                let judge =
                    Judge::new(&catalog).source("the input").input_is_file(true).solving(&job());
                let warn =
                    |warning: &nimtab::Warning| warnings.borrow_mut().push(warning.to_string());
                Ok(judge.answer_and_warn(&format, input.as_bytes(), &mut answers, warn)?)
            })
            .map_err(|failure| failure.then(|| query))?;
        Ok(json!({"answers": String::from_utf8_lossy(&answers), "warnings": warnings.take()})
            .to_string())
    }
}

impl Engine {
    /// Reads a position, solves what it needs, and puts `question` to it.
    fn ask<T>(
        &mut self,
        text: &str,
        question: impl FnOnce(&dyn Position) -> Result<T>,
    ) -> Result<T> {
        let (asked, arguments) = match self.rules.family.clone() {
            Family::Grid(ruleset) => {
                let board = ruleset.read_field(text)?.board()?;
                let table = self.table(board.shape());
                (table.and_then(|table| question(&Pieces { table, board })), board.to_string())
            }
            Family::Pins(k) => {
                let row: nimtab::bowling::Row = text.parse()?;
                let (solution, arguments) = (
                    self.solution(&Code::bowling(k), row.longest_run().into()),
                    format!("--rows {row}"),
                );
                (solution.and_then(|solution| question(&Pins { solution, k, row })), arguments)
            }
            Family::Heaps(code) => {
                let heaps = nimtab::heap::parse_heaps(text)?;
                let (solution, arguments) = (
                    self.solution(&code, heaps.iter().copied().max().unwrap_or(0)),
                    positions::written(&heaps),
                );
                (solution.and_then(|solution| question(&Heaps { solution, heaps })), arguments)
            }
        };
        asked.map_err(|failure| failure.then(|| self.rules.command("explain", &arguments)))
    }

    fn table(&mut self, shape: Shape) -> Result<grid::Table> {
        if let Some(table) = self.boards.take_if(|table| table.game().shape() == shape) {
            return Ok(self.boards.insert(table).clone());
        }
        let game = self.rules.on(shape)?;
        expect_small(&game)?;
        self.boards = None;
        Ok(self.boards.insert(grid::Table::solve(&game, &job())?).clone())
    }

    fn solution(&mut self, code: &Code, heap: u64) -> Result<Solution> {
        match &self.heaps {
            Some((solution, made_for)) if heap <= *made_for || solution.reaches(heap) => {
                Ok(solution.clone())
            }
            _ => {
                let solution = Catalog::builtin().solution_or_solve(
                    code,
                    self.rules.rule,
                    Some(heap),
                    &job(),
                )?;
                Ok(self.heaps.insert((solution, heap)).0.clone())
            }
        }
    }
}

fn expect_small(game: &grid::Game) -> Result<()> {
    let cells = game.shape().cells();
    if cells <= MOST_CELLS {
        return Ok(());
    }
    let wanted = Catalog::builtin().grid(game).err().map_or(Vec::new(), |it| it.wanted());
    if wanted.is_empty() {
        // Not even the program has a table for it, and the library says why.
        Catalog::builtin().grid(game)?;
    }
    let cause = format!("this board has {cells} cells, and at most {MOST_CELLS} are solved here");
    Err(Failure::too_large(&cause, wanted))
}
