//! Boards as Python writes them: text, a position's number, nested lists or an array.

use std::fmt::Display;

use nimtab::Rules;
use nimtab::grid::{self, Board, Ruleset, Shape};
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyInt, PyList, PyString, PyTuple};

use crate::error::{OrRaise, input_error};

/// A position that keeps the rows and columns of its text.
#[pyclass(frozen, module = "nimtab._native")]
pub(crate) struct LargeBoard(pub(crate) grid::LargeBoard);

/// The rows and the columns of a board.
pub(crate) type Sides = (u32, u32);

/// One position: its number on the table's board, or a [`LargeBoard`].
#[derive(FromPyObject, IntoPyObject)]
pub(crate) enum Pieces {
    Number(u64),
    Own(Py<LargeBoard>),
}

impl Pieces {
    pub(crate) fn large_board(&self, (rows, columns): Sides) -> PyResult<grid::LargeBoard> {
        match self {
            Self::Number(number) => Shape::new(rows, columns)
                .and_then(|shape| Board::new(shape, *number))
                .map(Into::into)
                .or_raise(),
            Self::Own(large_board) => Ok(large_board.get().0.clone()),
        }
    }
}

/// The rows and columns of the boards that a table is asked about, and the ruleset that says how
/// their text is read. The flag tells whether text may spell a larger board.
#[pyclass(frozen, name = "Shape", module = "nimtab._native")]
pub(crate) struct BoardShape(pub(crate) Shape, pub(crate) Ruleset, pub(crate) bool);

#[pymethods]
impl BoardShape {
    /// A position in any of its forms. With `as_written`, text keeps its own shape where the game
    /// has one.
    #[pyo3(signature = (board, as_written = false))]
    fn read(&self, board: &Bound<'_, PyAny>, as_written: bool) -> PyResult<Pieces> {
        let number = if let Ok(text) = board.cast::<PyString>() {
            return self.read_text(board.py(), &text.to_string_lossy(), as_written);
        } else if is_list(board) {
            self.read_lists(board)
        } else if let Ok(array) = board.cast::<PyUntypedArray>() {
            self.read_array(array)
        } else {
            self.read_number(board)
        };
        number.map(Pieces::Number)
    }
}

impl BoardShape {
    /// A smaller board lies in the top left corner, where its moves keep their names.
    fn read_text(&self, py: Python<'_>, text: &str, as_written: bool) -> PyResult<Pieces> {
        let large_board = self.1.read_position(text).or_raise()?;
        let (rows, columns) = large_board.sides();
        let is_larger = rows > self.0.rows() || columns > self.0.columns();
        if is_larger && !self.2 {
            large_board.board().or_raise()?;
            return Err(self.misfit(2, format_args!("this board is {rows}×{columns}")));
        } else if is_larger || as_written && self.1.own_sides().is_none() {
            return Py::new(py, LargeBoard(large_board)).map(Pieces::Own);
        }
        let number = large_board.board().or_raise()?.number();
        let row = |row| number >> (row * columns) & ((1 << columns) - 1);
        Ok(Pieces::Number((0..rows).map(|index| row(index) << (index * self.0.columns())).sum()))
    }

    fn read_number(&self, given: &Bound<'_, PyAny>) -> PyResult<u64> {
        match given.extract() {
            Ok(number) if !given.is_instance_of::<PyBool>() => {
                Board::new(self.0, number).map(Board::number).or_raise()
            }
            Err(error) if !error.is_instance_of::<PyTypeError>(given.py()) => {
                let (shape, last) = (self.0, (1u64 << self.0.cells()) - 1);
                Err(input_error(format_args!("a {shape} position has a number from 0 to {last}")))
            }
            _ => Err(wrong_type("a board is a str, an int, nested lists or a 2-D array", given)),
        }
    }

    fn read_lists(&self, rows: &Bound<'_, PyAny>) -> PyResult<u64> {
        let (height, width) = (self.0.rows() as usize, self.0.columns() as usize);
        if rows.len()? != height {
            return Err(
                self.misfit(depth(rows), format_args!("this list has a length of {}", rows.len()?))
            );
        }
        let (zero, one) = (PyInt::new(rows.py(), 0), PyInt::new(rows.py(), 1));
        let mut number = 0;
        for (index, row) in (0..height).zip(rows.try_iter()?) {
            let row = row?;
            if !is_list(&row) && !row.is_instance_of::<PyUntypedArray>() {
                return Err(wrong_type("a row of a board is a list of 0 and 1", &row));
            } else if row.len()? != width {
                return Err(self.misfit(
                    depth(rows),
                    format_args!("board[{index}] has a length of {}", row.len()?),
                ));
            }
            let mut add = |place: usize, cell: Bound<'_, PyAny>| {
                // Python keeps one object for each small int, and knowing it beats converting it.
                let is_one = cell.is(&one);
                let piece =
                    if is_one | cell.is(&zero) { is_one } else { self.piece(&cell, place)? };
                number |= u64::from(piece) << place;
                PyResult::Ok(())
            };
            let places = index * width..(index + 1) * width;
            match row.cast_exact::<PyList>() {
                // A plain list is read without making an iterator in Python.
                Ok(list) => places.zip(list).try_for_each(|(place, cell)| add(place, cell))?,
                Err(_) => {
                    places.zip(row.try_iter()?).try_for_each(|(place, cell)| add(place, cell?))?
                }
            }
        }
        Ok(number)
    }

    fn piece(&self, cell: &Bound<'_, PyAny>, place: usize) -> PyResult<bool> {
        expect_unmasked(cell)?;
        if is_nested(cell) {
            return Err(self.misfit(3, "this has three levels of lists"));
        }
        // numpy's bool is no integer to Python.
        match cell.extract::<u64>() {
            Ok(value @ 0..=1) => Ok(value == 1),
            Err(error) if error.is_instance_of::<PyTypeError>(cell.py()) => {
                cell.extract().map_err(|_| wrong_type("a cell is an int or a bool", cell))
            }
            _ => Err(self.bad_cell(place)),
        }
    }

    /// Reads a copy of the cells in reading order, so the strides and the alignment do not matter.
    fn read_array(&self, array: &Bound<'_, PyUntypedArray>) -> PyResult<u64> {
        let (py, dtype) = (array.py(), array.dtype());
        if !b"biu".contains(&dtype.kind()) {
            let complaint = format!("a board must hold integers or bools, not {dtype}");
            return Err(PyTypeError::new_err(complaint));
        }
        if array.shape() != [self.0.rows() as usize, self.0.columns() as usize] {
            let shape = array.getattr("shape")?;
            return Err(self.misfit(array.ndim(), format_args!("this array has the shape {shape}")));
        }
        expect_unmasked(array)?;
        let (width, copy) = (dtype.itemsize(), array.call_method0(intern!(py, "tobytes"))?);
        let is_native = dtype.is_native_byteorder().unwrap_or(true);
        let lowest = if is_native == cfg!(target_endian = "little") { 0 } else { width - 1 };
        let cells = copy.cast::<PyBytes>()?.as_bytes().chunks_exact(width);
        (0..self.0.cells() as usize).zip(cells).try_fold(0, |number, (place, cell)| {
            let all = cell.iter().map(|&byte| u64::from(byte)).sum::<u64>();
            match all <= 1 && all == u64::from(cell[lowest]) {
                true => Ok(number | all << place),
                false => Err(self.bad_cell(place)),
            }
        })
    }

    /// The error for a board of another shape, or with another `depth` than 2, for what may be
    /// many.
    fn misfit(&self, depth: usize, complaint: impl Display) -> PyErr {
        let remedy = match depth {
            2 if self.1.is_brom() => "open one of another shape with nimtab.brom",
            2 => "open one of another shape with nimtab.grid",
            _ => "pass one board as rows of cells; only are_winning takes many",
        };
        input_error(format_args!("{complaint}, but the table is for {} boards\n{remedy}", self.0))
    }

    fn bad_cell(&self, place: usize) -> PyErr {
        let width = self.0.columns() as usize;
        input_error(format_args!("board[{}][{}] is neither 0 nor 1", place / width, place % width))
    }
}

/// Under a mask lie values that mean nothing.
fn expect_unmasked(given: &Bound<'_, PyAny>) -> PyResult<()> {
    if given.is_instance_of::<PyUntypedArray>()
        && !given.is_exact_instance_of::<PyUntypedArray>()
        && given.py().import("numpy.ma")?.call_method1("is_masked", (given,))?.is_truthy()?
    {
        return Err(input_error("this board has masked cells\nfill them in"));
    }
    Ok(())
}

/// How many levels of lists `given` has, by its first items. A board has two.
fn depth(given: &Bound<'_, PyAny>) -> usize {
    let firsts = std::iter::successors(Some(given.clone()), |it| it.get_item(0).ok());
    firsts.take_while(is_nested).take(4).count()
}

fn is_nested(given: &Bound<'_, PyAny>) -> bool {
    is_list(given) || given.cast::<PyUntypedArray>().is_ok_and(|array| array.ndim() > 0)
}

fn is_list(given: &Bound<'_, PyAny>) -> bool {
    given.is_instance_of::<PyList>() || given.is_instance_of::<PyTuple>()
}

fn wrong_type(expected: &str, given: &Bound<'_, PyAny>) -> PyErr {
    match given.get_type().name() {
        Ok(name) => PyTypeError::new_err(format!("{expected}, not {name}")),
        Err(error) => error,
    }
}
