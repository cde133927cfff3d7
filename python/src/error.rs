//! The library's errors as Python exceptions, with remedies that name Python's functions.

use std::fmt::Display;
use std::path::Path;

use nimtab::brom::Rule;
use nimtab::{Error, ErrorKind, Reason, TableName};
use pyo3::prelude::*;
use pyo3::types::PyString;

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
    let text = match remedy(error) {
        Some(remedy) => format!("{}\n{remedy}", error.message()),
        None => error.to_string(),
    };
    instance(class, text, error.path())
}

#[cold]
pub(crate) fn input_error(text: impl Display) -> PyErr {
    instance("InputError", text.to_string(), None)
}

/// The classes are written in Python, where each can also derive from a built-in exception.
fn instance(class: &str, text: String, path: Option<&Path>) -> PyErr {
    Python::attach(|py| {
        let made = || {
            let exception = py.import("nimtab._errors")?.getattr(class)?.call1((text,))?;
            exception.setattr("path", path)?;
            Ok(PyErr::from_value(exception))
        };
        made().unwrap_or_else(|failure: PyErr| failure)
    })
}

/// `None` where the library's advice says it all.
fn remedy(error: &Error) -> Option<String> {
    let advice = error.advice().unwrap_or_default();
    let unchecked = match error.kind() {
        ErrorKind::Resources => "; if there is enough after all, pass check_resources=False",
        _ => "",
    };
    let make = || generate(error.wanted().first()?, error.path()?, "");
    let again = |more| generate(error.wanted().first()?, error.path()?.parent()?, more);
    Some(match error.reason() {
        None if error.kind() == ErrorKind::MissingTable => format!("make one with {}", make()?),
        Some(Reason::NeedsPeriod) => format!("{advice}; look for one with {}", make()?),
        Some(Reason::Damaged) => format!("make it again with {}", again("")?),
        Some(Reason::Wrong) => format!("make it again with {}", again(", force=True")?),
        Some(Reason::Unsupported) => {
            format!("upgrade nimtab; or, to replace the file, call {}", again(", force=True")?)
        }
        Some(Reason::BadFolder) if error.kind() == ErrorKind::MissingTable => {
            format!("{advice} with tables=")
        }
        Some(Reason::BadFolder | Reason::DiskSpace) => {
            format!("{advice}, or name another folder with tables={unchecked}")
        }
        Some(Reason::FolderInMemory) => format!("{advice} with tables={unchecked}"),
        Some(Reason::Memory) => format!("{advice}{unchecked}"),
        Some(Reason::TooManyAtOnce) => format!("{advice} with threads=1{unchecked}"),
        Some(Reason::MemoryBound | Reason::OtherPlan) if error.kind() == ErrorKind::Resources => {
            advice.replace("the bound", "memory=")
        }
        Some(Reason::Unfinished) => format!("finish it with {}", again("")?),
        // Python solves single parts only as the tasks of a cluster, after those that they need.
        Some(Reason::MissingPart) => "check that every worker sees the same folder".into(),
        _ => return None,
    })
}

/// The call that makes `wanted` in `folder`.
fn generate(wanted: &TableName, folder: &Path, more: &str) -> Option<String> {
    let call = match wanted {
        TableName::Brom { shape, rule, packed, .. } => {
            let rule =
                if *rule == Rule::default() { "".into() } else { format!(", rule='{rule}'") };
            format!("brom('{shape:#}'{rule}{}", if *packed { ", packed=True" } else { "" })
        }
        TableName::Bowling { k, pins, .. } => {
            format!("octal('{}', up_to={pins}", nimtab::heap::Code::bowling(*k))
        }
        TableName::Octal { code, up_to, .. } => format!("octal('{code}', up_to={up_to}"),
        _ => return None,
    };
    let folder = folder.to_str().map(|folder| if folder.is_empty() { "." } else { folder })?;
    let quoted = Python::attach(|py| PyString::new(py, folder).repr().map(|it| it.to_string()));
    Some(format!("nimtab.generate_{call}, tables={}{more})", quoted.ok()?))
}
