//! Copies of the quest world side by side, which agents see as one scene.

use std::sync::Arc;
use std::time::{Duration, Instant};

use playalike::{
    Crowd, Entity, EntityId, Level, Member, Model, Outcome, Point, Scene, Terrain, Value,
};
use playalike_quest::{Command, Map, Walk, World};
use playalike_scene::Random;

use crate::common::Result;

const COPIES_IN_ROW: usize = 20;
/// Further than any of the tree's Scans, so that no agent wants what another copy holds.
const GAP: f32 = 100.0;

pub struct Realm {
    regions: Vec<Region>,
    /// The place of each entity's region.
    homes: Vec<usize>,
    scene: Scene,
    /// Its members are in the order of their regions.
    pub crowd: Crowd,
    pub actions: usize,
}

struct Region {
    world: World,
    /// With the walls where the scene has the region.
    level: Level,
    corner: Point,
    first_id: u32,
    players: usize,
}

impl Realm {
    /// `players` has the number of agents in each copy, and the game has `rate` frames a second.
    pub fn new(model: &Model, players: impl Iterator<Item = usize>, rate: u16) -> Result<Self> {
        let map = Arc::new(Map::shipped()?);
        let (mut regions, mut homes, mut crowd) = (Vec::new(), Vec::new(), Crowd::new());
        for (index, players) in players.enumerate() {
            let (mut random, first_id) = (Random(index as u64), homes.len() as u32);
            let mut world = World::new(map.clone(), rate, random.fork(0));
            let (column, row) = (index % COPIES_IN_ROW, index / COPIES_IN_ROW);
            let corner =
                Point::new(column as f32 * (map.size[0] + GAP), row as f32 * (map.size[1] + GAP));
            let mut level = map.level.clone();
            if let Terrain::Walls(walls) = &mut level.terrain {
                *walls = walls.rearranged(|point| point + corner);
            }
            for number in 0..players {
                crowd.insert(
                    model.agent(EntityId(first_id + world.join(number).0), random.next_word()),
                );
            }
            homes.extend(world.scene().entities().map(|_| index));
            regions.push(Region { world, level, corner, first_id, players });
        }
        Ok(Self { regions, homes, scene: Scene::default(), crowd, actions: 0 })
    }

    pub fn entities(&self) -> usize {
        self.scene.entities().count()
    }

    /// Plays a frame, and gives the time in which the agents perceived and decided.
    pub fn step(&mut self) -> Duration {
        let Self { regions, homes, scene, crowd, actions } = self;
        regions.iter().for_each(|region| region.show(scene));
        let level_of = |entity: EntityId| &regions[homes[entity.0 as usize]].level;
        let started = Instant::now();
        crowd.tick_on_levels(&level_of, scene, regions[0].world.interval());
        let deciding = started.elapsed();
        let mut members = crowd.members_mut();
        for region in regions {
            *actions += region.obey(members.by_ref().take(region.players).collect());
        }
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
    fn obey(&mut self, members: Vec<&mut Member>) -> usize {
        let local = |id: EntityId| EntityId(id.0.wrapping_sub(self.first_id));
        let command = |member: &&mut Member| {
            let (agent, intent) = (member.agent(), member.intent());
            let mut command = Command::of(*intent, agent.controls());
            command.order = command.order.map(|(verb, target)| (verb, local(target)));
            if let Walk::To(point) = &mut command.walk {
                *point = *point - self.corner;
            }
            (local(agent.entity()), command)
        };
        let actions = self.world.step(&Vec::from_iter(members.iter().map(command))).actions;
        for member in members {
            let was_refused = member.intent().order.is_some()
                && actions
                    .binary_search_by_key(&local(member.agent().entity()), |it| it.actor)
                    .is_err();
            member.report(if was_refused { Outcome::Failed } else { Outcome::Done });
        }
        actions.len()
    }
}
