//! The table of a function: making one, its file and its name, and looking values up.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::moves::written;
use super::rules::Function;
use super::searched::Searched;
use super::solve::Solver;
use super::up_to::UpTo;
use super::{MOST_PARAMETERS, prove};
use crate::error::{Error, ErrorKind, Result};
use crate::games::heap::{Values, Width};
use crate::games::naming::digest;
use crate::search::{Bounds, Meter};
use crate::system::job::Job;
use crate::table::{Origin, Reader, Subject};

/// The search may hold so many bytes for each heap of a table, since it may have to meet them all.
const SEARCH_BYTES_A_HEAP: u64 = 128;
/// A value has 31 bits, and so has the xor of several.
pub(super) const LARGEST_VALUE: u32 = u32::MAX >> 1;

#[derive(Serialize, Deserialize)]
struct Header {
    /// Bytes a value.
    width: u32,
    /// A bound for each parameter, and then zeros.
    up_to: [u32; MOST_PARAMETERS],
    /// The function's plain form.
    function: String,
}

impl Subject for Header {
    const KIND: u32 = 14;
}

/// The Grundy values of all heaps of a [`Function`] within some bounds. Clones are cheap, and
/// threads can share it.
#[derive(Clone, Debug)]
pub struct Table {
    function: Function,
    up_to: UpTo,
    width: Width,
    reader: Arc<Reader>,
}

impl Table {
    /// Computes the value of each heap within `up_to`, and writes nothing.
    ///
    /// # Errors
    ///
    /// [`Input`](ErrorKind::Input) if the function fails at one of those heaps, or play can go
    /// round in a cycle. If the search for heaps outside the table takes more memory than the job's
    /// [effort](Job::effort) allows, the reason is [`GaveUp`](crate::Reason::GaveUp).
    pub fn solve(function: &Function, up_to: &UpTo, job: &Job<'_>) -> Result<Self> {
        Self::solve_within(function, up_to, u64::MAX, job)
    }

    /// As [`solve`](Self::solve), but gives up after so many steps.
    pub(crate) fn solve_within(
        function: &Function,
        up_to: &UpTo,
        steps: u64,
        job: &Job<'_>,
    ) -> Result<Self> {
        let up_to = up_to.of(function)?;
        let (values, width) = solved(function, &up_to, steps, job)?;
        let reader =
            Reader::solved(&header(function, &up_to, width), width.hold(&values, values.len())?)?;
        Ok(Self { function: function.clone(), up_to, width, reader: Arc::new(reader) })
    }

    /// Solves the table, and writes it to `path`. `up_to` has a bound for each parameter.
    pub(crate) fn make(
        function: &Function,
        up_to: &UpTo,
        path: &Path,
        job: &Job<'_>,
    ) -> Result<()> {
        let (values, width) = solved(function, up_to, u64::MAX, job)?;
        width.write(&values, values.len(), path)?.finish(&header(function, up_to, width))
    }

    /// The table whose whole file is `bytes`, as from `include_bytes!`. Nothing is copied.
    pub fn from_bytes(bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self> {
        let reader = Arc::new(Reader::in_memory(Arc::new(bytes.into()), Origin::Memory)?);
        Self::open(&reader)?.ok_or_else(|| reader.origin.wrong("it is no table of a function"))
    }

    /// The table in `reader`, or `None` if that holds another kind. This reads the function, but
    /// does not run it.
    pub(crate) fn open(reader: &Arc<Reader>) -> Result<Option<Self>> {
        let Some(header) = reader.subject::<Header>() else { return Ok(None) };
        let read = || {
            let function = Function::read(&header.function)
                .ok()
                .filter(|it| it.to_string() == header.function)?;
            let up_to = UpTo::new(&header.up_to[..function.width()]).ok()?.of(&function).ok()?;
            Some((function, up_to, Width::of_bytes(header.width)?))
        };
        let (function, up_to, width) = read()
            .ok_or_else(|| reader.origin.wrong("its header describes no table of a function"))?;
        if width.payload_len(up_to.count()) != reader.payload_len() {
            return Err(reader.origin.wrong("its header and its payload differ in length"));
        }
        let table =
            Self { function: function.recognised(), up_to, width, reader: Arc::clone(reader) };
        reader.origin.expect_name(&table.name().to_string()).map(|()| Some(table))
    }

    /// The same table with `function`, which is equal to its own, so that errors show the text that
    /// the user wrote.
    pub(crate) fn asked_as(self, function: &Function) -> Result<Self> {
        if self.function != *function {
            return Err(self.reader.origin.wrong("it is the table of another function"));
        }
        Ok(Self { function: function.clone(), ..self })
    }

    /// The bytes of its file, which [`from_bytes`](Self::from_bytes) takes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.reader.to_bytes()
    }

    /// The function whose values the table holds.
    pub fn function(&self) -> &Function {
        &self.function
    }

    /// The largest value of each parameter that the table holds.
    pub fn up_to(&self) -> &UpTo {
        &self.up_to
    }

    /// The table's file, or `None` for a table that is held in memory.
    pub fn path(&self) -> Option<&Path> {
        self.reader.origin.path()
    }

    /// The Grundy value of a position: the xor over its heaps, which must all lie within the table.
    pub fn value(&self, numbers: &[u64]) -> Result<u32> {
        self.function
            .heaps(numbers)?
            .try_fold(0, |xor, heap| Ok(xor ^ self.get(heap)?.ok_or_else(|| self.lacks(heap))?))
    }

    /// Fills `out` with the values of the heap `first` and of those that follow it [in
    /// order](UpTo).
    pub fn values(&self, first: &[u64], out: &mut [u32]) -> Result<()> {
        let start = self.up_to.index(first).filter(|_| first.len() == self.function.width());
        match start.filter(|&start| (start + out.len()) as u64 <= self.up_to.count()) {
            _ if out.is_empty() => Ok(()),
            Some(start) => self.width.read(&self.reader, start, out),
            None => Err(self.lacks(first)),
        }
    }

    /// The value of `heap`, unless it lies outside.
    #[inline]
    pub(super) fn get(&self, heap: &[u64]) -> Result<Option<u32>> {
        let (Some(index), mut value) = (self.up_to.index(heap), [0]) else { return Ok(None) };
        self.width.read(&self.reader, index, &mut value)?;
        if value[0] > LARGEST_VALUE {
            return Err(self.reader.origin.wrong(format_args!(
                "the heap {} cannot have the value {}",
                written(heap),
                value[0]
            )));
        }
        Ok(Some(value[0]))
    }

    #[cold]
    fn lacks(&self, heap: &[u64]) -> Error {
        let cause = format!(
            "{} reaches only to {}, and not far enough for {}",
            self.reader.origin,
            self.up_to,
            written(heap)
        );
        Error::new(ErrorKind::MissingTable, cause).advise("ask the catalog for a larger table")
    }

    /// Checks every checksum, and then every value against the function, by code that shares only
    /// the parser with the solver.
    ///
    /// # Errors
    ///
    /// [`BadTable`](ErrorKind::BadTable) names a damaged page or a wrong value.
    pub fn prove(&self, job: &Job<'_>) -> Result<()> {
        self.reader.check_all(job)?;
        self.reader.expect_header(&header(&self.function, &self.up_to, self.width))?;
        let count = self.up_to.count() as usize;
        crate::system::expect_room(
            4 * count as u64,
            format_args!("the proof of {}", self.reader.origin),
        )?;
        let mut values = vec![0; count];
        self.width.read(&self.reader, 0, &mut values)?;
        prove::prove(
            &self.function.program.source.lambda,
            self.up_to.bounds(),
            &values,
            &self.reader.origin,
            job,
        )?;
        if self.width != Width::least_for(&values, count)? {
            return Err(self
                .reader
                .origin
                .wrong("its values are stored in more bytes than they need"));
        }
        Ok(())
    }

    pub(crate) fn reader(&self) -> &Arc<Reader> {
        &self.reader
    }

    pub(crate) fn name(&self) -> Name {
        Name::of(&self.function, self.up_to.clone())
    }
}

fn header(function: &Function, up_to: &UpTo, width: Width) -> Header {
    let mut bounds = [0; MOST_PARAMETERS];
    bounds[..function.width()].copy_from_slice(up_to.bounds());
    Header { width: width.bytes(), up_to: bounds, function: function.to_string() }
}

fn solved(
    function: &Function,
    up_to: &UpTo,
    steps: u64,
    job: &Job<'_>,
) -> Result<(Vec<u32>, Width)> {
    let label = Name::of(function, up_to.clone()).to_string();
    let bytes = job.memory.unwrap_or(Bounds::of(job).bytes + SEARCH_BYTES_A_HEAP * up_to.count());
    let (mut solver, mut meter) =
        (Solver::new(up_to.clone()), Meter::new(Bounds { steps, bytes }, job, None));
    solver.fill(function, &mut Searched::default(), &label, &mut meter)?;
    let values = solver.into_values();
    Width::least_for(&values, values.count()).map(|width| (values, width))
}

/// The file name of a function's table, like `function-<digest>-300x20.ntb`. The function's text is
/// in it only as a digest, so that no character of it can mean anything to a file system or a
/// shell.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    /// The name up to its last hyphen.
    family: String,
    pub(crate) up_to: UpTo,
    /// A name that was read from a folder does not tell the function.
    pub(crate) function: Option<Function>,
}

impl Name {
    pub(crate) fn of(function: &Function, up_to: UpTo) -> Self {
        Self { family: Self::family_of(function), up_to, function: Some(function.clone()) }
    }

    /// What the names of all tables of `function` start with.
    pub(crate) fn family_of(function: &Function) -> String {
        format!("function-{}", digest(function.to_string().as_bytes()))
    }

    pub(crate) fn family(&self) -> &str {
        &self.family
    }

    /// Reads exactly what `Display` prints.
    pub(crate) fn parse(file_name: &str) -> Option<Self> {
        let (family, up_to) = file_name.strip_suffix(".ntb")?.rsplit_once('-')?;
        let digest = family.strip_prefix("function-")?;
        let name = Self { family: family.into(), up_to: up_to.parse().ok()?, function: None };
        (digest.bytes().all(|it| it.is_ascii_hexdigit()) && name.to_string() == file_name)
            .then_some(name)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}.ntb", self.family, self.up_to)
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Name {}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        (&self.family, &self.up_to).cmp(&(&other.family, &other.up_to))
    }
}
