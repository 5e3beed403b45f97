//! A kitchen for two cooks, by the rules under which people played Overcooked in 2019.
//!
//! This crate is internal to Playalike and may change in any release.

mod feet;
mod keys_file;
mod layout;
mod play;
mod rules;
mod scene;
mod service;
pub mod teamwork;
mod trial;

pub use feet::ROUTINES;
pub use keys_file::{read_trials, write_trials};
pub use layout::{Layout, Tile};
pub use play::{MATCH_TICKS, Match, play, random_trial};
pub use rules::{Cook, Item, Key, Kitchen, TICK_SECONDS};
pub use scene::{cook_id, vocabulary};
pub use service::{Hands, Seat, Service};
pub use trial::Trial;

use std::path::Path;

use playalike_scene::Problem;

pub const GAME: &str = "kitchen";

/// The designer's trees, by file name. The first decides the job and then picks a target; the
/// second picks and then branches.
pub const TREES: [(&str, &str); 2] = [
    ("tree.xml", include_str!("../behaviors/tree.xml")),
    ("tree-b.xml", include_str!("../behaviors/tree-b.xml")),
];

/// The contexts of a cook, whose script is the first of the trees.
pub const CONTEXTS: &str = include_str!("../behaviors/contexts.toml");

/// The end of a contexts file in which one network does every job.
pub const ONE_NETWORK: &str = include_str!("../behaviors/one-network.toml");

/// The mean scores in 400 ticks that the collectors of the trials report for a pair of their clones.
pub const PUBLISHED_CLONE_SCORES: [(&str, f64); 5] = [
    ("cramped_room", 109.5),
    ("asymmetric_advantages", 136.0),
    ("coordination_ring", 67.0),
    ("counter_circuit", 48.0),
    ("forced_coordination", 25.5),
];

/// The mean scores of all 17 pairs in the published trials, of whom twelve are embedded.
pub const PUBLISHED_PEOPLE_SCORES: [(&str, f64); 5] = [
    ("asymmetric_advantages", 527.0),
    ("coordination_ring", 306.0),
    ("counter_circuit", 244.0),
    ("cramped_room", 355.0),
    ("forced_coordination", 338.0),
];

/// Who collected the embedded trials.
pub const CREDIT: &str = "Overcooked trials collected by Micah Carroll, Rohin Shah, Mark K. Ho, Thomas L. Griffiths, \
    Sanjit A. Seshia, Pieter Abbeel and Anca Dragan for \"On the Utility of Learning about Humans for Human-AI \
    Coordination\" (NeurIPS 2019)";

/// The licence notice that goes wherever the embedded trials go.
pub const DATA_LICENSE: &str = include_str!("../data/LICENSE");

/// The five layouts that people played.
pub fn layouts() -> Result<Vec<Layout>, Problem> {
    Layout::parse_all(Path::new("layouts.json"), include_str!("../data/layouts.json"))
}

/// Twelve pairs of people, in 51 trials of three minutes.
pub fn embedded_trials() -> Result<Vec<Trial>, Problem> {
    read_trials(Path::new("keys.csv"), include_str!("../data/keys.csv"), &layouts()?)
}
