//! A match under way, with an agent, a person or nobody in each of its two seats.

use playalike_agent::{EntityId, Error, Intent, Level, Movement, Scene, Seconds, Symbol};
use playalike_game::{Feedback, Input, Match, Seat, Step};
use playalike_scene::Random;
use serde_json::{Value, json};

use crate::navigator::Navigator;
use crate::rules::TICK_SECONDS;
use crate::scene::{KEY_CONTROL, cook_id};
use crate::trial::record_step;
use crate::user_input::UserInput;
use crate::{Key, Kitchen, Layout, Trial, write_trials};

/// Three minutes, as people played.
pub const MATCH_TICKS: usize = 1200;

pub struct KitchenMatch {
    kitchen: Kitchen,
    scene: Scene,
    /// None for a seat that is free.
    users: [Option<UserInput>; 2],
    /// For the next agent in each seat. They are the same on every layout, as a pair of people is.
    seeds: [u64; 2],
    navigators: [Navigator; 2],
    random: Random,
    keys: Vec<[Key; 2]>,
    /// A player's recording starts with both cooks' keys, whether they changed or not.
    has_newcomer: bool,
    key_control: Symbol,
}

impl KitchenMatch {
    pub fn new(layout: &Layout, mut random: Random) -> Self {
        let (kitchen, mut scene) = (Kitchen::new(layout), Scene::default());
        kitchen.show(None, &mut scene);
        Self {
            kitchen,
            scene,
            users: Default::default(),
            seeds: [0, 1].map(|_| random.next_word()),
            navigators: [0, 1].map(|seat| Navigator::new(seat, Random(random.next_word()))),
            random,
            keys: Vec::with_capacity(MATCH_TICKS),
            has_newcomer: true,
            key_control: KEY_CONTROL.into(),
        }
    }

    fn choose(&mut self, seat: usize, input: Option<&Input>) -> Key {
        let is_beside_person = self.users[1 - seat].as_ref().is_some_and(UserInput::has_played);
        let (kitchen, navigator) = (&self.kitchen, &mut self.navigators[seat]);
        match (input, &mut self.users[seat]) {
            (Some(Input { intent, controls, .. }), _) => {
                let scripted = navigator.press(kitchen, *intent);
                let learned = controls.iter().find(|&&(name, _)| name == self.key_control);
                learned.and_then(|&(_, word)| Key::named(word)).unwrap_or(scripted)
            }
            (None, Some(user)) => {
                navigator.note_collision(kitchen);
                user.key(seat, kitchen, &self.scene, navigator)
            }
            // A cook that nobody plays would otherwise keep a person from a station for good.
            (None, None) if is_beside_person => {
                let mut aside = Intent::default();
                aside.movement = Movement::Aside;
                navigator.press(kitchen, aside)
            }
            (None, None) => Key::Stay,
        }
    }
}

impl Match for KitchenMatch {
    fn level(&self) -> &Level {
        self.kitchen.layout.level()
    }

    fn scene(&self) -> &Scene {
        &self.scene
    }

    fn interval(&self) -> Seconds {
        Seconds(TICK_SECONDS)
    }

    fn join(&mut self) -> Option<Seat> {
        let seat = self.users.iter().position(Option::is_none)?;
        (self.users[seat], self.has_newcomer) = (Some(UserInput::default()), true);
        let seed = std::mem::replace(&mut self.seeds[seat], self.random.next_word());
        Some(Seat { entity: cook_id(seat), seed, partner: Some(cook_id(1 - seat)) })
    }

    fn leave(&mut self, player: EntityId) {
        self.users.get_mut(player.0 as usize).map(Option::take);
    }

    fn step(&mut self, inputs: &[Input]) -> Result<Step, Error> {
        let input = |seat| inputs.iter().find(|input| input.entity == cook_id(seat));
        let keys = [0, 1].map(|seat| self.choose(seat, input(seat)));
        let before = self.kitchen.clone();
        let interactions = self.kitchen.step(keys);
        self.kitchen.show(Some(&before), &mut self.scene);
        let last = self.keys.last().filter(|_| !self.has_newcomer).copied();
        self.has_newcomer = false;
        self.keys.push(keys);
        let feedback = |&Input { entity, intent, .. }: &Input| {
            let seat = entity.0 as usize % 2;
            let outcome = self.navigators[seat].outcome(intent, interactions[seat]);
            Feedback { outcome, pressed: vec![(self.key_control, keys[seat].word())] }
        };
        let feedback = inputs.iter().map(feedback).collect();
        Ok(Step { feedback, ..record_step(last, keys, interactions) })
    }

    fn is_over(&self) -> bool {
        self.keys.len() >= MATCH_TICKS
    }

    fn outcomes(&self) -> Vec<Vec<f64>> {
        vec![vec![self.kitchen.score.into()]]
    }

    fn user_input(&mut self, player: EntityId, input: Value) -> serde_json::Result<()> {
        let Some(Some(user)) = self.users.get_mut(player.0 as usize) else { return Ok(()) };
        serde_json::from_value(input).map(|event| user.handle(event))
    }

    fn display(&self, _: Option<EntityId>) -> Value {
        let left = MATCH_TICKS.saturating_sub(self.keys.len()) as f64 * TICK_SECONDS;
        json!({ "score": self.kitchen.score, "seconds_left": left.ceil() })
    }

    fn keys(&self, number: u16) -> String {
        let (layout, keys) = (self.kitchen.layout.clone(), self.keys.clone());
        let mut table = Vec::new();
        // Writing to memory cannot fail.
        _ = write_trials(&[Trial { layout, pair: number.to_string(), keys }], &mut table);
        String::from_utf8_lossy(&table).into()
    }
}
