//! From scenes to the changes that a recording holds.

use super::{Change, Tick};
use crate::{Attributes, Entity, Scene, Seconds, Value};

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

impl Tick {
    /// The same tick as the first of a recording, which sets the whole scene.
    pub fn in_full(&self, scene: &Scene) -> Self {
        let set = scene.entities().filter_map(|entity| Change::between(None, entity)).collect();
        Self { remove: Box::default(), set, ..self.clone() }
    }

    /// A tick of what turns the scene that was `written` into this one, which it then equals.
    pub fn catching_up(time: Seconds, written: &mut Scene, scene: &Scene) -> Self {
        let remove: Box<[_]> =
            written.entities().map(Entity::id).filter(|&id| scene.get(id).is_none()).collect();
        remove.iter().for_each(|&id| drop(written.remove(id)));
        let mut set = Vec::new();
        for entity in scene.entities() {
            if let Some(change) = Change::between(written.get(entity.id()), entity) {
                set.push(change);
                written.insert(entity.clone());
            }
        }
        Self { time, remove, set: set.into(), ..Self::default() }
    }
}
