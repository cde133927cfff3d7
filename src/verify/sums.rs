//! The `SHA256SUMS` file, with each form of line that GNU's checker reads.
//! `build.rs` includes this file too.
//!
//! ```text
//!   DIGEST  NAME       DIGEST *NAME       DIGEST<tab>NAME       SHA256 (NAME) = DIGEST
//! ```
//!
//! A line that starts with a backslash has `\\`, `\n` and `\r` in its name for those characters.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fs, io};

use sha2::{Digest, Sha256};

pub(crate) const FILE_NAME: &str = "SHA256SUMS";
/// The hexadecimal digits of a digest.
const DIGITS: usize = 64;

/// One line of the list.
pub(crate) struct Entry {
    digest: Vec<u8>,
    pub(crate) name: PathBuf,
}

/// The lines that are neither blank nor comments, by number; `None` for a malformed one.
pub(crate) fn entries(list: &[u8]) -> Vec<(usize, Option<Entry>)> {
    let lines = list.split(|&byte| byte == b'\n');
    (1..)
        .zip(lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line).trim_ascii_start()))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with(b"#"))
        .map(|(number, line)| (number, Entry::parse(line)))
        .collect()
}

/// The digest and the name of `DIGEST  NAME`.
fn untagged(line: &[u8]) -> Option<(&[u8], &[u8])> {
    match line.split_at_checked(DIGITS)? {
        (digest, [b' ' | b'\t', b' ' | b'*', name @ ..] | [b' ' | b'\t', name @ ..]) => {
            Some((digest, name))
        }
        _ => None,
    }
}

/// The digest and the name of `SHA256 (NAME) = DIGEST`. OpenSSL writes `SHA2-256(NAME)= DIGEST`.
fn tagged(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let rest = line.strip_prefix(b"SHA256").or(line.strip_prefix(b"SHA2-256"))?;
    let rest = rest.trim_ascii().strip_prefix(b"(")?;
    let (rest, digest) = rest.split_at(rest.len().checked_sub(DIGITS)?);
    Some((digest, rest.trim_ascii_end().strip_suffix(b"=")?.trim_ascii_end().strip_suffix(b")")?))
}

fn unescaped(name: &[u8]) -> Option<Vec<u8>> {
    let (mut bytes, mut plain) = (name.iter(), Vec::new());
    while let Some(&byte) = bytes.next() {
        plain.push(match byte {
            b'\\' => match bytes.next()? {
                b'\\' => b'\\',
                b'n' => b'\n',
                b'r' => b'\r',
                _ => return None,
            },
            _ => byte,
        });
    }
    Some(plain)
}

impl Entry {
    fn parse(line: &[u8]) -> Option<Self> {
        let escaped = line.strip_prefix(b"\\");
        let line = escaped.unwrap_or(line);
        let (digest, name) = tagged(line).or_else(|| untagged(line))?;
        let name = if escaped.is_some() { unescaped(name)? } else { name.to_vec() };
        if name.is_empty() || !digest.iter().all(u8::is_ascii_hexdigit) {
            return None;
        }
        #[cfg(unix)]
        let name = <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(name);
        #[cfg(not(unix))]
        let name = String::from_utf8_lossy(&name).into_owned();
        Some(Self { digest: digest.to_vec(), name: name.into() })
    }

    /// Whether the file has the listed digest. `go_on` hears how many bytes are done.
    pub(crate) fn matches(&self, folder: &Path, go_on: impl Fn(u64) -> bool) -> io::Result<bool> {
        let path = folder.join(&self.name);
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
        Ok(found.as_bytes().eq_ignore_ascii_case(&self.digest))
    }
}
