//! What is said when no table answers.

use std::fmt;
use std::path::Path;

use super::Catalog;
use super::name::TableName;
use super::shelf::{Holds, Shelf};
use super::stray::{Stray, strays};
use crate::error::{Error, ErrorKind, Reason};

impl Catalog {
    /// An error for each file in its folders that seems to be a table but cannot be found as one,
    /// because it is compressed, lies in a subfolder, has a name that is slightly off, or is still
    /// in parts.
    pub fn strays(&self) -> Vec<Error> {
        let error = |stray: Stray| stray.blamed_for(Error::new(ErrorKind::BadTable, &stray));
        self.all_strays().map(error).collect()
    }

    fn all_strays(&self) -> impl Iterator<Item = Stray> {
        let of = |shelf: &Shelf| Some(strays(shelf.folder()?, &*shelf.listing().ok()?));
        self.shelves.iter().filter_map(of).flatten().filter(|stray| !stray.proper_path().exists())
    }

    /// `answers` tells whether a table of some name would have answered the question.
    pub(super) fn missing(
        &self,
        question: impl fmt::Display,
        wanted: TableName,
        answers: impl Fn(&TableName) -> bool,
    ) -> Error {
        let error = |more: &dyn fmt::Display| {
            let message = format!("no table in {} answers {question}{more}", self.sources());
            Error::new(ErrorKind::MissingTable, message).wanting([&wanted])
        };
        let would_help = |stray: &Stray| answers(&stray.name) && stray.is_nearer_than(&wanted);
        if let Some(stray) = self.all_strays().find(would_help) {
            return stray.blamed_for(error(&format_args!("; {stray}")));
        }
        let Some(folder) = self.folders().next() else {
            return error(&"").remedy("solve it in memory, or open a folder that has its table");
        };
        match folder.ancestors().find(|path| path.exists()).filter(|path| !path.is_dir()) {
            Some(file) => error(&format_args!("; {} is a file, not a folder", file.display()))
                .because(Reason::BadFolder)
                .at_path(file)
                .remedy("name the folder that holds the tables"),
            None => error(&"").at_path(folder).remedy(format_args!("generate {wanted}")),
        }
    }

    /// The places that were searched, in words. Of the later folders, only those that exist.
    fn sources(&self) -> String {
        let absent = |folder: &Path| self.shelves.len() == 1 && !folder.exists();
        let describe = |(index, shelf): (usize, &Shelf)| match (&shelf.holds, shelf.folder()) {
            (_, Some(folder)) if absent(folder) => {
                Some(format!("{} (there is no such folder)", folder.display()))
            }
            (_, Some(folder)) => {
                (index == 0 || folder.exists()).then(|| folder.display().to_string())
            }
            (Holds::BuiltIn, _) => Some("the built-in set".into()),
            _ => Some("memory".into()),
        };
        let mut sources: Vec<_> = self.shelves.iter().enumerate().filter_map(describe).collect();
        sources.dedup();
        match sources.pop().unwrap_or_default() {
            last if sources.is_empty() => last,
            last => format!("{} or {last}", sources.join(", ")),
        }
    }
}
