use std::path::PathBuf;

use serde_json::json;

use playalike::Error;
use playalike::learning::{Monitor, Summary};
use playalike_output::files;
use playalike_output::table::counted;

use crate::options::SkipBad;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A table each of states, actions, controls, events, terrain, players and matches
    Csv,
}

#[derive(clap::Args)]
pub struct Arguments {
    format: Format,
    /// Recordings, or folders of them
    #[arg(required = true)]
    recordings: Vec<PathBuf>,
    /// The folder for the tables. No file in it is overwritten
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    reading: SkipBad,
}

pub fn run(
    Arguments { format: Format::Csv, recordings, output, reading }: Arguments,
    monitor: &Monitor,
) -> Result<Summary, Error> {
    let recordings = reading.load(&recordings, monitor)?;
    let (skipped, recordings) = (recordings.skipped, recordings.into_recordings()?);
    let (names, contents): (Vec<_>, Vec<_>) =
        playalike_import::export(&recordings)?.into_iter().unzip();
    let planned: Vec<_> = names.iter().map(|name| output.join(name)).zip(contents).collect();
    files::add(&planned)?;
    let written = counted(recordings.len(), "recording");
    let text = format!("Wrote {written} to {}: {}\n", output.display(), names.join(", "));
    let paths: Vec<_> = planned.iter().map(|(path, _)| path.to_string_lossy()).collect();
    Ok(Summary { text, json: json!({ "recordings": recordings.len(), "files": paths }) }
        .skipping(skipped))
}
