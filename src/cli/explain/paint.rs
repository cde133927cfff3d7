//! Colour in explanations.

use std::env;
use std::io::{self, IsTerminal};

use clap::builder::styling::{AnsiColor, Style};
use nimtab::Outcome;

/// Colours text on a terminal that wants it. The text must read well without.
#[derive(Clone, Copy)]
pub(super) struct Paint {
    enabled: bool,
}

impl Paint {
    pub(super) fn for_stdout() -> Self {
        let refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || env::var_os("TERM").is_some_and(|name| name == "dumb");
        Self { enabled: io::stdout().is_terminal() && !refused }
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
