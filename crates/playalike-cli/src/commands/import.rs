use std::path::PathBuf;

use playalike_kitchen::{self as kitchen, Layout};
use playalike_scene::recording::{Recording, Source};
use playalike_scene::{Problem, text};
use rayon::prelude::*;
use serde_json::json;

use super::Game;
use crate::console::{Console, Failure, Outcome};
use crate::files;
use crate::table::counted;

const MAX_MEGABYTES: u64 = 16;

#[derive(clap::Args)]
pub struct Arguments {
    game: Game,
    /// Tables of keys (layout,pair,keys0,keys1) and, for layouts of your own, a .json file of them
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The folder for the recordings. No file in it is overwritten
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Who pressed the keys
    #[arg(long, value_name = "WHO", default_value = "person")]
    played_by: PlayedBy,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum PlayedBy {
    Person,
    Script,
    Agent,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome, Failure> {
    let Arguments { game: Game::Kitchen, files, output, played_by } = arguments;
    let is_layouts = |file: &&PathBuf| {
        file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
    };
    let (layout_files, tables): (Vec<_>, Vec<_>) = files.iter().partition(is_layouts);
    if tables.is_empty() {
        return Err(Problem::new(&files[0], "this holds layouts; name a table of keys too").into());
    }
    let mut layouts = Vec::new();
    for file in layout_files {
        layouts.extend(Layout::parse_all(file, &text::read(file, MAX_MEGABYTES)?)?);
    }
    layouts.extend(kitchen::layouts()?);
    let mut trials = Vec::new();
    for file in tables {
        trials.extend(kitchen::read_trials(file, &text::read(file, MAX_MEGABYTES)?, &layouts)?);
    }
    let source = match played_by {
        PlayedBy::Person => Source::Person,
        PlayedBy::Script => Source::Script,
        PlayedBy::Agent => Source::Agent,
    };
    let recordings: Vec<Recording> = console.progress("Replaying keys", trials.len(), |progress| {
        trials.par_iter().map(|trial| trial.record(source)).inspect(|_| progress()).collect()
    });
    files::add(&files::plan_recordings(output, &recordings)?)?;
    let ticks: usize = recordings.iter().map(|recording| recording.ticks.len()).sum();
    let actions: usize = recordings.iter().map(Recording::action_count).sum();
    let text = format!(
        "Wrote {} to {}: {}, {}\n",
        counted(recordings.len(), "recording"),
        output.display(),
        counted(ticks, "tick"),
        counted(actions, "action"),
    );
    Ok(Outcome {
        text,
        json: json!({ "recordings": recordings.len(), "ticks": ticks, "actions": actions }),
    })
}
