//! A folder of tables: the names in it, and the commands that fill it.

use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use crate::error::{Error, Result};
use crate::{bowling, brom};

/// The folder that is used when none is named.
pub const DEFAULT_FOLDER: &str = "tables";

/// What a file name says that a table is. It prints as that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Name {
    Brom(brom::Name),
    Bowling(bowling::Name),
}

impl Name {
    pub(crate) fn parse(file_name: &str) -> Option<Self> {
        let brom = brom::Name::parse(file_name).map(Self::Brom);
        brom.or_else(|| bowling::Name::parse(file_name).map(Self::Bowling))
    }

    /// The command that makes this table in `folder`.
    pub(crate) fn command(self, folder: &Path) -> String {
        let mut command = String::from("nimtab generate ");
        match self {
            Self::Brom(brom::Name { shape, rule }) => {
                command += "brom";
                if shape != brom::Shape::STANDARD {
                    command += &format!(" --board {shape:#}");
                }
                if rule != brom::Rule::default() {
                    command += &format!(" --rule {rule}");
                }
            }
            Self::Bowling(bowling::Name { k, pins }) => {
                command += &format!("bowling -k {k} --pins {pins}")
            }
        }
        if folder != Path::new(DEFAULT_FOLDER) {
            command += &format!(" --tables {}", shell_word(folder));
        }
        command
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Brom(name) => name.fmt(f),
            Self::Bowling(name) => name.fmt(f),
        }
    }
}

fn shell_word(folder: &Path) -> String {
    let text = folder.to_string_lossy();
    if text.is_empty() {
        ".".into()
    } else if text
        .chars()
        .all(|character| character.is_alphanumeric() || "/._-+:".contains(character))
    {
        text.into_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// The file names in `folder`. One that does not exist has none.
pub(crate) fn file_names(folder: &Path) -> Result<Vec<String>> {
    let list = || -> io::Result<_> {
        fs::read_dir(folder)?
            .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()))
            .collect()
    };
    list().or_else(|error| match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Ok(Vec::new()),
        _ => Err(Error::io(format_args!("list {}", folder.display()), &error)
            .remedy("check the folder's permissions, or name another with --tables")),
    })
}

/// Every `.ntb` file in `folder`, well named or not: brom's first, then by K and length.
pub(crate) fn table_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut names = file_names(folder)?;
    // macOS copies a file's attributes to other file systems as `._NAME`.
    names.retain(|name| name.ends_with(".ntb") && !name.starts_with("._"));
    names.sort_by_cached_key(|name| (Name::parse(name), name.clone()));
    Ok(names.iter().map(|name| folder.join(name)).collect())
}
