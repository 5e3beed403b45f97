use std::io::{self, Write};

use super::{Change, Recording};
use crate::{Attributes, Entity, Value};

impl Recording {
    /// Writes the recording as JSON Lines.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        serde_json::to_writer(&mut out, &self.header)?;
        for tick in &self.ticks {
            out.write_all(b"\n")?;
            serde_json::to_writer(&mut out, tick)?;
        }
        out.write_all(b"\n")
    }
}

impl Change {
    /// What turns an entity as it was, if it was, into what it is. None if nothing has changed.
    pub fn between(before: Option<&Entity>, after: &Entity) -> Option<Self> {
        if before == Some(after) {
            return None;
        }
        let none = Attributes::default();
        let old = before.map_or(&none, |entity| &entity.attributes);
        let dropped = old.iter().filter(|&(name, value)| {
            value != Value::Nothing && after.attributes.get(name) == Value::Nothing
        });
        let changed = after.attributes.iter().filter(|&(name, value)| old.get(name) != value);
        let old_facing = before.map(|entity| entity.pose.facing).unwrap_or_default();
        Some(Self {
            id: after.id(),
            kind: Some(after.kind()).filter(|&kind| before.is_none_or(|old| old.kind() != kind)),
            position: Some(after.pose.position)
                .filter(|&position| before.is_none_or(|old| old.pose.position != position)),
            facing: Some(after.pose.facing).filter(|&facing| facing != old_facing),
            attributes: dropped.map(|(name, _)| (name, Value::Nothing)).chain(changed).collect(),
        })
    }
}
