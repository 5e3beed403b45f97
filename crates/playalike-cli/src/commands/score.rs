use std::path::PathBuf;

use playalike::Error;
use playalike::learning::{self, Monitor, ScoreOptions, Summary};
use playalike_project::inputs;

use crate::dial_options::DialOptions;
use crate::games;
use crate::options::{CheckOptions, Names, SkipBad};

#[derive(clap::Args)]
pub struct Arguments {
    /// A model's folder, or a tree's file to test it as written
    model: PathBuf,
    /// Recordings, or folders of them
    #[arg(required = true)]
    recordings: Vec<PathBuf>,
    #[command(flatten)]
    names: Names,
    #[command(flatten)]
    reading: SkipBad,
    #[command(flatten)]
    dials: DialOptions,
    #[command(flatten)]
    checks: CheckOptions,
}

pub fn run(arguments: Arguments, monitor: &Monitor) -> Result<Summary, Error> {
    let model = arguments.dials.applied_to(&inputs::model(&arguments.model, monitor)?)?;
    let recordings = arguments.reading.open(&arguments.recordings, monitor)?;
    let checks = arguments.checks.with(arguments.names);
    let options = ScoreOptions { checks, game: games::of(&recordings) };
    Ok(learning::score(&model, recordings, options, monitor)?.summary)
}
