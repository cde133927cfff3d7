//! Released names that have a better successor. They keep working, and the documentation hides them.

use crate::catalog::{Catalog, Location, OpenTable};
use crate::error::{Error, Result};
use crate::generate::{Generated, Generator, Part};
use crate::grid::{Board, Game, Shape};
use crate::heap::{self, Code};
use crate::job::Job;
use crate::outcome::Rule;
use crate::{bowling, brom};

#[doc(hidden)]
impl Catalog {
    pub fn brom_or_solve(&self, board: Board, rule: Rule, job: &Job<'_>) -> Result<brom::Table> {
        self.grid_or_solve(&Game::tactix(board.shape(), rule), board, job)?.try_into()
    }

    pub fn octal(&self, code: &Code, heap: u64) -> Result<heap::Table> {
        self.heap(code, heap)
    }

    pub fn longest_octal(&self, code: &Code) -> Result<heap::Table> {
        self.longest_heap(code)
    }

    pub fn octal_or_solve(
        &self,
        code: &Code,
        heap: Option<u64>,
        job: &Job<'_>,
    ) -> Result<heap::Table> {
        self.heap_or_solve(code, heap, job)
    }
}

#[doc(hidden)]
impl Generator<'_> {
    pub fn packed_brom(&self, shape: Shape, rule: Rule) -> Result<Generated> {
        self.packed_grid(&Game::tactix(shape, rule))
    }

    pub fn plan(&self, shape: Shape, rule: Rule) -> Result<impl Iterator<Item = Part> + use<>> {
        self.grid_plan(&Game::tactix(shape, rule))
    }

    pub fn part(&self, shape: Shape, rule: Rule, id: &str) -> Result<Generated> {
        self.grid_part(&Game::tactix(shape, rule), id)
    }

    pub fn octal(&self, codes: &[Code], up_to: u32) -> Result<Vec<Generated>> {
        self.heap(codes, up_to)
    }
}

#[doc(hidden)]
impl Location {
    pub fn open(&self) -> Result<AnyTable> {
        self.open_any()?.try_into()
    }
}

#[doc(hidden)]
#[derive(Clone, Debug)]
pub enum AnyTable {
    Brom(brom::Table),
    Bowling(bowling::Table),
}

impl AnyTable {
    pub fn size(&self) -> u64 {
        OpenTable::from(self.clone()).size()
    }

    pub fn format_version(&self) -> u32 {
        OpenTable::from(self.clone()).format_version()
    }
}

impl From<AnyTable> for OpenTable {
    fn from(table: AnyTable) -> Self {
        match table {
            AnyTable::Brom(table) => Self::Brom(table),
            AnyTable::Bowling(table) => Self::Heaps(table.into()),
        }
    }
}

impl TryFrom<OpenTable> for AnyTable {
    type Error = Error;

    fn try_from(table: OpenTable) -> Result<Self> {
        match table {
            OpenTable::Brom(table) => Ok(Self::Brom(table)),
            OpenTable::Heaps(table) if table.code().as_bowling().is_some() => {
                table.try_into().map(Self::Bowling)
            }
            other => {
                let error = other.reader().origin.unsupported("another game than brom or bowling");
                Err(error.advise("open it with Location::open_any"))
            }
        }
    }
}

#[doc(hidden)]
pub mod json {
    use super::{Board, Result, bowling, brom, heap};
    use crate::game::SolvedGame;

    pub const MOST_HEAP_MOVES: usize = heap::MOST_JSON_MOVES;

    fn text<T: SolvedGame>(table: &T, position: &T::Position) -> Result<String> {
        let mut bytes = Vec::new();
        table.write_json(position, &mut bytes).map(|()| String::from_utf8_lossy(&bytes).into())
    }

    pub fn board(table: &brom::Table, board: Board) -> Result<String> {
        text(&table.0, &board)
    }

    pub fn row(table: &bowling::Table, row: &bowling::Row) -> Result<String> {
        text(table, row)
    }

    pub fn heaps(table: &heap::Table, heaps: &[u64]) -> Result<String> {
        text(table, &heaps.to_vec())
    }
}
