//! Flower Hunter, by the rules under which people played it in 2021: cross a maze to the flower,
//! past ghosts that chase you.
//!
//! This crate is internal to Playalike and may change in any release.

mod flowers_match;
mod game;
mod geometry;
mod import;
mod keys;
mod keys_file;
mod map;
mod navigator;
mod rules;
mod run;
mod sight;
mod user_input;

pub use game::{CREDIT, FlowersGame, TREE};
pub use geometry::Pixel;
pub use keys::Keys;
pub use keys_file::{read_runs, write_runs};
pub use map::Map;
pub use rules::World;
pub use run::Run;

pub const GAME: &str = "flowers";
