//! Takes the place of `packed/` in a build without the `packed` feature.

use super::part::Part;
use super::workshop::{Generated, Workshop};
use crate::brom::{Name, WITH_PACKED};
use crate::error::{Error, Result};
use crate::job::Job;

fn refusal<T>() -> Result<T> {
    Err(Error::input("this build cannot make packed tables").remedy(WITH_PACKED))
}

pub(super) fn table(_: &Workshop<'_>, _: Name, _: &Job<'_>) -> Result<Generated> {
    refusal()
}

pub(super) fn plan(_: &Workshop<'_>, _: Name, _: &Job<'_>) -> Result<std::iter::Empty<Part>> {
    refusal()
}

pub(super) fn part(_: &Workshop<'_>, _: Name, _: &str, _: &Job<'_>) -> Result<Generated> {
    refusal()
}
