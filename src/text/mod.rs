//! Text as people type and read it: numbers, sizes, sets and positions, and bytes in any usual
//! encoding.

pub(crate) mod decode;
pub(crate) mod json;
pub(crate) mod set;
pub(crate) mod typed;

use bytesize::ByteSize;

pub use self::decode::{CTRL_Z, Text};
pub use self::set::parse_set;
use crate::error::{Error, Result};

/// Floating-point numbers, which spreadsheets and JavaScript use, hold every whole number up to
/// this.
pub(crate) const MOST_EXACT: u64 = 1 << 53;
/// What people and word processors put between the ends of a range.
pub const DASHES: [char; 6] = ['-', '‐', '‑', '–', '—', '−'];

/// `text` with control and invisible characters escaped, so that it is safe on a terminal.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        let invisible = matches!(
            character,
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}'
                | '\u{2060}'..='\u{206f}' | '\u{feff}'
        );
        if character.is_control() || invisible {
            safe.extend(character.escape_unicode());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// Writes a number with commas between its thousands, so that `1234567` becomes `1,234,567`.
pub fn grouped(number: impl Into<u64>) -> String {
    let mut digits = number.into().to_string();
    for comma in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(comma, ',');
    }
    digits
}

/// Writes a number with its noun in the singular or the plural, like `1 pin` or `2 pins`.
pub fn counted(number: impl Into<u64>, noun: &str) -> String {
    let number = number.into();
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// Writes a number of bytes in binary units, like `4.0 MiB`.
pub fn size(bytes: u64) -> String {
    ByteSize(bytes).display().iec().to_string()
}

/// Reads a number of bytes, like `512MiB`, `4G` or `1.5 GB`.
///
/// `G` and `GiB` are 2^30 bytes and `GB` is 10^9, and likewise for K, M and T, in either case.
pub fn parse_size(text: &str) -> Result<u64> {
    let typed = text.trim().to_lowercase();
    let binary = if typed.ends_with(['k', 'm', 'g', 't']) { "ib" } else { "" };
    match format!("{typed}{binary}").parse() {
        Ok(ByteSize(bytes @ 1..)) => Ok(bytes),
        _ => Err(Error::input(format!("`{text}` is not a size of memory"))
            .advise("write it like 512MiB or 4G")),
    }
}

/// Reads a whole number that is written like `1000000`, `1_000_000`, `1,000,000`, `1e6`, `2.5e6` or
/// `3.0`. One that is too large gives `u64::MAX`.
pub fn count(text: &str) -> Option<u64> {
    /// No count needs more, and what follows makes copies.
    const LONGEST: usize = 1000;
    if text.len() > LONGEST {
        return text.bytes().all(|byte| byte.is_ascii_digit()).then_some(u64::MAX);
    }
    let digits = |text: &str| {
        let number = text.bytes().try_fold(0u64, |number, digit| {
            digit
                .is_ascii_digit()
                .then(|| number.saturating_mul(10).saturating_add((digit - b'0').into()))
        });
        number.filter(|_| !text.is_empty())
    };
    if let Some(plain) = digits(text) {
        return Some(plain);
    }
    if let Some((mantissa, exponent)) = text.split_once(['e', 'E']) {
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let fraction = fraction.trim_end_matches('0');
        let zeros = digits(exponent.strip_prefix('+').unwrap_or(exponent))?
            .checked_sub(fraction.len() as u64)?;
        return Some(
            digits(&format!("{whole}{fraction}"))?
                .saturating_mul(10u64.saturating_pow(zeros.min(20) as u32)),
        );
    }
    if let Some((whole, fraction)) = text.split_once('.') {
        // In much of the world, `1.000` is a thousand.
        let is_zero = digits(fraction) == Some(0) && fraction.len() != 3;
        return count(whole).filter(|_| is_zero);
    }
    // `1,5` could be a decimal or a list, so commas must group in threes.
    let mut groups = text.split(',');
    let first = groups.next()?;
    let well_grouped = !text.contains(',')
        || (1..=3).contains(&first.len()) && groups.all(|group| group.len() == 3);
    (well_grouped && text.split('_').all(|group| !group.is_empty()))
        .then(|| digits(&text.replace([',', '_'], "")))?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_digits_in_threes() {
        let numbers = [0u64, 999, 1000, 123_456, 1_234_567].map(grouped);
        assert_eq!(numbers, ["0", "999", "1,000", "123,456", "1,234,567"]);
    }

    #[test]
    fn a_bare_letter_is_a_binary_unit() {
        for (text, bytes) in [
            ("512MiB", 512 << 20),
            ("4G", 4 << 30),
            (" 4 gib\n", 4 << 30),
            ("1.5Gi", 3 << 29),
            ("1.5GB", 1_500_000_000),
            ("2t", 2 << 40),
            ("1000", 1000),
        ] {
            assert_eq!(parse_size(text).ok(), Some(bytes), "{text}");
        }
        for text in
            ["", "G", "0", "0G", "-1G", "1,5G", "1.2.3G", "4GG", "4 G B", "1e9", "50%", "4é"]
        {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn escapes_what_a_terminal_would_obey() {
        assert_eq!(printable("a\x1b[2J\u{9b}\u{202e}×"), r"a\u{1b}[2J\u{9b}\u{202e}×");
    }
}
