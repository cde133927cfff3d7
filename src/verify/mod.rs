//! Checking tables: their checksums for damage, a proof from the rules for logic, and a folder's
//! list of SHA-256 sums for what a shipment lacks.

mod sums;

use std::collections::BTreeSet;
use std::path::Path;
use std::{fmt, fs, io};

use encoding_rs::Encoding;

use self::sums::Entry;
use crate::catalog::{Listing, Location, OpenTable};
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::system::expect_room;
use crate::system::job::{Event, Job};

/// The most bytes of `SHA256SUMS`: room for some 80,000 files.
const LONGEST_LIST: u64 = 8 << 20;

/// How thoroughly [`verify()`] checks a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Checks every checksum, which finds damage.
    Checksums,
    /// Checks every checksum, and then every value against the rules.
    Proof,
}

/// Checks one table.
///
/// The proof of a raw board copies the whole table into memory. If there is too little for that,
/// the location must be [mapped](Location::mapped). The proof of a packed board keeps to the job's
/// [memory](Job::memory).
///
/// # Errors
///
/// [`BadTable`](ErrorKind::BadTable) is the verdict, and names the first damaged page or wrong
/// position. Any other kind means that the table could not be checked.
pub fn verify(location: &Location, depth: Depth, job: &Job<'_>) -> Result<()> {
    let table = location.open()?;
    let is_packed = matches!(&table, OpenTable::Grid(table) if table.is_packed());
    if depth == Depth::Proof && !is_packed && !location.is_mapped() {
        expect_room(table.size(), format_args!("the proof of {location}"))
            .map_err(|error| error.advise("free some memory, or check only its checksums"))?;
    }
    match (&table, depth) {
        (_, Depth::Checksums) => table.reader().check_all(job)?,
        (OpenTable::Grid(table), Depth::Proof) => table.prove(job)?,
        (OpenTable::Heaps(table), Depth::Proof) => table.prove(job)?,
        (OpenTable::Quotient(quotient), Depth::Proof) => quotient.prove(job)?,
        (OpenTable::Function(table), Depth::Proof) => table.prove(job)?,
    }
    table.reader().check_unchanged(job)
}

/// Checks the files that a folder's `SHA256SUMS` lists, and gives a verdict for each: none if
/// there is no such list. A table that the list leaves out is an [`Event::Unlisted`].
pub fn verify_sums(folder: &Path, job: &Job<'_>) -> Result<Vec<Result<()>>> {
    let list = &folder.join(sums::FILE_NAME);
    let entries = match read(list) {
        // Without a byte-order mark, a file's name may be any bytes.
        Ok(bytes) => match Encoding::for_bom(&bytes) {
            Some((encoding, _)) => sums::entries(encoding.decode(&bytes).0.as_bytes()),
            None => sums::entries(&bytes),
        },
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
        .at_path(list)
        .advise("copy the list again, or make a new one")
        .mended_by(list.parent().map(|folder| Remedy::ListAgain(folder.into())))
}

/// The verdict on one file, unless the job is interrupted.
fn check(entry: &Entry, folder: &Path, list: &Path, job: &Job<'_>) -> Result<Result<()>> {
    let (file, name) = (folder.join(&entry.name), entry.name.to_string_lossy());
    let total = fs::metadata(&file).map_or(0, |metadata| metadata.len());
    let fault = |complaint: String| {
        Error::new(ErrorKind::BadTable, format_args!("{} {complaint}", file.display()))
            .at_path(&file)
            .advise("copy or generate it again")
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
