//! From an occasion to an answer: what a modifier sees, and how learned numbers weigh it.
//!
//! The learner collects its samples with the same code, so a model sees in play what it saw in
//! training.

mod cue;
mod habits;
mod policy;
mod situation;

pub use cue::{Cue, CuePattern, Detail, Family, Measure, pause_level};
pub use habits::Habits;
pub use policy::{Policy, TunedPolicy, Weights};
pub use situation::{Alternative, Group, Situation};
