//! The studio: a local web app in which to play, learn and watch.
//!
//! ```text
//! browser <─ socket ─> visitor ──> room ──> stage (a game), takes, pupil (behavior and model)
//!                         └──────> reel (a replay)
//! ```
//!
//! The server's one asynchronous thread only moves messages. Each visitor has a thread for its
//! requests, and each project's room one for its game.
//!
//! This crate is internal to Playalike and may change in any release.

mod blind;
mod firings;
mod gate;
mod habits;
mod messages;
mod mind;
mod project;
mod pupil;
mod replay;
mod room;
mod server;
mod shelf;
mod stage;
mod take;
mod visitor;

use std::path::{Path, PathBuf};

use playalike_scene::Problem;

pub use gate::Token;
pub use project::holds_projects;
pub use server::Server;

/// What is being done, and the share of it that is done.
pub type Progress = Box<dyn Fn(&str, f64) + Send + Sync>;

/// Learns a behavior from recordings and writes a model's folder, as `playalike learn` does.
pub type Learn = fn(&Path, Vec<PathBuf>, &Path, Progress) -> Result<Lesson, Vec<Problem>>;

pub struct Lesson {
    pub summary: String,
    /// The behavior's names that are a slip away from one in the recordings.
    pub misspelt: Vec<Problem>,
    pub warnings: Vec<Problem>,
}
