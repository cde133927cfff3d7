//! Reading standard input and writing standard output and error, including when to use colour.

use std::fmt::Display;
use std::fs::File;
use std::io;
use std::io::{BufWriter, Read, Write};
use std::path::Path;

use nimtab::text::printable;

/// Rust's own standard streams take a descriptor that is open the wrong way for an empty input or
/// for a successful write. A copy of the descriptor reports it.
#[cfg(unix)]
fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(Into::into)
}

#[cfg(not(unix))]
fn duplicate<S>(stream: S) -> io::Result<S> {
    Ok(stream)
}

/// A file or a pipe to read from.
pub(super) enum Stream {
    File(File),
    /// Standard input, where that is not a descriptor.
    #[cfg(not(unix))]
    Stdin(io::Stdin),
}

impl From<File> for Stream {
    fn from(file: File) -> Self {
        Self::File(file)
    }
}

impl Stream {
    pub(super) fn stdin() -> io::Result<Self> {
        #[cfg(unix)]
        return duplicate(io::stdin()).map(Self::File);
        #[cfg(not(unix))]
        Ok(Self::Stdin(io::stdin()))
    }

    /// Whether it is a regular file, whose end comes without waiting for another program.
    pub(super) fn is_file(&self) -> bool {
        matches!(self, Self::File(file) if file.metadata().is_ok_and(|it| it.is_file()))
    }

    /// Whether a read would return at once. A program that has written all its input gets a moment
    /// to close the pipe. One that has let that moment pass is waiting for answers, and gets no
    /// other.
    pub(super) fn is_ready(&self) -> bool {
        #[cfg(unix)]
        {
            use rustix::event::{PollFd, PollFlags, Timespec, poll};
            use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
            static MOMENT_NS: AtomicI32 = AtomicI32::new(10_000_000);
            let moment = Timespec { tv_sec: 0, tv_nsec: MOMENT_NS.load(Relaxed).into() };
            let Self::File(file) = self;
            let mut waiting = [PollFd::new(file, PollFlags::IN)];
            // macOS cannot poll a terminal, and says so with a flag of its own.
            let is_ready = poll(&mut waiting, Some(&moment)).is_ok()
                && waiting[0].revents().intersects(PollFlags::IN | PollFlags::HUP);
            if !is_ready {
                MOMENT_NS.store(0, Relaxed);
            }
            is_ready
        }
        #[cfg(not(unix))]
        false
    }
}

impl Read for &Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Stream::File(file) => (&*file).read(buffer),
            #[cfg(not(unix))]
            Stream::Stdin(stdin) => stdin.lock().read(buffer),
        }
    }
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
