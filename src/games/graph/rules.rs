//! Node-Kayles and Arc-Kayles: their moves, and how the search is given them.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::position::Graph;
use crate::error::{Error, Result};
use crate::games::heap::is_name;
use crate::rules::{Rule, Rules};
use crate::search::components::{
    Moves, OfPieces, Plan, Planner, Set, Shortcuts, Widest, listed_searcher,
};
use crate::system::kernel::Kernel;
use crate::text::DASHES;

/// The [`Rules`] of a game on a [`Graph`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ruleset {
    /// A move deletes a vertex and its neighbours.
    NodeKayles,
    /// A move deletes both ends of an edge.
    ArcKayles,
}

/// A move on a graph, which chooses a vertex or an edge. It prints as the names of the vertices,
/// like `a` or `a-b`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    /// The index and the name of each, rising.
    ends: Vec<(usize, Arc<str>)>,
}

impl Move {
    fn of(graph: &Graph, vertices: impl IntoIterator<Item = usize>) -> Self {
        Self {
            ends: vertices
                .into_iter()
                .map(|vertex| (vertex, Arc::clone(&graph.names()[vertex])))
                .collect(),
        }
    }

    /// The index of its vertex, or those of its edge's ends, rising.
    pub fn vertices(&self) -> impl Iterator<Item = usize> + '_ {
        self.ends.iter().map(|(vertex, _)| *vertex)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Vec::from_iter(self.ends.iter().map(|(_, name)| &**name)).join("-"))
    }
}

impl Ruleset {
    /// The vertices that a legal move deletes.
    fn deleted(self, graph: &Graph, taken: &Move) -> Widest {
        let around =
            |vertex| if self == Self::NodeKayles { graph.neighbours(vertex) } else { Set::EMPTY };
        taken.vertices().fold(Set::EMPTY, |all, vertex| all | Set::of(vertex) | around(vertex))
    }

    /// What plans the search from `start`.
    pub(crate) fn planner(
        self,
        rule: Rule,
        start: &Graph,
        shortcuts: Shortcuts,
        kernel: Kernel,
    ) -> Planner {
        let (start, shortcuts) = (start.clone(), shortcuts.under(rule));
        Arc::new(move || {
            let moves = self
                .moves(&start)
                .map(|taken| [taken.vertices().collect(), self.deleted(&start, &taken)]);
            let moves = Moves {
                delays: vec![0; start.names().len()],
                moves: moves.collect(),
                images: Vec::new(),
            };
            let places = start.vertices().into_iter().map(|vertex| (vertex, 0, vertex)).collect();
            Plan {
                searchers: vec![listed_searcher(moves, rule, shortcuts, kernel)],
                sets: vec![0],
                places,
            }
        })
    }
}

impl Rules for Ruleset {
    type Position = Graph;
    type Move = Move;

    fn read_position(&self, text: &str) -> Result<Graph> {
        text.parse()
    }

    fn write_position(&self, graph: &Graph) -> String {
        graph.to_string()
    }

    fn moves<'a>(&'a self, graph: &'a Graph) -> impl Iterator<Item = Move> + 'a {
        let moves: Vec<_> = match self {
            Self::NodeKayles => {
                graph.vertices().into_iter().map(|vertex| Move::of(graph, [vertex])).collect()
            }
            Self::ArcKayles => graph
                .edges()
                .into_iter()
                .map(|(one, other)| Move::of(graph, [one, other]))
                .collect(),
        };
        moves.into_iter()
    }

    fn after(&self, graph: &Graph, taken: &Move) -> Result<Graph> {
        if let Some((_, name)) =
            taken.ends.iter().find(|(vertex, name)| graph.name(*vertex) != Some(name))
        {
            return Err(Error::input(format!("there is no vertex {name}")));
        }
        match (self, &taken.ends[..]) {
            (Self::NodeKayles, [_]) => {}
            (Self::ArcKayles, [(one, _), (other, _)]) if graph.neighbours(*one).has(*other) => {}
            (Self::NodeKayles, _) => {
                return Err(Error::input("a move of node-kayles is one vertex"));
            }
            (Self::ArcKayles, _) => return Err(Error::input(format!("there is no edge {taken}"))),
        }
        Ok(graph.with(graph.left - self.deleted(graph, taken)))
    }

    /// Reads `a` or `a-b`, and also `a b`. The word `delete` may come first.
    fn read_move(&self, graph: &Graph, text: &str) -> Result<Move> {
        let words = Vec::from_iter(
            text.split(|it: char| it.is_whitespace() || DASHES.contains(&it))
                .filter(|it| !it.is_empty()),
        );
        let words = &words[usize::from(
            words.len() > 1 + usize::from(*self == Self::ArcKayles) && words[0] == "delete",
        )..];
        let find = |word: &&str| {
            let found = graph.names().iter().position(|name| **name == **word);
            found.ok_or_else(|| Error::input(format!("there is no vertex {word}")))
        };
        let mut vertices = words.iter().map(find).collect::<Result<Vec<_>>>()?;
        vertices.sort_unstable();
        Ok(Move::of(graph, vertices))
    }

    /// These are the connected components of the graph.
    fn components<'a>(&'a self, graph: &'a Graph) -> impl Iterator<Item = Graph> + 'a {
        let mut left = graph.left;
        std::iter::from_fn(move || {
            let (mut part, mut done) = (Set::of(left.first()?), Set::EMPTY);
            while let Some(vertex) = (part - done).first() {
                (part, done) = (part | graph.neighbours(vertex), done | Set::of(vertex));
            }
            left = left - part;
            Some(graph.with(part))
        })
    }
}

impl OfPieces for Ruleset {
    fn pieces(&self, graph: &Graph, start: &Graph) -> Option<Vec<usize>> {
        graph.is_akin_to(start).then(|| graph.vertices())
    }
}

impl fmt::Display for Ruleset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::NodeKayles => "node-kayles",
            Self::ArcKayles => "arc-kayles",
        })
    }
}

/// Reads `node-kayles` or `arc-kayles`.
impl FromStr for Ruleset {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = [Self::NodeKayles, Self::ArcKayles]
            .into_iter()
            .find(|it| is_name(&text.to_lowercase(), &it.to_string()));
        found.ok_or_else(|| {
            Error::input(format!("`{text}` is no game on a graph"))
                .advise("write node-kayles or arc-kayles")
        })
    }
}
