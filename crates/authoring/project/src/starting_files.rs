//! The files of a new project for a game.

use std::path::Path;

use playalike_game::GameSpec;
use playalike_learn::with_palette;
use playalike_output::files::{self, Planned};
use playalike_scene::Problem;
use playalike_scene::recording::Recording;
use playalike_tree::Tree;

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
