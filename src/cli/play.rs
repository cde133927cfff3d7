//! `nimtab play`: the turns of a game between a person and the table.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};

use nimtab::Outcome;
use nimtab::grid::{Board, Ruleset};

use super::context::Context;
use super::draw::Drawn;
use super::failure::{Done, Failure};
use super::games::{BOARD_HELP, BoardOptions, ForEach, Game, GameCommand, Heaps, Pins};
use super::streams;
use crate::decode::Text;

const COMMANDS: &str = "Or type hint, undo, help or quit.";
const HELP: &str = "\
hint  the move that nimtab would make for you
undo  take back your last move, and nimtab's reply
quit  stop";
/// No move is longer than this many bytes.
const LONGEST_LINE: u64 = 256;

const EXAMPLES: &str = "\
Type a move as explain names it, or hint, undo, help or quit. Moves can also come from a pipe.

Examples:
  nimtab play brom --board 4x4 --second
  nimtab play bowling -k 2 11111111111
  nimtab play heap dawsons-chess 8 11";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(subcommand)]
    pub(super) game: Game<Self>,
    /// Let nimtab move first
    #[arg(long, global = true)]
    second: bool,
}

#[derive(clap::Args)]
pub(super) struct Start {
    #[command(flatten)]
    options: BoardOptions,
    #[arg(help = BOARD_HELP, conflicts_with = "board")]
    position: Option<String>,
}

impl GameCommand for Args {
    type Grid = Start;
    type Bowling = Pins;
    type Heap = Heaps;

    const ABOUT: ForEach = ForEach {
        grid: "Play on a board, which is full unless a position is given",
        bowling: "Play on a row of pins",
        heap: "Play an octal game on some heaps",
    };
    const EXAMPLES: ForEach = ForEach::alike(EXAMPLES);

    fn grid(
        &self,
        ruleset: &Ruleset,
        Start { options, position }: &Start,
        context: &Context,
    ) -> Done {
        let board = position.as_deref().map_or(Ok(Board::full(options.board)), str::parse)?;
        self.play((context.grid(&options.play.game(ruleset, board.shape())?, board)?, board))
    }

    fn bowling(&self, pins: &Pins, context: &Context) -> Done {
        self.play(pins.find(context)?)
    }

    fn heap(&self, heaps: &Heaps, context: &Context) -> Done {
        self.play(heaps.find(context)?)
    }
}

impl Args {
    fn play<G: Drawn>(&self, (game, start): (G, G::Position)) -> Done {
        let input = &mut BufReader::new(Text::new(streams::stdin().map_err(unreadable)?.0));
        let (output, is_typed) = (&mut streams::stdout()?, io::stdin().is_terminal());
        Dialogue { input, output, is_typed }.play(&game, start, self.second)
    }
}

/// What the person did with a turn.
enum Turn<P> {
    Moved(P),
    Undo,
    Quit,
}

pub(super) struct Dialogue<'a> {
    pub(super) input: &'a mut dyn BufRead,
    pub(super) output: &'a mut dyn Write,
    /// Whether a person is typing, and wants a prompt.
    pub(super) is_typed: bool,
}

impl Dialogue<'_> {
    pub(super) fn play<G: Drawn>(&mut self, game: &G, start: G::Position, second: bool) -> Done {
        let (title, picture) = (game.title(&start), game.draw(&start, None));
        self.say(format_args!("{title}\n{}\n{COMMANDS}\n\n{picture}\n", G::MOVES))?;
        // The positions from which the person has moved.
        let mut history = Vec::new();
        let (mut position, mut persons_turn) = (start, !second);
        while let Some(chosen) = game.strongest_move(&position)? {
            if !persons_turn {
                let picture = game.draw(&position, Some(&chosen));
                self.say(format_args!("nimtab plays {}\n\n{picture}\n", G::name(&chosen)))?;
                (position, persons_turn) = (game.after(&position, &chosen)?, true);
                continue;
            }
            match self.ask(game, &position, &chosen)? {
                Turn::Moved(after) => {
                    if G::RENUMBERS {
                        self.say(format_args!("\n{}\n", game.draw(&after, None)))?;
                    }
                    history.push(std::mem::replace(&mut position, after));
                    persons_turn = false;
                }
                Turn::Undo => match history.pop() {
                    Some(earlier) => {
                        self.say(format_args!("\n{}\n", game.draw(&earlier, None)))?;
                        position = earlier;
                    }
                    None => self.say("there is no move of yours to take back")?,
                },
                Turn::Quit => return Ok(()),
            }
        }
        let person_wins = persons_turn == (game.outcome(&position)? == Outcome::Winning);
        self.say(if person_wins { "you win" } else { "nimtab wins" })
    }

    /// Asks until the person has done something with the turn.
    fn ask<G: Drawn>(
        &mut self,
        game: &G,
        position: &G::Position,
        hint: &G::Move,
    ) -> Result<Turn<G::Position>, Failure> {
        loop {
            let Some(line) = self.next_line()? else { return Ok(Turn::Quit) };
            let reply = match line.as_str() {
                "" => continue,
                "quit" | "q" | "exit" => return Ok(Turn::Quit),
                "undo" => return Ok(Turn::Undo),
                "help" | "?" => format!("{}\n{HELP}", G::MOVES),
                "hint" => match game.outcome(position)? {
                    Outcome::Winning => format!("you can win: {}", G::name(hint)),
                    Outcome::Losing => {
                        format!("no move wins against best play; try {}", G::name(hint))
                    }
                },
                _ => match game.read_move(position, &line).map(|it| game.after(position, &it)) {
                    Ok(Ok(after)) => return Ok(Turn::Moved(after)),
                    Ok(Err(illegal)) => illegal.to_string(),
                    Err(error) => G::unread(&error),
                },
            };
            self.say(reply)?;
        }
    }

    /// The next line in lower case, or `None` at the end of the input.
    fn next_line(&mut self) -> Result<Option<String>, Failure> {
        if self.is_typed {
            self.output.write_all(b"your move: ")?;
        }
        let mut line = Vec::new();
        if self.input.take(LONGEST_LINE).read_until(b'\n', &mut line).map_err(unreadable)? == 0 {
            // Ctrl-D leaves the cursor after the prompt.
            return if self.is_typed { self.say("") } else { Ok(()) }.map(|()| None);
        }
        if line.len() as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
            self.input.skip_until(b'\n').map_err(unreadable)?;
            // The start of an endless line must not pass for a move.
            line.extend("…".bytes());
        }
        Ok(Some(String::from_utf8_lossy(&line).trim().to_lowercase()))
    }

    fn say(&mut self, text: impl Display) -> Done {
        Ok(self.output.write_all(format!("{text}\n").as_bytes())?)
    }
}

fn unreadable(error: io::Error) -> Failure {
    Failure::Other(format!("cannot read standard input: {error}"))
}

#[cfg(test)]
#[path = "../../tests/reference/brute.rs"]
mod brute;

#[cfg(test)]
mod tests {
    use nimtab::grid::{Game, Move, Table};
    use nimtab::{Job, Rule, SolvedGame};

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
            (names.join("+"), cells.iter().map(|cell| 1 << cell).sum::<u64>())
        });
        let (names, masks): (Vec<_>, Vec<_>) = listed.unzip();
        let (shape, job) = ("3x4".parse().unwrap(), Job::default());
        let moves = names.iter().map(|name| name.parse::<Move>().unwrap());
        let ruleset = Ruleset::from_moves(shape, moves).unwrap();

        for rule in [Rule::Misere, Rule::Normal] {
            let losing = brute::losing(12, &masks, rule == Rule::Misere);
            let table =
                Table::solve(&Game::new(ruleset.clone(), shape, rule).unwrap(), &job).unwrap();
            table.prove(&job).unwrap();
            for number in 0..1 << 12 {
                let board = Board::new(shape, number).unwrap();
                let legal = || names.iter().zip(&masks).filter(|(_, mask)| *mask & !number == 0);
                let wins = legal().filter(|(_, mask)| losing[(number - *mask) as usize]);
                let mut wins: Vec<_> = wins.map(|(name, _)| name.as_str()).collect();
                let outcome = if losing[number as usize] { "losing" } else { "winning" };

                let mut json = Vec::new();
                table.write_json(&board, &mut json).unwrap();
                let json: serde_json::Value = serde_json::from_slice(&json).unwrap();
                let mut found: Vec<_> =
                    json["moves"].as_array().unwrap().iter().flat_map(|it| it.as_str()).collect();
                found.sort_unstable();
                wins.sort_unstable();
                assert_eq!((json["outcome"].as_str(), &found), (Some(outcome), &wins), "{board}");
                let text = explain::board(&table, &board).unwrap();
                assert!(wins.iter().chain([&outcome]).all(|word| text.contains(word)), "{text}");
                assert_eq!(text.contains("no move is left"), number > 0 && legal().count() == 0);

                // The person offers every move in turn, and a single piece, which is never legal.
                let script = format!("A1\n{}\n", names.join("\n")).repeat(4);
                let (input, mut output) = (&mut script.as_bytes(), Vec::new());
                let mut dialogue = Dialogue { input, output: &mut output, is_typed: false };
                assert!(dialogue.play(&table, board, !losing[number as usize]).is_ok());
                assert!(output.ends_with(b"nimtab wins\n"), "{board}, {rule}");
            }
        }
    }
}
