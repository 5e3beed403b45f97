//! Actions, controls and events in their packed form: a tag, the time, the fixed parts, and named values.

use playalike_scene::recording::packed::{PackedValues, Words, halves, pack_value, pack_values};
use playalike_scene::recording::{Action, Ending, Event};
use playalike_scene::{EntityId, Seconds, Symbol, Value};

use super::Rows;
use crate::import::log::Log;

const ACTION: u32 = 0;
const CONTROLS: u32 = 1;
const EVENT: u32 = 2;

impl Rows {
    fn add(
        &mut self,
        (tag, time): (u32, f64),
        parts: &[Option<Value>],
        values: impl Iterator<Item = (Symbol, Value)>,
    ) {
        let (start, [low, high]) = (self.doings.len(), halves(time));
        self.doings.extend([0, tag, low, high]);
        parts.iter().for_each(|part| pack_value(&mut self.doings, part.unwrap_or_default()));
        pack_values(&mut self.doings, values);
        self.doings[start] = (self.doings.len() - start - 1) as u32;
        self.count += 1;
    }

    pub fn add_action(&mut self, time: f64, action: &Action) {
        let parts = [
            Some(Value::Entity(action.actor)),
            Some(Value::Symbol(action.verb)),
            action.target.map(Value::Entity),
            action.point.map(Value::Point),
            action.end.map(|end| Value::Number(end.0)),
            action.outcome.map(|it| Value::Flag(it == Ending::Done)),
        ];
        self.add((ACTION, time), &parts, action.args.iter());
    }

    pub fn add_controls(&mut self, time: f64, actor: EntityId, values: &[(Symbol, Value)]) {
        self.add((CONTROLS, time), &[Some(Value::Entity(actor))], values.iter().copied());
    }

    pub fn add_event(&mut self, time: f64, event: &Event) {
        self.add(
            (EVENT, time),
            &[event.actor.map(Value::Entity), Some(Value::Symbol(event.name))],
            event.args.iter(),
        );
    }
}

pub fn unpack(words: &[u32], log: &mut Log) {
    let mut all = Words(words);
    while !all.0.is_empty() {
        let length = all.word() as usize;
        unpack_one(Words(all.words(length)), log);
    }
}

fn unpack_one(mut words: Words<'_>, log: &mut Log) -> Option<()> {
    let (tag, time, actor) = (words.word(), words.double(), words.value().entity());
    match tag {
        ACTION => {
            let mut action = Action::new(actor?, words.value().symbol()?, words.value().entity());
            (action.point, action.end) =
                (words.value().point(), words.value().number().map(Seconds));
            action.outcome = words
                .value()
                .number()
                .map(|it| if it == 1.0 { Ending::Done } else { Ending::Failed });
            action.args = PackedValues(words.0).iter().collect();
            log.actions.push((time, action));
        }
        CONTROLS => {
            let actor = actor?;
            log.controls.extend(
                PackedValues(words.0).iter().map(|(name, value)| (time, actor, name, value)),
            );
        }
        _ => {
            let name = words.value().symbol()?;
            log.events
                .push((time, Event { name, actor, args: PackedValues(words.0).iter().collect() }));
        }
    }
    Some(())
}
