//! The ground under a replay, as well as the recording and the project's folder show it.

use playalike_scene::recording::Recording;
use playalike_scene::{EntityId, Point};
use serde_json::{Value, json};

use crate::project::Project;

const MOST_TRACK_POINTS: usize = 4000;

pub fn of(project: &Project, recording: &Recording, player: EntityId) -> Value {
    let header = &recording.header;
    let game = project.game(header.game.as_str());
    let mut scenery = game.map(|game| game.scenery(&project.folder, header)).unwrap_or_default();
    scenery.insert("terrain".into(), json!(header.terrain));
    scenery.insert("track".into(), json!(track(recording, player)));
    scenery.into()
}

/// Where the player went, which shows the lie of a land that nothing else does.
fn track(recording: &Recording, player: EntityId) -> Vec<Point> {
    let changes =
        recording.ticks.iter().flat_map(|tick| &tick.set).filter(|change| change.id == player);
    let places: Vec<Point> = changes.filter_map(|change| change.position).collect();
    places.iter().copied().step_by(places.len().div_ceil(MOST_TRACK_POINTS).max(1)).collect()
}
