//! Packed tables in memory, set beside raw ones and brute force, and then forged.

mod agreement;
mod folding;
mod forgery;
mod memory;
