//! Turns one player's frames and keys into a recording's ticks.

use playalike_scene::recording::{Controls, Event, Tick};
use playalike_scene::{Attributes, Scene, Seconds, Symbol, Value};

use crate::protocol::{FRAME_RATE, FRAME_SECONDS};
use crate::senses::{SELF, Senses, turn_view};
use crate::{Aim, Frame, Keys};

pub struct Journal {
    pub senses: Senses,
    pub scene: Scene,
    /// The scene and the controls as the ticks so far leave them.
    written: Scene,
    controls: Attributes,
    /// The numbers of the first frame and of the latest.
    frames: Option<[i32; 2]>,
    /// Whether the latest is still to be written.
    is_open: bool,
}

impl Journal {
    pub fn new(senses: Senses) -> Self {
        let (scene, written, controls) = Default::default();
        Self { senses, scene, written, controls, frames: None, is_open: false }
    }

    /// A frame that is not later than the last is passed over, as time must rise.
    pub fn observe(&mut self, frame: &Frame<'_>, view: Option<Aim>) {
        self.is_open = self.frames.is_none_or(|[_, latest]| frame.number > latest);
        if self.is_open {
            self.senses.observe(frame, view);
            self.senses.describe(&mut self.scene);
            self.frames =
                Some([self.frames.map_or(frame.number, |[first, _]| first), frame.number]);
        }
    }

    /// From the latest frame.
    pub fn seconds_until(&self, next: Option<i32>) -> f32 {
        let frames =
            next.zip(self.frames).map_or(1, |(next, [_, latest])| next.saturating_sub(latest));
        frames.clamp(1, 20) as f32 * FRAME_SECONDS
    }

    /// The latest frame, and what the player did from then on: for how many seconds, from which
    /// view, and with which keys.
    pub fn write(&mut self, doings: impl Iterator<Item = (f32, Aim, Keys)>) -> Vec<Tick> {
        let Some(mut first) = self.frame_tick() else { return Vec::new() };
        if self.senses.body.is_none() {
            return vec![first];
        }
        let (mut time, mut ticks) = (first.time.0, Vec::new());
        for (seconds, view, keys) in doings {
            let mut tick = std::mem::take(&mut first);
            if !ticks.is_empty() {
                turn_view(&mut self.scene, view);
                tick = self.changes(Seconds((time * 1e6).round() / 1e6));
            }
            let weapon = self.senses.body.as_ref().map(|body| body.weapon);
            tick.controls = controls(&mut self.controls, Keys { weapon, ..keys });
            ticks.push(tick);
            time += f64::from(seconds);
        }
        ticks
    }

    /// The latest frame alone, without controls.
    pub fn frame_tick(&mut self) -> Option<Tick> {
        let [first, latest] = self.frames.filter(|_| std::mem::take(&mut self.is_open))?;
        let event =
            |name: &str| Event { name: name.into(), actor: None, args: Attributes::default() };
        let change = self.senses.enemies.change.map(|reason| Event {
            args: [(Symbol::new("reason"), Value::Symbol(reason.into()))].into_iter().collect(),
            ..event("target")
        });
        let kills = (0..self.senses.kills).map(|_| event("kill"));
        let events = kills.chain(self.senses.has_died.then(|| event("death"))).chain(change);
        let time = Seconds((f64::from(latest) - f64::from(first)) / FRAME_RATE);
        Some(Tick { events: events.collect(), ..self.changes(time) })
    }

    fn changes(&mut self, time: Seconds) -> Tick {
        Tick::catching_up(time, &mut self.written, &self.scene)
    }
}

/// Those that differ from what is `held`, which they then replace.
pub fn controls(held: &mut Attributes, keys: Keys) -> Box<[Controls]> {
    let changed =
        keys.values().into_iter().filter(|&(control, value)| held.set(control, value) != value);
    let values: Attributes = changed.collect();
    (!values.is_empty()).then_some(Controls { actor: SELF, values }).into_iter().collect()
}
