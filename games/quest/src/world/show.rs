//! The world in Playalike's terms.

use playalike_scene::{Entity, EntityId, Pose, Scene, Symbol, Value};

use super::hero::{FULL_HEALTH, Hero};
use super::inhabitants::{Inhabitant, Life};
use crate::map::Task;
use crate::{Map, NAMES};

fn show(scene: &mut Scene, id: EntityId, kind: Symbol, pose: Pose, attributes: &[(Symbol, Value)]) {
    if scene.get(id).is_none_or(|entity| entity.kind() != kind) {
        scene.insert(Entity::new(id, kind, pose));
    }
    if let Some(entity) = scene.get_mut(id) {
        entity.pose = pose;
        attributes.iter().for_each(|&(name, value)| _ = entity.attributes.set(name, value));
    }
}

/// In twentieths, so that healing is not a change on every tick.
fn share(part: f64) -> Value {
    Value::Number((part.clamp(0.0, 1.0) * 20.0).ceil() / 20.0)
}

fn entity(id: Option<EntityId>) -> Value {
    id.map_or(Value::Nothing, Value::Entity)
}

impl Hero {
    pub(super) fn show(&self, id: EntityId, map: &Map, scene: &mut Scene) {
        let area = map.area_at(self.pose.position);
        let (offers, hand_ins) = self.log.business(map, area);
        let attributes = [
            (NAMES.needs, Value::Number(self.log.needs(|_| true) as f64)),
            (
                NAMES.collects,
                Value::Number(self.log.needs(|task| matches!(task, Task::Collect(_))) as f64),
            ),
            (NAMES.offers, Value::Number(offers as f64)),
            (NAMES.hand_ins, Value::Number(hand_ins as f64)),
            (NAMES.foe, entity(self.fight.map(|(foe, _)| foe))),
            (NAMES.health, share((self.health / FULL_HEALTH).into())),
            (NAMES.quests, Value::Number(self.log.held().count() as f64)),
            (NAMES.progress, share(self.log.progress())),
            (NAMES.area, Value::Symbol(map.areas[area].name)),
        ];
        show(scene, id, NAMES.player, self.pose, &attributes);
    }
}

impl Inhabitant {
    pub(super) fn show(&self, id: EntityId, scene: &mut Scene) {
        let tag = (NAMES.tag, Value::Number(self.sort.tag as f64));
        let sort = (NAMES.sort, Value::Symbol(self.sort.name));
        let attributes: &[_] = match (&self.life, self.sort.strength) {
            (Life::Mob(mob), Some(strength)) => &[
                tag,
                (NAMES.foe, entity(mob.engagement.map(|engagement| engagement.foe))),
                sort,
                (NAMES.health, share((mob.health / strength.health).into())),
            ],
            (&Life::Corpse { owner, .. }, _) => &[tag, sort, (NAMES.owner, Value::Entity(owner))],
            _ => &[tag, sort],
        };
        show(scene, id, self.kind(), self.pose, attributes);
    }
}
