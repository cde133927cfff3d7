//! The baseline: the program that a contestant writes for the 5×5 misère board.

/// Visits the positions in increasing order, and tries the 125 moves until one reaches a losing
/// position. Gives the count of losing positions.
pub fn solve() -> u64 {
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

    let mut winning = vec![true; 1 << 25];
    for position in 1..winning.len() {
        winning[position] =
            moves.iter().any(|&taken| position & taken == taken && !winning[position ^ taken]);
    }
    winning.iter().filter(|&&winning| !winning).count() as u64
}
