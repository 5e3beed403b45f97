//! A mesh's triangles, and which of them a point belongs to.

use super::bounds_grid::{BoundsGrid, bounds_of};
use super::joining::{Triangle, edges, joined, owners};
use super::plane::{nearest_on, side};
use super::{Doors, Shape};
use crate::Point;

/// A point belongs to the floor below it rather than to one above, since a character's origin may be at its middle, and it jumps.
const WEIGHT_OF_A_FLOOR_BELOW: f32 = 0.5;
const WEIGHT_OF_A_FLOOR_ABOVE: f32 = 2.0;

#[derive(Debug)]
pub struct Floor {
    pub vertices: Vec<Point>,
    pub faces: Vec<Face>,
    /// On the ground, so much is rounding.
    pub tolerance: f32,
    pub extent: f32,
    grid: BoundsGrid,
}

#[derive(Debug)]
pub struct Face {
    pub triangle: Triangle,
    /// Beyond the edge that starts at each vertex.
    pub neighbors: [Option<u32>; 3],
    /// Those whose lines cross it.
    pub doors: Vec<u32>,
}

/// A point on the floor.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub point: Point,
    pub triangle: u32,
}

impl Floor {
    pub fn new(shape: &Shape) -> Self {
        let (triangles, tolerance) = joined(&shape.vertices, &shape.polygons);
        let (owners, vertices) = (owners(&triangles), shape.vertices.clone());
        let bounds = Vec::from_iter(
            triangles.iter().map(|it| bounds_of(&it.map(|it| vertices[it as usize]))),
        );
        let face = |triangle| {
            let neighbors = edges(triangle).map(|[from, to]| owners.get(&[to, from]).copied());
            Face { triangle, neighbors, doors: Vec::new() }
        };
        let [low, high] = bounds_of(bounds.as_flattened());
        let mut floor = Self {
            vertices,
            faces: triangles.into_iter().map(face).collect(),
            tolerance: tolerance.ground,
            extent: f32::max(high.x - low.x, high.y - low.y),
            grid: BoundsGrid::new(&bounds),
        };
        for (door, index) in shape.doors.iter().zip(0..) {
            let (middle, mut crossed) = (floor.locate(door.from.lerp(door.to, 0.5)), Vec::new());
            let none = Doors { all: &shape.doors, scene: None, target: None };
            // Past its ends too, as far as it blocks.
            for end in [-0.1, 1.1].map(|share| door.from.lerp(door.to, share)) {
                floor.trace_through(middle, end, none, &mut |triangle| crossed.push(triangle));
            }
            crossed.into_iter().for_each(|it| floor.faces[it as usize].doors.push(index));
        }
        floor
    }

    #[inline]
    pub fn corners_of(&self, triangle: u32) -> [Point; 3] {
        self.faces[triangle as usize].triangle.map(|it| self.vertices[it as usize])
    }

    /// The point of a triangle that is nearest on the ground.
    pub fn nearest_in(&self, triangle: u32, point: Point) -> Point {
        let [a, b, c] = self.corners_of(triangle);
        let weights = [side(b, c, point), side(c, a, point), side(a, b, point)];
        let area: f64 = weights.iter().sum();
        if area > 0.0 && weights.iter().all(|&it| it >= 0.0) {
            let height: f64 =
                weights.iter().zip([a, b, c]).map(|(weight, it)| weight * f64::from(it.z)).sum();
            return Point { z: (height / area) as f32, ..point };
        }
        let nearer = |one: Point, other: Point| {
            if other.ground_distance(point) < one.ground_distance(point) { other } else { one }
        };
        nearer(nearer(nearest_on(a, b, point), nearest_on(b, c, point)), nearest_on(c, a, point))
    }

    pub fn locate(&self, point: Point) -> Spot {
        self.locate_among(point, self.extent, &|_| true)
    }

    /// If none of the triangles that are allowed lies so near on the ground, the spot may be anywhere.
    pub fn locate_among(
        &self,
        point: Point,
        within: f32,
        is_allowed: &dyn Fn(u32) -> bool,
    ) -> Spot {
        let (mut best, mut radius) =
            ((f32::INFINITY, Spot { point: self.corners_of(0)[0], triangle: 0 }), 0.0);
        loop {
            for triangle in self.grid.near([point, point], radius).filter(|&it| is_allowed(it)) {
                let nearest = self.nearest_in(triangle, point);
                let rise = point.z - nearest.z;
                let height = rise
                    * if rise > 0.0 { WEIGHT_OF_A_FLOOR_BELOW } else { WEIGHT_OF_A_FLOOR_ABOVE };
                let distance =
                    Point { z: height, ..point }.distance(Point::new(nearest.x, nearest.y));
                if distance < best.0 {
                    best = (distance, Spot { point: nearest, triangle });
                }
            }
            if best.0 <= radius || radius > within {
                return best.1;
            }
            radius = best.0.min(2.0 * radius + self.grid.side());
        }
    }

    /// For each triangle, a number that it shares with all that edges or these pairs join it to.
    pub fn islands(&self, pairs: impl Iterator<Item = [u32; 2]>) -> Vec<u32> {
        let edges =
            self.faces.iter().zip(0..).flat_map(|(face, own)| {
                face.neighbors.into_iter().flatten().map(move |it| [own, it])
            });
        components(self.faces.len(), &mut edges.chain(pairs))
    }

    /// For the three vertices of each triangle, a number for the corner there, if routes can bend at it: the floor goes more than
    /// half around it, but not all the way. Floors that only touch at a vertex each have their own.
    pub fn corners(&self) -> Vec<Option<u32>> {
        let places =
            || self.faces.iter().flat_map(|face| (0..3).map(move |it| (face, it))).zip(0u32..);
        let mut across = places().filter_map(|((face, own), place)| {
            let neighbor = face.neighbors[own]?;
            let theirs = self.faces[neighbor as usize]
                .triangle
                .iter()
                .position(|&it| it == face.triangle[own])?;
            Some([place, 3 * neighbor + theirs as u32])
        });
        let fans = components(3 * self.faces.len(), &mut across);
        let mut around = vec![(0.0, false); fans.len()];
        for (((face, first), _), &fan) in places().zip(&fans) {
            let [own, next, last] =
                [0, 1, 2].map(|it| self.vertices[face.triangle[(first + it) % 3] as usize]);
            around[fan as usize].0 += own.direction(last).turn_from(own.direction(next)).0.abs();
            around[fan as usize].1 |= face.neighbors[first].is_none();
        }
        fans.into_iter()
            .map(|fan| matches!(around[fan as usize], (180.001.., true)).then_some(fan))
            .collect()
    }
}

/// For each of so many things, one of all those that the pairs join it to (union-find).
fn components(count: usize, pairs: &mut dyn Iterator<Item = [u32; 2]>) -> Vec<u32> {
    fn root(parents: &mut [u32], mut own: u32) -> u32 {
        while parents[own as usize] != own {
            parents[own as usize] = parents[parents[own as usize] as usize];
            own = parents[own as usize];
        }
        own
    }
    let mut parents = Vec::from_iter(0..count as u32);
    for pair in pairs {
        let [one, other] = pair.map(|it| root(&mut parents, it));
        parents[one as usize] = other;
    }
    (0..count as u32).map(|it| root(&mut parents, it)).collect()
}
