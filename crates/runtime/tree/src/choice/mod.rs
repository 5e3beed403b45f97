//! From a decision point to an answer: what a modifier sees, and how learned numbers weigh it.
//!
//! The learner collects its samples with the same code, so a model sees in play what it saw in
//! training.

mod feature;
mod habits;
mod policy;
mod recall;
mod situation;
mod weights;

pub use feature::{Detail, Family, Feature, FeaturePattern, Measure, pause_level};
pub use habits::Habits;
pub(crate) use habits::{Given, level_bits, tag};
pub use policy::{Policy, TunedPolicy};
pub use situation::{Alternative, Group, Situation};
pub use weights::Weights;
