//! Text that people mean in another way than it might be read, and output that other programs
//! misread.

use serde_json::json;

use crate::sandbox::{Finished, Running, Sandbox};

/// Runs the program with `last` as one argument, which may have blanks.
fn run(sandbox: &Sandbox, words: &str, last: &str) -> Finished {
    Running::start(sandbox.command(words).arg(last)).finish()
}

#[test]
fn a_comma_in_a_set_that_may_stand_between_thousands_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.run("explain heap subtract:1-1,024 5").ends(2, &["1-1024"]);
    sandbox.run("explain heap subtract:1-2,500 5").ends(2, &["1-2500", "{1-2, 500}"]);
    sandbox.run("explain grid lines:02 11").ends(2, &["leading zero"]);
    assert_eq!(sandbox.run("explain heap subtract:2,5,300 301 --json").json()["grundy"], 3);
}

#[test]
#[cfg(unix)]
fn a_suggested_command_spells_a_set_so_that_it_is_accepted() {
    for (game, rule, heap) in [("subtract:{1-2, 500}", "normal", 700), ("take:1, 300", "misere", 9)]
    {
        let sandbox = Sandbox::new();
        let ask = format!("echo {heap} | nimtab query heap '{game}' --rule {rule} --tables made");
        let refusal = sandbox.shell(&ask).ends(3, &[]).stderr;
        sandbox.shell(refusal.split('`').nth(1).unwrap()).out();
        sandbox.shell(&ask).out();
        sandbox.run("verify made").out();
        let listed = sandbox.run("info --json made").json();
        assert!(!listed[0]["path"].as_str().unwrap().contains(['{', ' ']), "{listed}");
        run(&sandbox, "stats heap --up-to 9", listed[0]["code"].as_str().unwrap()).out();
    }
}

#[test]
fn cram_is_read_as_its_literature_draws_it() {
    let sandbox = Sandbox::new();
    sandbox.write("dominoes", "A1 A2\nA2 A3\nA3 A4\n");
    for game in ["cram", "lines:2", "moves:dominoes"] {
        let value = |position| {
            run(&sandbox, &format!("explain grid {game} --measure value --json"), position)
        };
        assert_eq!(value("....|").json()["value"], 2);
        assert_eq!(value("..##").json()["moves"], json!(["A1-A2"]));
        assert_eq!(value("oo..").json()["moves"], json!(["A1-A2"]));
        value("....").ends(1, &["1111 if they are free", "0000 if they are covered"]);
    }
    let query = "query grid cram --lines --measure value --solve";
    assert_eq!(sandbox.feed(query, "..#|..#\n..|.#\n##\n").out(), "0\n1\n0\n");
    sandbox.feed(query, "../..").ends(1, &["line 1", "11/11 if they are free"]);
    assert!(sandbox.feed("play grid cram #..", "A2-A3\n").out().ends_with("you win\n"));
    assert_eq!(sandbox.run("explain brom --json ....").json()["outcome"], "winning");
    sandbox.run("explain brom ..#").ends(1, &["`#`"]);
}

#[test]
fn a_line_of_a_file_of_moves_keeps_to_one_separator() {
    let sandbox = Sandbox::new();
    let moves = |text: &str| {
        sandbox.write("moves", format!("B2\n{text}\n"));
        sandbox.run("explain grid moves:moves --measure value --json 11/11")
    };
    for line in [
        "A1+A2, B1+B2",
        "A1 A2; B1 B2",
        "A1 A2\tB1 B2",
        "A1,A2,,B1,B2",
        r#""A1,A2","B1,B2""#,
        r#""A1 A2" "B1 B2""#,
    ] {
        moves(line).ends(1, &["line 2", "mixes separators", "one move on each line"]);
    }
    let clean = moves("A1 A2 B1").out();
    for line in ["A1, A2,B1,,", "A1 + A2+B1", "A1  A2 B1", r#""A1","A2","B1","""#, r#""A1 A2 B1""#]
    {
        assert_eq!(moves(line).out(), clean, "{line}");
    }
}

#[test]
fn fields_are_read_as_spreadsheets_and_other_programs_write_them() {
    let sandbox = Sandbox::new();
    for (game, clean, typed) in [
        ("heap nim", "3 4", &[r#""3","4""#, "3.0 4", r#""3";"4.00";"""#][..]),
        ("bowling -k 2", "1101", &["++-+", r#""1","1","0","1""#, r#""1101""#]),
        ("bowling -k 2", "0110", &["-++-"]),
        ("brom", "11/10", &["++/+-", "\"1\",\"1\"\n\"1\",\"0\""]),
    ] {
        let explain = |position| run(&sandbox, &format!("explain {game} --json"), position).out();
        typed.iter().for_each(|typed| assert_eq!(explain(typed), explain(clean), "{typed}"));
    }
    run(&sandbox, "explain brom", r#""1,1","1,0""#).ends(1, &[]);
    sandbox.feed("query heap nim", "3,,5").ends(1, &["line 1", "field 2 is empty"]);
    sandbox.feed("query heap nim", "1,2\n,2,3").ends(1, &["line 2", "leading empty fields"]);
    sandbox.feed("query heap nim", "1.000").ends(1, &["line 1"]);
    sandbox.feed("query heap nim --judge sized", "1\n1\n1.000").ends(1, &["line 3"]);

    for (spelled, game) in [("0.[3]", "nim"), ("4!.0", "grundys-game")] {
        let values = |game| sandbox.run(&format!("export heap {game} --up-to 30")).out();
        assert_eq!(values(spelled), values(game));
    }
    assert_eq!(Sandbox::generated("bowling -k 1–3 --pins 9").tables().len(), 3);
}

#[test]
fn json_has_a_number_past_two_to_the_53_as_a_string() {
    let sandbox = Sandbox::new();
    let object = sandbox.run("explain heap nim --json 1e18 3").json();
    assert_eq!(object["grundy"], "1000000000000000003");
    assert_eq!(object["moves"], json!([{"heap": 1, "take": "999999999999999997", "leave": [3]}]));
    let object = sandbox.run("explain heap nim --json 9007199254740993 9007199254740992").json();
    assert_eq!(object["moves"][0]["leave"], json!([1u64 << 53]));

    sandbox.write("input", "1e18 3\n");
    let printed = sandbox.run("query heap nim --json input").out();
    let check = |output: &str| sandbox.feed("check heap nim --json input -", output);
    check(&printed.replace("\"999999999999999997\"", "999999999999999997")).out();
    check(&printed.replace("\"999999999999999997\"", "1000000000000000000")).ends(4, &[]);
}

#[test]
fn no_answer_may_be_the_word_for_a_bad_line() {
    let sandbox = Sandbox::new();
    for words in ["error,ok", "ok,error"] {
        sandbox
            .run(&format!("query heap nim --answers {words} --keep-going"))
            .ends(2, &["`error`"]);
    }
    assert_eq!(sandbox.feed("query heap nim --answers error,ok", "1 2").out(), "error\n");
}

#[test]
fn a_sample_that_cannot_exist_is_refused_with_the_reason() {
    let sandbox = Sandbox::new();
    for (wish, cause) in [
        ("brom --winning-moves 1000", "none has more than 125 moves"),
        ("brom --distance 26", "more than 25 moves"),
        ("brom --distance 9 --pieces 1-8", "more than 8 moves"),
        ("grid cram --distance 13", "more than 12 moves"),
        ("brom --outcome losing --winning-moves 1", "every such position is winning"),
        ("brom --outcome winning --distance 5", "every such position is losing"),
        ("brom --distance 5 --winning-moves 2", "of that distance is losing"),
        ("brom --board 4x5 --distance 20", "found only 0 positions"),
    ] {
        sandbox.run(&format!("sample {wish} --count 1")).ends(1, &[cause]);
    }
    let finished = "sample brom --board 2x2 --count 1 --outcome winning --winning-moves 0";
    assert_eq!(sandbox.run(finished).out(), "00/00\n");
}
