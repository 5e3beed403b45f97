use std::fs;
use std::path::{Path, PathBuf};

use playalike::learning::{Monitor, Summary};
use playalike::{Dial, Dials, Error};
use playalike_output::files;
use playalike_project::inputs;
use playalike_scene::{Folder, Problem};
use playalike_tree::DIALS_FILE;
use serde_json::json;

use crate::dial_options::DialOptions;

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

pub fn run(arguments: Arguments, monitor: &Monitor) -> Result<Summary, Error> {
    let (folder, file) = (&arguments.model, arguments.model.join(DIALS_FILE));
    let is_as_learned =
        || Dials::read(Folder::Disk(folder)).is_ok_and(|saved| saved == Dials::default());
    if !arguments.reset || !inputs::is_model(folder) || is_as_learned() {
        return tune(&arguments, monitor);
    }
    // First, since a file with a fault keeps the model from opening.
    let kept = place_for_old_dials(folder);
    fs::rename(&file, &kept).map_err(Problem::cannot_write(&kept))?;
    let mut tuned = tune(&arguments, monitor);
    match &mut tuned {
        Ok(summary) => summary.text += &format!("The old dials are in {}.\n", kept.display()),
        Err(_) => fs::rename(&kept, &file).map_err(Problem::cannot_write(&file))?,
    }
    tuned
}

fn place_for_old_dials(folder: &Path) -> PathBuf {
    let mut places = (1..).map(|number| folder.join(format!("dials-before-reset-{number}.json")));
    places.find(|place| !place.exists()).unwrap_or_default()
}

fn tune(arguments: &Arguments, monitor: &Monitor) -> Result<Summary, Error> {
    let (folder, file) = (&arguments.model, arguments.model.join(DIALS_FILE));
    let opened = inputs::model(folder, monitor)?;
    let Some(learned) = opened.any().tree().filter(|model| model.trained_on.is_some()) else {
        let problem = Problem::new(folder, "only the model of a learned tree has dials");
        return Err(problem.hint("name the folder that `playalike learn TREE.xml` wrote").into());
    };
    let model = arguments.dials.applied_to(&opened)?;
    let dials = model.dials();
    let mut text = describe(&dials, !learned.movements.is_empty());
    if dials == learned.tuning.dials && !arguments.reset {
        let players = model.players().join("\n  ");
        let modifiers = model.modifiers().join("\n  ");
        text += &format!("Its modifiers:\n  {modifiers}\nIts players:\n  {players}\n");
    } else {
        files::replace(&file, &dials.as_file())?;
        text += &format!("Saved in {}, which learning again keeps.\n", file.display());
    }
    let json =
        json!({ "dials": dials, "modifiers": model.modifiers(), "players": model.players() });
    Ok(Summary { text, json })
}

fn describe(dials: &Dials, has_movement: bool) -> String {
    let mut text = format!(
        "Dials:\n  humanness: {}\n  skill: {}\n  like: {}\n  movement: {}\n",
        dials.humanness,
        dials.skill.map_or("any".into(), |skill| skill.to_string()),
        dials.like.as_deref().unwrap_or("any player"),
        if dials.movement && has_movement { "as learned" } else { "by the game's routes" },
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
