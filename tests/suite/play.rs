//! `play` never lets a won game go, and keeps its head when the person does not.

use std::io::{BufRead, BufReader, Write};

use fastrand::Rng;

use crate::reference::{brute, octal};
use crate::sandbox::Sandbox;

/// Lets nimtab move first against a random opponent, and gives the last line. `moves` lists each
/// legal move by its name, with the position that it leaves.
fn random_game<P: Clone>(
    arguments: &str,
    mut position: P,
    moves: impl Fn(&P) -> Vec<(String, P)>,
    rng: &mut Rng,
) -> String {
    let sandbox = Sandbox::new();
    let mut child = sandbox.spawn(&format!("play {arguments} --second"));
    let (mut pipe, mut last) = (child.stdin.take().unwrap(), String::new());
    for line in BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap) {
        if let Some(played) = line.strip_prefix("nimtab plays ") {
            position = moves(&position).into_iter().find(|(name, _)| name == played).unwrap().1;
            if let Some((name, after)) = rng.choice(moves(&position)) {
                writeln!(
                    pipe,
                    "{}",
                    if rng.bool() { name.to_lowercase() } else { name.to_uppercase() }
                )
                .unwrap();
                position = after;
            }
        }
        last = line;
    }
    assert!(child.wait().unwrap().success() && moves(&position).is_empty());
    last
}

#[test]
fn from_a_winning_position_nimtab_beats_a_random_opponent_in_each_kind_of_game() {
    let rng = &mut Rng::with_seed(18);
    let board = |rows, columns| {
        move |&position: &u64| {
            let legal =
                brute::brom_moves(rows, columns).into_iter().filter(|it| position & it.1 == it.1);
            legal.map(|(name, mask)| (name, position - mask)).collect()
        }
    };
    let row = |&row: &u64| {
        let all = (1..=3)
            .flat_map(|pins| (0..20).map(move |start| (start, pins, ((1 << pins) - 1) << start)));
        let name = |start: u32, pins: u32| match pins {
            1 => format!("{}", start + 1),
            _ => format!("{}-{}", start + 1, start + pins),
        };
        all.filter(|it| row & it.2 == it.2)
            .map(|(start, pins, mask)| (name(start, pins), row - mask))
            .collect()
    };
    let heaps = |code: &'static str| {
        move |heaps: &Vec<u64>| {
            let named = |(heap, take, leave): octal::Move| {
                let left = leave.iter().map(u64::to_string).collect::<Vec<_>>().join(" and ");
                let left = if leave.is_empty() { "nothing" } else { &left };
                let after = [&heaps[..heap], &leave, &heaps[heap + 1..]].concat();
                (format!("heap {}: take {take}, leave {left}", heap + 1), after)
            };
            octal::moves(&octal::digits(code), heaps).into_iter().map(named).collect()
        }
    };
    for _ in 0..15 {
        let ends = [
            random_game("brom", (1 << 25) - 1, board(5, 5), rng),
            random_game("brom --board 3x6 --rule normal", (1 << 18) - 1, board(3, 6), rng),
            random_game(&format!("bowling -k 3 {}", "1".repeat(20)), (1 << 20) - 1, row, rng),
            random_game("octal 0.137 9 4 17", vec![9, 4, 17], heaps("0.137"), rng),
            random_game("octal 4.333 13", vec![13], heaps("4.333"), rng),
        ];
        assert_eq!(ends, ["nimtab wins"; 5]);
    }
}

#[test]
fn from_a_losing_position_it_leaves_the_fewest_winning_replies_or_takes_the_least() {
    let (losing, moves) = (brute::brom_losing(4, 4, true), brute::brom_moves(4, 4));
    let replies = |position: u64| {
        moves
            .iter()
            .filter(|it| position & it.1 == it.1 && losing[(position - it.1) as usize])
            .count()
    };
    let toughest = &moves.iter().min_by_key(|(_, mask)| replies(0xffff - mask)).unwrap().0;
    for (arguments, played) in [
        ("brom --board 4x4", &**toughest),
        ("bowling -k 3 01110111", "2"),
        ("octal take:2,3 5 5", "heap 1: take 2, leave 1 and 2"),
    ] {
        let shown = Sandbox::new().run(&format!("play {arguments} --second")).out();
        assert!(shown.contains(&format!("nimtab plays {played}\n")), "{shown}");
    }
}

#[test]
fn mistakes_are_explained_and_the_commands_work() {
    let in_turn = |arguments: &str, typed: &str, replies: &[&str]| {
        let ended = Sandbox::new().feed(&format!("play {arguments}"), typed).ends(0, &[]);
        let rest = replies.iter().fold(&*ended.stdout, |rest, reply| {
            rest.split_once(reply).unwrap_or_else(|| panic!("no `{reply}` in {}", ended.stdout)).1
        });
        assert_eq!((rest.trim(), &*ended.stderr), ("", ""));
    };
    in_turn(
        "brom 110/100",
        "undo\nA3\nC1\nA1-B2\nnonsense\n\nhelp\nA1\nhint\nundo\nHINT\na2-a1\n",
        &[
            "no move of yours",
            "no piece at A3",
            "C1 is off the 2×3 board",
            "no one row or column",
            "is not a move",
            "take back your last move",
            "nimtab plays A2",
            "no move wins",
            "A o o .\nB o . .",
            "you can win: A1-A2",
            "nimtab plays B1",
            "you win",
        ],
    );
    in_turn(
        "bowling -k 2 1101",
        "1-3\n5\n2-3\ntake 2 pins at 1\nquit\n1\n",
        &["at most 2 pins", "only 4 places", "no pin at 3", "1 is 1 pin, not 2"],
    );
    in_turn(
        "octal 0.07 4",
        "2 2\n1 3\n1 2 1 2\n1\ntake 2, leave 1 and 1\n",
        &[
            "there is no heap 2",
            "no move of 0.07 takes 3",
            "add up to 2",
            "is not a move",
            "you win",
        ],
    );
    in_turn("brom 111", "a1 a2\r", &["nimtab plays A3", "you win"]);
    in_turn("brom 1111", "a1, a2, a3\x1a", &["nimtab plays A4", "you win"]);
    in_turn("bowling -k 2 111", "1\rundo\r2\r1\r", &["nimtab plays 2-3", "nimtab wins"]);
    in_turn("heap kayles 7", "1 9\n", &["take at most 7", "another heap"]);
    in_turn("brom 00", "", &["you win"]);
    in_turn("brom 1", &format!("a1{}x\n", " ".repeat(999)), &["is not a move", "like A1-A3"]);
}

#[test]
fn moves_may_come_in_utf_16() {
    let typed = "\u{feff}A1-A2\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    assert!(
        Sandbox::new().feed("play brom 111", Vec::from_iter(typed)).out().ends_with("you win\n")
    );
}
