//! Continuous ground with solid polygons on it. A shortest route bends only at their corners.

mod bounds;
mod corners;
mod edge_grid;
mod polygons;
mod route_search;
mod route_table;
mod routes;

use std::fmt;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::{Degrees, Point};
use polygons::Polygons;
use routes::Routes;

/// Working out what all corners can see takes the square of this.
pub const MAX_WALL_POINTS: usize = 100_000;

/// Why some polygons are no walls.
#[derive(Clone, Debug)]
pub struct WallsError(String);

impl fmt::Display for WallsError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for WallsError {}

/// Solid polygons on open ground. They have no height, and may overlap. Clones share their routes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Vec<Vec<Point>>", into = "Vec<Vec<Point>>")]
pub struct Walls {
    polygons: Arc<Polygons>,
    routes: Arc<OnceLock<Routes>>,
}

impl Walls {
    /// Each polygon is its points in order, either way around. Two points make a fence.
    ///
    /// It works out the routes between their corners, so make walls while a level loads. With over 512
    /// points, it does so for each corner when a route first passes it.
    pub fn new(polygons: Vec<Vec<Point>>) -> Result<Self, WallsError> {
        Self::unrouted(polygons).inspect(|walls| _ = walls.routes())
    }

    fn routes(&self) -> &Routes {
        self.routes.get_or_init(|| Routes::new(&self.polygons))
    }

    /// The same for a reader, which may never need a route.
    #[doc(hidden)]
    pub fn unrouted(mut polygons: Vec<Vec<Point>>) -> Result<Self, WallsError> {
        if polygons.iter().map(Vec::len).sum::<usize>() > MAX_WALL_POINTS {
            return Err(WallsError(format!(
                "the walls are over the limit of {MAX_WALL_POINTS} points"
            )));
        }
        for (points, number) in polygons.iter_mut().zip(1..) {
            points.iter_mut().for_each(|point| point.z = 0.0);
            points.dedup();
            // Many formats close a polygon by repeating its first point.
            if points.len() > 1 && points.first() == points.last() {
                points.pop();
            }
            if points.len() < 2 {
                return Err(WallsError(format!(
                    "wall {number} needs at least two different points"
                )));
            }
            if !points.iter().all(|point| point.x.is_finite() && point.y.is_finite()) {
                return Err(WallsError(format!(
                    "wall {number} has a coordinate that is not finite"
                )));
            }
        }
        Ok(Self { polygons: Polygons::new(polygons.into_iter()).into(), routes: Arc::default() })
    }

    #[doc(hidden)]
    pub fn polygons(&self) -> impl Iterator<Item = &[Point]> {
        self.polygons.all.iter().map(|polygon| &polygon.points[..])
    }

    #[doc(hidden)]
    pub fn rearranged(&self, moved: impl Fn(Point) -> Point) -> Self {
        let polygons = self.polygons().map(|points| points.iter().copied().map(&moved).collect());
        Self { polygons: Polygons::new(polygons).into(), routes: Arc::default() }
    }

    #[doc(hidden)]
    pub fn is_solid(&self, point: Point) -> bool {
        self.polygons.is_solid(point)
    }

    #[doc(hidden)]
    #[inline]
    pub fn is_clear(&self, from: Point, to: Point) -> bool {
        self.polygons.is_clear(from, to)
    }

    pub(crate) fn clearance(&self, from: Point, direction: Degrees) -> f32 {
        let beyond = self.polygons.beyond(from);
        let (y, x) = libm::sincosf(direction.0.to_radians());
        let to = from + Point::new(x, y) * beyond;
        self.polygons.first_crossing(from, to).map_or(f32::INFINITY, |share| share * beyond)
    }

    /// A bit for each of up to 64 points, which is clear only if the line to it is.
    pub(crate) fn may_hide(&self, from: Point, points: impl Iterator<Item = Point>) -> u64 {
        self.polygons.may_hide(from, points)
    }

    /// Whether there is a route, which is often quicker to tell than its length.
    #[inline]
    pub(crate) fn joins(&self, from: Point, to: Point) -> bool {
        from.distance(to).is_finite()
            && (self.is_clear(from, to) || self.routes().joins(&self.polygons, from, to))
    }

    /// Where the shortest route first bends or ends, and its whole length. It may give up past the `limit`.
    #[inline]
    pub(crate) fn route(&self, from: Point, to: Point, limit: f32) -> Option<(Point, f32)> {
        if self.is_clear(from, to) {
            Some((to, from.distance(to)))
        } else {
            self.routes().detour(&self.polygons, from, to, limit)
        }
    }
}

impl PartialEq for Walls {
    fn eq(&self, other: &Self) -> bool {
        self.polygons.all == other.polygons.all
    }
}

impl TryFrom<Vec<Vec<Point>>> for Walls {
    type Error = WallsError;

    fn try_from(polygons: Vec<Vec<Point>>) -> Result<Self, WallsError> {
        Self::unrouted(polygons)
    }
}

impl From<Walls> for Vec<Vec<Point>> {
    fn from(walls: Walls) -> Self {
        walls.polygons().map(Vec::from).collect()
    }
}
