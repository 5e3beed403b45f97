use playalike::{Agent, Model};
use playalike_quest::{Cast, GAME, Hands, Map, Player, Session, vocabulary};
use playalike_scene::recording::{self, Header, Tick, Vocabulary};
use playalike_scene::{EntityId, Random, Scene};
use playalike_tree::movement::Ground;
use serde_json::{Value, json};

use super::{Setting, Stage};

/// Ticks a second: enough for keys to feel direct.
const RATE: u16 = 20;

pub struct Quest {
    session: Session,
    area: usize,
}

impl Quest {
    pub fn new(map: Map, random: Random) -> Self {
        Self { session: Session::new(map.into(), RATE, random), area: 0 }
    }
}

impl Stage for Quest {
    fn setting(&self) -> Setting {
        let world = &self.session.world;
        Setting {
            game: GAME,
            interval: world.interval(),
            ground: Ground::of(&world.map.level.terrain),
            places: world.map.areas.iter().map(|area| area.name.to_string()).collect(),
            place: self.area,
            most_agents: 500,
            usual_agents: 20,
            scenery: json!({ "world": *world.map }),
        }
    }

    fn vocabulary(&self) -> Vocabulary {
        vocabulary(&self.session.world.map)
    }

    fn header(&self, players: Vec<recording::Player>) -> Header {
        self.session.header(players)
    }

    fn move_to(&mut self, place: usize) -> bool {
        self.area = place % self.session.world.map.areas.len();
        false
    }

    fn seat(&mut self) -> Option<EntityId> {
        let id = self.session.world.join(self.area);
        self.session.players.insert(id, Player::Person(Hands::default()));
        Some(id)
    }

    fn unseat(&mut self, person: EntityId) {
        self.session.leave(person);
    }

    fn gesture(&mut self, person: EntityId, gesture: Value) -> serde_json::Result<()> {
        if let Some(Player::Person(hands)) = self.session.players.get_mut(&person) {
            hands.make(serde_json::from_value(gesture)?);
        }
        Ok(())
    }

    fn cast(&mut self, model: Option<&Model>, crowd: usize) {
        let agents: Vec<EntityId> = self.agents().iter().map(|agent| agent.entity()).collect();
        agents.iter().skip(crowd).for_each(|&id| self.session.leave(id));
        // One at a time, or they would all move as one.
        if let Some(model) = model.filter(|_| agents.len() < crowd) {
            self.session.join(Cast::Agents(model), agents.len());
        }
    }

    fn agents(&mut self) -> Vec<&mut Agent> {
        let players = self.session.players.values_mut();
        players
            .filter_map(
                |player| if let Player::Agent(agent, _) = player { Some(agent) } else { None },
            )
            .collect()
    }

    fn step(&mut self, written: &mut Scene) -> Tick {
        self.session.recorded_step(written)
    }

    fn display(&self, player: Option<EntityId>) -> Value {
        let world = &self.session.world;
        json!(player.map(|player| json!({
            "quests": Vec::from_iter(world.quests(player)),
            "turned_in": world.quests_turned_in(player),
        })))
    }
}
