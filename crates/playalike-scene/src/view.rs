use crate::{Entity, EntityId, Level, Pose, Scene, Value};

/// The world as one actor meets it on one tick.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    pub level: &'a Level,
    pub scene: &'a Scene,
    pub actor: EntityId,
    /// The actor's pose, which overrides the scene's: a ghost walks its own way through a recording.
    pub pose: Pose,
}

impl<'a> View<'a> {
    /// The view from where the scene has the actor, or none if it is not in the scene.
    pub fn of(actor: EntityId, level: &'a Level, scene: &'a Scene) -> Option<Self> {
        Some(Self { level, scene, actor, pose: scene.get(actor)?.pose })
    }

    /// The pose of an entity that is in the scene, or of a point.
    #[inline]
    pub fn locate(&self, value: Value) -> Option<Pose> {
        match value {
            Value::Entity(id) if id == self.actor => Some(self.pose),
            Value::Entity(id) => self.scene.get(id).map(|entity| entity.pose),
            Value::Point(position) => Some(Pose { position, ..Pose::default() }),
            _ => None,
        }
    }

    #[inline]
    pub fn pose_of(&self, entity: &Entity) -> Pose {
        if entity.id() == self.actor { self.pose } else { entity.pose }
    }

    /// The length of the actor's route to an entity or a point, infinite if there is none.
    #[inline]
    pub fn path_to(&self, target: Value) -> f32 {
        self.locate(target).map_or(f32::INFINITY, |to| self.level.path(self.pose, to.position))
    }
}
