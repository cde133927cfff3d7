//! The library's errors as Python exceptions, with remedies that name Python's functions.

use std::fmt::Display;
use std::path::Path;

use nimtab::{Audience, Error, ErrorKind, Remedy};
use pyo3::prelude::*;

/// Turns the library's result into Python's.
pub(crate) trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for nimtab::Result<T> {
    #[inline]
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| exception(&error))
    }
}

#[cold]
pub(crate) fn exception(error: &Error) -> PyErr {
    let class = match error.kind() {
        ErrorKind::Input => "InputError",
        ErrorKind::MissingTable => "MissingTableError",
        ErrorKind::BadTable => "BadTableError",
        ErrorKind::Resources => "ResourceError",
        ErrorKind::Io(_) => "FileError",
        _ => "Error",
    };
    // `python -m nimtab.cluster` has the program's flags, but solves no part by itself.
    let for_shell = (!matches!(error.remedy(), Some(Remedy::SolvePartFirst)))
        .then(|| error.worded(Audience::Shell { can_solve: false }));
    instance(class, error.worded(Audience::Python), for_shell, error.path())
}

#[cold]
pub(crate) fn input_error(text: impl Display) -> PyErr {
    instance("InputError", text.to_string(), None, None)
}

/// The classes are written in Python, where each can also derive from a built-in exception.
fn instance(class: &str, text: String, for_shell: Option<String>, path: Option<&Path>) -> PyErr {
    Python::attach(|py| {
        let made = || {
            let exception = py.import("nimtab._errors")?.getattr(class)?.call1((text,))?;
            exception.setattr("path", path)?;
            exception.setattr("_for_shell", for_shell)?;
            Ok(PyErr::from_value(exception))
        };
        made().unwrap_or_else(|failure: PyErr| failure)
    })
}
