//! Finding the way with no route files: a graph is grown from the map's own geometry, and from
//! where a teacher went.

mod follower;
mod graph;
mod ground;
mod search;
mod survey;
mod trail;

pub use follower::{Course, PathFollower};
pub use graph::{Graph, Place, Way};
pub use search::Routes;
pub use trail::{Tracker, Trail};

/// The game's rules of motion, in units and seconds.
pub(crate) const STEP_HEIGHT: f32 = 18.0;
pub(crate) const RUNNING_SPEED: f32 = 300.0;
pub(crate) const GRAVITY: f32 = 800.0;
const JUMP_SPEED: f32 = 270.0;
