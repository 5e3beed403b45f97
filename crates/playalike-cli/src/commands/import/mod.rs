mod kitchen;
mod quake;

use std::path::PathBuf;

use playalike_scene::recording::{Recording, Source};
use serde_json::json;

use crate::console::{Console, Failure, Outcome};
use crate::files;
use crate::table::counted;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Game {
    /// Two cooks make onion soup, as in Overcooked
    Kitchen,
    /// Quake II deathmatch
    Quake,
}

#[derive(clap::Args)]
pub struct Arguments {
    game: Game,
    /// For the kitchen, tables of keys (layout,pair,keys0,keys1) and, for layouts of your own, a
    /// .json file of them. For Quake II, .dm2 and .mvd2 demos, gzipped or not, or folders of them
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The folder for the recordings. No file in it is overwritten
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Who pressed the keys
    #[arg(long, value_name = "WHO", default_value = "person")]
    played_by: PlayedBy,
    #[command(flatten)]
    quake: quake::Options,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum PlayedBy {
    Person,
    Script,
    Agent,
}

impl Arguments {
    fn source(&self) -> Source {
        match self.played_by {
            PlayedBy::Person => Source::Person,
            PlayedBy::Script => Source::Script,
            PlayedBy::Agent => Source::Agent,
        }
    }

    /// The text ends without a full stop, for the game to add to.
    fn write(&self, recordings: &[Recording]) -> Result<Outcome, Failure> {
        files::add(&files::plan_recordings(&self.output, recordings)?)?;
        let ticks: usize = recordings.iter().map(|recording| recording.ticks.len()).sum();
        let actions: usize = recordings.iter().map(Recording::action_count).sum();
        let text = format!(
            "Wrote {} to {}: {}",
            counted(recordings.len(), "recording"),
            self.output.display(),
            counted(ticks, "tick")
        );
        Ok(Outcome {
            text,
            json: json!({ "recordings": recordings.len(), "ticks": ticks, "actions": actions }),
        })
    }
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome, Failure> {
    match arguments.game {
        Game::Kitchen => {
            arguments.quake.refuse_any()?;
            kitchen::run(arguments, console)
        }
        Game::Quake => quake::run(arguments, console),
    }
}
