use super::*;
use crate::octal::{self, GameTree};

fn plain(chosen: &Move) -> octal::Move {
    (chosen.heap, chosen.take, chosen.leave.clone())
}

/// The values of `code` up to the end of their first period, and that period.
fn periodic(code: &str) -> (Vec<u32>, Period) {
    let mut values = octal::grundy(&octal::digits(code), 400);
    let period = Period::proved_by(&values, &code.parse().unwrap()).unwrap();
    values.truncate(period.telling_values() as usize);
    (values, period)
}

#[test]
fn winning_moves_agree_with_a_search_of_the_game_tree() {
    let mut rng = fastrand::Rng::with_seed(1);
    for text in octal::short_codes() {
        let (code, digits) = (text.parse().unwrap(), octal::digits(&text));
        let (values, mut tree) = (octal::grundy(&digits, 9), GameTree::new(&digits));
        for _ in 0..4 {
            let heaps: Vec<_> = (0..rng.usize(..4)).map(|_| rng.u64(..7)).collect();
            let (truth, limit) = (tree.winning_moves(&heaps), rng.usize(..8));
            let found = Strategy::new(&values, None).winning_moves(&code, &heaps, limit).unwrap();
            let moves: Vec<_> = found.moves.iter().map(plain).collect();
            assert_eq!(moves, truth[..limit.min(truth.len())], "{text}, {heaps:?}");
            assert_eq!(found.complete, truth.len() <= limit, "{text}, {heaps:?}");
        }
    }
}

#[test]
fn a_period_gives_the_same_splits_as_all_values_do() {
    let mut rng = fastrand::Rng::with_seed(2);
    for code in ["0.77", "0.07", "0.137", "0.7", "4.0"] {
        let (values, period) = periodic(code);
        let all = octal::grundy(&octal::digits(code), 1000);
        for _ in 0..300 {
            let (total, wanted) = (rng.u64(..=1000), rng.u32(..12));
            let lefts = rng.u64(..=total) * rng.u64(..2)..rng.u64(..=2 * total).min(total) + 1;
            let worth = |left: &u64| all[*left as usize] ^ all[(total - left) as usize] == wanted;
            let mut found = Vec::new();
            let strategy = Strategy::new(&values, Some(period));
            let flow = strategy.each_split::<()>(total, wanted, lefts.clone(), |left| {
                found.push(left);
                ControlFlow::Continue(())
            });
            assert!(flow.unwrap().is_continue());
            assert_eq!(found, lefts.filter(worth).collect::<Vec<_>>(), "{code}, total {total}");
        }
    }
}

#[test]
fn with_a_period_the_largest_heaps_are_answered_at_once() {
    let (code, (values, period)) = ("0.77".parse::<Code>().unwrap(), periodic("0.77"));
    let strategy = Strategy::new(&values, Some(period));
    // 10^18 and 76 leave the same remainder by the period, 12.
    assert_eq!(strategy.grundy(&[MAX_HEAP]).unwrap(), values[76]);
    let mut lists = [0, 0];
    for other in 0..80 {
        let heaps = [MAX_HEAP, other];
        let found = strategy.winning_moves(&code, &heaps, 1000).unwrap();
        lists[usize::from(found.complete && !found.moves.is_empty())] += 1;
        assert!(found.moves.is_sorted());
        for chosen in &found.moves {
            assert_eq!(strategy.grundy(&code.play(&heaps, chosen).unwrap()).unwrap(), 0);
        }
    }
    assert!(lists[0] > 0 && lists[1] > 0, "some lists are endless and some are short: {lists:?}");
    assert!(strategy.grundy(&[MAX_HEAP + 1]).is_err());
    assert!(Strategy::new(&values, None).grundy(&[values.len() as u64]).is_err());
}

#[test]
fn values_that_promise_a_win_but_give_no_move_are_refused() {
    let (code, forged) = ("0.3".parse().unwrap(), vec![0u8, 1, 2]);
    let refusal = Strategy::new(&forged, None).winning_moves(&code, &[2], 10).unwrap_err();
    assert!(refusal.to_string().contains("no move wins"), "{refusal}");
}

#[test]
fn exactly_the_legal_moves_can_be_played() {
    let mut rng = fastrand::Rng::with_seed(3);
    for text in octal::short_codes() {
        let (code, heaps) = (text.parse::<Code>().unwrap(), [rng.u64(..4), rng.u64(..6)]);
        let legal = octal::moves(&octal::digits(&text), &heaps);
        for (heap, take, left, right) in
            (0..3 * 5 * 3 * 6).map(|n| (n % 3, n / 3 % 5, n / 15 % 3, n / 45))
        {
            let tried = Move::new(heap as usize, take, &[left, right]);
            assert_eq!(code.play(&heaps, &tried).is_ok(), legal.contains(&plain(&tried)), "{text}");
        }
        let smallest = legal.into_iter().min_by_key(|(_, take, _)| *take);
        assert_eq!(code.smallest_move(&heaps).as_ref().map(plain), smallest, "{text}, {heaps:?}");
    }
}

#[test]
fn an_illegal_move_gets_its_reason() {
    let code: Code = "0.104".parse().unwrap();
    for (tried, reason) in [
        (Move::new(1, 1, &[]), "there is no heap 2"),
        (Move::new(0, u64::MAX, &[]), "heap 1 has only 9"),
        (Move::new(0, 2, &[7]), "no move of 0.104 takes 2\ntake one of: 1, 3"),
        (Move::new(0, 3, &[u64::MAX, 7]), "must add up to 6"),
        (Move::new(0, 3, &[6]), "cannot leave 1 heap\nit must leave two heaps"),
        (Move::new(0, 3, &[2, 2, 2]), "cannot leave 3 heaps"),
    ] {
        let message = code.play(&[9], &tried).unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
}
