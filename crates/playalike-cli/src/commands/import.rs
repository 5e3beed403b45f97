use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};
use playalike::learning::{self, ImportOptions, Monitor, Summary};
use playalike::{Error, Source};
use playalike_project::propose_mapping;

use crate::games;
use crate::options::KeyFile;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_parser = kinds_of_log())]
    game: String,
    /// For your own game, the tables or folders of them, and perhaps a mapping in a .toml file. For a built-in game, its own logs or demos
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The folder for the recordings. No file in it is overwritten
    #[arg(short, long, value_name = "DIR", required_unless_present = "propose")]
    output: Option<PathBuf>,
    /// Who pressed the keys
    #[arg(long, value_name = "WHO", default_value = "person")]
    played_by: PlayedBy,
    /// Keep players' names and personal text, which then reach the model, in place of pseudonyms
    #[arg(long)]
    keep_names: bool,
    #[command(flatten)]
    key: KeyFile,
    /// One setting of the mapping, such as speed=4, reach=1.5, up=y or tick_rate=60. It may be given more than once
    #[arg(long, value_name = "KEY=VALUE", help_heading = "For tables")]
    set: Vec<String>,
    /// Leave out the rows that cannot be read, and count them, rather than stop
    #[arg(long, help_heading = "For tables")]
    skip_bad: bool,
    /// Only write the proposed mapping, to edit and then name among the files
    #[arg(long, value_name = "FILE", help_heading = "For tables")]
    propose: Option<PathBuf>,
    /// A folder with the demos' maps, loose or in .pak files. It may be given more than once
    #[arg(long, value_name = "DIR", help_heading = "For demos")]
    maps: Vec<PathBuf>,
    /// Take only this player, by nickname or pseudonym. It may be given more than once
    #[arg(long, value_name = "NAME", help_heading = "For demos")]
    player: Vec<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum PlayedBy {
    Person,
    Script,
    Agent,
}

fn kinds_of_log() -> PossibleValuesParser {
    let csv = PossibleValue::new("csv").aliases(["json", "jsonl", "parquet", "tables"]);
    let csv = csv.help("Your own game's logs: CSV, JSON or Parquet, which may be compressed. `json` and `parquet` mean the same");
    PossibleValuesParser::new([csv].into_iter().chain(games::choices(|game| game.has_own_logs)))
}

pub fn run(arguments: Arguments, monitor: &Monitor) -> Result<Summary, Error> {
    let options = ImportOptions {
        output: arguments.output,
        settings: arguments.set,
        played_by: match arguments.played_by {
            PlayedBy::Person => Source::Person,
            PlayedBy::Script => Source::Script,
            PlayedBy::Agent => Source::Agent,
        },
        skip_bad: arguments.skip_bad,
        only_writes: true,
        keep_names: arguments.keep_names,
        key: arguments.key.key,
        game: games::called(&arguments.game).map(|game| &**game),
        maps: arguments.maps,
        players: arguments.player,
    };
    match (arguments.propose, options.game) {
        (Some(_), Some(_)) => Err(Error::new("--propose", "this is for tables alone")),
        (Some(file), None) => propose_mapping(&arguments.files, &file, options, monitor),
        (None, _) => Ok(learning::import(&arguments.files, options, monitor)?.summary),
    }
}
