//! brom's tables are right.

use std::fs;
use std::num::NonZeroUsize;

use nimtab::brom::{Board, Rule, Shape, Table};
use nimtab::grid::Game;
use nimtab::{Catalog, Depth, Generator, Job, Kernel, Location, Outcome, verify};
use proptest::prelude::*;

use crate::readers::seeded;
use crate::reference::{brute, forge};
use crate::sandbox::{Sandbox, repository, sha256};

fn shapes(most_cells: u32) -> impl Iterator<Item = Shape> {
    (1..=most_cells).flat_map(move |rows| {
        (1..=most_cells / rows).map(move |columns| Shape::new(rows, columns).unwrap())
    })
}

fn count_losing(shape: &str, rule: Rule, job: &Job<'_>) -> u64 {
    Table::solve(shape.parse().unwrap(), rule, job).unwrap().losing_positions()
}

fn truth(shape: Shape, rule: Rule) -> Vec<bool> {
    brute::brom_losing(shape.rows(), shape.columns(), rule == Rule::Misere)
}

#[test]
fn the_standard_board_has_the_known_digest_on_every_kernel_and_thread_count() {
    let committed = fs::read(repository("tables/brom-5x5-misere.ntb")).unwrap();
    let winning: Vec<u8> =
        forge::payload(&committed).unwrap().iter().map(|losing| !losing).collect();
    assert_eq!(sha256(winning), "293532b1098369ddb49baa8b4a5bd0fec771ea5d49c50747e2a61e6c6a3321e4");
    for kernel in Kernel::available() {
        for threads in [1, 2, 5] {
            let (sandbox, kernel) = (Sandbox::new(), kernel.to_string());
            let arguments = format!("generate brom --verbose --threads {threads}");
            sandbox
                .run_with("NIMTAB_KERNEL", &kernel, &arguments)
                .ends(0, &[&format!("{threads} threads at most, {kernel} kernel")]);
            assert!(
                sandbox.read("tables/brom-5x5-misere.ntb") == committed,
                "{kernel}, {threads} threads"
            );
        }
    }
}

#[test]
fn every_shape_of_up_to_20_cells_equals_brute_force_and_is_proved() {
    let folder = tempfile::tempdir().unwrap();
    for shape in shapes(20) {
        for rule in [Rule::Misere, Rule::Normal] {
            let truth = brute::packed(&truth(shape, rule));
            for job in Kernel::available().into_iter().map(|kernel| Job::default().kernel(kernel)) {
                let path = Generator::new(folder.path(), job)
                    .force(true)
                    .grid(&Game::tactix(shape, rule))
                    .unwrap()
                    .path;
                assert!(
                    forge::payload(&fs::read(&path).unwrap()).unwrap() == truth,
                    "{shape} {rule}, {job:?}"
                );
                verify(&Location::file(path), Depth::Proof, &job).unwrap();
            }
        }
    }
}

#[test]
fn counts_the_known_losing_positions() {
    let count = |shape: &str, rule| count_losing(shape, rule, &Job::default());
    for (shape, misere, normal) in [
        ("3x3", 89, 88),
        ("4x4", 8568, 8380),
        ("4x5", 115_633, 114_384),
        ("5x5", 3_177_421, 3_212_864),
    ] {
        assert_eq!(
            (count(shape, Rule::Misere), count(shape, Rule::Normal)),
            (misere, normal),
            "{shape}"
        );
    }
    assert_eq!([count("5x6", Rule::Misere), count("6x5", Rule::Misere)], [90_559_716; 2]);
}

#[test]
fn long_thin_boards_are_proved_and_count_as_their_transposes_do() {
    let folder = tempfile::tempdir().unwrap();
    let job = Job::default().threads(NonZeroUsize::new(3).unwrap());
    for (wide, tall) in [("1x26", "26x1"), ("2x13", "13x2"), ("3x8", "8x3")] {
        let shape = wide.parse().unwrap();
        let path = Generator::new(folder.path(), job)
            .grid(&Game::tactix(shape, Rule::Normal))
            .unwrap()
            .path;
        verify(&Location::file(path), Depth::Proof, &job).unwrap();
        let stored =
            Catalog::folder(folder.path()).brom(shape, Rule::Normal).unwrap().losing_positions();
        assert_eq!(count_losing(tall, Rule::Normal, &job), stored, "{wide}");
    }
}

#[test]
fn a_table_answers_every_board_that_fits_it_upright_or_on_its_side() {
    let sandbox = Sandbox::generated("brom --board 3x5 --rule normal");
    let catalog = Catalog::folder(sandbox.path("tables"));
    for shape in shapes(16) {
        let fits = shape.rows().min(shape.columns()) <= 3 && shape.rows().max(shape.columns()) <= 5;
        let table = catalog.brom(shape, Rule::Normal);
        assert_eq!(table.is_ok(), fits, "{shape}");
        let Ok(table) = table else { continue };
        for (number, losing) in (0..).zip(truth(shape, Rule::Normal)) {
            let board = Board::new(shape, number).unwrap();
            assert_eq!(table.outcome(board).unwrap() == Outcome::Losing, losing, "{board}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn turning_or_mirroring_a_board_keeps_its_outcome(rows in 1..=5u32, columns in 1..=5u32, bits: u64) {
        let table = Catalog::builtin().brom(Shape::STANDARD, Rule::Misere)?;
        let mut board = Board::new(Shape::new(rows, columns)?, bits % (1 << (rows * columns)))?;
        let outcome = table.outcome(board)?;
        // Mirroring and transposing in turn goes through all eight symmetries.
        for step in 0..8 {
            let (rows, columns) = (board.shape().rows(), board.shape().columns());
            let (shape, source): (_, &dyn Fn(u32) -> bool) = match step % 2 {
                0 => (board.shape(), &|cell| board.has_piece(cell / columns, columns - 1 - cell % columns)),
                _ => (Shape::new(columns, rows)?, &|cell| board.has_piece(cell % rows, cell / rows)),
            };
            board = Board::new(shape, (0..rows * columns).map(|cell| u64::from(source(cell)) << cell).sum())?;
            prop_assert_eq!(table.outcome(board)?, outcome);
        }
    }
}
