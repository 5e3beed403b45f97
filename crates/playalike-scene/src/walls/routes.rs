//! Shortest routes around walls, by way of the corners that can see one another.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Polygon, Walls, side};
use crate::Point;

/// How far a route keeps from a corner, as a share of the walls' extent.
const BERTH: f32 = 1e-3;

#[derive(Clone, Debug)]
pub struct Routes {
    /// Tells these routes from any others in the process.
    serial: u64,
    corners: Vec<Corner>,
    /// From each corner to each.
    lengths: Vec<f32>,
}

#[derive(Clone, Copy, Debug)]
struct Corner {
    tip: Point,
    neighbors: [Point; 2],
    /// Where a route passes it.
    bend: Point,
}

/// The routes from one place to every corner. An agent asks for many from where it stands, so each
/// thread keeps its last.
#[derive(Default)]
struct Fan {
    origin: Option<(u64, Point)>,
    /// For each corner: the route's length, and its first bend.
    ways: Vec<(f32, Point)>,
    /// Scratch: the corners by which a route might end, each with the whole length.
    exits: Vec<(f32, usize)>,
}

impl Polygon {
    fn corners(&self, berth: f32) -> impl Iterator<Item = Corner> {
        let count = self.points.len();
        (0..count).map(move |index| {
            let tip = self.points[index];
            let neighbors = [count - 1, 1].map(|step| self.points[(index + step) % count]);
            let [first, second] = neighbors.map(|neighbor| neighbor.unit_toward(tip));
            let outward = Point::new(first.x + second.x, first.y + second.y);
            Corner { tip, neighbors, bend: tip.moved(Point::default().unit_toward(outward), berth) }
        })
    }
}

impl Corner {
    /// Whether a line from here would graze the corner, as any that bends around it does.
    fn is_tangent(&self, from: Point) -> bool {
        let [first, second] = self.neighbors.map(|neighbor| side(from, self.tip, neighbor));
        first * second >= 0.0 && from != self.bend
    }
}

impl Routes {
    pub fn new(walls: &Walls) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let bounds = walls.polygons.iter().flat_map(|polygon| [polygon.low, polygon.high]);
        let all = Polygon::new(bounds.collect());
        let berth = BERTH * all.low.distance(all.high);
        let corners = walls.polygons.iter().flat_map(|polygon| polygon.corners(berth));
        // That of a hollow corner lies inside its own polygon.
        let corners: Vec<Corner> = corners
            .filter(|corner| corner.bend != corner.tip && !walls.is_solid(corner.bend))
            .collect();
        let direct = |from: Point, to: Point| {
            if walls.is_clear(from, to) { from.distance(to) } else { f32::INFINITY }
        };
        let mut lengths: Vec<f32> = corners
            .iter()
            .flat_map(|from| corners.iter().map(|to| direct(from.bend, to.bend)))
            .collect();
        let count = corners.len();
        for middle in 0..count {
            let onward = lengths[middle * count..][..count].to_vec();
            for row in lengths.chunks_mut(count) {
                let there = row[middle];
                row.iter_mut().zip(&onward).for_each(|(best, rest)| *best = best.min(there + rest));
            }
        }
        Self { serial: MADE.fetch_add(1, Ordering::Relaxed), corners, lengths }
    }

    /// The first bend and the length of the shortest route that has a bend.
    pub fn detour(&self, walls: &Walls, from: Point, to: Point) -> Option<(Point, f32)> {
        thread_local!(static LAST: RefCell<Fan> = RefCell::default());
        let (from, to) = (Point::new(from.x, from.y), Point::new(to.x, to.y));
        LAST.with_borrow_mut(|Fan { origin, ways, exits }| {
            if origin.replace((self.serial, from)) != Some((self.serial, from)) {
                self.fan_out(walls, from, ways);
            }
            exits.clear();
            exits.extend(
                self.grazed_from(walls, to)
                    .map(|(index, bend)| (ways[index].0 + bend.distance(to), index)),
            );
            // Sight is the dear test, and one of the shortest nearly always passes it.
            loop {
                let shortest = (0..exits.len())
                    .min_by(|&one, &other| exits[one].0.total_cmp(&exits[other].0))?;
                let (length, index) =
                    Some(exits.swap_remove(shortest)).filter(|(length, _)| length.is_finite())?;
                if walls.is_clear(to, self.corners[index].bend) {
                    return Some((ways[index].1, length));
                }
            }
        })
    }

    /// The corners at which a route from this place could first bend, if it can see them.
    fn grazed_from(&self, walls: &Walls, place: Point) -> impl Iterator<Item = (usize, Point)> {
        let is_inside = walls.is_solid(place);
        let grazed = self
            .corners
            .iter()
            .enumerate()
            .filter(move |(_, corner)| is_inside || corner.is_tangent(place));
        grazed.map(|(index, corner)| (index, corner.bend))
    }

    fn fan_out(&self, walls: &Walls, from: Point, ways: &mut Vec<(f32, Point)>) {
        ways.clear();
        ways.resize(self.corners.len(), (f32::INFINITY, from));
        for (index, bend) in
            self.grazed_from(walls, from).filter(|&(_, bend)| walls.is_clear(from, bend))
        {
            let (leg, onward) = (from.distance(bend), &self.lengths[index * self.corners.len()..]);
            for (way, rest) in
                ways.iter_mut().zip(onward).filter(|(way, rest)| leg + **rest < way.0)
            {
                *way = (leg + rest, bend);
            }
        }
    }
}
