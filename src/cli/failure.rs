//! Why a command failed, how that is said, and its exit code.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use nimtab::ErrorKind;

use super::context::tell;
use super::signals;
use crate::text::printable;

pub(super) enum Failure {
    Usage(clap::Error),
    Library(nimtab::Error),
    /// Writing to standard output failed.
    Output(io::Error),
    /// Some tables are missing or bad.
    Tables(String),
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
    pub(super) fn report(self) -> ExitCode {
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
                    tell(error);
                    return ExitCode::from(signals::exit_code());
                }
                ErrorKind::MissingTable | ErrorKind::BadTable => (3, error.to_string()),
                _ => (1, error.to_string()),
            },
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Self::Output(error) => (1, format!("cannot write the output: {error}")),
            Self::Tables(message) => (3, message),
            Self::Other(message) => (1, message),
        };
        complain(message);
        ExitCode::from(code)
    }
}

/// Prints an error, with its remedy aligned beneath it.
pub(super) fn complain(message: impl Display) {
    tell(format_args!("error: {}", message.to_string().replace('\n', "\n       ")));
}
