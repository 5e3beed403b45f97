//! The movement of a model in format 1, which plays exactly as it was learned.
//!
//! Its network's weights fit inputs that no file describes, and its saved agents hold their
//! history, so it cannot be turned into contexts. Nothing learns such a model any more.

mod goal;
mod key_scores;
mod model;
mod move_choice;
mod recent;
mod senses;
mod surroundings;
mod walker;

use super::Ground;
use goal::{Goal, facts};
use key_scores::WayOut;
pub(crate) use key_scores::{SamplingOptions, Workspace};
pub use model::{MovementModel, MovementNumbers};
use move_choice::{Effect, MoveChoice};
use recent::RecentMoves;
use senses::Senses;
pub(crate) use walker::Walker;

/// How a player's key presses differ from the crowd's, in ten of the network's inputs.
pub type MovementStyle = [f32; 10];
