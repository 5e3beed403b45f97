//! A world with its players.

use std::collections::BTreeMap;
use std::sync::Arc;

use playalike::{Model, Outcome};
use playalike_scene::recording::{self, Header, Recording, Source, Tick, VERSION};
use playalike_scene::{EntityId, Random, Scene, Seconds};

use crate::players::Synthetic;
use crate::world::SPEED;
use crate::{GAME, Happenings, Map, Player, Tally, World};

/// Who a session's players are.
#[derive(Clone, Copy)]
pub enum Cast<'a> {
    Synthetic,
    Agents(&'a Model),
}

pub struct Session {
    pub world: World,
    pub players: BTreeMap<EntityId, Player>,
    random: Random,
}

impl Session {
    /// An empty world that ticks `rate` times a second.
    pub fn new(map: Arc<Map>, rate: u16, random: Random) -> Self {
        Self {
            world: World::new(map, rate, random.fork(0)),
            players: BTreeMap::new(),
            random: random.fork(1),
        }
    }

    /// With so many players, dealt out in rounds of five. So two areas share 25 as the paper's did, 15 and 10.
    pub fn of(cast: Cast<'_>, players: usize, map: Arc<Map>, rate: u16, random: Random) -> Self {
        let (areas, mut session) = (map.areas.len(), Self::new(map, rate, random));
        (0..players).for_each(|number| _ = session.join(cast, number % areas.max(5)));
        session
    }

    pub fn join(&mut self, cast: Cast<'_>, area: usize) -> EntityId {
        let id = self.world.join(area);
        let seed = self.random.next_word();
        let player = match cast {
            Cast::Synthetic => Player::Synthetic(Synthetic::new(Random(seed))),
            Cast::Agents(model) => Player::Agent(model.agent(id, seed), Outcome::Done),
        };
        self.players.insert(id, player);
        id
    }

    pub fn leave(&mut self, id: EntityId) {
        self.players.remove(&id);
        self.world.leave(id);
    }

    pub fn step(&mut self) -> Happenings {
        let commands =
            self.players.iter_mut().map(|(&id, player)| (id, player.command(id, &self.world)));
        let commands: Vec<_> = commands.collect();
        let happenings = self.world.step(&commands);
        for action in &happenings.actions {
            self.players.get_mut(&action.actor).into_iter().for_each(Player::has_acted);
        }
        happenings
    }

    /// Plays a tick, and gives it as the next of a recording whose scene is `written` so far.
    pub fn recorded_step(&mut self, written: &mut Scene) -> Tick {
        let tick = Tick::catching_up(self.world.time(), written, self.world.scene());
        let Happenings { actions, controls, events } = self.step();
        Tick { actions: actions.into(), controls: controls.into(), events: events.into(), ..tick }
    }

    /// Plays for so long, counts its players' habits, and hands over each tick.
    pub fn play(&mut self, length: Seconds, mut keep: impl FnMut(Tick)) -> Tally {
        let (mut scene, mut tally) = (Scene::default(), Tally::default());
        while !length.reached_by(self.world.time()) {
            let tick = self.recorded_step(&mut scene);
            let players = self.players.keys().copied();
            tally.observe(players, &self.world.map.level, &scene, &tick.actions, &tick.events);
            keep(tick);
        }
        tally
    }

    /// Plays for so long. Its players are called `label` and a number.
    pub fn record(&mut self, length: Seconds, label: &str, source: Source) -> (Recording, Tally) {
        let player = |(&entity, number)| recording::Player {
            entity,
            name: format!("{label}{number}"),
            group: None,
            source,
        };
        let header = self.header(self.players.keys().zip(1..).map(player).collect());
        let mut ticks = Vec::new();
        let tally = self.play(length, |tick| ticks.push(tick));
        (Recording { name: header.map.to_string(), header, ticks }, tally)
    }

    pub fn header(&self, players: Vec<recording::Player>) -> Header {
        let level = &self.world.map.level;
        Header {
            version: VERSION,
            game: GAME.into(),
            map: level.map,
            terrain: Some(level.terrain.clone()),
            speed: Some(SPEED),
            reach: Some(level.reach),
            players,
            notes: Default::default(),
        }
    }
}
