use playalike_scene::{Degrees, EntityId, Point, Pose, Seconds};

use crate::Map;
use crate::quests::QuestLog;

pub const FULL_HEALTH: f32 = 100.0;

/// A player's character.
pub struct Hero {
    pub pose: Pose,
    pub health: f32,
    pub log: QuestLog,
    /// The mob that it is attacking, and when the next blow lands.
    pub fight: Option<(EntityId, Seconds)>,
    /// The direction that its controls last showed.
    pub heading: Option<Point>,
}

impl Hero {
    pub fn new(map: &Map, position: Point) -> Self {
        let pose = Pose { position, ..Pose::default() };
        Self { pose, health: FULL_HEALTH, log: QuestLog::new(map), fight: None, heading: None }
    }
}

pub fn facing(from: Point, to: Point) -> Degrees {
    Degrees(from.direction(to).0.round() + 0.0)
}
