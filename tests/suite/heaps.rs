//! The games on heaps that have no octal code, and the contests' files for heaps.

use std::num::NonZeroU8;

use fastrand::Rng;
use nimtab::heap::{Code, MAX_HEAP, Move, Solution, Table};
use nimtab::{Catalog, Format, Job, Judge, Layout, Oracle, Rule, Rules};
use serde_json::{Value, json};

use crate::readers::saved;
use crate::reference::forge::{self, PAYLOAD};
use crate::reference::octal::{self, GameTree};
use crate::sandbox::{Sandbox, data};

fn solved(game: &str, up_to: u32) -> Table {
    Table::solve(&game.parse().unwrap(), up_to, &Job::default()).unwrap()
}

fn normal(table: Table) -> Solution {
    Solution::new(table, Rule::Normal).unwrap()
}

fn by_formula(game: &str) -> Solution {
    Solution::by_formula(&game.parse().unwrap(), Rule::Normal).unwrap()
}

pub fn plain(moves: impl IntoIterator<Item = Move>) -> Vec<octal::Move> {
    moves.into_iter().map(|it| (it.heap, it.take, it.leave)).collect()
}

#[test]
fn the_published_values_come_out() {
    let first =
        |game, count| Vec::from_iter((0..count).map(|n| solved(game, 30).grundy(n).unwrap()));
    assert_eq!(
        first("grundys-game", 21),
        [0, 0, 0, 1, 0, 2, 1, 0, 2, 1, 0, 2, 1, 3, 2, 1, 3, 2, 4, 3, 0]
    );
    assert_eq!(first("subtract:squares", 10), [0, 1, 0, 1, 2, 0, 1, 0, 1, 2]);
    assert_eq!(first("subtract:primes", 13), [0, 0, 1, 1, 2, 2, 3, 3, 4, 0, 0, 1, 1]);
    assert_eq!(solved("subtract:2,5,300", 301).grundy(301).unwrap(), 3);
    assert_eq!(solved("take:3,7,400", 1000).grundy(1000).unwrap(), 40);
    // This is far enough for the solver to guess, and for threads to share the takes.
    for (game, largest) in
        [("grundys-game", None), ("subtract:primes", Some(11)), ("subtract:squares", None)]
    {
        let table = solved(game, 200_000);
        table.prove(&Job::default()).unwrap();
        let stats = normal(table.clone()).stats(200_000).unwrap();
        assert!(table.period().is_none() && largest.is_none_or(|it| it == stats.largest), "{game}");
        assert_eq!(game == "grundys-game", (stats.counts[0], stats.last_losing) == (42, 1222));
    }
}

#[test]
fn moves_agree_with_a_search_of_the_game_tree() {
    let rng = &mut Rng::with_seed(1);
    for game in octal::uncoded_games(12, 36, rng) {
        // A take that no heap here allows keeps a short list from being an octal code.
        let game = if game.ends_with(|it: char| it.is_ascii_digit()) {
            game.replace(':', ":999,")
        } else {
            game
        };
        let (digits, table) = (octal::digits_to(&game, 20), normal(solved(&game, 20)));
        let mut tree = GameTree::new(&digits);
        for _ in 0..12 {
            let heaps =
                Vec::from_iter((0..rng.usize(..4)).map(|index| rng.u64(..[15, 8, 5][index])));
            let legal = octal::moves(&digits, &heaps);
            assert_eq!(plain(table.rules().moves(&heaps)), legal, "{game}, {heaps:?}");
            let winning = table.winning_moves(&heaps, usize::MAX).unwrap().moves;
            assert_eq!(plain(winning), tree.winning_moves(&heaps), "{game}, {heaps:?}");
            let size = heaps.first().copied().unwrap_or(0);
            for (take, left) in
                (0..=size).flat_map(|take| (0..=size - take).map(move |left| (take, left)))
            {
                let tried = Move::new(0, take, &[left, size - take - left]);
                let is_legal = legal.contains(&plain([tried.clone()])[0]);
                assert_eq!(
                    table.rules().after(&heaps, &tried).is_ok(),
                    is_legal,
                    "{game}, {tried}"
                );
            }
        }
    }
}

const FORMULAS: [&str; 8] = [
    "nim",
    "laskers-nim",
    "subtract:1-3",
    "subtract:5",
    "subtract:7-",
    "subtract:4-9",
    "subtract:30-270",
    "subtract:260-261",
];

#[test]
fn each_formula_gives_the_values_and_the_moves_of_the_definition() {
    let rng = &mut Rng::with_seed(2);
    for game in FORMULAS {
        let (digits, values) = (octal::digits_to(game, 1200), octal::values(game, 1200));
        let table = by_formula(game);
        let mut found = vec![0; values.len()];
        table.grundy_from(0, &mut found).unwrap();
        assert_eq!(found, values, "{game}");
        let xor = |heaps: &[u64]| heaps.iter().fold(0, |xor, &heap| xor ^ values[heap as usize]);
        for _ in 0..600 {
            let heaps = [(); 2].map(|()| rng.u64(..=1200) >> rng.u32(..5)).to_vec();
            let mut winning = octal::moves(&digits, &heaps);
            winning.retain(|(heap, _, leave)| xor(leave) == values[heaps[1 - heap] as usize]);
            assert_eq!(
                plain(table.winning_moves(&heaps, usize::MAX).unwrap().moves),
                winning,
                "{game}, {heaps:?}"
            );
        }
    }
}

#[test]
fn a_formula_answers_the_largest_heaps_and_never_truncates() {
    let rng = &mut Rng::with_seed(3);
    for game in FORMULAS.into_iter().chain(["subtract:999999999-1000000000"]) {
        let table = by_formula(game);
        for _ in 0..100 {
            let heaps = Vec::from_iter((0..3).map(|_| rng.u64(..=MAX_HEAP)));
            let winning = table.winning_moves(&heaps, 50).unwrap().moves;
            assert_eq!(winning.is_empty(), table.worth(&heaps).unwrap() == Some(0));
            assert!(winning.is_sorted());
            for taken in winning {
                assert_eq!(
                    table.value(&table.rules().after(&heaps, &taken).unwrap()).unwrap(),
                    0,
                    "{game}"
                );
            }
        }
        assert!(table.value(&[MAX_HEAP + 1]).is_err());
    }
    let nim = by_formula("nim");
    assert_eq!(nim.value(&[MAX_HEAP, 1]).unwrap(), MAX_HEAP + 1);
    let mut last = [0];
    nim.grundy_from(u32::MAX.into(), &mut last).unwrap();
    assert_eq!(last, [u32::MAX]);
    assert!(
        nim.grundy_from(1 << 32, &mut last).is_err()
            && nim.grundy_from(u32::MAX.into(), &mut [0; 2]).is_err()
    );
    assert_eq!("take:1-257".parse::<Code>().unwrap().as_bowling(), None::<NonZeroU8>);

    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.run("explain octal nim 1e18 5 --json").json()["grundy"],
        (MAX_HEAP + 5).to_string()
    );
    assert_eq!(sandbox.feed("query heap subtract:2-300", "1e18\n302\n").out(), "winning\nlosing\n");
    sandbox.feed("query heap nim --tables none", "7\n").ends(3, &["nimtab generate heap nim"]);
    sandbox.feed("query heap nim --tables none", "1e18\n").ends(3, &["where no folder is named"]);
}

#[test]
fn a_period_is_claimed_only_where_a_theorem_proves_it() {
    for game in ["subtract:2,5,300", "subtract:300", "subtract:1,3,257-260"] {
        let (period, values) =
            (solved(game, 50_000).period().unwrap(), octal::values(game, 50_000));
        let (from, length) = (period.from as usize, period.length as usize);
        let holds = |from: usize, length: usize| {
            values[from..].iter().zip(&values[from + length..]).all(|(a, b)| a == b)
        };
        assert!(holds(from, length) && (from == 0 || !holds(from - 1, length)), "{game}");
        assert!(!(1..length).any(|shorter| holds(from, shorter)), "{game}");
        let largest: u32 = game.rsplit([':', ',', '-']).next().unwrap().parse().unwrap();
        let end = period.from + period.length + largest - 1;
        assert_eq!(
            (solved(game, end - 1).period(), solved(game, end).period()),
            (None, Some(period))
        );
    }
    // These values repeat all the way, but no theorem says that they go on so.
    assert_eq!(solved("subtract:1,9001-", 9000).period(), None);
    let sandbox = Sandbox::new();
    sandbox.run("explain heap grundys-game 1e10").ends(3, &["cannot prove a period"]);
}

#[test]
fn a_header_holds_the_whole_ruleset_and_no_false_period() {
    let long =
        format!("subtract:{}", Vec::from_iter((1..500).map(|n| (n * n + 7).to_string())).join(","));
    for game in
        ["nim", "grundys-game", "subtract:primes", "subtract:2,5,300", "take:3,7,400", &long]
    {
        let sandbox = Sandbox::generated(&format!("heap {game} --up-to 3000"));
        let path = format!("tables/{}", sandbox.tables()[0]);
        let (sound, info) = (sandbox.read(&path), sandbox.run("info tables --json").json());
        assert_eq!((&info[0]["game"], &info[0]["code"]), (&json!("heap"), &json!(game)));
        sandbox.run("verify tables").out();
        let fails = |cause: &str, edit: &dyn Fn(&mut Vec<u8>)| {
            let mut bytes = sound.clone();
            edit(&mut bytes);
            forge::reseal(&mut bytes);
            sandbox.write(&path, bytes);
            sandbox.run("verify tables").ends(3, &[cause]);
        };
        fails("g(100) is stored as", &|bytes| bytes[PAYLOAD + 100 * usize::from(sound[36])] ^= 1);
        // A period that starts one earlier and is one longer, or else one that fills the table.
        fails("period", &|bytes| {
            let stored = forge::payload(bytes).unwrap().len() as u32 / u32::from(bytes[36]);
            let from = info[0]["period_from"].as_u64().map_or(1, |from| from + 1) as u32;
            bytes[40..48]
                .copy_from_slice(&[(stored - from).to_le_bytes(), from.to_le_bytes()].concat());
        });
        fails("describes no sequence", &|bytes| bytes[56] ^= 0x20);
        let quote = if game.contains(':') { "'" } else { "" };
        sandbox
            .feed(&format!("query heap {game}"), "5\n")
            .ends(3, &[&format!("generate heap {quote}{game}{quote} --up-to 3000")]);
    }
}

const CONTESTS: [(&str, &str); 3] = [
    ("counted", "subtract:1,3,4 --judge counted"),
    ("sized", "subtract:1,3,4 --judge sized"),
    ("rows", "0.07 --rows"),
];

#[test]
fn the_contests_files_give_their_answers_in_every_form() {
    let (sandbox, rng) = (Sandbox::generated("heap subtract:1,3,4 0.07"), &mut Rng::with_seed(4));
    for (name, flags) in CONTESTS {
        let [input, output] =
            ["in", "out"].map(|it| String::from_utf8(data(&format!("heap/{name}.{it}"))).unwrap());
        assert_eq!(sandbox.feed(&format!("query heap {flags}"), &input).out(), output);
        let lines =
            Vec::from_iter(input.lines().map(|line| line.split(' ').map(String::from).collect()));
        for _ in 0..40 {
            let form = saved(&lines, name == "sized", rng);
            assert_eq!(
                sandbox.feed(&format!("query heap {flags}"), &form).out(),
                output,
                "{form:?}"
            );
        }
        let worded = output.replace("winning", "first").replace("losing", "second");
        let flags = format!("{flags} --answers first,second");
        assert_eq!(sandbox.feed(&format!("query heap {flags}"), &input).out(), worded);
        sandbox.write("in", input);
        sandbox.feed(&format!("check heap {flags} in -"), &worded).out();
        let report = sandbox.feed(&format!("check heap {flags} in -"), &output).ends(4, &[]).stdout;
        assert!(report.contains("takes only first or second"), "{report}");
    }
    let rows = "2\n4\nIIXI\n2 11\n";
    assert_eq!(
        sandbox.feed("query heap kayles --rows --judge sized", rows).out(),
        "winning\nwinning\n"
    );
    assert_eq!(
        sandbox.feed("query heap nim --judge sized", "2\n0\n2 0 0").out(),
        "losing\nlosing\n"
    );
    assert_eq!(
        sandbox.run("explain heap 0.07 --json --rows .oooo.o").json()["moves"][0]["leave"],
        json!([1, 1])
    );
    assert!(sandbox.feed("play heap 0.07 --rows 0110", "1 2\n").out().ends_with("you win\n"));
    for words in ["one", "a,a", "a,", "a,b,c", "a,b --json"] {
        sandbox.run(&format!("query heap nim --answers {words}")).ends(2, &[]);
    }
}

#[test]
fn a_faulty_contest_file_gets_its_line_and_cause() {
    for (flags, input, answers, cause) in [
        ("counted", "3\n1\n2 2\n", 2, "after line 3: the count says 3, but the input has 2 cases"),
        ("counted", "1\n1\n2 2\n", 1, "line 3: the count says 1, and more follows"),
        ("counted --keep-going", "1\nx\n2 2\n", 1, "line 3: the count says 1, and more follows"),
        ("counted", "3 4\n1\n", 0, "line 1: the count of cases is missing"),
        ("counted", "cases\n1\n", 0, "line 1: there is text"),
        ("counted", "", 0, "there is no input"),
        (
            "sized",
            "2\n1 5\n3\n1 2\n",
            1,
            "after line 4: case 2 is cut short: it has 2 of its 3 heaps",
        ),
        ("sized", "1\n2\n1 2 3\n", 0, "line 3: the count says 1, and more follows"),
        ("sized", "2\n1 5\n", 1, "the count says 2, but the input has 1 case"),
        ("sized", "1\n2 4 -6\n", 0, "line 2: `-` is no digit"),
        ("sized", "1\n1 1.5\n", 0, "line 2: `.` is no digit"),
        ("sized", "1\n2 1,000\n", 0, "line 2: a heap has a leading zero"),
        ("sized", "1\n1 1000000000000000001\n", 0, "line 2: a heap is past the limit"),
        ("sized --rows", "1\n4\n111\n", 0, "line 3: this row has 3 places, but N is 4"),
        ("sized --rows", "1\n4\n", 0, "the last case has no row"),
    ] {
        let ended = Sandbox::new()
            .feed(&format!("query heap nim --judge {flags}"), input)
            .ends(1, &[cause]);
        assert_eq!(ended.stdout.lines().count(), answers, "{input}");
    }
}

#[test]
fn no_spoiled_sized_file_is_misread() {
    let format = Format::new("heap nim".parse().unwrap(), Some(Layout::Sized)).unwrap();
    let (catalog, rng, mut sound) = (Catalog::builtin(), &mut Rng::with_seed(5), 0);
    for _ in 0..3000 {
        let mut text = data("heap/sized.in");
        let at = rng.usize(..text.len());
        text.splice(at..at + rng.usize(..2), rng.choice(*b"123 \nx").filter(|_| rng.bool()));
        let words = str::from_utf8(&text).unwrap().split_whitespace();
        let expected = || {
            let mut numbers = words.clone().map(|word| word.parse::<u64>().ok());
            let mut answers = String::new();
            for _ in 0..numbers.next()?? {
                let xor =
                    (0..numbers.next()??).try_fold(0, |xor, _| Some(xor ^ numbers.next()??))?;
                answers += if xor == 0 { "losing\n" } else { "winning\n" };
            }
            numbers.next().is_none().then_some(answers.into_bytes())
        };
        let mut output = Vec::new();
        let ended = Judge::new(&catalog).answer(&format, &text[..], &mut output);
        sound += usize::from(ended.is_ok());
        assert_eq!(ended.ok().map(|()| output), expected(), "{:?}", Vec::from_iter(words));
    }
    assert!((500..2500).contains(&sound), "{sound}");
}

#[test]
fn many_games_make_one_table_of_figures() {
    let (sandbox, games) =
        (Sandbox::new(), "stats heap 0.07 0.0 grundys-game subtract:1,3,4 --up-to 2000");
    let csv = sandbox.run(&format!("{games} --csv")).ends(0, &["left out 0.0", "no move"]).stdout;
    let lines = Vec::from_iter(csv.lines());
    assert_eq!(lines[0], "game,up_to,period,period_from,largest,largest_at,losing,last_losing");
    assert!(
        lines[1].starts_with("\"0.07\",2000,34,53,9,86,") && lines[2].ends_with(",42,1222"),
        "{csv}"
    );
    assert_eq!(lines[3..], ["\"subtract:1,3,4\",2000,7,0,3,5,572,1997"]);
    let objects = sandbox.run(&format!("{games} --json")).out();
    let periods =
        objects.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["period"].take());
    assert_eq!(Value::from_iter(periods), json!([34, null, 7]));
    assert_eq!(sandbox.run(games).out().lines().count(), 4);

    sandbox.run("stats heap 0.0").ends(2, &["no move"]);
    sandbox.run("generate heap 0.00 0.07 --up-to 2000").ends(0, &["left out 0.00"]);
    let partly =
        sandbox.run(&format!("{games} --tables tables")).ends(3, &["2 games had no table"]);
    assert_eq!(partly.stdout.lines().count(), 2);

    let zeros = (0..).zip(octal::values("grundys-game", 2000)).filter(|(_, value)| *value == 0);
    let zeros: String =
        zeros.zip(1..).map(|((n, _), k): ((u32, _), u32)| format!("{k} {n}\n")).collect();
    assert_eq!(sandbox.run("export heap grundys-game --only-value 0").out(), zeros);
}
