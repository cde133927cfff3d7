//! What a Rust program gets: tables from anywhere, moves, and errors as data.

use std::error::Error as _;
use std::fs::{self, File};
use std::num::NonZeroU8;

use nimtab::brom::{self, Board, Rule, Shape};
use nimtab::grid::{self, LargeBoard, Ruleset};
use nimtab::heap::{self, Pins, Row, RowMove};
use nimtab::{
    Catalog, Depth, ErrorKind, Family, Format, Game, Job, Judge, Layout, Location, Measure,
    Outcome, Reason, Remedy, Rules, verify,
};

use crate::bowling::{code, stored};
use crate::reference::brute;
use crate::reference::forge::PAYLOAD;
use crate::reference::targets::FORMAT_1;
use crate::sandbox::{Sandbox, repository};

const STANDARD: &str = "tables/brom-5x5-misere.ntb";

fn k(k: u8) -> NonZeroU8 {
    k.try_into().unwrap()
}

fn outcomes(losing: &[bool]) -> Vec<Outcome> {
    losing.iter().map(|&losing| if losing { Outcome::Losing } else { Outcome::Winning }).collect()
}

#[test]
fn a_file_that_changes_under_an_open_table_gives_right_answers_or_errors() {
    let sandbox = Sandbox::generated("brom --rule normal");
    sandbox.run("generate bowling -k 3,5 --pins 1e5").out();
    fs::copy(repository(STANDARD), sandbox.path(STANDARD)).unwrap();
    let catalog = Catalog::folder(sandbox.path("tables"));
    let true_board = Catalog::builtin().brom(Shape::STANDARD, Rule::Misere).unwrap();
    let true_sequence = heap::Table::solve(&code(3), 100_000, &Job::default()).unwrap();
    let board = catalog.brom(Shape::STANDARD, Rule::Misere).unwrap();
    let sequence = stored(&catalog, 3, 100_000).unwrap();

    let mut rng = fastrand::Rng::with_seed(10);
    // Gives how many look-ups failed.
    let mut ask = |count: usize| {
        let verdicts = (0..count).flat_map(|_| {
            let position = Board::new(Shape::STANDARD, rng.u64(..1 << 25)).unwrap();
            let pins = rng.u64(..=100_000);
            [
                board.outcome(position).map(|it| it == true_board.outcome(position).unwrap()),
                sequence.grundy(pins).map(|it| it == true_sequence.grundy(pins).unwrap()),
            ]
        });
        let failed = |verdict: &nimtab::Result<bool>| match verdict {
            Ok(right) => !right && panic!("a wrong answer"),
            Err(error) => error.kind() == ErrorKind::BadTable || panic!("{error}"),
        };
        verdicts.filter(failed).count()
    };
    assert_eq!(ask(10), 0);
    let others = [
        (STANDARD, "tables/brom-5x5-normal.ntb"),
        ("tables/bowling-k03-100000.ntb", "tables/bowling-k05-100000.ntb"),
    ];
    for (own, _) in others {
        File::options().write(true).open(sandbox.path(own)).unwrap().set_len(5000).unwrap();
    }
    assert!(ask(2000) > 2000);
    others.iter().for_each(|(own, other)| sandbox.write(own, sandbox.read(other)));
    assert!(ask(2000) > 2000);
}

#[test]
fn a_catalog_recovers_once_a_damaged_table_has_been_made_again() {
    let sound = fs::read(repository(STANDARD)).unwrap();
    let by_generating = |sandbox: &Sandbox| drop(sandbox.run("generate brom").out());
    let in_place = |sandbox: &Sandbox| sandbox.write(STANDARD, [&sound[..], &[]].concat());
    for (at, mend) in
        [(PAYLOAD, &by_generating as &dyn Fn(&Sandbox)), (20, &in_place), (PAYLOAD, &in_place)]
    {
        let (sandbox, mut damaged) = (Sandbox::new(), sound.clone());
        damaged[at] ^= 1;
        sandbox.write(STANDARD, damaged);
        let long_ago = std::time::UNIX_EPOCH;
        File::options()
            .write(true)
            .open(sandbox.path(STANDARD))
            .unwrap()
            .set_modified(long_ago)
            .unwrap();
        let catalog = Catalog::folder(sandbox.path("tables"));
        let ask = || catalog.brom(Shape::STANDARD, Rule::Misere)?.outcome("1".parse()?);
        assert_eq!(ask().unwrap_err().reason(), Some(Reason::Damaged));
        mend(&sandbox);
        assert_eq!(ask().unwrap(), Outcome::Losing);
    }
}

#[test]
fn a_program_can_embed_its_own_tables() {
    let board = brom::Table::from_bytes(FORMAT_1[1].1).unwrap();
    let numbers = Vec::from_iter(0..1 << 16);
    assert!(
        board.outcomes(board.game().shape(), &numbers).unwrap()
            == outcomes(&brute::brom_losing(4, 4, false))
    );
    assert_eq!(
        board.outcomes(board.game().shape(), &[1 << 16]).unwrap_err().kind(),
        ErrorKind::Input
    );
    let sequence = heap::Table::from_bytes(FORMAT_1[3].1.to_vec()).unwrap();
    assert_eq!(
        (sequence.grundy(400).unwrap(), sequence.path()),
        (brute::grundy(20, 400)[400], None)
    );
    assert_eq!(brom::Table::from_bytes(FORMAT_1[3].1).unwrap_err().kind(), ErrorKind::BadTable);

    let embedded = Location::from_bytes(FORMAT_1[1].1);
    verify(&embedded, Depth::Proof, &Job::default()).unwrap();
    let (catalog, mut answers) = (Catalog::builtin().or_table(embedded).unwrap(), Vec::new());
    let shape = "1x2".parse().unwrap();
    let game = Game::new(Family::Grid(Ruleset::TACTIX), Some(Rule::Normal), Measure::Outcome);
    let format = Format::new(game.unwrap(), Some(Layout::Boards(shape))).unwrap();
    Judge::new(&catalog).answer(&format, &b"2 10 00"[..], &mut answers).unwrap();
    assert_eq!(answers, b"winning\nlosing\n");

    let mut damaged = FORMAT_1[1].1.to_vec();
    damaged[PAYLOAD] ^= 1;
    let error = brom::Table::from_bytes(damaged).unwrap().outcome("1".parse().unwrap());
    assert_eq!(error.unwrap_err().reason(), Some(Reason::Damaged));
}

#[test]
fn a_table_solved_in_memory_agrees_with_brute_force() {
    let job = Job::default();
    for (rows, columns, rule) in [(1, 1, Rule::Misere), (3, 5, Rule::Normal)] {
        let table = brom::Table::solve(Shape::new(rows, columns).unwrap(), rule, &job).unwrap();
        let found = table.outcomes(table.game().shape(), &Vec::from_iter(0..1 << (rows * columns)));
        assert!(
            found.unwrap() == outcomes(&brute::brom_losing(rows, columns, rule == Rule::Misere))
        );
    }
    let (table, mut values) = (heap::Table::solve(&code(30), 900, &job).unwrap(), [0; 901]);
    table.grundy_from(0, &mut values).unwrap();
    assert!(values[..] == brute::grundy(30, 900));

    let board: Board = "110/011".parse().unwrap();
    let table =
        grid::Table::solve_from(&grid::Game::tactix(board.shape(), Rule::Misere), board, &job)
            .unwrap();
    assert_eq!(table.outcome("000/010".parse().unwrap()).unwrap(), Outcome::Losing);
    assert_eq!(
        table.outcome("001/000".parse().unwrap()).unwrap_err().kind(),
        ErrorKind::MissingTable
    );
}

#[test]
fn a_position_lists_its_legal_moves_and_each_reads_back() {
    let mut rng = fastrand::Rng::with_seed(11);
    for (rows, columns) in [(6, 6), (2, 13), (26, 1)] {
        let number = rng.u64(..1 << (rows * columns)) | rng.u64(..1 << (rows * columns));
        let board = Board::new(Shape::new(rows, columns).unwrap(), number).unwrap();
        let mut legal = brute::brom_moves(rows, columns);
        legal.retain(|(_, mask)| number & mask == *mask);
        let (rules, large_board) = (Ruleset::TACTIX, LargeBoard::from(board));
        assert!(rules.moves(&large_board).eq(rules.moves_on(board)));
        assert_eq!(rules.moves(&large_board).count(), legal.len());
        for (taken, (name, mask)) in rules.moves(&large_board).zip(legal) {
            let backwards = name.to_lowercase().rsplit('-').collect::<Vec<_>>().join(" - ");
            assert_eq!([name.parse().ok(), backwards.parse().ok()], [Some(taken); 2]);
            assert_eq!(
                rules.after(&large_board, &taken).unwrap().board().unwrap().number(),
                number - mask
            );
        }
    }
    for text in ["", "A", "A0", "A257", "11", "A1-B2", "A1-", "A1-A2-A3", "é1"] {
        assert!(text.parse::<grid::Move>().is_err(), "{text}");
    }

    let (rules, row): (_, Row) = (Pins::new(k(2)), "11101".parse().unwrap());
    let names: Vec<_> = rules.moves(&row).map(|taken| taken.to_string()).collect();
    assert_eq!(names, ["1-2", "2-3", "1", "2", "3", "5"]);
    assert!(names.iter().map(|name| name.parse::<RowMove>().unwrap()).eq(rules.moves(&row)));
    assert!(["0", "-1", "1-", "x"].iter().all(|text| text.parse::<RowMove>().is_err()));
    for (start, pins) in [(99, 0), (0, 0), (2, 2), (5, 1), (u32::MAX, 2)] {
        assert!(rules.after(&row, &RowMove { start, pins }).is_err());
    }
}

#[test]
fn errors_carry_their_facts_as_data() {
    let (sandbox, builtin) = (Sandbox::new(), Catalog::builtin());
    let format = Format::new(Game::bowling(k(2)), None).unwrap();
    let error =
        Judge::new(&builtin).answer(&format, &b"1\n\n3 2\n11\n"[..], Vec::new()).unwrap_err();
    assert_eq!((error.kind(), error.line()), (ErrorKind::Input, Some(4)));

    let error = stored(&builtin, 3, 5000).unwrap_err();
    let Some(Remedy::Generate { wanted, .. }) = error.remedy() else { panic!("{error:?}") };
    let tables = Vec::from_iter(wanted.tables.iter().map(|it| (it.family, &*it.name, &*it.up_to)));
    assert_eq!(tables, [("bowling", "3", &[5000][..])]);
    assert!(error.path().is_none() && !error.to_string().contains("generate"), "{error}");

    let path = sandbox.path(STANDARD);
    let error = Location::file(&path).open().unwrap_err();
    let source = error.source().and_then(|source| source.downcast_ref::<std::io::Error>());
    assert_eq!(
        (source.unwrap().kind(), error.path()),
        (std::io::ErrorKind::NotFound, Some(&*path))
    );

    for (at, reason) in [(8, Reason::Unsupported), (30, Reason::Damaged)] {
        let mut bytes = FORMAT_1[0].1.to_vec();
        bytes[at] = 2;
        let error = Location::from_bytes(bytes).open().unwrap_err();
        assert_eq!((error.kind(), error.reason()), (ErrorKind::BadTable, Some(reason)));
    }
}
