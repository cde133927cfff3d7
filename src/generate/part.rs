//! A part of a packed board, as a batch system sees it.

/// One of the pieces of work that [`Generator::plan`](super::Generator::plan) lists.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// What [`Generator::part`](super::Generator::part) takes. It has letters, digits and a hyphen.
    pub id: String,
    /// The IDs of the parts that must be finished first.
    pub needs: Vec<String>,
    /// Whether it is finished.
    pub done: bool,
}
