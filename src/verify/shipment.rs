//! A folder against its list of SHA-256 sums.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fmt, fs, io};

use super::sums::{self, Entry};
use crate::catalog::Listing;
use crate::error::{Error, ErrorKind, Reason, Result};
use crate::job::{Event, Job};

/// The most bytes of `SHA256SUMS`: room for some 80,000 files.
const LONGEST_LIST: u64 = 8 << 20;

/// Checks the files that a folder's `SHA256SUMS` lists, and gives a verdict for each: none if
/// there is no such list. A table that the list leaves out is an [`Event::Unlisted`].
pub fn verify_sums(folder: &Path, job: &Job<'_>) -> Result<Vec<Result<()>>> {
    let list = &folder.join(sums::FILE_NAME);
    let entries = match read(list) {
        Ok(bytes) => sums::entries(&bytes),
        Err(error)
            if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
        {
            return Ok(Vec::new());
        }
        Err(error) => {
            let unreadable = bad_list(list, format_args!(" cannot be read: {error}"));
            return Ok(vec![Err(unreadable.caused_by(error))]);
        }
    };
    if entries.is_empty() {
        return Ok(vec![Err(bad_list(list, " lists no file"))]);
    }
    let (mut verdicts, mut listed) = (Vec::new(), BTreeSet::new());
    for (line, entry) in entries {
        let Some(entry) = entry else {
            let error =
                bad_list(list, format_args!(", line {line}: this is not a sum and a file name"));
            verdicts.push(Err(error.at_line(line as u64)));
            return Ok(verdicts);
        };
        verdicts.push(check(&entry, folder, list, job)?);
        listed.insert(folder.join(&entry.name));
    }
    let tables = Listing::of(folder)?;
    let unlisted: BTreeSet<_> =
        tables.table_files().filter(|table| !listed.contains(&folder.join(table))).collect();
    unlisted.into_iter().try_for_each(|table| job.tell(Event::Unlisted { table, list }))?;
    Ok(verdicts)
}

fn read(list: &Path) -> io::Result<Vec<u8>> {
    match fs::metadata(list)? {
        metadata if metadata.is_file() && metadata.len() <= LONGEST_LIST => fs::read(list),
        _ => Err(io::Error::other("it is not a regular file of at most 8 MiB")),
    }
}

/// `complaint` follows the list's name directly.
fn bad_list(list: &Path, complaint: impl fmt::Display) -> Error {
    Error::new(ErrorKind::BadTable, format_args!("{}{complaint}", list.display()))
        .because(Reason::BadList)
        .at_path(list)
        .remedy("copy the list again, or make a new one")
}

/// The verdict on one file, unless the job is interrupted.
fn check(entry: &Entry, folder: &Path, list: &Path, job: &Job<'_>) -> Result<Result<()>> {
    let (file, name) = (folder.join(&entry.name), entry.name.to_string_lossy());
    let total = fs::metadata(&file).map_or(0, |metadata| metadata.len());
    let fault = |complaint: String| {
        Error::new(ErrorKind::BadTable, format_args!("{} {complaint}", file.display()))
            .at_path(&file)
            .remedy("copy or generate it again")
    };
    Ok(match entry.matches(folder, |done| job.advance(&name, done, total, "bytes").is_ok()) {
        Ok(true) => Ok(()),
        Ok(false) => Err(fault(format!("differs from its sum in {}", list.display()))),
        Err(error) if error.kind() == io::ErrorKind::Interrupted => {
            return Err(Error::interrupted());
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Err(fault(format!("is missing, but {} lists it", list.display())).caused_by(error))
        }
        Err(error) => Err(fault(format!("cannot be read: {error}")).caused_by(error)),
    })
}
