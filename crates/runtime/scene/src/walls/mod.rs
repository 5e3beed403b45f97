//! Continuous ground with solid polygons on it. A shortest route bends only at their corners.

mod bounds;
mod routes;

use std::fmt;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::{Degrees, Point};
use bounds::Bounds;
use routes::Routes;

/// The routes between corners take the cube of this to work out.
const MAX_POINTS: usize = 512;

/// Why some polygons are no walls.
#[derive(Clone, Debug)]
pub struct WallsError(String);

impl fmt::Display for WallsError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for WallsError {}

/// Solid polygons on open ground. They have no height, and may overlap.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Vec<Vec<Point>>", into = "Vec<Vec<Point>>")]
pub struct Walls {
    polygons: Vec<Polygon>,
    bounds: Vec<Bounds>,
    routes: OnceLock<Routes>,
}

#[derive(Clone, Debug, PartialEq)]
struct Polygon {
    points: Vec<Point>,
    low: Point,
    high: Point,
}

/// Positive if `point` lies to the left of the line from `from` to `to`.
#[inline]
fn side(from: Point, to: Point, point: Point) -> f32 {
    (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x)
}

/// How far from `from` to `to`, as a share, the line crosses the edge.
#[inline]
fn crossing(from: Point, to: Point, [start, end]: [Point; 2]) -> Option<f32> {
    if (side(from, to, start) > 0.0) == (side(from, to, end) > 0.0) {
        return None;
    }
    let (before, after) = (side(start, end, from), side(start, end, to));
    (before * after < 0.0).then(|| before / (before - after))
}

impl Polygon {
    fn new(points: Vec<Point>) -> Self {
        let bound = |pick: fn(f32, f32) -> f32| {
            let both = |a: Point, b: &Point| Point::new(pick(a.x, b.x), pick(a.y, b.y));
            points.iter().fold(points[0], both)
        };
        Self { low: bound(f32::min), high: bound(f32::max), points }
    }

    fn edges(&self) -> impl Iterator<Item = [Point; 2]> {
        let mut last = self.points[self.points.len() - 1];
        self.points.iter().map(move |&point| [std::mem::replace(&mut last, point), point])
    }

    fn contains(&self, point: Point) -> bool {
        let lies_ahead = |&[start, end]: &[Point; 2]| {
            (start.y > point.y) != (end.y > point.y)
                && (side(start, end, point) > 0.0) == (end.y > start.y)
        };
        let is_within_bounds = (self.low.x..=self.high.x).contains(&point.x)
            && (self.low.y..=self.high.y).contains(&point.y);
        is_within_bounds && self.edges().filter(lies_ahead).count() % 2 == 1
    }

    /// As by [`crossing`], with each point's side worked out once.
    #[inline]
    fn is_crossed(&self, from: Point, to: Point) -> bool {
        let last = &self.points[self.points.len() - 1];
        let mut before = (last, side(from, to, *last) > 0.0);
        self.points.iter().any(|end| {
            let is_left = side(from, to, *end) > 0.0;
            let (start, was_left) = std::mem::replace(&mut before, (end, is_left));
            is_left != was_left && side(*start, *end, from) * side(*start, *end, to) < 0.0
        })
    }
}

impl Walls {
    /// Each polygon is its points in order, either way around. Two points make a fence.
    ///
    /// It works out the routes between their corners, so make walls while a level loads.
    pub fn new(polygons: Vec<Vec<Point>>) -> Result<Self, WallsError> {
        Self::unrouted(polygons).inspect(|walls| _ = walls.routes())
    }

    fn routes(&self) -> &Routes {
        self.routes.get_or_init(|| Routes::new(self))
    }

    /// The same for a reader, which may never need a route.
    #[doc(hidden)]
    pub fn unrouted(mut polygons: Vec<Vec<Point>>) -> Result<Self, WallsError> {
        if polygons.iter().map(Vec::len).sum::<usize>() > MAX_POINTS {
            return Err(WallsError(format!("the walls are over the limit of {MAX_POINTS} points")));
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
        Ok(Self::of(polygons))
    }

    fn of(polygons: Vec<Vec<Point>>) -> Self {
        let polygons = Vec::from_iter(polygons.into_iter().map(Polygon::new));
        let bounds = polygons
            .chunks(Bounds::MOST_POLYGONS)
            .map(|group| Bounds::new(group.iter().map(|polygon| [polygon.low, polygon.high])));
        Self { bounds: bounds.collect(), polygons, routes: OnceLock::new() }
    }

    /// Whether this holds of any polygon that is near the line between the two points.
    #[inline(always)]
    fn any_near(&self, from: Point, to: Point, holds: impl Fn(&Polygon) -> bool) -> bool {
        for (group, bounds) in self.bounds.iter().enumerate() {
            let mut near = bounds.near(from, to);
            while near != 0 {
                if holds(
                    &self.polygons[group * Bounds::MOST_POLYGONS + near.trailing_zeros() as usize],
                ) {
                    return true;
                }
                near &= near - 1;
            }
        }
        false
    }

    #[doc(hidden)]
    pub fn polygons(&self) -> impl Iterator<Item = &[Point]> {
        self.polygons.iter().map(|polygon| &polygon.points[..])
    }

    #[doc(hidden)]
    pub fn rearranged(&self, moved: impl Fn(Point) -> Point) -> Self {
        Self::of(
            self.polygons().map(|points| points.iter().copied().map(&moved).collect()).collect(),
        )
    }

    #[doc(hidden)]
    pub fn is_solid(&self, point: Point) -> bool {
        self.any_near(point, point, |polygon| polygon.contains(point))
    }

    /// Whether a straight line joins the two. A polygon that holds either does not block it, so a
    /// lever in a wall can be reached.
    #[doc(hidden)]
    #[inline]
    pub fn is_clear(&self, from: Point, to: Point) -> bool {
        !self.any_near(from, to, |polygon| {
            polygon.is_crossed(from, to) && !polygon.contains(from) && !polygon.contains(to)
        })
    }

    pub(crate) fn clearance(&self, from: Point, direction: Degrees) -> f32 {
        let bounds = self.polygons.iter().flat_map(|polygon| [polygon.low, polygon.high]);
        let beyond = 2.0 * bounds.map(|point| from.distance(point)).fold(0.0, f32::max);
        let (y, x) = libm::sincosf(direction.0.to_radians());
        let to = from.moved(Point::new(x, y), beyond);
        let edges = self.polygons.iter().flat_map(Polygon::edges);
        let shares = edges.filter_map(|edge| crossing(from, to, edge));
        shares.map(|share| share * beyond).fold(f32::INFINITY, f32::min)
    }

    /// Where the shortest route first bends or ends, and its whole length.
    #[inline]
    pub(crate) fn route(&self, from: Point, to: Point) -> Option<(Point, f32)> {
        if self.is_clear(from, to) {
            Some((to, from.distance(to)))
        } else {
            self.routes().detour(self, from, to)
        }
    }
}

impl PartialEq for Walls {
    fn eq(&self, other: &Self) -> bool {
        self.polygons == other.polygons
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
        walls.polygons.into_iter().map(|polygon| polygon.points).collect()
    }
}
