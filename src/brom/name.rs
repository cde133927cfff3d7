//! The file names of solved boards.

use std::fmt;

use super::rule::Rule;
use super::shape::Shape;

const PACKED: &str = "-packed";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Name {
    pub(crate) shape: Shape,
    pub(crate) rule: Rule,
    pub(crate) packed: bool,
}

impl Name {
    /// What the names of all boards start with, before a hyphen.
    pub(crate) const FAMILY: &str = "brom";

    /// What takes the place of `.ntb` in the name of the folder that holds a table's parts.
    pub(crate) const PARTS_EXTENSION: &str = "parts";

    /// Reads exactly what `Display` prints.
    pub(crate) fn parse(file_name: &str) -> Option<Self> {
        let (shape, rule) =
            file_name.strip_prefix("brom-")?.strip_suffix(".ntb")?.split_once('-')?;
        let (rule, packed) = rule.strip_suffix(PACKED).map_or((rule, false), |rule| (rule, true));
        let name = Self { shape: shape.parse().ok()?, rule: rule.parse().ok()?, packed };
        (name.to_string() == file_name).then_some(name)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let encoding = if self.packed { PACKED } else { "" };
        write!(f, "{}-{:#}-{}{encoding}.ntb", Self::FAMILY, self.shape, self.rule)
    }
}
