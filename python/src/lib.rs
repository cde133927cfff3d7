//! The module `nimtab._native`: the library's tables and jobs, as the Python package uses them.
//!
//! The package in `package/nimtab` holds the public names and checks their arguments. Reading a
//! board and looking it up stay here, since an agent does that millions of times.

#[cfg(panic = "abort")]
compile_error!("a panic would kill the interpreter: build with the profile `python`");

mod analysis;
mod board;
mod catalog;
mod error;
mod generate;
mod grid;
mod heap;
mod job;
mod searched;
mod states;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        board::{BoardShape, LargeBoard},
        catalog::{Catalog, Location, verify_sums},
        generate::{Generator, named_folder, user_folder},
        grid::{BoardTable, BromMove, GridGame},
        heap::{Code, HeapTable, Row},
        job::{Job, fits_in_memory, parse_size},
        searched::{Game, Oracle, Position},
        states::States,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const DEFAULT_FOLDER: &str = nimtab::DEFAULT_FOLDER;
    #[pymodule_export]
    const MOST_RAW_CELLS: u32 = nimtab::grid::MOST_RAW_CELLS;
    #[pymodule_export]
    const MOST_THREADS: usize = nimtab::Job::MOST_THREADS;
    #[pymodule_export]
    const MAX_HEAP: u64 = nimtab::heap::MAX_HEAP;
    #[pymodule_export]
    const MAX_UP_TO: u32 = nimtab::heap::MAX_UP_TO;
    #[pymodule_export]
    const STANDARD_UP_TO: u32 = nimtab::heap::STANDARD_UP_TO;
    #[pymodule_export]
    const MAX_VERTICES: usize = nimtab::graph::MAX_VERTICES;
}
