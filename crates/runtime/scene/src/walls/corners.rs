//! The corners at which a shortest route can bend.

use super::polygons::{FEW_POINTS, Polygon, Polygons, side};
use crate::Point;

/// How far a route keeps from a corner, as a share of the walls' extent. Many walls leave less room.
const BERTH: f32 = 1e-3;

#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub tip: Point,
    pub neighbors: [Point; 2],
    /// Where a route passes it.
    pub bend: Point,
}

impl Corner {
    /// Whether a line from here would graze it, as any that bends around it does.
    #[inline]
    pub fn is_grazed_from(&self, from: Point) -> bool {
        side(from, self.tip, self.neighbors[0]) * side(from, self.tip, self.neighbors[1]) >= 0.0
    }
}

pub fn corners(walls: &Polygons) -> Vec<Corner> {
    let all =
        Some(Vec::from_iter(walls.extremes())).filter(|all| !all.is_empty()).map(Polygon::new);
    let room = FEW_POINTS as f32 / walls.points.max(FEW_POINTS) as f32;
    let berth = all.map_or(0.0, |all| BERTH * room * all.low.distance(all.high));
    let corners = walls.all.iter().flat_map(|polygon| polygon.corners(berth));
    // That of a hollow corner lies inside its own polygon.
    corners.filter(|corner| corner.bend != corner.tip && !walls.is_solid(corner.bend)).collect()
}

impl Polygon {
    fn corners(&self, berth: f32) -> impl Iterator<Item = Corner> {
        let count = self.points.len();
        (0..count).map(move |index| {
            let tip = self.points[index];
            let neighbors = [count - 1, 1].map(|step| self.points[(index + step) % count]);
            let [first, second] = neighbors.map(|neighbor| neighbor.unit_toward(tip));
            let outward = Point::default().unit_toward(first + second);
            Corner { tip, neighbors, bend: tip + outward * berth }
        })
    }
}
