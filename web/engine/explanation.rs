//! The moves of a position and the library's analysis of it, as `Moves` and `Explanation` of `module/types.ts`.

use nimtab::{
    AnyOracle, Choice, Detail, Family, Game, Move, Oracle, Position, Result, Rules, analyse,
};
use serde_json::{Value, json};

/// A heap may have more moves than can be listed. So many are, and as many winning ones besides.
const MOST_OF_A_HEAP: usize = 24;
/// So many moves of a row are listed.
const MOST_OF_A_ROW: usize = 4096;

/// How many moves are listed, and how many winning ones besides.
fn limits(position: &Position) -> (usize, usize) {
    match position {
        Position::Grid(_) | Position::Graph(_) => (usize::MAX, 0),
        Position::Row(_) => (MOST_OF_A_ROW, 0),
        Position::Heaps(_) | Position::Function(_) => (MOST_OF_A_HEAP, MOST_OF_A_HEAP),
    }
}

/// The moves that [`explain`] would list, by the rules alone.
pub(crate) fn moves(game: &Game, position: &Position) -> Result<Value> {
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
        // A function that fails gives a last move in place of the rest, for which `after` tells the failure.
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
    Ok(json!({"position": game.write_position(position), "moves": moves, "complete": complete}))
}

/// Distances and values go as text, since JavaScript would round a value of Nim.
pub(crate) fn explain(oracle: &AnyOracle, position: &Position) -> Result<Value> {
    let (options, winning_moves) = limits(position);
    let analysis = analyse(oracle, position, Detail { options, winning_moves, parts: 0 })?;
    let (game, listed) = (oracle.rules(), &analysis.options.moves);
    // A move is `extra` if it is listed only because it wins.
    let judged = |choice: &Choice<Move>, extra: bool| {
        let mut described = describe(game, position, &choice.taken);
        described["wins"] = choice.wins.into();
        described["number"] = choice.number.map(|number| number.to_string()).into();
        if described.get("leaves").is_some() {
            described["extra"] = extra.into();
        }
        described
    };
    let mut moves = Vec::from_iter(listed.iter().map(|choice| judged(choice, false)));
    for taken in analysis.winning.moves {
        if !listed.iter().any(|choice| choice.taken == taken) {
            moves.push(judged(&Choice::of(oracle, position, taken)?, true));
        }
    }
    if moves.len() > listed.len() {
        // Each extra move joins the others of its heap.
        moves.sort_by_key(|described| described["places"][0].as_u64());
    }
    Ok(json!({
        "position": game.write_position(position),
        "outcome": analysis.outcome.to_string(),
        "number": analysis.measure.map(|(_, number)| number.to_string()),
        "moves": moves,
        "complete": analysis.options.complete,
    }))
}

/// A legal move. The position that it leaves is as long as the whole, so JavaScript asks for that only when it is read.
pub(crate) fn describe(game: &Game, position: &Position, taken: &Move) -> Value {
    let mut described = json!({"name": taken.to_string()});
    described["places"] = match (taken, position, game.family()) {
        (Move::Grid(taken), Position::Grid(field), Family::Grid(ruleset)) => {
            let cells = ruleset.emptied(field, *taken).into_iter();
            cells.map(|cell| cell.row() * field.sides().1 + cell.column()).collect()
        }
        (Move::Grid(_), ..) => unreachable!("a legal move is of its position's family"),
        (Move::Graph(taken), ..) => taken.vertices().collect(),
        (Move::Row(taken), ..) => taken.places().collect(),
        (Move::Heaps(taken), ..) => {
            described["leaves"] = taken.leave.iter().map(u64::to_string).collect();
            json!([taken.heap])
        }
        (Move::Function(taken), ..) => {
            let heap =
                |numbers: &Vec<u64>| game.write_position(&Position::Function(numbers.clone()));
            described["leaves"] = taken.leave.iter().map(heap).collect();
            json!([taken.heap])
        }
    };
    described
}
