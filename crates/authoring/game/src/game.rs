use std::path::{Path, PathBuf};

use playalike_agent::Error;
use playalike_judge::OwnStatistic;
use playalike_output::files::NamedFile;
use playalike_output::{Monitor, Summary};
use playalike_privacy::Pseudonyms;
use playalike_scene::Problem;
use playalike_scene::recording::{Header, Recording, RecordingSource, Source};
use serde_json::{Map, Value};

use crate::{GameSpec, Match, Setup};

/// A game that agents can play without a screen, as fast as it steps.
///
/// The hidden methods add what the command line and the studio can do with it.
pub trait Game: Send + Sync {
    /// Its maps, controls, outcomes, symmetries and starting files.
    fn spec(&self) -> &GameSpec;

    /// Starts a match with nobody in it. Several may run at once.
    fn reset(&self, setup: &Setup) -> Result<Box<dyn Match>, Error>;

    /// What the judge should compare, besides what it can measure in any game.
    #[doc(hidden)]
    fn statistics(&self, _recording: &Recording) -> Vec<OwnStatistic> {
        Vec::new()
    }

    /// The recordings that a new project gets.
    #[doc(hidden)]
    fn sample_recordings(&self) -> Result<Vec<Recording>, Error> {
        Ok(Vec::new())
    }

    /// The same game, on the map in a text like that of its `map_file`.
    #[doc(hidden)]
    fn with_map(&self, file: &Path, _text: &str) -> Result<Box<dyn Game>, Problem> {
        Err(Problem::new(file, format!("{} reads no map from a file", self.spec().title())))
    }

    /// Makes recordings from logs in a format of its own, and says what else it found in them.
    #[doc(hidden)]
    fn import(&self, logs: &LogImport<'_>) -> Result<(Vec<Recording>, Summary), Error> {
        let cause = format!("{} has no logs of its own; import them as csv", self.spec().title());
        Err(Error::new(logs.files.first().cloned().unwrap_or_default(), cause))
    }

    /// What one of those logs holds. None if its name shows that it is none.
    #[doc(hidden)]
    fn describe_log(&self, _file: &Path, _monitor: &Monitor) -> Option<Result<Summary, Problem>> {
        None
    }

    /// Refuses a place to which the [keys](Match::keys) of a run must not be written.
    #[doc(hidden)]
    fn check_keys_place(&self, _file: &Path) -> Result<(), Problem> {
        Err(Problem::new("--keys".as_ref(), format!("{} writes no keys", self.spec().title())))
    }

    /// What its routines need to know of the players, to be kept in a model of contexts.
    #[doc(hidden)]
    fn model_files(&self, _recordings: &dyn RecordingSource) -> Result<Vec<NamedFile>, Problem> {
        Ok(Vec::new())
    }

    /// Reads those files back from a model's folder.
    #[doc(hidden)]
    fn check_model_files(&self, _folder: &Path) -> Result<(), Problem> {
        Ok(())
    }

    /// What the studio's page needs to draw a map, besides its terrain.
    #[doc(hidden)]
    fn scenery(&self, _project: &Path, _header: &Header) -> Map<String, Value> {
        Map::new()
    }
}

/// A game's own logs, and how to import them.
pub struct LogImport<'a> {
    /// Files or folders, of which there is at least one.
    pub files: &'a [PathBuf],
    pub source: Source,
    /// None if names are kept.
    pub pseudonyms: Option<&'a Pseudonyms>,
    /// Folders with the logs' maps.
    pub maps: &'a [PathBuf],
    /// The only players to take, unless it is empty.
    pub players: &'a [String],
    pub monitor: &'a Monitor,
}

impl LogImport<'_> {
    /// For logs that need no maps, and are taken whole.
    pub fn refuse_maps_and_players(&self) -> Result<(), Problem> {
        let problem = || {
            Problem::new("--maps, --player".as_ref(), "these are only for a game's replay files")
        };
        (self.maps.is_empty() && self.players.is_empty()).then_some(()).ok_or_else(problem)
    }
}
