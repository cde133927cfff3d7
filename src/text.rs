//! Numbers as people type and read them, and foreign text in messages. The program includes this
//! file too, which keeps it out of the library's public interface.

/// Floating-point numbers, which spreadsheets and JavaScript use, hold every whole number up to this.
#[allow(dead_code, reason = "only the library uses it")]
pub(crate) const MOST_EXACT: u64 = 1 << 53;
/// What people and word processors put between the ends of a range.
pub(crate) const DASHES: [char; 6] = ['-', '‐', '‑', '–', '—', '−'];

/// `text` with control and invisible characters escaped, so that it is safe on a terminal.
pub(crate) fn printable(text: &str) -> String {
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

/// `1234567` as `1,234,567`.
pub(crate) fn grouped(number: impl Into<u64>) -> String {
    let mut digits = number.into().to_string();
    for comma in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(comma, ',');
    }
    digits
}

/// `1 pin`, `2 pins`.
pub(crate) fn counted(number: impl Into<u64>, noun: &str) -> String {
    let number = number.into();
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// A number of bytes in binary units, as `4.0 MiB`.
pub(crate) fn size(bytes: u64) -> String {
    let power = bytes.max(1).ilog2() as usize / 10;
    match ["", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][power] {
        "" => counted(bytes, "byte"),
        unit => format!("{:.1} {unit}", bytes as f64 / (1u64 << (10 * power)) as f64),
    }
}

/// Reads `1000000`, `1_000_000`, `1,000,000`, `1e6`, `2.5e6` or `3.0`. A huge count saturates.
pub(crate) fn count(text: &str) -> Option<u64> {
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
    fn sizes_take_the_largest_unit_that_fits() {
        let sizes = [0, 1, 1023, 1536, 8 << 30, u64::MAX].map(size);
        assert_eq!(sizes, ["0 bytes", "1 byte", "1,023 bytes", "1.5 KiB", "8.0 GiB", "16.0 EiB"]);
    }

    #[test]
    fn escapes_what_a_terminal_would_obey() {
        assert_eq!(printable("a\x1b[2J\u{9b}\u{202e}×"), r"a\u{1b}[2J\u{9b}\u{202e}×");
    }
}
