//! One list of positions, over every family, rule and measure. The tests of Python and of the npm
//! package read the same list, so all three give the same analysis and choose the same move.

use crate::sandbox::{Sandbox, data};

/// The program's words for a game like `bowling 2, misere`.
fn arguments(game: &str) -> String {
    let flagged = game.split(", ").enumerate().map(|(at, word)| match word {
        _ if at == 0 => word.replace("bowling", "bowling -k"),
        "misere" | "normal" => format!("--rule {word}"),
        _ => format!("--measure {word}"),
    });
    Vec::from_iter(flagged).join(" ")
}

#[test]
fn the_program_gives_the_listed_analysis_and_move() {
    let sandbox = Sandbox::new();
    let cases: Vec<serde_json::Value> = serde_json::from_slice(&data("positions.json")).unwrap();
    assert!(cases.len() > 40);
    for case in cases {
        let game = arguments(case["game"].as_str().unwrap());
        let asked = format!("{game} {}", case["position"].as_str().unwrap());
        let analysis = sandbox.run(&format!("explain {asked} --json")).json();
        assert!(analysis == case["analysis"], "{asked}: {analysis}");

        let played = sandbox.run(&format!("play {asked} --second --seed 1")).stdout;
        let chosen = played.lines().find_map(|line| line.strip_prefix("nimtab plays "));
        assert_eq!(chosen, case["chosen"].as_str(), "{asked}");
    }
}
