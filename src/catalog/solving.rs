//! How much a catalog may solve in memory where no table answers.

use crate::system::job::Job;

/// How much a [`Catalog`](super::Catalog) may solve in memory where no table answers.
///
/// A question is *small* if it takes about a second at most. That goes by a count of steps, so it
/// is the same on every machine. The job gives the threads, hears of the progress, and may [bound
/// the memory](Job::memory).
#[derive(Clone, Copy, Debug)]
pub struct Solving<'a> {
    pub(super) scope: Scope,
    /// Whether it may solve although the user has named a folder as the only source.
    pub(super) is_forced: bool,
    /// Whether a position past the end of a misère quotient may be searched.
    pub(super) may_search: bool,
    pub(super) is_ahead: bool,
    pub(super) with_moves: bool,
    pub(super) job: Job<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scope {
    Nothing,
    Small,
    Large,
}

impl<'a> Solving<'a> {
    /// Solves nothing, so that only stored tables and formulas answer.
    pub fn never() -> Self {
        Self { scope: Scope::Nothing, may_search: false, ..Self::small(Job::alone()) }
    }

    /// Solves small questions, unless the user has [named a folder](super::Catalog::for_user).
    pub fn small(job: Job<'a>) -> Self {
        Self {
            scope: Scope::Small,
            is_forced: false,
            may_search: true,
            is_ahead: false,
            with_moves: false,
            job,
        }
    }

    /// Solves any question that fits in memory, however long that takes, unless the user has named
    /// a folder.
    pub fn large(job: Job<'a>) -> Self {
        Self { scope: Scope::Large, ..Self::small(job) }
    }

    /// Solves any question that fits in memory, however long that takes, and even if the user has
    /// named a folder.
    pub fn always(job: Job<'a>) -> Self {
        Self { is_forced: true, ..Self::large(job) }
    }

    /// Expects more questions like the first, and so solves further than that needs: the whole of a
    /// small board, or somewhat larger heaps.
    #[must_use]
    pub fn ahead(self) -> Self {
        Self { is_ahead: true, ..self }
    }

    /// Expects questions about every move of a board or a graph, as for an analysis. A search then
    /// decides those at once, while the job still hears of its progress.
    #[must_use]
    pub fn with_moves(self) -> Self {
        Self { with_moves: true, ..self }
    }

    pub(crate) fn job(&self) -> &Job<'a> {
        &self.job
    }

    /// Keeps these settings, but solves nothing larger than a small question.
    #[must_use]
    pub fn only_small(self) -> Self {
        Self { scope: self.scope.min(Scope::Small), ..self }
    }
}
