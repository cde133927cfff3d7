//! The words that name a game on the command line, and the options that several commands take for
//! one.

use std::ffi::OsString;
use std::num::NonZeroU8;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use nimtab::graph;
use nimtab::grid::{self, LargeBoard, Ruleset, Shape};
use nimtab::heap::{self, Code, Row};
use nimtab::{Family, Game, Measure, Position, Reason, Rule, Rules};

use super::context::Context;
use super::failure::{Done, Failure};
use super::values;

pub(super) const HEAP_HELP: &str = "\
An octal code like 0.137 or 4.07, or a hexadecimal one like 0.3F; take:2,3; subtract:1,3-4 or \
subtract:5-; subtract:squares, subtract:primes or subtract:fibonacci; nim, laskers-nim, grundys-game, \
kayles, dawsons-kayles, dawsons-chess, officers, wythoff, euclid, fibonacci-nim, ruler or mock-turtles; \
or a Python lambda that lists the options of a heap, like 'lambda n: [n - 1, n - 3]', which may also \
stand in a file, as moves:FILE";

/// A command that takes a game: its options for each family, and what it does with them.
pub(super) trait GameCommand {
    type Grid: clap::Args;
    type Bowling: clap::Args;
    type Heap: clap::Args;
    type Graph: clap::Args;

    /// The one-line help of the command for each family. A family whose line is empty is left out
    /// of the help.
    const ABOUT: ForEach;
    /// The examples at the end of the command's help, for each family.
    const EXAMPLES: ForEach;

    fn grid(&self, ruleset: &Ruleset, options: &Self::Grid, context: &Context) -> Done;
    fn bowling(&self, options: &Self::Bowling, context: &Context) -> Done;
    fn heap(&self, options: &Self::Heap, context: &Context) -> Done;

    fn graph(&self, _: graph::Ruleset, _: &Self::Graph, _: &Context) -> Done {
        Err(Failure::misuse(
            "a game on a graph has no table; query, check, explain and play search it",
        ))
    }
}

pub(super) struct ForEach {
    pub(super) grid: &'static str,
    pub(super) bowling: &'static str,
    pub(super) heap: &'static str,
    pub(super) graph: &'static str,
}

impl ForEach {
    pub(super) const fn alike(text: &'static str) -> Self {
        Self { grid: text, bowling: text, heap: text, graph: text }
    }

    /// The words for the games that have a text. Every command is for bowling and for heaps.
    const fn words(&self) -> &'static str {
        match (self.grid.is_empty(), self.graph.is_empty()) {
            (false, false) => "brom|bowling|grid|heap|graph",
            (false, true) => "brom|bowling|grid|heap",
            (true, false) => "bowling|heap|graph",
            (true, true) => "bowling|heap",
        }
    }
}

// The word that follows a command and names a family of games.
#[derive(clap::Subcommand)]
#[command(defer = true)]
#[command(
    subcommand_value_name = C::ABOUT.words(),
    subcommand_help_heading = "Games"
)]
pub(super) enum Games<C: GameCommand> {
    #[command(visible_alias = "tactix", hide = C::ABOUT.grid.is_empty())]
    #[command(about = C::ABOUT.grid, after_help = C::EXAMPLES.grid)]
    Brom(C::Grid),
    #[command(hide = C::ABOUT.bowling.is_empty())]
    #[command(about = C::ABOUT.bowling, after_help = C::EXAMPLES.bowling)]
    Bowling(C::Bowling),
    #[command(hide = C::ABOUT.grid.is_empty())]
    #[command(about = "Do as for brom, in any other game on a grid, such as cram", after_help = C::EXAMPLES.grid)]
    Grid {
        /// tactix; cram; chomp; node-kayles; non-attacking-queens; lines:SET or queen:SET, with
        /// lengths like 2 or 1,3-4 or 3-; or moves:FILE, with the cells of a move on each line
        #[arg(value_name = "GAME", value_parser = ruleset)]
        ruleset: nimtab::Result<Ruleset>,
        #[command(flatten)]
        options: C::Grid,
    },
    #[command(hide = C::ABOUT.heap.is_empty())]
    #[command(visible_alias = "octal", about = C::ABOUT.heap, after_help = C::EXAMPLES.heap)]
    Heap(C::Heap),
    #[command(hide = C::ABOUT.graph.is_empty())]
    #[command(about = C::ABOUT.graph, after_help = C::EXAMPLES.graph)]
    Graph {
        /// node-kayles, where a move deletes a vertex and its neighbours; or arc-kayles, where it
        /// deletes both ends of an edge
        #[arg(value_name = "GAME", value_parser = values::parsed::<graph::Ruleset>)]
        ruleset: graph::Ruleset,
        #[command(flatten)]
        options: C::Graph,
    },
}

/// A fault in a file of moves is bad input, and not wrong usage.
fn ruleset(text: &str) -> Result<nimtab::Result<Ruleset>, String> {
    match text.parse::<Ruleset>() {
        Err(error) if error.path().is_none() => Err(values::on_one_line(error)),
        parsed => Ok(parsed),
    }
}

impl<C: GameCommand> Games<C> {
    pub(super) fn run(&self, command: &C, context: &Context) -> Done {
        match self {
            Self::Brom(options) => command.grid(&Ruleset::TACTIX, options, context),
            Self::Grid { ruleset, options } => command.grid(&ruleset.clone()?, options, context),
            Self::Bowling(options) => command.bowling(options, context),
            Self::Heap(options) => command.heap(options, context),
            Self::Graph { ruleset, options } => command.graph(*ruleset, options, context),
        }
    }
}

// Takes whatever follows a game that a command is not for, only to say so.
#[derive(clap::Args)]
pub(super) struct Ignored {
    #[arg(hide = true, allow_hyphen_values = true)]
    rest: Vec<String>,
}

#[derive(clap::Args)]
pub(super) struct BoardOptions {
    #[command(flatten)]
    pub(super) size: SizeOption,
    #[command(flatten)]
    pub(super) play: PlayOptions,
}

#[derive(clap::Args)]
pub(super) struct Pieces {
    /// Start from the full board of this size, of up to 26 rows and 256 columns [default: 5x5, or
    /// the board of a file of moves]
    #[arg(long, value_name = "RxC", value_parser = full_board)]
    board: Option<LargeBoard>,
    #[command(flatten)]
    play: PlayOptions,
    /// Rows joined by / or on lines of their own, like 110/100, oo./o.. or [[1,1,0],[1,0,0]]
    #[arg(conflicts_with = "board")]
    position: Option<String>,
}

fn full_board(text: &str) -> Result<LargeBoard, String> {
    LargeBoard::full(text).map_err(values::on_one_line)
}

impl Pieces {
    /// Whether a position or a board was named.
    pub(super) fn is_given(&self) -> bool {
        self.position.is_some() || self.board.is_some()
    }

    pub(super) fn position(&self, ruleset: &Ruleset) -> nimtab::Result<(Game, Position)> {
        let game = self.play.game(ruleset)?;
        let full =
            || Ok(Position::Grid(self.board.clone().unwrap_or_else(|| ruleset.usual_start())));
        let position =
            self.position.as_deref().map_or_else(full, |text| game.read_position(text))?;
        Ok((game, position))
    }
}

#[derive(clap::Args)]
pub(super) struct GraphPlay {
    #[command(flatten)]
    play: HeapRule,
    /// Who wins, or the Grundy value
    #[arg(long, ignore_case = true, default_value = "outcome", value_parser = measure(&["outcome", "value"]))]
    measure: Measure,
}

impl GraphPlay {
    pub(super) fn game(&self, ruleset: graph::Ruleset) -> nimtab::Result<Game> {
        Game::new(Family::Graph(ruleset), Some(self.play.rule), self.measure)
    }
}

#[derive(clap::Args)]
pub(super) struct Vertices {
    #[command(flatten)]
    play: GraphPlay,
    /// The edges, like a-b b-c d, where d stands alone; or the graph in graph6, like DQc
    #[arg(value_name = "GRAPH", required = true)]
    words: Vec<String>,
}

impl Vertices {
    pub(super) fn position(&self, ruleset: graph::Ruleset) -> nimtab::Result<(Game, Position)> {
        let game = self.play.game(ruleset)?;
        let position = game.read_position(&self.words.join(" "))?;
        Ok((game, position))
    }
}

impl BoardOptions {
    pub(super) fn game(&self, ruleset: &Ruleset) -> nimtab::Result<grid::Game> {
        self.play.game(ruleset)?.on(self.size.shape(ruleset))
    }
}

#[derive(clap::Args)]
pub(super) struct SizeOption {
    /// Rows and columns: up to 49 cells, with sides of up to 26 [default: 5x5, or the board of a
    /// file of moves]
    #[arg(long, value_name = "RxC", value_parser = values::parsed::<Shape>)]
    board: Option<Shape>,
}

impl SizeOption {
    pub(super) fn shape(&self, ruleset: &Ruleset) -> Shape {
        self.board.unwrap_or(ruleset.usual_shape())
    }
}

#[derive(clap::Args)]
pub(super) struct RuleOption {
    /// Whoever moves last loses (misere) or wins (normal) [default: misere for brom and tactix,
    /// else normal]
    #[arg(long, ignore_case = true, value_parser = rule())]
    pub(super) rule: Option<Rule>,
}

#[derive(clap::Args)]
pub(super) struct PlayOptions {
    #[command(flatten)]
    pub(super) rule: RuleOption,
    /// Who wins; the Grundy value; or the moves that are left when the winner hurries and the loser
    /// delays
    #[arg(long, ignore_case = true, default_value = "outcome", value_parser = measure(&["outcome", "value", "distance"]))]
    pub(super) measure: Measure,
}

impl PlayOptions {
    pub(super) fn game(&self, ruleset: &Ruleset) -> nimtab::Result<Game> {
        Game::new(Family::Grid(ruleset.clone()), self.rule.rule, self.measure)
    }
}

fn measure(names: &'static [&'static str]) -> impl TypedValueParser<Value = Measure> {
    PossibleValuesParser::new(names.iter().copied())
        .try_map(|text| values::parsed::<Measure>(&text))
}

/// Lists its values, so that shells can complete them.
fn rule() -> impl TypedValueParser<Value = Rule> {
    let misere = PossibleValue::new("misere").aliases(["misère", "mise\u{300}re"]);
    PossibleValuesParser::new([misere, "normal".into()])
        .try_map(|text| values::parsed::<Rule>(&text))
}

#[derive(clap::Args)]
pub(super) struct HeapRule {
    /// Whoever moves last wins (normal) or loses (misere)
    #[arg(long, ignore_case = true, default_value = "normal", value_parser = rule())]
    pub(super) rule: Rule,
}

impl HeapRule {
    fn of(&self, rules: Family) -> Result<Game, Failure> {
        Game::new(rules, Some(self.rule), Measure::Outcome).map_err(Failure::misuse)
    }

    pub(super) fn on_row(&self, k: NonZeroU8) -> nimtab::Result<Game> {
        Game::new(Family::Row(heap::Pins::new(k)), Some(self.rule), Measure::Outcome)
    }
}

#[derive(clap::Args)]
pub(super) struct HeapMeasure {
    /// Who wins; or under the normal rule, the Grundy value
    #[arg(long, ignore_case = true, default_value = "outcome", value_parser = measure(&["outcome", "value"]))]
    measure: Measure,
}

impl HeapMeasure {
    pub(super) fn of(&self, game: Game) -> Result<Game, Failure> {
        Game::new(game.family().clone(), Some(game.rule()), self.measure).map_err(Failure::misuse)
    }
}

#[derive(clap::Args)]
pub(super) struct HeapGame {
    #[arg(value_name = "GAME", value_parser = heap_rules, help = HEAP_HELP)]
    rules: nimtab::Result<Family>,
    #[command(flatten)]
    pub(super) play: HeapRule,
}

impl HeapGame {
    pub(super) fn game(&self) -> Result<Game, Failure> {
        self.play.of(self.rules.clone()?)
    }
}

/// A fault in a function is bad input, as one in a file of moves is, and needs several lines to
/// point at its place.
fn heap_rules(text: &str) -> Result<nimtab::Result<Family>, String> {
    match Family::on_heaps(text) {
        Err(error) if error.path().is_none() && error.excerpt().is_none() => {
            Err(values::on_one_line(error))
        }
        parsed => Ok(parsed),
    }
}

#[derive(clap::Args)]
pub(super) struct HeapGames {
    #[arg(value_name = "GAME", required = true, value_parser = listed_rules, help = HEAP_HELP)]
    rules: Vec<Result<nimtab::Result<Family>, String>>,
    #[command(flatten)]
    pub(super) play: HeapRule,
}

/// A game that has no move gives its complaint, and is no fault of the command.
fn listed_rules(text: &str) -> Result<Result<nimtab::Result<Family>, String>, String> {
    match text.parse::<Code>() {
        Err(error) if error.reason() == Some(Reason::NoMove) => {
            Ok(Err(format!("{}: {}", text.trim(), values::on_one_line(error))))
        }
        _ => heap_rules(text).map(Ok),
    }
}

impl HeapGames {
    /// How many games were named.
    pub(super) fn len(&self) -> usize {
        self.rules.len()
    }

    /// The games that have a move, of which there must be one. The others are told of.
    pub(super) fn playable(&self, context: &Context) -> Result<Vec<Game>, Failure> {
        let games = self.rules.iter().flatten().map(|rules| self.play.of(rules.clone()?));
        let games = games.collect::<Result<Vec<_>, _>>()?;
        for complaint in self.rules.iter().filter_map(|rules| rules.as_ref().err()) {
            if games.is_empty() {
                return Err(Failure::misuse(complaint));
            }
            context.note(format_args!("warning: left out {complaint}"));
        }
        Ok(games)
    }
}

/// A position may start with a gap, like `-oo`, and would then be taken for flags. A blank before
/// it prevents that, and means nothing to the reader of positions.
pub(super) fn with_positions_unlike_flags(
    arguments: impl Iterator<Item = OsString>,
) -> Vec<OsString> {
    let is_position = |text: &str| {
        let is_in_one =
            |character: char| "-.oO+,/".contains(character) || character.is_whitespace();
        text.starts_with('-') && text != "--" && text.chars().all(is_in_one)
    };
    let mut arguments: Vec<_> = arguments.collect();
    let command = arguments.iter().position(|word| word == "explain" || word == "play");
    for at in command.map_or(0..0, |command| command + 1..arguments.len()) {
        if let Some(text) = arguments[at].to_str().filter(|text| is_position(text) && *text != "-")
            && arguments[at - 1] != "--tables"
        {
            arguments[at] = format!(" {text}").into();
        }
    }
    arguments
}

#[derive(clap::Args)]
pub(super) struct Pins {
    /// The most pins that a move takes, 1 to 255
    #[arg(short, value_parser = values::k)]
    k: NonZeroU8,
    /// The pins and the empty places, like 1101, oo.o or IIXI
    row: String,
    /// Taken only to tell someone who gives the lengths of runs where to give them.
    #[arg(hide = true)]
    more: Vec<String>,
    #[command(flatten)]
    play: HeapRule,
}

#[derive(clap::Args)]
pub(super) struct Heaps {
    #[command(flatten)]
    game: HeapGame,
    /// The size of each heap, up to 1e18; for a function of several parameters, the numbers of each
    /// heap in turn
    #[arg(value_name = "HEAP", required = true, allow_negative_numbers = true)]
    heaps: Vec<String>,
    /// Give a row of pins like 1101, oo.o or IIXI in place of the heaps, which are its runs
    #[arg(long)]
    rows: bool,
}

impl Pins {
    pub(super) fn position(&self) -> Result<(Game, Position), Failure> {
        let row = match (self.row.parse::<Row>(), self.as_lengths()) {
            (Ok(row), _) if self.more.is_empty() => row,
            (read, Some(command)) => {
                let cause =
                    read.as_ref().err().map_or("a row is one argument", nimtab::Error::message);
                return Err(Failure::Other(format!(
                    "{cause}\nwrite 1 for each pin; or, for runs of these lengths, use `{command}`"
                )));
            }
            (Err(error), _) if self.more.is_empty() => return Err(error.into()),
            _ => return Err(Failure::misuse("give one row, in quotes if it has blanks")),
        };
        Ok((self.play.on_row(self.k)?, Position::Row(row)))
    }

    /// Someone who types `13` may mean a run of that many pins. This is the command for that.
    fn as_lengths(&self) -> Option<String> {
        let typed = [std::slice::from_ref(&self.row), &self.more].concat().join(" ");
        let lengths = Code::bowling(self.k)
            .read_position(&typed)
            .ok()
            .filter(|_| typed.contains(|it| matches!(it, '2'..='9')))?;
        let lengths: Vec<_> = lengths.iter().map(u64::to_string).collect();
        let game = if self.k.get() == 2 { "kayles".into() } else { format!("take:1-{}", self.k) };
        Some(format!("nimtab explain heap {game} {}", lengths.join(" ")))
    }
}

impl Heaps {
    pub(super) fn position(&self) -> Result<(Game, Position), Failure> {
        let (game, text) = (self.game.game()?, self.heaps.join(" "));
        let position = if self.rows {
            game.expect_runs().map_err(Failure::misuse)?;
            game.heaps(text.parse::<Row>()?.heaps()?)?
        } else {
            game.read_position(&text)?
        };
        if position.numbers().is_empty() && !self.rows {
            return Err(Failure::Other(
                "the position has no heap\nwrite their sizes, like 3 7".into(),
            ));
        }
        Ok((game, position))
    }
}
