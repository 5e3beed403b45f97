use std::iter::successors;

use crate::{Entity, EntityId, Level, Pose, Scene, Symbol, Terrain, Value};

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

    /// Growing radii for a search that wants the nearest so many of these kinds. The last is `limit`.
    pub fn radii(&self, kinds: &[Symbol], wanted: usize, limit: f32) -> impl Iterator<Item = f32> {
        let indexed = kinds.iter().filter_map(|&kind| self.scene.places(kind));
        let densest =
            indexed.min_by(|one, other| one.radius_for(1).total_cmp(&other.radius_for(1)));
        let or_limit = move |radius: f32| {
            let helps = densest.is_some_and(|places| places.helps_within(radius));
            if helps && 2.0 * radius < limit { radius } else { limit }
        };
        let first = densest.map_or(limit, |places| or_limit(places.radius_for(wanted)));
        successors(Some(first), move |&radius| (radius < limit).then(|| or_limit(3.0 * radius)))
    }

    /// Visits the other entities of a kind whose route may be as short as `radius`, in no order.
    #[inline]
    pub fn around(&self, kind: Symbol, radius: f32, mut visit: impl FnMut(&'a Entity)) {
        // Keys end beside the target, and both places are rounded to their cells.
        let slack = if let Terrain::Grid(_) = self.level.terrain { 3.0 } else { 0.0 };
        self.scene.around(kind, (self.pose.position, radius + slack), |entity| {
            if entity.id() != self.actor {
                visit(entity);
            }
        });
    }
}
