//! The ground under a replay, as well as the recording and the project's folder show it.

use playalike_quake::map::Atlas;
use playalike_quake::navigation::Graph;
use playalike_quest::{Map, WORLD_FILE};
use playalike_scene::recording::Recording;
use playalike_scene::{EntityId, Point};
use serde_json::{Value, json};

use crate::project::Project;

const MOST_TRACK_POINTS: usize = 4000;

pub fn of(project: &Project, recording: &Recording, player: EntityId) -> Value {
    let header = &recording.header;
    let world =
        project.path(WORLD_FILE).and_then(|file| Map::open(&file)).or_else(|_| Map::shipped());
    let is_its_world = |world: &Map| {
        header.game.as_str() == playalike_quest::GAME
            && header.terrain.as_ref() == Some(&world.level.terrain)
    };
    let is_of_quake = header.game.as_str() == playalike_quake::record::GAME;
    json!({
        "terrain": header.terrain,
        "world": world.ok().filter(is_its_world),
        "floor": is_of_quake.then(|| floor(project, header.map.as_str())).flatten(),
        "track": track(recording, player),
    })
}

/// Everywhere that one can stand on a Quake II map, if it is our own or lies in the project.
fn floor(project: &Project, map: &str) -> Option<Vec<[i32; 3]>> {
    let graph = Graph::new(&*Atlas::new(vec![project.folder.clone()], "").map(map).ok()?, None);
    Some(
        graph
            .places()
            .map(|place| graph.position(place).to_array().map(|axis| axis as i32))
            .collect(),
    )
}

/// Where the player went, which shows the lie of a land that nothing else does.
fn track(recording: &Recording, player: EntityId) -> Vec<Point> {
    let changes =
        recording.ticks.iter().flat_map(|tick| &tick.set).filter(|change| change.id == player);
    let places: Vec<Point> = changes.filter_map(|change| change.position).collect();
    places.iter().copied().step_by(places.len().div_ceil(MOST_TRACK_POINTS).max(1)).collect()
}
