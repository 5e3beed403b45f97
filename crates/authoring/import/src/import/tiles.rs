//! Terrain that is given as tiles. Where players go from cell to cell it is a grid, and otherwise its solid tiles are walls.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use playalike_scene::grid::{Cell, Grid, MAX_SIDE};
use playalike_scene::{Point, Problem, Symbol};
use rustc_hash::FxHashMap;

use super::findings::Findings;
use super::table::Table;
use super::terrain::{Shapes, rectangle};
use crate::formats::tile_map;
use crate::mapping::{Anchor, Field, Mapping};

/// What editors write for no tile, and people for floor.
const FLOORS: [&str; 7] = ["0", "-1", ".", "floor", "empty", "ground", "none"];
/// A type of tile is walked on if this share of the steps end on it. Fewer may have cut a corner.
const WALKED: f64 = 0.005;
const SIZE_HINT: &str = "give a tile's side and where the tiles begin, in the states' units, as in --set tile_size=32 --set tile_origin=[-160,0]";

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
    fn under(&self, point: Point, anchor: Anchor, flips: bool) -> Option<Option<Tile>> {
        let Cell { x, y } = Cell::at(
            (point - self.corner([0, 0], anchor)) * (1.0 / self.side) - Point::new(0.499, 0.499),
        );
        let (column, row) =
            (usize::try_from(x).ok().filter(|&it| it < self.columns)?, usize::try_from(y).ok()?);
        let row = if flips { (self.tiles.len() / self.columns).checked_sub(row + 1)? } else { row };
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

fn is_floor(name: &str) -> bool {
    FLOORS.iter().any(|it| it.eq_ignore_ascii_case(name))
}

fn is_solid(names: &[String], tile: Tile) -> bool {
    match tile {
        Tile::Stated { is_solid } => is_solid,
        Tile::Named(name) => names.iter().any(|it| it.eq_ignore_ascii_case(name.as_str())),
    }
}

/// One way to lay the tiles under the players' steps.
struct Reading {
    anchor: Anchor,
    flips: bool,
    solid_names: Vec<String>,
    is_beyond: bool,
    /// In the right way, more tiles are never walked on, and fewer steps end on those.
    misfit: (Reverse<usize>, usize),
}

impl Reading {
    fn of(
        walks: &[(&Lattice, &Steps)],
        (anchor, flips): (Anchor, bool),
        given: Option<&[String]>,
    ) -> Self {
        let (mut visits, mut counts) =
            (FxHashMap::<_, usize>::default(), FxHashMap::<_, usize>::default());
        for (lattice, steps) in walks {
            steps.iter().for_each(|step| {
                *visits.entry(lattice.under(step[1], anchor, flips)).or_default() += 1
            });
            lattice.tiles.iter().flatten().for_each(|&tile| *counts.entry(tile).or_default() += 1);
        }
        let (steps, visits_of) =
            (visits.values().sum::<usize>(), |tile| visits.get(&tile).copied().unwrap_or(0));
        let unwalked =
            counts.keys().filter(|&&it| visits_of(Some(Some(it))) as f64 <= WALKED * steps as f64);
        let unwalked = unwalked.filter_map(|it| {
            if let Tile::Named(name) = it { Some(name.to_string()) } else { None }
        });
        let solid_names = given.map_or_else(
            || BTreeSet::from_iter(unwalked.filter(|it| !is_floor(it))).into_iter().collect(),
            Vec::from,
        );
        let solid = || counts.iter().filter(|it| is_solid(&solid_names, *it.0));
        let misfit = (
            Reverse(solid().map(|it| it.1).sum()),
            solid().map(|it| visits_of(Some(Some(*it.0)))).sum(),
        );
        Self { anchor, flips, solid_names, is_beyond: 2 * visits_of(None) > steps, misfit }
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
        && mapping.tile_origin.is_none()
        && are_cells
        && has_neighbors
        && (has_flags || ends().all(is_whole));
    let lattices =
        maps.iter().map(|(shapes, _)| Lattice::of(&shapes.tiles, is_grid, mapping.tile_size));
    let mut lattices: Vec<Lattice> =
        lattices.collect::<Result<_, _>>().map_err(|cause| table.fault(cause).hint(SIZE_HINT))?;
    let shift = mapping.tile_origin.map_or(Point::default(), |[x, y]| Point::new(x, y));
    lattices.iter_mut().for_each(|it| it.origin = it.origin + shift);
    let anchors = match mapping.box_anchor {
        _ if is_grid => vec![Anchor::Center],
        Some(given) => vec![given],
        None => vec![Anchor::Corner, Anchor::Center],
    };
    let is_drawn = table.sheet.part == tile_map::PART;
    let flips = mapping.flip_tiles.map_or(vec![false, is_drawn], |given| vec![given && is_drawn]);
    let walks = Vec::from_iter(lattices.iter().zip(maps.iter().map(|it| it.1)));
    let readings =
        flips.into_iter().flat_map(|flips| anchors.iter().map(move |&anchor| (anchor, flips)));
    let best = readings
        .map(|it| Reading::of(&walks, it, mapping.solid_tiles.as_deref()))
        .min_by_key(|it| it.misfit);
    let Some(Reading { anchor, flips, solid_names, is_beyond, .. }) =
        best.filter(|_| !maps.is_empty())
    else {
        return Ok(());
    };
    if is_beyond && tiles().any(|it| it.1 != Tile::Stated { is_solid: true }) {
        return Err(table
            .fault("players are mostly beyond the last of these tiles")
            .hint(SIZE_HINT));
    }
    let reason = || "players then keep off the solid tiles".to_owned();
    if !is_grid {
        findings.settle("box_anchor", &mut mapping.box_anchor, || Ok((anchor, reason())))?;
    }
    if flips {
        findings.settle("flip_tiles", &mut mapping.flip_tiles, || Ok((true, reason())))?;
        lattices
            .iter_mut()
            .for_each(|it| it.tiles = it.tiles.rchunks(it.columns).flatten().copied().collect());
    }
    let is_named = |tile: &(Point, Tile), wanted: &dyn Fn(&str) -> bool| matches!(tile.1, Tile::Named(name) if wanted(name.as_str()));
    let names = match tiles().any(|it| is_named(it, &|_| true)) {
        true => findings.settle("solid_tiles", &mut mapping.solid_tiles, || {
            let is_missed = |name: &str| {
                !is_floor(name)
                    && (solid_names.is_empty()
                        || name == "#" && !solid_names.iter().any(|it| it == name))
            };
            match tiles().any(|it| is_named(it, &is_missed)) {
                true => Err(table
                    .fault("players walk on the tiles that should be walls")
                    .hint(format!("{SIZE_HINT}. Or list the walls with --set solid_tiles=A,B"))),
                false => Ok((solid_names.clone(), "nobody walks on them".into())),
            }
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
