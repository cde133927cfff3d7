//! Colour in explanations.

use clap::builder::styling::{AnsiColor, Style};
use nimtab::Outcome;

use crate::cli::streams::wants_colour;

/// Colours text on a terminal that wants it. The text must read well without.
#[derive(Clone, Copy)]
pub(super) struct Paint {
    enabled: bool,
}

impl Paint {
    pub(super) fn for_stdout() -> Self {
        Self { enabled: wants_colour() }
    }

    fn apply(self, colour: AnsiColor, text: &str) -> String {
        let style = if self.enabled { colour.on_default().bold() } else { Style::new() };
        format!("{style}{text}{style:#}")
    }

    /// The mark for a piece or pin that a move takes.
    pub(super) fn taken(self) -> String {
        self.apply(AnsiColor::Yellow, "x")
    }

    pub(super) fn outcome(self, outcome: Outcome) -> String {
        let colour = if outcome == Outcome::Winning { AnsiColor::Green } else { AnsiColor::Red };
        self.apply(colour, &outcome.to_string())
    }
}
