//! Whether terrain was read rightly: players do not walk through it.

use playalike_scene::grid::Cell;
use playalike_scene::{Link, Point, Terrain};

use super::log::Log;
use super::medians::longest_step;

/// So many stand for all of one map.
const MOST_STEPS: usize = 20_000;

/// The players' moves from one sample to the next, without jumps.
pub fn steps<'a>(logs: impl Iterator<Item = &'a Log>) -> Vec<[Point; 2]> {
    let mut steps = Vec::new();
    for track in logs.flat_map(|log| log.players.iter().map(|id| &log.tracks[id])) {
        let (longest, points) = (longest_step(track), track.iter().filter_map(|it| it.position));
        let all = points.clone().zip(points.skip(1)).map(<[Point; 2]>::from);
        steps.extend(all.filter(|[from, to]| {
            (from.x, from.y) != (to.x, to.y) && from.distance(*to) <= longest
        }));
    }
    let stride = steps.len().div_ceil(MOST_STEPS).max(1);
    steps.into_iter().step_by(stride).collect()
}

/// How many of the steps go through something solid.
pub fn trespasses(terrain: &Terrain, steps: &[[Point; 2]]) -> usize {
    let walked = steps.iter().map(|it| it[1].ground_distance(steps[0][0])).fold(0.0, f32::max);
    let is_blocked = |&&[from, to]: &&[Point; 2]| match terrain {
        Terrain::Grid(grid) => {
            let ((columns, rows), cell) = (grid.size(), Cell::at(to));
            let is_on_it =
                (0..columns as i32).contains(&cell.x) && (0..rows as i32).contains(&cell.y);
            is_on_it && !grid.is_floor(cell)
        }
        // A step that cuts a corner, or slides along a wall, is clear a little to one side.
        Terrain::Walls(walls) => [0.0, 0.5, -0.5].into_iter().all(|share| {
            let [from, to] =
                [from, to].map(|end| end + Point::new(from.y - to.y, to.x - from.x) * share);
            walls.is_solid(to) || !walls.is_clear(from, to)
        }),
        // A mesh keeps a body's radius from the walls, and lies a little above the ground. Links leave it.
        Terrain::Mesh(mesh) => {
            let (floor, slack) = (mesh.floor_at(to), f32::min(0.03 * mesh.extent(), 0.1 * walked));
            let is_at = |&Link { from: start, to: end, .. }: &Link| {
                let around = to.ground_distance(start) + to.ground_distance(end);
                let length = start.ground_distance(end);
                around < f32::hypot(length, 2.0 * slack) && to.z > start.z.min(end.z) - slack
            };
            (floor.ground_distance(to) > slack || floor.z - to.z > slack)
                && !mesh.links().iter().any(is_at)
        }
        _ => false,
    };
    steps.iter().filter(is_blocked).count()
}
