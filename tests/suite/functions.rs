//! Games that are functions, through the library: the known answers, and a brute force that knows
//! no values.

use std::collections::{BTreeSet, HashMap};

use nimtab::function::{Function, Move, Solution, Table, UpTo};
use nimtab::{
    Catalog, ErrorKind, Family, Game, Job, Kernel, Measure, Opponent, Oracle, Outcome, Position,
    Reach, Rule, Rules, Solving,
};

type Heap = Vec<u64>;
/// The options of a heap, each of which is the heaps that it leaves.
type Options = fn(&[u64]) -> Vec<Vec<Heap>>;

fn oracle(text: &str, rule: Rule) -> Solution {
    let game = Game::new(Family::on_heaps(text).unwrap(), Some(rule), Measure::Outcome).unwrap();
    let nothing = Reach::Numbers(Vec::new());
    let oracle = Catalog::builtin().oracle(&game, &nothing, Solving::small(Job::default()));
    oracle.unwrap().function().unwrap().clone()
}

/// The values of a table, which every kernel and the search must agree on.
fn values(text: &str, up_to: &str) -> Vec<u32> {
    let function: Function = text.parse().unwrap();
    let up_to = up_to.parse::<UpTo>().unwrap().of(&function).unwrap();
    let searched = oracle(text, Rule::Normal);
    let expected = Vec::from_iter(up_to.heaps().map(|heap| searched.value(&heap).unwrap() as u32));
    for kernel in Kernel::available() {
        let (table, mut values) = (
            Table::solve(&function, &up_to, &Job::default().kernel(kernel)).unwrap(),
            expected.clone(),
        );
        table.values(&vec![0; function.parameters().len()], &mut values).unwrap();
        assert_eq!(values, expected, "{text} on {kernel}");
    }
    expected
}

#[test]
fn the_published_values_come_out() {
    // OEIS A025480 is a(2n) = n and a(2n + 1) = a(n).
    let half = values("lambda n: range((n + 1) // 2, n)", "3000");
    assert_eq!(half[..13], [0, 0, 1, 0, 2, 1, 3, 0, 4, 2, 5, 1, 6]);
    assert!((0..=3000u32).all(|n| half[n as usize] == n >> (n.trailing_ones() + 1)));
    assert_eq!(values("lambda n: [n - k for k in range(1, n // 2 + 1)]", "3000"), half);

    let divisor = values("lambda n: [n - d for d in divisors(n) if d < n]", "3000");
    assert!((1..=3000usize).all(|n| divisor[n] == n.trailing_zeros()));
    assert_eq!(values("ruler", "8")[1..], [1, 2, 1, 4, 1, 2, 1, 8]);
    assert_eq!(values("Mock Turtles", "8")[1..], [1, 2, 4, 7, 8, 11, 13, 14]);
    assert_eq!(values("0.3f", "12"), [0, 1, 2, 0, 1, 2, 3, 4, 5, 3, 4, 5, 6]);

    let wythoff =
        Table::solve(&"Wythoff's game".parse().unwrap(), &261.into(), &Job::default()).unwrap();
    for (heap, value) in [
        ([3, 3], 6),
        ([4, 8], 1),
        ([10, 20], 28),
        ([1, 2], 0),
        ([3, 5], 0),
        ([4, 7], 0),
        ([161, 261], 0),
    ] {
        assert_eq!(wythoff.value(&heap).unwrap(), value, "{heap:?}");
    }
    let fibonacci = values("fibonacci-nim", "100x99");
    assert_eq!((fibonacci[1002], fibonacci[1008]), (2, 5));
    let losing = Vec::from_iter((2..=100).filter(|n| fibonacci[100 * n + n - 1] == 0));
    assert_eq!(losing, [2, 3, 5, 8, 13, 21, 34, 55, 89]);
    // By Cole and Davie, Euclid's game is won when the numbers are equal, or their ratio passes the
    // golden one.
    let euclid = values("euclid", "60");
    for (small, large) in (1..=60).flat_map(|small| (small..=60).map(move |large| (small, large))) {
        let is_winning = small == large || large * large > small * large + small * small;
        assert_eq!(
            [61 * small + large, 61 * large + small].map(|at| euclid[at] != 0),
            [is_winning; 2]
        );
    }
}

#[test]
fn a_range_that_is_never_listed_gives_what_a_list_of_it_gives() {
    for range in [
        "range(n)",
        "range(n - 40, n)",
        "range(n * 37 % (n + 1), n)",
        "range(n - 1, isqrt(n), -1)",
        "[*range(n * 2 // 3, n), n // 7 - 1, [n // 2 - 1, n // 3 - 1]]",
        "[n - 1 - k for k in range(n % 50)] + [k for k in range(n - n % 31, n)]",
        "[~k + n for k in range(30)] + list(range(n // 2))",
    ] {
        // A generator as the source keeps the loop out of the columns.
        let listed = format!("lambda n: [it for it in (each for each in {range})]");
        assert_eq!(values(&format!("lambda n: {range}"), "700"), values(&listed, "700"), "{range}");
    }
}

/// Each way to split `n` into `parts` heaps of at least `least`, rising.
fn splits(n: u64, parts: u64, least: u64) -> Vec<Vec<Heap>> {
    if parts == 0 {
        return Vec::from_iter((n == 0).then(Vec::new));
    }
    let after = |first| {
        splits(n - first, parts - 1, first)
            .into_iter()
            .map(move |rest| [vec![vec![first]], rest].concat())
    };
    (least..=n).flat_map(after).collect()
}

fn of_code(digits: &[u64], n: u64) -> Vec<Vec<Heap>> {
    let ways = (0..=n)
        .zip(digits)
        .flat_map(|(take, digit)| (0..4).map(move |parts| (take, parts, digit >> parts & 1)));
    ways.filter(|way| way.2 == 1).flat_map(|(take, parts, _)| splits(n - take, parts, 1)).collect()
}

fn pairs(heaps: impl Iterator<Item = (i64, i64)>) -> Vec<Vec<Heap>> {
    heaps.filter(|&(a, b)| a >= 0 && b >= 0).map(|(a, b)| vec![vec![a as u64, b as u64]]).collect()
}

/// Each game with the largest number of a heap that is tried, and its moves written a second time.
const GAMES: [(&str, u64, Options); 8] = [
    ("0.3F", 9, |heap| of_code(&[0, 3, 15], heap[0])),
    ("C.09", 8, |heap| of_code(&[12, 0, 9], heap[0])),
    ("lambda n: [[d] * (n // d) for d in divisors(n) if d < n]", 18, |heap| {
        let n = heap[0];
        (1..n).filter(|d| n % d == 0).map(|d| vec![vec![d]; (n / d) as usize]).collect()
    }),
    ("lambda n: [[]] if n == 0 else [n - 1, n - 1, [n - 3, 0], [n - 2, -1]]", 7, |heap| match heap
        [0]
    {
        0 => vec![vec![]],
        n @ ..3 => vec![vec![vec![n - 1]]],
        n => vec![vec![vec![n - 1]], vec![vec![0], vec![n - 3]]],
    }),
    ("wythoff", 5, |heap| {
        let (a, b) = (heap[0] as i64, heap[1] as i64);
        pairs((1..=a + b).flat_map(|k| [(a - k, b), (a, b - k), (a - k, b - k)]))
    }),
    ("euclid", 12, |heap| {
        let (a, b) = (heap[0] as i64, heap[1] as i64);
        pairs((1..=a * b).flat_map(|k| [(a - k * b, b), (a, b - k * a)]))
    }),
    ("fibonacci-nim", 7, |heap| pairs((1..=heap[1] as i64).map(|t| (heap[0] as i64 - t, 2 * t)))),
    ("lambda x, y: [(x-2, y+1), (x-2, y-1), (x+1, y-2), (x-1, y-2)]", 6, |heap| {
        let (x, y) = (heap[0] as i64, heap[1] as i64);
        pairs([(x - 2, y + 1), (x - 2, y - 1), (x + 1, y - 2), (x - 1, y - 2)].into_iter())
    }),
];

/// Plays whole positions out, and knows nothing of values or sums.
struct Brute(Options, Rule, HashMap<Vec<Heap>, bool>);

impl Brute {
    /// Each move, in order, with the position that it leaves.
    fn moves(&self, heaps: &[Heap]) -> BTreeSet<(Move, Vec<Heap>)> {
        let of_heap = |index: usize| {
            self.0(&heaps[index]).into_iter().map(move |mut leave| {
                leave.sort();
                (
                    Move::new(index, leave.clone()),
                    [&heaps[..index], &leave, &heaps[index + 1..]].concat(),
                )
            })
        };
        (0..heaps.len()).flat_map(of_heap).collect()
    }

    fn is_winning(&mut self, mut heaps: Vec<Heap>) -> bool {
        heaps.sort();
        if !self.2.contains_key(&heaps) {
            let moves = self.moves(&heaps);
            let wins = moves.is_empty() && self.1 == Rule::Misere
                || moves.into_iter().any(|(_, left)| !self.is_winning(left));
            self.2.insert(heaps.clone(), wins);
        }
        self.2[&heaps]
    }
}

#[test]
fn the_moves_and_the_winning_moves_of_sums_are_those_of_brute_force() {
    let mut random = fastrand::Rng::with_seed(30);
    for ((text, most, options), rule) in
        GAMES.into_iter().flat_map(|it| [(it, Rule::Normal), (it, Rule::Misere)])
    {
        let (searched, mut brute) = (oracle(text, rule), Brute(options, rule, HashMap::new()));
        let function = searched.rules().clone();
        // This table holds only some of the heaps, and its options lead outside it.
        let tabled = (rule == Rule::Normal)
            .then(|| Table::solve(&function, &4.into(), &Job::default()).unwrap().into());
        for count in (0..60).map(|case| case % 4) {
            let heap =
                |_| Vec::from_iter(function.parameters().iter().map(|_| random.u64(0..=most)));
            let heaps = Vec::from_iter((0..count).map(heap));
            let (numbers, moves) = (heaps.concat(), brute.moves(&heaps));
            assert!(
                function.moves(&numbers).eq(moves.iter().map(|it| it.0.clone())),
                "{text}: {heaps:?}"
            );
            assert_eq!(
                function.read_position(&function.write_position(&numbers)).unwrap(),
                numbers
            );
            for (taken, left) in &moves {
                assert_eq!(function.read_move(&numbers, &taken.to_string()).unwrap(), *taken);
                assert_eq!(function.after(&numbers, taken).unwrap(), left.concat());
            }
            let wins = Vec::from_iter(
                moves.iter().filter(|it| !brute.is_winning(it.1.clone())).map(|it| it.0.clone()),
            );
            for oracle in [&searched].into_iter().chain(&tabled) {
                let is_winning = oracle.outcome(&numbers).unwrap() == Outcome::Winning;
                assert_eq!(
                    is_winning,
                    brute.is_winning(heaps.clone()),
                    "{text}, {rule}: {heaps:?}"
                );
                assert_eq!(
                    oracle.winning_moves(&numbers, usize::MAX).unwrap().moves,
                    wins,
                    "{text}, {rule}: {heaps:?}"
                );
                let first = oracle.winning_moves(&numbers, 1).unwrap();
                assert_eq!(
                    (&first.moves[..], first.complete),
                    (&wins[..wins.len().min(1)], wins.len() < 2)
                );
                let listed = oracle.options(&numbers, usize::MAX).unwrap().moves;
                assert!(
                    listed
                        .into_iter()
                        .filter(|it| it.wins)
                        .map(|it| it.taken)
                        .eq(wins.iter().cloned())
                );
            }
        }
    }
}

#[test]
fn a_function_that_spells_an_octal_game_agrees_with_its_own_solvers() {
    let kayles = "lambda n: [[a, n - t - a] for t in (1, 2) for a in range(n - t + 1)]";
    let mut expected = vec![0; 601];
    let table = nimtab::heap::Table::solve(&"kayles".parse().unwrap(), 600, &Job::default());
    table.unwrap().grundy_from(0, &mut expected).unwrap();
    assert_eq!(values(kayles, "600"), expected);
    let misere = oracle(kayles, Rule::Misere);
    let losing = (0..=30).filter(|&heap| misere.outcome(&vec![heap]).unwrap() == Outcome::Losing);
    assert_eq!(Vec::from_iter(losing), [1, 4, 9, 12, 20]);
}

#[test]
fn a_huge_heap_that_reaches_few_others_is_small_and_so_is_a_deep_one() {
    let value = |text: &str, heap: &[u64]| oracle(text, Rule::Normal).value(heap).unwrap();
    // These values count the prime factors, and the odd ones with 1 more for an even heap.
    assert_eq!(value("lambda n: [n // d for d in divisors(n) if d > 1]", &[10u64.pow(12)]), 24);
    assert_eq!(
        value("lambda n: [[d] * (n // d) for d in divisors(n) if d < n]", &[10u64.pow(18)]),
        19
    );
    // Counted back from the end, these values go 0, 1, 2 in turn.
    let (far, steps) = (10u64.pow(15), 300_001);
    assert_eq!(
        value(&format!("lambda n: [n + 1, n + 2] if n < {} else []", far + steps), &[far]),
        1
    );
    assert_eq!(value("lambda n: range((n + 1) // 2, n)", &[1_000_000]), 500_000);
}

#[test]
fn a_failure_at_a_heap_that_play_cannot_reach_is_none() {
    // The heap is too large for the first search, so a table is tried, which fails at 0.
    let odd = oracle("lambda n: [k + 0 // n for k in range(1, n, 2)]", Rule::Normal);
    assert_eq!(odd.value(&[3001]).unwrap(), 1500);
    let error =
        Table::solve(&"lambda n: [0 // n - 1]".parse().unwrap(), &5.into(), &Job::default())
            .unwrap_err();
    assert_eq!((error.kind(), error.place()), (ErrorKind::Input, Some(13..15)));
}

#[test]
fn a_failure_to_list_moves_never_passes_for_the_end_of_the_game() {
    let function: Function = "lambda n: [n - 6 // n]".parse().unwrap();
    assert!(!function.is_over(&vec![0]));
    let stand_in = function.moves(&vec![0]).next().unwrap();
    assert!(
        function
            .after(&vec![0], &stand_in)
            .unwrap_err()
            .message()
            .contains("divides by zero at n = 0")
    );
    let search = nimtab::Search::new(function, Rule::Normal);
    assert_eq!(search.outcome(&vec![0]).unwrap_err().kind(), ErrorKind::Input);
}

#[test]
fn a_heap_with_many_moves_lists_each_once_and_in_order() {
    let function: Function = "lambda n: [k * 7919 % n for k in range(2 * n)]".parse().unwrap();
    assert!(function.moves(&vec![20_000]).map(|taken| taken.leave[0][0]).eq(0..20_000));
}

#[test]
fn the_opponent_wins_from_a_winning_position_under_either_rule() {
    for (name, start) in [("heap wythoff", "(9, 5) (2, 7)"), ("heap 0.3F, misere", "12")] {
        let game: Game = name.parse().unwrap();
        let start: Position = game.read_position(start).unwrap();
        let oracle = Catalog::builtin()
            .oracle(&game, &(&start).into(), Solving::small(Job::default()))
            .unwrap();
        for seed in 0..10 {
            let mut players =
                [Opponent::default().seed(seed), Opponent::default().mistakes(50).seed(seed)];
            let (mut position, mut turn) = (start.clone(), 0);
            while let Some(taken) = players[turn].choose(&oracle, &position).unwrap() {
                (position, turn) = (game.after(&position, &taken).unwrap(), 1 - turn);
            }
            assert_eq!(turn, usize::from(game.rule() == Rule::Normal), "{name}");
        }
    }
}

/// A thread of a program that uses the library may have a small stack.
#[test]
fn no_text_is_so_long_deep_or_greedy_as_to_crash_it() {
    let nested = |before: &str, after: &str, depth| {
        format!("lambda n: [n - 1 + 0 * ({}0{})]", before.repeat(depth), after.repeat(depth))
    };
    let solve = |text: &str| {
        let table = Table::solve(&Function::read(text)?, &3.into(), &Job::default())?;
        table.prove(&Job::default()).and_then(|()| table.value(&[3]))
    };
    let run = move || {
        for (before, after) in [
            ("(", ")"),
            ("-", ""),
            ("not ", ""),
            ("[", "][0]"),
            ("abs(", ")"),
            ("", "+0"),
            ("1**", ""),
            ("0 if n else ", ""),
            ("sum(", " for k in[1])"),
        ] {
            let verdicts = [1, 40, 60, 95, 150, 190, 199, 201, 1000, 100_000, 2_000_000]
                .map(|depth| solve(&nested(before, after, depth)));
            assert!(verdicts[1].is_ok() && verdicts[9].is_err(), "{before}: {verdicts:?}");
            for verdict in verdicts {
                assert!(
                    matches!(verdict.map_err(|error| error.kind()), Ok(1) | Err(ErrorKind::Input)),
                    "{before}"
                );
            }
        }
        for greedy in [
            "[0] * 10**18",
            "list(range(10**18))",
            "[[0] * 10**6 for k in range(10**6)][0]",
            "[2**10**18]",
            "[1 << 10**18]",
        ] {
            let error = solve(&format!("lambda n: [n - 1 + 0 * k for k in {greedy}]")).unwrap_err();
            assert!(
                matches!(error.kind(), ErrorKind::Input | ErrorKind::Resources),
                "{greedy}: {error}"
            );
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(run).unwrap().join().unwrap();
}
