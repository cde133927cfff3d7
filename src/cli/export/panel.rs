//! One scatter plot of g(n) against n, as SVG.
//!
//! Points are snapped to a grid, and neighbours on a grid line are joined into one stroke. A
//! stroke and the gap after it take at least two grid points, and at most three bytes for each, so
//! the size is bounded for any number of values.

use std::io::{self, Write};

use nimtab::heap::Period;

use super::axis::Axis;

pub(super) struct Panel {
    across: Axis,
    up: Axis,
    /// Whether a value falls on each grid point, from the bottom line up.
    grid: Vec<Vec<bool>>,
}

impl Panel {
    pub(super) fn new(across: Axis, up: Axis) -> Self {
        let grid = vec![vec![false; across.pixels as usize + 1]; up.pixels as usize + 1];
        Self { across, up, grid }
    }

    pub(super) fn add(&mut self, n: u32, value: u32) {
        self.grid[self.up.pixel(value) as usize][self.across.pixel(n) as usize] = true;
    }

    /// The left edge and the width of the first period.
    pub(super) fn span(&self, period: Period) -> (u64, u64) {
        let x = self.across.pixel(period.from);
        (x, self.across.pixel(period.from + period.length) - x)
    }

    pub(super) fn write_axes(&self, label: &str, out: &mut impl Write) -> io::Result<()> {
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
<text transform="translate(-64 {centre}) rotate(-90)" text-anchor="middle">g(n)</text>"##
        )
    }

    /// Shades the first period, and draws a dashed line at its start.
    pub(super) fn write_period(&self, period: Period, out: &mut impl Write) -> io::Result<()> {
        let ((x, width), height) = (self.span(period), self.up.pixels);
        writeln!(
            out,
            r##"<rect x="{x}" width="{width}" height="{height}" fill="#e8710a" opacity="0.2"/>
<path d="M{x} 0v{height}" stroke="#b45309" stroke-dasharray="5 3"/>"##
        )
    }

    /// `dot` is a point's diameter.
    pub(super) fn write_points(&self, dot: f64, out: &mut impl Write) -> io::Result<()> {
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
