//! `export` as lists and as pictures.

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

#[test]
fn a_function_has_a_column_for_each_parameter_and_two_go_by_antidiagonals() {
    let sandbox = Sandbox::new();
    let halves = sandbox.run_on("export", "lambda k: range((k + 1) // 2, k)", "--from 4 --up-to 6");
    assert_eq!(halves.out(), "4 2\n5 1\n6 3\n");
    // A larger table answers too, though its rows are longer.
    for stored in [false, true] {
        let export = |flags: &str| sandbox.run_on("export", "wythoff", flags).out();
        assert_eq!(
            export("--up-to 1x2 --format csv"),
            "a,b,grundy\n0,0,0\n0,1,1\n0,2,2\n1,0,1\n1,1,2\n1,2,0\n",
            "{stored}"
        );
        // OEIS A004481.
        let values = [0, 1, 1, 2, 2, 2, 3, 0, 0, 3, 4, 4, 1, 4, 4];
        let lines = values.iter().enumerate().map(|(k, value)| format!("{k} {value}\n"));
        assert_eq!(export("--up-to 9x4"), String::from_iter(lines));
        assert_eq!(export("--up-to 3x5 --only-value 0"), "1 0 0\n2 1 2\n3 2 1\n4 3 5\n");
        sandbox.run("generate heap wythoff --up-to 20").out();
    }
    // Here g(a, b) = b, which shows the direction of an antidiagonal.
    let second = sandbox.run_on("export", "lambda a, b: [(a, k) for k in range(b)]", "--up-to 2");
    assert_eq!(second.out(), "0 0\n1 1\n2 0\n3 2\n4 1\n5 0\n");
    assert_eq!(
        sandbox
            .run("export heap wythoff --rule misere --only-value 0 --up-to 3 --format csv")
            .out(),
        "a,b,outcome\n0,1,losing\n1,0,losing\n2,2,losing\n"
    );
}

#[test]
fn refuses_a_format_or_a_flag_that_does_not_suit_the_game() {
    let (sandbox, three) = (Sandbox::new(), "lambda a, b, c: [(b, c, a - 1)]");
    for (game, flags, code, phrase) in [
        (three, "", 2, "--format csv"),
        (three, "--format svg", 2, "--format csv"),
        ("wythoff", "--from 3", 2, "several parameters"),
        ("wythoff", "--up-to 3x3x3", 1, "2 numbers"),
        ("kayles", "--up-to 3x3", 1, "one bound"),
        ("kayles", "--format cpp --from 3", 2, "leave out"),
        ("kayles", "--format rust --only-value 0", 2, "leave out"),
        ("nim", "--format python --rule misere --only-value 0", 2, "misère"),
    ] {
        assert_eq!(sandbox.run_on("export", game, flags).ends(code, &[phrase]).stdout, "");
    }
}

#[test]
fn a_heat_map_puts_each_losing_heap_in_its_place() {
    let map = Sandbox::new().run("export heap wythoff --up-to 5x3 --format svg").out();
    // From the top line down: (5, 3), (1, 2), (2, 1) and (0, 0).
    assert!(map.contains(r##"<path stroke="#e8590c" d="M5 0h1M1 1h1M2 2h1M0 3h1"/>"##), "{map}");
    assert!(map.contains("for a = 0 to 5 and b = 0 to 3") && map.contains(">0, losing<"), "{map}");
}

#[test]
fn the_heat_map_of_a_chessboard_stays_under_2_mb() {
    for (up_to, side, caption) in [(359, 1, "is one heap"), (719, 2, "least value of 2 × 2")] {
        let game = format!("lambda x, y: [(0, 0)] * ((x // {side} + y // {side}) % 2)");
        let flags = format!("--up-to {up_to} --format svg");
        let map = Sandbox::new().run_on("export", &game, &flags).out();
        assert!(
            (1_000_000..2_000_000).contains(&map.len()) && map.contains(caption),
            "{}",
            map.len()
        );
    }
}

#[test]
#[cfg(unix)]
fn a_games_name_stays_text_in_a_picture() {
    let (sandbox, path) = (Sandbox::new(), "<b>&]]>\x01\u{ffff}");
    for function in ["lambda n: [n - 1]", "lambda a, b: [(a - 1, b)]"] {
        sandbox.write(path, function);
        let picture = sandbox.run_on("export", &format!("moves:{path}"), "--up-to 9 --format svg");
        sandbox.write("picture.svg", picture.out());
        let read = "import xml.etree.ElementTree as E; print(ascii(E.parse('picture.svg').getroot()[0].text))";
        let title = sandbox.shell(&format!("python3 -c \"{read}\"")).out();
        assert!(title.starts_with("'Grundy values of moves:<b>&]]>"), "{title}");
    }
}
