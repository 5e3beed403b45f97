//! What people played, and what was published of them.

use std::path::Path;

use playalike_scene::Problem;

use crate::{Layout, Trial, read_trials};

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

/// The five layouts that people played.
pub fn layouts() -> Result<Vec<Layout>, Problem> {
    Layout::parse_all(Path::new("layouts.json"), include_str!("../data/layouts.json"))
}

/// Twelve pairs of people, in 51 trials of three minutes.
pub fn embedded_trials() -> Result<Vec<Trial>, Problem> {
    read_trials(Path::new("keys.csv"), include_str!("../data/keys.csv"), &layouts()?)
}
