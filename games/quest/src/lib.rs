//! The small shared world of the first paper: quest givers, mobs, corpses and plants.
//!
//! This crate is internal to Playalike and may change in any release.

mod game;
mod habits;
mod map;
mod names;
mod players;
mod quest_match;
mod quests;
mod sight;
mod world;

pub use game::QuestGame;
pub use habits::{Habit, Tally};
pub use map::{Map, WORLD_FILE};
pub use names::{GAME, NAMES, Verb, vocabulary};
pub use players::PLANTED;
pub use quests::Entry;
pub use world::{Command, Walk, World};

/// The world that ships.
pub const WORLD: &str = include_str!("../data/world.toml");

/// The designer's trees, by file name. The first does whole quests, and the others are the paper's.
pub const TREES: [(&str, &str); 3] = [
    ("tree.xml", include_str!("../behaviors/tree.xml")),
    ("btree1.xml", include_str!("../behaviors/btree1.xml")),
    ("btree2.xml", include_str!("../behaviors/btree2.xml")),
];
