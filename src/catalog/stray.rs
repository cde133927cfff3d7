//! Tables that are in a folder but cannot be found there, as happens on the way through a browser,
//! an archive or a memory stick, or because they are still in parts.

use std::fmt;
use std::path::{Path, PathBuf};

use super::listing::Listing;
use crate::error::{Error, Remedy, Wanted};
use crate::games::TableName;
use crate::games::grid;
use crate::system::sort::sort_by_key;

const COMPRESSED: [(&str, &str); 5] =
    [(".gz", "gzip"), (".xz", "xz"), (".zst", "zstd"), (".bz2", "bzip2"), (".zip", "zip")];

/// It prints as its path and what keeps it from being found.
pub(super) struct Stray {
    pub(super) name: TableName,
    path: PathBuf,
    folder: PathBuf,
    compressor: Option<&'static str>,
    is_in_parts: bool,
}

/// The strays of `folder` and of the folders directly in it.
pub(super) fn strays(folder: &Path, listing: &Listing) -> Vec<Stray> {
    let mut found = Vec::new();
    for entry in listing.names().filter(|entry| TableName::parse(entry).is_none()) {
        let path = folder.join(entry);
        if let Some(unfinished) = Stray::in_parts(folder, &path) {
            found.push(unfinished);
        } else if path.is_dir() {
            let inner = Listing::of(&path).unwrap_or_default();
            found.extend(inner.names().filter_map(|name| Stray::new(folder, path.join(name))));
        } else {
            found.extend(Stray::new(folder, path));
        }
    }
    sort_by_key(&mut found, |stray| stray.path.clone());
    found
}

impl Stray {
    fn new(folder: &Path, path: PathBuf) -> Option<Self> {
        let name = path.file_name()?.to_str()?.to_lowercase();
        // A second copy is called `NAME (1).ntb`, `NAME copy.ntb` or `NAME.ntb.1`.
        let (stem, ending) = name.split_once(".ntb")?;
        let compressed = COMPRESSED.iter().find(|(known, _)| ending == *known);
        let is_number = ending.bytes().all(|byte| byte == b'.' || byte.is_ascii_digit());
        let stem = stem.split([' ', '(']).next().filter(|_| compressed.is_some() || is_number)?;
        let name = TableName::parse(&format!("{stem}.ntb"))?;
        let compressor = compressed.map(|(_, program)| *program);
        Some(Self { name, path, folder: folder.to_owned(), compressor, is_in_parts: false })
    }

    fn in_parts(folder: &Path, path: &Path) -> Option<Self> {
        path.extension().filter(|&it| it == grid::Name::PARTS_EXTENSION)?;
        let name =
            TableName::Board(grid::Name::parse(path.with_extension("ntb").file_name()?.to_str()?)?);
        let (path, folder) = (path.to_owned(), folder.to_owned());
        Some(Self { name, path, folder, compressor: None, is_in_parts: true })
    }

    /// Whether mending it is no more work than making `wanted`. Finishing a larger board is more.
    pub(super) fn is_nearer_than(&self, wanted: &TableName) -> bool {
        match (&self.name, wanted) {
            (TableName::Board(own), TableName::Board(wanted)) => {
                !self.is_in_parts || own.game.shape().cells() <= wanted.game.shape().cells()
            }
            _ => true,
        }
    }

    pub(super) fn proper_path(&self) -> PathBuf {
        self.folder.join(self.name.to_string())
    }

    /// Gives `error` this stray's data and remedy.
    pub(super) fn blamed_for(&self, error: Error) -> Error {
        let (error, to) = (error.at_path(&self.path), self.proper_path());
        if self.is_in_parts {
            let remedy = Remedy::Finish(Wanted::new(self.name.words(), &self.folder));
            return error
                .advise(format_args!("generate {} to finish it", self.name))
                .mended_by(remedy);
        }
        let verb = if self.compressor.is_some() { "decompress" } else { "move" };
        let error = error.advise(format_args!("{verb} it to {}", to.display()));
        error.mended_by(Remedy::Move { from: self.path.clone(), to, compressor: self.compressor })
    }
}

impl fmt::Display for Stray {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.path.display())?;
        match self.compressor {
            Some(program) => write!(f, "is compressed with {program}"),
            None if self.is_in_parts => f.write_str("holds the parts of an unfinished table"),
            None if self.path.parent() != Some(&self.folder) => f.write_str("is in a subfolder"),
            None => write!(f, "must be named exactly {}", self.name),
        }
    }
}
