use std::path::PathBuf;

use playalike::learning::{Monitor, Summary};
use playalike::{Dial, Dials, Error};
use playalike_output::files;
use playalike_project::inputs;
use playalike_project::model_folder::place_for_old_dials;
use playalike_scene::{Folder, Problem};
use playalike_tree::DIALS_FILE;
use serde_json::json;

use crate::dial_options::DialOptions;

#[derive(clap::Args)]
pub struct Arguments {
    /// A model's folder. Without options, its dials, modifiers, tendencies and players are listed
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
    files::rename(&file, &kept).map_err(Problem::cannot_write(&kept))?;
    let mut tuned = tune(&arguments, monitor);
    match &mut tuned {
        Ok(summary) => summary.text += &format!("The old dials are in {}.\n", kept.display()),
        Err(_) => files::rename(&kept, &file).map_err(Problem::cannot_write(&file))?,
    }
    tuned
}

fn tune(arguments: &Arguments, monitor: &Monitor) -> Result<Summary, Error> {
    let (folder, file) = (&arguments.model, arguments.model.join(DIALS_FILE));
    let opened = inputs::model(folder, monitor)?;
    if opened.any().trained_on().is_none() {
        let problem = Problem::new(folder, "only a model that has learned has dials");
        return Err(problem.hint("name the folder that `playalike learn` wrote").into());
    }
    let model = arguments.dials.applied_to(&opened)?;
    let dials = model.dials();
    let mut text = describe(&dials, opened.any().tree());
    if dials == opened.dials() && !arguments.reset {
        let lists = [
            ("modifiers", model.modifiers()),
            ("tendencies and biases", model.control_dials()),
            ("players", model.players().into()),
        ];
        for (heading, names) in lists.iter().filter(|(_, names)| !names.is_empty()) {
            text += &format!("Its {heading}:\n  {}\n", names.join("\n  "));
        }
    } else {
        files::replace(&file, &dials.as_file())?;
        text += &format!("Saved in {}, which learning again keeps.\n", file.display());
    }
    let json = json!({ "dials": dials, "modifiers": model.modifiers(), "controls": model.control_dials(), "players": model.players() });
    Ok(Summary { text, json })
}

fn describe(dials: &Dials, tree: Option<&playalike_tree::Model>) -> String {
    let like = dials.like.as_deref().unwrap_or("any player");
    let skill = dials.skill.map(|skill| format!("  skill: {skill}\n")).unwrap_or_default();
    let mut text = tree.map_or(format!("Dials:\n{skill}  like: {like}\n"), |tree| {
        format!(
            "Dials:\n  humanness: {}\n  skill: {}\n  like: {like}\n  movement: {}\n",
            dials.humanness,
            dials.skill.map_or("any".into(), |skill| skill.to_string()),
            if dials.movement && !tree.grounds.is_empty() {
                "as learned"
            } else {
                "by the game's routes"
            },
        )
    });
    text.extend(dials.controls.iter().map(|(name, times)| format!("  {name}: times {times}\n")));
    for (name, dial) in &dials.modifiers {
        text += &match dial {
            Dial::Times(times) => format!("  {name}: times {times}\n"),
            Dial::Pinned(value) => format!("  {name}: pinned at {value}\n"),
            _ => format!("  {name}: off\n"),
        };
    }
    text
}
