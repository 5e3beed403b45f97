//! How much play a judgement rests on.

use std::collections::BTreeSet;

use playalike_scene::{Seconds, Symbol};
use serde::Serialize;

/// Whether the agents learned from the people that they are compared with. Agents resemble their
/// teachers more than they do anyone else.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Overlap {
    #[default]
    None,
    /// These groups of the people taught them.
    Groups(BTreeSet<String>),
    /// Nothing says who taught them, so it may have been these people.
    Unknown,
}

/// How much of one side was judged. A trace is one player in one match.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Headcount {
    pub groups: usize,
    pub players: usize,
    pub traces: usize,
    pub synthetic_traces: usize,
    pub seconds: Seconds,
}

/// What was compared, and what could not be.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DataUsed {
    pub people: Headcount,
    pub agents: Headcount,
    pub maps: Vec<Symbol>,
    /// Those that only one side played.
    pub maps_left_out: Vec<Symbol>,
    /// Those that only one side's recordings hold.
    #[serde(skip)]
    pub controls_left_out: Vec<Symbol>,
    #[serde(skip)]
    pub outcomes_left_out: Vec<String>,
    /// Those whose outcomes are left out, as the sides had different times to play.
    #[serde(skip)]
    pub unequal_maps: Vec<Symbol>,
    /// Those left out for being shorter than the detector's window.
    #[serde(skip)]
    pub short_traces: usize,
    #[serde(skip)]
    pub overlap: Overlap,
}
