//! A graph, and the two ways to write one: its edges, and graph6.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::search::components::{MOST_PIECES, Set, Widest};
use crate::text::typed::{is_filler, unquoted};
use crate::text::{DASHES, counted};

/// The most vertices of a graph.
pub const MAX_VERTICES: usize = MOST_PIECES;
/// The most characters of a vertex's name.
const LONGEST_NAME: usize = 64;
/// In graph6 each character holds six bits, as its distance from this one.
const ZERO: u8 = b'?';
const FORMS: &str = "write its edges, like a-b b-c d, or write it in graph6, like DQc";

/// A graph with no loops, whose vertices have names. Clones are cheap.
///
/// It is read from its edges, like `a-b b-c d`, where `d` stands alone; or from graph6, as nauty,
/// Sage and networkx write it, whose vertices are numbered from 0. It prints as its edges, or in
/// graph6 if it has none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    whole: Arc<Whole>,
    /// The vertices that no move has deleted.
    pub(super) left: Widest,
}

/// The graph as it was before any move.
#[derive(Debug, PartialEq, Eq)]
struct Whole {
    names: Vec<Arc<str>>,
    neighbours: Vec<Widest>,
}

impl Graph {
    /// The graph whose vertices have these names, with an edge between each of these pairs of their
    /// indexes.
    ///
    /// # Errors
    ///
    /// There are over [`MAX_VERTICES`], or an edge is a loop or has an end that is no vertex.
    pub fn new(
        names: Vec<String>,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self> {
        expect_few(names.len())?;
        let mut neighbours = vec![Set::EMPTY; names.len()];
        for (one, other) in edges {
            if one.max(other) >= names.len() {
                return Err(Error::input(format!("there is no vertex {}", one.max(other))));
            }
            if one == other {
                let name = &names[one];
                return Err(Error::input(format!("{name}-{name} is a loop"))
                    .advise("join two different vertices"));
            }
            neighbours[one] = neighbours[one] | Set::of(other);
            neighbours[other] = neighbours[other] | Set::of(one);
        }
        let (left, names) =
            ((0..names.len()).collect(), names.into_iter().map(Arc::from).collect());
        Ok(Self { whole: Arc::new(Whole { names, neighbours }), left })
    }

    /// The indexes of the vertices that are left, rising. Moves do not change a vertex's index.
    pub fn vertices(&self) -> Vec<usize> {
        self.left.pieces()
    }

    /// The edges that are left, each as the indexes of its ends, in rising order.
    pub fn edges(&self) -> Vec<(usize, usize)> {
        let of = |one| {
            self.neighbours(one)
                .pieces()
                .into_iter()
                .filter(move |&other| one < other)
                .map(move |other| (one, other))
        };
        self.vertices().into_iter().flat_map(of).collect()
    }

    /// The name of the vertex with this index, unless it is none or has been deleted.
    pub fn name(&self, vertex: usize) -> Option<&str> {
        self.whole.names.get(vertex).filter(|_| self.left.has(vertex)).map(|name| &**name)
    }

    pub(super) fn names(&self) -> &[Arc<str>] {
        &self.whole.names
    }

    /// Those of a vertex's neighbours that are left.
    pub(super) fn neighbours(&self, vertex: usize) -> Widest {
        self.whole.neighbours[vertex] & self.left
    }

    pub(super) fn with(&self, left: Widest) -> Self {
        Self { whole: Arc::clone(&self.whole), left }
    }

    /// Whether both were the same graph before any move.
    pub(super) fn is_akin_to(&self, other: &Self) -> bool {
        self.whole == other.whole
    }

    fn of_edges(text: &str) -> Result<Self> {
        let text = text.replace(DASHES, "-");
        // Blanks beside a dash mean nothing.
        let text = Vec::from_iter(text.split('-').map(str::trim)).join("-");
        let (mut names, mut indexes, mut edges) = (Vec::new(), HashMap::new(), Vec::new());
        for word in text.split(|it| is_filler(it) || it == '"').filter(|word| !word.is_empty()) {
            let mut last = None;
            for name in word.split('-') {
                if !(1..=LONGEST_NAME).contains(&name.chars().count())
                    || !name.chars().all(|it| it.is_alphanumeric() || it == '_')
                {
                    return Err(Error::input(format!("`{word:.40}` is no edge and no vertex")).advise(format!(
                        "write an edge like a-b, with names of up to {LONGEST_NAME} letters, digits and _"
                    )));
                }
                let index = *indexes.entry(name).or_insert(names.len());
                if index == names.len() {
                    names.push(name.to_owned());
                    expect_few(names.len())?;
                }
                edges.extend(last.replace(index).map(|last| (last, index)));
            }
        }
        Self::new(names, edges)
    }

    fn of_graph6(text: &str) -> Result<Self> {
        let fault = |cause: String| Err(Error::input(cause).advise(FORMS));
        let text = text.strip_prefix(">>graph6<<").unwrap_or(text);
        if text.starts_with([':', ';', '&']) || text.starts_with(">>") {
            return Err(Error::input("this is sparse6 or digraph6, and not graph6")
                .advise("convert it, as with nauty's copyg -g"));
        }
        if let Some(other) = text.chars().find(|it| !('?'..='~').contains(it)) {
            return fault(format!(
                "`{text:.40}` has no edge, and `{other}` is no character of graph6"
            ));
        }
        let sixes = Vec::from_iter(text.bytes().map(|byte| usize::from(byte - ZERO)));
        let (count, bits) = match sixes[..] {
            [] => return fault("the graph is missing".into()),
            [63, high, middle, low, ref bits @ ..] => (high << 12 | middle << 6 | low, bits),
            [count, ref bits @ ..] => (count, bits),
        };
        expect_few(count)?;
        let pairs = count * count.saturating_sub(1) / 2;
        if bits.len() != pairs.div_ceil(6) {
            let (vertices, wanted) = (count, text.len() - bits.len() + pairs.div_ceil(6));
            return fault(format!(
                "`{text:.40}` has no edge; in graph6 it would have {vertices} vertices, and so {} in place of {}",
                counted(wanted as u64, "character"),
                text.len()
            ));
        }
        let is_set = |bit: usize| bits[bit / 6] >> (5 - bit % 6) & 1 == 1;
        if (pairs..6 * bits.len()).any(is_set) {
            return fault(format!(
                "`{text:.40}` has no edge, and its last character is not as graph6 has it"
            ));
        }
        let all = (0..count).flat_map(|other| (0..other).map(move |one| (one, other)));
        let edges = all.enumerate().filter(|&(bit, _)| is_set(bit)).map(|(_, edge)| edge);
        Self::new((0..count).map(|vertex| vertex.to_string()).collect(), edges)
    }
}

fn expect_few(vertices: usize) -> Result<()> {
    if vertices > MAX_VERTICES {
        return Err(Error::input(format!("this graph has over {MAX_VERTICES} vertices"))
            .advise("give a smaller graph"));
    }
    Ok(())
}

impl FromStr for Graph {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = unquoted(text);
        let text = text.trim_matches(|it| is_filler(it) && it != ';');
        if text.contains(DASHES) { Self::of_edges(text) } else { Self::of_graph6(text) }
    }
}

impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (names, edges, count) = (self.names(), self.edges(), self.left.len() as usize);
        if edges.is_empty() {
            let head = if count < 63 { vec![count] } else { vec![63, 0, count >> 6, count % 64] };
            let sixes =
                head.into_iter().chain(vec![0; (count * count.saturating_sub(1) / 2).div_ceil(6)]);
            return f.write_str(&String::from_iter(sixes.map(|six| char::from(ZERO + six as u8))));
        }
        let edges =
            edges.into_iter().map(|(one, other)| format!("{}-{}", names[one], names[other]));
        let alone =
            self.vertices().into_iter().filter(|&vertex| self.neighbours(vertex).is_empty());
        f.write_str(
            &Vec::from_iter(edges.chain(alone.map(|vertex| names[vertex].to_string()))).join(" "),
        )
    }
}
