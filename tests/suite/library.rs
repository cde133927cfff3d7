//! What a Rust program gets: tables from anywhere, moves, and errors as data.

use std::error::Error as _;
use std::fs::{self, File};
use std::num::NonZeroU8;

use nimtab::bowling::{self, Row};
use nimtab::brom::{self, Board, Rule, Shape};
use nimtab::{Catalog, Depth, ErrorKind, Job, Judge, Location, Outcome, Reason, TableName, verify};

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
    let true_sequence = bowling::Table::solve(k(3), 100_000, &Job::default()).unwrap();
    let board = catalog.brom(Shape::STANDARD, Rule::Misere).unwrap();
    let sequence = catalog.bowling(k(3), 100_000).unwrap();

    let mut rng = fastrand::Rng::with_seed(10);
    // Gives how many look-ups failed.
    let mut ask = |count: usize| {
        let verdicts = (0..count).flat_map(|_| {
            let position = Board::new(Shape::STANDARD, rng.u64(..1 << 25)).unwrap();
            let pins = rng.u32(..=100_000);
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
        board.outcomes(board.shape(), &numbers).unwrap()
            == outcomes(&brute::brom_losing(4, 4, false))
    );
    assert_eq!(board.outcomes(board.shape(), &[1 << 16]).unwrap_err().kind(), ErrorKind::Input);
    let sequence = bowling::Table::from_bytes(FORMAT_1[3].1.to_vec()).unwrap();
    assert_eq!(
        (sequence.grundy(400).unwrap(), sequence.path()),
        (brute::grundy(20, 400)[400], None)
    );
    assert_eq!(brom::Table::from_bytes(FORMAT_1[3].1).unwrap_err().kind(), ErrorKind::BadTable);

    let embedded = Location::from_bytes(FORMAT_1[1].1);
    verify(&embedded, Depth::Proof, &Job::default()).unwrap();
    let (catalog, mut answers) = (Catalog::builtin().or_table(embedded).unwrap(), Vec::new());
    let shape = "1x2".parse().unwrap();
    Judge::new(&catalog).brom(shape, Rule::Normal, &b"2 10 00"[..], &mut answers).unwrap();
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
        let found = table.outcomes(table.shape(), &Vec::from_iter(0..1 << (rows * columns)));
        assert!(
            found.unwrap() == outcomes(&brute::brom_losing(rows, columns, rule == Rule::Misere))
        );
    }
    let (table, mut values) = (bowling::Table::solve(k(30), 900, &job).unwrap(), [0; 901]);
    table.grundy_from(0, &mut values).unwrap();
    assert!(values[..] == brute::grundy(30, 900));

    let table = brom::Table::solve_from("110/011".parse().unwrap(), Rule::Misere, &job).unwrap();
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
        assert_eq!(board.moves().count(), legal.len());
        for (taken, (name, mask)) in board.moves().zip(legal) {
            let backwards = name.to_lowercase().rsplit('-').collect::<Vec<_>>().join(" - ");
            assert_eq!([name.parse().ok(), backwards.parse().ok()], [Some(taken); 2]);
            assert_eq!(board.after(taken).unwrap().number(), number - mask);
        }
    }
    for text in ["", "A", "A0", "A27", "11", "A1-B2", "A1-", "A1-A2-A3", "é1"] {
        assert!(text.parse::<brom::Move>().is_err(), "{text}");
    }

    let row: Row = "11101".parse().unwrap();
    let names: Vec<_> = row.moves(k(2)).map(|taken| taken.to_string()).collect();
    assert_eq!(names, ["1-2", "2-3", "1", "2", "3", "5"]);
    assert!(names.iter().map(|name| name.parse::<bowling::Move>().unwrap()).eq(row.moves(k(2))));
    assert!(["0", "-1", "1-", "x"].iter().all(|text| text.parse::<bowling::Move>().is_err()));
    for (start, pins) in [(99, 0), (0, 0), (2, 2), (5, 1), (u32::MAX, 2)] {
        assert_eq!(row.after(bowling::Move { start, pins }), None);
    }
}

#[test]
fn errors_carry_their_facts_as_data() {
    let (sandbox, builtin) = (Sandbox::new(), Catalog::builtin());
    let error = Judge::new(&builtin).bowling(&b"1\n\n3 2\n11\n"[..], Vec::new()).unwrap_err();
    assert_eq!((error.kind(), error.line()), (ErrorKind::Input, Some(4)));

    let error = builtin.bowling(k(3), 5000).unwrap_err();
    assert!(matches!(error.wanted()[..], [TableName::Bowling { pins: 5000, .. }]));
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
