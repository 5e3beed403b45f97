use serde::{Deserialize, Serialize};

use crate::grid::{Cell, Grid, Heading};
use crate::{Degrees, Point, Pose, Symbol, Walls};

/// The shape of the ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Terrain {
    /// No walls: every route is a straight line.
    Open,
    /// Square cells, walked with four keys.
    Grid(Grid),
    /// Open ground with solid polygons, which routes go around.
    Walls(Walls),
}

/// What stays the same through a match: the map, and how far a player reaches.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// The map's name. A model may learn what players prefer on each map.
    pub map: Symbol,
    /// The ground.
    pub terrain: Terrain,
    /// How near a target must be to count as in range, in the game's units. A grid ignores it.
    pub reach: f32,
}

impl Level {
    /// A level on this terrain.
    pub fn new(map: Symbol, terrain: Terrain, reach: f32) -> Self {
        Self { map, terrain, reach }
    }

    /// The length of the shortest route, infinite if there is none. On a grid it counts keys.
    #[inline]
    pub fn path(&self, from: Pose, to: Point) -> f32 {
        match &self.terrain {
            Terrain::Open => from.position.distance(to),
            Terrain::Walls(walls) => {
                walls.route(from.position, to).map_or(f32::INFINITY, |(_, length)| length)
            }
            Terrain::Grid(grid) => {
                grid.keys_to(from, Cell::at(to)).map_or(f32::INFINITY, f32::from)
            }
        }
    }

    /// A length that no route is shorter than, and that costs next to nothing.
    #[doc(hidden)]
    #[inline]
    pub fn least_path(&self, from: Pose, to: Point) -> f32 {
        match &self.terrain {
            Terrain::Grid(grid) => grid.fewest_keys(from.position, to),
            _ => from.position.distance(to),
        }
    }

    /// The direction in which the shortest route starts, unless there is none or it has ended.
    #[doc(hidden)]
    pub fn route(&self, from: Pose, to: Point) -> Option<Degrees> {
        match &self.terrain {
            Terrain::Open => (from.position != to).then(|| from.position.direction(to)),
            Terrain::Walls(walls) => {
                let (bend, _) = walls.route(from.position, to).filter(|_| from.position != to)?;
                Some(from.position.direction(bend))
            }
            Terrain::Grid(grid) => grid.first_key(from, Cell::at(to)).map(Heading::degrees),
        }
    }

    /// How far one can walk in a straight line.
    pub(crate) fn clearance(&self, from: Point, direction: Degrees) -> f32 {
        let grid = match &self.terrain {
            Terrain::Open => return f32::INFINITY,
            Terrain::Walls(walls) => return walls.clearance(from, direction),
            Terrain::Grid(grid) => grid,
        };
        let heading = Heading::nearest(direction);
        let next = |cell: &Cell| Some(cell.toward(heading)).filter(|&cell| grid.is_floor(cell));
        std::iter::successors(next(&Cell::at(from)), next).count() as f32
    }

    /// The longest route that still counts as in range.
    pub fn range(&self) -> f32 {
        match self.terrain {
            Terrain::Open | Terrain::Walls(_) => self.reach,
            Terrain::Grid(_) => 0.0,
        }
    }

    /// The pose after walking so far along the shortest route, for a game without routes of its
    /// own. On a grid the distance counts keys.
    pub fn step_toward(&self, from: Pose, to: Point, mut distance: f32) -> Pose {
        if distance > 0.0 && from.position != to {
            self.walk(from, to, &mut distance)
        } else {
            from
        }
    }

    /// Walks towards `to`, and takes what it walks out of `stride`. What is left on a grid is less
    /// than a key, to be carried into the next call.
    #[doc(hidden)]
    pub fn walk(&self, mut pose: Pose, to: Point, stride: &mut f32) -> Pose {
        match &self.terrain {
            Terrain::Open => straight(pose.position, to, std::mem::take(stride)),
            Terrain::Walls(walls) => {
                let mut left = std::mem::take(stride);
                while let Some((bend, _)) = walls.route(pose.position, to) {
                    let leg = pose.position.distance(bend);
                    if bend == to || leg >= left || left - leg == left {
                        return straight(pose.position, bend, left);
                    }
                    (pose.position, left) = (bend, left - leg);
                }
                pose
            }
            Terrain::Grid(grid) => {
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
                pose
            }
        }
    }
}

fn straight(from: Point, to: Point, stride: f32) -> Pose {
    let share = (stride / from.distance(to)).min(1.0);
    Pose { position: from.lerp(to, share), facing: from.direction(to) }
}
