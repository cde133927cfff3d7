//! The moves of a position and the library's analysis of it, as `Moves` and `Explanation` of
//! `module/types.ts`.

use nimtab::{
    AnyOracle, Choice, Detail, Family, Game, Move, Oracle, Position, Result, Rules, analyse,
};
use serde::Serialize;

/// A heap may have more moves than can be listed. So many are, and as many winning ones besides.
const MOST_OF_A_HEAP: usize = 24;
/// So many moves of a row are listed.
const MOST_OF_A_ROW: usize = 4096;

/// Some moves of a position, with what is known of it.
#[derive(Serialize)]
struct Listed {
    position: String,
    #[serde(flatten)]
    verdict: Option<Verdict>,
    moves: Vec<Described>,
    complete: bool,
}

/// Distances and values go as text, since JavaScript would round a value of Nim.
#[derive(Serialize)]
struct Verdict {
    outcome: String,
    number: Option<String>,
}

/// A legal move. The position that it leaves is as long as the whole, so JavaScript asks for that
/// only when it is read.
#[derive(Default, Serialize)]
struct Described {
    name: String,
    places: Vec<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    leaves: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wins: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    number: Option<Option<String>>,
    /// Whether it is listed only because it wins.
    #[serde(skip_serializing_if = "Option::is_none")]
    extra: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<String>,
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("these types have only text as their keys")
}

/// How many moves are listed, and how many winning ones besides.
fn limits(position: &Position) -> (usize, usize) {
    match position {
        Position::Grid(_) | Position::Graph(_) => (usize::MAX, 0),
        Position::Row(_) => (MOST_OF_A_ROW, 0),
        Position::Heaps(_) | Position::Function(_) => (MOST_OF_A_HEAP, MOST_OF_A_HEAP),
    }
}

/// The moves that [`explain`] would list, by the rules alone.
pub(crate) fn moves(game: &Game, position: &Position) -> Result<String> {
    let (limit, width) =
        (limits(position).0, game.function().map_or(1, |it| it.parameters().len()));
    let parts = match position {
        Position::Heaps(numbers) | Position::Function(numbers) => {
            numbers.chunks(width).map(|heap| game.heaps(heap.into())).collect::<Result<_>>()?
        }
        whole => vec![whole.clone()],
    };
    let (mut moves, mut complete) = (Vec::new(), true);
    for (index, part) in parts.iter().enumerate() {
        let mut own = Vec::from_iter(game.moves(part).take(limit.saturating_add(1)));
        // A function that fails gives a last move in place of the rest, for which `after` tells the
        // failure.
        own.last().map(|last| game.after(part, last)).transpose()?;
        complete &= own.len() <= limit;
        own.truncate(limit);
        for mut taken in own {
            if let Move::Heaps(nimtab::heap::Move { heap, .. })
            | Move::Function(nimtab::function::Move { heap, .. }) = &mut taken
            {
                *heap = index;
            }
            moves.push(describe(game, position, &taken));
        }
    }
    Ok(json(&Listed { position: game.write_position(position), verdict: None, moves, complete }))
}

/// Who wins, and where each move leads.
pub(crate) fn explain(oracle: &AnyOracle, position: &Position) -> Result<String> {
    let (options, winning_moves) = limits(position);
    let analysis = analyse(oracle, position, Detail { options, winning_moves, components: 0 })?;
    let (game, listed) = (oracle.rules(), &analysis.options.moves);
    let judged = |choice: &Choice<Move>, extra: bool| {
        let described = describe(game, position, &choice.taken);
        Described {
            wins: Some(choice.wins),
            number: Some(choice.number.map(|number| number.to_string())),
            extra: described.leaves.is_some().then_some(extra),
            ..described
        }
    };
    let mut moves = Vec::from_iter(listed.iter().map(|choice| judged(choice, false)));
    for taken in analysis.winning.moves {
        if !listed.iter().any(|choice| choice.taken == taken) {
            moves.push(judged(&Choice::of(oracle, position, taken)?, true));
        }
    }
    if moves.len() > listed.len() {
        // Each extra move joins the others of its heap.
        moves.sort_by_key(|described| described.places.first().copied());
    }
    let verdict = Some(Verdict {
        outcome: analysis.outcome.to_string(),
        number: analysis.measure.map(|(_, number)| number.to_string()),
    });
    let (position, complete) = (game.write_position(position), analysis.options.complete);
    Ok(json(&Listed { position, verdict, moves, complete }))
}

/// A move as it was typed, with the position that it leaves.
pub(crate) fn played(game: &Game, position: &Position, typed: &str) -> Result<String> {
    let taken = game.read_move(position, typed)?;
    let after = Some(game.write_position(&game.after(position, &taken)?));
    Ok(json(&Described { after, ..describe(game, position, &taken) }))
}

fn describe(game: &Game, position: &Position, taken: &Move) -> Described {
    let (places, leaves) = match (taken, position, game.family()) {
        (Move::Grid(taken), Position::Grid(large_board), Family::Grid(ruleset)) => {
            let cells = ruleset.emptied(large_board, *taken).into_iter();
            (cells.map(|cell| cell.row() * large_board.sides().1 + cell.column()).collect(), None)
        }
        (Move::Grid(_), ..) => unreachable!("a legal move is of its position's family"),
        (Move::Graph(taken), ..) => (taken.vertices().map(|it| it as u32).collect(), None),
        (Move::Row(taken), ..) => (taken.places().collect(), None),
        (Move::Heaps(taken), ..) => {
            (vec![taken.heap as u32], Some(taken.leave.iter().map(u64::to_string).collect()))
        }
        (Move::Function(taken), ..) => {
            let heap =
                |numbers: &Vec<u64>| game.write_position(&Position::Function(numbers.clone()));
            (vec![taken.heap as u32], Some(taken.leave.iter().map(heap).collect()))
        }
    };
    Described { name: taken.to_string(), places, leaves, ..Described::default() }
}
