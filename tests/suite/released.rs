//! A client that names every public item of the first release, with its signature. It stops
//! compiling when one of them changes. Add to it at each release, and never edit what is here.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::num::{NonZeroU8, NonZeroUsize};
use std::ops::ControlFlow;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use nimtab::bowling::{self, Period, Row, Run};
use nimtab::brom::{self, Board, Cell, Rule, Shape};
use nimtab::*;

macro_rules! signatures {
    ($($item:expr => $signature:ty,)*) => { $(let _: $signature = $item;)* };
}

macro_rules! traits {
    ($([$($bound:tt)*]: $($kind:ty),*;)*) => { $({
        fn has<T: $($bound)*>() {}
        $(has::<$kind>();)*
    })* };
}

#[test]
#[expect(clippy::type_complexity)]
fn the_released_functions_keep_their_signatures() {
    type Numbers = Result<u32>;
    signatures! {
        Catalog::builtin => fn() -> Catalog,
        Catalog::folder => fn(&'static str) -> Catalog,
        Catalog::or_builtin => fn(Catalog) -> Catalog,
        Catalog::brom => fn(&Catalog, Shape, Rule) -> Result<brom::Table>,
        Catalog::bowling => fn(&Catalog, NonZeroU8, u32) -> Result<bowling::Table>,
        Catalog::longest_bowling => fn(&Catalog, NonZeroU8) -> Result<bowling::Table>,
        Catalog::locations => fn(&Catalog) -> Result<Vec<Location>>,
        Catalog::opened => fn(&Catalog) -> Vec<Location>,
        Catalog::check_unchanged => fn(&Catalog) -> Result<()>,
        Location::file => fn(PathBuf) -> Location,
        Location::path => fn(&Location) -> Option<&Path>,
        Location::open => fn(&Location) -> Result<AnyTable>,
        AnyTable::size => fn(&AnyTable) -> u64,
        AnyTable::format_version => fn(&AnyTable) -> u32,
        Error::kind => fn(&Error) -> ErrorKind,
        Generator::new => fn(&'static Path, Job<'static>) -> Generator<'static>,
        Generator::force => fn(Generator<'static>, bool) -> Generator<'static>,
        Generator::standard => fn(&Generator<'static>) -> Result<Vec<Generated>>,
        Generator::brom => fn(&Generator<'static>, Shape, Rule) -> Result<Generated>,
        Generator::bowling => fn(&Generator<'static>, &[NonZeroU8], u32) -> Result<Vec<Generated>>,
        Job::threads => fn(Job<'static>, NonZeroUsize) -> Job<'static>,
        Job::kernel => fn(Job<'static>, Kernel) -> Job<'static>,
        Job::observer => fn(Job<'static>, &'static (dyn Fn(Event<'_>) -> ControlFlow<()> + Sync)) -> Job<'static>,
        Judge::new => fn(&'static Catalog) -> Judge<'static>,
        Judge::source => fn(Judge<'static>, &'static str) -> Judge<'static>,
        Judge::json => fn(Judge<'static>, bool) -> Judge<'static>,
        Judge::brom => fn(&Judge<'static>, Shape, Rule, &'static [u8], Vec<u8>) -> Result<()>,
        Judge::bowling => fn(&Judge<'static>, &'static [u8], Vec<u8>) -> Result<()>,
        Kernel::available => fn() -> Vec<Kernel>,
        verify => fn(&Location, Depth, &Job<'_>) -> Result<()>,
        verify_sums => fn(&Path, &Job<'_>) -> Result<Vec<Result<()>>>,

        brom::count_losing => fn(Shape, Rule, &Job<'_>) -> Result<u64>,
        Cell::row => fn(Cell) -> u32,
        Cell::column => fn(Cell) -> u32,
        |taken| brom::Move::cells(taken).collect() => fn(brom::Move) -> Vec<Cell>,
        Board::new => fn(Shape, u64) -> Result<Board>,
        Board::shape => fn(Board) -> Shape,
        Board::number => fn(Board) -> u64,
        Board::has_piece => fn(Board, u32, u32) -> bool,
        Board::after => fn(Board, brom::Move) -> Option<Board>,
        Shape::new => fn(u32, u32) -> Result<Shape>,
        Shape::rows => fn(Shape) -> u32,
        Shape::columns => fn(Shape) -> u32,
        Shape::cells => fn(Shape) -> u32,
        brom::Table::shape => fn(&brom::Table) -> Shape,
        brom::Table::rule => fn(&brom::Table) -> Rule,
        brom::Table::losing_positions => fn(&brom::Table) -> u64,
        brom::Table::path => fn(&brom::Table) -> Option<&Path>,
        brom::Table::outcome => fn(&brom::Table, Board) -> Result<Outcome>,
        brom::Table::winning_moves => fn(&brom::Table, Board) -> Result<Vec<brom::Move>>,

        Row::places => fn(&Row) -> u32,
        Row::runs => fn(&Row) -> Vec<Run>,
        Row::longest_run => fn(&Row) -> u32,
        Row::after => fn(&Row, bowling::Move) -> Option<Row>,
        bowling::Table::k => fn(&bowling::Table) -> NonZeroU8,
        bowling::Table::pins => fn(&bowling::Table) -> u32,
        bowling::Table::period => fn(&bowling::Table) -> Option<Period>,
        bowling::Table::reaches => fn(&bowling::Table, u32) -> bool,
        bowling::Table::path => fn(&bowling::Table) -> Option<&Path>,
        bowling::Table::grundy => fn(&bowling::Table, u32) -> Numbers,
        bowling::Table::grundy_from => fn(&bowling::Table, u32, &mut [u32]) -> Result<()>,
        bowling::Table::largest_value => fn(&bowling::Table) -> Numbers,
        bowling::Table::row_grundy => fn(&bowling::Table, &Row) -> Numbers,
        bowling::Table::outcome => fn(&bowling::Table, &Row) -> Result<Outcome>,
        bowling::Table::best_move => fn(&bowling::Table, &Row) -> Result<Option<bowling::Move>>,
        bowling::Table::winning_moves => fn(&bowling::Table, &Row) -> Result<Vec<bowling::Move>>,
    }
    assert_eq!((DEFAULT_FOLDER, Shape::STANDARD.cells()), ("tables", 25));
    assert_eq!([bowling::MAX_PINS, bowling::STANDARD_PINS], [100_000_000u32, 2000]);
}

/// Never called: each match and each literal must stay complete.
#[expect(dead_code)]
fn the_released_types_keep_their_parts(table: AnyTable, event: Event<'_>, made: Generated) {
    traits! {
        [Debug + Send + Sync + Unpin]: Generator<'_>, Job<'_>, Event<'_>;
        [Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe]: Catalog, Location, AnyTable,
            Error, Generated, Judge<'_>, brom::Table, bowling::Table, Row, Board, Kernel;
        [Clone]: Location, AnyTable, Error, Generated, brom::Table, bowling::Table, Row;
        [Copy]: Generator<'_>, Job<'_>, Event<'_>, Judge<'_>;
        [Copy + Debug + Eq]: ErrorKind, Depth, Kernel;
        [Copy + Debug + Eq + Hash]: Outcome, Board, Period, Run, bowling::Move;
        [Copy + Debug + Ord + Hash + Display]: Cell, brom::Move, Rule, Shape;
        [Eq + Display]: Location, Outcome;
        [Eq + Hash]: Row;
        [Display + FromStr<Err = Error>]: Board, Rule, Shape, Row, Kernel;
        [Default]: Rule, Job<'_>;
        [std::error::Error]: Error;
    }
    let _: (Option<brom::Table>, Option<bowling::Table>) = match table {
        AnyTable::Brom(table) => (Some(table), None),
        AnyTable::Bowling(table) => (None, Some(table)),
    };
    let _ = |(Depth::Checksums | Depth::Proof), (Rule::Misere | Rule::Normal)| ();
    let _ = |(Outcome::Winning | Outcome::Losing)| ();
    let _ = (Period { length: 1u32, from: 0u32 }, Run { start: 0u32, pins: 1u32 });
    let _ = bowling::Move { start: 0u32, pins: 1u32 };
    let _: (PathBuf, bool) = (made.path, made.kept);
    let _ = [ErrorKind::Input, ErrorKind::MissingTable, ErrorKind::BadTable, ErrorKind::Resources];
    let _ = [ErrorKind::Io(std::io::ErrorKind::Other), ErrorKind::Interrupted];
    let _: (&str, u64) = match event {
        Event::Planned { table, memory, disk, .. } => (table, memory + disk),
        Event::Resumed { table, pins, .. } => (table, u32::into(pins)),
        Event::Ignored(error) => ("", size_of_val::<Error>(error) as u64),
        Event::Advanced { table, done, total, unit, share, .. } => {
            (table.max(unit), done + total + f64::to_bits(share))
        }
        Event::Finished { table, .. } => (table, 0),
        _ => ("", 0),
    };
}
