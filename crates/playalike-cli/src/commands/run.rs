use std::path::PathBuf;

use playalike::learning::{self, Monitor, RunOptions, Summary};
use playalike::{Error, Seconds};
use playalike_project::inputs;

use crate::dial_options::DialOptions;
use crate::game_argument::GameArgument;
use crate::options::{Names, World};

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in game, or the game.toml of your own
    game: GameArgument,
    /// A model's folder, or a behavior's file to play it as written
    model: PathBuf,
    /// How many matches to play on each map
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    matches: u16,
    /// The same seed gives the same matches
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Play on this map alone; may be given again
    #[arg(long, value_name = "NAME")]
    map: Vec<String>,
    /// The folder for the recordings, where they replace the same model's with the same seed
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Also replace another model's matches there. A person's recording is never replaced
    #[arg(long, requires = "output")]
    replace: bool,
    /// Also write the keys, if `import` reads a table of them for this game
    #[arg(long, value_name = "FILE")]
    keys: Option<PathBuf>,
    #[command(flatten)]
    world: World,
    /// How many agents play a match [default: the game's own]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=20_000))]
    players: Option<u16>,
    /// When a match is cut off [default: the game's own]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=3600))]
    seconds: Option<u16>,
    /// The ticks in a second, if the game can tick at any rate [default: the game's own]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(5..=60))]
    rate: Option<u16>,
    /// Have agents take turns to decide, at the model's own rate, as in a crowd
    #[arg(long)]
    crowd: bool,
    #[command(flatten)]
    names: Names,
    #[command(flatten)]
    dials: DialOptions,
}

pub fn run(arguments: Arguments, monitor: &Monitor) -> Result<Summary, Error> {
    let Arguments { game, matches, seed, output, replace, keys, rate, .. } = arguments;
    let players = arguments.players.map(usize::from);
    let game = game.open_for(players)?;
    let model = arguments.dials.applied_to(&inputs::model(&arguments.model, monitor)?)?;
    let game = arguments.world.of(game, &arguments.model)?;
    let options = RunOptions {
        matches,
        seed,
        maps: arguments.map,
        players,
        time_limit: arguments.seconds.map(|seconds| Seconds(seconds.into())),
        rate,
        crowd: arguments.crowd,
        keep_recordings: false,
        output,
        replace,
        allow_unseen: arguments.names.allow_unseen,
        keys,
    };
    Ok(learning::run(&*game, &model, options, monitor)?.summary)
}
