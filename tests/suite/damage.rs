//! A damaged table gives the right answer or none.

use std::fs;

use nimtab::brom::{Board, Rule, Shape};
use nimtab::{Catalog, Depth, ErrorKind, Job, Location, verify};
use proptest::prelude::*;

use crate::readers::seeded;
use crate::reference::forge::{self, PAGE, PAYLOAD};
use crate::reference::targets::{self, FORMAT_1, is_right};
use crate::sandbox::{Sandbox, data, repository};

const STANDARD: &str = "tables/brom-5x5-misere.ntb";

fn standard() -> Vec<u8> {
    fs::read(repository(STANDARD)).unwrap()
}

#[test]
fn any_changed_byte_cut_or_extension_of_a_small_table_is_caught() {
    let (sandbox, job) = (Sandbox::new(), Job::default());
    for (name, sound) in FORMAT_1 {
        // Each byte of a large table's payload is much like the next.
        let places = || (0..sound.len()).filter(|at| sound.len() < 3 * PAGE || at % 7 == 0);
        let changed = places().map(|at| {
            let mut bytes = sound.to_vec();
            bytes[at] ^= 1 << (at % 8);
            bytes
        });
        let cut = places().map(|len| sound[..len].to_vec());
        let extended = [1, 4, PAGE].map(|more| [sound, &vec![0; more]].concat());
        let location = Location::file(sandbox.path(name));
        for (case, bytes) in changed.chain(cut).chain(extended).enumerate() {
            // A fresh file: some file systems flush one that is truncated and rewritten.
            let _ = fs::remove_file(sandbox.path(name));
            fs::write(sandbox.path(name), bytes).unwrap();
            // `is_right` reads every page, so it must meet the damage too.
            let errors =
                [is_right(&location).err(), verify(&location, Depth::Checksums, &job).err()];
            assert_eq!(
                errors.map(|error| error.map(|error| error.kind())),
                [Some(ErrorKind::BadTable); 2],
                "{name}, case {case}"
            );
        }
    }
}

#[test]
fn damage_to_the_standard_table_stops_only_the_look_ups_that_meet_it() {
    let (sandbox, sound) = (Sandbox::new(), standard());
    let truth = Catalog::builtin().brom(Shape::STANDARD, Rule::Misere).unwrap();
    let board = |byte: usize| Board::new(Shape::STANDARD, 8 * byte as u64).unwrap();
    let mut rng = fastrand::Rng::with_seed(3);
    for case in 0..60 {
        let mut bytes = sound.clone();
        let (first, second) = (rng.usize(..512), rng.usize(512..1024));
        let sum = |page: usize| PAYLOAD + (1 << 22) + 4 * page;
        let hit = match case % 3 {
            0 => {
                bytes[PAYLOAD + first * PAGE + rng.usize(..PAGE)] ^= rng.u8(1..);
                vec![first]
            }
            1 => {
                bytes[sum(first) + rng.usize(..4)] ^= rng.u8(1..);
                vec![first]
            }
            _ => {
                (0..PAGE).for_each(|at| {
                    bytes.swap(PAYLOAD + first * PAGE + at, PAYLOAD + second * PAGE + at)
                });
                (0..4).for_each(|at| bytes.swap(sum(first) + at, sum(second) + at));
                vec![first, second]
            }
        };
        sandbox.write(STANDARD, bytes);
        let table =
            Catalog::folder(sandbox.path("tables")).brom(Shape::STANDARD, Rule::Misere).unwrap();
        // A page that has passed is kept, so ask twice.
        for page in hit.iter().copied().chain(0..1024) {
            let board = board(page * PAGE + rng.usize(..PAGE));
            let expected = (!hit.contains(&page)).then(|| truth.outcome(board).unwrap());
            assert_eq!(table.outcome(board).ok(), expected, "case {case}, page {page}");
        }
        let cause = format!("page {first} fails its checksum");
        sandbox.run("verify --checksums-only tables").ends(3, &[&cause]);
        let input = format!("1 {}", board(first * PAGE).to_string().replace('/', ""));
        assert_eq!(
            sandbox.feed("query brom", input).ends(3, &[&cause, "`nimtab generate brom`"]).stdout,
            ""
        );
    }
}

#[test]
fn a_table_that_is_not_what_its_name_says_is_refused_with_no_fallback() {
    let other = Sandbox::generated("brom --rule normal").read("tables/brom-5x5-normal.ntb");
    let mut newer = standard();
    newer[8] = 2;
    let mut compressed = standard();
    compressed[16] = 7;
    forge::reseal(&mut compressed);
    for (bytes, cause) in [
        ([&standard()[..PAYLOAD], &other[PAYLOAD..]].concat(), "fails its checksum"),
        (other, "its header says that it is brom-5x5-normal.ntb"),
        (FORMAT_1[2].1.to_vec(), "its header says that it is bowling-k02-200.ntb"),
        (Vec::new(), "it is empty"),
        (b"<html>Not found</html>".to_vec(), "is not a table"),
        (newer, "format version 2, which is newer"),
        (compressed, "encoding 7, which is newer"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(STANDARD, bytes);
        assert_eq!(sandbox.feed("query brom", data("brom/sample.in")).ends(3, &[cause]).stdout, "");
        sandbox.run("verify").ends(3, &[cause]);
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn edited_tables_never_panic_and_pass_verify_only_if_right(recipe in prop::collection::vec(any::<u8>(), 1..11)) {
        targets::table(&recipe);
    }
}

#[test]
fn every_answer_before_a_damaged_page_is_printed() {
    let (sandbox, mut bytes) = (Sandbox::new(), standard());
    // The last byte of the payload holds the full board.
    bytes[PAYLOAD + (1 << 22) - 1] ^= 1;
    sandbox.write(STANDARD, bytes);
    let lone = format!("1{}\n", "0".repeat(24));
    for good in [1, 255, 256, 300] {
        let input = format!("{}\n{}{}\n{lone}", good + 2, lone.repeat(good), "1".repeat(25));
        sandbox.write("input", input);
        let asked = sandbox.run("query brom input").ends(3, &["fails its checksum"]);
        assert_eq!(asked.stdout, "losing\n".repeat(good));
    }
}
