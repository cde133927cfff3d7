//! Boards that are solved in parts, beside packed 6×6 in memory.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use fastrand::Rng;
use nimtab::brom::{Board, Rule, Shape, Table};
use nimtab::{Catalog, Job, Outcome};

use crate::brute;
use crate::measure::{Shell, Target, race, report, report_peak};

const IN_MEMORY: &str = "brom --board 6x6 --packed";

pub fn bounded(shell: &Shell<'_>) {
    let bounded = format!("{IN_MEMORY} --memory 256MiB");
    let [whole, parts] = race(5, [&|| shell.generate(IN_MEMORY), &|| shell.generate(&bounded)]);
    report("generate packed 6×6 under 256 MiB", parts, "in memory", whole, Target::Within(3.0));
    let bytes = |arguments| {
        shell.generate(arguments);
        fs::read(shell.0.join("tables/brom-6x6-misere-packed.ntb")).unwrap()
    };
    assert!(bytes(IN_MEMORY) == bytes(&bounded), "the bytes differ");
    report_peak(shell.peak(&format!("nimtab generate -q --force {bounded}")), 256.0);

    let (whole, parts) = ("nimtab verify -q tables", "nimtab verify -q tables --memory 256MiB");
    let [in_memory, in_parts] = race(3, [&|| shell.time(whole), &|| shell.time(parts)]);
    report("verify packed 6×6 under 256 MiB", in_parts, "in memory", in_memory, Target::None);
    report_peak(shell.peak(parts), 256.0);
}

/// It takes some ten minutes, and 5 GiB for the table.
pub fn five_by_eight(shell: &Shell<'_>) {
    let small = || race(3, [&|| shell.generate(IN_MEMORY)])[0];
    let before = small();
    let generate = "nimtab generate brom -q --board 5x8 --memory 4GiB --tables large";
    let (generated, peak) = shell.time_and_peak(generate);
    let baseline = before.min(small());
    report("generate 5×8 under 4 GiB", generated, "packed 6×6", baseline, Target::Within(100.0));
    report_peak(peak, 4096.0);
    let (verified, peak) = shell.time_and_peak("nimtab verify -q --memory 4GiB large");
    report("verify 5×8 under 4 GiB", verified, "generate", generated, Target::None);
    report_peak(peak, 4096.0);
    compare(&shell.0.join("large"), Shape::new(5, 8).unwrap());
}

/// Sets seeded positions beside brute force, and those that fit 5×6 beside its raw table.
fn compare(folder: &Path, shape: Shape) {
    let table = Catalog::folder(folder).brom(shape, Rule::Misere).unwrap();
    let masks =
        Vec::from_iter(brute::brom_moves(shape.rows(), shape.columns()).iter().map(|it| it.1));
    let (mut rng, mut losing) = (Rng::with_seed(3), 0);
    for pieces in (0..2000).map(|round| round % 21) {
        let cells = rng.choose_multiple(0..shape.cells(), pieces);
        let number = cells.iter().map(|cell| 1 << cell).sum();
        let loses = brute::loses(number, &masks, true, &mut HashMap::new());
        let outcome = table.outcome(Board::new(shape, number).unwrap()).unwrap();
        assert_eq!(outcome == Outcome::Losing, loses, "position {number}");
        losing += u32::from(loses);
    }
    println!("  2,000 positions of up to 20 pieces agree with brute force; {losing} are losing");

    let inner = Shape::new(5, 6).unwrap();
    let numbers: Vec<_> = (0..1_000_000).map(|_| rng.u64(..1 << inner.cells())).collect();
    let raw = Table::solve(inner, Rule::Misere, &Job::default()).unwrap();
    // Each lies at a random place on the larger board.
    let place = |number: &u64| {
        let left = rng.u32(..=shape.columns() - 6);
        (0..5).map(|row| (number >> (6 * row) & 0x3f) << (row * shape.columns() + left)).sum()
    };
    let placed: Vec<u64> = numbers.iter().map(place).collect();
    assert!(table.outcomes(shape, &placed).unwrap() == raw.outcomes(inner, &numbers).unwrap());
    println!("  1,000,000 positions that fit 5×6 agree with that table");
}
