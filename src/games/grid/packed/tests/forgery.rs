//! Tables that are wrong although their checksums would hold.

use fastrand::Rng;

use super::Memory;
use crate::error::{ErrorKind, Result};
use crate::games::grid::packed::fold::{BlockFolding, Unfolding};
use crate::games::grid::packed::frame::Packer;
use crate::games::grid::packed::index::{Index, RECORD_KEYS};
use crate::games::grid::packed::layout::chosen_order;
use crate::games::grid::packed::slim::Draft;
use crate::games::grid::packed::{Cut, Fields, PACKED_BYTES, PACKED_CELLS};
use crate::games::grid::prove::Finding;
use crate::games::grid::{Game, Shape};
use crate::rules::Rule;
use crate::system::job::Job;
use crate::system::kernel::Kernel;

fn solved(rows: u32, columns: u32) -> Memory {
    Memory::solve(Shape::new(rows, columns).unwrap(), Rule::Misere, &Job::default())
}

/// The table with the frame of `key` changed, and an index to match.
fn with_frame(table: &Memory, key: u64, change: impl Fn(&[u8]) -> Vec<u8>) -> Memory {
    let index = Index::new(table.shape, table).unwrap();
    let (mut frames, mut records) = (Vec::new(), Vec::new());
    for record in 0..index.records {
        let start = frames.len() as u64;
        let lens = index.record(table, record).unwrap().map(|extent| {
            let frame = &table.bytes[extent.start as usize..][..extent.len.into()];
            let frame = if extent.key == key { change(frame) } else { frame.to_vec() };
            frames.extend(&frame);
            frame.len() as u16
        });
        records.extend(
            start.to_le_bytes().into_iter().chain(lens.into_iter().flat_map(u16::to_le_bytes)),
        );
    }
    table.with_bytes([frames, records].concat())
}

fn packed(folded: &[u8]) -> Vec<u8> {
    Packer::new().unwrap().pack(folded).unwrap().to_vec()
}

fn unpacked(frame: &[u8]) -> Vec<u8> {
    let mut folded = Vec::with_capacity(2 * PACKED_BYTES);
    zstd_safe::decompress(&mut folded, frame).unwrap();
    folded
}

/// Flips the bit of a packed number, and gives what the proof must find.
fn with_flip(table: &Memory, number: u64) -> (Memory, Finding) {
    let place = (number % (1 << PACKED_CELLS)) as usize;
    let stored_losing = std::cell::Cell::new(false);
    let forged = with_frame(table, number >> PACKED_CELLS, |frame| {
        let mut block = [0; PACKED_BYTES];
        let kernel = Kernel::fastest();
        Unfolding::new(kernel).unfold(&unpacked(frame)).unwrap().expand(kernel, &mut block);
        block[place / 8] ^= 1 << (place % 8);
        stored_losing.set(block[place / 8] >> (place % 8) & 1 == 1);
        packed(BlockFolding::new(kernel).fold(Draft::new().slim(kernel, &block)))
    });
    let cells = chosen_order(table.shape).into_iter();
    let position = cells.enumerate().map(|(bit, cell)| (number >> bit & 1) << cell).sum();
    let position = if number < table.shape.positions() { position } else { number };
    (forged, Finding::Wrong { position, stored_losing: stored_losing.get() })
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, cause: &str) {
    let error = result.err().expect("the forgery is accepted");
    assert_eq!(error.kind(), ErrorKind::BadTable);
    assert!(error.to_string().contains(cause), "{error}");
}

#[test]
fn the_proof_names_any_flipped_value() {
    let mut rng = Rng::with_seed(6);
    for table in [solved(5, 5), solved(3, 7), solved(2, 3)] {
        let index = Index::new(table.shape, &table).unwrap();
        let extents = (0..index.records).flat_map(|record| index.record(&table, record).unwrap());
        let keys: Vec<_> = extents.filter(|extent| extent.len > 0).map(|found| found.key).collect();
        // On 2×3, nearly all of these are spare bits.
        let random = (0..12).map(|_| keys[rng.usize(..keys.len())] << 16 | rng.u64(..1 << 16));
        for number in random.chain([0, 1, 63, table.shape.positions() - 1]) {
            let (forged, finding) = with_flip(&table, number);
            assert_eq!(forged.prove(&Job::default()).unwrap(), finding);
        }
    }
}

#[test]
fn the_proof_in_parts_of_any_size_finds_what_the_whole_proof_does() {
    let (mut rng, job) = (Rng::with_seed(8), Job::default());
    for (table, cuts) in
        [(solved(5, 5), 4), (solved(4, 6), 3), (solved(7, 3), 4), (solved(2, 3), 1)]
    {
        assert_eq!(table.prove_in_parts(&job), vec![Finding::Sound { losing: table.losing }; cuts]);
        let layout = Cut::whole(&table.game).layout;
        for _ in 0..4 {
            let number = layout.locate(rng.u64(..table.shape.positions()));
            let (forged, finding) = with_flip(&table, number);
            assert_eq!(forged.prove_in_parts(&job), vec![finding; cuts]);
        }
    }
}

/// Under the full key, the board without its first corner is also stored as the board without its
/// last. Look-ups read only one of the copies, and only the full board has a move to either.
#[test]
fn the_proof_finds_a_wrong_copy_that_no_look_up_reads() {
    let table = solved(5, 5);
    let (forged, finding) = with_flip(&table, (1 << 25) - 2);
    let Finding::Wrong { position, stored_losing } = finding else { unreachable!() };
    assert_ne!(forged.open().unwrap().is_losing(&forged, position).unwrap(), stored_losing);
    assert_eq!(forged.prove(&Job::default()).unwrap(), finding);
}

#[test]
fn a_table_of_the_other_rule_fails_at_the_empty_board() {
    let misere = solved(4, 5);
    let table = Memory { game: Game::tactix(misere.shape, Rule::Normal), ..misere };
    let finding = Finding::Wrong { position: 0, stored_losing: false };
    assert_eq!(table.prove(&Job::default()).unwrap(), finding);
}

#[test]
fn a_forged_order_of_cells_is_refused() {
    let table = solved(4, 5);
    type Change = fn(&mut Vec<u32>);
    let changes: [(Change, &str); 4] = [
        (|order| order[3] = order[4], "each cell once"),
        (|order| order[19] = 255, "each cell once"),
        (|order| order.push(1), "each cell once"),
        (|order| order.swap(0, 19), "not symmetric"),
    ];
    for (change, cause) in changes {
        let mut order = chosen_order(table.shape);
        change(&mut order);
        let forged =
            Memory { fields: Fields::new(&order), ..table.with_bytes(table.bytes.clone()) };
        assert_refused(forged.open(), cause);
        assert_refused(forged.prove(&Job::default()), cause);
    }
    let shape = Shape::new(6, 6).unwrap();
    let forged = Memory {
        game: Game::tactix(shape, Rule::Misere),
        shape,
        fields: Fields::new(&chosen_order(shape)),
        ..table
    };
    assert_refused(forged.open(), "index is cut short");
    assert_refused(forged.prove(&Job::default()), "index is cut short");
}

#[test]
fn a_frame_must_be_exactly_one_block() {
    let table = solved(4, 5);
    // zstd skips this kind of frame, and the one byte in it.
    const SKIPPABLE: [u8; 9] = [0x50, 0x2a, 0x4d, 0x18, 1, 0, 0, 0, 7];
    // The header of a frame that claims 2^62 bytes, and an empty last part.
    const HUGE: [u8; 16] = [0x28, 0xb5, 0x2f, 0xfd, 0xe0, 0, 0, 0, 0, 0, 0, 0, 0x40, 1, 0, 0];
    // A whole frame of 128 KiB of zeros.
    const HUGE_RUN: [u8; 13] = [0x28, 0xb5, 0x2f, 0xfd, 0xa0, 0, 0, 2, 0, 3, 0, 0x10, 0];
    type Change = fn(&[u8]) -> Vec<u8>;
    let changes: [(Change, &str); 8] = [
        (|_| Vec::new(), "no block for key 0"),
        (|frame| frame[..frame.len() - 1].to_vec(), "cannot be unpacked"),
        (|frame| [frame, &SKIPPABLE].concat(), "cannot be unpacked"),
        (|_| SKIPPABLE.to_vec(), "cannot be unpacked"),
        (|_| HUGE.to_vec(), "cannot be unpacked"),
        (|_| vec![0xff; u16::MAX.into()], "cannot be unpacked"),
        (|frame| packed(&[unpacked(frame), vec![0]].concat()), "cannot be unpacked"),
        (|_| HUGE_RUN.to_vec(), "cannot be unpacked"),
    ];
    for (change, cause) in changes {
        let forged = with_frame(&table, 0, change);
        let packed = forged.open().unwrap();
        // The second look-up shows that the first left nothing in the cache.
        assert_refused(packed.is_losing(&forged, 0), cause);
        assert_refused(packed.is_losing(&forged, 0), cause);
        assert_refused(packed.are_losing(&forged, &[0]), cause);
        assert_refused(packed.losing_by_pieces(&forged, "", &Job::default()), cause);
        assert_refused(forged.prove(&Job::default()), cause);
    }
}

#[test]
fn the_proof_accounts_for_every_byte() {
    let (table, job) = (solved(4, 5), Job::default());
    let index = Index::new(table.shape, &table).unwrap();
    let (frames, record) = table.bytes.split_at(index.start as usize);
    let forged = table.with_bytes([frames, &[0], record].concat());
    assert_refused(forged.prove(&job), "spare bytes");
    let forged = table.with_bytes([&[0], frames, &1u64.to_le_bytes(), &record[8..]].concat());
    assert_refused(forged.prove(&job), "a gap or an overlap before key 0");
    let forged = table.with_bytes([frames, &[0xff; 8], &record[8..]].concat());
    assert_refused(forged.prove(&job), "points past its blocks");
    let forged = with_frame(&table, 0, |frame| {
        // One more entry at the end of the list, whose length is at byte 48.
        let mut folded = unpacked(frame);
        let end = 50 + 2 * usize::from(folded[48]);
        folded[48] += 1;
        packed(&[&folded[..end], &[1, 2], &folded[end..]].concat())
    });
    assert_refused(forged.prove(&job), "key 0 is not fully folded");
    // Key 8 is not canonical, and 4×5 has no key 63.
    for key in [8, RECORD_KEYS as u64 - 1] {
        let forged = with_frame(&table, key, |_| packed(&[0; PACKED_BYTES]));
        assert_refused(forged.prove(&job), &format!("needless block for key {key}"));
    }
}

#[test]
fn random_damage_gives_an_error_or_fails_the_proof_unless_it_changes_no_value() {
    let (table, job) = (solved(4, 5), Job::default());
    let mut rng = Rng::with_seed(7);
    let positions: Vec<_> = (0..500).map(|_| rng.u64(..1 << 20)).collect();
    let truth = table.open().unwrap().are_losing(&table, &positions).unwrap();
    for round in 0..400 {
        let mut bytes = table.bytes.clone();
        let at = bytes.len() - 1 - rng.usize(..if round % 2 == 0 { 136 } else { bytes.len() });
        match round % 5 {
            0 => bytes.truncate(at),
            _ => bytes[at] ^= rng.u8(1..),
        }
        let forged = table.with_bytes(bytes);
        let answers = forged.open().and_then(|packed| packed.are_losing(&forged, &positions));
        assert!(answers.as_ref().err().is_none_or(|error| error.kind() == ErrorKind::BadTable));
        match forged.prove(&job) {
            Ok(Finding::Sound { .. }) => assert_eq!(answers.unwrap(), truth),
            Ok(Finding::Wrong { .. }) => {}
            Err(error) => assert_eq!(error.kind(), ErrorKind::BadTable),
        }
    }
}
