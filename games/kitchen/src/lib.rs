//! A kitchen for two cooks, by the rules under which people played Overcooked in 2019.
//!
//! This crate is internal to Playalike and may change in any release.

mod data;
mod game;
mod import;
mod keys_file;
mod kitchen_match;
mod layout;
mod navigator;
mod rules;
mod scene;
pub mod teamwork;
mod trial;
mod user_input;

pub use data::{CREDIT, PUBLISHED_CLONE_SCORES, PUBLISHED_PEOPLE_SCORES, embedded_trials, layouts};
pub use game::KitchenGame;
pub use keys_file::{read_trials, write_trials};
pub use kitchen_match::MATCH_TICKS;
pub use layout::{Layout, Tile};
pub use navigator::ROUTINES;
pub use rules::{Cook, Item, Key, Kitchen, TICK_SECONDS};
pub use scene::cook_id;
pub use trial::Trial;

pub const GAME: &str = "kitchen";

/// The designer's trees, by file name. The first decides the job and then picks a target; the
/// second picks and then branches.
pub const TREES: [(&str, &str); 2] = [
    ("tree.xml", include_str!("../behaviors/tree.xml")),
    ("tree-b.xml", include_str!("../behaviors/tree-b.xml")),
];

/// The contexts that work the keys for either tree, by file name.
pub const MOVEMENT: (&str, &str) = ("movement.toml", include_str!("../behaviors/movement.toml"));

/// The contexts of a cook, whose script is the first of the trees.
pub const CONTEXTS: &str = include_str!("../behaviors/contexts.toml");

/// The end of a contexts file in which one network does every job.
pub const ONE_NETWORK: &str = include_str!("../behaviors/one-network.toml");
