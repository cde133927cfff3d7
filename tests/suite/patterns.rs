//! The patterns that `stats` finds in the values of heaps.

use serde_json::{Value, json};

use crate::reference::octal;
use crate::sandbox::Sandbox;

fn stats(game: &str, flags: &str) -> Value {
    Sandbox::new().run_on("stats", game, &format!("{flags} --json")).json()
}

#[test]
fn gives_the_first_terms_and_the_block_of_a_proved_period() {
    let (dawson, values) = (stats("0.07", ""), octal::values("0.07", 300));
    let losing = Vec::from_iter((0..300).filter(|&n| values[n] == 0).take(30));
    assert_eq!(dawson["first_values"], json!(values[..30]));
    assert_eq!(dawson["first_losing"], json!(losing));
    assert_eq!(dawson["block"], json!(values[53..53 + 34]));
    assert_eq!((&dawson["formula"], &dawson["conjecture"]), (&Value::Null, &Value::Null));
    assert_eq!(stats("0.07", "--up-to 2")["first_values"], json!([0, 0, 1]));

    let text = Sandbox::new().run("stats bowling -k 2").out();
    for line in [
        "first values   0, 1, 2, 3, 1, 4, 3,",
        "block          7, 4, 1, 2, 8, 1, 4, 7, 2, 1, 8, 2\n",
    ] {
        assert!(text.contains(line), "{text}");
    }
}

#[test]
fn gives_a_formula_where_one_is_known() {
    for (game, formula) in [
        ("nim", "n"),
        ("subtract:1-3", "n mod 4"),
        ("subtract:2-5", "(n mod 7) div 2"),
        ("subtract:3-", "n div 3"),
    ] {
        assert_eq!(stats(game, "")["formula"], formula);
        let text = Sandbox::new().run_on("stats", game, "").out();
        assert!(
            text.contains(&format!("g(n) = {formula}\n")) && !text.contains("conjecture"),
            "{text}"
        );
    }
}

#[test]
fn conjectures_the_known_patterns_and_says_that_they_are_not_proved() {
    for (game, up_to, [period, saltus, from]) in [
        ("subtract:1,3-", 10_000, [4, 2, 0]),
        ("0.3F", 150, [6, 3, 0]),
        ("laskers-nim", 10_000, [4, 4, 1]),
        ("lambda n: [n - 1, n - 3, n - 4]", 10_000, [7, 0, 0]),
    ] {
        let found = stats(game, &format!("--up-to {up_to}"));
        assert_eq!(found["conjecture"], json!({"period": period, "saltus": saltus, "from": from}));
        assert_eq!((&found["period"], &found["block"]), (&Value::Null, &Value::Null), "{game}");
    }
    let text = Sandbox::new().run("stats heap subtract:1,3-").out();
    assert!(text.contains("g(n + 4) = g(n) + 2 from n = 0; not proved"), "{text}");
    // Fifteen values fall one short of four periods.
    assert_eq!(stats("subtract:1,3-", "--up-to 14")["conjecture"], Value::Null);
    assert_eq!(stats("subtract:1,3-", "--up-to 15")["conjecture"]["period"], 4);
    assert_eq!(stats("grundys-game", "")["conjecture"], Value::Null);
}

#[test]
fn names_the_heaps_of_several_parameters_as_tuples() {
    let wythoff = stats("wythoff", "--up-to 4x7");
    assert_eq!(wythoff["first_losing"], json!([[0, 0], [1, 2], [2, 1], [3, 5], [4, 7]]));
    assert_eq!(wythoff["first_values"], json!([0, 1, 1, 2, 2, 2, 3, 0, 0, 3, 4, 4, 1, 4, 4]));
    let figures =
        ["up_to", "parameters", "losing", "last_losing", "conjecture"].map(|it| &wythoff[it]);
    assert_eq!(json!(figures), json!([[4, 7], ["a", "b"], 5, [4, 7], null]));
    let third = stats("lambda a, b, c: [(a, b, k) for k in range(c)]", "--up-to 2");
    assert_eq!(third["first_values"], json!([0, 1, 0, 0, 2, 1, 0, 1, 0, 0]));

    let text = Sandbox::new().run("stats heap wythoff --up-to 4x7").out();
    assert!(text.contains("(0, 0), (1, 2), (2, 1), (3, 5), (4, 7)\n"), "{text}");
    assert!(text.contains("      1   1  2  0  4  5  3  7  8\n"), "{text}");
}

#[test]
#[cfg(unix)]
fn a_survey_takes_functions_and_quotes_their_names_and_tuples() {
    let sandbox = Sandbox::new();
    sandbox.write("a\"b", "lambda n: [[]]");
    let games = "stats heap wythoff moves:a\"b nim --up-to 2";
    assert_eq!(
        Vec::from_iter(sandbox.run(&format!("{games} --csv")).out().lines().skip(1)),
        [
            r#""wythoff",2x2,,,2,"(0, 2)",3,"(2, 1)""#,
            r#""moves:a""b",2,,,1,0,0,"#,
            r#""nim",2,,,2,2,1,0"#
        ]
    );
    assert_eq!(sandbox.run(games).out().lines().count(), 4);
}

#[test]
fn under_the_misere_rule_the_losing_heaps_are_those_of_that_rule() {
    let kayles = "lambda n: [[a, n - t - a] for t in (1, 2) for a in range(n - t + 1)]";
    for game in ["kayles", kayles] {
        let found = stats(game, "--rule misere --up-to 13");
        assert_eq!(
            (&found["first_losing"], &found["first_values"]),
            (&json!([1, 4, 9, 12]), &Value::Null)
        );
    }
    assert_eq!(stats("subtract:1-2", "--rule misere --up-to 9")["first_losing"], json!([1, 4, 7]));
}
