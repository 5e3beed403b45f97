//! Terrain that is given as tiles. Where players go from cell to cell it is a grid, and otherwise its solid tiles are walls.

use std::collections::{BTreeMap, BTreeSet};

use playalike_scene::grid::{Cell, Grid, MAX_SIDE};
use playalike_scene::{Point, Problem, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::Findings;
use super::table::Table;
use super::terrain::{Shapes, rectangle};
use crate::mapping::{Anchor, Field, Mapping};

/// What editors write for no tile, and people for floor.
const FLOORS: [&str; 7] = ["0", "-1", ".", "floor", "empty", "ground", "none"];
/// A type of tile is walked on if this share of the steps end on it. Fewer may have cut a corner.
const WALKED: f64 = 0.005;
const SIZE_HINT: &str = "pass the side of a tile in the states' units, as in --set tile_size=32";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tile {
    Stated { is_solid: bool },
    Named(Symbol),
}

type Steps = Vec<[Point; 2]>;

/// One map's tiles by column and row, and where those lie in the world.
struct Lattice {
    columns: usize,
    tiles: Vec<Option<Tile>>,
    origin: Point,
    side: f32,
}

fn is_whole(point: Point) -> bool {
    point.x.fract() == 0.0 && point.y.fract() == 0.0
}

impl Lattice {
    fn of(tiles: &[(Point, Tile)], is_grid: bool, tile_size: Option<f32>) -> Result<Self, String> {
        let axes = [|it: Point| it.x, |it: Point| it.y].map(|axis| {
            let mut values = Vec::from_iter(tiles.iter().map(|it| axis(it.0)));
            values.sort_by(f32::total_cmp);
            values.dedup();
            values
        });
        let gaps = axes.iter().flat_map(|values| values.windows(2).map(|pair| pair[1] - pair[0]));
        let least = gaps.reduce(f32::min).unwrap_or(1.0);
        // Whole numbers that lie closer than a tile's side count tiles. Any others are places in the world.
        let are_indices = is_grid
            || tile_size.is_some_and(|size| {
                least != size
                    && tiles.iter().all(|it| is_whole(it.0))
                    && (least < size || size < 1.0)
            });
        let (pitch, scale) = if are_indices {
            (1.0, tile_size.unwrap_or(1.0))
        } else {
            (tile_size.unwrap_or(least), 1.0)
        };
        let first = if is_grid { Point::default() } else { Point::new(axes[0][0], axes[1][0]) };
        let index = |place: f32, first: f32| {
            let exact = (place - first) / pitch;
            let is_fit = (exact - exact.round()).abs() < 0.01
                && (0.0..MAX_SIDE as f32).contains(&exact.round());
            is_fit.then_some(exact.round() as usize).ok_or_else(|| {
                format!("the tile at {place} is not among {MAX_SIDE} even rows or columns, {pitch} apart from {first} on")
            })
        };
        let (columns, rows) = (
            index(axes[0][axes[0].len() - 1], first.x)? + 1,
            index(axes[1][axes[1].len() - 1], first.y)? + 1,
        );
        let mut lattice = Self {
            columns,
            tiles: vec![None; columns * rows],
            origin: first * scale,
            side: pitch * scale,
        };
        for &(place, tile) in tiles {
            lattice.tiles[index(place.y, first.y)? * columns + index(place.x, first.x)?] =
                Some(tile);
        }
        Ok(lattice)
    }

    /// The lowest corner of a tile.
    fn corner(&self, [column, row]: [usize; 2], anchor: Anchor) -> Point {
        let shift = if anchor == Anchor::Center { 0.5 } else { 0.0 };
        self.origin + Point::new(column as f32 - shift, row as f32 - shift) * self.side
    }

    /// None beyond the map.
    fn under(&self, point: Point, anchor: Anchor) -> Option<Option<Tile>> {
        let Cell { x, y } = Cell::at(
            (point - self.corner([0, 0], anchor)) * (1.0 / self.side) - Point::new(0.499, 0.499),
        );
        let (column, row) =
            (usize::try_from(x).ok().filter(|&it| it < self.columns)?, usize::try_from(y).ok()?);
        self.tiles.get(row * self.columns + column).copied()
    }

    /// A table that lists only floor, or only walls, leaves out the other.
    fn solidity(&self, is_solid: &dyn Fn(Tile) -> bool) -> Vec<bool> {
        let is_gap_solid = self.tiles.iter().flatten().any(|&it| !is_solid(it));
        self.tiles.iter().map(|tile| tile.map_or(is_gap_solid, is_solid)).collect()
    }

    /// Each run of solid tiles in a row, together with the same runs in the rows below.
    fn rectangles(&self, solidity: &[bool], anchor: Anchor) -> Vec<Vec<Point>> {
        let (mut open, mut rectangles) = (BTreeMap::<[usize; 2], usize>::new(), Vec::new());
        for (row, cells) in solidity.chunks(self.columns).chain([&[][..]]).enumerate() {
            let (mut runs, mut column) = (BTreeMap::new(), 0);
            for run in cells.chunk_by(PartialEq::eq) {
                let span = [column, column + run.len()];
                runs.extend(run[0].then(|| (span, open.remove(&span).unwrap_or(row))));
                column = span[1];
            }
            for ([left, right], top) in std::mem::replace(&mut open, runs) {
                rectangles.push(
                    rectangle(self.corner([left, top], anchor), self.corner([right, row], anchor))
                        .into(),
                );
            }
        }
        rectangles
    }
}

/// Gives each map, which comes with its players' steps, a grid or walls for its tiles.
pub fn settle(
    maps: Vec<(&mut Shapes, &Steps)>,
    table: &Table,
    mapping: &mut Mapping,
    findings: &mut Findings,
) -> Result<(), Problem> {
    let ends = || maps.iter().flat_map(|(_, steps)| steps.iter().map(|step| step[1]));
    let tiles = || maps.iter().flat_map(|(shapes, _)| &shapes.tiles);
    if mapping.tile_size.is_some_and(|size| !size.is_normal() || size < 0.0) {
        return Err(table.fault("`tile_size` must be above zero"));
    }
    let has_flags = table.has(Field::Solid) || table.has(Field::Walkable);
    let are_cells = tiles().all(|it| is_whole(it.0) && it.0.x >= 0.0 && it.0.y >= 0.0);
    let has_neighbors =
        tiles().any(|it| it.0.x % 2.0 == 1.0 || it.0.y % 2.0 == 1.0) || tiles().count() == 1;
    let is_grid = mapping.tile_size.is_none()
        && are_cells
        && has_neighbors
        && (has_flags || ends().all(is_whole));
    let lattices =
        maps.iter().map(|(shapes, _)| Lattice::of(&shapes.tiles, is_grid, mapping.tile_size));
    let lattices: Vec<Lattice> =
        lattices.collect::<Result<_, _>>().map_err(|cause| table.fault(cause).hint(SIZE_HINT))?;
    let visits = |anchor| {
        let mut visits = FxHashMap::<Option<Option<Tile>>, usize>::default();
        for (lattice, (_, steps)) in lattices.iter().zip(&maps) {
            steps
                .iter()
                .for_each(|step| *visits.entry(lattice.under(step[1], anchor)).or_default() += 1);
        }
        visits
    };
    let (steps, is_all_solid) =
        (ends().count(), tiles().all(|it| it.1 == Tile::Stated { is_solid: true }));
    if !is_all_solid && 2 * visits(Anchor::Center).get(&None).unwrap_or(&0) > steps {
        return Err(table
            .fault("players are mostly beyond the last of these tiles")
            .hint(SIZE_HINT));
    }
    let unwalked = |anchor| {
        let (visits, names) = (
            visits(anchor),
            tiles().filter_map(|it| if let Tile::Named(name) = it.1 { Some(name) } else { None }),
        );
        let is_solid = |name: &Symbol| {
            let visits = visits.get(&Some(Some(Tile::Named(*name)))).copied().unwrap_or(0);
            visits as f64 <= WALKED * steps as f64
                && !FLOORS.iter().any(|it| it.eq_ignore_ascii_case(name.as_str()))
        };
        let names = BTreeSet::from_iter(FxHashSet::from_iter(names).into_iter().filter(is_solid));
        Vec::from_iter(names.iter().map(Symbol::to_string))
    };
    let is_solid = |names: &[String], tile| match tile {
        Tile::Stated { is_solid } => is_solid,
        Tile::Named(name) => names.iter().any(|it| it.eq_ignore_ascii_case(name.as_str())),
    };
    // Under the right anchor, more tiles are never walked on, and fewer steps end on those.
    let misfit = |&anchor: &Anchor| {
        let names = mapping.solid_tiles.clone().unwrap_or_else(|| unwalked(anchor));
        let trespasses = visits(anchor)
            .into_iter()
            .filter(|(tile, _)| tile.flatten().is_some_and(|it| is_solid(&names, it)));
        (
            std::cmp::Reverse(tiles().filter(|it| is_solid(&names, it.1)).count()),
            trespasses.map(|it| it.1).sum::<usize>(),
        )
    };
    let best = || {
        [Anchor::Corner, Anchor::Center].into_iter().min_by_key(misfit).unwrap_or(Anchor::Corner)
    };
    let anchor = if is_grid { Anchor::Center } else { mapping.box_anchor.unwrap_or_else(best) };
    if !is_grid && !maps.is_empty() {
        findings.settle("box_anchor", &mut mapping.box_anchor, || {
            Ok((anchor, "players then keep off the solid tiles".into()))
        })?;
    }
    let names = match tiles().any(|it| matches!(it.1, Tile::Named(_))) {
        true => findings.settle("solid_tiles", &mut mapping.solid_tiles, || {
            Ok((unwalked(anchor), "nobody walks on them".into()))
        })?,
        false => Vec::new(),
    };
    for ((shapes, _), lattice) in maps.into_iter().zip(lattices) {
        let solidity = lattice.solidity(&|tile| is_solid(&names, tile));
        shapes.tiles = Vec::new();
        if is_grid {
            let text =
                |row: &[bool]| String::from_iter(row.iter().map(|&it| if it { '#' } else { '.' }));
            let rows = Vec::from_iter(solidity.chunks(lattice.columns).map(text));
            shapes.grid = Some(Grid::from_rows(&rows).map_err(|error| table.fault(error))?);
        } else {
            shapes.walls.extend(lattice.rectangles(&solidity, anchor));
        }
    }
    Ok(())
}
