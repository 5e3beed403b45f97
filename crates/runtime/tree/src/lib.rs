//! Loads, ticks and halts behavior trees, with their stock leaves and their modifiers as they run.
//!
//! This crate is internal to Playalike and may change in any release. Games use `playalike`.

mod agent;
mod annotations;
mod block;
pub mod choice;
mod compile;
pub mod context_numbers;
mod custom;
mod dials;
mod format_1_block;
mod inspector;
mod intent;
mod kind;
mod model;
mod model_file;
pub mod modifiers;
pub mod movement;
mod node_id;
pub mod palette;
pub mod parameters;
mod persona;
mod second_thoughts;
mod self_check;
mod source;
mod state_codec;
mod tick;
mod tree;
mod tuning;
mod variables;

pub use compile::{Host, Size};
pub use custom::{Leaf, LeafType, Turn};
pub use dials::{DIALS_FILE, Dial, Dials};
pub use inspector::AgentInspector;
pub use intent::{Intent, Movement, Order, Outcome, Status};
pub use kind::{Control, Decorator, Flow, Kind, Queue, StatusPort};
pub use model::{Entry, Model, Numbers, Preset, TrainedOn};
pub use model_file::{
    MODEL_FILE, MODEL_VERSION, MOVEMENT_FILES, Method, ModelFile, TREE_FILE, WEIGHTS_FILE,
    read_weights,
};
pub use node_id::NodeId;
pub use parameters::Args;
pub use persona::Persona;
pub use self_check::SelfCheck;
pub use source::xml;
pub use state_codec::StateCodec;
pub use tick::{Input, Request, Scratch, Ticked};
pub use tree::{Annotations, NodeInfo, Settings, Tree, Unknown, UnknownRole};
pub use tuning::skill_band;
pub use variables::Blackboard;
