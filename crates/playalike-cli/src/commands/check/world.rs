use std::path::Path;

use playalike_quest::Map;
use playalike_scene::Problem;

use crate::table::counted;

pub fn describe(path: &Path) -> Result<String, Problem> {
    let map = Map::open(path)?;
    Ok(format!(
        "{}: the quest game's world `{}`, with {}, {} and {}\n",
        path.display(),
        map.level.map,
        counted(map.areas.len(), "area"),
        counted(map.obstacles.len(), "obstacle"),
        counted(map.quest_count(), "quest"),
    ))
}
