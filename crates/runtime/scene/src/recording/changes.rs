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
        let change = Self {
            id: after.id(),
            kind: Some(after.kind()).filter(|&kind| before.is_none_or(|old| old.kind() != kind)),
            position: Some(after.pose.position)
                .filter(|&position| before.is_none_or(|old| old.pose.position != position)),
            facing: Some(after.pose.facing).filter(|&facing| facing != old_facing),
            attributes: dropped.map(|(name, _)| (name, Value::Nothing)).chain(changed).collect(),
        };
        // The same attributes in another order are no change.
        let is_empty = (change.kind, change.position, change.facing) == (None, None, None);
        Some(change).filter(|change| !(is_empty && change.attributes.is_empty()))
    }
}

impl Tick {
    /// The same tick as the first of a recording, which sets the whole scene.
    pub fn in_full(&self, scene: &Scene) -> Self {
        let set = scene.entities().filter_map(|entity| Change::between(None, entity)).collect();
        Self { remove: Box::default(), set, ..self.clone() }
    }

    /// A tick of what turns one scene into another.
    pub fn between(time: Seconds, before: &Scene, after: &Scene) -> Self {
        let remove =
            before.entities().map(Entity::id).filter(|&id| after.get(id).is_none()).collect();
        let change = |entity: &Entity| Change::between(before.get(entity.id()), entity);
        Self { time, remove, set: after.entities().filter_map(change).collect(), ..Self::default() }
    }

    /// Like [`Self::between`], and the scene that was `written` then equals this one.
    pub fn catching_up(time: Seconds, written: &mut Scene, scene: &Scene) -> Self {
        let tick = Self::between(time, written, scene);
        tick.apply_to(written);
        tick
    }

    pub fn apply_to(&self, scene: &mut Scene) {
        self.remove.iter().for_each(|&id| drop(scene.remove(id)));
        for change in &self.set {
            let Some(entity) = scene.entity_as(change.id, change.kind) else { continue };
            entity.pose.position = change.position.unwrap_or(entity.pose.position);
            entity.pose.facing = change.facing.unwrap_or(entity.pose.facing);
            entity.attributes.set_all(change.attributes.iter());
        }
    }
}
