use std::path::PathBuf;

use playalike::Error;
use playalike::learning::{self, CalibrateOptions, Monitor, Summary};
use playalike_project::inputs;

use crate::game_argument::GameArgument;
use crate::options::{CheckOptions, Names, SkipBad, World};

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in game, or the game.toml of your own
    game: GameArgument,
    /// The folder of a learned model, in which the dials are saved
    model: PathBuf,
    /// Recordings of the people to match, or folders of them
    #[arg(required = true)]
    recordings: Vec<PathBuf>,
    /// About how many ticks the agents may play in all. More take longer, and come nearer
    #[arg(long, value_name = "N", default_value_t = CalibrateOptions::default().ticks)]
    ticks: u64,
    /// The same seed gives the same dials
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Only report, and save nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    world: World,
    #[command(flatten)]
    reading: SkipBad,
    #[command(flatten)]
    names: Names,
    #[command(flatten)]
    checks: CheckOptions,
}

pub fn run(arguments: Arguments, monitor: &Monitor) -> Result<Summary, Error> {
    let Arguments { ticks, seed, dry_run, .. } = arguments;
    let game = arguments.world.of(arguments.game.open()?, &arguments.model)?;
    let model = inputs::model(&arguments.model, monitor)?;
    let recordings = arguments.reading.load(&arguments.recordings, monitor)?;
    let output = (!dry_run).then_some(arguments.model);
    let checks = arguments.checks.with(arguments.names);
    let options = CalibrateOptions { output, ticks, seed, checks };
    Ok(learning::calibrate(&*game, &model, recordings, options, monitor)?.summary)
}
