//! A picture of each imported map, in which a wrong axis, scale or angle shows at a glance.

use std::collections::BTreeMap;
use std::fmt::Write;

use askama::Template;
use playalike_scene::grid::Cell;
use playalike_scene::recording::{Playback, Recording, Tick};
use playalike_scene::{Degrees, Point, Problem, Seconds, Symbol, Terrain};

use crate::page::rendered;

pub const TITLE: &str = "Do these maps look right?";

const MOST_MAPS: usize = 12;
/// More on one map would be a tangle.
const MOST_PATHS: usize = 4;
const LONGEST: Seconds = Seconds(90.0);
const MOST_POSES: usize = 1000;
const FACINGS_OF_A_PATH: usize = 40;
const MOST_MARKS: usize = 300;
/// With more shapes, only the terrain around the paths is drawn.
const MOST_SHAPES: usize = 3000;
/// Of a picture's longer side, in its own units.
const SIDE: f32 = 1000.0;

#[derive(Default)]
pub struct Preview {
    maps: BTreeMap<Symbol, Map>,
    has_more_maps: bool,
}

#[derive(Default)]
struct Map {
    terrain: Option<Terrain>,
    /// Each point, with the facing there if the recording has any.
    paths: Vec<Vec<(Point, Option<Degrees>)>>,
    /// From the actor to the target.
    actions: Vec<(Symbol, [Point; 2])>,
    others: Vec<(Symbol, Point)>,
}

#[derive(Template)]
#[template(path = "preview.html")]
struct Page {
    pictures: Vec<Picture>,
    has_more_maps: bool,
}

/// Its strings are the data of SVG paths.
struct Picture {
    name: Symbol,
    size: Point,
    /// The corners, in the game's units.
    bounds: [Point; 2],
    has_terrain: bool,
    /// Whether the shapes are floors, and not walls.
    is_mesh: bool,
    walls: String,
    /// Each with its facings.
    paths: Vec<[String; 2]>,
    actions: Vec<(Symbol, [Point; 2])>,
    others: Vec<(Symbol, Point)>,
}

impl Preview {
    pub fn add(&mut self, recording: &Recording) {
        let name = recording.header.map;
        if self.maps.len() == MOST_MAPS && !self.maps.contains_key(&name) {
            self.has_more_maps = true;
            return;
        }
        let map = self
            .maps
            .entry(name)
            .or_insert_with(|| Map { terrain: recording.header.terrain.clone(), ..Map::default() });
        if map.paths.len() < MOST_PATHS {
            map.follow(recording);
        }
    }

    pub fn html(&self) -> Result<String, Problem> {
        let pictures = self.maps.iter().map(|(&name, map)| map.picture(name)).collect();
        rendered(&Page { pictures, has_more_maps: self.has_more_maps })
    }
}

impl Map {
    fn follow(&mut self, recording: &Recording) {
        let players = Vec::from_iter(
            recording.header.players.iter().take(MOST_PATHS - self.paths.len()).map(|it| it.entity),
        );
        let is_met = |tick: &Tick| tick.set.iter().any(|it| players.contains(&it.id));
        let first = recording.ticks.iter().position(is_met).unwrap_or(0);
        let count = recording.ticks[first..]
            .partition_point(|tick| tick.time - recording.ticks[first].time <= LONGEST);
        let (mut playback, mut paths, mut has_facing) =
            (Playback::new(&recording.ticks), vec![Vec::new(); players.len()], false);
        for (index, tick) in recording.ticks.iter().enumerate().skip(first).take(count) {
            let scene = playback.settle(index);
            if index == first && self.others.is_empty() {
                let others = scene.entities().filter(|it| !recording.is_player(it.id()));
                self.others.extend(others.take(MOST_MARKS).map(|it| (it.kind(), it.pose.position)));
            }
            has_facing |= tick.set.iter().any(|it| it.facing.is_some() && players.contains(&it.id));
            for (path, &player) in
                paths.iter_mut().zip(&players).filter(|_| index % count.div_ceil(MOST_POSES) == 0)
            {
                path.extend(scene.get(player).map(|it| it.pose));
            }
            let place = |id| scene.get(id).map(|it| it.pose.position);
            let own = tick.actions.iter().filter(|it| players.contains(&it.actor));
            let lines = own.filter_map(|it| {
                Some((
                    it.verb,
                    [place(it.actor)?, it.target.and_then(place).or(it.point).or(place(it.actor))?],
                ))
            });
            self.actions.extend(lines.take(MOST_MARKS - self.actions.len()));
        }
        for mut path in paths {
            path.dedup_by_key(|pose| pose.position);
            self.paths.push(
                path.iter().map(|it| (it.position, has_facing.then_some(it.facing))).collect(),
            );
        }
    }

    /// The terrain as polygons. A run of solid cells is one.
    fn shapes(&self) -> Vec<Vec<Point>> {
        let grid = match &self.terrain {
            Some(Terrain::Walls(walls)) => return walls.polygons().map(Vec::from).collect(),
            Some(Terrain::Mesh(mesh)) => return mesh.polygons().collect(),
            Some(Terrain::Grid(grid)) => grid,
            _ => return Vec::new(),
        };
        let ((columns, rows), mut shapes) = (grid.size(), Vec::new());
        for y in 0..rows as i32 {
            let cells = Vec::from_iter((0..columns as i32).map(|x| Cell { x, y }));
            for run in cells
                .chunk_by(|&one, &next| grid.is_floor(one) == grid.is_floor(next))
                .filter(|run| !grid.is_floor(run[0]))
            {
                let (low, length) = (run[0].center() - Point::new(0.5, 0.5), run.len() as f32);
                shapes.push(
                    [(0.0, 0.0), (length, 0.0), (length, 1.0), (0.0, 1.0)]
                        .map(|(x, y)| low + Point::new(x, y))
                        .into(),
                );
            }
        }
        shapes
    }

    fn picture(&self, name: Symbol) -> Picture {
        let (mut shapes, walked) = (self.shapes(), || self.paths.iter().flatten().map(|it| it.0));
        let is_whole = shapes.len() <= MOST_SHAPES;
        let around = shapes
            .iter()
            .flatten()
            .copied()
            .chain(self.others.iter().map(|it| it.1))
            .filter(|_| is_whole);
        let [low, high] = bounds(walked().chain(around));
        let extent = f32::max(high.x - low.x, high.y - low.y).max(1e-3);
        let [low, high] =
            [low - Point::new(extent, extent) * 0.04, high + Point::new(extent, extent) * 0.04];
        shapes.retain(|shape| {
            let [least, most] = bounds(shape.iter().copied());
            least.x < high.x && least.y < high.y && most.x > low.x && most.y > low.y
        });
        let placed = |point: Point| {
            let Point { x, y, .. } = (point - low) * (SIDE / (1.08 * extent));
            Point::new((10.0 * x).round() / 10.0, (10.0 * y).round() / 10.0)
        };
        let line = |text: &mut String, points: &mut dyn Iterator<Item = Point>| {
            points.enumerate().for_each(|(index, Point { x, y, .. })| {
                _ = write!(text, "{}{x} {y}", if index == 0 { 'M' } else { 'L' })
            });
        };
        let mut walls = String::new();
        for shape in shapes.iter().take(20 * MOST_SHAPES) {
            line(&mut walls, &mut shape.iter().copied().map(placed));
            walls.push('Z');
        }
        let path = |poses: &Vec<(Point, Option<Degrees>)>| {
            let [mut way, mut facings] = [String::new(), String::new()];
            line(&mut way, &mut poses.iter().map(|it| placed(it.0)));
            for &(point, facing) in poses.iter().step_by(poses.len() / FACINGS_OF_A_PATH + 1) {
                let Some((y, x)) = facing.map(|it| libm::sincosf(it.0.to_radians())) else {
                    continue;
                };
                line(
                    &mut facings,
                    &mut [point, point + Point::new(x, y) * (0.025 * extent)]
                        .into_iter()
                        .map(placed),
                );
            }
            [way, facings]
        };
        Picture {
            name,
            is_mesh: matches!(self.terrain, Some(Terrain::Mesh(_))),
            size: placed(high),
            bounds: [low, high],
            has_terrain: self.terrain.is_some(),
            walls,
            paths: self.paths.iter().map(path).collect(),
            actions: self.actions.iter().map(|&(verb, ends)| (verb, ends.map(placed))).collect(),
            others: self.others.iter().map(|&(kind, point)| (kind, placed(point))).collect(),
        }
    }
}

fn bounds(points: impl Iterator<Item = Point>) -> [Point; 2] {
    let widen = |[low, high]: [Point; 2], [it, _]: [Point; 2]| {
        [
            Point::new(low.x.min(it.x), low.y.min(it.y)),
            Point::new(high.x.max(it.x), high.y.max(it.y)),
        ]
    };
    points.map(|it| [it; 2]).reduce(widen).unwrap_or_default()
}
