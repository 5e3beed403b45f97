//! The trait by which a game is plugged in, and the loop in which agents play any game.
//!
//! Agents live on this side. A game only shows its scene, takes their inputs and says what came of
//! them, all as plain data, so it may as well be another process.
//!
//! This crate is internal to Playalike. The `playalike` crate shows the part of it that is kept.

mod game;
mod habits;
mod matches;
mod runner;
mod spec;

pub use game::{Game, LogImport};
pub use habits::{HabitCount, Habits};
pub use matches::{Feedback, Input, Match, Seat, Setup, Step};
pub use playalike_context::{Mirror, MirrorAxis};
pub use playalike_judge::{OwnStatistic, Unit};
pub use runner::{Runner, ScriptCounts, hear_feedback, inputs_of};
pub use spec::GameSpec;
