//! The analysis of a position as one JSON object, as `docs/manual/json.md` describes it.

use std::cell::Cell;
use std::io::Write;
use std::ops::ControlFlow;

use serde::Serialize;
use serde::ser::{self, SerializeMap, SerializeSeq, Serializer};

use super::{Analysis, Component, Detail, analyse};
use crate::error::{Error, Result};
use crate::games::heap::{Row, RowMove, RowSolution, Run};
use crate::games::{AnyOracle, Game, Move, Position, grid};
use crate::oracle::{Measure, Method, Oracle, Outcome};
use crate::text::json::{Exact, Printed, unwritten, write_json};

/// Writes the outcome and the winning moves of `position` as a JSON object on one line, with no
/// line end. Places and heaps count from 1 in it.
pub fn write_analysis(oracle: &AnyOracle, position: &Position, out: &mut dyn Write) -> Result<()> {
    match (position, oracle.rows()) {
        (Position::Row(row), Some(rows)) => write_row(rows, row, out),
        (Position::Grid(_) | Position::Graph(_), _) => {
            let options = if oracle.rules().measure() == Measure::Outcome { 0 } else { usize::MAX };
            let detail = Detail { winning_moves: usize::MAX, options, components: usize::MAX };
            let analysis = analyse(oracle, position, detail)?;
            write_whole(out, |text| write_json(text, &OfPieces(position, &analysis)))
        }
        _ => {
            let analysis =
                analyse(oracle, position, Detail { components: 0, ..Detail::default() })?;
            write_whole(out, |text| write_json(text, &OnHeaps::of(&analysis)))
        }
    }
}

/// Lets `write` finish an object in memory, and then passes it on. That is faster than a call to
/// `out` for each of its words.
fn write_whole(out: &mut dyn Write, write: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> Result<()> {
    /// Most objects fit in a buffer of this size.
    const USUAL_BYTES: usize = 1024;
    let mut text = Vec::with_capacity(USUAL_BYTES);
    write(&mut text)?;
    out.write_all(&text).map_err(unwritten)
}

/// A move as JSON has it.
impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Taking {
            heap: usize,
            take: Exact,
            leave: Vec<Exact>,
        }
        #[derive(Serialize)]
        struct Leaving<'a> {
            heap: usize,
            leave: Vec<Heap<'a>>,
        }
        match self {
            Self::Function(taken) => {
                let leave = taken.leave.iter().map(|heap| Heap(heap)).collect();
                Leaving { heap: taken.heap + 1, leave }.serialize(serializer)
            }
            Self::Grid(_) | Self::Graph(_) => serializer.collect_str(self),
            Self::Row(taken) => Span::from(*taken).serialize(serializer),
            Self::Heaps(taken) => {
                let leave = taken.leave.iter().copied().map(Exact).collect();
                Taking { heap: taken.heap + 1, take: Exact(taken.take), leave }
                    .serialize(serializer)
            }
        }
    }
}

/// A heap of a function, which is a number, or an array if it has several.
struct Heap<'a>(&'a [u64]);

impl Serialize for Heap<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            &[number] => Exact(number).serialize(serializer),
            numbers => serializer.collect_seq(numbers.iter().copied().map(Exact)),
        }
    }
}

#[derive(Serialize)]
struct OnHeaps<'a> {
    outcome: Printed<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grundy: Option<Exact>,
    moves: &'a [Move],
    complete: bool,
    /// Their total, where the list is cut short.
    #[serde(skip_serializing_if = "Option::is_none")]
    winning_moves: Option<Exact>,
}

impl<'a> OnHeaps<'a> {
    fn of(analysis: &'a Analysis<Game>) -> Self {
        let complete = analysis.winning.complete;
        Self {
            outcome: Printed(analysis.outcome),
            grundy: analysis.measure.map(|(_, value)| Exact(value)),
            moves: &analysis.winning.moves,
            complete,
            winning_moves: analysis.winning_count.filter(|_| !complete).map(Exact),
        }
    }
}

/// A board or a graph. Some of its keys are the name of the measure, so it is written field by
/// field.
struct OfPieces<'a>(&'a Position, &'a Analysis<Game>);

impl Serialize for OfPieces<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Measured<'a> {
            r#move: &'a Move,
            #[serde(skip_serializing_if = "Option::is_none")]
            value: Option<u64>,
            #[serde(skip_serializing_if = "Option::is_none")]
            distance: Option<u64>,
        }
        #[derive(Serialize)]
        struct Pieces {
            cells: Vec<Printed<grid::Cell>>,
            value: Option<u64>,
        }
        let (Self(position, analysis), mut object) = (self, serializer.serialize_map(None)?);
        object.serialize_entry("outcome", &Printed(analysis.outcome))?;
        object.serialize_entry("moves", &analysis.winning.moves)?;
        match position {
            Position::Grid(large_board) => {
                object.serialize_entry("rows", &large_board.sides().0)?;
                object.serialize_entry("columns", &large_board.sides().1)?;
            }
            Position::Graph(graph) => {
                object.serialize_entry("vertices", &graph.vertices().len())?
            }
            _ => {}
        }
        if let Some((measure, number)) = analysis.measure {
            object.serialize_entry(&Printed(measure), &number)?;
            let options = analysis.options.moves.iter().map(|option| Measured {
                r#move: &option.taken,
                value: option.number.filter(|_| measure == Measure::Value),
                distance: option.number.filter(|_| measure == Measure::Distance),
            });
            object.serialize_entry("options", &Vec::from_iter(options))?;
        }
        if analysis.method == Method::Xor {
            let component = |Component { position, worth }: &Component<Position>| {
                let Position::Grid(component) = position else { return None };
                Some(Pieces { cells: component.pieces().map(Printed).collect(), value: *worth })
            };
            object.serialize_entry(
                "groups",
                &Vec::from_iter(analysis.components.iter().filter_map(component)),
            )?;
        }
        object.end()
    }
}

fn write_row(oracle: &RowSolution, row: &Row, out: &mut dyn Write) -> Result<()> {
    /// The object of a shorter row is finished first, so that a damaged table leaves none of it.
    const STREAMED_FROM: u32 = 1 << 16;
    if row.places() >= STREAMED_FROM {
        return stream_row(oracle, row, out);
    }
    write_whole(out, |text| stream_row(oracle, row, text))
}

/// A row may have tens of millions of moves and runs, which no [`Analysis`] could hold. So each is
/// written as it is found.
fn stream_row(oracle: &RowSolution, row: &Row, out: impl Write) -> Result<()> {
    #[derive(Serialize)]
    struct Object<'a> {
        outcome: Printed<Outcome>,
        #[serde(skip_serializing_if = "Option::is_none")]
        grundy: Option<u64>,
        moves: Streamed<'a>,
        runs: Streamed<'a>,
    }
    let moves = |put: Put<'_>| {
        oracle.each_winning(row, |found| put(found.into()).map_break(|()| found)).map(drop)
    };
    let runs = |put: Put<'_>| {
        for Run { start, pins } in row.runs() {
            let grundy = oracle.values().map(|table| table.grundy(pins.into())).transpose()?;
            if put(Span { first: start + 1, pins, grundy }).is_break() {
                break;
            }
        }
        Ok(())
    };
    let failure = &Cell::new(None);
    let grundy = oracle.measure(row)?.map(|(_, value)| value);
    let outcome =
        grundy.map_or_else(|| oracle.outcome(row), |it| Ok(Outcome::losing_if(it == 0)))?;
    let object = Object {
        outcome: Printed(outcome),
        grundy,
        moves: Streamed { list: &moves, failure },
        runs: Streamed { list: &runs, failure },
    };
    write_json(out, &object).map_err(|error| failure.take().unwrap_or(error))
}

/// A move or a run, as JSON has it.
#[derive(Serialize)]
struct Span {
    first: u32,
    pins: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    grundy: Option<u32>,
}

impl From<RowMove> for Span {
    fn from(RowMove { start, pins }: RowMove) -> Self {
        Self { first: start + 1, pins, grundy: None }
    }
}

/// Takes the next item of a list, and breaks if no more are wanted.
type Put<'a> = &'a mut dyn FnMut(Span) -> ControlFlow<()>;

/// A JSON array whose items are made as it is written.
struct Streamed<'a> {
    list: &'a dyn Fn(Put<'_>) -> Result<()>,
    /// Why `list` failed, which serde's own error cannot carry.
    failure: &'a Cell<Option<Error>>,
}

impl Serialize for Streamed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut array, mut written) = (serializer.serialize_seq(None)?, Ok(()));
        let listed = (self.list)(&mut |span| {
            written = array.serialize_element(&span);
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        if let Err(error) = listed {
            self.failure.set(Some(error));
            return Err(ser::Error::custom("a look-up failed"));
        }
        written.and_then(|()| array.end())
    }
}
