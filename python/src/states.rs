//! The search of a game whose moves a Python function lists.
//!
//! Python gives each state a number, and the library searches those. It does so on the calling
//! thread, which is where Python raises `KeyboardInterrupt` and where the user's function expects
//! to run.

use std::cell::RefCell;
use std::fmt;

use nimtab::{Error, Oracle, Outcome, Rule, Rules, Search};
use pyo3::prelude::*;

use crate::error::OrRaise;
use crate::job::Job;

thread_local! {
    /// What Python has raised in the search that this thread is running.
    static RAISED: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

/// The numbers of some states, which are played side by side.
type Sum = Vec<u32>;

/// The rules of numbered states.
struct Numbered {
    /// Gives an iterator of the sums that the moves from one state leave.
    options: Py<PyAny>,
    /// Gives the text of a sum, for an error.
    describe: Py<PyAny>,
}

/// A move, as the sum that it leaves. With none, it stands for an exception that listing the moves
/// has raised.
#[derive(Clone, Debug, PartialEq)]
struct Leaves(Option<Sum>);

impl fmt::Display for Leaves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.0)
    }
}

impl Rules for Numbered {
    type Position = Sum;
    type Move = Leaves;

    fn read_position(&self, _: &str) -> nimtab::Result<Sum> {
        Err(Error::input("a state of Python's has no text"))
    }

    fn write_position(&self, sum: &Sum) -> String {
        Python::attach(|py| self.describe.call1(py, (sum,))?.extract(py))
            .unwrap_or_else(|_| "a state".into())
    }

    fn moves<'a>(&'a self, sum: &'a Sum) -> impl Iterator<Item = Leaves> + 'a {
        (0..sum.len()).flat_map(move |index| {
            let mut options = None::<Py<PyAny>>;
            let mut next = move |py: Python<'_>| {
                let options = match &mut options {
                    Some(options) => options,
                    none => none.insert(self.options.call1(py, (sum[index],))?),
                };
                options
                    .bind(py)
                    .try_iter()?
                    .next()
                    .map(|option| option?.extract::<Sum>())
                    .transpose()
            };
            std::iter::from_fn(move || match Python::attach(&mut next) {
                Ok(option) => {
                    option.map(|it| Leaves(Some([&sum[..index], &it, &sum[index + 1..]].concat())))
                }
                Err(raised) => {
                    RAISED.set(Some(raised));
                    Some(Leaves(None))
                }
            })
        })
    }

    fn after(&self, _: &Sum, Leaves(left): &Leaves) -> nimtab::Result<Sum> {
        left.clone().ok_or_else(|| Error::input("the function has raised an exception"))
    }

    fn components<'a>(&'a self, sum: &'a Sum) -> impl Iterator<Item = Sum> + 'a {
        sum.iter().map(|&state| vec![state])
    }
}

/// The search of numbered states, with all that it has found.
#[pyclass(frozen, module = "nimtab._native")]
pub(crate) struct States {
    search: Search<Numbered>,
    rule: Rule,
}

#[pymethods]
impl States {
    #[new]
    fn new(options: Py<PyAny>, describe: Py<PyAny>, rule: &str, job: &Job) -> PyResult<Self> {
        let rule = rule.parse().or_raise()?;
        Ok(Self {
            search: Search::new(Numbered { options, describe }, rule).within(&job.settings()),
            rule,
        })
    }

    #[getter]
    fn rule(&self) -> String {
        self.rule.to_string()
    }

    fn is_winning(&self, sum: Sum) -> PyResult<bool> {
        Ok(or_raised(self.search.outcome(&sum))? == Outcome::Winning)
    }

    /// It is `None` under the misère rule.
    fn grundy(&self, sum: Sum) -> PyResult<Option<u64>> {
        or_raised(self.search.worth(&sum))
    }
}

/// The answer, or else Python's own exception if that has ended the search.
fn or_raised<T>(answer: nimtab::Result<T>) -> PyResult<T> {
    RAISED.take().map_or_else(|| answer.or_raise(), Err)
}
