//! One player's controls as a recording goes by.

use playalike_context::{Behavior, Encoding, Output};
use playalike_scene::recording::Recording;
use playalike_scene::{Attributes, EntityId, Problem, Value};

pub struct HeldControls<'a> {
    behavior: &'a Behavior,
    source: &'a Recording,
    actor: EntityId,
    /// How many ticks the codes include.
    pub applied: usize,
    codes: Vec<f32>,
    /// Every control, declared or not, if there is steering to read them.
    pub values: Attributes,
}

impl<'a> HeldControls<'a> {
    pub fn new(behavior: &'a Behavior, source: &'a Recording, actor: EntityId) -> Self {
        let codes = vec![0.0; behavior.controls().len()];
        Self { behavior, source, actor, applied: 0, codes, values: Attributes::default() }
    }

    fn given(&self, tick: usize, control: &Output) -> Option<Value> {
        let own =
            self.source.ticks[tick].controls.iter().filter(|controls| controls.actor == self.actor);
        let values = own.flat_map(|controls| controls.values.iter());
        values.filter(|(name, _)| *name == control.name).map(|(_, value)| value).last()
    }

    /// Stamps are rounded, so a tick up to `slack` after `now` counts if it is nearer than the last.
    pub fn advance(&mut self, now: f64, slack: f64) -> Result<(), Problem> {
        let ticks = &self.source.ticks;
        while let Some(tick) = ticks.get(self.applied) {
            let gap = tick.time.0 - ticks[self.applied.saturating_sub(1)].time.0;
            if tick.time.0 - now > slack.min(gap / 2.0) {
                break;
            }
            for (index, control) in self.behavior.controls().iter().enumerate() {
                let Some(value) = self.given(self.applied, control) else { continue };
                let code = if value == Value::Nothing { Some(0.0) } else { control.code(value) };
                self.codes[index] = code.ok_or_else(|| {
                    let cause = format!(
                        "at t = {:.2}, the control `{}` is {value}, and must be {}",
                        tick.time.0, control.name, control.encoding
                    );
                    let (line, file) = (control.line, self.behavior.file.display());
                    let hint = format!("it is declared on line {line} of {file}");
                    self.source.problem(cause).hint(hint)
                })?;
            }
            let own = tick
                .controls
                .iter()
                .filter(|it| it.actor == self.actor && self.behavior.steering.is_some());
            own.for_each(|controls| self.values.set_all(controls.values.iter()));
            self.applied += 1;
        }
        Ok(())
    }

    /// A control's code for the interval from `now`: an axis's mean, or else what was held at its
    /// start. Either keeps the control's rate.
    pub fn over_interval(&self, index: usize, now: f64) -> f32 {
        let (control, interval) = (&self.behavior.outputs[index], self.behavior.interval.0);
        let (mut held, mut mean) = (self.codes[index], f64::from(self.codes[index]));
        let within = |&tick: &usize| {
            control.encoding == Encoding::Number && self.source.ticks[tick].time.0 < now + interval
        };
        for tick in (self.applied..self.source.ticks.len()).take_while(within) {
            let code =
                self.given(tick, control).map_or(held, |value| control.code(value).unwrap_or(0.0));
            mean +=
                f64::from(code - held) * (1.0 - (self.source.ticks[tick].time.0 - now) / interval);
            held = code;
        }
        mean as f32
    }
}
