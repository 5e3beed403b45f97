//! What a game uses: a model of either method, its agents and their crowds, and the recorder.
//!
//! This crate is internal to Playalike. The `playalike` crate shows the part of it that is kept.

#![warn(missing_docs)]

mod agent;
mod any_model;
mod crowd;
mod error;
mod member;
mod model;
mod recorder;
mod saved;
mod tree_model;
mod tuning;
mod workers;

pub use agent::Agent;
#[doc(hidden)]
pub use any_model::AnyModel;
pub use crowd::Crowd;
pub use error::Error;
pub use member::Member;
pub use model::Model;
pub use playalike_context::ContextChange;
pub use playalike_scene::grid::{Grid, GridError};
pub use playalike_scene::recording::Source;
pub use playalike_scene::{
    Attributes, Degrees, Door, Entity, EntityId, Level, Link, MeshError, NavMesh, Navigator, Point,
    Pose, Problem, Route, Scene, Seconds, Symbol, Terrain, Value, Walls, WallsError,
};
pub use playalike_tree::{
    Args, Dial, Dials, Intent, Leaf, LeafType, Movement, Order, Outcome, SelfCheck, Status, Turn,
};
pub use recorder::Recorder;
#[doc(hidden)]
pub use tree_model::TreeModel;
#[doc(hidden)]
pub use workers::{Job, Workers};
