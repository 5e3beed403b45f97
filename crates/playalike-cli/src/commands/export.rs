use std::path::PathBuf;

use playalike::Error;
use playalike::learning::{Monitor, Summary};
use playalike_project::export::{ExportFormat, export};

use crate::options::SkipBad;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A table each of states, actions, controls, events, terrain, players and matches
    Csv,
    /// The same tables, for data frames and databases
    Parquet,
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
    Arguments { format, recordings, output, reading }: Arguments,
    monitor: &Monitor,
) -> Result<Summary, Error> {
    let format = match format {
        Format::Csv => ExportFormat::Csv,
        Format::Parquet => ExportFormat::Parquet,
    };
    export(&reading.open(&recordings, monitor)?, format, &output, monitor)
}
