//! An SVG scatter plot of g(n) against n.
//!
//! Points are snapped to a grid, and neighbours on a grid line are joined into one stroke. A
//! stroke and the gap after it take at least two grid points and at most eight bytes, so the plot
//! is bounded at about 1.4 MB for any number of values.

use std::io::{self, Write};

use nimtab::bowling::Table;

use crate::text::grouped;

const WIDTH: u64 = 800;
const HEIGHT: u64 = 420;
const LEFT: u64 = 80;
const TOP: u64 = 64;
/// Shading of fewer pixels is lost beside the dashed line.
const VISIBLE_SHADING: u64 = 3;

/// An axis from 0 to a round number.
struct Axis {
    step: u64,
    end: u64,
    pixels: u64,
}

impl Axis {
    fn new(largest: u32, pixels: u64) -> Self {
        let largest = u64::from(largest.max(1));
        let mut steps = (0..10).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
        let step = steps.find(|step| largest.div_ceil(*step) <= 8).unwrap_or(largest);
        Self { step, end: largest.next_multiple_of(step), pixels }
    }

    fn pixel(&self, value: impl Into<u64>) -> u64 {
        (value.into() * self.pixels + self.end / 2) / self.end
    }

    /// Each tick's pixel and label.
    fn ticks(&self) -> impl Iterator<Item = (u64, String)> {
        (0..=self.end).step_by(self.step as usize).map(|value| (self.pixel(value), grouped(value)))
    }
}

pub(super) struct Plot {
    last: u32,
    across: Axis,
    up: Axis,
    /// Whether a value falls on each grid point, from the bottom line up.
    grid: Vec<[bool; WIDTH as usize + 1]>,
}

impl Plot {
    pub(super) fn new(last: u32, largest: u32) -> Self {
        let grid = vec![[false; WIDTH as usize + 1]; HEIGHT as usize + 1];
        Self { last, across: Axis::new(last, WIDTH), up: Axis::new(largest, HEIGHT), grid }
    }

    pub(super) fn add(&mut self, n: u32, value: u32) {
        self.grid[self.up.pixel(value).min(HEIGHT) as usize][self.across.pixel(n) as usize] = true;
    }

    pub(super) fn write(&self, table: &Table, out: &mut impl Write) -> io::Result<()> {
        let (width, height) = (LEFT + WIDTH + 50, TOP + HEIGHT + 56);
        let title = format!(
            "Grundy values of bowling with K = {}, for n = 0 to {}",
            table.k(),
            grouped(self.last)
        );
        writeln!(
            out,
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" fill="#222">
<title>{title}</title>
<rect width="{width}" height="{height}" fill="#fff"/>
<g transform="translate({LEFT} {TOP})">
<text y="-38" font-size="17">{title}</text>"##
        )?;
        self.write_axes(out)?;
        self.write_period(table, out)?;
        self.write_points(out)?;
        writeln!(out, "</g>\n</svg>")
    }

    fn write_axes(&self, out: &mut impl Write) -> io::Result<()> {
        for (x, label) in self.across.ticks() {
            let below = HEIGHT + 20;
            writeln!(
                out,
                r##"<path d="M{x} 0v{HEIGHT}" stroke="#e4e4e4"/><text x="{x}" y="{below}" text-anchor="middle">{label}</text>"##
            )?;
        }
        for (rise, label) in self.up.ticks() {
            let y = HEIGHT - rise;
            writeln!(
                out,
                r##"<path d="M0 {y}h{WIDTH}" stroke="#e4e4e4"/><text x="-8" y="{y}" dy="4" text-anchor="end">{label}</text>"##
            )?;
        }
        let (middle, below, centre) = (WIDTH / 2, HEIGHT + 44, HEIGHT / 2);
        writeln!(
            out,
            r##"<path d="M0 0v{HEIGHT}h{WIDTH}" fill="none" stroke="#222"/>
<text x="{middle}" y="{below}" text-anchor="middle">n, the pins in a run</text>
<text transform="translate(-64 {centre}) rotate(-90)" text-anchor="middle">g(n)</text>"##
        )
    }

    fn write_period(&self, table: &Table, out: &mut impl Write) -> io::Result<()> {
        let Some(period) = table.period() else {
            return writeln!(
                out,
                r##"<text y="-16" fill="#666">no period is proved within {} pins</text>"##,
                grouped(table.pins())
            );
        };
        let mut note = "past the end of this plot";
        if period.from <= self.last {
            let x = self.across.pixel(period.from);
            let width = (self.across.pixel(period.from + period.length).min(WIDTH) - x).max(1);
            writeln!(
                out,
                r##"<rect x="{x}" width="{width}" height="{HEIGHT}" fill="#e8710a" opacity="0.2"/>
<path d="M{x} 0v{HEIGHT}" stroke="#b45309" stroke-dasharray="5 3"/>"##
            )?;
            note = match width {
                ..VISIBLE_SHADING => "the dashed line marks its start",
                _ => "the first period is shaded",
            };
        }
        let (length, from) = (grouped(period.length), grouped(period.from));
        writeln!(
            out,
            r##"<text y="-16" fill="#b45309">period {length} from n = {from}, proved; {note}</text>"##
        )
    }

    fn write_points(&self, out: &mut impl Write) -> io::Result<()> {
        let dot = match self.last {
            0..=400 => 4.0,
            401..=5000 => 2.2,
            _ => 1.4,
        };
        writeln!(
            out,
            r##"<g fill="none" stroke="#1a56a8" stroke-width="{dot}" stroke-linecap="round">"##
        )?;
        for (y, line) in (0..=HEIGHT).rev().zip(&self.grid).filter(|(_, line)| line.contains(&true))
        {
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
