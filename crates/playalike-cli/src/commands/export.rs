use std::path::PathBuf;

use serde_json::json;

use crate::console::{Console, Failure, Outcome};
use crate::table::counted;
use crate::{files, inputs};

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
}

pub fn run(
    Arguments { format: Format::Csv, recordings, output }: &Arguments,
    console: &Console,
) -> Result<Outcome, Failure> {
    let recordings = inputs::recordings_of_any_game(recordings, console)?;
    let (names, contents): (Vec<_>, Vec<_>) =
        playalike_csv::export(&recordings).into_iter().unzip();
    let planned: Vec<_> = names.iter().map(|name| output.join(name)).zip(contents).collect();
    files::add(&planned)?;
    let text = format!(
        "Wrote {} to {}: {}\n",
        counted(recordings.len(), "recording"),
        output.display(),
        names.join(", ")
    );
    let paths: Vec<_> = planned.iter().map(|(path, _)| path.to_string_lossy()).collect();
    Ok(Outcome { text, json: json!({ "recordings": recordings.len(), "files": paths }) })
}
