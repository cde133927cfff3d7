//! Standard input, output and error.

use std::fmt::Display;
use std::io;
use std::io::{BufWriter, Read, Write};
use std::path::Path;

use crate::text::printable;

/// Rust's own standard streams take a descriptor that is open the wrong way for an empty input or
/// for a successful write. A copy of the descriptor reports it.
#[cfg(unix)]
fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<std::fs::File> {
    stream.as_fd().try_clone_to_owned().map(Into::into)
}

#[cfg(not(unix))]
fn duplicate<S>(stream: S) -> io::Result<S> {
    Ok(stream)
}

/// Standard input, and whether it is a regular file, whose end comes without waiting.
pub(super) fn stdin() -> io::Result<(Box<dyn Read>, bool)> {
    let input = duplicate(io::stdin())?;
    #[cfg(unix)]
    let is_file = input.metadata().is_ok_and(|metadata| metadata.is_file());
    #[cfg(not(unix))]
    let is_file = false;
    Ok((Box::new(input), is_file))
}

/// Standard output, with no buffer.
pub(super) fn stdout() -> io::Result<Box<dyn Write>> {
    Ok(Box::new(duplicate(io::stdout())?))
}

/// Whether to colour standard output, by `NO_COLOR`, `CLICOLOR`, `CLICOLOR_FORCE` and the terminal.
pub(super) fn wants_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

pub(super) type Output = BufWriter<Box<dyn Write>>;

/// Runs `write` on buffered standard output.
pub(super) fn print<E: From<io::Error>>(
    write: impl FnOnce(&mut Output) -> Result<(), E>,
) -> Result<(), E> {
    let mut output = BufWriter::with_capacity(1 << 16, stdout()?);
    write(&mut output)?;
    Ok(output.flush()?)
}

/// Writes `text` and a line end to standard output.
pub(super) fn print_line(text: impl Display) -> io::Result<()> {
    stdout()?.write_all(format!("{text}\n").as_bytes())
}

/// A line on standard error. If that fails, there is nowhere left to say so.
pub(super) fn tell(message: impl Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

/// A path that is safe to print.
pub(super) fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
