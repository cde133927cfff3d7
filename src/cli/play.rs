//! `nimtab play`: the turns of a game between a person and the table.

use std::cell::Cell;
use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, BufReader, IsTerminal, Read, Write};

use nimtab::graph;
use nimtab::grid::Ruleset;
use nimtab::{AnyOracle, Family, Game, Move, Opponent, Oracle, Outcome, Position, Rules};
use rustyline::error::ReadlineError;
use rustyline::{Behavior, Config, DefaultEditor};

use super::context::{Context, SolveOptions};
use super::draw::{how_to_move, name, picture, title};
use super::failure::{Done, Failure};
use super::games::{ForEach, GameCommand, Games, Heaps, Pieces, Pins, Vertices};
use super::signals::Stop;
use super::streams::Stream;
use super::{signals, streams, values};
use nimtab::text::{CTRL_Z, Text};

const COMMANDS: &str = "Or type hint, undo, help or quit.";
const HELP: &str = "\
hint  the move that nimtab would make for you
undo  take back your last move, and nimtab's reply
quit  stop";
/// No move is longer than this many bytes.
const LONGEST_LINE: usize = 256;

const EXAMPLES: &str = "\
Type a move as explain names it, or hint, undo, help or quit. Moves can also come from a pipe.

Examples:
  nimtab play brom --board 4x4 --second
  nimtab play grid cram --measure distance --mistakes 20
  nimtab play bowling -k 2 11111111111
  nimtab play heap dawsons-chess 8 11
  nimtab play grid chomp --board 4x7
  nimtab play graph node-kayles a-b b-c c-d d-a a-e";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(subcommand)]
    pub(super) game: Games<Self>,
    /// Let nimtab move first
    #[arg(long, global = true)]
    second: bool,
    /// Let nimtab make a mistake on this share of its turns
    #[arg(long, global = true, value_name = "PERCENT", default_value_t = 0, value_parser = values::percent)]
    mistakes: u8,
    /// Let nimtab vary among equally good moves; the same seed gives the same game
    #[arg(long, global = true, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    solve: SolveOptions,
    /// The line editor, if a person is typing.
    #[arg(skip)]
    editor: Cell<Option<Box<DefaultEditor>>>,
}

impl GameCommand for Args {
    type Grid = Pieces;
    type Bowling = Pins;
    type Heap = Heaps;
    type Graph = Vertices;

    const ABOUT: ForEach = ForEach {
        grid: "Play on a board, which is full unless a position is given",
        bowling: "Play on a row of pins",
        heap: "Play on some heaps",
        graph: "Play on a graph",
    };
    const EXAMPLES: ForEach = ForEach::alike(EXAMPLES);

    fn grid(&self, ruleset: &Ruleset, pieces: &Pieces, context: &Context) -> Done {
        self.play(pieces.position(ruleset)?, context)
    }

    fn graph(&self, ruleset: graph::Ruleset, vertices: &Vertices, context: &Context) -> Done {
        self.play(vertices.position(ruleset)?, context)
    }

    fn bowling(&self, pins: &Pins, context: &Context) -> Done {
        self.play(pins.position()?, context)
    }

    fn heap(&self, heaps: &Heaps, context: &Context) -> Done {
        self.play(heaps.position()?, context)
    }
}

impl Args {
    pub(super) fn run(&self, context: &Context) -> Done {
        // The editor installs a handler of SIGINT, which cannot tell a sent signal from Ctrl-C.
        // Ours must come after it, and so take its place.
        if io::stdin().is_terminal() {
            let config = Config::builder().auto_add_history(true).behavior(Behavior::PreferTerm);
            let editor = DefaultEditor::with_config(config.build()).map_err(unreadable)?;
            self.editor.set(Some(Box::new(editor)));
        }
        signals::listen(Stop::AtOnce);
        self.game.run(self, context)
    }

    fn play(&self, (game, start): (Game, Position), context: &Context) -> Done {
        let oracle = context.oracle(&game, (&start).into(), &self.solve)?;
        let output = &mut streams::stdout()?;
        let input = Stream::stdin().map_err(unreadable)?;
        let mut next_line: Box<NextLine<'_>> = match self.editor.take() {
            Some(editor) => Box::new(typed_lines(*editor)),
            None => Box::new(piped_lines(&input)),
        };
        let opponent = Opponent::default().mistakes(self.mistakes);
        let opponent = self.seed.into_iter().fold(opponent, Opponent::seed);
        Dialogue { next_line: &mut next_line, output, opponent }.play(&oracle, start, self.second)
    }
}

/// Gives the person's next line, or `None` at the end of the input.
type NextLine<'a> = dyn FnMut() -> Result<Option<String>, Failure> + 'a;

/// Lines from a terminal, with a prompt, editing and history.
fn typed_lines(mut editor: DefaultEditor) -> impl FnMut() -> Result<Option<String>, Failure> {
    signals::restore_terminal_at_end();
    // The editor gives a paste of several lines as one, and each of them is a move.
    let mut lines = VecDeque::new();
    move || {
        if lines.is_empty() {
            match editor.readline("your move: ") {
                Ok(text) => lines.extend(text.split(['\n', '\r']).map(String::from)),
                Err(ReadlineError::Eof) => {}
                Err(ReadlineError::Interrupted) => signals::end_by_ctrl_c(),
                Err(error) => return Err(unreadable(error)),
            }
        }
        Ok(lines.pop_front())
    }
}

/// Lines from a file or another program, in the encodings and with the line ends that `query`
/// takes.
fn piped_lines(input: impl Read) -> impl FnMut() -> Result<Option<String>, Failure> {
    let mut bytes = BufReader::new(Text::new(input)).bytes();
    move || {
        let mut line = Vec::new();
        loop {
            match bytes.next().transpose().map_err(unreadable)? {
                None if line.is_empty() => return Ok(None),
                None | Some(b'\n' | b'\r' | CTRL_Z) => break,
                Some(byte) if line.len() < LONGEST_LINE => line.push(byte),
                // The start of an endless line must not pass for a move.
                Some(_) if line.len() == LONGEST_LINE => line.extend("…".bytes()),
                Some(_) => {}
            }
        }
        Ok(Some(String::from_utf8_lossy(&line).into()))
    }
}

/// What the person did with a turn.
enum Turn {
    Moved(Move, Position),
    Undo,
    Quit,
}

struct Dialogue<'a> {
    next_line: &'a mut NextLine<'a>,
    output: &'a mut dyn Write,
    opponent: Opponent,
}

impl Dialogue<'_> {
    fn play(&mut self, oracle: &AnyOracle, start: Position, second: bool) -> Done {
        let game = oracle.rules();
        let (title, first) = (title(game, &start), picture(game, &start, None));
        self.say(format_args!("{title}\n{}\n{COMMANDS}\n\n{first}\n", how_to_move(game)))?;
        // The moves so far. A position can be large, so an earlier one is found by playing them
        // again.
        let (mut position, mut moves) = (start.clone(), Vec::new());
        let is_persons_turn = |moves: &[Move]| moves.len() % 2 == usize::from(second);
        while !game.is_over(&position) {
            if !is_persons_turn(&moves) {
                let Some(chosen) = self.opponent.choose(oracle, &position)? else { break };
                let picture = picture(game, &position, Some(&chosen));
                self.say(format_args!("nimtab plays {chosen}\n\n{picture}\n"))?;
                position = game.after(&position, &chosen)?;
                moves.push(chosen);
                continue;
            }
            match self.ask(oracle, &position)? {
                Turn::Moved(taken, after) => {
                    // The heaps may have new numbers now, without which the reply cannot be
                    // understood.
                    if is_on_heaps(game) {
                        self.say(format_args!("\n{}\n", picture(game, &after, None)))?;
                    }
                    position = after;
                    moves.push(taken);
                }
                Turn::Undo if moves.len() < 2 => {
                    self.say("there is no move of yours to take back")?
                }
                Turn::Undo => {
                    moves.truncate(moves.len() - 2);
                    position =
                        moves.iter().try_fold(start.clone(), |at, taken| game.after(&at, taken))?;
                    self.say(format_args!("\n{}\n", picture(game, &position, None)))?;
                }
                Turn::Quit => return Ok(()),
            }
        }
        let person_wins =
            is_persons_turn(&moves) == (oracle.outcome(&position)? == Outcome::Winning);
        self.say(if person_wins { "you win" } else { "nimtab wins" })
    }

    /// Asks until the person has done something with the turn.
    fn ask(&mut self, oracle: &AnyOracle, position: &Position) -> Result<Turn, Failure> {
        let game = oracle.rules();
        loop {
            let Some(line) = (self.next_line)()? else { return Ok(Turn::Quit) };
            let lower = line.trim().to_lowercase();
            // The names of vertices may differ only in case.
            let line = if let Position::Graph(_) = position { line.trim() } else { &lower };
            let reply = match lower.as_str() {
                "" => continue,
                "quit" | "q" | "exit" => return Ok(Turn::Quit),
                "undo" => return Ok(Turn::Undo),
                "help" | "?" => format!("{}\n{HELP}", how_to_move(game)),
                "hint" => {
                    let hint =
                        oracle.best_moves(position, 1)?.first().map(name).unwrap_or_default();
                    match oracle.outcome(position)? {
                        Outcome::Winning => format!("you can win: {hint}"),
                        Outcome::Losing => format!("no move wins against best play; try {hint}"),
                    }
                }
                _ => match game.read_move(position, line) {
                    Ok(taken) => match game.after(position, &taken) {
                        Ok(after) => return Ok(Turn::Moved(taken, after)),
                        Err(illegal) => illegal.to_string(),
                    },
                    Err(error) if is_on_heaps(game) => format!("{error}\n{}", how_to_move(game)),
                    Err(error) => error.to_string(),
                },
            };
            self.say(reply)?;
        }
    }

    fn say(&mut self, text: impl Display) -> Done {
        Ok(self.output.write_all(format!("{text}\n").as_bytes())?)
    }
}

fn is_on_heaps(game: &Game) -> bool {
    matches!(game.family(), Family::Heaps(_) | Family::Function(_))
}

fn unreadable(error: impl Display) -> Failure {
    Failure::Other(format!("cannot read standard input: {error}"))
}

#[cfg(test)]
#[path = "../../tests/reference/brute.rs"]
mod brute;

#[cfg(test)]
mod tests {
    use nimtab::grid::{Board, Move};
    use nimtab::{Catalog, Job, Measure, Reach, Rule, Solving, write_analysis};

    use super::*;
    use crate::cli::explain;

    /// A game that only this test knows: a move takes a corner of three pieces, or two that touch
    /// at their corners. Most games of it end with pieces left.
    #[test]
    fn a_new_ruleset_is_solved_proved_explained_and_played() {
        let name = |cell: u32| format!("{}{}", char::from(b'A' + cell as u8 / 4), cell % 4 + 1);
        let squares = (0..8).filter(|cell| cell % 4 < 3);
        let sets = squares
            .flat_map(|at| [vec![at, at + 1, at + 4], vec![at + 1, at + 4], vec![at, at + 5]]);
        let listed = sets.map(|cells| {
            let names: Vec<_> = cells.iter().copied().map(name).collect();
            (
                names.join(if names.len() == 2 { "-" } else { "+" }),
                cells.iter().map(|cell| 1 << cell).sum::<u64>(),
            )
        });
        let (names, masks): (Vec<_>, Vec<_>) = listed.unzip();
        let (shape, job) = ("3x4".parse().unwrap(), Job::default());
        let moves = names.iter().map(|name| Move::read(name).unwrap());
        let ruleset = Ruleset::from_moves(shape, moves).unwrap();

        for rule in [Rule::Misere, Rule::Normal] {
            let losing = brute::losing(12, &masks, rule == Rule::Misere);
            let game =
                Game::new(Family::Grid(ruleset.clone()), Some(rule), Measure::Outcome).unwrap();
            let oracle = Catalog::builtin()
                .oracle(&game, &Reach::Board(shape), Solving::small(job))
                .unwrap();
            oracle.table().unwrap().prove(&job).unwrap();
            for number in 0..1 << 12 {
                let board = Board::new(shape, number).unwrap();
                let position = Position::Grid(board.into());
                let legal = || names.iter().zip(&masks).filter(|(_, mask)| *mask & !number == 0);
                let wins = legal().filter(|(_, mask)| losing[(number - *mask) as usize]);
                let mut wins: Vec<_> = wins.map(|(name, _)| name.as_str()).collect();
                let outcome = if losing[number as usize] { "losing" } else { "winning" };

                let mut json = Vec::new();
                write_analysis(&oracle, &position, &mut json).unwrap();
                let json: serde_json::Value = serde_json::from_slice(&json).unwrap();
                let mut found: Vec<_> =
                    json["moves"].as_array().unwrap().iter().flat_map(|it| it.as_str()).collect();
                found.sort_unstable();
                wins.sort_unstable();
                assert_eq!((json["outcome"].as_str(), &found), (Some(outcome), &wins), "{board}");
                let text = explain::in_words(&oracle, &position).unwrap();
                assert!(wins.iter().chain([&outcome]).all(|word| text.contains(word)), "{text}");
                assert_eq!(text.contains("no move is left"), number > 0 && legal().count() == 0);

                // The person offers every move in turn, and a single piece, which is never legal.
                let script = format!("A1\n{}\n", names.join("\n")).repeat(4);
                let (next_line, mut output) = (&mut piped_lines(script.as_bytes()), Vec::new());
                let mut dialogue =
                    Dialogue { next_line, output: &mut output, opponent: Opponent::default() };
                assert!(dialogue.play(&oracle, position, !losing[number as usize]).is_ok());
                assert!(output.ends_with(b"nimtab wins\n"), "{board}, {rule}");
            }
        }
    }
}
