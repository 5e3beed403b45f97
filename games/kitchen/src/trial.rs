use playalike_game::Step;
use playalike_scene::recording::{
    Action, Change, Controls, Event, Header, Player, Recording, Source, Tick,
};
use playalike_scene::{Attributes, Random, Scene, Seconds, Symbol, Value};

use crate::rules::{Interaction, POINTS_FOR_SOUP, TICK_SECONDS, Verb};
use crate::scene::{KEY_CONTROL, cook_id, item_word, seconds};
use crate::{GAME, Key, Kitchen, Layout};

/// Keys a second.
pub const SPEED: f32 = (1.0 / TICK_SECONDS) as f32;

/// The pair's one outcome.
pub const SCORE: &str = "score";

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
    /// A synthetic match in which each of the six keys is as likely as any other on every tick.
    pub fn random(layout: &Layout, pair: String, ticks: usize, mut random: Random) -> Self {
        let keys = (0..ticks).map(|_| [(); 2].map(|()| Key::ALL[random.below(Key::ALL.len())].0));
        Self { layout: layout.clone(), pair, keys: keys.collect() }
    }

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
                let last = index.checked_sub(1).map(|last| self.keys[last]);
                let Step { actions, controls, events, .. } =
                    record_step(last, keys, kitchen.step(keys));
                (tick.actions, tick.controls) = (actions.into(), controls.into());
                tick.events = events.into();
            }
            ticks.push(tick);
        }
        let name = format!("{}-{}", self.layout.name(), self.pair);
        let mut recording = Recording { name, header: self.header(source), ticks };
        let score = one(SCORE, Value::Number(kitchen.score.into()));
        recording.end_with([0, 1].map(|seat| (cook_id(seat), score.clone())));
        recording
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
        let players = vec![player(0), player(1)];
        Header { players, ..Header::of_level(GAME.into(), self.layout.level(), SPEED) }
    }
}

/// One tick as a recording has it, with the keys that differ from those before.
pub fn record_step(
    before: Option<[Key; 2]>,
    keys: [Key; 2],
    interactions: [Option<Interaction>; 2],
) -> Step {
    let is_new = |&seat: &usize| before.is_none_or(|before| before[seat] != keys[seat]);
    let controls = |seat: usize| Controls {
        actor: cook_id(seat),
        values: one(KEY_CONTROL, keys[seat].word()),
    };
    let done = || (0..2).filter_map(|seat| Some((cook_id(seat), interactions[seat]?)));
    let action = |(actor, it): (_, Interaction)| Action {
        args: one("item", item_word(Some(it.item))),
        ..Action::new(actor, it.verb.symbol(), Some(it.target()))
    };
    let scored = |(actor, _)| Event {
        name: "scored".into(),
        actor: Some(actor),
        args: one("points", Value::Number(POINTS_FOR_SOUP.into())),
    };
    Step {
        actions: done().map(action).collect(),
        controls: (0..2).filter(is_new).map(controls).collect(),
        events: done().filter(|(_, it)| it.verb == Verb::Serve).map(scored).collect(),
        feedback: Vec::new(),
    }
}
