use playalike::{Agent, Model, Outcome};
use playalike_kitchen::{
    GAME, Key, Layout, MATCH_TICKS, Seat, Service, TICK_SECONDS, cook_id, layouts, vocabulary,
};
use playalike_scene::recording::{Header, Player, Tick, Vocabulary};
use playalike_scene::{EntityId, Problem, Random, Scene, Seconds};
use playalike_tree::movement::Ground;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Setting, Stage};

/// The one layout that is easy to cook in alone.
const FIRST_LAYOUT: &str = "cramped_room";

pub struct Kitchen {
    layouts: Vec<Layout>,
    place: usize,
    service: Service,
    random: Random,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Gesture {
    Press(char),
    Pick(EntityId),
}

impl Kitchen {
    pub fn new(random: Random) -> Result<Self, Problem> {
        let layouts = layouts()?;
        let place = layouts.iter().position(|layout| layout.name() == FIRST_LAYOUT).unwrap_or(0);
        Ok(Self {
            service: Service::new(&layouts[place], Default::default(), random),
            layouts,
            place,
            random,
        })
    }

    fn seats_of(&self, is_wanted: fn(&Seat) -> bool) -> Vec<usize> {
        (0..2).filter(|&seat| is_wanted(&self.service.seats[seat])).collect()
    }

    fn seat_of(&mut self, person: EntityId) -> Option<&mut Seat> {
        self.service.seats.get_mut((0..2).find(|&seat| cook_id(seat) == person)?)
    }
}

impl Stage for Kitchen {
    fn setting(&self) -> Setting {
        Setting {
            game: GAME,
            interval: Seconds(TICK_SECONDS),
            ground: Ground::Grid,
            places: self.layouts.iter().map(|layout| layout.name().replace('_', " ")).collect(),
            place: self.place,
            most_agents: 2,
            usual_agents: 2,
            scenery: json!({ "terrain": self.service.kitchen.layout.header(Vec::new()).terrain }),
        }
    }

    fn vocabulary(&self) -> Vocabulary {
        vocabulary(&self.layouts)
    }

    fn header(&self, players: Vec<Player>) -> Header {
        self.service.kitchen.layout.header(players)
    }

    fn move_to(&mut self, place: usize) -> bool {
        let is_free = self.seats_of(|seat| matches!(seat, Seat::Person(_))).is_empty();
        if is_free {
            self.place = place % self.layouts.len();
            self.service = Service::new(
                &self.layouts[self.place],
                Default::default(),
                Random(self.random.next_word()),
            );
        }
        is_free
    }

    fn seat(&mut self) -> Option<EntityId> {
        let seat = *self.seats_of(|seat| !matches!(seat, Seat::Person(_))).first()?;
        self.service.seat_person(seat);
        Some(cook_id(seat))
    }

    fn unseat(&mut self, person: EntityId) {
        self.seat_of(person).into_iter().for_each(|seat| *seat = Seat::Empty);
    }

    fn gesture(&mut self, person: EntityId, gesture: Value) -> serde_json::Result<()> {
        let Some(Seat::Person(hands)) = self.seat_of(person) else { return Ok(()) };
        match serde_json::from_value(gesture)? {
            Gesture::Pick(station) => hands.pick(station),
            Gesture::Press(letter) => {
                Key::ALL
                    .into_iter()
                    .filter(|&(_, known)| known == letter)
                    .for_each(|(key, _)| hands.press(key));
            }
        }
        Ok(())
    }

    fn cast(&mut self, model: Option<&Model>, crowd: usize) {
        let open = self.seats_of(|seat| !matches!(seat, Seat::Person(_)));
        for (number, index) in open.into_iter().rev().enumerate() {
            let seat = &mut self.service.seats[index];
            if number >= crowd {
                *seat = Seat::Empty;
            } else if let (Seat::Empty, Some(model)) = (&seat, model) {
                let (id, seed) = (cook_id(index), self.random.next_word());
                let agent = match &self.service.seats[1 - index] {
                    Seat::Agent(other, _) => other.partner(id, seed),
                    _ => model.agent(id, seed),
                };
                self.service.seats[index] = Seat::Agent(agent, Outcome::Done);
            }
        }
    }

    fn agents(&mut self) -> Vec<&mut Agent> {
        let seats = self.service.seats.iter_mut();
        seats
            .filter_map(|seat| if let Seat::Agent(agent, _) = seat { Some(agent) } else { None })
            .collect()
    }

    fn step(&mut self, written: &mut Scene) -> Tick {
        self.service.recorded_step(written)
    }

    fn is_over(&self) -> bool {
        self.service.ticks >= MATCH_TICKS
    }

    fn display(&self, _: Option<EntityId>) -> Value {
        let left = MATCH_TICKS.saturating_sub(self.service.ticks) as f64 * TICK_SECONDS;
        json!({ "score": self.service.kitchen.score, "seconds_left": left.ceil() })
    }
}
