//! A game by the words that the program takes for it, like `grid cram` or `bowling 2`.

use std::num::NonZeroU8;

use nimtab::grid::{self, Measure, Ruleset, Shape};
use nimtab::heap::Code;
use nimtab::{Cases, Format, HeapFormat, Rule};

use crate::failure::{Failure, Result};

#[derive(Clone)]
pub(crate) enum Family {
    Grid(Ruleset),
    /// A row, from which a move takes at most so many.
    Pins(NonZeroU8),
    Heaps(Code),
}

pub(crate) struct Rules {
    pub(crate) family: Family,
    pub(crate) rule: Rule,
    measure: Measure,
}

impl Rules {
    pub(crate) fn read(game: &str, rule: Option<String>, measure: Option<String>) -> Result<Self> {
        let (word, name) = game.trim().split_once(' ').unwrap_or((game.trim(), ""));
        let family =
            match (word, name.trim()) {
                ("brom", "") => Family::Grid(Ruleset::TACTIX),
                ("grid", name) if name.to_lowercase().starts_with("moves") => {
                    return Err("a file of moves can be read only by the program nimtab".into());
                }
                ("grid", name) => Family::Grid(name.parse()?),
                ("bowling", k) => Family::Pins(k.parse().map_err(
                    |_| "in bowling a move takes at most K pins; write a K from 1 to 255",
                )?),
                ("heap", name) => Family::Heaps(name.parse()?),
                _ => {
                    return Err(format!(
                        "`{game}` is no game; write one like brom, grid cram, bowling 2 or heap nim"
                    )
                    .as_str()
                    .into());
                }
            };
        let usual = match &family {
            Family::Grid(ruleset) => ruleset.usual_rule(),
            _ => Rule::Normal,
        };
        let rule = rule.map_or(Ok(usual), |rule| rule.parse())?;
        Ok(Self { family, rule, measure: measure.map_or(Ok(Measure::Outcome), |it| it.parse())? })
    }

    pub(crate) fn of(game: &grid::Game) -> Self {
        Self {
            family: Family::Grid(game.ruleset().clone()),
            rule: game.rule(),
            measure: game.measure(),
        }
    }

    pub(crate) fn on(&self, shape: Shape) -> Result<grid::Game> {
        let Family::Grid(ruleset) = &self.family else {
            return Err("this game is not played on a board".into());
        };
        Ok(grid::Game::new(ruleset.clone(), shape, self.rule)?.measuring(self.measure))
    }

    pub(crate) fn code(&self) -> Option<Code> {
        match &self.family {
            Family::Grid(_) => None,
            Family::Pins(k) => Some(Code::bowling(*k)),
            Family::Heaps(code) => Some(code.clone()),
        }
    }

    /// A command of the program for this game.
    pub(crate) fn command(&self, verb: &str, arguments: &str) -> String {
        let game = match &self.family {
            Family::Grid(ruleset) if self.measure == Measure::Outcome || verb == "sample" => {
                format!("grid {ruleset:#}")
            }
            Family::Grid(ruleset) => format!("grid {ruleset:#} --measure {}", self.measure),
            Family::Pins(k) => format!("heap take:1-{k}"),
            Family::Heaps(code) => format!("heap {}", word(code)),
        };
        format!("nimtab {verb} {game} --rule {} {arguments}", self.rule)
    }

    /// The format of a contest's input, and the command that answers a file of it.
    pub(crate) fn format(&self, layout: Option<&str>, board: &str) -> Result<(Format, String)> {
        let query = |flags: &str| self.command("query", &format!("{flags} input.txt"));
        let heaps = |code: &Code| HeapFormat::new(code.clone()).rule(self.rule);
        if let (Family::Heaps(code), None) = (&self.family, layout) {
            return Ok((Format::Heaps(heaps(code)), query("--solve")));
        }
        let layout = layout.unwrap_or("judge");
        Ok(match (&self.family, layout) {
            (Family::Grid(_), "judge") => {
                let shape = board.parse()?;
                (Format::Grid(self.on(shape)?), query(&format!("--board {shape:#}")))
            }
            (Family::Grid(ruleset), "lines") => (
                Format::GridLines(ruleset.clone(), self.rule, self.measure),
                query("--lines --solve"),
            ),
            (Family::Pins(_), "judge" | "hackerrank") if self.rule == Rule::Misere => {
                return Err("that contest plays under the normal rule; for misère play give a row on each line".into());
            }
            (Family::Pins(_), "judge") => {
                (Format::Rows, "nimtab query bowling --solve input.txt".into())
            }
            (Family::Pins(k), "hackerrank") if k.get() != 2 => {
                return Err(
                    "HackerRank's game has K = 2; for another K give a row on each line".into()
                );
            }
            (Family::Pins(_), "hackerrank") => {
                (Format::HackerRank, "nimtab query bowling --judge hackerrank input.txt".into())
            }
            (Family::Pins(k), "lines") => (
                Format::Heaps(heaps(&Code::bowling(*k)).rows(true).cases(Cases::Lines)),
                query("--rows --lines"),
            ),
            (Family::Heaps(code), "lines") => {
                (Format::Heaps(heaps(code).cases(Cases::Lines)), query("--lines --solve"))
            }
            (Family::Heaps(code), "counted" | "sized" | "uncounted") => {
                let all = [Cases::Counted, Cases::Sized, Cases::Uncounted].into_iter();
                let named = all.filter(|cases| cases.to_string() == layout);
                let format = named.fold(heaps(code), HeapFormat::cases);
                (Format::Heaps(format), query(&format!("--judge {layout} --solve")))
            }
            _ => return Err(Failure::from(format!("this game has no layout `{layout}`").as_str())),
        })
    }
}

/// A game as one word of a shell's. Only a set in braces needs quotes.
pub(crate) fn word(code: &Code) -> String {
    match format!("{code:#}") {
        name if name.contains('{') => format!("'{name}'"),
        name => name,
    }
}
