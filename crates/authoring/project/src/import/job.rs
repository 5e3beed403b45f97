//! What goes into an import, and what comes out.

use std::path::PathBuf;

use playalike_game::Game;
use playalike_output::Summary;
use playalike_scene::recording::Source;

use crate::recording_set::RecordingSet;

/// How to [`import`](crate::import()).
#[derive(Clone, Default)]
pub struct ImportOptions<'a> {
    /// A folder for the recordings and the mapping. No file in it is overwritten.
    pub output: Option<PathBuf>,
    /// Settings of the mapping, such as `speed=4` or `up=y`.
    pub settings: Vec<String>,
    /// Who was at the controls, unless the tables say. The default is people.
    pub played_by: Source,
    /// Keeps players' names and personal text, which then reach the model, in place of pseudonyms.
    pub keep_names: bool,
    /// The secret from which pseudonyms are made, which is created if it is missing. The default
    /// is the command's: `$PLAYALIKE_KEY_FILE`, or a file in the user's folder of settings.
    pub key: Option<PathBuf>,
    /// The game whose own kind of log the files are, if they are not CSV.
    #[doc(hidden)]
    pub game: Option<&'a dyn Game>,
    #[doc(hidden)]
    pub maps: Vec<PathBuf>,
    #[doc(hidden)]
    pub players: Vec<String>,
}

/// What [`import`](crate::import()) gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct Imported {
    /// One for each match.
    pub recordings: RecordingSet,
    /// What each column was taken for, why, and what was left out.
    pub summary: Summary,
}
