use playalike_scene::recording::{
    Action, Controls, Event, Header, Player, Recording, Source, VERSION,
};
use playalike_scene::recording::{Change, Tick};
use playalike_scene::{Attributes, Scene, Seconds, Symbol, Value};

use crate::rules::{Deed, POINTS_FOR_SOUP, TICK_SECONDS, Verb};
use crate::scene::{KEY_CONTROL, cook_id, item_word, seconds};
use crate::{GAME, Key, Kitchen, Layout};

/// One match, as the keys that were pressed. The rules give the rest.
#[derive(Clone, Debug)]
pub struct Trial {
    pub layout: Layout,
    /// Names the two players, who may play several layouts.
    pub pair: String,
    pub keys: Vec<[Key; 2]>,
}

fn one(name: &str, value: Value) -> Attributes {
    Attributes::from_iter([(Symbol::new(name), value)])
}

impl Trial {
    pub fn score(&self) -> u32 {
        self.score_after(self.keys.len())
    }

    pub fn score_after(&self, ticks: usize) -> u32 {
        let mut kitchen = Kitchen::new(&self.layout);
        for &keys in self.keys.iter().take(ticks) {
            kitchen.step(keys);
        }
        kitchen.score
    }

    /// Replays the keys. An interact that did nothing is a control, but no action.
    pub fn record(&self, source: Source) -> Recording {
        let mut kitchen = Kitchen::new(&self.layout);
        let mut before = None;
        let mut scene = Scene::default();
        let mut ticks = Vec::with_capacity(self.keys.len() + 1);
        for index in 0..=self.keys.len() {
            let changes = kitchen.entities_since(before.as_ref()).filter_map(|entity| {
                let change = Change::between(scene.get(entity.id()), &entity);
                scene.insert(entity);
                change
            });
            let mut tick =
                Tick { time: Seconds(seconds(index)), set: changes.collect(), ..Tick::default() };
            before = Some(kitchen.clone());
            if let Some(&keys) = self.keys.get(index) {
                tick.controls = controls(index.checked_sub(1).map(|last| self.keys[last]), keys);
                add_deeds(&mut tick, kitchen.step(keys));
            }
            ticks.push(tick);
        }
        Recording {
            name: format!("{}-{}", self.layout.name(), self.pair),
            header: self.header(source),
            ticks,
        }
    }

    fn header(&self, source: Source) -> Header {
        let group = match source {
            Source::Person => format!("pair {}", self.pair),
            Source::Agent => format!("agent pair {}", self.pair),
            _ => format!("synthetic pair {}", self.pair),
        };
        let player = |seat| Player {
            entity: cook_id(seat),
            name: format!("{group}, cook {seat}"),
            group: Some(group.clone()),
            source,
        };
        self.layout.header(vec![player(0), player(1)])
    }
}

impl Layout {
    pub fn header(&self, players: Vec<Player>) -> Header {
        let level = self.level();
        Header {
            version: VERSION,
            game: GAME.into(),
            map: level.map,
            terrain: Some(level.terrain.clone()),
            speed: Some((1.0 / TICK_SECONDS) as f32),
            reach: Some(level.reach),
            players,
            notes: Default::default(),
        }
    }
}

/// The keys that differ from those before.
pub fn controls(before: Option<[Key; 2]>, keys: [Key; 2]) -> Box<[Controls]> {
    let is_new = |&seat: &usize| before.is_none_or(|before| before[seat] != keys[seat]);
    let controls = |seat: usize| Controls {
        actor: cook_id(seat),
        values: one(KEY_CONTROL, keys[seat].word()),
    };
    (0..2).filter(is_new).map(controls).collect()
}

pub fn add_deeds(tick: &mut Tick, deeds: [Option<Deed>; 2]) {
    let done =
        || deeds.into_iter().enumerate().filter_map(|(seat, deed)| Some((cook_id(seat), deed?)));
    tick.actions = done()
        .map(|(actor, deed)| Action {
            args: one("item", item_word(Some(deed.item))),
            ..Action::new(actor, deed.verb.symbol(), Some(deed.target()))
        })
        .collect();
    let points = || one("points", Value::Number(POINTS_FOR_SOUP.into()));
    tick.events = done()
        .filter(|(_, deed)| deed.verb == Verb::Serve)
        .map(|(actor, _)| Event { name: "scored".into(), actor: Some(actor), args: points() })
        .collect();
}
