//! Counts, lists and sizes as people type them on a command line.

use std::num::{NonZeroU8, NonZeroUsize};
use std::ops::RangeInclusive;
use std::str::FromStr;

use nimtab::Job;
use nimtab::heap::MAX_UP_TO;

use nimtab::text::{DASHES, count, grouped, parse_set, parse_size};

fn count_within(text: &str, least: u64, most: u64) -> Result<u64, String> {
    match count(text.trim()) {
        Some(count) if (least..=most).contains(&count) => Ok(count),
        Some(_) => Err(format!("it must be from {least} to {}", grouped(most))),
        None => Err("write a whole number, like 2000, 1_000_000, 1,000,000 or 1e6".into()),
    }
}

/// A library type, with its error's cause and remedy on one line.
pub(super) fn parsed<T: FromStr<Err = nimtab::Error>>(text: &str) -> Result<T, String> {
    text.parse().map_err(on_one_line)
}

pub(super) fn on_one_line(error: nimtab::Error) -> String {
    error.to_string().replace('\n', "; ")
}

#[derive(clap::Args)]
pub(super) struct MemoryOption {
    /// The most memory to use for a packed board, like 512MiB or 4G [default: three quarters of
    /// what is free]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub(super) memory: Option<u64>,
}

impl MemoryOption {
    pub(super) fn bind<'a>(&self, job: Job<'a>) -> Job<'a> {
        self.memory.map_or(job, |bytes| job.memory(bytes))
    }
}

pub(super) fn size(text: &str) -> Result<u64, String> {
    parse_size(text).map_err(on_one_line)
}

/// The length of a table.
pub(super) fn length(text: &str) -> Result<u32, String> {
    count_within(text, 1, MAX_UP_TO.into()).map(|pins| pins as u32)
}

/// An n within a sequence, which may be 0.
pub(super) fn last_n(text: &str) -> Result<u32, String> {
    count_within(text, 0, MAX_UP_TO.into()).map(|pins| pins as u32)
}

pub(super) fn percent(text: &str) -> Result<u8, String> {
    count_within(text.trim_end_matches('%'), 0, 100).map(|percent| percent as u8)
}

/// A number of pieces like `12`, or a range of them like `8-12` or `8-`.
pub(super) fn pieces(text: &str) -> Result<RangeInclusive<u32>, String> {
    let (first, last) = text.split_once(DASHES).unwrap_or((text, text));
    let (first, last) = (last_n(first)?, if last.is_empty() { u32::MAX } else { last_n(last)? });
    if first > last {
        Err(format!("the range runs backwards; write {last}-{first}"))
    } else {
        Ok(first..=last)
    }
}

pub(super) fn threads(text: &str) -> Result<NonZeroUsize, String> {
    count_within(text, 1, Job::MOST_THREADS as u64)
        .map(|threads| NonZeroUsize::MIN.saturating_add(threads as usize - 1))
}

pub(super) fn k(text: &str) -> Result<NonZeroU8, String> {
    let k =
        count_within(text, 1, u8::MAX.into()).map_err(|_| "K must be a number from 1 to 255")?;
    Ok(NonZeroU8::MIN.saturating_add(k as u8 - 1))
}

/// Values of K, rising, each once.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct KList(pub(super) Vec<NonZeroU8>);

pub(super) fn k_list(text: &str) -> Result<KList, String> {
    let most = u8::MAX.into();
    let ranges = parse_set(text, most).map_err(on_one_line)?;
    let all = ranges.into_iter().flat_map(|(first, last)| first..=last.min(most));
    let mut ks = Vec::from_iter(all.filter_map(|k| NonZeroU8::new(k as u8)));
    ks.sort_unstable();
    ks.dedup();
    Ok(KList(ks))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_million_however_it_is_typed() {
        for text in
            ["1000000", "1_000_000", "1,000,000", "1e6", "1E6", "1e+6", "10e5", "0.1e7", "1.0e6"]
        {
            assert_eq!(length(text), Ok(1_000_000), "{text}");
        }
    }

    #[test]
    fn refuses_what_is_no_whole_number_in_range() {
        let texts = [
            "", "0", "-1", "1.5", "1,5", "1000,000", ",000", "_1", "1e", "e6", "1.25e1", "1e-1",
            "3e9", "1e999",
        ];
        for text in texts.into_iter().chain(["99999999999999999999999", "ten"]) {
            assert!(length(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_list_is_sorted_and_holds_each_k_once() {
        let ks: Vec<_> = k_list("7–9,3, 5,8").unwrap().0.iter().map(|k| k.get()).collect();
        assert_eq!(ks, [3, 5, 7, 8, 9]);
        for text in ["", "0", "256", "3,", "9-7", "1-2-3"] {
            assert!(k_list(text).is_err(), "{text}");
        }
    }
}
