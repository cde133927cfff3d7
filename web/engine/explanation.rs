//! The library's analysis of a position, as the `Explanation` of `module/index.ts`.

use nimtab::{
    AnyOracle, Choice, Detail, Family, Game, Move, Oracle, Position, Result, Rules, analyse,
};
use serde_json::{Value, json};

/// A heap may have more moves than can be listed. So many are, and as many winning ones besides.
const MOST_OF_A_HEAP: usize = 24;
/// So many moves of a row are listed.
const MOST_OF_A_ROW: usize = 4096;

/// Distances and values go as text, since JavaScript would round a value of Nim.
pub(crate) fn explain(oracle: &AnyOracle, position: &Position) -> Result<Value> {
    let (options, winning_moves) = match position {
        Position::Grid(_) | Position::Graph(_) => (usize::MAX, 0),
        Position::Row(_) => (MOST_OF_A_ROW, 0),
        Position::Heaps(_) | Position::Function(_) => (MOST_OF_A_HEAP, MOST_OF_A_HEAP),
    };
    let analysis = analyse(oracle, position, Detail { options, winning_moves, parts: 0 })?;
    let (game, listed) = (oracle.rules(), &analysis.options.moves);
    let describe_listed = |choice| describe(game, position, choice, false);
    let mut moves = listed.iter().map(describe_listed).collect::<Result<Vec<_>>>()?;
    for taken in analysis.winning.moves {
        if !listed.iter().any(|choice| choice.taken == taken) {
            moves.push(describe(game, position, &Choice::of(oracle, position, taken)?, true)?);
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

/// A move is `extra` if it is listed only because it wins.
fn describe(game: &Game, position: &Position, choice: &Choice<Move>, extra: bool) -> Result<Value> {
    let mut described = json!({
        "name": choice.taken.to_string(),
        "wins": choice.wins,
        "number": choice.number.map(|number| number.to_string()),
        "after": game.write_position(&game.after(position, &choice.taken)?),
    });
    described["places"] = match (&choice.taken, position, game.family()) {
        (Move::Grid(taken), Position::Grid(field), Family::Grid(ruleset)) => {
            let cells = ruleset.emptied(field, *taken).into_iter();
            cells.map(|cell| cell.row() * field.sides().1 + cell.column()).collect()
        }
        (Move::Grid(_), ..) => unreachable!("`after` refuses a move of another family"),
        (Move::Graph(taken), ..) => taken.vertices().collect(),
        (Move::Function(taken), ..) => {
            let heap =
                |numbers: &Vec<u64>| game.write_position(&Position::Function(numbers.clone()));
            described["leaves"] = taken.leave.iter().map(heap).collect();
            described["extra"] = extra.into();
            json!([taken.heap])
        }
        (Move::Row(taken), ..) => taken.places().collect(),
        (Move::Heaps(taken), ..) => {
            described["leaves"] = taken.leave.iter().map(u64::to_string).collect();
            described["extra"] = extra.into();
            json!([taken.heap])
        }
    };
    Ok(described)
}
