//! Explains why a solution's answer is wrong, in the terms of the game, such as that its move
//! loses.

use serde_json::Value;

use crate::error::Result;
use crate::games::heap::{Row, RowMove, RowSolution};
use crate::judge::case::Case;
use crate::oracle::{Oracle, Outcome};
use crate::text::counted;

/// `found` is the lines of an answer that is not the right one.
pub(super) fn mistake(case: Case<'_>, found: &[String], json: bool) -> Result<String> {
    let Some(first) = found.first() else {
        return Ok("too few answers: the output ends before this case".into());
    };
    let object = match json.then(|| serde_json::from_str::<Value>(first)).transpose() {
        Ok(object) => object,
        Err(error) => {
            return Ok(format!("no answer: this is not JSON, at column {}", error.column()));
        }
    };
    if let (Some((measure, number)), false) = (case.measured()?, json) {
        return Ok(format!("wrong {measure}: it is {number}"));
    }
    let words = if json { ["winning", "losing"] } else { case.words() };
    let says = |word: &str| object.as_ref().map_or(first == word, |it| it["outcome"] == word);
    let outcome = case.outcome()?;
    let [right, wrong] = if outcome == Outcome::Winning { words } else { [words[1], words[0]] };
    if says(wrong) {
        return Ok(format!("wrong winner: the player to move is {outcome}"));
    }
    if !says(right) {
        let field = if json { " as the \"outcome\"" } else { "" };
        return Ok(format!("no answer: the judge takes only {} or {}{field}", words[0], words[1]));
    }
    let after = match &object {
        Some(object) => object["row"].as_str(),
        None => found.get(1).map(String::as_str),
    };
    match (case, after) {
        (Case::Mary(oracle, row, Some(best)), Some(after)) => wrong_move(oracle, row, best, after),
        _ if json => Ok(OTHER_FIELDS.into()),
        (Case::Mary(.., Some(_)), None) => {
            Ok("no move: the row after Mary's move is missing".into())
        }
        _ => Ok("a line too many: no row follows when Johnny wins".into()),
    }
}

const OTHER_FIELDS: &str = "the winner is right, but the rest of the object differs";

fn wrong_move(oracle: &RowSolution, row: &Row, best: RowMove, after: &str) -> Result<String> {
    let taken = match move_between(&row.to_string(), after, oracle.rules().k().get().into()) {
        Ok(taken) if taken == best => return Ok(OTHER_FIELDS.into()),
        Ok(taken) => taken,
        Err(cause) => return Ok(format!("illegal move: {cause}")),
    };
    let left = oracle.outcome(&row.without(taken.places()))?;
    let choice = format!("the judge takes {} at {best}", counted(best.pins, "pin"));
    Ok(match left {
        Outcome::Losing => {
            let rule = if taken.pins < best.pins { "the most pins" } else { "the leftmost" };
            format!(
                "a winning move that is not the judge's: it takes {taken}, but {choice}, {rule}"
            )
        }
        _ => format!("losing move: taking {taken} lets Johnny win; {choice}"),
    })
}

/// The move that turns one row of digits into the other, or why there is none.
fn move_between(before: &str, after: &str, k: u32) -> Result<RowMove, String> {
    if after.contains(|character| character != '0' && character != '1') {
        return Err("the row must have only the digits 0 and 1, with nothing between them".into());
    }
    if after.len() != before.len() {
        return Err(format!(
            "the row has {}, but N is {}",
            counted(after.len() as u64, "place"),
            before.len()
        ));
    }
    let pairs = || (0u32..).zip(before.bytes().zip(after.bytes()));
    if let Some((place, _)) = pairs().find(|(_, (before, after))| before < after) {
        return Err(format!("a pin appears at {}", place + 1));
    }
    let taken = || pairs().filter(|(_, (before, after))| before != after).map(|(place, _)| place);
    match (taken().next(), taken().last(), taken().count() as u32) {
        (Some(start), Some(last), pins) if last - start + 1 != pins => {
            Err(format!("the pins taken between {} and {} are not adjacent", start + 1, last + 1))
        }
        (.., pins) if pins > k => Err(format!("it takes {pins} pins, but K is {k}")),
        (Some(start), _, pins) => Ok(RowMove { start, pins }),
        _ => Err("it takes no pin".into()),
    }
}
