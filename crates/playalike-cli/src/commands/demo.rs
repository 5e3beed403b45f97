use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};
use playalike::Error;
use playalike::learning::{Monitor, Summary};
use playalike_studies::DEMOS;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(default_value = DEMOS[0].name, value_parser = PossibleValuesParser::new(DEMOS.map(|it| PossibleValue::new(it.name).help(it.about))))]
    demo: String,
    /// The folder for the recordings, the models and the report [default: playalike-demo, or playalike-demo-DEMO]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Seeds the networks, the agents' matches and the synthetic players
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
}

pub fn run(
    Arguments { demo, output, seed }: Arguments,
    monitor: &Monitor,
) -> Result<Summary, Error> {
    let demo = DEMOS.into_iter().find(|known| known.name == demo).unwrap_or(DEMOS[0]);
    demo.run(output.as_deref(), seed, monitor)
}
