//! Copies of the quest world side by side, which agents see as one scene.

use std::sync::Arc;
use std::time::{Duration, Instant};

use playalike::{
    Agent, Entity, EntityId, Intent, Level, Model, Outcome, Point, Scene, Terrain, Value,
};
use playalike_quest::{Command, Map, Walk, World};
use playalike_scene::Random;

use crate::common::Result;

const RATE: u16 = 10;
const COPIES_IN_ROW: usize = 20;
/// Further than any of the tree's Scans, so that no agent wants what another copy holds.
const GAP: f32 = 100.0;

pub struct Realm {
    regions: Vec<Region>,
    scene: Scene,
    pub actions: usize,
}

struct Region {
    world: World,
    /// With the walls where the scene has the region.
    level: Level,
    corner: Point,
    first_id: u32,
    players: Vec<Player>,
}

struct Player {
    agent: Agent,
    intent: Intent,
    outcome: Outcome,
}

impl Realm {
    /// `players` has the number of agents in each copy.
    pub fn new(model: &Model, players: impl Iterator<Item = usize>) -> Result<Self> {
        let (map, mut regions, mut first_id) = (Arc::new(Map::shipped()?), Vec::new(), 0);
        for (index, count) in players.enumerate() {
            let mut random = Random(index as u64);
            let mut world = World::new(map.clone(), RATE, random.fork(0));
            let (column, row) = (index % COPIES_IN_ROW, index / COPIES_IN_ROW);
            let corner =
                Point::new(column as f32 * (map.size[0] + GAP), row as f32 * (map.size[1] + GAP));
            let mut level = map.level.clone();
            if let Terrain::Walls(walls) = &mut level.terrain {
                *walls = walls.rearranged(|point| point + corner);
            }
            let join = |number: usize| Player {
                agent: model.agent(EntityId(first_id + world.join(number).0), random.next_word()),
                intent: Intent::default(),
                outcome: Outcome::Done,
            };
            let players = (0..count).map(join).collect();
            let next_id = first_id + world.scene().entities().count() as u32;
            regions.push(Region { world, level, corner, first_id, players });
            first_id = next_id;
        }
        Ok(Self { regions, scene: Scene::default(), actions: 0 })
    }

    pub fn entities(&self) -> usize {
        self.scene.entities().count()
    }

    /// Plays a tick, and gives the time in which the agents perceived and decided.
    pub fn step(&mut self) -> Duration {
        self.regions.iter().for_each(|region| region.show(&mut self.scene));
        let started = Instant::now();
        for Region { world, level, players, .. } in &mut self.regions {
            let elapsed = world.interval();
            for Player { agent, intent, outcome } in players {
                *intent = agent.tick(level, &self.scene, elapsed, *outcome);
            }
        }
        let deciding = started.elapsed();
        self.actions += self.regions.iter_mut().map(Region::obey).sum::<usize>();
        deciding
    }
}

impl Region {
    fn show(&self, scene: &mut Scene) {
        let global = |id: EntityId| EntityId(self.first_id + id.0);
        for own in self.world.scene().entities() {
            let id = global(own.id());
            if scene.get(id).is_none_or(|shown| shown.kind() != own.kind()) {
                scene.insert(Entity::new(id, own.kind(), own.pose));
            }
            let Some(shown) = scene.get_mut(id) else { continue };
            shown.pose = own.pose;
            shown.pose.position = own.pose.position + self.corner;
            for (name, value) in own.attributes.iter() {
                shown.attributes.set(name, value.entity().map(global).map_or(value, Value::Entity));
            }
        }
    }

    /// Gives the number of actions that were carried out.
    fn obey(&mut self) -> usize {
        let local = |id: EntityId| EntityId(id.0.wrapping_sub(self.first_id));
        let command = |Player { agent, intent, .. }: &Player| {
            let mut command = Command::of(*intent, agent.controls());
            command.order = command.order.map(|(verb, target)| (verb, local(target)));
            if let Walk::To(point) = &mut command.walk {
                *point = *point - self.corner;
            }
            (local(agent.entity()), command)
        };
        let actions = self.world.step(&Vec::from_iter(self.players.iter().map(command))).actions;
        for Player { agent, intent, outcome } in &mut self.players {
            let was_refused = intent.order.is_some()
                && actions.binary_search_by_key(&local(agent.entity()), |it| it.actor).is_err();
            *outcome = if was_refused { Outcome::Failed } else { Outcome::Done };
        }
        actions.len()
    }
}
