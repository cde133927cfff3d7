//! The search against brute force and against the tables. A wrong shortcut gives plausible values,
//! so each is tried alone.

use std::collections::HashMap;
use std::num::NonZeroUsize;

use super::*;
use crate::games::grid::{Board, Game};
use crate::oracle::{Measure, Oracle, Outcome};
use crate::search::components::Searched;
use crate::system::job::Job;

const GAMES: [&str; 9] = [
    "cram",
    "tactix",
    "lines:3",
    "lines:1,3",
    "lines:2-3",
    "queen:2",
    "chomp",
    "node-kayles",
    "non-attacking-queens",
];

/// Finds values by their definition, with the moves of each game written a second time.
struct Brute {
    /// The cells that each move needs, and those that it takes.
    moves: Vec<(u128, u128)>,
    rule: Rule,
    known: HashMap<u128, u32>,
}

impl Brute {
    fn new(game: &str, rule: Rule, (rows, columns): (i32, i32)) -> Self {
        let cells = || (0..rows * columns).map(|cell| (cell / columns, cell % columns));
        let set = |has: &dyn Fn(i32, i32) -> bool| {
            cells().enumerate().map(|(bit, (y, x))| u128::from(has(y, x)) << bit).sum()
        };
        let mut moves = Vec::new();
        for (row, column) in cells() {
            let own = set(&|y, x| (y, x) == (row, column));
            let takes = |has: fn(i32, i32) -> bool| (own, set(&|y, x| has(y - row, x - column)));
            let (lengths, directions) = match game {
                "chomp" if own == 1 => continue,
                "chomp" | "node-kayles" | "non-attacking-queens" => {
                    moves.push(match game {
                        "chomp" => takes(|down, across| down >= 0 && across >= 0),
                        "node-kayles" => takes(|down, across| down.abs() + across.abs() <= 1),
                        _ => takes(|down, across| down * across == 0 || down.abs() == across.abs()),
                    });
                    continue;
                }
                "cram" => (vec![2], 2),
                "tactix" => ((1..=rows.max(columns)).collect(), 2),
                "lines:3" => (vec![3], 2),
                "lines:1,3" => (vec![1, 3], 2),
                "lines:2-3" => (vec![2, 3], 2),
                _ => (vec![2], 4),
            };
            for (length, (down, across)) in lengths.iter().flat_map(|&it| {
                [(0, 1), (1, 0), (1, 1), (1, -1)].map(|way| (it, way)).into_iter().take(directions)
            }) {
                let line: u128 = set(&|y, x| {
                    (0..length).any(|step| (y, x) == (row + step * down, column + step * across))
                });
                moves.extend((line.count_ones() as i32 == length).then_some((line, line)));
            }
        }
        Self { moves, rule, known: HashMap::new() }
    }

    fn value(&mut self, set: u128) -> u32 {
        if !self.known.contains_key(&set) {
            let left = Vec::from_iter(
                self.moves.iter().filter(|it| it.0 & !set == 0).map(|it| set & !it.1),
            );
            let values = Vec::from_iter(left.into_iter().map(|left| self.value(left)));
            let least = u32::from(values.is_empty() && self.rule == Rule::Misere);
            self.known.insert(set, (least..).find(|value| !values.contains(value)).unwrap());
        }
        self.known[&set]
    }
}

fn position(set: u128, (rows, columns): (i32, i32)) -> LargeBoard {
    let row = |row| {
        String::from_iter(
            (0..columns)
                .map(|column| if set >> (row * columns + column) & 1 == 1 { '1' } else { '0' }),
        )
    };
    Vec::from_iter((0..rows).map(row)).join("/").parse().unwrap()
}

/// About so many pieces that mostly hang together. Every third position is its own image under a
/// half turn or a mirror.
fn drawn(random: &mut fastrand::Rng, (rows, columns): (i32, i32), pieces: u32) -> u128 {
    let (mut set, mut at, symmetry) =
        (0u128, (random.i32(0..rows), random.i32(0..columns)), random.u32(0..9));
    while set.count_ones() < pieces.min((rows * columns) as u32) {
        let reach = if random.u32(0..12) == 0 { rows.max(columns) } else { 1 };
        let (step, is_down) = (random.i32(-reach..=reach), random.bool());
        at = (
            (at.0 + step * i32::from(is_down)).clamp(0, rows - 1),
            (at.1 + step * i32::from(!is_down)).clamp(0, columns - 1),
        );
        let image = match symmetry {
            0 | 1 => (rows - 1 - at.0, columns - 1 - at.1),
            2 => (at.0, columns - 1 - at.1),
            _ => at,
        };
        set |= 1 << (at.0 * columns + at.1) | 1 << (image.0 * columns + image.1);
    }
    set
}

fn search(
    game: &str,
    rule: Rule,
    start: &LargeBoard,
    tables: &[Table],
    shortcuts: Shortcuts,
    job: &Job<'_>,
) -> Searched<Ruleset> {
    let ruleset: Ruleset = game.parse().unwrap();
    let planner = planner(&ruleset, rule, start, tables.into(), shortcuts, job.kernel).unwrap();
    Searched::new(ruleset, start.clone(), Measure::Value, planner, true, job).enlarged(job)
}

/// Compares the search with brute force on seeded positions of every game, under both rules.
fn compare(seed: u64, count: usize, pieces: u32, shortcuts: Shortcuts, job: &Job<'_>) {
    const SIDES: [(i32, i32); 12] = [
        (4, 4),
        (3, 5),
        (5, 3),
        (4, 5),
        (2, 8),
        (7, 2),
        (1, 30),
        (6, 6),
        (3, 21),
        (8, 8),
        (7, 9),
        (10, 11),
    ];
    let mut random = fastrand::Rng::with_seed(seed);
    for (game, rule) in
        GAMES.into_iter().flat_map(|game| [(game, Rule::Normal), (game, Rule::Misere)])
    {
        for sides in SIDES {
            let mut brute = Brute::new(game, rule, sides);
            for _ in 0..count {
                let set = drawn(&mut random, sides, pieces);
                let (start, value) = (position(set, sides), brute.value(set));
                let (search, context) = (
                    search(game, rule, &start, &[], shortcuts, job),
                    format!("{game}, {rule}, {start}, {shortcuts:?}, {job:?}"),
                );
                // Asking for the outcome first leaves the value to be found from partial knowledge.
                if random.bool() {
                    assert_eq!(
                        search.outcome(&start).unwrap() == Outcome::Losing,
                        value == 0,
                        "{context}"
                    );
                }
                assert_eq!(search.value(&start).unwrap(), value, "{context}");
            }
        }
    }
}

#[test]
fn each_reduction_and_shortcut_alone_agrees_with_brute_force() {
    let none = Shortcuts::default();
    let alone = [
        none,
        Shortcuts { splits: true, ..none },
        // Components are equal only once they are split off and shifted.
        Shortcuts { cancels: true, splits: true, shifts: true, ..none },
        Shortcuts { counts_stars: true, ..none },
        Shortcuts { drops_idle: true, ..none },
        Shortcuts { drops_twins: true, ..none },
        Shortcuts { shifts: true, ..none },
        Shortcuts { turns: true, ..none },
        Shortcuts { mirrors: true, ..none },
        Shortcuts { is_reordered: true, ..none },
    ];
    (0..).zip(alone).for_each(|(seed, shortcuts)| compare(seed, 3, 10, shortcuts, &Job::alone()));
}

#[test]
fn all_of_them_together_agree_on_every_kernel_and_for_a_second_opinion() {
    let jobs = Kernel::available().into_iter().map(|kernel| Job::alone().kernel(kernel));
    for (seed, job) in (20..).zip(jobs.chain([Job::alone().second_opinion()])) {
        compare(seed, 3, 12, Shortcuts::of(&job), &job);
    }
}

#[test]
fn any_number_of_threads_agree_in_a_table_that_is_overwritten_all_the_time() {
    // With so little room, the time grows with the factorial of the pieces.
    for (threads, bytes, pieces) in [(1, 1, 6), (2, 1 << 9, 7), (3, 1 << 11, 8), (8, 1 << 13, 10)] {
        let job = Job::alone().threads(NonZeroUsize::new(threads).unwrap()).memory(bytes);
        compare(threads as u64, 1, pieces, Shortcuts::of(&job), &job);
    }
}

/// Only a component in a large square is laid on its side, so these are thin and reach across one.
#[test]
fn a_component_that_is_laid_on_its_side_keeps_its_value() {
    let (mut random, job) = (fastrand::Rng::with_seed(7), Job::alone());
    for (game, side) in
        ["cram", "node-kayles"].into_iter().flat_map(|game| [6, 7, 8].map(|side| (game, side)))
    {
        let mut brute = Brute::new(game, Rule::Normal, (side, side));
        for _ in 0..20 {
            let (row, column) = (random.i32(0..side), random.i32(0..side));
            let cross: u128 = (0..side)
                .fold(0, |set, at| set | 1 << (row * side + at) | 1 << (at * side + column));
            let set = (0..6).fold(cross, |set, _| set | 1 << random.i32(0..side * side));
            let start = position(set, (side, side));
            let search = search(
                game,
                Rule::Normal,
                &start,
                &[],
                Shortcuts { turns: true, ..Shortcuts::default() },
                &job,
            );
            assert_eq!(search.value(&start).unwrap(), brute.value(set), "{game}, {start}");
        }
    }
}

#[test]
fn it_equals_the_tables_on_any_threads_and_when_it_ends_in_smaller_ones() {
    let (mut random, shape) = (fastrand::Rng::with_seed(31), "4x5".parse().unwrap());
    for (name, rule) in
        GAMES[..6].iter().flat_map(|game| [(game, Rule::Normal), (game, Rule::Misere)])
    {
        let solve = |shape, measure| {
            let game = Game::new(name.parse().unwrap(), shape, rule).unwrap().measuring(measure);
            Table::solve(&game, &Job::default()).unwrap()
        };
        let endgames = [
            solve("3x4".parse().unwrap(), Measure::Value),
            solve("4x4".parse().unwrap(), Measure::Outcome),
        ];
        let table = solve(shape, Measure::Value);
        for case in 0..12 {
            // Most cells have a piece.
            let board = Board::new(shape, random.u64(0..1 << 20) | random.u64(0..1 << 20)).unwrap();
            let job =
                Job::alone().threads(NonZeroUsize::new(1 + case % 4).unwrap()).memory(1 << 20);
            let search =
                search(name, rule, &board.into(), &endgames[..case % 3], Shortcuts::of(&job), &job);
            assert_eq!(
                search.value(&board.into()).unwrap(),
                u32::from(table.measure(board).unwrap()),
                "{name}, {rule}, {board}"
            );
        }
    }
}
