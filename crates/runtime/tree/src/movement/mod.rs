//! Learned movement: the tree says where to go and what to do there, and an input-delay network
//! says which key to press on the way, or none.
//!
//! The learner follows players with the same [`RecentMoves`] and [`Senses`], so a network sees in play
//! what it saw in training.

mod goal;
mod key_scores;
mod model;
mod move_choice;
mod recent;
mod senses;
mod surroundings;
mod walker;

pub use goal::{Goal, facts};
pub use key_scores::{SamplingOptions, WayOut, Workspace};
pub use model::{MovementModel, MovementNumbers};
pub use move_choice::{Effect, Ground, MoveChoice};
pub use recent::RecentMoves;
pub(crate) use senses::NoVariables;
pub use senses::{Senses, Wait};
pub use surroundings::shares_floor;
pub(crate) use walker::Walker;
