use std::path::PathBuf;

use playalike::{Dial, Dials, Model};
use playalike_scene::Problem;
use playalike_tree::DIALS_FILE;
use serde_json::json;

use crate::console::{Console, Failure, Outcome};
use crate::dial_options::DialOptions;
use crate::{files, inputs};

const OLD_DIALS_FILE: &str = "dials-before-reset.json";

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder of a learned tree's model. Without options, its dials, modifiers and players are listed
    model: PathBuf,
    /// Start from the model as it was learned, and set the saved dials aside
    #[arg(long)]
    reset: bool,
    #[command(flatten)]
    dials: DialOptions,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome, Failure> {
    let (folder, file) = (&arguments.model, arguments.model.join(DIALS_FILE));
    // First, since a file with a fault keeps the model from opening.
    let was_reset = arguments.reset && inputs::is_model(folder) && file.exists();
    if was_reset {
        let kept = folder.join(OLD_DIALS_FILE);
        std::fs::rename(&file, &kept).map_err(Problem::cannot_write(&kept))?;
    }
    let opened = inputs::model(folder, console)?;
    if opened.tree().is_none_or(|model| model.trained_on.is_none()) {
        let problem = Problem::new(folder, "only the model of a learned tree has dials");
        return Err(problem.hint("name the folder that `playalike learn TREE.xml` wrote").into());
    }
    let saved = Model::from(opened.clone()).dials();
    let dials = arguments.dials.applied_to(saved.clone());
    let model = Model::from(opened.tuned(dials.clone(), folder)?);
    let mut text = describe(&dials);
    if dials == saved && !was_reset {
        let players = model.players().join("\n  ");
        text += &format!(
            "Its modifiers:\n  {}\nIts players:\n  {players}\n",
            model.modifiers().join("\n  ")
        );
    } else {
        files::replace(&file, &dials.as_file())?;
        text += &format!("Saved in {}, which learning again keeps.\n", file.display());
    }
    Ok(Outcome {
        text,
        json: json!({ "dials": dials, "modifiers": model.modifiers(), "players": model.players() }),
    })
}

fn describe(dials: &Dials) -> String {
    let mut text = format!(
        "Dials:\n  humanness: {}\n  skill: {}\n  like: {}\n  movement: {}\n",
        dials.humanness,
        dials.skill.map_or("any".into(), |skill| skill.to_string()),
        dials.like.as_deref().unwrap_or("any player"),
        if dials.movement { "as learned" } else { "by the game's routes" },
    );
    for (name, dial) in &dials.modifiers {
        text += &match dial {
            Dial::Times(times) => format!("  {name}: times {times}\n"),
            Dial::Pinned(value) => format!("  {name}: pinned at {value}\n"),
            _ => format!("  {name}: off\n"),
        };
    }
    text
}
