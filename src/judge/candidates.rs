//! Works out which contest layouts some lines of heaps could have, when the user has named none. If
//! they could have one, the input is ambiguous.

use super::format::Layout;
use crate::error::{Error, Remedy};

/// What one line holds, as far as a layout cares.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// Its number, if it has one and nothing else.
    pub(super) lone: Option<u64>,
    /// How many heaps or places it has, or `None` if it is no position.
    pub(super) length: Option<u64>,
    /// Its heaps. A row of pins has none.
    pub(super) heaps: &'a [u64],
}

/// The contests' layouts that the lines so far could be the start of.
#[derive(Default)]
pub(super) struct Candidates {
    /// `None` before the first line.
    readings: Option<Vec<Reading>>,
}

impl Candidates {
    pub(super) fn take(&mut self, line: Line<'_>) {
        match &mut self.readings {
            Some(readings) => readings.retain_mut(|reading| reading.take(line)),
            None => {
                let count = line.lone.filter(|&number| number > 0);
                self.readings = Some(count.into_iter().flat_map(Reading::all_after).collect());
            }
        }
    }

    /// Whether no more lines can make the input a contest's.
    pub(super) fn is_empty(&self) -> bool {
        self.readings.as_ref().is_some_and(Vec::is_empty)
    }

    /// The layouts that the whole input has, once it has ended.
    pub(super) fn fitting(&self) -> Vec<Layout> {
        self.complete().map(|reading| reading.layout).collect()
    }

    fn complete(&self) -> impl Iterator<Item = &Reading> {
        self.readings.iter().flatten().filter(|reading| reading.may_end())
    }

    /// The error for input of no stated layout that has ended, if it fits a contest's.
    pub(super) fn refusal(&self, source: &str) -> Option<Error> {
        let readings = Vec::from_iter(self.complete().map(Reading::described));
        let names = Vec::from_iter(self.fitting().iter().map(Layout::to_string));
        (!readings.is_empty()).then(|| {
            let readings = readings.join(", or ");
            Error::input(format!("{source} may be a position on each line, or {readings}"))
                .advise(format!("name its layout: lines or {}", names.join(" or ")))
                .mended_by(Remedy::NameLayout(names))
        })
    }
}

/// Follows the lines in one of the contests' layouts. Each case's heaps must stand on one line.
struct Reading {
    layout: Layout,
    /// How many cases are still to start, if the layout has a count.
    cases_left: Option<u64>,
    /// The number of heaps that the next line must have, or 0 between cases.
    heaps_due: u64,
    /// Whether the numbers of heaps stand alone on their lines, once the first case has shown it.
    stand_alone: Option<bool>,
    /// Whether a closing 0 has come.
    is_closed: bool,
}

impl Reading {
    /// The readings of input whose first line is this number.
    fn all_after(first: u64) -> [Self; 3] {
        let counted = |layout| Self {
            layout,
            cases_left: Some(first),
            heaps_due: 0,
            stand_alone: None,
            is_closed: false,
        };
        let uncounted = Self {
            cases_left: None,
            heaps_due: first,
            stand_alone: Some(true),
            ..counted(Layout::Uncounted)
        };
        [counted(Layout::Counted), counted(Layout::Sized), uncounted]
    }

    fn may_end(&self) -> bool {
        self.heaps_due == 0 && self.cases_left.is_none_or(|left| left == 0)
    }

    /// Gives whether the layout still fits.
    fn take(&mut self, line: Line<'_>) -> bool {
        match line.lone {
            _ if self.is_closed => false,
            _ if self.heaps_due > 0 => {
                let due = std::mem::take(&mut self.heaps_due);
                line.length.is_none_or(|length| length == due)
            }
            Some(0) if self.may_end() => {
                self.is_closed = true;
                true
            }
            _ if self.layout == Layout::Counted => self.start_case(),
            Some(heaps) => {
                self.heaps_due = heaps;
                self.stand_alone = self.stand_alone.or((heaps > 0).then_some(true));
                self.start_case()
            }
            None => !*self.stand_alone.get_or_insert(false) && self.take_whole_cases(line.heaps),
        }
    }

    /// Gives whether the count allows for one more case.
    fn start_case(&mut self) -> bool {
        let is_allowed = self.cases_left != Some(0);
        self.cases_left = self.cases_left.map(|left| left.saturating_sub(1));
        is_allowed
    }

    /// Gives whether `numbers` are some cases, each its number of heaps and then the heaps.
    fn take_whole_cases(&mut self, mut numbers: &[u64]) -> bool {
        let has_any = !numbers.is_empty();
        while let [size, rest @ ..] = numbers {
            match usize::try_from(*size).ok().and_then(|size| rest.get(size..)) {
                Some(after) if self.start_case() => numbers = after,
                _ => return false,
            }
        }
        has_any
    }

    fn described(&self) -> String {
        let layout = match self.layout {
            Layout::Counted => "a count and then a position on each line",
            Layout::Sized => "a count and then cases of N and N heaps",
            _ => "cases of N and N heaps with no count",
        };
        let has_surplus = self.is_closed && self.cases_left.is_some();
        format!("{layout}{}", if has_surplus { " (without its last line, the 0)" } else { "" })
    }
}
