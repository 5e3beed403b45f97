use playalike::{Agent, ContextChange, Model, Outcome, Scene, Seconds, Symbol, Value};
use playalike_scene::Random;
use playalike_scene::recording::{Event, Recording, Source};

use crate::feet::Feet;
use crate::rules::TICK_SECONDS;
use crate::scene::{KEY_CONTROL, cook_id};
use crate::{Key, Kitchen, Layout, Trial};

/// Three minutes, as people played.
pub const MATCH_TICKS: usize = 1200;

/// A match of agents, and what their contexts did in it.
pub struct Match {
    pub trial: Trial,
    /// Each change of context, with its tick and seat.
    pub changes: Vec<(usize, usize, ContextChange)>,
    /// Of both cooks' ticks, and of the interactions that had an effect: those under a script.
    pub scripted_ticks: usize,
    pub scripted_deeds: usize,
    pub deeds: usize,
}

impl Match {
    /// Each change of context becomes an event.
    pub fn record(&self, pair: String, source: Source) -> Recording {
        let mut recording = Trial { pair, ..self.trial.clone() }.record(source);
        for &(tick, seat, change) in &self.changes {
            let words =
                [("from", change.from), ("to", Some(change.to)), ("reason", Some(change.reason))];
            let args = words
                .into_iter()
                .filter_map(|(key, word)| Some((key.into(), Value::Symbol(word?))));
            let event =
                Event { name: "context".into(), actor: Some(cook_id(seat)), args: args.collect() };
            let events = &mut recording.ticks[tick].events;
            *events = events.iter().cloned().chain([event]).collect();
        }
        recording
    }
}

/// Two agents of one model cook for one match.
pub fn play(model: &Model, layout: &Layout, pair: String, mut random: Random) -> Match {
    let mut kitchen = Kitchen::new(layout);
    let mut scene = Scene::default();
    kitchen.show(None, &mut scene);
    let mut agents = [0, 1].map(|seat| model.agent(cook_id(seat), random.next_word()));
    let mut feet = [0, 1].map(|seat| Feet::new(seat, Random(random.next_word())));
    let mut outcomes = [Outcome::Done; 2];
    let trial = Trial { layout: layout.clone(), pair, keys: Vec::with_capacity(MATCH_TICKS) };
    let mut played =
        Match { trial, changes: Vec::new(), scripted_ticks: 0, scripted_deeds: 0, deeds: 0 };
    let key_control = Symbol::new(KEY_CONTROL);
    let learned_key = |agent: &Agent| {
        agent
            .controls()
            .find(|&(name, _)| name == key_control)
            .and_then(|(_, word)| Key::named(word))
    };
    for tick in 0..MATCH_TICKS {
        let intents = [0, 1].map(|seat| {
            agents[seat].tick(layout.level(), &scene, Seconds(TICK_SECONDS), outcomes[seat])
        });
        let keys = [0, 1].map(|seat| {
            let scripted = feet[seat].press(&kitchen, intents[seat]);
            learned_key(&agents[seat]).unwrap_or(scripted)
        });
        let before = kitchen.clone();
        let deeds = kitchen.step(keys);
        kitchen.show(Some(&before), &mut scene);
        for (seat, agent) in agents.iter_mut().enumerate() {
            outcomes[seat] = feet[seat].outcome(intents[seat], deeds[seat]);
            agent.pressed(key_control, keys[seat].word());
            played.changes.extend(agent.context_changes().map(|change| (tick, seat, change)));
            played.scripted_ticks += usize::from(agent.is_scripted());
            played.scripted_deeds += usize::from(agent.is_scripted() && deeds[seat].is_some());
            played.deeds += usize::from(deeds[seat].is_some());
        }
        played.trial.keys.push(keys);
    }
    played
}

/// A synthetic match in which each of the six keys is as likely as any other on every tick.
pub fn random_trial(layout: &Layout, pair: String, mut random: Random) -> Trial {
    let keys = (0..MATCH_TICKS)
        .map(|_| [(); 2].map(|()| Key::ALL[random.below(Key::ALL.len())].0))
        .collect();
    Trial { layout: layout.clone(), pair, keys }
}
