//! The file names of sequences and of misère quotients: how they are made from a game, and read
//! back.

use std::fmt;

use super::code::Code;
use super::solve::MAX_UP_TO;
use crate::games::naming::digest;

/// The longest sequence that bowling's own kind of table holds. A longer one is an octal table.
pub(crate) const LONGEST_BOWLING: u32 = 100_000_000;
/// A code with more digits is spelled in hexadecimal, and a longer list by its digest, so that
/// every name fits in 255 bytes.
const MOST_PLAIN_DIGITS: usize = 200;

/// The length is in the name, so that a longer run never replaces a shipped file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Name {
    pub(crate) code: Code,
    pub(crate) up_to: u32,
}

impl Name {
    pub(crate) const ENDING: &str = ".ntb";
    /// The ending of the file in which a run saves its progress.
    pub(crate) const CHECKPOINT_ENDING: &str = ".ntb.partial";

    /// K, if this is a table of bowling's own kind.
    pub(crate) fn bowling_k(&self) -> Option<std::num::NonZeroU8> {
        self.code.as_bowling().filter(|_| self.up_to <= LONGEST_BOWLING)
    }

    /// What is counted, in reports of progress.
    pub(crate) fn unit(&self) -> &'static str {
        if self.code.as_bowling().is_some() { "pins" } else { "heaps" }
    }

    /// The name up to its last hyphen.
    pub(crate) fn family(&self) -> String {
        match self.bowling_k() {
            Some(k) => format!("bowling-k{k:02}"),
            None if !self.code.is_octal() => match self.code.stored().replace(':', "-") {
                plain if plain.len() <= MOST_PLAIN_DIGITS => format!("heap-{plain}"),
                _ => format!("heap-x{}", digest(self.code.stored().as_bytes())),
            },
            None if self.code.most_taken() <= MOST_PLAIN_DIGITS => format!("octal-{}", self.code),
            None => format!("octal-{}x{}", self.code.digits()[0], to_hex(&self.code.digits()[1..])),
        }
    }

    /// The length in a file name that has this ending.
    pub(crate) fn length_in(file_name: &str, ending: &str) -> Option<u32> {
        let stem = file_name.strip_suffix(ending)?;
        let digits = &stem[stem.bytes().rposition(|byte| byte == b'-')? + 1..];
        let plain = digits == "0" || !digits.starts_with(['0', '+']);
        digits.parse().ok().filter(|&length| plain && length <= MAX_UP_TO)
    }

    /// Reads exactly what `Display` prints, unless that has only a digest of the rules.
    pub(crate) fn parse(file_name: &str) -> Option<Self> {
        let (family, _) = file_name.rsplit_once('-')?;
        let code = match (family.strip_prefix("bowling-k"), family.strip_prefix("octal-")) {
            (Some(k), _) => Code::bowling(k.parse().ok()?),
            (_, Some(spelled)) => match spelled.split_once('x') {
                Some((first, hex)) => from_hex(first, hex)?,
                None => spelled.parse().ok()?,
            },
            _ => {
                let plain = family.strip_prefix("heap-")?;
                Code::from_stored(plain)
                    .or_else(|| Code::from_stored(&plain.replacen('-', ":", 1)))?
            }
        };
        let name = Self { code, up_to: Self::length_in(file_name, Self::ENDING)? };
        (name.family() == family).then_some(name)
    }

    pub(crate) fn checkpoint(&self) -> String {
        format!("{}-{}{}", self.family(), self.up_to, Self::CHECKPOINT_ENDING)
    }
}

/// Each four octal digits, filled up with zeros, as three hexadecimal ones.
fn to_hex(digits: &[u8]) -> String {
    let number =
        |four: &[u8]| (0..4).fold(0, |it, at| it << 3 | u32::from(*four.get(at).unwrap_or(&0)));
    digits.chunks(4).map(|four| format!("{:03x}", number(four))).collect()
}

fn from_hex(before_point: &str, hex: &str) -> Option<Code> {
    let four = |at| Some(format!("{:04o}", u32::from_str_radix(hex.get(at..at + 3)?, 16).ok()?));
    let digits: Option<String> = (0..hex.len()).step_by(3).map(four).collect();
    format!("{before_point}.{}", digits?).parse().ok()
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}{}", self.family(), self.up_to, Self::ENDING)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_fits_a_file_system_and_reads_back() {
        let codes = (190..=255).flat_map(|digits| {
            [format!("4.{}", &"1234567".repeat(40)[..digits]), format!("take:1-{digits}")]
        });
        for code in codes.chain(
            "4.0 0.137 nim laskers-nim subtract:3- subtract:primes take:3,7-400 subtract:{1,500} take:{1-2,300}"
                .split(' ')
                .map(String::from),
        ) {
            for up_to in [0, LONGEST_BOWLING, MAX_UP_TO] {
                let name = Name { code: code.parse().unwrap(), up_to };
                assert!(name.checkpoint().len() <= 255, "{name}");
                assert_eq!(Name::parse(&name.to_string()), Some(name));
            }
        }
    }

    #[test]
    fn a_table_has_only_one_name() {
        let names = "bowling-k2-9 bowling-k02-09 bowling-k02-+9 bowling-k02-100000001 octal-0.77-9 \
                     octal-.137-9 octal-0.1370-9 octal-officers-9 octal-0x2f8-9 octal-0.6-2000000001 \
                     heap-kayles-9 heap-subtract-1--9 heap-subtract-1,3-9 octal-nim-9";
        for name in names.split(' ') {
            assert_eq!(Name::parse(&format!("{name}.ntb")), None, "{name}");
        }
    }
}
