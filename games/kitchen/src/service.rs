//! A match under way, with an agent, a person or nobody in each of its two seats.

use std::collections::VecDeque;

use playalike::{Agent, EntityId, Intent, Outcome, Scene, Seconds, Symbol};
use playalike_scene::Random;
use playalike_scene::grid::Cell;
use playalike_scene::recording::Tick;

use crate::feet::Feet;
use crate::rules::{Deed, TICK_SECONDS};
use crate::scene::{KEY_CONTROL, seconds};
use crate::trial::{add_deeds, controls};
use crate::{Key, Kitchen, Layout};

/// More would have a cook walk on long after the keys were let go.
const MOST_WAITING_KEYS: usize = 2;

#[derive(Default)]
pub enum Seat {
    #[default]
    Empty,
    /// With how its last intent went.
    Agent(Agent, Outcome),
    Person(Hands),
}

#[derive(Default)]
pub struct Hands {
    keys: VecDeque<Key>,
    /// The station that was clicked.
    errand: Option<EntityId>,
}

impl Hands {
    pub fn press(&mut self, key: Key) {
        self.keys.truncate(MOST_WAITING_KEYS - 1);
        self.keys.push_back(key);
        self.errand = None;
    }

    /// Walks to a station, and uses it.
    pub fn pick(&mut self, station: EntityId) {
        (self.keys, self.errand) = (VecDeque::new(), Some(station));
    }

    fn key(&mut self, seat: usize, kitchen: &Kitchen, scene: &Scene, feet: &mut Feet) -> Key {
        let goal =
            self.errand.and_then(|station| Some(Cell::at(scene.get(station)?.pose.position)));
        let away =
            goal.and_then(|goal| kitchen.layout.grid().keys_to(kitchen.cooks[seat].pose(), goal));
        match goal.zip(away) {
            Some((goal, 1..)) => feet.walk(kitchen, goal),
            Some(_) => {
                self.errand = None;
                Key::Interact
            }
            None => self.keys.pop_front().unwrap_or(Key::Stay),
        }
    }
}

pub struct Service {
    pub kitchen: Kitchen,
    pub seats: [Seat; 2],
    pub ticks: usize,
    scene: Scene,
    feet: [Feet; 2],
    key_control: Symbol,
    /// The keys as a recording has them so far.
    recorded_keys: Option<[Key; 2]>,
}

impl Service {
    pub fn new(layout: &Layout, seats: [Seat; 2], mut random: Random) -> Self {
        let (kitchen, mut scene) = (Kitchen::new(layout), Scene::default());
        kitchen.show(None, &mut scene);
        let feet = [0, 1].map(|seat| Feet::new(seat, Random(random.next_word())));
        Self {
            kitchen,
            seats,
            ticks: 0,
            scene,
            feet,
            key_control: KEY_CONTROL.into(),
            recorded_keys: None,
        }
    }

    /// Seats a person, whose recording starts with both cooks' keys.
    pub fn seat_person(&mut self, seat: usize) {
        (self.seats[seat], self.recorded_keys) = (Seat::Person(Hands::default()), None);
    }

    pub(crate) fn step(&mut self) -> ([Key; 2], [Option<Deed>; 2]) {
        let [(first, first_intent), (second, second_intent)] = [0, 1].map(|seat| self.choose(seat));
        let (keys, intents) = ([first, second], [first_intent, second_intent]);
        let before = self.kitchen.clone();
        let deeds = self.kitchen.step(keys);
        self.kitchen.show(Some(&before), &mut self.scene);
        self.ticks += 1;
        for (index, seat) in self.seats.iter_mut().enumerate() {
            if let Seat::Agent(agent, outcome) = seat {
                *outcome = self.feet[index].outcome(intents[index], deeds[index]);
                agent.pressed(self.key_control, keys[index].word());
            }
        }
        (keys, deeds)
    }

    fn choose(&mut self, seat: usize) -> (Key, Intent) {
        let (kitchen, feet) = (&self.kitchen, &mut self.feet[seat]);
        match &mut self.seats[seat] {
            Seat::Empty => (Key::Stay, Intent::default()),
            Seat::Person(hands) => {
                feet.note_collision(kitchen);
                (hands.key(seat, kitchen, &self.scene, feet), Intent::default())
            }
            Seat::Agent(agent, outcome) => {
                let intent = agent.tick(
                    kitchen.layout.level(),
                    &self.scene,
                    Seconds(TICK_SECONDS),
                    *outcome,
                );
                let scripted = feet.press(kitchen, intent);
                let learned = agent.controls().find(|&(name, _)| name == self.key_control);
                (learned.and_then(|(_, word)| Key::named(word)).unwrap_or(scripted), intent)
            }
        }
    }

    /// Plays a tick, and gives it as the next of a recording whose scene is `written` so far.
    pub fn recorded_step(&mut self, written: &mut Scene) -> Tick {
        let mut tick = Tick::catching_up(Seconds(seconds(self.ticks)), written, &self.scene);
        let (keys, deeds) = self.step();
        tick.controls = controls(self.recorded_keys.replace(keys), keys);
        add_deeds(&mut tick, deeds);
        tick
    }
}
