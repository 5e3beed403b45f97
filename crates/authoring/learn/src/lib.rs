//! Adapts a behavior tree to players' traces, and fits the choices that its modifiers then make.
//!
//! The stages, with plain data between them:
//!
//! 1. [`Traces::new`] cuts recordings into steps, one for each action of a player.
//! 2. [`adapt`] finds, for each trace alone, the interventions that explain each step.
//! 3. [`Replayed::new`] merges the modifiers, confirms every step and collects the samples.
//! 4. [`Replayed::fit`] turns samples into a model, which [`score`] tests on other players.
//! 5. [`Replayed::fit_movement`] adds the contexts that work the keys.
//!
//! Each stage is a pass over the recordings, and keeps only a bounded share of the samples.
//!
//! [`contexts`] is the other method, which learns a player's controls.
//!
//! This crate is internal to Playalike and may change in any release.

mod actions;
mod adapt;
mod baselines;
pub mod contexts;
mod excerpt;
mod fit;
mod ghost;
mod ghost_run;
mod identities;
mod key_score;
mod movement;
pub mod naming;
pub mod parameters;
mod physics;
mod pooling;
mod predict;
mod replay;
mod replayed;
mod reservoir;
mod rewrite;
mod rivals;
mod sample;
mod script;
mod second_thoughts;
pub mod statistics;
mod summary;
mod trace;
mod trace_origin;
mod traces;
pub mod training;
pub mod vetting;

pub use adapt::{Adaptation, Gap, Options, Reason, Unexplained, adapt, unperformable};
pub use baselines::{Baseline, Baselines, action_baselines};
pub use excerpt::{EntitySnapshot, StepExcerpt};
pub use fit::Learned;
pub use ghost_run::{GhostRun, ghost_runs};
pub use key_score::{Hits, KeyScore};
pub use movement::{
    GroundResult, NoMovement, score_movement, starting_contexts, starting_movement,
};
pub use physics::estimate_physics;
pub use predict::{TraceScore, accuracy, log_loss, score};
pub use replay::{Explained, Firing, Leftover, TraceResult};
pub use replayed::{Replayed, adapt_beside_baseline, coverage};
pub use reservoir::{DecisionPointCounts, SiteSamples};
pub use rewrite::with_palette;
pub use sample::Sample;
pub use summary::CoverageSummary;
pub use trace::{Step, Trace};
pub use trace_origin::TraceOrigin;
pub use traces::{TraceInfo, Traces};

/// Called once for each trace that a stage has finished, from any thread.
pub type Progress<'a> = &'a (dyn Fn() + Sync);
