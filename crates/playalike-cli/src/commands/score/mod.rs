mod contexts;
mod tree;

use std::collections::BTreeSet;
use std::path::PathBuf;

use playalike::AnyModel;
use playalike_scene::Problem;
use serde_json::json;

use crate::console::{Console, Failure, Outcome};
use crate::inputs;
use crate::shelf::{Shelf, Tolerance};
use crate::spelling::Spelling;
use crate::table::counted;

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
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome, Failure> {
    let model = inputs::model(&arguments.model, console)?;
    let recordings =
        Shelf::open(&arguments.recordings, arguments.tolerance, console)?.of_one_game()?;
    if let Some((data, first)) = model.trained_on().zip(recordings.labels.first())
        && data.game != first.game
    {
        let cause = format!("its game is `{}`, but the model learned `{}`", first.game, data.game);
        return Err(Problem::at(&first.file, 1, cause).into());
    }
    arguments.spelling.check_against(&model, &recordings, console)?;
    let was_seen = |group: &&str| {
        model.trained_on().iter().any(|data| data.groups.iter().any(|known| known == group))
    };
    let seen: BTreeSet<&str> = recordings
        .labels
        .iter()
        .flat_map(|label| &label.players)
        .map(|player| player.group())
        .filter(was_seen)
        .collect();
    if let Some(first) = seen.first() {
        let cause = format!(
            "the model learned from {} named as here, such as `{first}`",
            counted(seen.len(), "group")
        );
        console.warn([Problem::new(&arguments.model, cause)
            .hint("if they are the same players, the score flatters it")]);
    }
    let mut outcome = match &model {
        AnyModel::Tree(model) => tree::run(model, &recordings, console)?,
        AnyModel::Contexts(model) => contexts::run(model, &recordings, console)?,
    };
    outcome.json["groups_seen_in_learning"] = json!(seen);
    Ok(outcome.skipping(recordings.skipped))
}
