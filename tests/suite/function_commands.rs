//! Games that are functions, through the program: its input, its tables, and what it says when
//! something is wrong.
#![cfg(unix)]

use serde_json::json;

use crate::sandbox::Sandbox;

const DIVISOR: &str = "'lambda n: [n - d for d in divisors(n) if d < n]'";
const KNIGHT: &str = "'lambda x, y: [(x-2, y+1), (x-2, y-1), (x+1, y-2), (x-1, y-2)]'";

#[test]
fn json_has_the_moves_by_heap_and_then_by_what_they_leave() {
    let sandbox = Sandbox::new();
    let found = sandbox.shell(&format!("nimtab explain heap {DIVISOR} 12 30 --json")).json();
    let moves = [(1, 6), (1, 10), (2, 20), (2, 28)]
        .map(|(heap, left)| json!({"heap": heap, "leave": [left]}));
    assert_eq!(found, json!({"outcome": "winning", "grundy": 3, "moves": moves, "complete": true}));
    for position in [
        "4 2 7 7",
        "'(4, 2) (7, 7)'",
        "'[(4,2), (7,7)]'",
        "'[[4, 2], [7, 7]]'",
        "4,2 7,7",
        "'(4,2)+(7,7)'",
    ] {
        let found =
            sandbox.shell(&format!("nimtab explain heap {KNIGHT} {position} --json")).json();
        assert_eq!(found["moves"], json!([{"heap": 1, "leave": [[3, 0]]}]), "{position}");
    }
    for (position, cause) in [
        ("4 2 7", "the last heap has only 1 number"),
        ("'(4, 2, 7) (7)'", "heap 1 has 3 numbers"),
        ("'(4, 2) 7 7 (1, 1)'", "its own brackets"),
        ("'(4, 2, 7, 7, 1) 3'", "not a number"),
        ("'(4, 2) (7, -7)'", "heap 2, number 2: `-7`"),
    ] {
        sandbox.shell(&format!("nimtab explain heap {KNIGHT} {position}")).ends(1, &[cause]);
    }
}

#[test]
fn in_a_contests_layout_n_counts_heaps_and_not_numbers() {
    let sandbox = Sandbox::new();
    let query =
        |flags: &str, input: &str| sandbox.feed(&format!("query heap wythoff {flags}"), input);
    let answers = "losing\nwinning\nlosing\n";
    assert_eq!(query("--judge sized", "3\n1\n3 5\n2\n1 2\n3 3\n2\n4 8 0 1\n").out(), answers);
    assert_eq!(query("--judge uncounted", "1 3 5\n2 1 2 3 3\n2 4 8 0 1\n0\n").out(), answers);
    assert_eq!(query("--judge counted", "3\n3 5\n(1, 2) (3, 3)\n4 8 0 1\n").out(), answers);
    assert_eq!(query("--measure value", "3 5\n1 2 3 3\n").out(), "0\n6\n");
    query("", "1\n3 5\n").ends(1, &["line 1", "--judge counted"]);
    query("--judge sized", "1\n2\n1 2\n3\n").ends(1, &["it has 3 of its 4 numbers"]);
    assert_eq!(
        query("--judge sized", "2\n2 1 2 3\n1 0 5\n").ends(1, &["line 2 is probably short"]).stdout,
        ""
    );
    query("--rows", "11\n").ends(2, &["not the runs of a row"]);
    sandbox.run("explain heap ruler --rows 1101").ends(2, &["the place of each head"]);
    sandbox.run("explain heap ruler 3 --rule misere").ends(2, &["only under the normal rule"]);
    assert_eq!(sandbox.feed("query heap 0.3F --rows --measure value", "11111101\n").out(), "2\n");
}

#[test]
fn a_table_is_found_however_its_function_is_spaced_or_saved() {
    let sandbox = Sandbox::new();
    sandbox.shell(&format!("nimtab generate heap {DIVISOR} --up-to 100")).out();
    let text = "# Take a proper divisor: é\nlambda n : [n-d  # what is left\n\tfor d in divisors( n ) \\\n if d<n]\n";
    let utf16 = Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    let forms = [
        text.into(),
        text.replace('\n', "\r\n") + "\x1a",
        text.replace('\n', "\r"),
        format!("\u{feff}{}", text.replace(' ', "\u{a0}")),
    ];
    for bytes in forms.map(String::into_bytes).into_iter().chain([utf16]) {
        sandbox.write("game.py", bytes);
        assert_eq!(
            sandbox.feed("query heap moves:game.py --tables tables --measure value", "96\n").out(),
            "5\n"
        );
    }
    let listed = sandbox.run("info --json tables").json();
    assert_eq!(listed[0]["function"], "lambda n: [n-d for d in divisors(n) if d<n]");
    assert_eq!(listed[0]["bounds"], json!([100]));
}

#[test]
fn with_a_named_folder_only_the_options_of_a_table_may_lie_outside_it() {
    let sandbox = Sandbox::generated("heap fibonacci-nim --up-to 10x8");
    let explain = |rest: &str| {
        sandbox.run(&format!("explain heap fibonacci-nim --tables tables --json {rest}"))
    };
    assert_eq!(explain("8 8").json()["moves"], json!([{"heap": 1, "leave": [[0, 16]]}]));
    explain("10 9").ends(3, &["--solve", "nimtab generate heap fibonacci-nim --up-to 10x10"]);
    assert_eq!(explain("13 12 --solve").json()["outcome"], "losing");
    // Under this rule the game has no table that could be missing.
    assert_eq!(explain("1 30 --rule misere").json()["outcome"], "losing");
    sandbox
        .run("generate heap fibonacci-nim --rule misere")
        .ends(2, &["no table under the misère rule"]);
}

#[test]
fn the_suggested_command_makes_one_table_for_the_whole_input() {
    let sandbox = Sandbox::new();
    let game = "'lambda a, b: [(a - 1, b), (a, b >> 1 if b else -1)]  # $(touch x) `touch x` \"'";
    sandbox.write("in", "3 40\n11 2\n");
    let query = format!("nimtab query heap {game} --tables t in");
    let refused = sandbox.shell(&query).ends(3, &["--up-to 20x50"]);
    sandbox.shell(refused.stderr.split('`').nth(1).unwrap()).out();
    assert_eq!(sandbox.shell(&query).out(), "winning\nwinning\n");
    assert!(!sandbox.path("x").exists());
}

#[test]
fn a_bad_function_gets_a_caret_under_its_place() {
    let sandbox = Sandbox::new();
    // The place is the last `at` in the text.
    for (text, at, phrase) in [
        ("lambda n: [n / 2]", "/", "write //"),
        ("lambda n: [n - 1.5]", "1.5", "not a whole one"),
        ("lambda n: [n - 01]", "01", "leading zero"),
        ("lambda n: [m]", "m", "`m` has no value"),
        ("lambda n: divisor(n)", "divisor", "did you mean divisors?"),
        ("lambda n: [open(n)]", "open", "is not offered"),
        ("lambda n: [math.gcd(n, 6)]", "gcd", "with no module"),
        ("lambda n: n - 1, n - 2", ",", "put the options in [ ]"),
        ("lambda n: [n - 1 if n]", "]", "x if condition else y"),
        ("lambda n: [0, 1][:n]", ":", "a value"),
        ("lambda n: [n – 1]", "–", "a plain -"),
        ("lambda n, n: []", "n", "two parameters"),
        ("lambda a,b,c,d,e,f,g: []", "g", "at most 6"),
        ("lambda n: [(k for k in [n])]", "(", "a generator cannot stand here"),
        ("lambda n: [0 for k in [1] if n for n in [2]][0]", "n f", "before its loop sets it"),
        ("lambda n: n - 1", "-", "gives a number and no options at n = 5"),
        ("lambda n: [(1, 2)]", "(", "a list of numbers like [a, b]"),
        ("lambda n: [range(n)]", "range", "*range"),
        ("lambda n: range(n) + [0]", "+", "a range and a list at n = 5"),
        ("lambda n: [n - 1 + 0 % (n - 2)]", "%", "divides by zero at n = 2"),
        ("lambda n: [n ** 40 * 0]", "**", "overflows 64 bits at n = 5"),
        ("lambda n: [n - 2 ** (n - 5)]", "**", "negative power at n = 4"),
        ("lambda n: [[1, 2][n]]", "[", "the index 5 is outside a list of 2"),
        ("lambda n: [len([0] * 10**12)]", "* 1", "more than 8,388,608 items"),
    ] {
        let stderr =
            sandbox.shell(&format!("nimtab explain heap '{text}' 5")).ends(1, &[phrase]).stderr;
        let [_, line, carets, _] = Vec::from_iter(stderr.lines())[..] else { panic!("{stderr}") };
        let pointed = String::from_iter(line.chars().skip(carets.find('^').unwrap()));
        assert!(
            text[text.rfind(at).unwrap()..].starts_with(pointed.trim_end_matches('…')),
            "{stderr}"
        );
    }
    sandbox.write("game.py", "lambda a, b: [\n  (a - 1, b),\n  (a, b - 9 // a),  # \x1b[2J\n]");
    let failed = sandbox.run("explain heap moves:game.py 1 7");
    assert!(
        !failed
            .ends(1, &["game.py, line 3: this divides by zero at a = 0, b = 7"])
            .stderr
            .contains('\x1b')
    );
}

#[test]
fn play_that_never_ends_is_an_error_and_no_hang() {
    let sandbox = Sandbox::new();
    let cycle = "'lambda n: [n // 2 if n % 2 == 0 else 3 * n + 1] if n else []'";
    for command in
        ["explain heap GAME 6", "explain heap GAME 6 --rule misere", "generate heap GAME"]
    {
        let failed = sandbox.shell(&format!("nimtab {}", command.replace("GAME", cycle)));
        failed.ends(1, &["play can go round in a cycle", "4 → 2 → 1 → 4"]);
    }
    sandbox
        .shell("nimtab explain heap 'lambda n: [[n, 0]] * n' 1 --rule misere")
        .ends(1, &["1 → 1"]);
    let growing = "nimtab explain heap 'lambda n: [n + 1]' 1e12 --memory 8MiB";
    sandbox.shell(growing).ends(3, &["unless its play never ends", "--solve"]);
    sandbox.shell(&format!("{growing} --solve")).ends(1, &["more than 8.0 MiB of memory"]);
    assert_eq!(sandbox.tables(), [""; 0]);
}

#[test]
fn a_person_can_play_and_is_told_what_is_not_a_move() {
    let moves = "1 9 9\nleave nothing\nheap 2: leave (0, 0)\n1 2 3\nhint\n1 2\nundo\n1: 1 2\nleave (0, 0)\n";
    let said = Sandbox::new().feed("play heap wythoff 2 2", moves).out();
    for phrase in [
        "heap 1, which is (2, 2), cannot leave (9, 9)",
        "it can leave (0, 0), for example",
        "cannot leave nothing",
        "there is no heap 2",
        "you can win: heap 1: leave (0, 0)",
        "nimtab plays heap 1: leave (0, 1)",
    ] {
        assert!(said.contains(phrase), "no `{phrase}` in: {said}");
    }
    assert!(said.ends_with("you win\n"), "{said}");
}

/// A table is found by the digest of its function's text, so a changed text would lose the tables
/// that users have.
#[test]
fn the_tables_of_the_named_functions_keep_their_names() {
    for (game, digest) in [
        ("wythoff", "2cba6c913356a5915334bd84da74606a"),
        ("euclid", "8f4be63807f479d5a89485bbbfed2383"),
        ("fibonacci-nim", "00b159c596f0ba96bc0592e0a5fcd855"),
        ("ruler", "5338c2ede33076584f78963f842a0c15"),
        ("mock-turtles", "dea4168d1f14579fce81ddda746ae98f"),
        ("0.3F", "82c24d8887c372ae41a9f002d7aff044"),
    ] {
        let name = Sandbox::generated(&format!("heap {game} --up-to 3")).tables().remove(0);
        assert!(name.starts_with(&format!("function-{digest}-")), "{game}: {name}");
    }
}
