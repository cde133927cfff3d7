//! The search for any rules, on games that are given as graphs.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use nimtab::{Error, ErrorKind, Job, Oracle, Outcome, Reason, Result, Rule, Rules, Search};

/// Tokens on the vertices of a graph. The function gives the options of a vertex, each as the
/// tokens that it leaves.
struct Tokens<F>(F);

impl<F: Fn(usize) -> Vec<Vec<usize>>> Rules for Tokens<F> {
    type Position = Vec<usize>;
    /// 100 times the index of the token, plus that of its option.
    type Move = usize;

    fn read_position(&self, text: &str) -> Result<Vec<usize>> {
        text.split(' ').map(|word| word.parse().map_err(Error::input)).collect()
    }

    fn write_position(&self, tokens: &Vec<usize>) -> String {
        format!("{tokens:?}")
    }

    fn moves<'a>(&'a self, tokens: &'a Vec<usize>) -> impl Iterator<Item = usize> + 'a {
        tokens
            .iter()
            .enumerate()
            .flat_map(|(index, &vertex)| (100 * index..).take(self.0(vertex).len()))
    }

    fn after(&self, tokens: &Vec<usize>, taken: &usize) -> Result<Vec<usize>> {
        let index = taken / 100;
        Ok([&tokens[..index], &self.0(tokens[index])[taken % 100], &tokens[index + 1..]].concat())
    }

    fn components<'a>(&'a self, tokens: &'a Vec<usize>) -> impl Iterator<Item = Vec<usize>> + 'a {
        tokens.iter().map(|&vertex| vec![vertex])
    }
}

/// The Grundy value of a whole position by its definition. Under the misère rule the end of the
/// game has the value 1.
fn brute(
    rules: &impl Rules<Position = Vec<usize>>,
    rule: Rule,
    mut tokens: Vec<usize>,
    known: &mut HashMap<Vec<usize>, u64>,
) -> u64 {
    tokens.sort_unstable();
    if !known.contains_key(&tokens) {
        let left = rules.moves(&tokens).map(|taken| rules.after(&tokens, &taken).unwrap());
        let values = Vec::from_iter(left.map(|left| brute(rules, rule, left, known)));
        let least = u64::from(values.is_empty() && rule == Rule::Misere);
        known.insert(tokens.clone(), (least..).find(|value| !values.contains(value)).unwrap());
    }
    known[&tokens]
}

#[test]
fn it_agrees_with_brute_force_on_random_games_with_sums() {
    for (seed, rule) in (0..60).flat_map(|seed| [(seed, Rule::Normal), (seed, Rule::Misere)]) {
        let mut random = fastrand::Rng::with_seed(seed);
        let graph = Vec::from_iter((0..8).map(|vertex: usize| {
            let count = random.usize(0..4);
            let option = |_| {
                Vec::from_iter(
                    (0..random.usize(0..=vertex.min(2))).map(|_| random.usize(0..vertex)),
                )
            };
            Vec::from_iter((0..count).map(option))
        }));
        let (search, mut known) =
            (Search::new(Tokens(|vertex: usize| graph[vertex].clone()), rule), HashMap::new());
        for count in (0..12).map(|case| case % 4) {
            let (tokens, rules) =
                (Vec::from_iter((0..count).map(|_| random.usize(0..8))), search.rules());
            let value = brute(rules, rule, tokens.clone(), &mut known);
            assert_eq!(
                search.outcome(&tokens).unwrap() == Outcome::Losing,
                value == 0,
                "{graph:?}, {rule}: {tokens:?}"
            );
            assert_eq!(search.worth(&tokens).unwrap(), (rule == Rule::Normal).then_some(value));
            let wins = rules.moves(&tokens).filter(|it| {
                brute(rules, rule, rules.after(&tokens, it).unwrap(), &mut known) == 0
            });
            assert_eq!(
                search.winning_moves(&tokens, usize::MAX).unwrap().moves,
                Vec::from_iter(wins)
            );
        }
    }
}

#[test]
fn no_game_is_too_deep_for_its_stack() {
    for (rule, outcome) in [(Rule::Normal, Outcome::Losing), (Rule::Misere, Outcome::Winning)] {
        let chain =
            Tokens(|vertex: usize| Vec::from_iter(vertex.checked_sub(1).map(|next| vec![next])));
        assert_eq!(Search::new(chain, rule).outcome(&vec![200_000]).unwrap(), outcome);
    }
}

#[test]
fn a_cycle_is_shown_and_does_not_spoil_later_questions() {
    let graph = [
        vec![],
        vec![vec![0]],
        vec![vec![1], vec![0, 3]],
        vec![vec![4]],
        vec![vec![1], vec![2]],
        vec![vec![2]],
    ];
    for rule in [Rule::Normal, Rule::Misere] {
        let search = Search::new(Tokens(|vertex: usize| graph[vertex].clone()), rule);
        for (start, cycle) in [(5, ": [2] → [3] → [4] → [2]"), (4, ": [4] → [2] → [3] → [4]")]
        {
            let error = search.outcome(&vec![start]).unwrap_err();
            assert!(
                error.kind() == ErrorKind::Input && error.message().ends_with(cycle),
                "{error}"
            );
        }
        assert_eq!(search.outcome(&vec![1]).unwrap() == Outcome::Winning, rule == Rule::Normal);
    }
}

#[test]
fn a_game_that_grows_for_ever_ends_at_the_bound_or_when_it_is_stopped() {
    let search = || Search::new(Tokens(|vertex: usize| vec![vec![vertex + 1]]), Rule::Normal);
    let error = search().within(&Job::default().memory(1 << 20)).outcome(&vec![0]).unwrap_err();
    assert_eq!((error.kind(), error.reason()), (ErrorKind::Resources, Some(Reason::GaveUp)));
    let stopped = search().stopped_by(&Arc::new(AtomicBool::new(true)));
    assert_eq!(stopped.outcome(&vec![0]).unwrap_err().kind(), ErrorKind::Interrupted);
}
