//! A client that names every public item of each release, with its signature. It stops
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
use nimtab::heap::{self, Code};
use nimtab::*;

use crate::sandbox::{Sandbox, data};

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

#[test]
fn the_functions_of_the_second_release_keep_their_signatures() {
    type Bytes = &'static [u8];
    type Heaps = heap::Table;
    type Maker = Generator<'static>;
    signatures! {
        Catalog::installed => fn() -> Catalog,
        Catalog::or_table => fn(Catalog, Location) -> Result<Catalog>,
        Catalog::mapped => unsafe fn(Catalog) -> Catalog,
        |catalog| Catalog::folders(catalog).collect() => fn(&Catalog) -> Vec<&Path>,
        Catalog::strays => fn(&Catalog) -> Vec<Error>,
        Catalog::brom_or_solve => fn(&Catalog, Board, Rule, &Job<'_>) -> Result<brom::Table>,
        Catalog::octal => fn(&Catalog, &Code, u64) -> Result<Heaps>,
        Catalog::longest_octal => fn(&Catalog, &Code) -> Result<Heaps>,
        Catalog::octal_or_solve => fn(&Catalog, &Code, Option<u64>, &Job<'_>) -> Result<Heaps>,
        Location::mapped => unsafe fn(PathBuf) -> Location,
        Location::from_bytes => fn(Bytes) -> Location,
        Location::open_any => fn(&Location) -> Result<OpenTable>,
        OpenTable::size => fn(&OpenTable) -> u64,
        OpenTable::format_version => fn(&OpenTable) -> u32,
        OpenTable::from => fn(AnyTable) -> OpenTable,
        AnyTable::try_from => fn(OpenTable) -> Result<AnyTable>,
        user_folder => fn() -> Option<PathBuf>,
        parse_size => fn(&str) -> Result<u64>,
        Error::reason => fn(&Error) -> Option<Reason>,
        Error::message => fn(&Error) -> &str,
        Error::advice => fn(&Error) -> Option<&str>,
        Error::line => fn(&Error) -> Option<u64>,
        Error::path => fn(&Error) -> Option<&Path>,
        Error::proper_path => fn(&Error) -> Option<&Path>,
        Error::wanted => fn(&Error) -> Vec<TableName>,
        Generator::check_resources => fn(Maker, bool) -> Maker,
        Generator::packed_brom => fn(&Maker, Shape, Rule) -> Result<Generated>,
        |maker, shape, rule| Ok(Generator::plan(maker, shape, rule)?.collect())
            => fn(&Maker, Shape, Rule) -> Result<Vec<Part>>,
        Generator::part => fn(&Maker, Shape, Rule, &str) -> Result<Generated>,
        Generator::octal => fn(&Maker, &[Code], u32) -> Result<Vec<Generated>>,
        Job::memory => fn(Job<'static>, u64) -> Job<'static>,
        Judge::input_is_file => fn(Judge<'static>, bool) -> Judge<'static>,
        Judge::answer => fn(&Judge<'static>, &Format, Bytes, Vec<u8>) -> Result<()>,
        Judge::check => fn(&Judge<'static>, &Format, Bytes, Bytes, &str) -> Result<Report>,
        json::board => fn(&brom::Table, Board) -> Result<String>,
        json::row => fn(&bowling::Table, &Row) -> Result<String>,
        json::heaps => fn(&Heaps, &[u64]) -> Result<String>,

        Board::full => fn(Shape) -> Board,
        |board| Board::moves(board).collect() => fn(Board) -> Vec<brom::Move>,
        brom::Table::from_bytes => fn(Bytes) -> Result<brom::Table>,
        brom::Table::solve => fn(Shape, Rule, &Job<'_>) -> Result<brom::Table>,
        brom::Table::solve_from => fn(Board, Rule, &Job<'_>) -> Result<brom::Table>,
        brom::Table::is_packed => fn(&brom::Table) -> bool,
        brom::Table::outcomes => fn(&brom::Table, Shape, &[u64]) -> Result<Vec<Outcome>>,
        brom::Table::strongest_move => fn(&brom::Table, Board) -> Result<Option<brom::Move>>,
        brom::Table::losing_by_pieces => fn(&brom::Table, Shape, &Job<'_>) -> Result<Vec<u64>>,

        |row, k| Row::moves(row, k).collect() => fn(&Row, NonZeroU8) -> Vec<bowling::Move>,
        bowling::Table::from_bytes => fn(Bytes) -> Result<bowling::Table>,
        bowling::Table::solve => fn(NonZeroU8, u32, &Job<'_>) -> Result<bowling::Table>,
        bowling::Table::try_from => fn(Heaps) -> Result<bowling::Table>,

        heap::parse_heaps => fn(&str) -> Result<Vec<u64>>,
        heap::Move::new => fn(usize, u64, &[u64]) -> heap::Move,
        Code::bowling => fn(NonZeroU8) -> Code,
        Code::as_bowling => fn(&Code) -> Option<NonZeroU8>,
        Code::play => fn(&Code, &[u64], &heap::Move) -> Result<Vec<u64>>,
        Code::smallest_move => fn(&Code, &[u64]) -> Option<heap::Move>,
        Heaps::from => fn(bowling::Table) -> Heaps,
        Heaps::from_bytes => fn(Bytes) -> Result<Heaps>,
        Heaps::solve => fn(&Code, u32, &Job<'_>) -> Result<Heaps>,
        Heaps::code => fn(&Heaps) -> &Code,
        Heaps::up_to => fn(&Heaps) -> u32,
        Heaps::period => fn(&Heaps) -> Option<heap::Period>,
        Heaps::reaches => fn(&Heaps, u64) -> bool,
        Heaps::path => fn(&Heaps) -> Option<&Path>,
        Heaps::grundy => fn(&Heaps, u64) -> Result<u32>,
        Heaps::grundy_from => fn(&Heaps, u64, &mut [u32]) -> Result<()>,
        Heaps::position_grundy => fn(&Heaps, &[u64]) -> Result<u32>,
        Heaps::outcome => fn(&Heaps, &[u64]) -> Result<Outcome>,
        Heaps::winning_moves => fn(&Heaps, &[u64], usize) -> Result<heap::WinningMoves>,
        Heaps::largest_value => fn(&Heaps) -> Result<u32>,
        Heaps::stats => fn(&Heaps, u32) -> Result<heap::Stats>,
    }
    assert_eq!([brom::MOST_RAW_CELLS, brom::SMALL_POSITION], [36u32, 28]);
    assert_eq!([heap::MAX_UP_TO, heap::STANDARD_UP_TO], [2_000_000_000u32, 10_000]);
    assert_eq!((heap::MAX_HEAP, json::MOST_HEAP_MOVES), (10u64.pow(18), 1000usize));
}

/// Never called, likewise.
#[expect(dead_code)]
fn the_types_of_the_second_release_keep_their_parts(code: Code, k: NonZeroU8, event: Event<'_>) {
    traits! {
        [Debug + Clone + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe]: OpenTable, heap::Table,
            TableName, Part, Format, Report, Difference, Code, heap::Move, heap::Stats,
            heap::WinningMoves, Reason;
        [Eq]: Part, Format, Report, Difference, heap::Stats, heap::WinningMoves;
        [Copy + Eq]: Reason;
        [Default]: Report;
        [Ord + Display]: TableName;
        [Ord + Hash]: Code, heap::Move;
        [Display + FromStr<Err = Error>]: Code, brom::Move, bowling::Move;
    }
    let _ = |table| match table {
        OpenTable::Brom(table) => brom::Table::path(&table).is_some(),
        OpenTable::Heaps(table) => heap::Table::path(&table).is_some(),
        _ => false,
    };
    let _ = |name| match name {
        TableName::Brom { shape, rule, packed, .. } => {
            Format::Boards(shape, rule) == Format::Rows || packed
        }
        TableName::Bowling { k, pins, .. } => u32::from(NonZeroU8::get(k)) < pins,
        TableName::Octal { code, up_to, .. } => {
            Code::as_bowling(&code).is_some() || u32::is_power_of_two(up_to)
        }
        _ => false,
    };
    let _ = |Part { id, needs, done, .. }| -> (String, Vec<String>, bool) { (id, needs, done) };
    let _ = |it: Report| -> ([u64; 3], Option<Difference>) {
        ([it.cases, it.wrong, it.surplus], it.first)
    };
    let _ = |it: Difference| -> (u64, [Vec<String>; 3], String) {
        (it.case, [it.input, it.expected, it.found], it.why)
    };
    let _ =
        |heap::Move { heap, take, leave, .. }| -> (usize, u64, Vec<u64>) { (heap, take, leave) };
    let _ = |heap::WinningMoves { moves, complete, .. }| -> (Vec<heap::Move>, bool) {
        (moves, complete)
    };
    let _ =
        |it: heap::Stats| -> [u32; 5] { [it.up_to, it.largest, it.largest_at, it.mask, it.rare] };
    let _ = |it: heap::Stats| -> [Option<u32>; 2] { [it.mask_parity, it.last_rare] };
    let _ = |it: heap::Stats| -> (Vec<(u32, u32)>, Vec<u32>) { (it.records, it.counts) };
    let _ = [Format::Boards(Shape::STANDARD, Rule::Misere), Format::Rows, Format::HackerRank];
    let _ = [Format::BoardLines(Rule::Misere), Format::RowLines(k), Format::HeapLines(code)];
    let _ = |reason| -> &'static str {
        use Reason::*;
        match reason {
            Compressed { program, .. } => program,
            Damaged | Wrong | Unsupported | Misplaced | Unreadable | Overwritten | BadList => "",
            BadFolder | NeedsPeriod | OtherShape | OtherGame | Memory | FolderInMemory => "a",
            AddressSpaceLimit | DataLimit | FileSizeLimit | OpenFilesLimit | DiskSpace => "b",
            TooManyAtOnce | ProgressSaved | MemoryBound | MissingPart | OtherPlan | Unfinished => {
                "c"
            }
            _ => "d",
        }
    };
    let _: ([&str; 2], u64, Option<&Path>) = match event {
        Event::Divided { table, parts, done, .. } => ([table; 2], parts + done, None),
        Event::Started { table, part, .. } => ([table, part], 0, None),
        Event::Waiting { table, .. } => ([table; 2], 0, None),
        Event::Cleared { table, folder, .. } => ([table; 2], 0, Some(folder)),
        Event::Superfluous { table, other, .. } | Event::Renamed { table, other, .. } => {
            ([table, other], 0, None)
        }
        Event::Unlisted { table, list, .. } => ([table; 2], 0, Some(list)),
        _ => ([""; 2], 0, None),
    };
}

#[test]
fn work_that_a_release_left_unfinished_is_taken_up() {
    let parts = "brom-3x6-misere-packed.parts";
    for (request, left, news) in [
        ("bowling -k 5 --pins 1e5", &["bowling-k05-100000.ntb.partial"][..], "continues from"),
        ("heap 0.6 --up-to 1e5", &["octal-0.6-100000.ntb.partial"], "continues from heap"),
        (
            "brom --board 3x6 --packed",
            &[&format!("{parts}/plan"), &format!("{parts}/p2-0.part")],
            "from 1 of its 3",
        ),
    ] {
        let (sandbox, straight) = (Sandbox::new(), Sandbox::generated(request));
        for name in left {
            sandbox.write(&format!("tables/{name}"), data(&format!("format-1/unfinished/{name}")));
        }
        let said = sandbox.run(&format!("generate {request}")).ends(0, &[news]).stderr;
        assert!(!said.contains("without it"), "{said}");
        assert_eq!(sandbox.tables(), straight.tables());
        let table = format!("tables/{}", straight.tables()[0]);
        assert!(sandbox.read(&table) == straight.read(&table), "{table}");
    }
}
