//! The source code that `export` writes compiles without a warning, and gives the right values or
//! fails.

use crate::reference::{brute, octal};
use crate::sandbox::Sandbox;

const HUGE: i64 = 1_000_000_000_000_000_000;
/// A file's name with all that could end a comment, join the next line to it, or choose an
/// encoding.
const ODD_NAME: &str = "a*/*\nb\r\u{202e}coding:rot13??/\\";

struct Case {
    game: String,
    flags: &'static str,
    /// Some heaps, each with its value.
    known: Vec<(Vec<i64>, i64)>,
    /// Heaps for which the function must fail.
    refused: Vec<Vec<i64>>,
}

/// A game of one number, with its first values, some later ones, and perhaps a first heap past its
/// table.
fn sequence(
    game: &str,
    flags: &'static str,
    first: Vec<u32>,
    later: &[(i64, i64)],
    is_table: bool,
) -> Case {
    let past = is_table.then_some(vec![first.len() as i64]);
    let known = (0..).zip(first.into_iter().map(i64::from)).chain(later.iter().copied());
    Case {
        game: game.into(),
        flags,
        known: known.map(|(n, value)| (vec![n], value)).collect(),
        refused: [vec![-1]].into_iter().chain(past).collect(),
    }
}

/// Wythoff's game by its definition.
fn wythoff(rows: usize, columns: usize) -> Vec<(Vec<i64>, i64)> {
    let (mut values, mut known) = (vec![vec![0; columns]; rows], Vec::new());
    for (a, b) in (0..rows).flat_map(|a| (0..columns).map(move |b| (a, b))) {
        let mut options = values[a][..b].to_vec();
        options.extend((0..a).map(|k| values[k][b]));
        options.extend((1..=a.min(b)).map(|k| values[a - k][b - k]));
        values[a][b] = (0..).find(|value| !options.contains(value)).unwrap();
        known.push((vec![a as i64, b as i64], values[a][b]));
    }
    known
}

fn cases() -> Vec<Case> {
    let (kayles, values) = (brute::grundy(2, 300), |game| octal::values(game, 300));
    let huge_in_kayles = kayles[120 + (HUGE % 12) as usize].into();
    let triples = (0..3).flat_map(|a| (0..4).flat_map(move |b| (0..5).map(move |c| vec![a, b, c])));
    vec![
        sequence("kayles", "", kayles, &[(HUGE, huge_in_kayles)], false),
        sequence("subtract:1,3,4", "", values("subtract:1,3,4"), &[(HUGE, 1)], false),
        sequence("nim", "", values("nim"), &[(HUGE, HUGE)], false),
        sequence("subtract:2-5", "", values("subtract:2-5"), &[(HUGE + 3, 2)], false),
        sequence("subtract:3-", "", values("subtract:3-"), &[(HUGE, HUGE / 3)], false),
        sequence("laskers-nim", "", values("laskers-nim"), &[(HUGE, HUGE - 1)], false),
        sequence("take:1-20", "--up-to 500", brute::grundy(20, 500), &[], true),
        sequence("grundys-game", "--up-to 0", vec![0], &[], true),
        // This one has a conjecture, which must answer nothing.
        sequence("subtract:1,3-", "--up-to 300", values("subtract:1,3-"), &[], true),
        // These tables are strings, with one digit for each value and with four.
        sequence(
            "lambda n: [n - 1]",
            "--up-to 5000",
            (0..=5000).map(|n| n % 2).collect(),
            &[],
            true,
        ),
        sequence("lambda n: range(n)", "--up-to 40000", (0..=40_000).collect(), &[], true),
        Case {
            game: "wythoff".into(),
            flags: "--up-to 99x49",
            known: wythoff(100, 50),
            refused: vec![vec![100, 0], vec![0, 50], vec![1, -1], vec![-1, 49]],
        },
        Case {
            game: format!("moves:{ODD_NAME}"),
            flags: "--up-to 2x3x4",
            known: triples
                .map(|heap| (heap.clone(), (heap[0] % 2) ^ heap[1] ^ (heap[2] / 2 % 2)))
                .collect(),
            refused: vec![vec![0, 4, 0]],
        },
    ]
}

/// Exports each case to the file that `path` names for its number, and then asks the program that
/// `build` makes of them. That gets the number of a case as its argument, and prints the value of
/// the heap on each line of its input.
fn passes_every_case(
    format: &str,
    path: fn(usize) -> String,
    build: fn(&Sandbox, &[usize]) -> &'static str,
) {
    let (sandbox, cases) = (Sandbox::new(), cases());
    let odd = "lambda int, values, Self: [(int - 1, values, Self), (int, values, Self - 2)] \
               + [(int, k, Self) for k in range(values)]";
    sandbox.write(ODD_NAME, odd);
    for (number, Case { game, flags, .. }) in cases.iter().enumerate() {
        let code = sandbox.run_on("export", game, &format!("{flags} --format {format}")).out();
        assert!(code.is_ascii() && !code.contains("main") && !code.contains("*/"), "{code}");
        assert!(game != "kayles" || code.len() < 1500, "{code}");
        sandbox.write(&path(number), code);
    }
    let program = build(&sandbox, &Vec::from_iter(cases.iter().map(|it| it.known[0].0.len())));
    let line = |heap: &[i64]| String::from_iter(heap.iter().map(|it| format!("{it} "))) + "\n";
    for (number, Case { game, known, refused, .. }) in cases.iter().enumerate() {
        let ask = |lines: String| {
            sandbox.write("heaps", lines);
            sandbox.shell(&format!("ulimit -c 0; {program} {number} < heaps"))
        };
        let values = ask(known.iter().map(|(heap, _)| line(heap)).collect()).out();
        assert!(
            values == String::from_iter(known.iter().map(|(_, it)| format!("{it}\n"))),
            "{game}"
        );
        // In Rust, a negative number does not even have the type of an argument.
        for heap in refused.iter().filter(|heap| format != "rust" || heap.iter().all(|&it| it >= 0))
        {
            let ended = ask(line(heap));
            assert!(
                ended.code != Some(0) && ended.stderr.contains("grundy needs"),
                "{game}: {ended:?}"
            );
        }
    }
}

/// For each case, the line that `each` makes of its number and of its arguments, which lie in the
/// array `h`.
fn calls(widths: &[usize], each: fn(usize, String) -> String) -> String {
    let arguments = |width| Vec::from_iter((0..width).map(|at| format!("h[{at}]"))).join(", ");
    widths
        .iter()
        .enumerate()
        .map(|(number, &width)| each(number, arguments(width)) + "\n")
        .collect()
}

#[test]
fn cpp_gives_the_right_values_and_fails_past_its_table_under_ndebug() {
    passes_every_case(
        "cpp",
        |number| format!("g{number}.h"),
        |sandbox, widths| {
            let includes = calls(widths, |n, _| {
                format!("#define grundy g{n}\n#include \"g{n}.h\"\n#undef grundy")
            });
            let arms = calls(widths, |n, h| {
                format!("if (atoi(v[1]) == {n}) printf(\"%lld\\n\", g{n}({h}));")
            });
            sandbox.write("main.cpp", format!(
            "{includes}#include <stdio.h>\n#include <stdlib.h>\nint main(int, char** v) {{ long long h[3]; char line[99];
             while (fgets(line, 99, stdin)) {{ sscanf(line, \"%lld %lld %lld\", h, h + 1, h + 2);\n{arms} }} }}"
        ));
            sandbox.shell("g++ -std=c++11 -O1 -DNDEBUG -Wall -Wextra -Wconversion -Werror main.cpp -o main").out();
            "./main"
        },
    );
}

#[test]
fn python_gives_the_right_values_and_fails_past_its_table_when_optimised() {
    passes_every_case(
        "python",
        |number| format!("g{number}.py"),
        |sandbox, _| {
            let main = "import sys\ngrundy = __import__('g' + sys.argv[1]).grundy\n\
                    for line in sys.stdin: print(grundy(*map(int, line.split())))\n";
            sandbox.write("main.py", main);
            "python3 -O -W error main.py"
        },
    );
}

#[test]
fn rust_gives_the_right_values_and_fails_past_its_table_when_optimised() {
    passes_every_case(
        "rust",
        |number| format!("g{number}.rs"),
        |sandbox, widths| {
            let arms = calls(widths, |n, h| {
                format!(
                    "\"{n}\" => {{ mod g {{ include!(\"g{n}.rs\"); pub fn of(h: &[u64]) -> u64 {{ grundy({h}) }} }} g::of(&h) }}"
                )
            });
            sandbox.write("main.rs", format!(
            "fn main() {{ let case = std::env::args().nth(1).unwrap(); for line in std::io::stdin().lines() {{
             let h: Vec<u64> = line.unwrap().split_whitespace().map(|it| it.parse().unwrap()).collect();
             println!(\"{{}}\", match &case[..] {{ {arms} _ => unreachable!() }}); }} }}"
        ));
            // The sandbox has a home of its own, in which rustup would find no compiler.
            let mut rustc = std::process::Command::new("rustc");
            rustc
                .args(["-O", "-Dwarnings", "--edition=2021", "-o"])
                .args(["main", "main.rs"].map(|it| sandbox.path(it)));
            assert!(rustc.status().unwrap().success());
            "./main"
        },
    );
}

#[test]
fn a_table_of_more_than_2_to_the_24_values_is_refused() {
    let sandbox = Sandbox::generated("heap subtract:1,9000000 --up-to 16777216");
    let refused = sandbox.run("export heap subtract:1,9000000 --format cpp");
    assert_eq!(refused.ends(1, &["16,777,217 values", "smaller bounds"]).stdout, "");
}
