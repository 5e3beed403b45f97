use playalike::{ContextChange, Model, Outcome, Value};
use playalike_scene::Random;
use playalike_scene::recording::{Event, Recording, Source};

use crate::scene::cook_id;
use crate::{Key, Layout, Seat, Service, Trial};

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

/// Two agents of one model cook for one match. The same stream gives the same two on any layout.
pub fn play(model: &Model, layout: &Layout, pair: String, mut random: Random) -> Match {
    let first = model.agent(cook_id(0), random.next_word());
    let second = first.partner(cook_id(1), random.next_word());
    let seats = [first, second].map(|agent| Seat::Agent(agent, Outcome::Done));
    let mut service = Service::new(layout, seats, random);
    let trial = Trial { layout: layout.clone(), pair, keys: Vec::with_capacity(MATCH_TICKS) };
    let mut played =
        Match { trial, changes: Vec::new(), scripted_ticks: 0, scripted_deeds: 0, deeds: 0 };
    for tick in 0..MATCH_TICKS {
        let (keys, deeds) = service.step();
        for (seat, taken) in service.seats.iter().enumerate() {
            let Seat::Agent(agent, _) = taken else { continue };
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
