mod csv;
mod kitchen;
mod quake;

use std::path::{Path, PathBuf};

use playalike_privacy::Pseudonyms;
use playalike_scene::recording::{Recording, Source};
use serde_json::json;

use crate::console::{Console, Failure, Outcome};
use crate::files::{self, Planned};
use crate::key_file::KeyFile;
use crate::table::counted;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Game {
    /// Your own game's tables of states and actions
    Csv,
    /// Two cooks make onion soup, as in Overcooked
    Kitchen,
    /// Quake II deathmatch
    Quake,
}

#[derive(clap::Args)]
pub struct Arguments {
    game: Game,
    /// For CSV, the tables or folders of them, and perhaps a mapping in a .toml file. For the kitchen, tables of keys (layout,pair,keys0,keys1) and, for layouts of your own, a
    /// .json file of them. For Quake II, .dm2 and .mvd2 demos, gzipped or not, or folders of them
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
    #[command(flatten)]
    csv: csv::Options,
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

    /// None if names are kept.
    fn hiding<'a>(&self, pseudonyms: &'a Pseudonyms) -> Option<&'a Pseudonyms> {
        Some(pseudonyms).filter(|_| !self.keep_names)
    }

    fn output(&self) -> &Path {
        self.output.as_deref().unwrap_or(Path::new(""))
    }

    /// The text ends without a full stop, for the game to add to.
    fn write(
        &self,
        recordings: &[Recording],
        mut planned: Vec<Planned>,
    ) -> Result<Outcome, Failure> {
        planned.extend(files::plan_recordings(self.output(), recordings)?);
        files::add(&planned)?;
        let ticks: usize = recordings.iter().map(|recording| recording.ticks.len()).sum();
        let actions: usize = recordings.iter().map(Recording::action_count).sum();
        let text = format!(
            "Wrote {} to {}: {}",
            counted(recordings.len(), "recording"),
            self.output().display(),
            counted(ticks, "tick")
        );
        Ok(Outcome {
            text,
            json: json!({ "recordings": recordings.len(), "ticks": ticks, "actions": actions }),
        })
    }
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome, Failure> {
    if !matches!(arguments.game, Game::Csv) {
        arguments.csv.refuse_any()?;
    }
    if !matches!(arguments.game, Game::Quake) {
        arguments.quake.refuse_any()?;
    }
    let pseudonyms = arguments.key.pseudonyms();
    let mut outcome = match arguments.game {
        Game::Csv => csv::run(arguments, &pseudonyms, console),
        Game::Kitchen => kitchen::run(arguments, arguments.hiding(&pseudonyms), console),
        Game::Quake => quake::run(arguments, arguments.hiding(&pseudonyms), console),
    }?;
    outcome.json["key"] = json!(pseudonyms.used_key().map(Path::to_string_lossy));
    outcome.text.extend(pseudonyms.used_key().map(|file| {
        format!("Players have pseudonyms from the key in {}. Keep it secret, and use it for every import.\n", file.display())
    }));
    Ok(outcome)
}
