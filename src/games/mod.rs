//! The families of games, and the one value that names any game.
//!
//! Each family has its own types for rules, positions, moves and oracles. A [`Game`] wraps any of
//! them, so that a front end needs only one path for all.

mod any_oracle;
pub mod brom;
pub mod function;
pub mod graph;
pub mod grid;
pub mod heap;
mod naming;
mod primes;
mod table_name;

use std::fmt;
use std::num::NonZeroU8;
use std::str::FromStr;

pub use self::any_oracle::{AnyOracle, Reach};
pub(crate) use self::table_name::TableName;
use crate::error::{Error, GameWords, Result};
use crate::oracle::Measure;
use crate::rules::{Rule, Rules};

/// The rules of a game, of whichever family.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Family {
    /// Pieces on a board.
    Grid(grid::Ruleset),
    /// A row of pins, which is a way to write heaps.
    Row(heap::Pins),
    /// Some heaps.
    Heaps(heap::Code),
    /// Some heaps, whose options a function lists.
    Function(function::Function),
    /// The vertices of a graph.
    Graph(graph::Ruleset),
}

impl Family {
    /// Reads any game on heaps: a [`heap::Code`] like `kayles`, or a [`function::Function`] like
    /// `wythoff`.
    pub fn on_heaps(name: &str) -> Result<Self> {
        if function::is_function(name) {
            name.parse().map(Self::Function)
        } else {
            name.parse().map(Self::Heaps)
        }
    }

    fn usual_rule(&self) -> Rule {
        match self {
            Self::Grid(ruleset) => ruleset.usual_rule(),
            Self::Row(_) | Self::Heaps(_) | Self::Function(_) | Self::Graph(_) => Rule::Normal,
        }
    }

    fn words(&self, rule: Rule, measure: Measure) -> GameWords {
        let (family, name) = match self {
            Self::Grid(ruleset) if ruleset.is_brom() => ("brom", String::new()),
            Self::Grid(ruleset) => ("grid", format!("{ruleset:#}")),
            Self::Row(pins) => ("bowling", pins.k().to_string()),
            Self::Heaps(code) => ("heap", format!("{code:#}")),
            Self::Function(function) => ("heap", format!("{function:#}")),
            Self::Graph(ruleset) => ("graph", ruleset.to_string()),
        };
        let rule = (rule != self.usual_rule()).then(|| rule.to_string());
        let measure = (measure != Measure::Outcome).then(|| measure.to_string());
        GameWords { family, name, rule, measure, ..GameWords::default() }
    }
}

/// Reads `brom`, `grid cram`, `bowling 2`, `heap nim` or `graph node-kayles`.
impl FromStr for Family {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (word, name) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
        Ok(match (word, name.trim()) {
            ("brom" | "tactix", "") => Self::Grid(grid::Ruleset::TACTIX),
            ("grid", name) => Self::Grid(name.parse()?),
            ("graph", name) => Self::Graph(name.parse()?),
            ("bowling", k) => Self::Row(heap::Pins::new(k.parse().map_err(|_| {
                Error::input("in bowling a move takes at most K pins; write a K from 1 to 255")
            })?)),
            ("heap" | "octal", name) => Self::on_heaps(name)?,
            _ => {
                return Err(Error::input(format!("`{text}` is no game")).advise(
                    "write one like brom, grid cram, bowling 2, heap nim or graph node-kayles",
                ));
            }
        })
    }
}

/// Any game: its rules, who wins when no move is left, and what is asked of its positions.
///
/// It is read from and printed as the program's words, with any rule and measure that are not the
/// usual ones:
///
/// ```
/// use nimtab::{Game, Rule, Rules};
///
/// let game: Game = "heap kayles, misere".parse()?;
/// assert_eq!((game.rule(), game.to_string().as_str()), (Rule::Misere, "heap kayles, misere"));
/// assert_eq!(game.moves(&game.read_position("3")?).count(), 3);
/// # Ok::<(), nimtab::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    family: Family,
    rule: Rule,
    measure: Measure,
}

impl Game {
    /// Makes a game from its rules. With no `rule`, it has its usual one, which is misère only for
    /// TacTix.
    ///
    /// # Errors
    ///
    /// Heaps and rows have no distances, and under the misère rule no values. A game of coins has
    /// only the normal rule, and one that is only searched has no distances.
    pub fn new(family: Family, rule: Option<Rule>, measure: Measure) -> Result<Self> {
        let rule = rule.unwrap_or(family.usual_rule());
        match (&family, measure, rule) {
            (Family::Function(function), _, Rule::Misere) if function.turns_coins() => {
                Err(Error::input(format!(
                    "the coins of {function:#} are a sum of heaps only under the normal rule"
                ))
                .advise("play it under that rule"))
            }
            (Family::Grid(ruleset), Measure::Distance, _) if !ruleset.has_tables() => {
                Err(no_distances(format!("{ruleset:#}")))
            }
            (Family::Graph(ruleset), Measure::Distance, _) => {
                Err(no_distances(ruleset.to_string()))
            }
            (Family::Grid(_) | Family::Graph(_), ..)
            | (_, Measure::Outcome, _)
            | (_, Measure::Value, Rule::Normal) => Ok(Self { family, rule, measure }),
            _ => Err(Error::input(format!("heaps have no {measure} under the {rule} rule"))
                .advise("ask for outcomes, or for values under the normal rule")),
        }
    }

    /// The contests' game on a board: TacTix under the misère rule.
    pub fn brom() -> Self {
        Family::Grid(grid::Ruleset::TACTIX).into()
    }

    /// The contests' game on a row, in which a move takes 1 to `k` adjacent pins.
    pub fn bowling(k: NonZeroU8) -> Self {
        Family::Row(heap::Pins::new(k)).into()
    }

    /// The rules of the game, in the type of its own family.
    pub fn family(&self) -> &Family {
        &self.family
    }

    /// Who wins when no move is left.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// What is asked of each position.
    pub fn measure(&self) -> Measure {
        self.measure
    }

    /// This game on a board of `shape`. It fails unless the game is played on a grid.
    pub fn on(&self, shape: grid::Shape) -> Result<grid::Game> {
        let Family::Grid(ruleset) = &self.family else {
            return Err(Error::input(format!("{self} is not played on a board")));
        };
        Ok(grid::Game::new(ruleset.clone(), shape, self.rule)?.measuring(self.measure))
    }

    /// The rules of its heaps, if it is played on heaps or on a row and is no function.
    pub fn code(&self) -> Option<heap::Code> {
        match &self.family {
            Family::Grid(_) | Family::Function(_) | Family::Graph(_) => None,
            Family::Row(pins) => Some(heap::Code::bowling(pins.k())),
            Family::Heaps(code) => Some(code.clone()),
        }
    }

    /// Whether it can be solved into tables. If not, its positions are only searched.
    pub fn has_tables(&self) -> bool {
        match &self.family {
            Family::Grid(ruleset) => ruleset.has_tables(),
            Family::Row(_) | Family::Heaps(_) => true,
            Family::Function(_) => self.rule == Rule::Normal,
            Family::Graph(_) => false,
        }
    }

    /// Its function, if it is given by one.
    pub fn function(&self) -> Option<&function::Function> {
        if let Family::Function(function) = &self.family { Some(function) } else { None }
    }

    /// The position whose heaps have these numbers. It fails unless the game is played on heaps.
    pub fn heaps(&self, numbers: Vec<u64>) -> Result<Position> {
        match &self.family {
            Family::Heaps(_) => Ok(Position::Heaps(numbers)),
            Family::Function(_) => Ok(Position::Function(numbers)),
            Family::Grid(_) | Family::Row(_) | Family::Graph(_) => Err(self.mismatch()),
        }
    }

    /// Fails if its heaps cannot be written as the runs of a row of pins.
    pub fn expect_runs(&self) -> Result<()> {
        let advice = match self.function() {
            Some(function) if function.turns_coins() => {
                "give the place of each head, counting from 1"
            }
            Some(function) if function.parameters().len() > 1 => "give the numbers of each heap",
            _ => return Ok(()),
        };
        Err(Error::input("the heaps of this game are not the runs of a row").advise(advice))
    }

    /// The words that name it in a command.
    pub fn words(&self) -> GameWords {
        self.family.words(self.rule, self.measure)
    }

    /// The error for a position or a move of another family.
    pub(crate) fn mismatch(&self) -> Error {
        Error::input(format!("that is no position or move of {self}"))
    }
}

fn no_distances(game: String) -> Error {
    Error::input(format!("{game} is searched, and a search gives no distance"))
        .advise("ask for outcomes or values")
}

/// The outcomes of these rules, under their usual rule.
impl From<Family> for Game {
    fn from(family: Family) -> Self {
        Self { rule: family.usual_rule(), family, measure: Measure::Outcome }
    }
}

/// The same game, with no board.
impl From<&grid::Game> for Game {
    fn from(game: &grid::Game) -> Self {
        let family = Family::Grid(game.ruleset().clone());
        Self { family, rule: game.rule(), measure: game.measure() }
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let GameWords { family, name, rule, measure, .. } = self.words();
        f.write_str(format!("{family} {name}").trim_end())?;
        rule.iter().chain(&measure).try_for_each(|word| write!(f, ", {word}"))
    }
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        /// What stands before a last word of this type, and that word.
        fn last<T: FromStr>(text: &str) -> (&str, Option<T>) {
            let split =
                text.rsplit_once(", ").and_then(|(rest, it)| Some((rest, it.parse().ok()?)));
            split.map_or((text, None), |(rest, word)| (rest, Some(word)))
        }
        let (text, measure) = last(text);
        let (text, rule) = last(text);
        Self::new(text.parse()?, rule, measure.unwrap_or_default())
    }
}

/// A position of any [`Game`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Position {
    /// Pieces on a board.
    Grid(grid::LargeBoard),
    /// A row of pins.
    Row(heap::Row),
    /// The sizes of some heaps.
    Heaps(Vec<u64>),
    /// The numbers of some heaps of a function, one heap after another.
    Function(Vec<u64>),
    /// A graph.
    Graph(graph::Graph),
}

impl Position {
    /// The numbers of the position's heaps, one heap after another. It is empty for a board, a row
    /// of pins or a graph.
    pub fn numbers(&self) -> &[u64] {
        match self {
            Self::Heaps(numbers) | Self::Function(numbers) => numbers,
            Self::Grid(_) | Self::Row(_) | Self::Graph(_) => &[],
        }
    }
}

/// A move of any [`Game`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Move {
    /// A move that empties some cells of a board.
    Grid(grid::Move),
    /// A move that takes adjacent pins from a row.
    Row(heap::RowMove),
    /// A move that takes from one heap, and may split it.
    Heaps(heap::Move),
    /// A move that replaces a heap by one of the options that a function lists.
    Function(function::Move),
    /// A move that chooses a vertex or an edge of a graph.
    Graph(graph::Move),
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Grid(taken) => taken.fmt(f),
            Self::Row(taken) => taken.fmt(f),
            Self::Heaps(taken) => taken.fmt(f),
            Self::Function(taken) => taken.fmt(f),
            Self::Graph(taken) => taken.fmt(f),
        }
    }
}

/// Evaluates `$body` with `$own` as the family's own rules or oracle, and `$position` as its own
/// position. There `$wrap` turns its own move into a [`Move`]. With a position of another family,
/// this gives `$otherwise`.
macro_rules! in_family {
    ($kind:ident: $value:expr, $own:ident, $position:ident, $wrap:pat => $body:expr, else $otherwise:expr) => {
        match ($value, $position) {
            ($kind::Grid($own), Position::Grid($position)) => {
                let $wrap = Move::Grid;
                $body
            }
            ($kind::Row($own), Position::Row($position)) => {
                let $wrap = Move::Row;
                $body
            }
            ($kind::Heaps($own), Position::Heaps($position)) => {
                let $wrap = Move::Heaps;
                $body
            }
            ($kind::Function($own), Position::Function($position)) => {
                let $wrap = Move::Function;
                $body
            }
            ($kind::Graph($own), Position::Graph($position)) => {
                let $wrap = Move::Graph;
                $body
            }
            _ => $otherwise,
        }
    };
}
use in_family;

/// Makes one type of the iterators of all families.
fn boxed<'a, T>(items: impl Iterator<Item = T> + 'a) -> Box<dyn Iterator<Item = T> + 'a> {
    Box::new(items)
}

impl Rules for Game {
    type Position = Position;
    type Move = Move;

    fn read_position(&self, text: &str) -> Result<Position> {
        match &self.family {
            Family::Grid(rules) => rules.read_position(text).map(Position::Grid),
            Family::Row(rules) => rules.read_position(text).map(Position::Row),
            Family::Heaps(rules) => rules.read_position(text).map(Position::Heaps),
            Family::Function(rules) => rules.read_position(text).map(Position::Function),
            Family::Graph(rules) => rules.read_position(text).map(Position::Graph),
        }
    }

    fn write_position(&self, position: &Position) -> String {
        in_family!(Family: &self.family, own, position, _ => own.write_position(position), else String::new())
    }

    fn moves<'a>(&'a self, position: &'a Position) -> impl Iterator<Item = Move> + 'a {
        in_family!(Family: &self.family, own, position, wrap => boxed(own.moves(position).map(wrap)),
            else boxed([].into_iter()))
    }

    fn after(&self, position: &Position, taken: &Move) -> Result<Position> {
        match (&self.family, position, taken) {
            (Family::Grid(rules), Position::Grid(large_board), Move::Grid(taken)) => {
                rules.after(large_board, taken).map(Position::Grid)
            }
            (Family::Row(rules), Position::Row(row), Move::Row(taken)) => {
                rules.after(row, taken).map(Position::Row)
            }
            (Family::Heaps(rules), Position::Heaps(heaps), Move::Heaps(taken)) => {
                rules.after(heaps, taken).map(Position::Heaps)
            }
            (Family::Function(rules), Position::Function(numbers), Move::Function(taken)) => {
                rules.after(numbers, taken).map(Position::Function)
            }
            (Family::Graph(rules), Position::Graph(graph), Move::Graph(taken)) => {
                rules.after(graph, taken).map(Position::Graph)
            }
            _ => Err(self.mismatch()),
        }
    }

    fn read_move(&self, position: &Position, text: &str) -> Result<Move> {
        in_family!(Family: &self.family, own, position, wrap => own.read_move(position, text).map(wrap),
            else Err(self.mismatch()))
    }

    fn is_over(&self, position: &Position) -> bool {
        in_family!(Family: &self.family, own, position, _ => own.is_over(position), else true)
    }

    fn components<'a>(&'a self, position: &'a Position) -> impl Iterator<Item = Position> + 'a {
        match (&self.family, position) {
            (Family::Grid(rules), Position::Grid(large_board)) => {
                boxed(rules.components(large_board).map(Position::Grid))
            }
            (Family::Row(rules), Position::Row(row)) => {
                boxed(rules.components(row).map(Position::Row))
            }
            (Family::Heaps(rules), Position::Heaps(heaps)) => {
                boxed(rules.components(heaps).map(Position::Heaps))
            }
            (Family::Function(rules), Position::Function(numbers)) => {
                boxed(rules.components(numbers).map(Position::Function))
            }
            (Family::Graph(rules), Position::Graph(graph)) => {
                boxed(rules.components(graph).map(Position::Graph))
            }
            _ => boxed([].into_iter()),
        }
    }
}
