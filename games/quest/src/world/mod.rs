//! The rules. Each tick: players act, in the order in which they joined; they walk and strike;
//! then mobs and plants have their turn.

mod actions;
mod hero;
mod inhabitants;
mod show;

use std::collections::BTreeMap;
use std::sync::Arc;

use playalike_game::Step;
use playalike_scene::{EntityId, Point, Pose, Random, Scene, Seconds, Symbol};

use crate::map::REACH;
use crate::{Entry, Map, Verb};
use hero::Hero;
use inhabitants::{Inhabitant, Life};

/// Units a second.
pub const SPEED: f32 = 7.0;
/// For each so many players the camps and patches are stocked once more, up to a limit.
const PLAYERS_PER_STOCK: usize = 30;
const MOST_STOCKS: usize = 4;

/// What a player does in one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Command {
    pub walk: Walk,
    pub order: Option<(Verb, EntityId)>,
    /// What they did in the interface, and to what.
    pub interface: Option<(Symbol, Option<EntityId>)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Walk {
    #[default]
    Stay,
    /// By the shortest route.
    To(Point),
    /// In a direction, sliding along whatever is in the way.
    Along(Point),
}

/// Walks up to a target, and then does to it what its kind calls for. None if nothing can be.
pub fn approach(target: EntityId, pose: Pose, world: &World) -> Option<Command> {
    let entity = world.scene().get(target)?;
    let (verb, position) = (Verb::for_kind(entity.kind())?, entity.pose.position);
    Some(match world.is_in_reach(pose, position) {
        true => Command { order: Some((verb, target)), ..Command::default() },
        false => Command { walk: Walk::To(position), ..Command::default() },
    })
}

pub struct World {
    pub map: Arc<Map>,
    rate: u16,
    ticks: u64,
    random: Random,
    heroes: BTreeMap<EntityId, Hero>,
    inhabitants: BTreeMap<EntityId, Inhabitant>,
    next_id: u32,
    stocks: usize,
    scene: Scene,
}

impl World {
    /// A world that ticks `rate` times a second.
    pub fn new(map: Arc<Map>, rate: u16, random: Random) -> Self {
        let mut world = Self {
            map: map.clone(),
            rate,
            ticks: 0,
            random,
            heroes: BTreeMap::new(),
            inhabitants: BTreeMap::new(),
            next_id: 0,
            stocks: 0,
            scene: Scene::default(),
        };
        for (index, npc) in map.npcs.iter().enumerate() {
            world.settle(Inhabitant::new(npc.sort, npc.at, Life::Npc(index)));
        }
        for spread in &map.spreads {
            world.settle(Inhabitant::new(spread.sort, spread.at, Life::Camp));
        }
        world.stock();
        world
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn time(&self) -> Seconds {
        Seconds((self.ticks as f64 / f64::from(self.rate) * 1e6).round() / 1e6)
    }

    pub fn interval(&self) -> Seconds {
        Seconds(1.0 / f64::from(self.rate))
    }

    /// Adds a player at the start of an area. The number wraps around.
    pub fn join(&mut self, area: usize) -> EntityId {
        const SCATTER: f32 = 3.0;
        let start = self.map.areas[area % self.map.areas.len()].start;
        let hero = Hero::new(&self.map, self.map.spot(start, SCATTER, &mut self.random));
        let id = self.new_id();
        hero.show(id, &self.map, &mut self.scene);
        self.heroes.insert(id, hero);
        if self.heroes.len() > self.stocks * PLAYERS_PER_STOCK && self.stocks < MOST_STOCKS {
            self.stock();
        }
        id
    }

    pub fn leave(&mut self, player: EntityId) {
        self.heroes.remove(&player);
        self.scene.remove(player);
    }

    pub fn quests(&self, player: EntityId) -> impl Iterator<Item = &Entry> {
        self.heroes.get(&player).into_iter().flat_map(|hero| hero.log.held())
    }

    pub fn quests_turned_in(&self, player: EntityId) -> usize {
        self.heroes.get(&player).map_or(0, |hero| hero.log.turned_in())
    }

    pub fn is_in_reach(&self, from: Pose, target: Point) -> bool {
        from.position.distance(target) <= REACH && self.map.level.path(from, target) <= REACH
    }

    /// Plays one tick. The commands are in the order of their players' ids, and only the actions that work are in the step.
    pub fn step(&mut self, commands: &[(EntityId, Command)]) -> Step {
        let mut step = Step::default();
        let mut heroes = std::mem::take(&mut self.heroes);
        for &(id, command) in commands {
            if let Some(hero) = heroes.get_mut(&id) {
                self.obey(id, hero, command, &mut step);
            }
        }
        self.ticks += 1;
        for (&id, hero) in &mut heroes {
            self.fight(id, hero, &mut step);
        }
        self.heroes = heroes;
        let (now, interval) = (self.time(), self.interval());
        for (&id, inhabitant) in &mut self.inhabitants {
            inhabitant.live(&self.map, now, interval, &mut self.heroes, &mut self.random);
            inhabitant.show(id, &mut self.scene);
        }
        self.heroes.iter().for_each(|(&id, hero)| hero.show(id, &self.map, &mut self.scene));
        step
    }

    fn new_id(&mut self) -> EntityId {
        self.next_id += 1;
        EntityId(self.next_id - 1)
    }

    fn settle(&mut self, inhabitant: Inhabitant) {
        let id = self.new_id();
        inhabitant.show(id, &mut self.scene);
        self.inhabitants.insert(id, inhabitant);
    }

    fn stock(&mut self) {
        self.stocks += 1;
        for &spread in &self.map.clone().spreads {
            for _ in 0..spread.count {
                let inhabitant = Inhabitant::born(spread, &self.map, self.time(), &mut self.random);
                self.settle(inhabitant);
            }
        }
    }
}
