use std::path::Path;

use playalike::learning::GameSpec;
use playalike_external::GAME_FILE;
use playalike_output::table::counted;

/// Any other `.toml` is taken for contexts.
pub fn is_named_so(path: &Path) -> bool {
    path.to_string_lossy().to_lowercase().ends_with(GAME_FILE)
}

pub fn describe(path: &Path, game: &GameSpec) -> String {
    format!(
        "{}: the game {}, for {}, with {}, {} and {}\n",
        path.display(),
        game.name,
        counted(game.players, "player"),
        counted(game.maps.len(), "map"),
        counted(game.controls.len(), "control"),
        counted(game.outcomes.len(), "outcome"),
    )
}
