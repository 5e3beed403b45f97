use std::iter::successors;

use crate::grid::{Cell, Heading};
use crate::{
    Degrees, Entity, EntityId, Level, Navigator, Point, Pose, Scene, Symbol, Terrain, Value,
};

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

    #[inline]
    pub fn navigator(&self) -> Navigator<'a> {
        self.level.navigator(self.scene)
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
        self.locate(target)
            .map_or(f32::INFINITY, |to| self.navigator().path(self.pose, to.position))
    }

    /// The nearest other entity of the actor's kind.
    pub fn neighbor(&self) -> Option<&'a Entity> {
        let others = self.scene.of_kind(self.scene.get(self.actor)?.kind());
        let distance = |other: &Entity| other.pose.position.distance(self.pose.position);
        others
            .filter(|other| other.id() != self.actor)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The length of the route that is left after one step in a direction: a key on a grid, and else
    /// the reach or the way to a wall. On a grid it may have to go around the neighbor.
    pub(crate) fn path_via(&self, direction: Degrees, to: Point, avoids_neighbor: bool) -> f32 {
        let (level, navigator, here) = (self.level, self.navigator(), self.pose.position);
        let Terrain::Grid(grid) = &level.terrain else {
            let step = level.reach.min(0.99 * navigator.clearance(here, direction));
            return navigator
                .path(Pose { position: here + direction.unit_vector() * step, ..self.pose }, to);
        };
        let after = grid.after_key(self.pose, Heading::nearest(direction), Cell::at(to));
        let taken = avoids_neighbor.then(|| self.neighbor()).flatten();
        let around = taken.and_then(|other| {
            grid.keys_around([after], Cell::at(to), Cell::at(other.pose.position))
        });
        around.map_or_else(
            || navigator.path(after, to),
            |[keys]| keys.map_or(f32::INFINITY, f32::from),
        )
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
