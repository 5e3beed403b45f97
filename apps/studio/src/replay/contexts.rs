//! An agent of contexts in a player's place: which context it is in, and what it would press.

use playalike_agent::{AnyModel, Level, Model, Outcome, Seconds, Terrain};
use playalike_scene::recording::{Playback, Recording};
use playalike_scene::{Attributes, EntityId, Symbol};
use serde::Serialize;

/// The networks' controls are shown no more often than this.
const BETWEEN_CONTROLS: Seconds = Seconds(0.1);

/// A time in one context.
#[derive(Serialize)]
pub struct Stretch {
    pub start: Seconds,
    pub end: Seconds,
    pub context: Symbol,
    reason: Symbol,
    is_scripted: bool,
    controls: Vec<(Seconds, Attributes)>,
}

pub fn followed(model: &AnyModel, recording: &Recording, player: EntityId) -> Vec<Stretch> {
    let (model, header) = (Model::from(model.clone()), &recording.header);
    let terrain = header.terrain.clone().unwrap_or(Terrain::Open);
    let level = Level::new(header.map, terrain, header.reach.unwrap_or(0.0));
    let (mut playback, mut stretches) = (Playback::new(&recording.ticks), Vec::<Stretch>::new());
    let (mut life, mut before, mut held) = (None, recording.ticks[0].time, Attributes::default());
    for (index, tick) in recording.ticks.iter().enumerate() {
        let (scene, elapsed) =
            (playback.settle(index), tick.time - std::mem::replace(&mut before, tick.time));
        if scene.get(player).is_none() {
            life = None;
            continue;
        }
        if let Some(open) = stretches.last_mut().filter(|_| life.is_some()) {
            open.end = tick.time;
        }
        let agent = life.get_or_insert_with(|| model.agent(player, index as u64));
        agent.tick(&level, scene, elapsed, Outcome::Done);
        if let Some((change, context)) = agent.context_changes().last().zip(agent.context()) {
            let (start, end, is_scripted) = (tick.time, tick.time, agent.is_scripted());
            stretches.push(Stretch {
                start,
                end,
                context,
                reason: change.reason,
                is_scripted,
                controls: Vec::new(),
            });
        }
        if let Some(Stretch { controls, .. }) = stretches.last_mut()
            && controls
                .last()
                .is_none_or(|&(time, _)| (time + BETWEEN_CONTROLS).reached_by(tick.time))
        {
            controls.push((tick.time, agent.controls().collect()));
        }
        // Its networks go on from the keys that the player pressed, and not from their own.
        let pressed = tick.controls.iter().filter(|controls| controls.actor == player);
        pressed
            .flat_map(|controls| controls.values.iter())
            .for_each(|(name, value)| _ = held.set(name, value));
        held.iter().for_each(|(name, value)| agent.pressed(name, value));
    }
    stretches
}
