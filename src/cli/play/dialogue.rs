//! The turns of a game between a person and the table.

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};

use nimtab::Outcome;

use super::game::Game;
use crate::cli::failure::Failure;
use crate::cli::streams::{self, print_line};
use crate::text::printable;

const COMMANDS: &str = "Or type hint, undo, help or quit.";
const HELP: &str = "\
hint  the move that nimtab would make for you
undo  take back your last move, and nimtab's reply
quit  stop";
/// No move is longer than this many bytes.
const LONGEST_LINE: u64 = 256;

/// What the person did with a turn.
enum Turn<P> {
    Moved(P),
    Undo,
    Quit,
}

pub(super) fn play<G: Game>(game: &G, start: G::Position, second: bool) -> Result<(), Failure> {
    let mut input = BufReader::new(streams::stdin().map_err(unreadable)?.0);
    let (title, picture) = (game.title(&start), game.draw(&start, None));
    print_line(format_args!("{title}\n{}\n{COMMANDS}\n\n{picture}\n", G::MOVES))?;
    // The positions from which the person has moved.
    let mut history = Vec::new();
    let (mut position, mut persons_turn) = (start, !second);
    while let Some(chosen) = game.choose(&position)? {
        if !persons_turn {
            let picture = game.draw(&position, Some(&chosen));
            print_line(format_args!("nimtab plays {}\n\n{picture}\n", game.name(&chosen)))?;
            position = game.after(&position, &chosen).map_err(Failure::Other)?;
            persons_turn = true;
            continue;
        }
        match ask(game, &position, &chosen, &mut input)? {
            Turn::Moved(after) => {
                if G::RENUMBERS {
                    print_line(format_args!("\n{}\n", game.draw(&after, None)))?;
                }
                history.push(std::mem::replace(&mut position, after));
                persons_turn = false;
            }
            Turn::Undo => match history.pop() {
                Some(earlier) => {
                    print_line(format_args!("\n{}\n", game.draw(&earlier, None)))?;
                    position = earlier;
                }
                None => print_line("there is no move of yours to take back")?,
            },
            Turn::Quit => return Ok(()),
        }
    }
    let person_wins = persons_turn == (game.outcome(&position)? == Outcome::Winning);
    Ok(print_line(if person_wins { "you win" } else { "nimtab wins" })?)
}

/// Asks until the person has done something with the turn.
fn ask<G: Game>(
    game: &G,
    position: &G::Position,
    hint: &G::Move,
    input: &mut impl BufRead,
) -> Result<Turn<G::Position>, Failure> {
    loop {
        let Some(line) = next_line(input)? else { return Ok(Turn::Quit) };
        match line.as_str() {
            "" => {}
            "quit" | "q" | "exit" => return Ok(Turn::Quit),
            "undo" => return Ok(Turn::Undo),
            "help" | "?" => print_line(format_args!("{}\n{HELP}", G::MOVES))?,
            "hint" => print_line(match game.outcome(position)? {
                Outcome::Winning => format!("you can win: {}", game.name(hint)),
                Outcome::Losing => {
                    format!("no move wins against best play; try {}", game.name(hint))
                }
            })?,
            _ => match game.parse(position, &line).and_then(|taken| game.after(position, &taken)) {
                Ok(after) => return Ok(Turn::Moved(after)),
                Err(why) => {
                    why.lines().try_for_each(|line| print_line(printable(line)))?;
                }
            },
        }
    }
}

/// The next line in lower case, or `None` at the end of the input.
fn next_line(input: &mut impl BufRead) -> Result<Option<String>, Failure> {
    let is_typed = io::stdin().is_terminal();
    if is_typed {
        streams::stdout()?.write_all(b"your move: ")?;
    }
    let mut line = Vec::new();
    if input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).map_err(unreadable)? == 0 {
        // Ctrl-D leaves the cursor after the prompt.
        return Ok(if is_typed { print_line("") } else { Ok(()) }.map(|()| None)?);
    }
    if line.len() as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n').map_err(unreadable)?;
        // The start of an endless line must not pass for a move.
        line.extend("…".bytes());
    }
    Ok(Some(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_lowercase()))
}

fn unreadable(error: io::Error) -> Failure {
    Failure::Other(format!("cannot read standard input: {error}"))
}
