//! The games that can be played in a browser.

mod kitchen;
mod quest;

use playalike::{Agent, Model};
use playalike_quest::Map;
use playalike_scene::recording::{Header, Player, Tick, Vocabulary};
use playalike_scene::{EntityId, Problem, Random, Scene, Seconds};
use playalike_tree::movement::Ground;
use serde::Serialize;
use serde_json::Value;

/// What the page needs of a game, besides its scene.
#[derive(Clone, Serialize)]
pub struct Setting {
    pub game: &'static str,
    pub interval: Seconds,
    #[serde(skip)]
    pub ground: Ground,
    /// Where one can play: areas, or layouts.
    pub places: Vec<String>,
    pub place: usize,
    pub most_agents: usize,
    /// How many come on after the first lesson.
    pub usual_agents: usize,
    pub scenery: Value,
}

pub trait Stage: Send {
    fn setting(&self) -> Setting;
    fn vocabulary(&self) -> Vocabulary;
    fn header(&self, players: Vec<Player>) -> Header;

    /// Chooses where the next person plays. Gives whether that began a new match.
    fn move_to(&mut self, place: usize) -> bool;
    /// None if every seat is taken.
    fn seat(&mut self) -> Option<EntityId>;
    fn unseat(&mut self, person: EntityId);
    fn gesture(&mut self, person: EntityId, gesture: Value) -> serde_json::Result<()>;

    /// Brings the number of agents nearer to `crowd`, which is zero without a model.
    fn cast(&mut self, model: Option<&Model>, crowd: usize);
    fn agents(&mut self) -> Vec<&mut Agent>;

    /// Plays a tick, and gives it as the next of a recording whose scene is `written` so far.
    fn step(&mut self, written: &mut Scene) -> Tick;
    fn is_over(&self) -> bool {
        false
    }
    /// What a player, or somebody who watches them, is told.
    fn display(&self, player: Option<EntityId>) -> Value;
}

/// The quest game if there is a world, and else the game with this name, if we have it.
pub fn open(
    world: Option<Map>,
    game: &str,
    random: Random,
) -> Result<Option<Box<dyn Stage>>, Problem> {
    Ok(if let Some(map) = world {
        Some(Box::new(quest::Quest::new(map, random)))
    } else if game == playalike_kitchen::GAME {
        Some(Box::new(kitchen::Kitchen::new(random)?))
    } else {
        None
    })
}
