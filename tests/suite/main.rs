//! nimtab as its users meet it: the program and the public library.

#[path = "../reference/mod.rs"]
mod reference;

mod ambiguity;
mod bowling;
mod brom;
mod catalog;
mod check;
mod commands;
mod damage;
mod explain;
mod export;
mod function_commands;
mod functions;
mod grids;
mod heaps;
mod input;
mod layers;
mod layouts;
mod library;
mod lines;
mod manual;
mod misere;
mod octal;
#[cfg(unix)]
mod overwrite;
mod own_game;
mod packed;
mod parts;
mod patterns;
mod places;
mod play;
mod positions;
#[cfg(unix)]
mod process;
mod readers;
#[cfg(unix)]
mod remedies;
mod resume;
mod sample;
mod sandbox;
mod search;
mod searched;
mod small;
#[cfg(unix)]
mod source;
mod stored;
#[cfg(unix)]
mod terminal;
mod typed;
mod verify;
