mod contexts;
mod fit;
mod quake_demo;
mod recordings;
mod tree;
mod unknown;
mod world;

use std::path::{Path, PathBuf};

use playalike::AnyModel;
use playalike_quake::Teacher;
use playalike_quake::demo::is_demo;
use playalike_quake::record::GAME;
use playalike_scene::recording::is_recording;
use playalike_tree::{Host, Model, Tree};
use serde_json::json;

use crate::console::{Console, Failure, Outcome};
use crate::shelf::{Shelf, Tolerance};
use crate::spelling::Spelling;
use crate::vetting;
use crate::{inputs, parameters};

#[derive(clap::Args)]
pub struct Arguments {
    /// Trees, contexts, models, quest worlds, Quake II demos, recordings and folders of recordings. Behaviors are checked against the recordings
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Accept the leaves, decorators, controls, subtrees and variables of a tree that are defined elsewhere, and list them
    #[arg(long)]
    allow_unknown: bool,
    #[command(flatten)]
    spelling: Spelling,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome, Failure> {
    let holds_recordings =
        |path: &PathBuf| is_recording(path) || path.is_dir() && !inputs::is_model(path);
    let (demo_paths, others): (Vec<_>, Vec<_>) =
        arguments.files.iter().cloned().partition(|path| is_demo(path));
    let (recording_paths, behaviors): (Vec<_>, Vec<_>) =
        others.into_iter().partition(holds_recordings);
    let (worlds, behaviors): (Vec<_>, Vec<_>) =
        behaviors.into_iter().partition(|path| inputs::is_world(path));
    let mut problems = Vec::new();
    let opened = Shelf::open(&recording_paths, Tolerance::default(), console);
    let recordings = opened.unwrap_or_else(|Failure(found)| {
        problems = found;
        Shelf::default()
    });
    console.warn(vetting::check_times(&recordings).err());
    let (mut text, mut described) = (String::new(), Vec::new());
    for path in &behaviors {
        let check = |model: AnyModel| {
            if !recordings.labels.is_empty() {
                arguments.spelling.check_against(&model, &recordings, console)?;
            }
            match &model {
                AnyModel::Tree(model) => Ok(tree::describe(path, model, &recordings, console)?),
                AnyModel::Contexts(model) => {
                    // Only following the players shows whether each input is a finite number.
                    inputs::lives(&recordings, &model.behavior, &model.behavior.mirrors, console)?;
                    if model.trained_on.as_ref().is_some_and(|data| data.game.as_str() == GAME) {
                        Teacher::read(&path.join(Teacher::FILE))?;
                    }
                    Ok(contexts::describe(path, model))
                }
            }
        };
        match open(path, arguments.allow_unknown, console).and_then(check) {
            Ok(outcome) => {
                text += &outcome.text;
                described.push(outcome.json);
            }
            Err(Failure(found)) => problems.extend(found),
        }
    }
    let mut demos = Vec::new();
    for path in &demo_paths {
        match quake_demo::describe(path, console) {
            Ok(outcome) => {
                text += &outcome.text;
                demos.push(outcome.json);
            }
            Err(problem) => problems.push(problem),
        }
    }
    for path in &worlds {
        match world::describe(path) {
            Ok(description) => text += &description,
            Err(problem) => problems.push(problem),
        }
    }
    if !problems.is_empty() {
        return Err(Failure(problems));
    }
    let mut json = json!({ "behaviors": described, "demos": demos, "recordings": null });
    if !recordings.labels.is_empty() {
        let outcome = recordings::describe(&recordings);
        text += &outcome.text;
        json["recordings"] = outcome.json;
        let parameters = parameters::of_recordings(&recordings)?;
        text += &parameters.text;
        json["recordings"]["parameters"] = parameters.json;
    }
    Ok(Outcome { text, json })
}

fn open(path: &Path, allows_unknown: bool, console: &Console) -> Result<AnyModel, Failure> {
    if !allows_unknown || path.is_dir() || AnyModel::is_contexts(path) {
        return inputs::model(path, console);
    }
    let model = Model::new(&Tree::open(path, Host { allows_unknown, ..Host::default() })?, None);
    console.warn(model.warnings.iter().cloned());
    Ok(model.into())
}

fn listed(names: &[&str]) -> String {
    if names.is_empty() { "none".into() } else { names.join(", ") }
}
