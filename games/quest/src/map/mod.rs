//! A world's ground, inhabitants and quests, which `docs/reference/quest.md` describes.

mod check;
mod file;

use playalike_scene::{Level, Point, Random, Symbol, Terrain};
use serde::Serialize;

pub use file::{Area, Obstacle};

pub const WORLD_FILE: &str = "world.toml";
pub const REACH: f32 = 2.5;

/// A set of sorts, each of which has a bit. Expressions test it with `&`.
pub type Tags = u64;

/// It serializes as what a drawing of it needs.
#[derive(Debug, Serialize)]
pub struct Map {
    #[serde(skip)]
    pub level: Level,
    pub size: [f32; 2],
    pub areas: Vec<Area>,
    pub obstacles: Vec<Obstacle>,
    #[serde(skip)]
    pub(crate) sorts: Vec<Archetype>,
    pub(crate) spreads: Vec<SpawnGroup>,
    #[serde(skip)]
    pub(crate) npcs: Vec<Npc>,
}

/// A species, a plant or one NPC.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Archetype {
    pub name: Symbol,
    pub tag: Tags,
    /// What looting or gathering it gives.
    pub item: Option<Symbol>,
    pub strength: Option<Strength>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Strength {
    pub health: f32,
    pub damage: f32,
}

/// A camp of mobs, or a patch of plants.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct SpawnGroup {
    pub sort: Archetype,
    pub at: Point,
    pub radius: f32,
    pub count: u32,
}

#[derive(Debug)]
pub struct Npc {
    pub sort: Archetype,
    pub at: Point,
    pub area: usize,
    pub quests: Vec<Quest>,
}

#[derive(Clone, Copy, Debug)]
pub struct Quest {
    pub title: Symbol,
    pub task: Task,
    pub count: u32,
    /// The sorts that advance it.
    pub sources: Tags,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    Kill(Symbol),
    Collect(Symbol),
}

impl Map {
    pub fn quest_count(&self) -> usize {
        self.npcs.iter().map(|npc| npc.quests.len()).sum()
    }

    pub fn area_at(&self, point: Point) -> usize {
        let distance = |index: &usize| self.areas[*index].start.distance(point);
        (0..self.areas.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
    }

    /// Whether one can stand there.
    pub(crate) fn is_ground(&self, point: Point) -> bool {
        let is_solid =
            matches!(&self.level.terrain, Terrain::Walls(walls) if walls.is_solid(point));
        !is_solid
            && (0.0..=self.size[0]).contains(&point.x)
            && (0.0..=self.size[1]).contains(&point.y)
    }

    /// Whether one can walk there in a straight line.
    pub(crate) fn is_open(&self, from: Point, to: Point) -> bool {
        self.is_ground(to)
            && !matches!(&self.level.terrain, Terrain::Walls(walls) if !walls.is_clear(from, to))
    }

    /// Anywhere in a circle that can be seen from its center.
    pub(crate) fn spot(&self, center: Point, radius: f32, random: &mut Random) -> Point {
        const TRIES: usize = 20;
        let mut offset = || (2.0 * random.unit() - 1.0) as f32 * radius;
        let mut spots =
            (0..TRIES).map(|_| rounded(Point::new(center.x + offset(), center.y + offset())));
        spots
            .find(|&spot| center.distance(spot) <= radius && self.is_open(center, spot))
            .unwrap_or(center)
    }
}

/// To hundredths, so that a recording is short and still holds the very place.
pub fn rounded(point: Point) -> Point {
    Point::new((point.x * 100.0).round() / 100.0, (point.y * 100.0).round() / 100.0)
}
