//! Packed 6×6, beside the raw table and the 5×5 one.

use std::fs;

use crate::inputs;
use crate::measure::{Shell, Target, race, report, report_peak};

const RAW: &str = "brom --board 6x6";
const PACKED: &str = "brom --board 6x6 --packed";
const MOST_FILE_MIB: f64 = 170.0;
const MOST_MEMORY_MIB: f64 = 1536.0;

/// The raw baseline needs 16.1 GiB of memory.
pub fn packed_board(shell: &Shell<'_>) {
    let [theirs, ours] = race(3, [&|| shell.generate(RAW), &|| shell.generate(PACKED)]);
    report("generate packed 6×6", ours, "raw", theirs, Target::Faster(2.0));
    shell.remove("tables");
    report_peak(shell.peak(&format!("nimtab generate -q {PACKED}")), MOST_MEMORY_MIB);
    let file = fs::metadata(shell.0.join("tables/brom-6x6-misere-packed.ntb")).unwrap();
    let size = file.len() as f64 / f64::from(1 << 20);
    println!("  file {size:.1} MiB (at most {MOST_FILE_MIB})");
    assert!(size <= MOST_FILE_MIB, "the packed file is too large");

    let verify = "nimtab verify -q tables";
    let [generated, verified] = race(3, [&|| shell.generate(PACKED), &|| shell.time(verify)]);
    report("verify packed 6×6", verified, "generate", generated, Target::Within(5.0));
    report_peak(shell.peak(verify), MOST_MEMORY_MIB);

    fs::write(shell.0.join("many"), inputs::boards(1_000_000, 6, 6)).unwrap();
    let query = "nimtab query brom --board 6x6 many";
    let [generated, many] = race(3, [&|| shell.generate(PACKED), &|| shell.time(query)]);
    report(
        "query 1,000,000 boards of packed 6×6",
        many,
        "generate",
        generated,
        Target::Within(1.0),
    );
    report_peak(shell.peak(query), 256.0);

    shell.time("nimtab generate -q brom");
    fs::write(shell.0.join("small"), inputs::boards(49, 5, 5)).unwrap();
    fs::write(shell.0.join("large"), inputs::boards(49, 6, 6)).unwrap();
    let large = || shell.time("nimtab query brom --board 6x6 large");
    let [large, small] = race(501, [&large, &|| shell.time("nimtab query brom small")]);
    report("query 49 boards of packed 6×6", large, "of 5×5", small, Target::Within(2.0));
}
