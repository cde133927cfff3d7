//! Games on a graph, in which a move deletes some of its vertices.
//!
//! They have no tables, and are searched. Node-Kayles on a path of three vertices has the value 2,
//! since a move leaves one vertex or none:
//!
//! ```
//! use nimtab::{Catalog, Game, Job, Measure, Oracle, Rules, Solving};
//!
//! let game: Game = "graph node-kayles, value".parse()?;
//! let path = game.read_position("a-b b-c")?;
//! let oracle = Catalog::builtin().oracle(&game, &(&path).into(), Solving::small(Job::default()))?;
//! assert_eq!(oracle.measure(&path)?, Some((Measure::Value, 2)));
//! # Ok::<(), nimtab::Error>(())
//! ```

mod position;
mod rules;

pub use self::position::{Graph, MAX_VERTICES};
pub use self::rules::{Move, Ruleset};
