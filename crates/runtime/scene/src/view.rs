use std::iter::successors;

use crate::grid::{Cell, Detours, Heading};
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
        self.nearest_of(self.scene.get(self.actor)?.kind())
    }

    /// The nearest other entity of a kind.
    pub fn nearest_of(&self, kind: Symbol) -> Option<&'a Entity> {
        self.nearest(kind, f32::INFINITY, false, &mut |_| true)
    }

    /// The nearest other entity that `is_wanted`, by its route or as the crow flies, and then by id.
    /// None that is wanted may lie beyond `limit`.
    pub(crate) fn nearest(
        &self,
        kind: Symbol,
        limit: f32,
        is_by_route: bool,
        is_wanted: &mut dyn FnMut(&'a Entity) -> bool,
    ) -> Option<&'a Entity> {
        let (mut best, navigator) = ((f32::INFINITY, EntityId(0)), self.navigator());
        for radius in self.radii(&[kind], 1, limit) {
            self.around(kind, radius, |id, position| {
                let distance = self.pose.position.distance(position);
                if (is_by_route || distance <= best.0.min(limit))
                    && self.scene.get(id).is_some_and(&mut *is_wanted)
                {
                    let length =
                        if is_by_route { navigator.path(self.pose, position) } else { distance };
                    if (length, id) < best {
                        best = (length, id);
                    }
                }
            });
            if best.0 <= radius {
                break;
            }
        }
        self.scene.get(best.1).filter(|_| best.0.is_finite())
    }

    /// The length of the route that is left after one step in a direction: a key on a grid, and else
    /// the reach or the way to a wall. On a grid it takes the `detours` that it is given.
    pub(crate) fn path_via(
        &self,
        (direction, clearance): (Degrees, &mut dyn FnMut() -> f32),
        to: Point,
        detours: Option<&Detours>,
    ) -> f32 {
        let (level, navigator, here) = (self.level, self.navigator(), self.pose.position);
        let Terrain::Grid(grid) = &level.terrain else {
            let step = level.reach.min(0.99 * clearance());
            return navigator
                .path(Pose { position: here + direction.unit_vector() * step, ..self.pose }, to);
        };
        let after = grid.after_key(self.pose, Heading::nearest(direction), Cell::at(to));
        detours.and_then(|it| it.keys([after])).map_or_else(
            || navigator.path(after, to),
            |[keys]| keys.map_or(f32::INFINITY, f32::from),
        )
    }

    /// On a grid, the ways to a cell that go around the neighbor.
    pub(crate) fn detours(&self, target: Cell) -> Option<Detours> {
        let Terrain::Grid(grid) = &self.level.terrain else { return None };
        Some(Detours::new(grid, target, Cell::at(self.neighbor()?.pose.position)))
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
    pub fn around(&self, kind: Symbol, radius: f32, mut visit: impl FnMut(EntityId, Point)) {
        // Keys end beside the target, and both places are rounded to their cells.
        let slack = if let Terrain::Grid(_) = self.level.terrain { 3.0 } else { 0.0 };
        self.scene.around(kind, (self.pose.position, radius + slack), |id, position| {
            if id != self.actor {
                visit(id, position);
            }
        });
    }
}
