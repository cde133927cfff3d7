//! The proof against wrong tables, and both evaluators against CPython.

use std::collections::BTreeSet;
use std::process::Command;

use super::*;
use crate::games::function::{Function, Table, UpTo};
use crate::search::{Bounds, Meter};
use crate::system::kernel::Kernel;

fn verdict(function: &Function, up_to: &UpTo, values: &[u32]) -> Result<()> {
    prove(&function.program.source.lambda, up_to.bounds(), values, &Origin::Memory, &Job::default())
}

#[test]
fn the_true_table_passes_and_any_one_wrong_value_fails() {
    for (text, up_to) in [
        ("lambda n: range((n + 1) // 2, n)", "150"),
        ("lambda n: range(n * 7 % 11 - 3, n - n % 3)", "150"),
        ("lambda n: [n + 2, n + 3] if n < 160 else []", "140"),
        ("lambda x, y: [(x-2, y+1), (x-2, y-1), (x+1, y-2), (x-1, y-2)]", "9x14"),
        ("fibonacci-nim", "12x5"),
        ("0.3F", "20"),
    ] {
        let (function, up_to): (Function, UpTo) = (text.parse().unwrap(), up_to.parse().unwrap());
        let (table, mut values) = (
            Table::solve(&function, &up_to, &Job::default()).unwrap(),
            vec![0; up_to.count() as usize],
        );
        table.prove(&Job::default()).unwrap();
        table.values(&vec![0; up_to.bounds().len()], &mut values).unwrap();
        for (index, change) in
            (0..values.len()).flat_map(|index| [(index, 1), (index, 2), (index, 1 << 30)])
        {
            values[index] ^= change;
            assert_eq!(
                verdict(&function, &up_to, &values).unwrap_err().kind(),
                ErrorKind::BadTable,
                "{text} at {index}"
            );
            values[index] ^= change;
        }
    }
}

#[test]
fn values_that_fit_their_options_do_not_pass_for_a_game_that_never_ends() {
    for (text, complaint) in [
        ("lambda n: [n ^ 1]", "play can return to"),
        ("lambda n: [n - 1] if n < 3 else [0 // 0]", "fails at the heap 3"),
    ] {
        let error = verdict(&text.parse().unwrap(), &3.into(), &[0, 1, 0, 1]).unwrap_err();
        assert!(
            error.kind() == ErrorKind::BadTable && error.message().contains(complaint),
            "{error}"
        );
    }
}

/// Each option as its heaps in rising order, or `None` if the function fails.
type Listing = Option<BTreeSet<Vec<Vec<u64>>>>;
/// The text of a function, and some heaps with their options.
type Case = (String, Vec<(Vec<u64>, Listing)>);

fn by_the_solver(function: &Function, heap: &[u64], kernel: Kernel) -> Listing {
    let mut meter =
        Meter::new(Bounds { steps: u64::MAX, bytes: u64::MAX }, &Job::alone().kernel(kernel), None);
    let moves = function.first_moves((0, heap), usize::MAX, &mut meter, |_, _, _| Ok(true));
    Some(moves.ok()?.into_iter().map(|taken| taken.leave).collect())
}

fn by_the_proof(function: &Function, heap: &[u64]) -> Listing {
    let signed = Vec::from_iter(heap.iter().map(|&it| it as i64));
    let Options { numbers, ends } =
        options(&function.program.source.lambda, &signed, &|| Ok(()), usize::MAX, &mut |_| false)
            .ok()?;
    let option = |(start, &end): (usize, &usize)| {
        let mut heaps = Vec::from_iter(
            numbers[start..end]
                .chunks(heap.len())
                .map(|it| Vec::from_iter(it.iter().map(|&it| it as u64))),
        );
        heaps.sort();
        heaps
    };
    Some([0].into_iter().chain(ends.iter().copied()).zip(&ends).map(option).collect())
}

/// `tests/reference/functions.py` draws the functions, and lists their options in CPython.
fn agree_with_cpython(seed: u32, count: u32) {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reference/functions.py");
    let drawn = Command::new("python3")
        .args([script, &seed.to_string(), &count.to_string()])
        .output()
        .unwrap();
    assert!(drawn.status.success(), "{}", String::from_utf8_lossy(&drawn.stderr));
    let cases: Vec<Case> = serde_json::from_slice(&drawn.stdout).unwrap();
    let (mut failures, mut long) = (0, 0);
    for (text, heaps) in &cases {
        let function = Function::read(text).unwrap_or_else(|error| panic!("{text}\n{error}"));
        let again = Function::read(&function.to_string()).unwrap();
        for (heap, expected) in heaps {
            assert_eq!(by_the_proof(&again, heap), *expected, "the proof: {text} at {heap:?}");
            for kernel in Kernel::available() {
                assert_eq!(
                    by_the_solver(&function, heap, kernel),
                    *expected,
                    "{kernel}: {text} at {heap:?}"
                );
            }
            failures += usize::from(expected.is_none());
            long += usize::from(expected.as_ref().is_some_and(|options| options.len() > 8));
        }
    }
    assert!(
        failures > cases.len() / 4 && long > cases.len() / 4,
        "{failures} failures, and {long} long lists"
    );
}

#[test]
fn both_evaluators_give_the_options_that_cpython_gives() {
    agree_with_cpython(1, 1500);
}

#[test]
#[ignore = "takes a minute"]
fn both_evaluators_give_the_options_that_cpython_gives_for_many_more_functions() {
    (2..12).for_each(|seed| agree_with_cpython(seed, 4000));
}
