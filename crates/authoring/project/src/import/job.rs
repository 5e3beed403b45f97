//! What goes into an import, and what comes out.

use std::path::PathBuf;

use playalike_game::Game;
use playalike_output::Summary;
use playalike_scene::recording::Source;

use crate::recording_set::RecordingSet;

/// How to [`import`](crate::import()).
#[derive(Clone, Default)]
pub struct ImportOptions<'a> {
    /// A folder for the recordings, the mapping and a preview. Recordings that it has already stay as they are.
    pub output: Option<PathBuf>,
    /// Settings of the mapping, such as `speed=4` or `up=y`.
    pub settings: Vec<String>,
    /// Who was at the controls, unless the tables say. The default is people.
    pub played_by: Source,
    /// Leaves out the rows that cannot be read, and counts them, rather than stop.
    pub skip_bad: bool,
    /// Keeps players' names and personal text, which then reach the model, in place of pseudonyms.
    pub keep_names: bool,
    /// The secret from which pseudonyms are made, which is created if it is missing. The default
    /// is the command's: `$PLAYALIKE_KEY_FILE`, or a file in the user's folder of settings.
    pub key: Option<PathBuf>,
    /// Saves the memory of a result whose recordings nobody reads.
    #[doc(hidden)]
    pub only_writes: bool,
    /// The game whose own kind of log the files are, if they are not tables.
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
