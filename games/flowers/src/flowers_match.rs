//! A run under way, by an agent, a person or nobody.

use playalike_agent::{EntityId, Error, Level, Order, Outcome, Scene, Seconds, Symbol};
use playalike_game::{Feedback, Input, Match, Seat, Step};
use playalike_scene::recording::{Controls, DURATION, WON};
use serde_json::{Value, json};

use crate::keys::CONTROLS;
use crate::rules::FRAME_SECONDS;
use crate::sight::{HERO_ID, Sight};
use crate::user_input::UserInput;
use crate::{Keys, Map, Run, World, navigator, write_runs};

pub const OUTCOMES: [&str; 4] = [WON, "coins", "kills", DURATION];

pub struct FlowersMatch {
    world: World,
    sight: Sight,
    /// Of the agent that joins. It is the same on every level, as a person is.
    seed: u64,
    has_player: bool,
    user: UserInput,
    /// The agent's action that is under way.
    order: Option<Order>,
    keys: Vec<Keys>,
    controls: [Symbol; 3],
}

impl FlowersMatch {
    pub fn new(map: &'static Map, seed: u64) -> Self {
        let world = World::new(map);
        Self {
            sight: Sight::new(&world),
            world,
            seed,
            has_player: false,
            user: UserInput::default(),
            order: None,
            keys: Vec::new(),
            controls: CONTROLS.map(Symbol::new),
        }
    }

    /// Plays one frame. It records only the keys that differ from the last frame's.
    pub fn press(&mut self, keys: Keys) -> Step {
        let before = self.keys.last().map(|last| last.values());
        let named = self.controls.into_iter().zip(keys.values()).enumerate();
        let changed = named.filter(|&(index, (_, now))| before.is_none_or(|it| it[index] != now));
        let controls = Controls { actor: HERO_ID, values: changed.map(|(_, it)| it).collect() };
        self.keys.push(keys);
        self.world.step(keys);
        Step {
            actions: self.sight.follow(&self.world),
            controls: Vec::from_iter(Some(controls).filter(|it| !it.values.is_empty())),
            ..Step::default()
        }
    }
}

impl Match for FlowersMatch {
    fn level(&self) -> &Level {
        &self.world.map.level
    }

    fn scene(&self) -> &Scene {
        &self.sight.scene
    }

    fn interval(&self) -> Seconds {
        Seconds(FRAME_SECONDS)
    }

    fn join(&mut self) -> Option<Seat> {
        let was_free = !std::mem::replace(&mut self.has_player, true);
        was_free.then_some(Seat { entity: HERO_ID, seed: self.seed, partner: None })
    }

    fn leave(&mut self, _: EntityId) {
        (self.has_player, self.user) = (false, UserInput::default());
    }

    fn step(&mut self, inputs: &[Input]) -> Result<Step, Error> {
        let Some(Input { intent, controls, .. }) = inputs.first() else {
            let keys = self.user.next_keys();
            return Ok(self.press(keys));
        };
        self.order = intent.order.or(self.order.filter(|_| intent.keeps_acting));
        // An agent that works any key itself gets no help with the others.
        let scripted = self.order.filter(|_| controls.is_empty());
        let keys = navigator::keys(&self.world, self.scene(), intent, scripted);
        let keys = keys.with(controls);
        let step = self.press(keys);
        let outcome = match self.order.map(|order| order.target) {
            None => Outcome::Done,
            Some(target) if step.actions.iter().any(|it| it.target == target) => Outcome::Done,
            Some(Some(target)) if self.scene().get(target).is_some() => Outcome::Running,
            Some(_) => Outcome::Failed,
        };
        let pressed = self.controls.into_iter().zip(keys.values()).collect();
        Ok(Step { feedback: vec![Feedback { outcome, pressed }], ..step })
    }

    fn is_over(&self) -> bool {
        self.world.is_over()
    }

    fn outcomes(&self) -> Vec<Vec<f64>> {
        let World { has_won, coins, kills, .. } = self.world;
        let seconds = (self.keys.len() as f64 * FRAME_SECONDS * 100.0).round() / 100.0;
        vec![vec![u8::from(has_won).into(), coins.into(), kills.into(), seconds]]
    }

    fn user_input(&mut self, _: EntityId, input: Value) -> serde_json::Result<()> {
        serde_json::from_value(input).map(|event| self.user.handle(event))
    }

    fn display(&self, _: Option<EntityId>) -> Value {
        let World { health, coins, kills, has_won, .. } = self.world;
        let shown =
            json!({ "health": health.max(0), "coins": coins, "kills": kills, "won": has_won });
        if self.has_player { shown } else { Value::Null }
    }

    fn keys(&self, number: u16) -> String {
        let (map, keys) = (self.world.map, self.keys.clone());
        let mut table = Vec::new();
        // Writing to memory cannot fail.
        _ = write_runs(&[Run { map, player: format!("{}{number}", Run::AGENT), keys }], &mut table);
        String::from_utf8_lossy(&table).into()
    }
}
