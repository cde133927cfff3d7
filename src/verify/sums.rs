//! The `SHA256SUMS` file, as `sha256sum` writes it. `build.rs` includes this file too.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use sha2::{Digest, Sha256};

pub(crate) const FILE_NAME: &str = "SHA256SUMS";

/// One line of the list.
pub(crate) struct Entry<'a> {
    digest: &'a str,
    pub(crate) name: &'a str,
}

/// The lines that are neither blank nor comments, by number; `None` for a malformed one.
pub(crate) fn entries(list: &str) -> impl Iterator<Item = (usize, Option<Entry<'_>>)> {
    (1..)
        .zip(list.trim_start_matches('\u{feff}').lines())
        .filter(|(_, line)| !line.trim().is_empty() && !line.starts_with('#'))
        .map(|(number, line)| (number, Entry::parse(line)))
}

impl<'a> Entry<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (digest, name) = line.split_once(' ')?;
        let name = name.strip_prefix([' ', '*']).unwrap_or(name);
        let is_digest = digest.len() == 64 && digest.bytes().all(|byte| byte.is_ascii_hexdigit());
        (is_digest && !name.is_empty()).then_some(Self { digest, name })
    }

    /// Whether the file has the listed digest. `go_on` hears how many bytes are done.
    pub(crate) fn matches(&self, folder: &Path, go_on: impl Fn(u64) -> bool) -> io::Result<bool> {
        let path = folder.join(self.name);
        if !fs::metadata(&path)?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut file = File::open(path)?;
        let mut hasher = Sha256::new();
        let mut buffer = vec![0; 1 << 18];
        let mut done = 0;
        while let count @ 1.. = file.read(&mut buffer)? {
            hasher.update(&buffer[..count]);
            done += count as u64;
            if !go_on(done) {
                return Err(io::ErrorKind::Interrupted.into());
            }
        }
        let found: String = hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(found.eq_ignore_ascii_case(self.digest))
    }
}
