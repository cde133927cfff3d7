//! A game that the library has never heard of, with only the two traits: Wythoff's game.
//!
//! There are two piles. A move takes any number from one of them, or the same number from both.

use std::fmt;

use nimtab::{Detail, Error, ErrorKind, Opponent, Oracle, Outcome, Result, Rules, analyse};

struct Wythoff;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Take(u32, u32);

impl fmt::Display for Take {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.0, self.1)
    }
}

impl Rules for Wythoff {
    type Position = (u32, u32);
    type Move = Take;

    fn read_position(&self, text: &str) -> Result<(u32, u32)> {
        let (a, b) = text.split_once(' ').ok_or_else(|| Error::input("give two piles"))?;
        Ok((a.parse().map_err(Error::input)?, b.parse().map_err(Error::input)?))
    }

    fn write_position(&self, (a, b): &(u32, u32)) -> String {
        format!("{a} {b}")
    }

    fn moves<'a>(&'a self, &(a, b): &'a (u32, u32)) -> impl Iterator<Item = Take> + 'a {
        let from_one = (1..=a).map(|n| Take(n, 0)).chain((1..=b).map(|n| Take(0, n)));
        from_one.chain((1..=a.min(b)).map(|n| Take(n, n)))
    }

    fn after(&self, piles: &(u32, u32), taken: &Take) -> Result<(u32, u32)> {
        match self.moves(piles).any(|legal| legal == *taken) {
            true => Ok((piles.0 - taken.0, piles.1 - taken.1)),
            false => Err(Error::input("take from one pile, or equally from both")),
        }
    }
}

/// Wythoff's theorem: the piles are losing when the smaller is their difference times the golden
/// ratio, rounded down.
struct GoldenRatio;

impl Oracle for GoldenRatio {
    type Rules = Wythoff;

    fn rules(&self) -> &Wythoff {
        &Wythoff
    }

    fn outcome(&self, &(a, b): &(u32, u32)) -> Result<Outcome> {
        let difference = a.abs_diff(b);
        let losing = a.min(b) == (difference + (5 * difference * difference).isqrt()) / 2;
        Ok(if losing { Outcome::Losing } else { Outcome::Winning })
    }
}

#[test]
fn the_analysis_lists_its_winning_moves_and_options() {
    let piles = Wythoff.read_position("2 2").unwrap();
    let found = analyse(&GoldenRatio, &piles, Detail { options: 5, ..Detail::default() }).unwrap();
    assert_eq!((found.outcome, found.is_over), (Outcome::Winning, false));
    assert_eq!(found.winning.moves, [Take(1, 0), Take(0, 1), Take(2, 2)]);
    assert_eq!((found.winning.complete, found.winning_count), (true, Some(3)));
    let wins = Vec::from_iter(found.options.moves.iter().map(|option| option.wins));
    assert_eq!((wins, found.options.complete), (vec![true, false, true, false, false], false));

    let lost = analyse(&GoldenRatio, &(6, 10), Detail::default()).unwrap();
    assert_eq!((lost.outcome, lost.winning.moves.len()), (Outcome::Losing, 0));
    assert_eq!(Wythoff.read_move(&piles, " 1 1 ").unwrap(), Take(1, 1));
    assert_eq!(Wythoff.read_move(&piles, "1 2").unwrap_err().kind(), ErrorKind::Input);
}

#[test]
fn the_opponent_makes_the_last_move_from_a_winning_position() {
    for seed in 0..20 {
        let mut players = [Opponent::default().seed(seed), Opponent::default().seed(seed + 100)];
        let (mut piles, mut turn) = ((30 + seed as u32, 17), 0);
        assert_eq!(GoldenRatio.outcome(&piles).unwrap(), Outcome::Winning);
        while let Some(taken) = players[turn].choose(&GoldenRatio, &piles).unwrap() {
            (piles, turn) = (Wythoff.after(&piles, &taken).unwrap(), 1 - turn);
        }
        assert_eq!((piles, turn), ((0, 0), 1));
    }
}

#[test]
fn an_opponent_that_always_errs_throws_the_win_away() {
    let taken = Opponent::default().mistakes(100).choose(&GoldenRatio, &(2, 2)).unwrap().unwrap();
    let left = Wythoff.after(&(2, 2), &taken).unwrap();
    assert_eq!(GoldenRatio.outcome(&left).unwrap(), Outcome::Winning);
}
