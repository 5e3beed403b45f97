//! Options that several commands share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use playalike::Error;
use playalike::learning::{Checks, Game, Monitor, RecordingSet};
use playalike_project::{Reading, inputs};

#[derive(clap::Args, Clone, Copy)]
pub struct SkipBad {
    /// Leave out the recordings that cannot be read, with a warning for each, rather than stop
    #[arg(long)]
    pub skip_bad: bool,
}

impl SkipBad {
    pub fn open(self, paths: &[PathBuf], monitor: &Monitor) -> Result<RecordingSet, Error> {
        RecordingSet::read(paths, Reading { skip_bad: self.skip_bad, hold_all: false }, monitor)
    }

    /// For a command that needs them all in memory.
    pub fn load(self, paths: &[PathBuf], monitor: &Monitor) -> Result<RecordingSet, Error> {
        RecordingSet::read(paths, Reading { skip_bad: self.skip_bad, hold_all: true }, monitor)
    }
}

#[derive(clap::Args, Clone, Copy, Default)]
pub struct Names {
    /// Accept names that look like misspellings of the game's, and inputs that a recording lacks
    #[arg(long)]
    pub allow_unseen: bool,
}

#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Turning off checks of the recordings")]
pub struct CheckOptions {
    /// Use synthetic players together with people
    #[arg(long)]
    allow_mixed: bool,
    /// Accept times that do not look like seconds
    #[arg(long)]
    allow_odd_times: bool,
    /// Accept recordings without terrain, though players walk around something
    #[arg(long)]
    allow_no_terrain: bool,
    /// Count the same play as often as it is given
    #[arg(long)]
    allow_repeats: bool,
    /// Keep addresses and other text that identifies a player, which then reach the model
    #[arg(long)]
    keep_names: bool,
}

impl CheckOptions {
    pub fn with(self, Names { allow_unseen }: Names) -> Checks {
        let Self { allow_mixed, allow_odd_times, allow_no_terrain, allow_repeats, keep_names } =
            self;
        Checks {
            allow_unseen,
            allow_mixed,
            allow_odd_times,
            allow_no_terrain,
            allow_repeats,
            keep_names,
        }
    }
}

#[derive(clap::Args)]
pub struct KeyFile {
    /// The secret from which pseudonyms are made, which is created if it is missing [default: $PLAYALIKE_KEY_FILE, or else
    /// playalike/pseudonyms.key in your folder of settings]
    #[arg(long, value_name = "FILE")]
    pub key: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct World {
    /// Read the game's world from this file [default: the one beside MODEL, or else the built-in one]
    #[arg(long, value_name = "FILE")]
    pub world: Option<PathBuf>,
}

impl World {
    /// The game, in the world that this model is to play in.
    pub fn of(self, game: Arc<dyn Game>, model: &Path) -> Result<Arc<dyn Game>, Error> {
        let beside = model.parent().zip(game.spec().map_file);
        let beside = beside.map(|(project, name)| project.join(name)).filter(|file| file.is_file());
        match self.world.or(beside) {
            Some(file) => Ok(inputs::game_on_map(&*game, &file)?.into()),
            None => Ok(game),
        }
    }
}
