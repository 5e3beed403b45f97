//! Solid polygons, and whether a point or a line meets them.

use std::cell::Cell;
use std::sync::OnceLock;

use super::bounds::Bounds;
use super::edge_grid::EdgeGrid;
use crate::{Point, set_bits};

/// With more points, edges are looked up in a grid, and routes are searched for instead of tabulated.
pub const FEW_POINTS: usize = 512;

#[derive(Clone, Debug, PartialEq)]
pub struct Polygon {
    pub points: Vec<Point>,
    pub low: Point,
    pub high: Point,
}

/// Positive if `point` lies to the left of the line from `from` to `to`.
#[inline]
pub fn side(from: Point, to: Point, point: Point) -> f32 {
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
    pub fn new(points: Vec<Point>) -> Self {
        let bound = |pick: fn(f32, f32) -> f32| {
            let both = |a: Point, b: &Point| Point::new(pick(a.x, b.x), pick(a.y, b.y));
            points.iter().fold(points[0], both)
        };
        Self { low: bound(f32::min), high: bound(f32::max), points }
    }

    pub fn edges(&self) -> impl Iterator<Item = [Point; 2]> {
        let mut last = self.points[self.points.len() - 1];
        self.points.iter().map(move |&point| [std::mem::replace(&mut last, point), point])
    }

    pub fn contains(&self, point: Point) -> bool {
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

#[derive(Clone, Debug)]
pub struct Polygons {
    pub all: Vec<Polygon>,
    bounds: Vec<Bounds>,
    /// Only for many points, and only once it is needed.
    edges: OnceLock<EdgeGrid>,
    pub points: usize,
    /// The lowest and the highest corner of them all.
    extent: [Point; 2],
}

impl Polygons {
    pub fn new(polygons: impl Iterator<Item = Vec<Point>>) -> Self {
        let all = Vec::from_iter(polygons.map(Polygon::new));
        let bounds = |group: &[Polygon]| Bounds::new(group.iter().map(|it| [it.low, it.high]));
        let corners = Vec::from_iter(all.iter().flat_map(|it| [it.low, it.high]));
        let whole = (!corners.is_empty()).then(|| Polygon::new(corners));
        let extent = whole.map(|it| [it.low, it.high]).unwrap_or_default();
        let (bounds, edges) =
            (all.chunks(Bounds::MOST_POLYGONS).map(bounds).collect(), OnceLock::new());
        Self { bounds, edges, points: all.iter().map(|it| it.points.len()).sum(), all, extent }
    }

    fn edges(&self) -> &EdgeGrid {
        self.edges.get_or_init(|| {
            let numbered = (0..)
                .zip(&self.all)
                .flat_map(|(index, it)| it.edges().map(move |edge| (index, edge)));
            EdgeGrid::new(&Vec::from_iter(numbered), self.extent)
        })
    }

    /// A distance from a point beyond which there is no wall.
    pub fn beyond(&self, from: Point) -> f32 {
        let [low, high] = self.extent;
        from.distance(low) + 2.0 * low.distance(high)
    }

    /// How far along a line, as a share, it first meets an edge.
    pub fn first_crossing(&self, from: Point, to: Point) -> Option<f32> {
        let first = Cell::new(f32::INFINITY);
        let meet = |edge| {
            crossing(from, to, edge).into_iter().for_each(|it| first.set(it.min(first.get())))
        };
        if self.points > FEW_POINTS {
            self.edges().any_near(from, to, |&(_, edge)| {
                meet(edge);
                false
            });
        } else {
            self.any_near(from, to, |polygon| {
                polygon.edges().for_each(meet);
                false
            });
        }
        Some(first.get()).filter(|share| share.is_finite())
    }

    /// The lowest and the highest corner of each.
    pub fn extremes(&self) -> impl Iterator<Item = Point> {
        self.all.iter().flat_map(|polygon| [polygon.low, polygon.high])
    }

    /// Whether this holds of any polygon that is near the line between the two points.
    #[inline(always)]
    fn any_near(&self, from: Point, to: Point, mut holds: impl FnMut(&Polygon) -> bool) -> bool {
        for (group, bounds) in self.bounds.iter().enumerate() {
            let polygons = &self.all[group * Bounds::MOST_POLYGONS..];
            if set_bits(bounds.near(from, to)).any(|index| holds(&polygons[index])) {
                return true;
            }
        }
        false
    }

    pub fn is_solid(&self, point: Point) -> bool {
        self.any_near(point, point, |polygon| polygon.contains(point))
    }

    /// Whether a straight line joins the two. A polygon that holds either does not block it, so a
    /// lever in a wall can be reached.
    #[inline]
    pub fn is_clear(&self, from: Point, to: Point) -> bool {
        if self.points > FEW_POINTS {
            return self.is_clear_but(from, to, &|it| it.contains(from) || it.contains(to));
        }
        !self.any_near(from, to, |polygon| {
            polygon.is_crossed(from, to) && !polygon.contains(from) && !polygon.contains(to)
        })
    }

    /// A bit for each of up to 64 points, which is clear only if the line to it is. Each edge is
    /// tested against them all, in a loop that vector instructions can take.
    pub fn may_hide(&self, from: Point, points: impl Iterator<Item = Point>) -> u64 {
        const MOST: usize = u64::BITS as usize;
        if self.points > FEW_POINTS {
            return u64::MAX;
        }
        let ([mut xs, mut ys], mut count) = ([[0.0; MOST]; 2], 0usize);
        let (mut low, mut high) = (from, from);
        for (point, (x, y)) in points.zip(xs.iter_mut().zip(&mut ys)) {
            (*x, *y, count) = (point.x, point.y, count + 1);
            low = Point::new(low.x.min(point.x), low.y.min(point.y));
            high = Point::new(high.x.max(point.x), high.y.max(point.y));
        }
        let mut hidden = [0u32; MOST];
        self.any_near(low, high, |polygon| {
            // A line that goes in and out again crosses edges of either hand, so one hand will do.
            for [start, end] in
                polygon.edges().filter(|&[start, end]| side(start, end, from) >= 0.0)
            {
                let lanes = hidden[..count.next_multiple_of(8)].iter_mut().zip(&xs).zip(&ys);
                for ((is_hidden, &x), &y) in lanes {
                    let to = Point::new(x, y);
                    let is_between = (side(from, to, start) > 0.0) != (side(from, to, end) > 0.0);
                    *is_hidden |= u32::from(is_between & (side(start, end, to) <= 0.0));
                }
            }
            false
        });
        hidden[..count].iter().rfold(0, |bits, &is_hidden| bits << 1 | u64::from(is_hidden))
    }

    /// Among many points: whether the line crosses no polygon but those that `may_cross`.
    pub fn is_clear_but(
        &self,
        from: Point,
        to: Point,
        may_cross: &dyn Fn(&Polygon) -> bool,
    ) -> bool {
        !self.edges().any_near(from, to, |&(polygon, edge)| {
            crossing(from, to, edge).is_some() && !may_cross(&self.all[polygon as usize])
        })
    }
}
