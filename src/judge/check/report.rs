//! What a check finds.

/// How a solution's output compares with the right one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The cases in the input.
    pub cases: u64,
    /// Those whose answer is wrong or missing.
    pub wrong: u64,
    /// The answers past the last case.
    pub surplus: u64,
    /// The first difference, or `None` if the output is right.
    pub first: Option<Difference>,
}

/// One answer that differs, in lines that are safe to print. Long ones are cut to the place that
/// matters.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The number of the case, from 1.
    pub case: u64,
    /// The position; nothing for an answer past the last case.
    pub input: Vec<String>,
    /// The right answer.
    pub expected: Vec<String>,
    /// The solution's answer; nothing if its output has ended.
    pub found: Vec<String>,
    /// What is wrong, in the game's terms.
    pub why: String,
}
