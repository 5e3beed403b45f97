//! A world with its players.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use playalike_agent::{Error, Level, Outcome};
use playalike_game::{Feedback, Habits, Input, Match, Seat, Step};
use playalike_scene::recording::Tick;
use playalike_scene::{EntityId, Random, Scene, Seconds};
use serde_json::{Value, json};

use crate::players::{Player, Synthetic, UserInput};
use crate::{Command, Map, Tally, World};

pub struct QuestMatch {
    world: World,
    players: BTreeMap<EntityId, Player>,
    random: Random,
    tally: Tally,
}

impl QuestMatch {
    /// An empty world that ticks `rate` times a second.
    pub fn new(map: Arc<Map>, rate: u16, random: Random) -> Self {
        let world = World::new(map, rate, random.fork(0));
        Self { world, players: BTreeMap::new(), random: random.fork(1), tally: Tally::default() }
    }

    pub fn add_synthetic_player(&mut self) -> Option<EntityId> {
        let Seat { entity, seed, .. } = self.join()?;
        self.players.insert(entity, Player::Synthetic(Synthetic::new(Random(seed))));
        Some(entity)
    }
}

impl Match for QuestMatch {
    fn level(&self) -> &Level {
        &self.world.map.level
    }

    fn scene(&self) -> &Scene {
        self.world.scene()
    }

    fn interval(&self) -> Seconds {
        self.world.interval()
    }

    /// Players are dealt out in rounds of five. So two areas share 25 as the paper's did, 15 and 10.
    fn join(&mut self) -> Option<Seat> {
        self.join_in(self.players.len() % self.world.map.areas.len().max(5))
    }

    fn join_in(&mut self, area: usize) -> Option<Seat> {
        let entity = self.world.join(area);
        self.players.insert(entity, Player::Person(UserInput::default()));
        Some(Seat { entity, seed: self.random.next_word(), partner: None })
    }

    fn leave(&mut self, player: EntityId) {
        self.players.remove(&player);
        self.world.leave(player);
    }

    fn step(&mut self, inputs: &[Input]) -> Result<Step, Error> {
        let of_agents = BTreeMap::from_iter(inputs.iter().map(|input| (input.entity, input)));
        let command = |(&id, player): (&EntityId, &mut Player)| match of_agents.get(&id) {
            Some(input) => (id, Command::of(input.intent, input.controls.iter().copied())),
            None => (id, player.command(id, &self.world)),
        };
        let commands = Vec::from_iter(self.players.iter_mut().map(command));
        let step = self.world.step(&commands);
        let actors = BTreeSet::from_iter(step.actions.iter().map(|action| action.actor));
        let feedback = |input: &Input| {
            let is_refused = input.intent.order.is_some() && !actors.contains(&input.entity);
            let outcome = if is_refused { Outcome::Failed } else { Outcome::Done };
            Feedback { outcome, ..Feedback::default() }
        };
        Ok(Step { feedback: inputs.iter().map(feedback).collect(), ..step })
    }

    fn outcomes(&self) -> Vec<Vec<f64>> {
        self.players.keys().map(|&id| vec![self.world.quests_turned_in(id) as f64]).collect()
    }

    fn user_input(&mut self, player: EntityId, input: Value) -> serde_json::Result<()> {
        let Some(Player::Person(user)) = self.players.get_mut(&player) else { return Ok(()) };
        serde_json::from_value(input).map(|event| user.handle(event))
    }

    fn display(&self, player: Option<EntityId>) -> Value {
        json!(player.map(|player| json!({
            "quests": Vec::from_iter(self.world.quests(player)),
            "turned_in": self.world.quests_turned_in(player),
        })))
    }

    fn count_habits(&mut self, scene: &Scene, tick: &Tick) {
        self.tally.observe(self.players.keys().copied(), &self.world.map.level, scene, tick);
    }

    fn habits(&self) -> Option<Habits> {
        Some(self.tally.habits())
    }
}
