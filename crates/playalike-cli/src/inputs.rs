//! Opening what a command was given.

use std::path::{Path, PathBuf};

use playalike::AnyModel;
use playalike_context::{Behavior, Mirror, WEIGHTS_FILE};
use playalike_learn::Traces;
use playalike_learn::contexts::Observation;
use playalike_scene::Problem;
use playalike_scene::recording::{Library, Recording, is_recording};
use playalike_tree::{MODEL_FILE, Tree};

use crate::console::{Console, Failure};
use crate::shelf::{Shelf, Tolerance};

pub fn is_model(path: &Path) -> bool {
    path.join(MODEL_FILE).is_file()
}

/// The quest game's world, as against a file of contexts: its name ends in `world.toml`.
pub fn is_world(path: &Path) -> bool {
    path.to_string_lossy().to_lowercase().ends_with(playalike_quest::WORLD_FILE)
}

pub fn is_of_quake(recordings: &[Recording]) -> bool {
    recordings
        .iter()
        .all(|recording| recording.header.game.as_str() == playalike_quake::record::GAME)
}

/// A model's folder, or a behavior's file.
pub fn model(path: &Path, console: &Console) -> Result<AnyModel, Failure> {
    refuse_recording(path)?;
    if path.ends_with(MODEL_FILE) || path.ends_with(WEIGHTS_FILE) {
        return Err(
            Problem::new(path, "this is part of a model; name the folder that it is in").into()
        );
    }
    let model = AnyModel::open(path, &[])?;
    console.warn(playalike::Model::from(model.clone()).warnings().iter().cloned());
    Ok(model)
}

pub fn behavior(path: &Path) -> Result<AnyModel, Failure> {
    refuse_recording(path)?;
    if path.is_dir() {
        return Err(Problem::new(
            path,
            "this is a folder, and a tree's or contexts' file is needed here",
        )
        .into());
    }
    Ok(AnyModel::open(path, &[])?)
}

fn refuse_recording(path: &Path) -> Result<(), Problem> {
    if is_recording(path) {
        Err(Problem::new(path, "this is a recording; name the behavior or the model first"))
    } else {
        Ok(())
    }
}

/// Reads the files, and the recordings directly in the folders, each once. All must be of one game.
pub fn recordings(paths: &[PathBuf], console: &Console) -> Result<Vec<Recording>, Failure> {
    Ok(Shelf::open_whole(paths, Tolerance::default(), console)?.of_one_game()?.into_recordings())
}

/// The files, and what `within` finds in the folders, each once.
pub fn files_among(
    paths: &[PathBuf],
    within: fn(&Path) -> Result<Vec<PathBuf>, Problem>,
) -> Result<Vec<PathBuf>, Problem> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() { files.extend(within(path)?) } else { files.push(path.clone()) }
    }
    let mut seen = std::collections::HashSet::new();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    Ok(files)
}

/// The wanted files that lie directly in a folder, by name.
pub fn listing(folder: &Path, is_wanted: fn(&Path) -> bool) -> Result<Vec<PathBuf>, Problem> {
    let entries = std::fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> =
        entries.map_err(|error| Problem::new(folder, format!("cannot be read: {error}")))?;
    // macOS leaves a hidden `._name` beside each file that it copies to another system's disk.
    let is_hidden = |file: &Path| {
        file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    files.retain(|file| is_wanted(file) && !is_hidden(file));
    files.sort();
    Ok(files)
}

/// The folders, if all are there.
pub fn existing(folders: &[PathBuf]) -> Result<Vec<PathBuf>, Problem> {
    match folders.iter().find(|folder| !folder.is_dir()) {
        Some(file) if file.exists() => {
            Err(Problem::new(file, "this is a file; name the folder that it is in"))
        }
        Some(missing) => Err(Problem::new(missing, "there is no such folder")),
        None => Ok(folders.into()),
    }
}

pub fn recordings_in(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    let files = listing(folder, is_recording)?;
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

/// The players' traces, of which there is at least one.
pub fn traces<'a>(
    library: &'a dyn Library,
    tree: &Tree,
    console: &Console,
) -> Result<Traces<'a>, Problem> {
    let mut warnings = Vec::new();
    let traces = Traces::new(library, &tree.settings, &mut warnings)?;
    console.warn(warnings);
    if traces.outlines().is_empty() {
        blame_first(library, "no player takes an action, here or in any other recording")?;
    }
    Ok(traces)
}

/// The players' lives as the contexts see them, of which there is at least one.
pub fn lives(
    library: &dyn Library,
    behavior: &Behavior,
    mirrors: &[Mirror],
    console: &Console,
) -> Result<Vec<Observation>, Problem> {
    let mut warnings = Vec::new();
    let lives = Observation::all(behavior, library, mirrors, &mut warnings)?;
    console.warn(warnings);
    if lives.is_empty() {
        let cause = "no player works the declared controls, here or in any other recording";
        blame_first(library, cause).map_err(|problem| {
            problem
                .hint("contexts learn from a recording's `controls`, and trees from its `actions`")
        })?;
    }
    Ok(lives)
}

/// Fails, unless there is no recording.
fn blame_first(library: &dyn Library, cause: &str) -> Result<(), Problem> {
    library.in_batches(&mut |batch| {
        batch.first().map_or(Ok(()), |first| Err(Problem::new(first.name.as_ref(), cause)))
    })
}
