//! Seeded judge input.

use fastrand::Rng;

/// Random boards, spaced as the judges space them.
pub fn boards(count: usize, rows: usize, columns: usize) -> Vec<u8> {
    let mut rng = Rng::with_seed(1);
    let mut text = format!("{count}\n").into_bytes();
    for cell in 1..=count * rows * columns {
        text.extend([rng.u8(b'0'..=b'1'), if cell % columns == 0 { b'\n' } else { b' ' }]);
    }
    text
}

/// Random rows, with K drawn from `ks` and one place in `empty_one_in` empty.
pub fn rows(
    count: usize,
    places: usize,
    ks: std::ops::RangeInclusive<u8>,
    empty_one_in: u64,
) -> Vec<u8> {
    let mut rng = Rng::with_seed(2);
    let mut text = format!("{count}\n").into_bytes();
    for _ in 0..count {
        text.extend(format!("{places} {}\n", rng.u8(ks.clone())).bytes());
        text.extend((0..places).map(|_| b'0' + u8::from(rng.u64(..empty_one_in) != 0)));
        text.extend(b"\n\n");
    }
    text
}
