//! Checking tables: their checksums for damage, and a proof from the rules for logic.

mod sums;

use std::path::Path;
use std::{fs, io};

use crate::catalog::{AnyTable, Location};
use crate::error::{Error, ErrorKind, Result};
use crate::job::Job;
use crate::{bowling, brom};

/// The most bytes of `SHA256SUMS`: room for some 80,000 files.
const LONGEST_LIST: u64 = 8 << 20;

/// How far [`verify()`] goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Every checksum.
    Checksums,
    /// Every checksum, and then every value against the rules.
    Proof,
}

/// Checks one table. The error names the first damaged block or wrong position.
pub fn verify(location: &Location, depth: Depth, job: &Job<'_>) -> Result<()> {
    let table = location.open()?;
    match (&table, depth) {
        (_, Depth::Checksums) => drop(table.reader().read_all(job)?),
        (AnyTable::Brom(table), Depth::Proof) => brom::prove(table, job)?,
        (AnyTable::Bowling(table), Depth::Proof) => bowling::prove(table, job)?,
    }
    table.reader().check_unchanged()
}

/// Checks the files that a folder's `SHA256SUMS` lists, and gives a verdict for each: none if
/// there is no such list.
pub fn verify_sums(folder: &Path, job: &Job<'_>) -> Result<Vec<Result<()>>> {
    let path = folder.join(sums::FILE_NAME);
    let list_name = path.display();
    let fault = |cause: String, remedy: &str| Error::new(ErrorKind::BadTable, cause).remedy(remedy);
    let remake = "make the list again with `sha256sum *.ntb > SHA256SUMS`";
    let read = fs::metadata(&path).and_then(|metadata| {
        match metadata.is_file() && metadata.len() <= LONGEST_LIST {
            true => fs::read(&path),
            false => Err(io::Error::other("it is not a regular file of at most 8 MiB")),
        }
    });
    let list = match read {
        Ok(list) => String::from_utf8_lossy(&list).into_owned(),
        Err(error)
            if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
        {
            return Ok(Vec::new());
        }
        Err(error) => {
            return Ok(vec![Err(fault(format!("{list_name} cannot be read: {error}"), remake))]);
        }
    };
    let mut verdicts = Vec::new();
    for (line, entry) in sums::entries(&list) {
        let Some(entry) = entry else {
            verdicts.push(Err(fault(
                format!("{list_name}, line {line}: this is not a sum and a file name"),
                remake,
            )));
            break;
        };
        let file = folder.join(entry.name);
        let total = fs::metadata(&file).map_or(0, |metadata| metadata.len());
        let complaint = match entry
            .matches(folder, |done| job.advance(entry.name, done, total, "bytes").is_ok())
        {
            Ok(true) => None,
            Ok(false) => Some(format!("differs from its sum in {list_name}")),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {
                return Err(Error::interrupted());
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Some(format!("is missing, but {list_name} lists it"))
            }
            Err(error) => Some(format!("cannot be read: {error}")),
        };
        let failure = complaint.map(|complaint| {
            fault(format!("{} {complaint}", file.display()), "copy or generate it again")
        });
        verdicts.push(failure.map_or(Ok(()), Err));
    }
    Ok(verdicts)
}
