//! A sequence as an SVG picture: a panel of all of it, and beneath a long one a second panel whose
//! n is logarithmic, so that the early values still show.

use std::io;
use std::io::Write;

use nimtab::Sequence;
use nimtab::heap::Period;
use nimtab::text::{grouped, printable};

use super::sequence::extent;

const WIDTH: u64 = 800;
/// The two panels' heights together keep the picture under 2 MB.
const HEIGHT: u64 = 420;
const EARLY_HEIGHT: u64 = 280;
/// The room for the title, and for the labels of the axes.
pub(super) const TOP: u64 = 64;
pub(super) const LEFT: u64 = 80;
const RIGHT: u64 = 50;
pub(super) const BELOW: u64 = 56;
/// Shading of fewer pixels is lost beside the dashed line.
const VISIBLE_SHADING: u64 = 3;
/// With more values than this, a pixel of the first panel holds over a dozen.
const LONG: u32 = 10_000;
/// With more steps than this, the labels of large numbers would touch.
const MOST_STEPS: u64 = 8;

pub(super) struct Plot<'a> {
    sequence: &'a Sequence,
    from: u32,
    whole: Panel,
    early: Option<Panel>,
}

impl<'a> Plot<'a> {
    pub(super) fn new(sequence: &'a Sequence, from: u32, largest: u32) -> Self {
        let (last, up) = (sequence.last(), |height| Axis::linear(0, largest, height));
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
        write_start(self.sequence, self.from, (width, height), out)?;
        let (colour, caption) = self.caption();
        writeln!(out, r#"<text y="-16" fill="{colour}">{caption}</text>"#)?;
        let (n, noun) =
            (self.parameter(), if self.is_bowling() { "pins in a run" } else { "size of a heap" });
        self.write_panel(&self.whole, &format!("{n}, the {noun}"), out)?;
        if let Some(early) = &self.early {
            writeln!(out, r#"<g transform="translate(0 {second})">"#)?;
            self.write_panel(early, &format!("the same {n} on a logarithmic scale"), out)?;
            writeln!(out, "</g>")?;
        }
        writeln!(out, "</g>\n</svg>")
    }

    fn is_bowling(&self) -> bool {
        self.sequence.game().code().is_some_and(|code| code.as_bowling().is_some())
    }

    fn parameter(&self) -> String {
        escaped(self.sequence.parameters()[0])
    }

    fn write_panel(&self, panel: &Panel, label: &str, out: &mut impl Write) -> io::Result<()> {
        panel.write_axes(label, &self.parameter(), out)?;
        let shown = self.from..=self.sequence.last();
        if let Some(period) = self.sequence.period().filter(|it| shown.contains(&it.from)) {
            panel.write_period(period, out)?;
        }
        let dot = match self.sequence.last() - self.from {
            0..=400 => 4.0,
            401..=5000 => 2.2,
            _ => 1.4,
        };
        panel.write_points(dot, out)
    }

    /// The colour and the text of the line about the period.
    fn caption(&self) -> (&'static str, String) {
        let Some(period) = self.sequence.period() else {
            let Some(heaps) = self.sequence.heaps() else {
                return ("#666", "no period is proved".into());
            };
            let unit = if self.is_bowling() { "pins" } else { "heaps" };
            let searched = grouped(heaps.up_to());
            return ("#666", format!("no period is proved within {searched} {unit}"));
        };
        let note = match self.whole.span(period) {
            _ if period.from > self.sequence.last() => "past the end of this plot",
            _ if period.from < self.from => "before the start of this plot",
            (_, ..VISIBLE_SHADING) => "the dashed line marks its start",
            _ => "the first period is shaded",
        };
        let (length, from) = (grouped(period.length), grouped(period.from));
        ("#b45309", format!("period {length} from n = {from}, proved; {note}"))
    }
}

/// Starts a picture of the heaps from the index `from` on, with its title. That leaves a group
/// open, whose origin is the top left corner of the first panel.
pub(super) fn write_start(
    sequence: &Sequence,
    from: u32,
    (width, height): (u64, u64),
    out: &mut impl Write,
) -> io::Result<()> {
    let title = format!("Grundy values of {}, for {}", sequence.title(), extent(sequence, from));
    // A letter is about half as wide as it is high, and a function's title can be long.
    let size = (1.8 * (width - LEFT) as f64 / title.chars().count() as f64).clamp(8.0, 17.0) as u32;
    let title = escaped(&title);
    writeln!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" fill="#222">
<title>{title}</title>
<rect width="{width}" height="{height}" fill="#fff"/>
<g transform="translate({LEFT} {TOP})">
<text y="-38" font-size="{size}">{title}</text>"##
    )
}

/// `text` as the content of an element. XML has no way to write most control characters, nor U+FFFE
/// and U+FFFF.
pub(super) fn escaped(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// The least round distance between ticks that leaves room for their labels.
pub(super) fn tick_step(least: u64, largest: u64) -> u64 {
    let mut steps = (0..10).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
    steps.find(|step| largest.div_ceil(*step) - least / step <= MOST_STEPS).unwrap_or(largest)
}

/// One scatter plot of g(n) against n.
///
/// Points are snapped to a grid, and neighbours on a grid line are joined into one stroke. A stroke
/// and the gap after it take at least two grid points, and at most three bytes for each, so the
/// size is bounded for any number of values.
struct Panel {
    across: Axis,
    up: Axis,
    /// Whether a value falls on each grid point, from the bottom line up.
    grid: Vec<Vec<bool>>,
}

impl Panel {
    fn new(across: Axis, up: Axis) -> Self {
        let grid = vec![vec![false; across.pixels as usize + 1]; up.pixels as usize + 1];
        Self { across, up, grid }
    }

    fn add(&mut self, n: u32, value: u32) {
        self.grid[self.up.pixel(value) as usize][self.across.pixel(n) as usize] = true;
    }

    /// The left edge and the width of the first period.
    fn span(&self, period: Period) -> (u64, u64) {
        let x = self.across.pixel(period.from);
        (x, self.across.pixel(period.from + period.length) - x)
    }

    fn write_axes(&self, label: &str, n: &str, out: &mut impl Write) -> io::Result<()> {
        let (width, height) = (self.across.pixels, self.up.pixels);
        for (x, label) in self.across.ticks() {
            let below = height + 20;
            writeln!(
                out,
                r##"<path d="M{x} 0v{height}" stroke="#e4e4e4"/><text x="{x}" y="{below}" text-anchor="middle">{label}</text>"##
            )?;
        }
        for (rise, label) in self.up.ticks() {
            let y = height - rise;
            writeln!(
                out,
                r##"<path d="M0 {y}h{width}" stroke="#e4e4e4"/><text x="-8" y="{y}" dy="4" text-anchor="end">{label}</text>"##
            )?;
        }
        let (middle, below, centre) = (width / 2, height + 44, height / 2);
        writeln!(
            out,
            r##"<path d="M0 0v{height}h{width}" fill="none" stroke="#222"/>
<text x="{middle}" y="{below}" text-anchor="middle">{label}</text>
<text transform="translate(-64 {centre}) rotate(-90)" text-anchor="middle">g({n})</text>"##
        )
    }

    /// Shades the first period, and draws a dashed line at its start.
    fn write_period(&self, period: Period, out: &mut impl Write) -> io::Result<()> {
        let ((x, width), height) = (self.span(period), self.up.pixels);
        writeln!(
            out,
            r##"<rect x="{x}" width="{width}" height="{height}" fill="#e8710a" opacity="0.2"/>
<path d="M{x} 0v{height}" stroke="#b45309" stroke-dasharray="5 3"/>"##
        )
    }

    /// `dot` is a point's diameter.
    fn write_points(&self, dot: f64, out: &mut impl Write) -> io::Result<()> {
        writeln!(
            out,
            r##"<g fill="none" stroke="#1a56a8" stroke-width="{dot}" stroke-linecap="round">"##
        )?;
        let lines = (0..=self.up.pixels).rev().zip(&self.grid);
        for (y, line) in lines.filter(|(_, line)| line.contains(&true)) {
            write!(out, r#"<path d="M0 {y}"#)?;
            let (mut x, mut pen) = (0, 0);
            for stretch in line.chunk_by(bool::eq) {
                if stretch[0] {
                    write!(out, "m{} 0h{}", x - pen, stretch.len() - 1)?;
                    pen = x + stretch.len() - 1;
                }
                x += stretch.len();
            }
            writeln!(out, r#""/>"#)?;
        }
        writeln!(out, "</g>")
    }
}

/// An axis between round numbers.
struct Axis {
    start: u64,
    end: u64,
    /// The distance between ticks, or `None` where each is ten times the last.
    step: Option<u64>,
    pixels: u64,
}

impl Axis {
    fn linear(least: u32, largest: u32, pixels: u64) -> Self {
        let (least, largest) = (u64::from(least), u64::from(largest).max(u64::from(least) + 1));
        let step = tick_step(least, largest);
        let (start, end) = (least / step * step, largest.next_multiple_of(step));
        Self { start, end, step: Some(step), pixels }
    }

    /// `largest` must exceed both `least` and 1.
    fn logarithmic(least: u32, largest: u32, pixels: u64) -> Self {
        Self { start: 10u64.pow(least.max(1).ilog10()), end: largest.into(), step: None, pixels }
    }

    /// A value beyond either end goes to that end.
    fn pixel(&self, value: impl Into<u64>) -> u64 {
        let (value, span) = (value.into().clamp(self.start, self.end), self.end - self.start);
        let orders = |value: u64| (value as f64 / self.start as f64).ln();
        match self.step {
            Some(_) => ((value - self.start) * self.pixels + span / 2) / span,
            None => (orders(value) / orders(self.end) * self.pixels as f64).round() as u64,
        }
    }

    /// Each tick's pixel and label.
    fn ticks(&self) -> impl Iterator<Item = (u64, String)> {
        let next = |value: &u64| Some(self.step.map_or(value * 10, |step| value + step));
        let values = std::iter::successors(Some(self.start), next);
        values
            .take_while(|&value| value <= self.end)
            .map(|value| (self.pixel(value), grouped(value)))
    }
}
