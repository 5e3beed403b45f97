use std::num::NonZeroUsize;
use std::path::PathBuf;

use playalike::Error;
use playalike::learning::{Monitor, Summary};
use playalike_output::files;
use playalike_output::table::counted;
use playalike_project::cut;
use playalike_scene::recording::Recording;
use serde_json::json;

use crate::options::SkipBad;

#[derive(clap::Args)]
pub struct Arguments {
    /// Recordings, or folders of them
    #[arg(required = true)]
    recordings: Vec<PathBuf>,
    /// The events or verbs, separated by commas, at which one episode of a player ends and the next begins
    #[arg(long, required = true, value_name = "NAMES", value_delimiter = ',')]
    at: Vec<String>,
    /// Keep only the episodes in which the player has this event or verb
    #[arg(long, value_name = "NAME")]
    with: Option<String>,
    /// Keep only so many of each player's in each recording
    #[arg(long, value_name = "N")]
    first: Option<NonZeroUsize>,
    /// The folder for a recording of each episode. No file in it is overwritten
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    reading: SkipBad,
}

pub fn run(arguments: Arguments, monitor: &Monitor) -> Result<Summary, Error> {
    let Arguments { recordings, at, with, first, output, reading } = arguments;
    let recordings = reading.load(&recordings, monitor)?;
    recordings.check_one_game()?;
    let (skipped, first) = (recordings.skipped, first.map_or(usize::MAX, NonZeroUsize::get));
    let episodes =
        cut::episodes(&recordings.into_recordings()?, &at, with.as_ref(), first, monitor)?;
    files::add(&files::plan_recordings(&output, &episodes)?)?;
    let actions: usize = episodes.iter().map(Recording::action_count).sum();
    let (written, length) = (counted(episodes.len(), "episode"), counted(actions, "action"));
    let text = format!("Wrote {written} with {length} to {}\n", output.display());
    Ok(Summary { text, json: json!({ "episodes": episodes.len(), "actions": actions }) }
        .skipping(skipped))
}
