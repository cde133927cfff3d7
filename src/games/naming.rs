//! What games are called: the name that was typed, the names that it may misspell, and digests.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use sha2::{Digest, Sha256};

/// A word is taken for a misspelt name from this similarity on, which clap uses for commands too.
const LEAST_SIMILARITY: f64 = 0.7;

/// The name that `word` may be a misspelling of.
pub(super) fn nearest<'a>(word: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let rated = names.into_iter().map(|name| (strsim::jaro_winkler(word, name), name));
    let (similarity, name) = rated.max_by(|one, other| one.0.total_cmp(&other.0))?;
    (similarity > LEAST_SIMILARITY).then_some(name)
}

/// What stands in a file's name for rules that are too long: the first half of their SHA-256, in
/// hexadecimal.
pub(super) fn digest(rules: &[u8]) -> String {
    Sha256::digest(rules)[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The definition of some rules, with the name that they were asked for by. Two are compared by
/// their definitions alone, so `kayles` equals `0.77`.
#[derive(Clone, Debug)]
pub(super) struct Named<D> {
    pub(super) definition: D,
    pub(super) name: Option<Arc<str>>,
}

impl<D: PartialEq> PartialEq for Named<D> {
    fn eq(&self, other: &Self) -> bool {
        self.definition == other.definition
    }
}

impl<D: Eq> Eq for Named<D> {}

impl<D: Ord> PartialOrd for Named<D> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<D: Ord> Ord for Named<D> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.definition.cmp(&other.definition)
    }
}

impl<D: Hash> Hash for Named<D> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.definition.hash(state);
    }
}
