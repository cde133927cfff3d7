//! Three ways to solve the 5×5 misère board without nimtab, from the plainest to the fastest.
//! Each gives the count of losing positions.

const POSITIONS: usize = 1 << 25;

/// The 125 moves, each as the set of its cells.
fn moves() -> Vec<usize> {
    let mut moves = Vec::new();
    for row in 0..5 {
        for column in 0..5 {
            let mut across = 0;
            for last in column..5 {
                across |= 1 << (row * 5 + last);
                moves.push(across);
            }
            let mut down = 1 << (row * 5 + column);
            for last in row + 1..5 {
                down |= 1 << (last * 5 + column);
                moves.push(down);
            }
        }
    }
    assert_eq!(moves.len(), 125);
    moves
}

/// The program that a contestant writes. It visits the positions in increasing order, and tries
/// the moves until one reaches a losing position.
pub fn textbook() -> u64 {
    let moves = moves();
    let mut winning = vec![true; POSITIONS];
    for position in 1..winning.len() {
        winning[position] =
            moves.iter().any(|&taken| position & taken == taken && !winning[position ^ taken]);
    }
    winning.iter().filter(|&&winning| !winning).count() as u64
}

/// A sieve. A position that nothing has marked when its turn comes is losing, and it marks every
/// position that has a move to it. Under a tenth are losing, so most positions cost one test.
pub fn sieve() -> u64 {
    let moves = moves();
    // By the pieces among the low 13 cells, and among the high 12: the set of moves that meet none
    // of them. Two look-ups then replace 125 tests that no branch predictor could guess.
    let missing = |pieces: usize| -> u128 {
        (0..).zip(&moves).map(|(index, taken)| u128::from(taken & pieces == 0) << index).sum()
    };
    let low: Vec<_> = (0..1 << 13).map(missing).collect();
    let high: Vec<_> = (0..1 << 12).map(|pieces| missing(pieces << 13)).collect();

    // With one bit a position, the marks fit the last-level cache.
    let mut winning = vec![0u64; POSITIONS / 64];
    winning[0] = 1;
    let mut losing = 0;
    for word in 0..winning.len() {
        let mut unseen = u64::MAX;
        while unseen & !winning[word] != 0 {
            let bit = (unseen & !winning[word]).trailing_zeros() as usize;
            unseen = u64::MAX << bit << 1;
            losing += 1;
            let position = word * 64 + bit;
            let fitting = low[position % (1 << 13)] & high[position >> 13];
            for (mut set, moves) in
                [(fitting as u64, &moves[..]), ((fitting >> 64) as u64, &moves[64..])]
            {
                while set != 0 {
                    let before = position | moves[set.trailing_zeros() as usize];
                    winning[before / 64] |= 1 << (before % 64);
                    set &= set - 1;
                }
            }
        }
    }
    losing
}

/// Decides the 64 positions of a word together, with no vector instructions. A move that takes a
/// cell above the lowest six is one shift of an earlier word. The moves within the word are then
/// settled by a sieve over its bits.
pub fn word_parallel() -> u64 {
    let (within, between): (Vec<_>, Vec<_>) = moves().into_iter().partition(|&taken| taken < 64);
    // By a position within a word: those of the same word that have a move to it.
    let spoils: [u64; 64] = std::array::from_fn(|bit| {
        within.iter().filter(|&taken| taken & bit == 0).map(|taken| 1 << (bit | taken)).sum()
    });
    // Each move's cells above the word, its cells within it, and the bits that lack the latter.
    let between: Vec<(usize, usize, u64)> = (between.iter())
        .map(|taken| {
            let lacking = (0..64).filter(|bit| bit & taken == 0).map(|bit| 1 << bit).sum();
            (taken / 64, taken % 64, lacking)
        })
        .collect();
    // By the low 10 cells of a word's index, and by the high 9: the set of moves that they allow.
    let allowed = |pieces: usize| -> u128 {
        let moves = (0..).zip(&between);
        moves.map(|(index, (above, ..))| u128::from(above & pieces == *above) << index).sum()
    };
    let low: Vec<_> = (0..1 << 10).map(|pieces| allowed(pieces | !0x3ff)).collect();
    let high: Vec<_> = (0..1 << 9).map(|pieces| allowed(pieces << 10 | 0x3ff)).collect();

    let mut losing = vec![0u64; POSITIONS / 64];
    for word in 0..losing.len() {
        let mut winning = u64::from(word == 0);
        let legal = low[word % (1 << 10)] & high[word >> 10];
        for (mut set, moves) in
            [(legal as u64, &between[..]), ((legal >> 64) as u64, &between[64..])]
        {
            while set != 0 {
                let (above, shift, lacking) = moves[set.trailing_zeros() as usize];
                winning |= (losing[word - above] & lacking) << shift;
                set &= set - 1;
            }
        }
        let mut undecided = !winning;
        while undecided != 0 {
            let bit = undecided.trailing_zeros() as usize;
            losing[word] |= 1 << bit;
            undecided &= (undecided - 1) & !spoils[bit];
        }
    }
    losing.iter().map(|word| u64::from(word.count_ones())).sum()
}
