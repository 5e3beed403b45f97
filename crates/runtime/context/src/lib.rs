//! Context-based reasoning, as in CONGO. One [`Observer`] follows a player while a model is
//! learned, and an [`Agent`] while it plays, so a network sees in play what it saw in training.
//!
//! This crate is internal to Playalike and may change in any release. Games use `playalike`.

mod agent;
mod behavior;
mod compile;
mod engine;
mod model;
mod observer;
mod policy;
mod signals;

pub use agent::Agent;
pub use behavior::{
    Behavior, Context, ContextId, FOLDS, Mirror, MirrorAxis, NetworkPlan, ScriptFile, ScriptRef,
};
pub use engine::ContextChange;
pub use model::{CONTEXTS_FILE, Entry, Model, Numbers, Verdict};
pub use observer::Observer;
pub use playalike_tree::WEIGHTS_FILE;
pub use policy::{Layout, Policy, Workspace};
pub use signals::{Encoding, Formula, Input, LARGEST_INPUT, Label, Output};
