use std::num::NonZeroUsize;
use std::path::PathBuf;

use playalike::Error;
use playalike::learning::{Monitor, Summary};
use playalike_output::table::counted;
use playalike_project::cut::{Cut, Parts, cut};
use serde_json::json;

use crate::options::SkipBad;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("span").args(["from", "to"]).multiple(true).conflicts_with_all(["at", "with", "first"]))]
pub struct Arguments {
    /// Recordings, or folders of them
    #[arg(required = true)]
    recordings: Vec<PathBuf>,
    /// The events or verbs, separated by commas, at which one episode of a player ends and the next begins
    #[arg(long, required_unless_present = "span", value_name = "NAMES", value_delimiter = ',')]
    at: Vec<String>,
    /// Keep only the episodes in which the player has this event or verb
    #[arg(long, value_name = "NAME")]
    with: Option<String>,
    /// Keep only so many of each player's in each recording
    #[arg(long, value_name = "N")]
    first: Option<NonZeroUsize>,
    /// In place of episodes, keep the ticks from this time on: a recording's own `t`, in seconds
    #[arg(long, value_name = "TIME", allow_negative_numbers = true)]
    from: Option<f64>,
    /// Keep the ticks up to this time
    #[arg(long, value_name = "TIME", allow_negative_numbers = true)]
    to: Option<f64>,
    /// Drop that span instead. What comes before it and after it become a recording each
    #[arg(long, requires = "span")]
    drop: bool,
    /// The folder for a recording of each part. No file in it is overwritten
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    reading: SkipBad,
}

pub fn run(arguments: Arguments, monitor: &Monitor) -> Result<Summary, Error> {
    let Arguments { recordings, at, with, first, from, to, drop, output, reading } = arguments;
    let (from, to) = (from.unwrap_or(f64::MIN), to.unwrap_or(f64::MAX));
    if from.partial_cmp(&to).is_none_or(|order| order.is_gt()) {
        return Err(Error::new("--from", "this must be a time that is not after that of --to"));
    }
    let (how, noun) = match at.is_empty() {
        true => (Cut::Span { from, to, drops: drop }, "recording"),
        false => (
            Cut::Episodes { at, with, first: first.map_or(usize::MAX, NonZeroUsize::get) },
            "episode",
        ),
    };
    let Parts { count, actions, skipped } =
        cut(&recordings, reading.skip_bad, &how, &output, monitor)?;
    let text = format!(
        "Wrote {} with {} to {}\n",
        counted(count, noun),
        counted(actions, "action"),
        output.display()
    );
    Ok(Summary { text, json: json!({ "episodes": count, "actions": actions }) }.skipping(skipped))
}
