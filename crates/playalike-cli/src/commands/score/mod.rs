mod contexts;
mod tree;

use std::collections::BTreeSet;
use std::path::PathBuf;

use playalike::AnyModel;
use playalike_scene::Problem;
use serde_json::json;

use crate::console::{Console, Failure, Outcome};
use crate::inputs;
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
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome, Failure> {
    let model = inputs::model(&arguments.model, console)?;
    let recordings = inputs::recordings(&arguments.recordings, console)?;
    if let Some((data, first)) = model.trained_on().zip(recordings.first())
        && data.game != first.header.game
    {
        let cause =
            format!("its game is `{}`, but the model learned `{}`", first.header.game, data.game);
        return Err(Problem::at(first.name.as_ref(), 1, cause).into());
    }
    arguments.spelling.check_against(&model, &recordings, console)?;
    let was_seen = |group: &&str| {
        model.trained_on().iter().any(|data| data.groups.iter().any(|known| known == group))
    };
    let seen: BTreeSet<&str> = recordings
        .iter()
        .flat_map(|recording| &recording.header.players)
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
    Ok(outcome)
}
