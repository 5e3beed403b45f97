//! `world.toml` as it is written.

use playalike_scene::{Point, Symbol};
use serde::{Deserialize, Serialize};
use toml::Spanned;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    pub name: Symbol,
    pub size: Spanned<[f32; 2]>,
    pub area: Spanned<Vec<Spanned<Area>>>,
    #[serde(default)]
    pub obstacle: Vec<Spanned<Obstacle>>,
    #[serde(default)]
    pub species: Vec<Spanned<Species>>,
    #[serde(default)]
    pub camp: Vec<Spanned<SpawnGroup>>,
    #[serde(default)]
    pub patch: Vec<Spanned<SpawnGroup>>,
    #[serde(default)]
    pub npc: Vec<Spanned<Npc>>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Area {
    pub name: Symbol,
    /// Where its players enter the world. A place belongs to the area whose start is nearest.
    pub start: Point,
    #[serde(default)]
    pub ground: Ground,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ground {
    #[default]
    Grass,
    Sand,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Obstacle {
    #[serde(default)]
    pub look: Look,
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Look {
    #[default]
    Rock,
    Water,
    Forest,
    House,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Species {
    pub name: Symbol,
    pub health: f32,
    pub damage: f32,
    pub drops: Option<Symbol>,
}

/// Mobs or plants of one sort, within a circle.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpawnGroup {
    pub of: Spanned<Symbol>,
    pub at: Point,
    pub radius: f32,
    pub count: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Npc {
    pub name: Symbol,
    pub at: Point,
    #[serde(default)]
    pub quest: Vec<Spanned<Quest>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Quest {
    pub title: Symbol,
    pub kill: Option<Spanned<Symbol>>,
    pub collect: Option<Spanned<Symbol>>,
    pub count: u32,
}
