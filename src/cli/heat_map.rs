//! The values of a function of two parameters as an SVG picture, with a coloured square for each
//! heap.

use std::io::{self, Write};

use nimtab::Sequence;
use nimtab::text::grouped;

use super::plot::{BELOW, LEFT, TOP, escaped, tick_step, write_start};

/// The most squares along a side. Each takes at most 10 bytes, like `M359 359h1`, so the picture
/// stays under 2 MB.
const MOST_SQUARES: u32 = 360;
/// The most pixels along a side of the map, and of one square.
const MOST_PIXELS: u32 = 720;
const LARGEST_SQUARE: u32 = 48;
/// The values above 0 share at most so many colours, which lie evenly between these.
const MOST_SHADES: u32 = 32;
const RAMP: [[u32; 3]; 3] = [[222, 235, 247], [84, 152, 203], [8, 40, 100]];
/// The colour of the value 0, which stands out from the others.
const LOSING: &str = "#e8590c";
/// The room for the key to the colours, and the height of its bar.
const KEY_WIDTH: u64 = 150;
const KEY_HEIGHT: u32 = 192;

/// The first parameter runs across, and the second up.
pub(super) struct HeatMap<'a> {
    sequence: &'a Sequence,
    largest: u32,
    across: Side,
    up: Side,
    /// The least value in each square that has one, from the bottom line up.
    squares: Vec<Vec<Option<u32>>>,
}

/// How the numbers 0 to `last` are laid along one side.
struct Side {
    last: u32,
    numbers_a_square: u32,
    squares: u32,
    pixels_a_square: u32,
}

impl Side {
    fn new(last: u32) -> Self {
        let numbers_a_square = (last + 1).div_ceil(MOST_SQUARES);
        let squares = last / numbers_a_square + 1;
        let pixels_a_square = (MOST_PIXELS / squares).min(LARGEST_SQUARE);
        Self { last, numbers_a_square, squares, pixels_a_square }
    }

    fn pixels(&self) -> u32 {
        self.squares * self.pixels_a_square
    }

    /// The middle pixel and the label of some round numbers.
    fn ticks(&self) -> impl Iterator<Item = (u32, String)> {
        let numbers = (0..=self.last).step_by(tick_step(0, self.last.into()) as usize);
        numbers.map(|number| {
            let edge = number / self.numbers_a_square * self.pixels_a_square;
            (edge + self.pixels_a_square / 2, grouped(number))
        })
    }
}

impl<'a> HeatMap<'a> {
    /// `sequence` must have two parameters.
    pub(super) fn new(sequence: &'a Sequence, largest: u32) -> Self {
        let [across, up] = [0, 1].map(|at| Side::new(sequence.up_to().bounds()[at]));
        let squares = vec![vec![None; across.squares as usize]; up.squares as usize];
        Self { sequence, largest, across, up, squares }
    }

    pub(super) fn add(&mut self, index: u32, value: u32) {
        let (x, y) = (index / (self.up.last + 1), index % (self.up.last + 1));
        let line = &mut self.squares[(y / self.up.numbers_a_square) as usize];
        let square = &mut line[(x / self.across.numbers_a_square) as usize];
        *square = Some(square.map_or(value, |least| least.min(value)));
    }

    pub(super) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let (width, height) = (self.across.pixels(), self.up.pixels());
        let size = (
            LEFT + u64::from(width.max(MOST_PIXELS)) + KEY_WIDTH,
            TOP + u64::from(height.max(KEY_HEIGHT + 32)) + BELOW,
        );
        write_start(self.sequence, 0, size, out)?;
        let caption = match (self.across.numbers_a_square, self.up.numbers_a_square) {
            (1, 1) => "each square is one heap".into(),
            (x, y) => {
                format!(
                    "each square shows the least value of {} × {} heaps",
                    grouped(x),
                    grouped(y)
                )
            }
        };
        writeln!(out, r##"<text y="-16" fill="#666">{caption}</text>"##)?;
        self.write_squares(out)?;
        self.write_axes(out)?;
        self.write_key(out)?;
        writeln!(out, "</g>\n</svg>")
    }

    fn shades(&self) -> u32 {
        self.largest.min(MOST_SHADES)
    }

    /// The shade of a value. Only the value 0 has the shade 0.
    fn shade(&self, value: u32) -> u32 {
        (u64::from(value) * u64::from(self.shades())).div_ceil(self.largest.max(1).into()) as u32
    }

    fn colour(&self, shade: u32) -> String {
        let Some(step) = shade.checked_sub(1) else { return LOSING.into() };
        let steps = (self.shades() - 1).max(1);
        let leg = (2 * step / steps).min(1);
        let (from, to, part) = (RAMP[leg as usize], RAMP[leg as usize + 1], 2 * step - leg * steps);
        let [r, g, b] = [0, 1, 2].map(|at| (from[at] * (steps - part) + to[at] * part) / steps);
        format!("#{r:02x}{g:02x}{b:02x}")
    }

    /// Each shade is one path, with a stroke for each stretch of its squares on a line.
    fn write_squares(&self, out: &mut impl Write) -> io::Result<()> {
        let mut paths = vec![String::new(); self.shades() as usize + 1];
        for (y, line) in self.squares.iter().rev().enumerate() {
            let shades = Vec::from_iter(line.iter().map(|it| it.map(|value| self.shade(value))));
            let mut x = 0;
            for stretch in shades.chunk_by(Option::eq) {
                if let Some(shade) = stretch[0] {
                    paths[shade as usize] += &format!("M{x} {y}h{}", stretch.len());
                }
                x += stretch.len();
            }
        }
        let (x, y) = (self.across.pixels_a_square, self.up.pixels_a_square);
        writeln!(
            out,
            r#"<g transform="scale({x} {y}) translate(0 0.5)" fill="none" shape-rendering="crispEdges">"#
        )?;
        for (shade, path) in (0..).zip(paths).filter(|(_, path)| !path.is_empty()) {
            writeln!(out, r#"<path stroke="{}" d="{path}"/>"#, self.colour(shade))?;
        }
        writeln!(out, "</g>")
    }

    fn write_axes(&self, out: &mut impl Write) -> io::Result<()> {
        let (width, height) = (self.across.pixels(), self.up.pixels());
        for (x, label) in self.across.ticks() {
            let below = height + 20;
            writeln!(
                out,
                r##"<path d="M{x} {height}v5" stroke="#222"/><text x="{x}" y="{below}" text-anchor="middle">{label}</text>"##
            )?;
        }
        for (rise, label) in self.up.ticks() {
            let y = height - rise;
            writeln!(
                out,
                r##"<path d="M0 {y}h-5" stroke="#222"/><text x="-8" y="{y}" dy="4" text-anchor="end">{label}</text>"##
            )?;
        }
        let [across, up] = [0, 1].map(|at| escaped(self.sequence.parameters()[at]));
        let (middle, below, centre) = (width / 2, height + 44, height / 2);
        writeln!(
            out,
            r##"<rect width="{width}" height="{height}" fill="none" stroke="#222"/>
<text x="{middle}" y="{below}" text-anchor="middle">{across}</text>
<text transform="translate(-64 {centre}) rotate(-90)" text-anchor="middle">{up}</text>"##
        )
    }

    /// A bar of the shades with the largest on top, and beneath it the colour of the losing heaps.
    fn write_key(&self, out: &mut impl Write) -> io::Result<()> {
        let (left, shades) = (self.across.pixels() + 24, self.shades());
        let height = (KEY_HEIGHT / shades.max(1)).min(24);
        for shade in 0..=shades {
            let (y, height, label) = match (shade, (shades - shade) * height) {
                (0, y) => (y + 12, 18, "0, losing".into()),
                (_, y) if shade == shades => (y, height, grouped(self.largest)),
                (_, y) if shade == 1 || height >= 16 => (y, height, grouped(shade)),
                (_, y) => (y, height, String::new()),
            };
            let (colour, x, middle) = (self.colour(shade), left + 26, y + height / 2);
            writeln!(
                out,
                r#"<rect x="{left}" y="{y}" width="18" height="{height}" fill="{colour}"/><text x="{x}" y="{middle}" dy="4">{label}</text>"#
            )?;
        }
        Ok(())
    }
}
