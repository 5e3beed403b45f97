//! Loads, ticks and halts behavior trees, with their stock leaves and their modifiers as they run.
//!
//! This crate is internal to Playalike and may change in any release. Games use `playalike`.

mod agent;
mod annotations;
mod block;
pub mod choice;
mod compile;
mod custom;
mod dials;
mod glance;
mod intent;
mod kind;
mod model;
pub mod modifiers;
pub mod movement;
pub mod palette;
pub mod parameters;
mod persona;
mod self_check;
mod source;
mod tape;
mod tick;
mod tree;
mod variables;

pub use annotations::Annotations;
pub use compile::{Host, Size, Unknown, UnknownRole};
pub use custom::{Leaf, LeafType, Turn};
pub use dials::{DIALS_FILE, Dial, Dials};
pub use glance::Glance;
pub use intent::{Intent, Movement, Order, Outcome, Status};
pub use kind::{Control, Decorator, Flow, Kind, Queue, StatusPort};
pub use model::{
    Entry, MODEL_FILE, MODEL_VERSION, Method, Model, ModelFile, Numbers, Preset, TREE_FILE,
    TrainedOn, WEIGHTS_FILE, read_weights,
};
pub use parameters::Args;
pub use persona::{Manner, Persona};
pub use self_check::SelfCheck;
pub use source::xml;
pub use tape::Tape;
pub use tick::{Input, Scratch, Ticked};
pub use tree::{NodeId, NodeInfo, Settings, Tree};
pub use variables::Blackboard;
