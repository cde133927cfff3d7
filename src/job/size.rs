//! Sizes of memory as people type them.

use crate::error::{Error, Result};

/// Reads a number of bytes for [`Job::memory`](super::Job::memory), like `512MiB`, `4G` or `1.5 GB`.
///
/// `G` and `GiB` are 2^30 bytes and `GB` is 10^9, and likewise for K, M and T, in either case.
pub fn parse_size(text: &str) -> Result<u64> {
    let bytes = || {
        let text = text.trim().to_ascii_lowercase();
        let (number, unit) =
            text.split_at(text.find(|it| !matches!(it, '0'..='9' | '.')).unwrap_or(text.len()));
        let scale = match unit.trim_start() {
            "" | "b" => 1.0,
            unit => {
                let power = 1 + ["k", "m", "g", "t"].iter().position(|it| unit.starts_with(it))?;
                match &unit[1..] {
                    "" | "i" | "ib" => 1024f64.powi(power as i32),
                    "b" => 1000f64.powi(power as i32),
                    _ => return None,
                }
            }
        };
        Some((number.parse::<f64>().ok()? * scale).round() as u64).filter(|&bytes| bytes > 0)
    };
    bytes().ok_or_else(|| {
        Error::input(format!("`{text}` is not a size of memory"))
            .advise("write it like 512MiB or 4G")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_binary_and_decimal_units() {
        for (text, bytes) in [
            ("512MiB", 512 << 20),
            ("4G", 4 << 30),
            (" 4 gib\n", 4 << 30),
            ("1.5Gi", 3 << 29),
            ("1.1GB", 1_100_000_000),
            ("2t", 2 << 40),
            ("64kB", 64_000),
            ("1000", 1000),
            ("99999999999999999999T", u64::MAX),
        ] {
            assert_eq!(parse_size(text).ok(), Some(bytes), "{text}");
        }
    }

    #[test]
    fn refuses_what_could_mean_something_else() {
        for text in
            ["", "G", "0", "0G", "-1G", "1,5G", "1.2.3G", "4GG", "4 G B", "1e9", "50%", "4é"]
        {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }
}
