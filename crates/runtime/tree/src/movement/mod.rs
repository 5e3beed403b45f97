//! Learned movement: the tree says where to go and what to do there, and an input-delay network
//! says which key to press on the way, or none.
//!
//! The learner follows players with the same [`Recent`] and [`Senses`], so a network sees in play
//! what it saw in training.

mod gait;
mod gesture;
mod goal;
mod key_scores;
mod recent;
mod senses;
mod surroundings;
mod walker;

pub use gait::{Gait, GaitNumbers};
pub use gesture::{Effect, Gesture, Ground};
pub use goal::{Goal, facts};
pub use key_scores::{Style, WayOut, Workspace};
pub use recent::Recent;
pub(crate) use senses::NoVariables;
pub use senses::{Senses, Wait};
pub use surroundings::shares_floor;
pub(crate) use walker::Walker;
