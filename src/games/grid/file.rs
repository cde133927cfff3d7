//! A solved board as a file: its name, its header and its raw payload. The outcomes of brom have
//! kinds of their own, whose headers need no rules.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::board::{Board, Move};
use super::game::Game;
use super::ruleset::{Definition, Ruleset};
use super::shape::Shape;
use super::solve::{Layers, Moves, solve};
use crate::error::{Error, Result};
use crate::games::naming::digest;
use crate::oracle::Measure;
use crate::rules::Rule;
use crate::system::job::Job;
use crate::table::{Reader, Subject, Writer};

const PACKED: &str = "packed";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Name {
    pub(crate) game: Game,
    pub(crate) packed: bool,
}

impl Game {
    /// The name of its packed table's file, or the reason why it can have none.
    pub fn packed_file_name(&self) -> Result<String> {
        Name::of(self, true).map(|name| name.to_string())
    }
}

impl Name {
    /// What the names of all boards start with, before a hyphen: those of TacTix, and the others.
    pub(crate) const FAMILIES: [&str; 2] = ["brom", "grid"];

    /// What takes the place of `.ntb` in the name of the folder that holds a table's parts.
    pub(crate) const PARTS_EXTENSION: &str = "parts";

    /// Fails unless there can be such a table.
    pub(crate) fn of(game: &Game, packed: bool) -> Result<Self> {
        game.expect_measurable(game.shape().cells())?;
        if packed && !Self::can_pack(game) {
            return Err(Error::input("only the outcomes of a named game can be packed")
                .advise("ask for a raw table"));
        }
        Ok(Self { game: game.clone(), packed })
    }

    /// A list of moves need not have the board's symmetries.
    pub(crate) fn can_pack(game: &Game) -> bool {
        game.measure() == Measure::Outcome && game.ruleset().own_shape().is_none()
    }

    /// The names that the tables of a list of moves may have, which [`parse`](Self::parse) cannot
    /// read.
    pub(crate) fn of_list(game: &Game) -> impl Iterator<Item = Self> {
        let measures = Measure::ALL.into_iter().filter(|_| game.ruleset().own_shape().is_some());
        measures.map(|measure| Self { game: game.measuring(measure), packed: false })
    }

    /// Reads exactly what `Display` prints, unless that has only a digest of the rules.
    pub(crate) fn parse(file_name: &str) -> Option<Self> {
        let (mut stem, mut last) = file_name.strip_suffix(".ntb")?.rsplit_once('-')?;
        let (packed, measure) = (last == PACKED, last.parse().ok());
        if packed || measure.is_some() {
            (stem, last) = stem.rsplit_once('-')?;
        }
        let (ruleset, shape) = stem.rsplit_once('-')?;
        let ruleset = match ruleset.strip_prefix("grid-") {
            // Any other word would be taken for a file of moves, and opened.
            Some(named)
                if named == "cram"
                    || named.starts_with("lines-")
                    || named.starts_with("queen-") =>
            {
                named.replacen('-', ":", 1).parse().ok()?
            }
            Some(_) => return None,
            None => Ruleset::TACTIX,
        };
        let game = Game::new(ruleset, shape.parse().ok()?, last.parse().ok()?).ok()?;
        let name = Self::of(&game.measuring(measure.unwrap_or_default()), packed).ok()?;
        (name.to_string() == file_name).then_some(name)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { game, packed } = self;
        match game.ruleset() {
            ruleset if *ruleset == Ruleset::TACTIX => f.write_str("brom"),
            ruleset if ruleset.own_shape().is_some() => {
                let masks =
                    Vec::from_iter(Rules::of(game).moves.into_iter().flat_map(u64::to_le_bytes));
                write!(f, "grid-moves-{}", digest(&masks))
            }
            ruleset => write!(f, "grid-{}", ruleset.to_string().replace(':', "-")),
        }?;
        write!(f, "-{:#}-{}", game.shape(), game.rule())?;
        match game.measure() {
            _ if *packed => write!(f, "-{PACKED}.ntb"),
            Measure::Outcome => f.write_str(".ntb"),
            measure => write!(f, "-{measure}.ntb"),
        }
    }
}

/// The start of every header of a board.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Header {
    rows: u32,
    columns: u32,
    rule: u32,
    pub(super) losing: u64,
}

impl Subject for Header {
    const KIND: u32 = 1;
}

impl Header {
    pub(super) fn new(game: &Game, losing: u64) -> Self {
        let (shape, rule) = (game.shape(), u32::from(game.rule() == Rule::Normal));
        Self { rows: shape.rows(), columns: shape.columns(), rule, losing }
    }

    /// `None` if the fields describe no table.
    pub(super) fn name(&self, rules: &Rules, packed: bool) -> Option<Name> {
        let (rule, shape) = (
            *[Rule::Misere, Rule::Normal].get(self.rule as usize)?,
            Shape::new(self.rows, self.columns).ok()?,
        );
        let moves = rules.moves.iter().map(|&mask| Move::of_mask(mask, shape));
        let ruleset = match rules.lengths {
            0 => Ruleset::from_moves(shape, moves.collect::<Option<Vec<_>>>()?).ok()?,
            lengths => Ruleset::lines(lengths, rules.diagonals == 1),
        };
        let game = Game::new(ruleset, shape, rule)
            .ok()?
            .measuring(*Measure::ALL.get(rules.measure as usize)?);
        Name::of(&game, packed).ok().filter(|_| Rules::of(&game) == *rules)
    }
}

/// What follows the fields of a header, unless it is for the outcomes of brom.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Rules {
    measure: u32,
    /// 0 for a list of moves.
    lengths: u32,
    diagonals: u32,
    /// The cells of each listed move as a position's number, rising.
    moves: Vec<u64>,
}

impl Rules {
    pub(super) fn of(game: &Game) -> Self {
        let (lengths, diagonals, mut moves) = match *game.ruleset().definition() {
            Definition::Lines { lengths, diagonals } => (lengths, diagonals.into(), Vec::new()),
            Definition::Listed(shape, _) => (0, 0, game.masks(Board::full(shape)).collect()),
            Definition::Searched(_) => unreachable!("a game's rules have tables"),
        };
        moves.sort_unstable();
        Self { measure: game.measure() as u32, lengths, diagonals, moves }
    }

    /// The fields `H` of a header, with the rules after them or those of brom. `None` for another
    /// kind.
    pub(super) fn read<H: Subject>(reader: &Reader) -> Option<(H, Self)> {
        let brom = Self::of(&Game::tactix(Shape::STANDARD, Rule::Misere));
        match reader.subject() {
            Some(Ruled(fields, rules)) => (rules != brom).then_some((fields, rules)),
            None => Some((reader.subject()?, brom)),
        }
    }
}

/// The fields of one of brom's kinds, and then the rules.
#[derive(Serialize, Deserialize)]
pub(super) struct Ruled<H>(pub(super) H, pub(super) Rules);

impl<H: Subject> Subject for Ruled<H> {
    /// A table, a plan or a part.
    const KIND: u32 = if H::KIND == Header::KIND { 10 } else { H::KIND + 5 };
    const ENCODING: u32 = H::ENCODING;
}

/// Evaluates `$body` with `$header` as the whole header that has `$fields`, for `$game`.
macro_rules! with_header {
    ($game:expr, $fields:expr, $header:ident => $body:expr) => {
        if $game.is_tactix_outcomes() {
            let $header = &$fields;
            $body
        } else {
            let $header = &$crate::games::grid::file::Ruled(
                $fields,
                $crate::games::grid::file::Rules::of($game),
            );
            $body
        }
    };
}
pub(super) use with_header;

/// One bit a position for outcomes, and otherwise one byte.
pub(crate) fn payload_len(game: &Game) -> u64 {
    game.shape().positions().div_ceil(if game.measure() == Measure::Outcome { 8 } else { 1 })
}

/// The memory that writing a raw table takes.
pub(crate) fn solving_bytes(game: &Game) -> u64 {
    match game.measure() {
        Measure::Outcome => payload_len(game),
        _ => Layers::memory(game.shape().cells()),
    }
}

pub(crate) fn write(name: &Name, mut writer: Writer, job: &Job<'_>) -> Result<()> {
    let (game, label) = (&name.game, &name.to_string());
    let moves = Moves::among(game, Board::full(game.shape()));
    let losing = if game.measure() == Measure::Outcome {
        solve(&moves, &moves.seed(game.rule()), label, job, |offset, bytes| {
            writer.put(offset, bytes)
        })?
        .losing
    } else {
        let layers = Layers::solve(&moves, game.rule(), game.measure(), label, job)?;
        layers.each_piece(job, |offset, bytes| writer.put(offset, bytes))?;
        layers.losing
    };
    with_header!(game, Header::new(game, losing), header => writer.finish(header))
}
