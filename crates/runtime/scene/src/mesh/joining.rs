//! From polygons as engines give them to triangles that meet edge to edge.
//!
//! Exporters repeat vertices, and where a mesh was baked in tiles, a vertex may lie in the middle of a neighbor's edge.

use rustc_hash::FxHashMap;

use super::bounds_grid::{BoundsGrid, bounds_of};
use super::plane::{nearest_on, share_along, turn_of};
use crate::{CompactSort, Point};

/// So many near things are looked at for one vertex or edge. Only a mesh that is all in one place has more.
const MOST_TRIED: usize = 4096;

/// Its vertices, turning left.
pub type Triangle = [u32; 3];

/// How far apart two points may be and count as one.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    pub ground: f32,
    height: f32,
}

impl Tolerance {
    /// A mesh does not tell its unit of length, so this goes by its shorter edges.
    fn of(vertices: &[Point], triangles: &[Triangle]) -> Self {
        let length =
            |[from, to]: [u32; 2]| vertices[from as usize].ground_distance(vertices[to as usize]);
        let mut lengths = Vec::from_iter(triangles.iter().flat_map(|&it| edges(it)).map(length));
        lengths.compact_sort_by(f32::total_cmp);
        let (short, farthest) = (
            lengths[lengths.len() / 4],
            vertices.iter().map(|it| it.x.abs().max(it.y.abs())).fold(0.0, f32::max),
        );
        Self { ground: f32::max(1e-4 * short, 4.0 * f32::EPSILON * farthest), height: 0.05 * short }
    }

    fn joins(self, one: Point, other: Point) -> bool {
        one.ground_distance(other) <= 4.0 * self.ground && (one.z - other.z).abs() <= self.height
    }
}

pub fn fan(polygon: &[u32]) -> impl Iterator<Item = Triangle> {
    polygon[1..].windows(2).map(|pair| [polygon[0], pair[0], pair[1]])
}

pub fn edges([a, b, c]: Triangle) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// For each edge, the triangle that has it.
pub fn owners(triangles: &[Triangle]) -> FxHashMap<[u32; 2], u32> {
    triangles.iter().zip(0..).flat_map(|(&it, index)| edges(it).map(|edge| (edge, index))).collect()
}

/// There must be a polygon that covers some ground.
pub fn joined(vertices: &[Point], polygons: &[Vec<u32>]) -> (Vec<Triangle>, Tolerance) {
    let turned_left = |[a, b, c]: Triangle| match turn_of([a, b, c].map(|it| vertices[it as usize]))
    {
        0 => None,
        1 => Some([a, b, c]),
        _ => Some([a, c, b]),
    };
    let loose = Vec::from_iter(polygons.iter().flat_map(|it| fan(it)).filter_map(turned_left));
    let tolerance = Tolerance::of(vertices, &loose);
    let grid = BoundsGrid::new(&Vec::from_iter(vertices.iter().map(|&it| [it, it])));
    let near = |bounds| grid.near(bounds, 4.0 * tolerance.ground).take(MOST_TRIED);
    let first_alike = |(&own, index): (&Point, u32)| {
        near([own, own])
            .filter(|&it| tolerance.joins(own, vertices[it as usize]))
            .fold(index, u32::min)
    };
    let firsts = Vec::from_iter(vertices.iter().zip(0..).map(first_alike));
    let welded =
        Vec::from_iter(loose.iter().filter_map(|it| turned_left(it.map(|it| firsts[it as usize]))));
    let (owners, mut waiting, mut triangles) = (owners(&welded), welded.clone(), Vec::new());
    let mut splits_left = 4 * waiting.len();
    let vertex_within = |[from, to]: [u32; 2]| {
        let ends @ [start, end] = [from, to].map(|it| vertices[it as usize]);
        near(bounds_of(&ends)).find(|&index| {
            let point = vertices[index as usize];
            firsts[index as usize] == index
                && ![from, to].contains(&index)
                && (0.0..1.0).contains(&share_along(start, end, point))
                && tolerance.joins(point, nearest_on(start, end, point))
        })
    };
    while let Some(triangle) = waiting.pop() {
        let split = (0..3).find_map(|first| {
            let [from, to, apex] = [0, 1, 2].map(|it| triangle[(first + it) % 3]);
            let is_open = splits_left > 0 && !owners.contains_key(&[to, from]);
            let middle = is_open.then(|| vertex_within([from, to]))?.filter(|&it| it != apex)?;
            Some([[from, middle, apex], [middle, to, apex]])
        });
        match split {
            Some(halves) => {
                waiting.extend(halves);
                splits_left -= 1;
            }
            None => triangles.push(triangle),
        }
    }
    (if triangles.is_empty() { loose } else { triangles }, tolerance)
}
