//! Context-based reasoning, as in CONGO. One [`Observer`] follows a player while a model is
//! learned, and an [`Agent`] while it plays, so a network sees in play what it saw in training.
//!
//! This crate is internal to Playalike and may change in any release. Games use `playalike`.

mod agent;
mod behavior;
mod compile;
mod controller;
mod engine;
mod model;
mod moment;
mod needs;
mod observer;
mod policy;
mod signals;
mod steering;
mod tendency;
pub mod tracker;
mod tuning;

pub use agent::Agent;
pub use behavior::{
    Behavior, Bias, Context, ContextId, FOLDS, Mirror, MirrorAxis, NetworkPlan, ScriptFile,
    ScriptRef,
};
pub use controller::TreeController;
pub use engine::ContextChange;
pub use model::{CONTEXTS_FILE, Model, tracker_tensor};
pub use moment::Moment;
pub use needs::Needs;
pub use observer::Observer;
pub use playalike_tree::WEIGHTS_FILE;
pub use playalike_tree::context_numbers::{Entry, Numbers, Verdict};
pub use policy::{Layout, Policy, Workspace};
pub use signals::{Encoding, Formula, Input, LARGEST_INPUT, Label, Output};
pub use steering::{Key, Move, Steering};
pub use tendency::{Tendency, TendencyKind};
pub use tracker::{TrackerColumns, TrackerPlan};
pub use tuning::Tuning;
