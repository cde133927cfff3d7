//! The tables of functions on one thread: beside the same lambda in CPython, and beside Rust that
//! is written by hand.

use std::hint::black_box;
use std::num::NonZeroUsize;
use std::process::Command;

use nimtab::function::{Function, Table};
use nimtab::{Job, Kernel};

use crate::measure::{Shell, Target, race, report, timed};

/// What a user would write: a list of values, and a set for the mex. It prints its seconds, and the
/// sum of the values.
const IN_PYTHON: &str = "
import sys, time
moves, last = eval(sys.argv[1]), int(sys.argv[2])
def mex(values):
    least = 0
    while least in values:
        least += 1
    return least
def of_one():
    g = []
    for n in range(last + 1):
        g.append(mex({g[left] for left in moves(n)}))
    return sum(g)
def of_two():
    g = [[0] * (last + 1) for _ in range(last + 1)]
    for a in range(last + 1):
        for b in range(last + 1):
            g[a][b] = mex({g[x][y] for x, y in moves(a, b)})
    return sum(map(sum, g))
started = time.perf_counter()
total = of_one() if moves.__code__.co_argcount == 1 else of_two()
print(time.perf_counter() - started, total)
";

type ByHand = fn(u32) -> Vec<u32>;

const GAMES: [(&str, u32, ByHand); 3] = [
    ("lambda n: [n-k for k in range(1, n+1) if n % k]", 12_000, |last| {
        subtracting(last, |n, k| !n.is_multiple_of(k))
    }),
    ("lambda n: [n-k for k in range(1, n+1) if n & k == 0]", 20_000, |last| {
        subtracting(last, |n, k| n & k == 0)
    }),
    ("wythoff", 300, wythoff),
];

pub fn tables(_: &Shell<'_>) {
    let kernel = std::env::var("NIMTAB_KERNEL")
        .map_or_else(|_| Kernel::available().pop().unwrap(), |it| it.parse().unwrap());
    let job = Job::default().threads(NonZeroUsize::MIN).kernel(kernel);
    println!("{job:?}");
    let solve =
        |function: &Function, last: u32| Table::solve(function, &last.into(), &job).unwrap();
    for (text, last, by_hand) in GAMES {
        let function: Function = text.parse().unwrap();
        let expected = by_hand(last);
        let mut values = vec![0; expected.len()];
        solve(&function, last).values(&vec![0; function.parameters().len()], &mut values).unwrap();
        assert_eq!(values, expected);
        let in_python = || {
            let arguments = ["-c", IN_PYTHON, &function.to_string(), &last.to_string()];
            let printed =
                String::from_utf8(Command::new("python3").args(arguments).output().unwrap().stdout)
                    .unwrap();
            let (seconds, total) = printed.trim().split_once(' ').unwrap();
            assert_eq!(total.parse(), Ok(expected.iter().copied().map(u64::from).sum::<u64>()));
            seconds.parse().unwrap()
        };
        let ours = || timed(|| drop(solve(&function, last)));
        let [ours, python, rust] =
            race(5, [&ours, &in_python, &|| timed(|| drop(black_box(by_hand(black_box(last)))))]);
        let name = format!(
            "{} to {last}",
            text.rsplit("range(1, n+1) ").next().unwrap().trim_end_matches(']')
        );
        report(&name, ours, "CPython", python, Target::Faster(20.0));
        report(&name, ours, "Rust by hand", rust, Target::Within(3.0));
    }
    let half = "lambda n: range((n + 1) // 2, n)".parse().unwrap();
    let to = |last| timed(|| drop(solve(&half, last)));
    let [long, short] = race(5, [&|| to(10_000_000), &|| to(1_000_000)]);
    report("range((n + 1) // 2, n) to 10000000", long, "to 1000000", short, Target::Within(20.0));
}

fn mex(seen: &[u32], stamp: u32) -> u32 {
    seen.iter().position(|&it| it != stamp).unwrap() as u32
}

fn subtracting(last: u32, may_take: impl Fn(u32, u32) -> bool) -> Vec<u32> {
    let (mut values, mut seen) = (Vec::<u32>::new(), vec![u32::MAX; last as usize + 2]);
    for n in 0..=last {
        for (k, &value) in (1..).zip(values.iter().rev()) {
            if may_take(n, k) {
                seen[value as usize] = n;
            }
        }
        values.push(mex(&seen, n));
    }
    values
}

fn wythoff(last: u32) -> Vec<u32> {
    let side = last as usize + 1;
    let (mut values, mut seen) = (Vec::<u32>::new(), vec![u32::MAX; 3 * side]);
    for here in 0..side * side {
        let (a, b) = (here / side, here % side);
        for (step, count) in [(side, a), (1, b), (side + 1, a.min(b))] {
            (1..count + 1).for_each(|k| seen[values[here - k * step] as usize] = here as u32);
        }
        values.push(mex(&seen, here as u32));
    }
    values
}
