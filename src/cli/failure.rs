//! Why a command failed, how that is said, and its exit code.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use nimtab::{Audience, ErrorKind};

use super::signals;
use super::streams::tell;
use nimtab::text::printable;

/// The exit code for a table that is missing, too short or damaged.
pub(super) const BAD_TABLE: u8 = 3;

/// How a command ends.
pub(super) type Done = Result<(), Failure>;

pub(super) enum Failure {
    Usage(clap::Error),
    Library(nimtab::Error),
    /// Writing to standard output failed.
    Output(io::Error),
    /// Some tables are missing or bad.
    Tables(String),
    /// A checked output is not the right one, and that has been said.
    Differs,
    Other(String),
}

impl From<nimtab::Error> for Failure {
    fn from(error: nimtab::Error) -> Self {
        Self::Library(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl Failure {
    /// Wrong usage that the parser of arguments cannot see by itself.
    pub(super) fn misuse(message: impl Display) -> Self {
        Self::Usage(clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, message))
    }

    /// `can_solve` tells whether the command takes `--solve`.
    pub(super) fn report(self, can_solve: bool) -> ExitCode {
        let (code, message) = match self {
            Self::Usage(misuse) => {
                // clap quotes arguments as they were typed.
                misuse
                    .render()
                    .to_string()
                    .split_terminator('\n')
                    .for_each(|line| tell(printable(line)));
                return ExitCode::from(2);
            }
            Self::Library(error) => match error.kind() {
                ErrorKind::Io(io::ErrorKind::BrokenPipe) => return ExitCode::SUCCESS,
                ErrorKind::Interrupted => {
                    tell(worded(&error));
                    signals::end_if_signalled(true);
                    return ExitCode::FAILURE;
                }
                ErrorKind::MissingTable | ErrorKind::BadTable => {
                    (BAD_TABLE, error.worded(Audience::Shell { can_solve }))
                }
                _ => (1, worded(&error)),
            },
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Self::Output(error) => (1, format!("cannot write the output: {error}")),
            Self::Tables(message) => (BAD_TABLE, message),
            Self::Differs => return ExitCode::from(4),
            Self::Other(message) => (1, message),
        };
        complain(message);
        ExitCode::from(code)
    }
}

/// The cause of an error, and on a second line its remedy in the terms of this program.
pub(super) fn worded(error: &nimtab::Error) -> String {
    error.worded(Audience::Shell { can_solve: false })
}

/// Prints an error, with its remedy aligned beneath it.
pub(super) fn complain(message: impl Display) {
    tell(format_args!("error: {}", message.to_string().replace('\n', "\n       ")));
}
