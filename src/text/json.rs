//! Helpers for writing JSON, such as a number that becomes a string where JavaScript would round
//! it.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;

use super::MOST_EXACT;
use crate::error::{Error, Result};

/// Writes JSON on one line.
pub(crate) fn write_json(out: impl Write, value: &impl Serialize) -> Result<()> {
    serde_json::to_writer(out, value).map_err(|error| unwritten(error.into()))
}

/// The error for a failure to write an answer.
pub(crate) fn unwritten(error: io::Error) -> Error {
    Error::io("write the answers", error)
}

/// A value that goes into JSON as the string that it prints.
pub(crate) struct Printed<T>(pub(crate) T);

impl<T: Display> Serialize for Printed<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

/// A number for JSON. Past 2^53 it goes as a string, since JavaScript and jq would round it.
pub(crate) struct Exact(pub(crate) u64);

impl Serialize for Exact {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            number @ ..=MOST_EXACT => serializer.serialize_u64(number),
            number => serializer.collect_str(&number),
        }
    }
}
