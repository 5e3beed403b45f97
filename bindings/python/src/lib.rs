//! `playalike._native`, over which the package's Python gives names, types and documentation.
//!
//! Options, scenes and results cross as JSON, in the forms of Playalike's own files.

#![cfg(feature = "extension")]

mod agents;
mod errors;
mod game;
mod job;
mod json;
mod model;
mod pipeline;
mod playing;
mod recordings;
mod world;

use std::ffi::OsString;

use pyo3::prelude::*;

/// The `playalike` command.
#[pyfunction]
fn main(py: Python<'_>, words: Vec<OsString>) -> bool {
    py.detach(|| playalike_cli::run(words))
}

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use super::{
        agents::{Agent, Crowd},
        game::Game,
        job::Job,
        main,
        model::Model,
        pipeline::{calibrate, import_logs, induce, judge, learn, run, score},
        playing::{Match, Policy},
        recordings::{Recordings, Replay},
        world::World,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
