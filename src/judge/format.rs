//! The [`Format`] of an input, which says what game it holds, how its cases are laid out, and how
//! they are answered.

use std::fmt;
use std::str::FromStr;

use super::output::UNANSWERED;
use crate::error::{Error, Result};
use crate::games::grid::Shape;
use crate::games::{Family, Game};
use crate::rules::Rule;
use crate::text::printable;

/// How the cases of an input follow each other. `docs/manual/input.md` has an example of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// For any game: a position on each line, as people type it, and no count.
    Lines,
    /// On a grid: a count, and that many boards of this shape.
    Boards(Shape),
    /// For bowling: a count, and for each case `N K` and a row. So the game's own K does not
    /// matter. Each case is answered by the winner and Mary's move.
    CodeChef,
    /// For bowling with K = 2: a count, and for each case N and a row of `I` and `X`. Each is
    /// answered by `WIN` or `LOSE`.
    HackerRank,
    /// On heaps: a count, and then a position on each line.
    Counted,
    /// On heaps: a count, and then for each case the number of its heaps and their sizes, over any
    /// lines. A row has the number of its places before it.
    Sized,
    /// On heaps: for each case the number of its heaps and their sizes, with no count of cases. The
    /// cases end with the input, or at a case of 0 heaps.
    Uncounted,
}

/// Prints the layout's name, like `sized`.
impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Lines => "lines",
            Self::Boards(_) => "boards",
            Self::CodeChef => "codechef",
            Self::HackerRank => "hackerrank",
            Self::Counted => "counted",
            Self::Sized => "sized",
            Self::Uncounted => "uncounted",
        })
    }
}

/// Reads the name of any layout but `Boards`, which needs a shape.
impl FromStr for Layout {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let all = [
            Self::Lines,
            Self::CodeChef,
            Self::HackerRank,
            Self::Counted,
            Self::Sized,
            Self::Uncounted,
        ];
        let found = all.into_iter().find(|layout| layout.to_string().eq_ignore_ascii_case(text));
        found.ok_or_else(|| Error::input(format!("there is no layout `{text}`")))
    }
}

/// The game of an input, its layout, and the words of its answers.
///
/// A case is answered by `winning` or `losing`, or by its number if the game measures values or
/// distances.
///
/// ```
/// use nimtab::{Catalog, Format, Judge, Layout};
///
/// let format = Format::new("heap nim".parse()?, Some(Layout::Sized))?.answers("first", "second")?;
/// let mut output = Vec::new();
/// Judge::new(&Catalog::builtin()).answer(&format, &b"2\n3\n1 2 3\n1\n5\n"[..], &mut output)?;
/// assert_eq!(output, b"second\nfirst\n");
/// # Ok::<(), nimtab::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Format {
    pub(super) game: Game,
    /// `None` only for heaps whose layout nobody has named.
    pub(super) layout: Option<Layout>,
    /// Whether heaps are written as a row of pins.
    pub(super) rows: bool,
    /// The answers to a winning position and to a losing one.
    pub(super) words: [String; 2],
}

impl Format {
    /// The format for input of `game` in this layout.
    ///
    /// With `None`, the layout depends on the game. A game on a grid has boards of its usual shape,
    /// bowling has CodeChef's layout, and graphs have one on each line. Heaps have a position on
    /// each line too, but are refused if they could also be a contest's file.
    ///
    /// # Errors
    ///
    /// The game has no such layout.
    pub fn new(game: Game, layout: Option<Layout>) -> Result<Self> {
        let layout = layout.or(match game.family() {
            Family::Grid(ruleset) => Some(Layout::Boards(ruleset.usual_shape())),
            Family::Row(_) => Some(Layout::CodeChef),
            Family::Graph(_) => Some(Layout::Lines),
            Family::Heaps(_) | Family::Function(_) => None,
        });
        let refuse = |cause: &str| {
            Err(Error::input(format!("{cause}; for this game give a row on each line")))
        };
        match (game.family(), layout) {
            (Family::Grid(ruleset), Some(Layout::Boards(shape))) => {
                ruleset.expect_sides((shape.rows(), shape.columns()))?
            }
            (Family::Row(_), Some(Layout::CodeChef | Layout::HackerRank))
                if game.rule() == Rule::Misere =>
            {
                return refuse("that contest plays under the normal rule");
            }
            (Family::Row(pins), Some(Layout::HackerRank)) if pins.k().get() != 2 => {
                return refuse("HackerRank's game has K = 2");
            }
            (_, None | Some(Layout::Lines))
            | (Family::Row(_), Some(Layout::CodeChef | Layout::HackerRank))
            | (
                Family::Heaps(_) | Family::Function(_),
                Some(Layout::Counted | Layout::Sized | Layout::Uncounted),
            ) => {}
            (_, Some(layout)) => {
                return Err(Error::input(format!("{game} has no layout `{layout}`")));
            }
        }
        Ok(Self { game, layout, rows: false, words: ["winning", "losing"].map(String::from) })
    }

    /// With `true`, a position on heaps is written as a row of pins, whose runs are the heaps.
    #[must_use]
    pub fn rows(self, rows: bool) -> Self {
        Self { rows, ..self }
    }

    /// Replaces `winning` and `losing` by other words, in the answers to heaps or to a position on
    /// each line. The words must differ and be printable. JSON is not affected.
    pub fn answers(self, winning: &str, losing: &str) -> Result<Self> {
        let words = [winning, losing].map(|word| word.trim().to_owned());
        if words[0] == words[1]
            || words.iter().any(|word| word.is_empty() || printable(word) != *word)
        {
            return Err(Error::input(format!(
                "`{winning}` and `{losing}` cannot be the two answers"
            ))
            .advise("give two different words, like first and second"));
        }
        Ok(Self { words, ..self })
    }

    /// How many numbers a heap has.
    pub(super) fn width(&self) -> usize {
        self.game.function().map_or(1, |function| function.parameters().len())
    }

    /// Fails with the reason unless a judge can [keep going](super::Judge::keep_going) after a bad
    /// case.
    pub fn expect_to_keep_going(&self) -> Result<()> {
        Err(Error::input(match self.layout {
            _ if self.words.iter().any(|word| word.eq_ignore_ascii_case(UNANSWERED)) => {
                format!(
                    "a bad line gets the answer `{UNANSWERED}`, so that cannot be another answer"
                )
            }
            None | Some(Layout::Lines | Layout::Counted) => return Ok(()),
            _ => "to go on after a bad line, each position must have a line of its own".into(),
        }))
    }
}
