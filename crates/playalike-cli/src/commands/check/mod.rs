mod contexts;
mod fit;
mod game_file;
mod recordings;
mod tree;
mod unknown;

use std::path::{Path, PathBuf};

use playalike::learning::{Game, Monitor, RecordingSet, Summary};
use playalike::{Error, Model, Problem};
use playalike_agent::AnyModel;
use playalike_external::ExternalGame;
use playalike_learn::training::lives;
use playalike_project::name_check::NameCheck;
use playalike_project::{check_times, inputs};
use playalike_report::parameters;
use playalike_scene::recording::is_recording;
use playalike_tree::{Host, Tree};
use serde_json::json;

use crate::games;
use crate::options::Names;

#[derive(clap::Args)]
pub struct Arguments {
    /// Trees, contexts, models, a game.toml, the built-in games' maps and demos, recordings and folders of recordings. Behaviors are checked against the recordings and the game.toml, whose command is not run
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Accept the leaves, decorators, controls, subtrees and variables of a tree that are defined elsewhere, and list them
    #[arg(long)]
    allow_unknown: bool,
    #[command(flatten)]
    names: Names,
}

pub fn run(arguments: Arguments, monitor: &Monitor) -> Result<Summary, Error> {
    let holds_recordings =
        |path: &&PathBuf| is_recording(path) || path.is_dir() && !inputs::is_model(path);
    let (recording_paths, others): (Vec<_>, Vec<_>) =
        arguments.files.iter().partition(holds_recordings);
    let mut problems = Vec::new();
    let recordings = RecordingSet::open(&recording_paths, monitor).unwrap_or_else(|error| {
        problems = error.problems().into();
        RecordingSet::default()
    });
    monitor.warn(check_times(&recordings).err());
    let (mut text, mut behaviors, mut demos) = (String::new(), Vec::new(), Vec::new());
    let (game_files, others): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|path| game_file::is_named_so(path));
    let mut own_game = None;
    for path in game_files {
        match ExternalGame::open(path) {
            Ok(game) => text += &game_file::describe(path, own_game.insert(game).spec()),
            Err(problem) => problems.push(problem),
        }
    }
    let own_game = own_game.as_ref().map(|game| game as &dyn Game);
    for path in others {
        let log = games::all().find_map(|game| game.describe_log(path, monitor));
        let (described, list) =
            match (log, games::all().find_map(|game| describe_map(&**game, path))) {
                (Some(log), _) => (log.map_err(Error::from), Some(&mut demos)),
                (_, Some(map)) => (map.map_err(Error::from), None),
                _ => (
                    describe_behavior(path, (&recordings, own_game), &arguments, monitor),
                    Some(&mut behaviors),
                ),
            };
        match described {
            Ok(summary) => {
                text += &summary.text;
                list.into_iter().for_each(|list| list.push(summary.json.clone()));
            }
            Err(error) => problems.extend_from_slice(error.problems()),
        }
    }
    if !problems.is_empty() {
        return Err(problems.into());
    }
    let mut json = json!({ "behaviors": behaviors, "demos": demos, "recordings": null });
    if !recordings.infos.is_empty() {
        let (summary, parameters) =
            (recordings::describe(&recordings), parameters::of_recordings(&recordings)?);
        text += &(summary.text + &parameters.text);
        json["recordings"] = summary.json;
        json["recordings"]["parameters"] = parameters.json;
    }
    Ok(Summary { text, json })
}

/// None, unless its name ends as that of the game's map does.
fn describe_map(game: &dyn Game, path: &Path) -> Option<Result<Summary, Problem>> {
    game.spec().map_file.filter(|name| path.to_string_lossy().to_lowercase().ends_with(name))?;
    Some(inputs::game_on_map(game, path).map(|game| Summary {
        text: format!("{}: {}\n", path.display(), game.spec().about),
        json: json!({}),
    }))
}

fn describe_behavior(
    path: &Path,
    (recordings, own_game): (&RecordingSet, Option<&dyn Game>),
    arguments: &Arguments,
    monitor: &Monitor,
) -> Result<Summary, Error> {
    let model = open(path, arguments.allow_unknown, monitor)?;
    let names =
        NameCheck { model: model.any(), allow_unseen: arguments.names.allow_unseen, monitor };
    own_game.iter().try_for_each(|game| names.against_game(game.spec()))?;
    if !recordings.infos.is_empty() {
        names.against_recordings(recordings, own_game.or_else(|| games::of(recordings)))?;
    }
    match model.any() {
        AnyModel::Tree(model) => Ok(tree::describe(path, model, recordings, monitor)?),
        AnyModel::Contexts(model) => {
            // Only following the players shows whether each input is a finite number.
            lives(recordings, &model.behavior, &model.behavior.mirrors, monitor)?;
            let game = model.trained_on.as_ref().and_then(|data| games::named(data.game.as_str()));
            game.map(|game| game.check_model_files(path)).transpose()?;
            Ok(contexts::describe(path, model))
        }
    }
}

fn open(path: &Path, allows_unknown: bool, monitor: &Monitor) -> Result<Model, Error> {
    if !allows_unknown || path.is_dir() || AnyModel::is_contexts(path) {
        return inputs::model(path, monitor);
    }
    let tree = Tree::open(path, Host { allows_unknown, ..Host::default() })?;
    let model = playalike_tree::Model::new(&tree, None);
    monitor.warn(model.warnings.iter().cloned());
    Ok(model.into())
}
