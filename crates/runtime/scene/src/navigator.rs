use std::fmt;
use std::sync::Arc;

use crate::grid::{Cell, Heading};
use crate::{Degrees, EntityId, Point, Pose, Scene, Terrain, set_bits};

/// How a shortest route starts, and how long it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// Where it first bends, or else ends.
    pub next: Point,
    /// Its whole length.
    pub length: f32,
    /// The place among a mesh's links of the one that leads to `next`, if the walker is at it or on it.
    pub link: Option<usize>,
}

impl Route {
    /// A route that starts with a walk to `next`.
    pub fn new(next: Point, length: f32) -> Self {
        Self { next, length, link: None }
    }
}

/// A game's own pathfinding. It gives the route from one point to another, or none if there is no way.
#[derive(Clone)]
pub(crate) struct Router(pub Arc<dyn Fn(Point, Point) -> Option<Route> + Send + Sync>);

impl fmt::Debug for Router {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Router")
    }
}

impl PartialEq for Router {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// A level's routes as they are in one scene, whose doors may be shut.
#[derive(Clone, Copy, Debug)]
pub struct Navigator<'a> {
    pub(crate) terrain: &'a Terrain,
    pub(crate) router: Option<&'a Router>,
    pub(crate) reach: f32,
    pub(crate) scene: Option<&'a Scene>,
}

impl Navigator<'_> {
    /// The shortest route, if there is one. On a grid its length counts keys, and `next` is where the first leads.
    pub fn route(&self, from: Pose, to: Point) -> Option<Route> {
        let start = from.position;
        match (self.router, self.terrain) {
            (Some(router), _) => {
                router.0(start, to).filter(|it| it.next.is_finite() && it.length >= 0.0)
            }
            (_, Terrain::Open) => Some(Route::new(to, start.distance(to))),
            (_, Terrain::Walls(walls)) => {
                walls.route(start, to, f32::INFINITY).map(|(next, length)| Route::new(next, length))
            }
            (_, Terrain::Mesh(mesh)) => mesh.route([start, to], self.reach, self.scene),
            (_, Terrain::Grid(grid)) => {
                let target = Cell::at(to);
                let next = grid
                    .first_key(from, target)
                    .map_or(from, |key| grid.after_key(from, key, target));
                Some(Route::new(next.position, grid.keys_to(from, target)?.into()))
            }
        }
    }

    /// The length of the shortest route, infinite if there is none. On a grid it counts keys.
    #[inline]
    pub fn path(&self, from: Pose, to: Point) -> f32 {
        match (self.router, self.terrain) {
            (None, Terrain::Open) => from.position.distance(to),
            (None, Terrain::Grid(grid)) => {
                grid.keys_to(from, Cell::at(to)).map_or(f32::INFINITY, f32::from)
            }
            _ => self.route(from, to).map_or(f32::INFINITY, |it| it.length),
        }
    }

    /// The pose after walking so far along the shortest route, for a game without routes of its
    /// own. On a grid the distance counts keys. On a mesh the pose is on the floor or on a link.
    pub fn step_toward(&self, from: Pose, to: Point, mut distance: f32) -> Pose {
        if distance > 0.0 && from.position != to {
            self.walk(from, to, &mut distance)
        } else {
            from
        }
    }
}

#[doc(hidden)]
impl Navigator<'_> {
    /// A length that no route is shorter than, and that costs next to nothing.
    #[inline]
    pub fn least_path(&self, from: Pose, to: Point) -> f32 {
        match (self.router, self.terrain) {
            (None, Terrain::Grid(grid)) => grid.fewest_keys(from.position, to),
            (None, Terrain::Open | Terrain::Walls(_)) => from.position.distance(to),
            _ => from.position.ground_distance(to),
        }
    }

    /// Replaces the [least](Self::least_path) length of the route to each place with the true one.
    /// One that is over the `limit` may come out as infinite.
    pub fn measure_all(&self, from: Pose, limit: f32, places: &mut [(f32, EntityId, Point)]) {
        /// Fewer are quicker one at a time.
        const MANY: usize = 8;
        for places in places.chunks_mut(u64::BITS as usize) {
            let mut doubtful = u64::MAX >> (u64::BITS as usize - places.len());
            match (self.router, self.terrain) {
                (None, Terrain::Open) => return,
                (None, Terrain::Walls(walls)) if places.len() >= MANY => {
                    doubtful &= walls.may_hide(from.position, places.iter().map(|it| it.2));
                }
                _ => {}
            }
            for index in set_bits(doubtful) {
                let (length, _, to) = &mut places[index];
                *length = match (self.router, self.terrain) {
                    (None, Terrain::Walls(walls)) => {
                        walls.route(from.position, *to, limit).map_or(f32::INFINITY, |it| it.1)
                    }
                    _ => self.path(from, *to),
                };
            }
        }
    }

    /// Whether there is a route of at most this length.
    #[inline]
    pub fn is_within(&self, from: Pose, to: Point, length: f32) -> bool {
        // A link, or a game's own routes, may be a shortcut.
        let has_shortcuts = self.router.is_some() || matches!(self.terrain, Terrain::Mesh(_));
        (has_shortcuts || self.least_path(from, to) <= length) && self.path(from, to) <= length
    }

    /// Whether there is a route.
    #[inline]
    pub fn leads_to(&self, from: Pose, to: Point) -> bool {
        match (self.router, self.terrain) {
            (None, Terrain::Walls(walls)) => walls.joins(from.position, to),
            _ => self.path(from, to).is_finite(),
        }
    }

    /// The direction in which the shortest route starts, unless there is none or it has ended.
    pub fn direction(&self, from: Pose, to: Point) -> Option<Degrees> {
        match (self.router, self.terrain) {
            (None, Terrain::Grid(grid)) => grid.first_key(from, Cell::at(to)).map(Heading::degrees),
            _ => Some(
                from.position.direction(self.route(from, to).filter(|_| from.position != to)?.next),
            ),
        }
    }

    /// How far one can walk in a straight line.
    pub(crate) fn clearance(&self, from: Point, direction: Degrees) -> f32 {
        let grid = match self.terrain {
            Terrain::Open => return f32::INFINITY,
            Terrain::Walls(walls) => return walls.clearance(from, direction),
            Terrain::Mesh(mesh) => return mesh.clearance(from, direction, self.scene),
            Terrain::Grid(grid) => grid,
        };
        let heading = Heading::nearest(direction);
        let next = |cell: &Cell| Some(cell.toward(heading)).filter(|&cell| grid.is_floor(cell));
        std::iter::successors(next(&Cell::at(from)), next).count() as f32
    }

    /// Walks towards `to`, and takes what it walks out of `stride`. What is left on a grid is less
    /// than a key, to be carried into the next call.
    pub fn walk(&self, mut pose: Pose, to: Point, stride: &mut f32) -> Pose {
        /// A game's own routes might lead in a circle.
        const MOST_BENDS: usize = 100_000;
        if let (None, Terrain::Grid(grid)) = (self.router, self.terrain) {
            // Speed times interval is meant to be one key, but is a product of rounded numbers.
            const WHOLE_KEY: f32 = 0.99;
            let target = Cell::at(to);
            while *stride >= WHOLE_KEY {
                let Some(key) = grid.first_key(pose, target) else {
                    *stride = 0.0;
                    break;
                };
                pose = grid.after_key(pose, key, target);
                *stride = (*stride - 1.0).max(0.0);
            }
            return pose;
        }
        let mut left = std::mem::take(stride);
        for _ in 0..MOST_BENDS {
            let Some(Route { next, link, .. }) = self.route(pose, to) else { break };
            let from = pose.position;
            let mesh = if let (Terrain::Mesh(mesh), None, None) = (self.terrain, link, self.router)
            {
                Some(mesh)
            } else {
                None
            };
            let leg = if mesh.is_some() { from.ground_distance(next) } else { from.distance(next) };
            if next == to || leg >= left || left - leg == left {
                let position = from.lerp(next, (left / leg).min(1.0));
                let position = mesh.map_or(position, |mesh| mesh.floor_toward(from, position));
                return Pose { position, facing: from.direction(next) };
            }
            (pose.position, left) = (next, left - leg);
        }
        pose
    }
}
