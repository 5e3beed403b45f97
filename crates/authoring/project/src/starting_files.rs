//! The files of a new project for a game.

use std::path::{Path, PathBuf};

use playalike_game::GameSpec;
use playalike_learn::with_palette;
use playalike_output::files::{self, Planned};
use playalike_output::{Additions, Monitor};
use playalike_scene::Problem;
use playalike_scene::recording::Recording;
use playalike_tree::Tree;

use crate::recording_set::RecordingSet;

/// Its behaviors and its map. Each tree gets the list of nodes that editors need.
pub fn plan(game: &GameSpec, folder: &Path) -> Result<Vec<Planned>, Vec<Problem>> {
    let plan = |&(name, text): &(&str, &str)| {
        let tree = name.ends_with(".xml").then(|| Tree::read(name.as_ref(), text.as_bytes(), &[]));
        let text = tree.transpose()?.map_or(text.into(), |it| with_palette(&it).into());
        Ok((folder.join(name), text))
    };
    game.starting_files.iter().map(plan).collect()
}

/// Its sample recordings, which go nowhere without their credit and licence.
pub fn plan_samples(
    game: &GameSpec,
    recordings: &[Recording],
    folder: &Path,
) -> Result<Vec<Planned>, Problem> {
    let mut planned = files::plan_recordings(folder, recordings)?;
    planned.extend(game.notice.clone().map(|notice| (folder.join("NOTICE.txt"), notice.into())));
    Ok(planned)
}

/// A recording's file, without its folder and endings.
pub(crate) fn stem_of(recording: &Recording) -> String {
    let name = Path::new(&recording.name).file_name().unwrap_or_default().to_string_lossy();
    name.trim_end_matches(".gz").trim_end_matches(".jsonl").into()
}

/// Copies of the recordings that a project was started from, since the studio reads nothing outside
/// its folder. None if the project has recordings already.
pub(crate) fn copies(
    recordings: &RecordingSet,
    sources: &[PathBuf],
    project: &Path,
    monitor: &Monitor,
) -> Result<Option<Additions>, Problem> {
    let (folder, real) = (project.join("recordings"), project.canonicalize().ok());
    let is_inside = |source: &PathBuf| {
        source.canonicalize().ok().zip(real.as_ref()).is_some_and(|(it, real)| it.starts_with(real))
    };
    if project.as_os_str().is_empty() || folder.exists() || sources.iter().any(is_inside) {
        return Ok(None);
    }
    recordings.copy_to(&folder, monitor).map(Some)
}
