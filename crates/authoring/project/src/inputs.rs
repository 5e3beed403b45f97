//! Opening what a command was given.

use std::path::{Path, PathBuf};

use playalike_agent::{Error, Model};
use playalike_context::WEIGHTS_FILE;
use playalike_game::Game;
use playalike_output::Monitor;
use playalike_output::listing::files_in;
use playalike_scene::recording::is_recording;
use playalike_scene::{Problem, text};
use playalike_tree::MODEL_FILE;

const MAX_MAP_MEGABYTES: u64 = 1;

pub fn is_model(path: &Path) -> bool {
    path.join(MODEL_FILE).is_file()
}

/// The text of a game's `map_file`.
pub fn map_text(file: &Path) -> Result<String, Problem> {
    text::read(file, MAX_MAP_MEGABYTES)
}

/// The game, on the map in a file.
pub fn game_on_map(game: &dyn Game, file: &Path) -> Result<Box<dyn Game>, Problem> {
    game.with_map(file, &map_text(file)?)
}

/// A model's folder, or a behavior's file.
pub fn model(path: &Path, monitor: &Monitor) -> Result<Model, Error> {
    refuse_recording(path)?;
    if path.ends_with(MODEL_FILE) || path.ends_with(WEIGHTS_FILE) {
        return Err(Error::new(path, "this is part of a model; name the folder that it is in"));
    }
    let model = Model::open(path, &[])?;
    monitor.warn(model.warnings().iter().cloned());
    Ok(model)
}

pub fn behavior(path: &Path) -> Result<Model, Error> {
    refuse_recording(path)?;
    if path.is_dir() {
        let cause = "this is a folder, and a tree's or contexts' file is needed here";
        return Err(Error::new(path, cause));
    }
    Model::open(path, &[])
}

fn refuse_recording(path: &Path) -> Result<(), Problem> {
    if is_recording(path) {
        Err(Problem::new(path, "this is a recording; name the behavior or the model first"))
    } else {
        Ok(())
    }
}

pub fn recordings_in(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    let files = files_in(folder, is_recording)?;
    if files.is_empty() {
        let problem = Problem::new(folder, "no recording lies directly in this folder");
        let inner = folder.join("recordings");
        return Err(problem.hint(if inner.is_dir() {
            format!("did you mean {}?", inner.display())
        } else {
            "a recording's name ends in .jsonl or .jsonl.gz; `playalike import` makes them".into()
        }));
    }
    Ok(files)
}
