//! `verify` catches tables that are wrong though their checksums hold.

use std::fs;

use nimtab::{Depth, Job, Kernel, Location, verify};

use crate::reference::forge::{self, PAYLOAD};
use crate::sandbox::{Sandbox, sha256};

/// Applies `edit` to a table, mends its checksums, and gives the proof's complaint on every kernel.
fn complaint(sandbox: &Sandbox, name: &str, edit: impl FnOnce(&mut Vec<u8>)) -> String {
    let mut bytes = sandbox.read(&format!("tables/{name}"));
    edit(&mut bytes);
    forge::reseal(&mut bytes);
    sandbox.write(name, bytes);
    let location = Location::file(sandbox.path(name));
    verify(&location, Depth::Checksums, &Job::default()).unwrap();
    let complaints = Kernel::available()
        .into_iter()
        .map(|kernel| verify(&location, Depth::Proof, &Job::default().kernel(kernel)));
    let complaints: Vec<_> = complaints.map(|verdict| verdict.unwrap_err().to_string()).collect();
    assert!(complaints.iter().all(|complaint| *complaint == complaints[0]), "{complaints:?}");
    complaints[0].clone()
}

fn set(bytes: &mut [u8], offset: usize, value: u32) {
    bytes[offset..offset + 4].copy_from_slice(&value.to_le_bytes());
}

#[test]
fn names_the_first_wrong_position() {
    let mut rng = fastrand::Rng::with_seed(4);
    for (board, cells) in [("1x1", 1), ("2x2", 4), ("3x3", 9), ("4x6", 24)] {
        let sandbox = Sandbox::generated(&format!("brom --board {board}"));
        for position in
            [0, (1 << cells) - 1].into_iter().chain((0..10).map(|_| rng.usize(..1 << cells)))
        {
            let flip = |bytes: &mut Vec<u8>| bytes[PAYLOAD + position / 8] ^= 1 << (position % 8);
            let complaint = complaint(&sandbox, &format!("brom-{board}-misere.ntb"), flip);
            assert!(complaint.contains(&format!("position {position} (")), "{complaint}");
        }
    }
}

#[test]
fn catches_a_false_count_and_a_bit_past_the_board() {
    let (sandbox, name) = (Sandbox::generated("brom --board 1x2"), "brom-1x2-misere.ntb");
    assert!(
        complaint(&sandbox, name, |bytes| bytes[40] += 1)
            .contains("2 losing positions, but its header says 3")
    );
    assert!(
        complaint(&sandbox, name, |bytes| bytes[PAYLOAD] |= 0x80)
            .contains("past its last position")
    );
}

#[test]
fn names_the_first_wrong_value_in_dense_and_sparse_tables() {
    let mut rng = fastrand::Rng::with_seed(5);
    for (k, pins, width) in [(20, 3000, 2), (5, 20_000, 1), (9, 20_000, 2)] {
        let sandbox = Sandbox::generated(&format!("bowling -k {k} --pins {pins}"));
        // Each of the eight low bits, so that some wrong values are rare and some common.
        for (case, n) in [0, 1]
            .into_iter()
            .chain([pins; 8])
            .chain((0..16).map(|_| rng.usize(..pins)))
            .enumerate()
        {
            let flip = |bytes: &mut Vec<u8>| bytes[PAYLOAD + n * width] ^= 1 << (case % 8);
            let complaint = complaint(&sandbox, &format!("bowling-k{k:02}-{pins}.ntb"), flip);
            assert!(complaint.contains(&format!("g({n}) is stored as")), "{complaint}");
        }
    }
}

#[test]
fn catches_a_period_that_is_false_or_not_the_smallest_or_left_out() {
    let (sandbox, name) = (Sandbox::generated("bowling -k 2"), "bowling-k02-2000.ntb");
    let truth = crate::reference::brute::grundy(2, 200);
    for (period, from, cause) in [
        (12, 70, "g(82) would by its stated period"),
        (6, 71, "stated period"),
        (24, 71, "smaller"),
        (12, 72, "smaller"),
    ] {
        let restate = |bytes: &mut Vec<u8>| {
            bytes.truncate(PAYLOAD);
            bytes.extend(truth[..(from + period) as usize].iter().map(|&value| value as u8));
            [(20, from + period), (40, period), (44, from)]
                .iter()
                .for_each(|&(offset, value)| set(bytes, offset, value));
        };
        let complaint = complaint(&sandbox, name, restate);
        assert!(complaint.contains(cause), "{complaint}");
    }
    let leave_out = |bytes: &mut Vec<u8>| {
        bytes.truncate(PAYLOAD);
        bytes.extend(crate::reference::brute::grundy(2, 2000).iter().map(|&value| value as u8));
        [(20, 2001), (40, 0), (44, 0)]
            .iter()
            .for_each(|&(offset, value)| set(bytes, offset, value));
    };
    assert!(complaint(&sandbox, name, leave_out).contains("leaves out a period"));
    sandbox.run(&format!("verify {name}")).ends(3, &["--force"]);
}

#[test]
fn refuses_what_the_format_forbids() {
    let sandbox = Sandbox::generated("bowling -k 3 --pins 50");
    sandbox.run("generate brom --board 2x2").out();
    for name in sandbox.tables() {
        for at in [48, 4091] {
            assert!(complaint(&sandbox, &name, |bytes| bytes[at] = 1).contains("reserved byte"));
        }
    }
    let widen = |bytes: &mut Vec<u8>| {
        let values = bytes.split_off(PAYLOAD);
        bytes.extend(values[..51].iter().flat_map(|&value| [value, 0]));
        [(20, 102), (36, 2)].iter().for_each(|&(offset, value)| set(bytes, offset, value));
    };
    assert!(complaint(&sandbox, "bowling-k03-50.ntb", widen).contains("more bytes than they need"));
}

#[test]
fn a_table_of_four_byte_values_is_written_and_proved() {
    let (sandbox, name) =
        (Sandbox::generated("bowling -k 255 --pins 90000"), "bowling-k255-90000.ntb");
    assert_eq!(sandbox.read(&format!("tables/{name}"))[36], 4);
    sandbox.run("verify tables").out();
    let b_file = sandbox.run("export bowling -k 255 --pins 90000").out();
    let values: Vec<u32> =
        b_file.lines().map(|line| line.split(' ').nth(1).unwrap().parse().unwrap()).collect();
    let n = values.iter().position(|&value| value > 0xffff).unwrap();
    // By the definition, from the values before it.
    let mut is_option = vec![false; 1 << 17];
    for total in n - 255..n {
        (0..=total).for_each(|a| is_option[(values[a] ^ values[total - a]) as usize] = true);
    }
    assert_eq!(is_option.iter().position(|it| !it), Some(values[n] as usize));
}

#[test]
#[cfg(unix)]
fn reads_the_list_of_sums_in_every_form_and_warns_of_a_table_left_out() {
    let sandbox = Sandbox::generated("bowling -k 1,2");
    sandbox.write("tables/odd\\name\n", "");
    let (name, empty) = ("bowling-k01-2000.ntb", sha256(""));
    let sum = sha256(sandbox.read(&format!("tables/{name}")));
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}  {name}\r\n", sum.to_uppercase())
            .encode_utf16()
            .flat_map(unit)
            .collect()
    };
    let lists = [
        format!("SHA256 ({name}) = {sum}\n"),
        format!("SHA2-256(./{name})= {sum}"),
        format!(" \t{sum}\t{name}\n"),
        format!("{sum} {name}\n\\{empty}  odd\\\\name\\n\n\\SHA256 (odd\\\\name\\n) = {empty}\n"),
    ];
    for list in lists
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
    {
        sandbox.write("tables/SHA256SUMS", list);
        let checked = sandbox.run("verify tables").ends(0, &["does not list bowling-k02-2000.ntb"]);
        assert!(
            checked.stdout.contains("every listed file matches") && !checked.stderr.contains(name)
        );
    }
    sandbox.write("tables/SHA256SUMS", format!("SHA256 ({name}) = {empty}\n"));
    sandbox.run("verify tables").ends(3, &["differs"]);
}

#[test]
fn goes_on_after_a_failure_and_then_exits_3() {
    let sandbox = Sandbox::generated("bowling -k 1-3");
    assert_eq!(sandbox.run("verify tables").out().lines().count(), 3);
    assert_eq!(sandbox.run("verify").out().lines().count(), 21);
    sandbox.write("tables/bowling-k02-2000.ntb", "");
    let verdict = sandbox
        .run("verify --tables tables")
        .ends(3, &["bowling-k02-2000.ntb is damaged", "1 check failed"]);
    assert!(
        verdict.stdout.contains("k01-2000.ntb: proved")
            && verdict.stdout.contains("k03-2000.ntb: proved")
    );
}

#[test]
fn finding_nothing_to_check_is_a_failure() {
    let sandbox = Sandbox::new();
    sandbox.write("empty/notes.txt", "");
    sandbox.run("verify empty").ends(3, &["no table in empty"]);
    sandbox.run("generate bowling -k 1").out();
    sandbox.run("verify tables empty").ends(3, &["no table in empty"]);
    sandbox.run("verify --tables nowhere").ends(3, &["no table in nowhere"]);
    sandbox.run("verify nowhere.ntb").ends(3, &["cannot be read"]);
}

#[test]
fn a_listed_file_must_be_there_and_match() {
    let sandbox = Sandbox::generated("bowling -k 1,2");
    let line =
        |name: &String| format!("{} *{name}\r\n", sha256(sandbox.read(&format!("tables/{name}"))));
    let sums: String = sandbox.tables().iter().map(line).collect();
    sandbox.write("tables/SHA256SUMS", &sums);
    assert!(sandbox.run("verify tables").out().contains("every listed file matches"));
    sandbox.write("tables/SHA256SUMS", sums.replacen("k01", "k02", 1) + "nonsense\n");
    sandbox.run("verify --checksums-only tables").ends(3, &["k02-2000.ntb differs", "line 3"]);
    sandbox.write("tables/SHA256SUMS", &sums);
    fs::remove_file(sandbox.path("tables/bowling-k01-2000.ntb")).unwrap();
    sandbox.run("verify").ends(3, &["k01-2000.ntb is missing"]);
}
