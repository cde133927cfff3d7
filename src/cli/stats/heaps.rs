//! What `stats` says of a game on heaps: as text, as JSON, and as its line of a survey.

use nimtab::heap::{Period, Quotient, Stats};
use nimtab::text::{counted, grouped, printable};
use nimtab::{Conjecture, LosingHeaps, Pattern, Result, Rule, Sequence};
use serde_json::{Value, json};

use crate::cli::draw::heap_title;
use crate::cli::sequence::extent;

/// The text lists this many of the last records, and of the most frequent values.
const MOST_LISTED: usize = 12;
/// The text shows this many values of a block.
const LONGEST_BLOCK: usize = 60;
/// For a function of two parameters, the text shows this many rows and columns of values.
const CORNER: u32 = 12;

pub(super) struct Report<'a> {
    sequence: &'a Sequence,
    losing: LosingHeaps,
    by: By,
}

/// What decides the heaps.
enum By {
    Values(Stats),
    /// The quotient of just the heaps of the sequence.
    Quotient(Quotient),
    Search,
}

/// The name of the game, cut short if it is long.
pub(super) fn short_name(sequence: &Sequence) -> String {
    sequence.game().code().map_or_else(|| sequence.title(), |code| code.name())
}

impl<'a> Report<'a> {
    pub(super) fn of(sequence: &'a Sequence) -> Result<Self> {
        let by = match sequence.heaps().and_then(|heaps| heaps.quotient()) {
            Some(whole) if whole.up_to() == sequence.last() => By::Quotient(whole.clone()),
            Some(whole) => By::Quotient(whole.restricted(sequence.last())?),
            None if sequence.has_values() => By::Values(sequence.stats()?),
            None => By::Search,
        };
        Ok(Self { sequence, losing: sequence.losing()?, by })
    }

    /// The game as it was named, and in its plain form.
    fn names(&self) -> [String; 2] {
        let game = self.sequence.game();
        match (game.code(), game.function()) {
            (Some(code), _) => [format!("{code:#}"), code.to_string()],
            (_, Some(function)) => [format!("{function:#}"), function.to_string()],
            _ => unreachable!("a sequence is one of heaps"),
        }
    }

    fn period(&self) -> Option<Period> {
        if let By::Quotient(quotient) = &self.by {
            quotient.period()
        } else {
            self.sequence.period()
        }
    }

    /// The heap with this index: a number as `single` writes it, or a tuple like `(3, 5)`.
    fn heap(&self, index: u32, single: fn(u64) -> String) -> String {
        match Vec::from_iter(self.sequence.heap(index))[..] {
            [number] => single(number),
            ref numbers => format!("({})", joined(numbers)),
        }
    }

    /// The heap with this index as a number, or as an array of several.
    fn heap_in_json(&self, index: u32) -> Value {
        match Vec::from_iter(self.sequence.heap(index))[..] {
            [number] => json!(number),
            ref numbers => json!(numbers),
        }
    }

    /// What follows the game's name in a survey, with each number as `write` gives it.
    fn figures(&self, write: fn(u64) -> String) -> [Option<String>; 7] {
        let (number, heap) = (|it: u32| write(it.into()), |index| self.heap(index, write));
        let [one, other] = match &self.by {
            By::Quotient(it) => [it.order(), it.losing_elements()].map(|it| Some(write(it as u64))),
            By::Values(stats) if self.sequence.game().rule() == Rule::Normal => {
                [Some(number(stats.largest)), Some(heap(stats.largest_at))]
            }
            _ => [None, None],
        };
        let up_to = match self.sequence.up_to().bounds() {
            &[last] => number(last),
            _ => self.sequence.up_to().to_string(),
        };
        let period = self.period();
        let (length, from) = (period.map(|it| number(it.length)), period.map(|it| number(it.from)));
        let (losing, last) = (number(self.losing.count), self.losing.last.map(heap));
        [Some(up_to), length, from, one, other, Some(losing), last]
    }

    pub(super) fn row(&self) -> Vec<String> {
        let figures = self.figures(grouped).map(|it| it.unwrap_or("-".into()));
        [printable(&short_name(self.sequence))].into_iter().chain(figures).collect()
    }

    pub(super) fn csv(&self) -> String {
        let quoted = |text: &str| format!("\"{}\"", printable(text).replace('"', "\"\""));
        let figures = self.figures(|number| number.to_string()).map(Option::unwrap_or_default);
        let figures = figures.map(|it| if it.contains(',') { quoted(&it) } else { it });
        format!("{},{}", quoted(&self.names()[0]), figures.join(","))
    }

    pub(super) fn json(&self, pattern: &Pattern) -> Result<Value> {
        let ([game, code], period) = (self.names(), self.period());
        let (length, from) = (period.map(|it| it.length), period.map(|it| it.from));
        let (heap, function) = (|index| self.heap_in_json(index), self.sequence.game().function());
        let (up_to, mut losing) =
            (heap(self.sequence.last()), (self.losing.count, self.losing.last));
        let mut object = match &self.by {
            By::Quotient(quotient) => json!({
                "order": quotient.order(),
                "losing_elements": quotient.losing_elements(),
                "period": length,
                "period_from": from,
                "orders": quotient.orders()?,
                "up_to": up_to,
            }),
            By::Values(stats) => {
                let mut object = json!({
                    "up_to": up_to,
                    "largest": stats.largest,
                    "largest_at": heap(stats.largest_at),
                    "counts": stats.counts,
                });
                let records =
                    stats.records.iter().map(|&(index, value)| json!([heap(index), value]));
                object["records"] = records.collect();
                if function.is_none() {
                    object["mask"] = json!(stats.mask);
                    object["mask_parity"] = json!(stats.mask_parity);
                    object["rare"] = json!(stats.rare);
                    object["last_rare"] = json!(stats.last_rare);
                    // Like the other figures, these two are of the ordinary values under either
                    // rule.
                    losing = (stats.counts[0], Some(stats.last_losing));
                }
                object
            }
            By::Search => json!({ "up_to": up_to }),
        };
        let conjecture = pattern.conjecture.map(|Conjecture { period, saltus, from }| {
            json!({ "period": period, "saltus": saltus, "from": from })
        });
        let fields = [
            ("code", json!(code)),
            ("period", json!(length)),
            ("period_from", json!(from)),
            ("game", json!(game)),
            ("losing", json!(losing.0)),
            ("last_losing", json!(losing.1.map(heap))),
            ("first_values", json!(self.sequence.has_values().then_some(&pattern.first_values))),
            ("first_losing", self.losing.first.iter().map(|&index| heap(index)).collect()),
            ("block", json!(pattern.block)),
            ("formula", json!(pattern.formula)),
            ("conjecture", json!(conjecture)),
        ];
        for (name, value) in
            fields.into_iter().chain(function.map(|it| ("parameters", json!(it.parameters()))))
        {
            object[name] = value;
        }
        Ok(object)
    }

    pub(super) fn text(&self, pattern: &Pattern) -> Result<String> {
        let (title, extent) = (printable(&self.sequence.title()), extent(self.sequence, 0));
        let (heading, facts, tables) = match &self.by {
            By::Values(stats) => {
                let facts =
                    [self.pattern_facts(pattern), self.losing_facts(), self.value_facts(stats)];
                let tables = match self.sequence.up_to().bounds() {
                    [_] => vec![records(stats), counts(stats)],
                    &[rows, columns] => vec![self.corner(rows, columns)?, counts(stats)],
                    _ => vec![counts(stats)],
                };
                (format!("Grundy values of {title}, for {extent}"), facts.concat(), tables)
            }
            By::Quotient(quotient) => {
                let (title, last) = (heap_title(quotient.code()), grouped(quotient.up_to()));
                let losing = counted(quotient.losing_elements() as u64, "losing element");
                let own = vec![
                    ("order", format!("{}, with {losing}", grouped(quotient.order() as u64))),
                    ("period", in_words(quotient.period())),
                ];
                let heading = format!("Misère quotient of {title}, for heaps of 0 to {last}");
                (heading, [own, self.losing_facts()].concat(), vec![orders(quotient)?])
            }
            By::Search => (
                format!("Misère outcomes of {title}, for {extent}"),
                self.losing_facts(),
                Vec::new(),
            ),
        };
        let width = facts.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
        let facts =
            Vec::from_iter(facts.iter().map(|(label, fact)| format!("{label:width$}  {fact}")));
        Ok([vec![heading, facts.join("\n")], tables].concat().join("\n\n"))
    }

    fn pattern_facts(&self, pattern: &Pattern) -> Vec<(&'static str, String)> {
        let &[n] = &self.sequence.parameters()[..] else {
            return vec![("antidiagonals", joined(&pattern.first_values))];
        };
        let mut facts = vec![
            ("first values", joined(&pattern.first_values)),
            ("period", in_words(self.period())),
        ];
        if let Some(block) = &pattern.block {
            let shown = joined(&block[..block.len().min(LONGEST_BLOCK)]);
            facts.push(("block", if block.len() > LONGEST_BLOCK { shown + ", …" } else { shown }));
        }
        match (&pattern.formula, pattern.conjecture) {
            (Some(formula), _) => facts.push(("formula", format!("g(n) = {formula}"))),
            (_, Some(Conjecture { period, saltus, from })) => {
                let rise = if saltus > 0 { format!(" + {saltus}") } else { String::new() };
                let rule = format!("g({n} + {period}) = g({n}){rise} from {n} = {}", grouped(from));
                let last = grouped(self.sequence.last());
                facts.push((
                    "conjecture",
                    format!("{rule}; not proved, and seen only up to {last}"),
                ));
            }
            _ => {}
        }
        facts
    }

    fn losing_facts(&self) -> Vec<(&'static str, String)> {
        let Some(last) = self.losing.last else { return vec![("losing heaps", "0".into())] };
        let first = self.losing.first.iter().map(|&index| self.heap(index, |it| it.to_string()));
        let (count, last) = (grouped(self.losing.count), self.heap(last, grouped));
        vec![
            ("losing heaps", format!("{count}, the last at {last}")),
            ("first losing", Vec::from_iter(first).join(", ")),
        ]
    }

    fn value_facts(&self, stats: &Stats) -> Vec<(&'static str, String)> {
        let (largest, at) = (grouped(stats.largest), self.heap(stats.largest_at, grouped));
        let mut facts = vec![("largest value", format!("{largest}, first at {at}"))];
        if self.sequence.game().function().is_none() {
            let parity = match stats.mask_parity {
                Some(0) => ", and one more bit for an even heap",
                Some(_) => ", and one more bit for an odd heap",
                None => "",
            };
            let last = stats.last_rare.map(|heap| format!(", the last at {}", grouped(heap)));
            facts.push(("best mask", format!("{:#x}{parity}", stats.mask)));
            facts.push(("rare heaps", grouped(stats.rare) + &last.unwrap_or_default()));
        }
        facts
    }

    /// The first values of a function of two parameters with these bounds, with a row for each
    /// first number.
    fn corner(&self, last_row: u32, last_column: u32) -> Result<String> {
        let mut values = Vec::from_iter(0..CORNER.min(last_column + 1));
        let mut rows = vec![(self.sequence.parameters().join(" \\ "), values.clone())];
        for row in 0..CORNER.min(last_row + 1) {
            self.sequence.values(row * (last_column + 1), &mut values)?;
            rows.push((row.to_string(), values.clone()));
        }
        let largest = rows.iter().flat_map(|(_, values)| values).max();
        let (margin, width) =
            (rows[0].0.len().max(7), largest.map_or(1, |it| it.to_string().len()));
        let line = |(label, values): &(String, Vec<u32>)| {
            let cells = values.iter().map(|value| format!("  {value:>width$}"));
            format!("{label:>margin$} {}", String::from_iter(cells))
        };
        Ok(Vec::from_iter(rows.iter().map(line)).join("\n"))
    }
}

/// The numbers as the OEIS writes them.
fn joined(numbers: &[impl ToString]) -> String {
    Vec::from_iter(numbers.iter().map(ToString::to_string)).join(", ")
}

fn orders(quotient: &Quotient) -> Result<String> {
    let orders = quotient.orders()?;
    let earlier = orders.len().saturating_sub(MOST_LISTED);
    let rows = orders[earlier..].iter().map(|&(heap, order)| [order as u32, heap]);
    Ok(listed(["order", "from heap"], rows, earlier, "earlier order"))
}

fn in_words(period: Option<Period>) -> String {
    period.map_or("none proved".into(), |it| {
        format!("{} from {}", grouped(it.length), grouped(it.from))
    })
}

fn records(stats: &Stats) -> String {
    let earlier = stats.records.len().saturating_sub(MOST_LISTED);
    let rows = stats.records[earlier..].iter().map(|&(heap, value)| [value, heap]);
    listed(["record", "first at"], rows, earlier, "earlier record")
}

fn counts(stats: &Stats) -> String {
    let mut rows: Vec<_> = (0..).zip(&stats.counts).map(|(value, &count)| [value, count]).collect();
    rows.retain(|[_, count]| *count > 0);
    rows.sort_by_key(|[_, count]| std::cmp::Reverse(*count));
    let others = rows.len().saturating_sub(MOST_LISTED);
    listed(["value", "heaps"], rows.into_iter().take(MOST_LISTED), others, "less frequent value")
}

/// Two columns of numbers, and a line for those that are left out.
fn listed(
    titles: [&str; 2],
    rows: impl Iterator<Item = [u32; 2]>,
    left_out: usize,
    noun: &str,
) -> String {
    let line = |[left, right]: [String; 2]| format!("{left:>7}  {right:>13}");
    let mut lines = vec![line(titles.map(String::from))];
    lines.extend(rows.map(|row| line(row.map(grouped))));
    if left_out > 0 {
        lines.push(format!("  … and {}; --json lists them all", counted(left_out as u64, noun)));
    }
    lines.join("\n")
}
