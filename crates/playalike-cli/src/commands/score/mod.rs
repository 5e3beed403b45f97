mod contexts;
mod tree;

use std::collections::BTreeSet;
use std::path::PathBuf;

use playalike::AnyModel;
use playalike_scene::Problem;
use playalike_scene::recording::Teachers;
use playalike_tree::TrainedOn;
use serde_json::json;

use super::learn::hold_out;
use crate::console::{Console, Failure, Outcome};
use crate::dial_options::DialOptions;
use crate::inputs;
use crate::shelf::{Shelf, Tolerance};
use crate::spelling::Spelling;
use crate::table::counted;
use crate::vetting::Vetting;

#[derive(clap::Args)]
pub struct Arguments {
    /// A model's folder, or a tree's file to test it as written
    model: PathBuf,
    /// Recordings, or folders of them
    #[arg(required = true)]
    recordings: Vec<PathBuf>,
    #[command(flatten)]
    spelling: Spelling,
    #[command(flatten)]
    tolerance: Tolerance,
    #[command(flatten)]
    dials: DialOptions,
    #[command(flatten)]
    vetting: Vetting,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome, Failure> {
    let model = inputs::model(&arguments.model, console)?;
    let model = arguments.dials.applied_to(&model, &arguments.model)?;
    let mut recordings =
        Shelf::open(&arguments.recordings, arguments.tolerance, console)?.of_one_game()?;
    if let Some((data, first)) = model.trained_on().zip(recordings.labels.first())
        && data.game != first.game
    {
        let cause = format!("its game is `{}`, but the model learned `{}`", first.game, data.game);
        return Err(Problem::at(&first.file, 1, cause).into());
    }
    arguments.spelling.check_against(&model, &recordings, console)?;
    arguments.vetting.apply(&mut recordings, Some(&model), console)?;
    let Teachers { learned_from, held_out } =
        model.trained_on().map(TrainedOn::teachers).unwrap_or_default();
    let mut left_out = BTreeSet::new();
    if !held_out.is_disjoint(&recordings.groups()) {
        left_out = &learned_from & &recordings.groups();
        recordings.keep_players(|player| !learned_from.contains(player.group()));
    }
    let seen = &learned_from & &recordings.groups();
    if let Some(first) = seen.first() {
        let cause = format!(
            "the model learned from {} named as here, such as `{first}`",
            counted(seen.len(), "group")
        );
        console.warn([Problem::new(&arguments.model, cause)
            .hint("if they are the same players, the score flatters it; `learn --hold-out` sets some aside")]);
    }
    let mut outcome = match &model {
        AnyModel::Tree(model) => tree::run(model, &recordings, console)?,
        AnyModel::Contexts(model) => contexts::run(model, &recordings, console)?,
    };
    outcome.json["groups_seen_in_learning"] = json!(seen);
    outcome.json["teachers_left_out"] = json!(left_out);
    outcome.text.extend(hold_out::tell_of_teachers(left_out.len()).map(|sentence| sentence + "\n"));
    Ok(outcome.skipping(recordings.skipped))
}
