//! The commands that need a Quake II server.
//!
//! This crate is internal to Playalike and may change in any release.

mod host;
mod loaded_model;
mod needs;
mod play;
mod questionnaire;
mod record;
mod standings;
mod trial;

use playalike_agent::Error;
use playalike_output::{Monitor, Summary, interrupt};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Record your own play, through a relay that your client connects to
    #[command(after_help = "Example:\n  playalike quake record -o mine/")]
    Record(record::Arguments),
    /// Let learned bots join a server
    #[command(after_help = "Example:\n  playalike quake play me/ --demo double.dm2")]
    Play(play::Arguments),
    /// Run the paper's three tests, ending in a report
    #[command(after_help = "Example:\n  playalike quake trial me/ -o trial/")]
    Trial(trial::Arguments),
}

impl Command {
    pub fn run(&self, monitor: &Monitor) -> Result<Summary, Error> {
        interrupt::defer();
        match self {
            Self::Record(arguments) => record::run(arguments, monitor),
            Self::Play(arguments) => play::run(arguments, monitor),
            Self::Trial(arguments) => trial::run(arguments, monitor),
        }
    }
}
