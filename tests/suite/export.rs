//! `export` in its three formats.

use crate::reference::forge::{self, PAYLOAD};
use crate::sandbox::Sandbox;

#[test]
fn writes_b_files_and_csv_from_n_0() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("export bowling -k 2 --pins 4").out(), "0 0\n1 1\n2 2\n3 3\n4 1\n");
    assert_eq!(
        sandbox.run("export bowling -k 2 --pins 1 --format csv").out(),
        "n,grundy\n0,0\n1,1\n"
    );
    assert_eq!(sandbox.run("export bowling -k 2 --pins 0").out(), "0 0\n");
    sandbox.run("generate bowling -k 2,3 --pins 200").out();
    for k in [2, 3] {
        assert_eq!(sandbox.run(&format!("export bowling -k {k}")).out().lines().count(), 2001);
    }
}

#[test]
fn goes_past_a_tables_pins_only_with_a_proved_period() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox.run("export bowling -k 1 --pins 100001").out().ends_with("100000 0\n100001 1\n")
    );
    assert_eq!(
        sandbox.run("export bowling -k 3 --pins 70001").ends(3, &["-k 3 --pins 100000"]).stdout,
        ""
    );
}

#[test]
fn writes_nothing_from_a_damaged_table() {
    let (sandbox, path) =
        (Sandbox::generated("bowling -k 5 --pins 50000"), "tables/bowling-k05-50000.ntb");
    let mut bytes = sandbox.read(path);
    bytes[PAYLOAD + 49_000] ^= 1;
    sandbox.write(path, bytes);
    assert_eq!(sandbox.run("export bowling -k 5").ends(3, &["damaged"]).stdout, "");
}

#[test]
fn a_plot_has_labelled_axes_and_marks_the_period() {
    let sandbox = Sandbox::new();
    let plot = sandbox.run("export bowling -k 2 --pins 200 --format svg").out();
    for part in [
        "<svg ",
        ">g(n)<",
        ">n, the pins in a run<",
        ">200<",
        "period 12 from n = 71",
        r#"<rect x="284" width="48""#,
    ] {
        assert!(plot.contains(part), "{part}");
    }
    assert!(plot.contains("shaded") && !plot.contains("logarithmic"));
    let part = sandbox.run("export octal 0.156 --from 3000 --up-to 5000 --format svg").out();
    assert!(part.contains(r#"<rect x="192" width="139""#) && part.contains(">3,000<"), "{part}");
    let long = sandbox.run("export bowling -k 3 --pins 6e4 --format svg").out();
    assert!(long.contains("logarithmic") && long.contains(">10<"));
    assert!(!sandbox.run("export bowling -k 2 --pins 1e5 --format svg").out().contains("shaded"));
    assert!(sandbox.run("export bowling -k 3 --format svg").out().contains("no period is proved"));
}

#[test]
fn the_plot_of_the_worst_pattern_stays_under_2_mb() {
    let (sandbox, path) =
        (Sandbox::generated("bowling -k 9 --pins 800000"), "tables/bowling-k09-800000.ntb");
    let mut bytes = sandbox.read(path);
    // Fills every other column of the grid from top to bottom.
    for n in 0..=800_000 {
        let value: u16 = if (n + 500) / 1000 % 2 == 0 { (n % 501) as u16 } else { 0 };
        bytes[PAYLOAD + 2 * n..][..2].copy_from_slice(&value.to_le_bytes());
    }
    forge::reseal(&mut bytes);
    sandbox.write(path, bytes);
    let size = sandbox.run("export bowling -k 9 --format svg").out().len();
    assert!((900_000..2_000_000).contains(&size), "{size}");
}
