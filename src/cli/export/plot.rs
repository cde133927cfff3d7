//! A sequence as an SVG picture: a panel of all of it, and beneath a long one a second panel whose
//! n is logarithmic, so that the early values still show.

use std::io::{self, Write};

use super::axis::Axis;
use super::panel::Panel;
use crate::cli::sequence::Sequence;
use crate::text::grouped;

const WIDTH: u64 = 800;
/// The two panels' heights together keep the picture under 2 MB.
const HEIGHT: u64 = 420;
const EARLY_HEIGHT: u64 = 280;
/// The room for the title, and for the labels of the axes.
const TOP: u64 = 64;
const LEFT: u64 = 80;
const RIGHT: u64 = 50;
const BELOW: u64 = 56;
/// Shading of fewer pixels is lost beside the dashed line.
const VISIBLE_SHADING: u64 = 3;
/// With more values than this, a pixel of the first panel holds over a dozen.
const LONG: u32 = 10_000;

pub(super) struct Plot<'a> {
    sequence: &'a Sequence,
    from: u32,
    whole: Panel,
    early: Option<Panel>,
}

impl<'a> Plot<'a> {
    pub(super) fn new(sequence: &'a Sequence, from: u32, largest: u32) -> Self {
        let (last, up) = (sequence.last, |height| Axis::linear(0, largest, height));
        // Over less than two powers of ten, the second panel would look much like the first.
        let early = (last - from > LONG && from < last / 100)
            .then(|| Panel::new(Axis::logarithmic(from, last, WIDTH), up(EARLY_HEIGHT)));
        Self {
            sequence,
            from,
            whole: Panel::new(Axis::linear(from, last, WIDTH), up(HEIGHT)),
            early,
        }
    }

    pub(super) fn add(&mut self, n: u32, value: u32) {
        self.whole.add(n, value);
        self.early.iter_mut().filter(|_| n > 0).for_each(|panel| panel.add(n, value));
    }

    pub(super) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let second = HEIGHT + BELOW + 16;
        let width = LEFT + WIDTH + RIGHT;
        let height =
            TOP + BELOW + if self.early.is_some() { second + EARLY_HEIGHT } else { HEIGHT };
        let (game, from, last) =
            (self.sequence.game(), grouped(self.from), grouped(self.sequence.last));
        let title = format!("Grundy values of {game}, for n = {from} to {last}");
        writeln!(
            out,
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" fill="#222">
<title>{title}</title>
<rect width="{width}" height="{height}" fill="#fff"/>
<g transform="translate({LEFT} {TOP})">
<text y="-38" font-size="17">{title}</text>"##
        )?;
        let (colour, caption) = self.caption();
        writeln!(out, r#"<text y="-16" fill="{colour}">{caption}</text>"#)?;
        let label =
            if self.is_bowling() { "n, the pins in a run" } else { "n, the size of a heap" };
        self.write_panel(&self.whole, label, out)?;
        if let Some(early) = &self.early {
            writeln!(out, r#"<g transform="translate(0 {second})">"#)?;
            self.write_panel(early, "the same n on a logarithmic scale", out)?;
            writeln!(out, "</g>")?;
        }
        writeln!(out, "</g>\n</svg>")
    }

    fn is_bowling(&self) -> bool {
        self.sequence.table.code().as_bowling().is_some()
    }

    fn write_panel(&self, panel: &Panel, label: &str, out: &mut impl Write) -> io::Result<()> {
        panel.write_axes(label, out)?;
        let shown = self.from..=self.sequence.last;
        if let Some(period) = self.sequence.table.period().filter(|it| shown.contains(&it.from)) {
            panel.write_period(period, out)?;
        }
        let dot = match self.sequence.last - self.from {
            0..=400 => 4.0,
            401..=5000 => 2.2,
            _ => 1.4,
        };
        panel.write_points(dot, out)
    }

    /// The colour and the text of the line about the period.
    fn caption(&self) -> (&'static str, String) {
        let Some(period) = self.sequence.table.period() else {
            let unit = if self.is_bowling() { "pins" } else { "heaps" };
            let searched = grouped(self.sequence.table.up_to());
            return ("#666", format!("no period is proved within {searched} {unit}"));
        };
        let note = match self.whole.span(period) {
            _ if period.from > self.sequence.last => "past the end of this plot",
            _ if period.from < self.from => "before the start of this plot",
            (_, ..VISIBLE_SHADING) => "the dashed line marks its start",
            _ => "the first period is shaded",
        };
        let (length, from) = (grouped(period.length), grouped(period.from));
        ("#b45309", format!("period {length} from n = {from}, proved; {note}"))
    }
}
