//! The library's errors as Python exceptions, with remedies that name Python's functions.

use std::fmt::Display;
use std::path::Path;

use nimtab::grid::Measure;
use nimtab::{Error, ErrorKind, Remedy, TableName, Wanted};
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
    let worded = |names| match error.remedy().and_then(|remedy| in_words(&remedy, error, names)) {
        Some(remedy) => format!("{}\n{remedy}", error.message()),
        None => error.to_string(),
    };
    instance(class, worded(KEYWORDS), Some(worded(FLAGS)), error.path())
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

/// What the settings are called.
struct Names {
    tables: &'static str,
    memory: &'static str,
    unchecked: &'static str,
}

const KEYWORDS: &Names =
    &Names { tables: "tables=", memory: "memory=", unchecked: "pass check_resources=False" };
/// Those of `python -m nimtab.cluster`.
const FLAGS: &Names =
    &Names { tables: "--tables", memory: "--memory", unchecked: "add --no-resource-check" };

/// `None` where the library's advice must do.
fn in_words(remedy: &Remedy, error: &Error, names: &Names) -> Option<String> {
    let (advice, Names { tables, memory, .. }) = (error.advice().unwrap_or_default(), names);
    let unchecked = match error.kind() {
        ErrorKind::Resources => format!("; if there is enough after all, {}", names.unchecked),
        _ => String::new(),
    };
    Some(match remedy {
        Remedy::Generate(wanted) => format!("make one with {}", generate(wanted)?),
        Remedy::SeekPeriod(wanted) => format!("{advice}; look for one with {}", generate(wanted)?),
        Remedy::Finish(wanted) => format!("finish it with {}", generate(wanted)?),
        Remedy::Remake(wanted) => format!("make it again with {}", generate(wanted)?),
        Remedy::Upgrade(Some(wanted)) => {
            format!("upgrade nimtab; or, to replace the file, call {}", generate(wanted)?)
        }
        Remedy::NameFolder => format!("name the folder that holds the tables with {tables}"),
        Remedy::OtherFolder => format!("{advice}, or name another folder with {tables}{unchecked}"),
        Remedy::FolderOnDisk => {
            format!("free some memory, or use a folder on disk with {tables}{unchecked}")
        }
        Remedy::RaiseEffort => format!("{advice} with effort=N, which is 1 by default"),
        Remedy::FreeMemory => format!("{advice}{unchecked}"),
        Remedy::RaiseBound { least, plan, .. } => {
            let or =
                plan.as_ref().map(|_| ", or remove that folder to start again in smaller parts");
            format!("raise {memory} to at least {}MiB{}", least >> 20, or.unwrap_or_default())
        }
        // Python solves single parts only as the tasks of a cluster, after those that they need.
        Remedy::SolvePartFirst => "check that every worker sees the same folder".into(),
        _ => return None,
    })
}

/// The call that makes what is wanted. Python asks for one table at a time.
fn generate(Wanted { tables, folder, force, .. }: &Wanted) -> Option<String> {
    let more = if *force { ", force=True" } else { "" };
    let call = match tables.first()? {
        name @ (TableName::Brom { .. } | TableName::Grid { .. }) => {
            let (game, packed) = name.grid()?;
            let (ruleset, shape, rule, measure) =
                (game.ruleset(), game.shape(), game.rule(), game.measure());
            let start = if ruleset.is_brom() {
                "brom(".into()
            } else {
                format!("grid({}, ", quoted(&format!("{ruleset:#}"))?)
            };
            let options = [
                (rule != ruleset.usual_rule()).then(|| format!(", rule='{rule}'")),
                (measure != Measure::Outcome).then(|| format!(", measure='{measure}'")),
                packed.then(|| ", packed=True".into()),
            ];
            options
                .into_iter()
                .flatten()
                .fold(format!("{start}'{shape:#}'"), |call, option| call + &option)
        }
        TableName::Bowling { k, pins, .. } => {
            format!("heap('{}', up_to={pins}", nimtab::heap::Code::bowling(*k))
        }
        TableName::Octal { code, up_to, .. } => format!("heap('{code:#}', up_to={up_to}"),
        TableName::Quotient { code, up_to, .. } => {
            format!("heap('{code:#}', up_to={up_to}, rule='misere'")
        }
        _ => return None,
    };
    let folder = folder.to_str().map(|folder| if folder.is_empty() { "." } else { folder })?;
    Some(format!("nimtab.generate_{call}, tables={}{more})", quoted(folder)?))
}

fn quoted(text: &str) -> Option<String> {
    Python::attach(|py| PyString::new(py, text).repr().map(|it| it.to_string())).ok()
}
