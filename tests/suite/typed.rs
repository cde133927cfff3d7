//! Positions as people type them read as what they mean, or not at all.

use fastrand::Rng;
use nimtab::brom::Board;
use nimtab::heap::Row;
use proptest::prelude::*;

use crate::readers::seeded;
use crate::sandbox::{Finished, Running, Sandbox, data};

fn explain(sandbox: &Sandbox, game: &str, position: &str) -> Finished {
    let game = if game == "brom" { "explain brom" } else { "explain bowling -k 2" };
    Running::start(sandbox.command(game).args([position, "--json"])).finish()
}

#[test]
fn every_listed_case_reads_as_it_says() {
    let (sandbox, cases) = (Sandbox::new(), String::from_utf8(data("typed.tsv")).unwrap());
    for case in cases.lines().skip(1) {
        let [game, typed, meant] = case.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{case}")
        };
        let typed = typed.replace("\\n", "\n").replace("\\r", "\r");
        let read = match game {
            "brom" => typed.parse::<Board>().map(|board| board.to_string()),
            _ => typed.parse::<Row>().map(|row| row.to_string()),
        };
        if meant.starts_with("refused") {
            let error = read.unwrap_err();
            assert_eq!(explain(&sandbox, game, &typed).ends(1, &[error.message()]).stdout, "");
        } else {
            assert_eq!(read.unwrap(), meant, "{case}");
            assert_eq!(explain(&sandbox, game, &typed).out(), explain(&sandbox, game, meant).out());
        }
    }
}

#[test]
fn a_refusal_names_its_cause() {
    for (text, cause) in [
        ("11 10", "write 11/10 for rows, or 1110 for one row"),
        ("11 10\n", "may be rows"),
        ("[11, 10]", "may be rows"),
        ("1 1 0, 1 0 0", "write 110/100 for rows, or 110100 for one row"),
        ("1,1 1,0", "write 11/10 for rows"),
        ("[1 1 \n1 1\n0 0]", "write 11/11/00 for rows"),
        ("1 1 0, 1 0", "may be rows"),
        ("XX/XX", "`X` may be a piece or a gap"),
        ("II/II", "`I` is neither"),
        ("1O1/111", "`1` and `O` belong to two alphabets"),
        ("oOo", "`o` and `O`"),
        ("[[1. 0.]]", "`1` and `.`"),
        ("1 1;1 0", "write 11/10 for rows"),
        ("11 11", "or 11011 if a blank is a gap"),
        ("1,,1/,1,1", "write 101/011 if so, or 11/11 if not"),
        ("1\t\t1\n1\t1\t1", "if so, write 101/111"),
        ("\t1\n1\t", "write 01/10 if so, or 1/1 if not"),
        ("1,1,1\n,,\n1,1,1", "write 111/000/111 if so, or 111/111 if not"),
        ("1\r\n\r\n1", "write 1/0/1 if so"),
        ("o o\noo", "write 101/110 if so"),
        (" o\no", "write 01/10 if so"),
        ("[[1,1],,[1,1]]", "write 11/00/11 if so"),
        (&"1".repeat(10_001), "over 10,000 cells"),
        ("[[1,1],[1,0]", "brackets"),
        ("[[1,1]],[[1,0]]", "brackets"),
        ("[[[1]]]", "brackets"),
        ("[1,1/1,0]", "`/` is neither"),
        ("[[1],[]]", "row 2 of the position is empty"),
        ("/11", "row 1 of the position is empty"),
        ("11/\n/11", "row 2 of the position is empty"),
        (" \n", "empty"),
    ] {
        let error = text.parse::<Board>().unwrap_err().to_string();
        assert!(error.contains(cause), "{text:?}: {error}");
    }
    for (text, cause) in [
        ("XXX", "`X` may be"),
        ("11/11", "one row"),
        ("[[1],[1]]", "one row"),
        ("[]", "no places"),
        ("1,1,,1,1", "write 11011 if so, or 1111 if not"),
        ("oo oo", "write 11011 if so"),
        ("o o   o", "write 1101 if so"),
        ("1; ;0", "write 100 if so"),
    ] {
        let error = text.parse::<Row>().unwrap_err().to_string();
        assert!(error.contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn a_position_that_starts_with_a_gap_and_a_flag_are_told_apart() {
    let sandbox = Sandbox::new();
    let expected = sandbox.run("explain bowling -k 3 0110").out();
    for arguments in ["-k3 0110", "-k=3 -oo-", "-qk3 -OO.", "-oo- -k 3", "-k 3 -- -oo-"] {
        assert_eq!(sandbox.run(&format!("explain bowling {arguments}")).out(), expected);
    }
    sandbox.run("explain brom --jsno").ends(2, &["--json"]);
    sandbox.run("explain bowling -k 2 111 111").ends(2, &["one row"]);
    sandbox.run("explain bowling -k 3 3 7").ends(1, &["`nimtab explain heap take:1-3 3 7`"]);
}

/// `rows` of digits in one of the accepted spellings.
fn spelled(rows: &[String], pins: bool, rng: &mut Rng) -> String {
    let skittles = (pins && rows[0].contains('1')).then_some(["X", "I"]);
    let alphabets = [["0", "1"], [".", "o"], ["-", "o"], [".", "O"], ["-", "O"]];
    let alphabet = rng.choice(alphabets.into_iter().chain(skittles).collect::<Vec<_>>()).unwrap();
    let gaps = ["", " ", ",", ", ", "\t", "\u{a0}", "  "];
    // Uneven spacing may be gaps where none is written, and on a board of one row it may be rows.
    let is_full = !rows.concat().contains('0');
    let even = rng.choice(gaps).filter(|_| rng.bool() || is_full || !pins && rows.len() == 1);
    let mut row = |row: &String| {
        let cells = row.bytes().enumerate().map(|(at, digit)| {
            let gap = if at == 0 { "" } else { even.or(rng.choice(gaps)).unwrap() };
            gap.to_owned() + alphabet[usize::from(digit - b'0')]
        });
        cells.collect::<String>()
    };
    let rows: Vec<_> = rows.iter().map(&mut row).collect();
    let text = match rng.u8(..6) {
        0 => format!("[[{}]]", rows.join(rng.choice(["],[", "]\n [", "], ["]).unwrap())),
        1 => format!("array([[{}]], dtype=uint8)", rows.join("],\n       [")),
        2 => format!("[{}]", rows.join("]\n[")),
        _ => {
            let ends = ["\n \n", "/", " / ", "\n", "\r\n", "\r", "/\n", "\n/"];
            rows.join(rng.choice(&ends[usize::from(is_full)..]).unwrap())
        }
    };
    let mut margin = || *rng.choice(&[" ", "", "\n", "\r\n\r\n"][usize::from(is_full)..]).unwrap();
    format!("{}{text}{}", margin(), margin())
}

fn digits(count: usize, rng: &mut Rng) -> String {
    (0..count).map(|_| rng.digit(2)).collect()
}

/// `rows` of digits as a spreadsheet saves them, perhaps among empty cells.
fn saved(rows: &[String], gap: &str, end: &str, rng: &mut Rng) -> String {
    let (separator, is_padded) = (rng.choice([",", ";", "\t", ", "]).unwrap(), rng.bool());
    let (left, right) = (vec![""; rng.usize(..3)], vec![""; rng.usize(..3)]);
    let row = |row: &String| {
        let cells = Vec::from_iter(row.chars().map(|cell| if cell == '1' { "1" } else { gap }));
        let line = [&left[..], &cells, &right].concat().join(separator);
        if is_padded { line } else { line.trim_end_matches(separator).into() }
    };
    rows.iter().map(row).collect::<Vec<_>>().join(end)
}

/// The pieces of a position, from the first row and the first column that have any.
fn pieces(digits: &str) -> Vec<(usize, usize)> {
    let rows = digits.split('/').enumerate();
    let all = rows.flat_map(|(row, cells)| cells.match_indices('1').map(move |it| (row, it.0)));
    let (top, left) = (all.clone().map(|it| it.0).min(), all.clone().map(|it| it.1).min());
    all.map(|(row, column)| (row - top.unwrap(), column - left.unwrap())).collect()
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn every_spelling_reads_back_as_itself(seed: u64, rows in 1..=6usize, columns in 1..=6usize) {
        let rng = &mut Rng::with_seed(seed);
        let board: Vec<_> = (0..rows).map(|_| digits(columns, rng)).collect();
        prop_assert_eq!(spelled(&board, false, rng).parse::<Board>()?.to_string(), board.join("/"));
        let row = [digits(rows * columns * 3, rng)];
        prop_assert_eq!(&spelled(&row, true, rng).parse::<Row>()?.to_string(), &row[0]);
    }

    #[test]
    fn a_spreadsheet_reads_back_as_itself_or_is_refused(seed: u64, rows in 1..=5usize, columns in 1..=5usize) {
        let rng = &mut Rng::with_seed(seed);
        let board: Vec<_> = (0..rows).map(|_| digits(columns, rng)).collect();
        let (end, whole) = (rng.choice(["\n", "\r\n", "\r", "/"]).unwrap(), board.join("/"));
        prop_assert_eq!(&saved(&board, "0", end, rng).parse::<Board>()?.to_string(), &whole);
        prop_assert_eq!(&saved(&board[..1], "0", end, rng).parse::<Row>()?.to_string(), &board[0]);
        let text = saved(&board, "", end, rng);
        if let Ok(read) = text.parse::<Board>() {
            prop_assert_eq!(pieces(&read.to_string()), pieces(&whole), "{:?}", text);
        }
        if let Ok(read) = saved(&board[..1], "", end, rng).parse::<Row>() {
            prop_assert_eq!(pieces(&read.to_string()), pieces(&board[0]));
        }
    }

    /// Whatever is accepted has the rows that a person sees: what stands between slashes and line
    /// breaks, in one alphabet, and with no groups in a lone row.
    #[test]
    fn no_text_reads_as_another_position(text in "([10 /\n]{1,9}|[o. ,/\n-]{1,9}|[10oO.IX /]{1,4})") {
        let is_cell = |character: &char| "10oO.-IX".contains(*character);
        let digit = |cell: char| if "1oOI".contains(cell) { '1' } else { '0' };
        let lines: Vec<_> = text.split(['/', '\n']).filter(|line| line.chars().any(|it| is_cell(&it))).collect();
        let seen: Vec<String> = lines.iter().map(|line| line.chars().filter(is_cell).map(digit).collect()).collect();
        let alphabets = ["10", "oO.-", "IX"].iter().filter(|it| text.contains(|cell| it.contains(cell))).count();
        if let Ok(board) = text.parse::<Board>() {
            prop_assert_eq!((board.to_string(), alphabets), (seen.join("/"), 1));
            let groups: Vec<_> = lines[0].split([' ', ',']).filter(|it| !it.is_empty()).collect();
            prop_assert!(lines.len() > 1 || groups.len() == 1 || groups.len() == seen[0].len());
        }
        if let Ok(row) = text.parse::<Row>() {
            prop_assert_eq!((vec![row.to_string()], alphabets), (seen, 1));
        }
    }
}
