//! The names of the files in a folder of tables. They are read once, since the catalog searches
//! them for every question.

use std::ops::Range;
use std::path::Path;
use std::{fs, io};

use crate::error::{Error, Remedy, Result};
use crate::games::heap::{Code, LONGEST_BOWLING, MAX_UP_TO};
use crate::games::{grid, heap};

/// A folder may hold thousands of tables, and only those of one *family* are worth parsing at a
/// time. A family is what the names of one game's tables start with.
#[derive(Debug, Default)]
pub(crate) struct Listing {
    /// All names, end to end.
    text: String,
    /// For each name, a hash of its family and its place in `text`.
    entries: Vec<(u32, Range<usize>)>,
}

fn family_hash(family: &str) -> u32 {
    family.bytes().fold(0, |hash: u32, byte| hash.wrapping_mul(31).wrapping_add(byte.into()))
}

/// A sequence's name ends in its length, and that alone differs within its family.
fn family_of(name: &str) -> &str {
    match grid::Name::FAMILIES.into_iter().find(|family| name.starts_with(family)) {
        Some(family) => family,
        None => &name[..name.bytes().rposition(|byte| byte == b'-').unwrap_or(name.len())],
    }
}

impl<'a> FromIterator<&'a str> for Listing {
    fn from_iter<I: IntoIterator<Item = &'a str>>(names: I) -> Self {
        let mut listing = Self::default();
        names.into_iter().for_each(|name| listing.push(name));
        listing
    }
}

impl Listing {
    fn push(&mut self, name: &str) {
        let start = self.text.len();
        self.text.push_str(name);
        self.entries.push((family_hash(family_of(name)), start..self.text.len()));
    }

    /// A folder that does not exist has no names.
    pub(crate) fn of(folder: &Path) -> Result<Self> {
        let listed = fs::read_dir(folder).and_then(|mut entries| {
            entries.try_fold(Self::default(), |mut listing, entry| {
                let name = entry?.file_name();
                listing.push(&name.to_str().map_or_else(|| name.to_string_lossy(), Into::into));
                Ok(listing)
            })
        });
        listed.or_else(|error| match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Ok(Self::default()),
            _ => Err(Error::io(format_args!("list {}", folder.display()), error)
                .at_path(folder)
                .advise("check the folder's permissions")
                .mended_by(Remedy::OtherFolder)),
        })
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|(_, place)| &self.text[place.clone()])
    }

    /// The names of one family.
    pub(crate) fn family<'a>(&'a self, family: &'a str) -> impl Iterator<Item = &'a str> {
        let hash = family_hash(family);
        let alike = self.entries.iter().filter(move |(other, _)| *other == hash);
        alike
            .map(|(_, place)| &self.text[place.clone()])
            .filter(move |name| family_of(name) == family)
    }

    /// The lengths in the names of this game's files that have this ending.
    pub(crate) fn lengths(&self, code: &Code, ending: &str) -> Vec<u32> {
        // bowling changes its family with its kind of table.
        let ranges = match code.as_bowling() {
            Some(_) => vec![0..=LONGEST_BOWLING, LONGEST_BOWLING + 1..=MAX_UP_TO],
            None => vec![0..=MAX_UP_TO],
        };
        let mut lengths = Vec::new();
        for range in ranges {
            let family = heap::Name { code: code.clone(), up_to: *range.end() }.family();
            let found = self.family(&family).filter_map(|name| heap::Name::length_in(name, ending));
            lengths.extend(found.filter(|length| range.contains(length)));
        }
        lengths
    }

    /// The lengths in the names of this game's misère quotients, rising.
    pub(crate) fn quotient_lengths(&self, code: &Code) -> Vec<u32> {
        let family = heap::QuotientName::family(code);
        let mut lengths = Vec::from_iter(
            self.family(&family).filter_map(|name| heap::Name::length_in(name, heap::Name::ENDING)),
        );
        lengths.sort_unstable();
        lengths
    }

    /// Every `.ntb` file, well named or not.
    pub(crate) fn table_files(&self) -> impl Iterator<Item = &str> {
        // macOS copies a file's attributes to other file systems as `._NAME`.
        self.names().filter(|name| name.ends_with(".ntb") && !name.starts_with("._"))
    }
}
