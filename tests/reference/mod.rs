//! What nimtab is tested against, shared by the test suite and the fuzz targets.

pub mod brute;
pub mod forge;
pub mod input;
pub mod octal;
pub mod targets;
