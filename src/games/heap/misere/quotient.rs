//! A misère quotient as a table: its file, and what it tells of heaps.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::monoid::{Element, Monoid};
use super::solve::{Bounds, Solver};
use crate::error::{Error, ErrorKind, Result};
use crate::games::heap::code::Code;
use crate::games::heap::file_name::Name;
use crate::games::heap::period::Period;
use crate::games::heap::prove::{Claimed, prove_quotient};
use crate::games::heap::solve::MAX_UP_TO;
use crate::games::heap::strategy::Strategy;
use crate::system::arena::Arena;
use crate::system::expect_room;
use crate::system::job::Job;
use crate::table::{Reader, Subject, Writer};
use crate::text::grouped;

/// The name of a quotient's file, which is that of the game's longest sequence with a word before
/// it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct QuotientName(pub(crate) Name);

impl QuotientName {
    pub(crate) fn family(code: &Code) -> String {
        format!("misere-{}", Name { code: code.clone(), up_to: MAX_UP_TO }.family())
    }

    pub(crate) fn parse(file_name: &str) -> Option<Self> {
        let (family, _) = file_name.strip_prefix("misere-")?.rsplit_once('-')?;
        let code = Name::parse(&format!("{family}-{MAX_UP_TO}{}", Name::ENDING))?.code;
        Some(Self(Name { code, up_to: Name::length_in(file_name, Name::ENDING)? }))
    }
}

impl fmt::Display for QuotientName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}{}", Self::family(&self.0.code), self.0.up_to, Name::ENDING)
    }
}

#[derive(Serialize, Deserialize)]
struct Header {
    order: u32,
    up_to: u32,
    /// 0 where none is proved.
    period: u32,
    period_from: u32,
    /// The plain form of the game.
    rules: String,
}

impl Subject for Header {
    const KIND: u32 = 13;
}

/// The misère quotient of a game's heaps up to some size: a finite commutative monoid, some of
/// whose *elements* are losing, and an element for each heap. A position is losing when the product
/// of its heaps' elements is.
///
/// Elements are numbered from 0, which is the identity. Clones are cheap, and threads can share it.
/// A [`Solution`](crate::games::heap::Solution) plays by it.
///
/// ```
/// use nimtab::heap::Quotient;
///
/// let kayles = Quotient::solve(&"kayles".parse()?, 1000, &nimtab::Job::default())?;
/// assert_eq!((kayles.order(), kayles.period().map(|period| period.length)), (40, Some(12)));
/// assert!(kayles.is_losing(kayles.element(&[9])?) && !kayles.is_losing(kayles.element(&[9, 5, 5])?));
/// # Ok::<(), nimtab::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Quotient {
    reader: Arc<Reader>,
    name: Name,
    period: Option<Period>,
    /// With a period, its heaps end with the first round of that.
    pub(super) monoid: Arc<Monoid>,
}

impl Quotient {
    /// Finds the quotient of the heaps 0 to `up_to`, or until a period is proved, and writes
    /// nothing.
    ///
    /// # Errors
    ///
    /// [`GaveUp`](crate::Reason::GaveUp) if some heap takes more than the job's
    /// [effort](Job::effort), as it does if the quotient is infinite. [`Input`](ErrorKind::Input)
    /// for a [subtraction game](Code::is_subtraction).
    pub fn solve(code: &Code, up_to: u32, job: &Job<'_>) -> Result<Self> {
        let quotient = Self::solve_within(code, up_to, Bounds::of(job), job)?;
        if quotient.up_to() < up_to { Err(quotient.gave_up()) } else { Ok(quotient) }
    }

    /// As far as it gets within `bounds`.
    pub(crate) fn solve_within(
        code: &Code,
        up_to: u32,
        bounds: Bounds,
        job: &Job<'_>,
    ) -> Result<Self> {
        let table = Self::name_for(code, up_to)?.to_string();
        let mut solver = Solver::new(code, up_to, bounds, &table, job);
        let reach = if solver.run()? { up_to } else { solver.reach() };
        Self::of(code, reach, &solver)
    }

    /// Fails unless there can be such a table.
    pub(crate) fn name_for(code: &Code, up_to: u32) -> Result<QuotientName> {
        if code.is_subtraction() || up_to > MAX_UP_TO {
            return Err(Error::input(format!(
                "no table holds a quotient of {} up to {}",
                code.name(),
                grouped(up_to)
            ))
            .advise(format!(
                "a subtraction game needs only its Grundy values, and no table passes {}",
                grouped(MAX_UP_TO)
            )));
        }
        Ok(QuotientName(Name { code: code.clone(), up_to }))
    }

    /// What `solver` has found, as a table that reaches `up_to`.
    pub(crate) fn of(code: &Code, up_to: u32, solver: &Solver<'_>) -> Result<Self> {
        Self::holding(code, up_to, solver.monoid.clone())
    }

    fn holding(code: &Code, up_to: u32, mut monoid: Monoid) -> Result<Self> {
        let period = Period::proved_by(&monoid.heaps, code);
        monoid.heaps.truncate(period.map_or(usize::MAX, |period| period.telling_values() as usize));
        let flags = Vec::from_iter(monoid.losing.iter().map(|&it| Element::from(it)));
        let numbers = || [&monoid.heaps, &flags, &monoid.products].into_iter().flatten();
        let mut payload = Arena::new(2 * numbers().count() as u64)?;
        payload
            .bytes()
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(numbers())
            .for_each(|(bytes, it)| *bytes = it.to_le_bytes());
        let name = Name { code: code.clone(), up_to };
        let reader = Arc::new(Reader::solved(&header(&name, period, &monoid), payload)?);
        Ok(Self { reader, name, period, monoid: Arc::new(monoid) })
    }

    /// The failure of a run that got no further than this table.
    pub(crate) fn gave_up(&self) -> Error {
        let (game, next) = (self.code().name(), grouped(self.up_to() + 1));
        Error::new(
            ErrorKind::Resources,
            format!(
                "gave up on the misère quotient of {game} at heap {next}, where it may be infinite"
            ),
        )
        .gave_up("ask for fewer heaps, or allow more effort")
    }

    pub(crate) fn save(&self, path: &Path) -> Result<()> {
        let mut writer = Writer::create(path)?;
        self.reader.with_payload(&Job::default(), |payload| writer.put(0, payload))?;
        writer.finish(&header(&self.name, self.period, &self.monoid))
    }

    /// Lets `solver` go on from this table, as far as that reaches towards `up_to`, if it is right.
    pub(crate) fn offer(&self, solver: &mut Solver<'_>, up_to: u32) -> Result<()> {
        match solver.adopt(self.monoid_to(up_to)?)? {
            true => Ok(()),
            false => Err(self.reader.origin.wrong("it gives some position the wrong outcome")),
        }
    }

    /// The table in `reader`, or `None` if that holds another kind. It reads and checks all of it.
    pub(crate) fn open(reader: &Arc<Reader>) -> Result<Option<Self>> {
        let Some(Header { order, up_to, period, period_from, rules }) = reader.subject() else {
            return Ok(None);
        };
        let wrong = |cause| Err(reader.origin.wrong(cause));
        let name = Code::from_stored(&rules).and_then(|code| Self::name_for(&code, up_to).ok());
        let Some(QuotientName(name)) = name.filter(|_| (1..=Element::MAX.into()).contains(&order))
        else {
            return wrong("its header describes no quotient");
        };
        let period = (period > 0).then_some(Period { length: period, from: period_from });
        if period.map_or(period_from > 0, |it| {
            it.proof_end(&name.code).is_none_or(|end| end > up_to.into())
        }) {
            return wrong("it states a period that its heaps cannot prove");
        }
        let (stored, order) =
            (u64::from(period.map_or(up_to + 1, Period::telling_values)), u64::from(order));
        if 2 * (stored + order + order * order) != reader.payload_len() {
            return wrong("its header and its payload differ in length");
        }
        reader.origin.expect_name(&QuotientName(name.clone()).to_string())?;
        expect_room(reader.payload_len(), &reader.origin)?;
        let mut parts =
            [stored, order, order * order].map(|count| Vec::with_capacity(count as usize));
        let mut start = 0;
        for (part, count) in parts.iter_mut().zip([stored, order, order * order]) {
            let range = start..start + 2 * count as usize;
            start = range.end;
            reader.read_once(range, |piece| {
                part.extend(piece.as_chunks().0.iter().map(|&it| Element::from_le_bytes(it)))
            })?;
        }
        let [heaps, flags, products] = parts;
        if heaps.iter().chain(&products).any(|&it| u64::from(it) >= order)
            || flags.iter().any(|&it| it > 1)
        {
            return wrong("it has a number that is no element");
        }
        if flags[0] == 1 {
            return wrong("it calls a position with no move losing, as the normal rule does");
        }
        let monoid =
            Arc::new(Monoid { products, losing: flags.iter().map(|&it| it == 1).collect(), heaps });
        Ok(Some(Self { reader: Arc::clone(reader), name, period, monoid }))
    }

    /// The same table under the [name](Code::name) of `code`, which is its game.
    pub(crate) fn asked_as(mut self, code: &Code) -> Self {
        self.name.code = code.clone();
        self
    }

    pub(crate) fn name(&self) -> QuotientName {
        QuotientName(self.name.clone())
    }

    pub(crate) fn reader(&self) -> &Arc<Reader> {
        &self.reader
    }

    /// The rules of the game that it decides.
    pub fn code(&self) -> &Code {
        &self.name.code
    }

    /// The last heap that the table was made for.
    pub fn up_to(&self) -> u32 {
        self.name.up_to
    }

    /// The proved period of the heaps' elements, with which it reaches any heap.
    pub fn period(&self) -> Option<Period> {
        self.period
    }

    /// Whether it has an element for `heap`.
    pub fn reaches(&self, heap: u64) -> bool {
        heap <= self.up_to().into() || self.period.is_some()
    }

    /// The number of its elements.
    pub fn order(&self) -> usize {
        self.monoid.order()
    }

    /// The number of its elements that are losing.
    pub fn losing_elements(&self) -> usize {
        self.monoid.losing.iter().filter(|&&is_losing| is_losing).count()
    }

    /// The element of a position: the product of its heaps' elements.
    pub fn element(&self, heaps: &[u64]) -> Result<u16> {
        heaps.iter().try_fold(0, |product, &heap| {
            if !self.reaches(heap) {
                let (table, last) = (&self.reader.origin, grouped(self.up_to()));
                return Err(Error::new(
                    ErrorKind::MissingTable,
                    format!("{table} reaches only to {last}"),
                )
                .advise("ask the catalog for a longer table"));
            }
            Ok(self.monoid.times(product, self.strategy().grundy(&[heap])? as Element))
        })
    }

    /// Whether the positions that have this element are losing. It is `false` for a number that is
    /// no element.
    pub fn is_losing(&self, element: u16) -> bool {
        self.monoid.losing.get(usize::from(element)) == Some(&true)
    }

    /// The product of two of its elements.
    #[inline]
    pub(crate) fn times(&self, one: u16, other: u16) -> u16 {
        self.monoid.times(one, other)
    }

    /// The heaps' elements, in the place of Grundy values.
    pub(in crate::games::heap) fn strategy(&self) -> Strategy<'_, Vec<u16>> {
        Strategy::new(&self.monoid.heaps, self.period)
    }

    /// Each heap at which the quotient grows, with its new order.
    pub fn orders(&self) -> Result<Vec<(u32, usize)>> {
        self.expect_monoid()?;
        let listing = self.monoid.listing(self.monoid.heaps.len() - 1);
        let mut orders = Vec::from_iter(listing.least.iter().map(|&(heap, _)| (heap, 0)));
        orders.dedup();
        orders
            .iter_mut()
            .for_each(|(heap, order)| *order = self.monoid.restricted(*heap as usize).order());
        // An element may be new in the whole quotient, and yet like an old one among the heaps so
        // far.
        orders.dedup_by_key(|&mut (_, order)| order);
        Ok(orders.split_off(1))
    }

    /// The quotient of the heaps up to `last`, which it must reach. It may have fewer elements.
    pub fn restricted(&self, last: u32) -> Result<Self> {
        self.element(&[last.into()])?;
        Self::holding(self.code(), last, self.monoid_to(last)?)
    }

    fn monoid_to(&self, last: u32) -> Result<Monoid> {
        self.expect_monoid()?;
        let all = self.unrolled()?;
        Ok(all.restricted((all.heaps.len() - 1).min(last as usize)))
    }

    /// Products that are no monoid's could not be restricted to fewer heaps.
    fn expect_monoid(&self) -> Result<()> {
        let flaw = self.claim(&self.monoid).flaw_as_a_monoid(&|_| Ok(()))?;
        flaw.map_or(Ok(()), |flaw| Err(self.reader.origin.wrong(flaw)))
    }

    fn claim<'a>(&'a self, Monoid { products, losing, heaps }: &'a Monoid) -> Claimed<'a> {
        Claimed { code: self.code(), products, losing, heaps, period: self.period }
    }

    /// With a period, all heaps that its proof reads.
    fn unrolled(&self) -> Result<Monoid> {
        let last = self
            .period
            .and_then(|period| period.proof_end(self.code()))
            .unwrap_or(self.up_to().into());
        expect_room(self.reader.payload_len() + 2 * last, &self.reader.origin)?;
        let heaps = (0..=last).map(|heap| self.element(&[heap])).collect::<Result<_>>()?;
        Ok(Monoid { heaps, ..Monoid::clone(&self.monoid) })
    }

    /// Checks every checksum, and then by code that shares no walk with the solver: that it is a
    /// commutative monoid, that it is reduced, that it decides every sum of its heaps rightly, and
    /// its period.
    ///
    /// # Errors
    ///
    /// [`BadTable`](ErrorKind::BadTable) names the first thing that fails.
    pub fn prove(&self, job: &Job<'_>) -> Result<()> {
        self.reader.check_all(job)?;
        self.reader.expect_header(&header(&self.name, self.period, &self.monoid))?;
        prove_quotient(&self.claim(&self.unrolled()?), &self.reader.origin.name(), job)?
            .map_or(Ok(()), |flaw| Err(self.reader.origin.wrong(flaw)))
    }
}

fn header(name: &Name, period: Option<Period>, monoid: &Monoid) -> Header {
    let Period { length, from } = period.unwrap_or(Period { length: 0, from: 0 });
    Header {
        order: monoid.order() as u32,
        up_to: name.up_to,
        period: length,
        period_from: from,
        rules: name.code.stored(),
    }
}
