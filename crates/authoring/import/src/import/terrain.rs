//! A table of terrain: cells of a grid, the corners of polygons, boxes or fences.

use std::collections::BTreeMap;

use playalike_scene::grid::Grid;
use playalike_scene::{Point, Problem, Terrain, Walls};
use playalike_sheet::Row;

use super::budget::{self, Budget, MAX_MATCHES};
use super::facing;
use super::findings::Findings;
use super::log::Log;
use super::names::letters;
use super::table::Table;
use super::walls_check::{steps, trespasses};
use crate::angles::{Angles, Axes, Reading, Rotation, Up};
use crate::mapping::{Anchor, Check, Field, Mapping, Role};

/// What a grid may have.
const MAX_SIDE: f32 = 256.0;
/// Of one map. More than their corners allow, and few enough to search.
const MAX_WALLS: usize = 300;

/// The match and the map that a terrain is for. None stands for all.
type Key = (Option<String>, Option<String>);

/// A box as a row gives it, which can be placed in several ways.
struct SizedBox {
    place: Point,
    size: Point,
    rotation: Option<Rotation>,
}

#[derive(Default)]
struct Shapes {
    /// In the order of the rows.
    walls: Vec<(Option<String>, Vec<Point>)>,
    boxes: Vec<SizedBox>,
    cells: Vec<(usize, usize, bool)>,
}

#[derive(Clone, Copy)]
struct Placing {
    anchor: Anchor,
    turn: Option<(Reading, Angles)>,
    up: Up,
}

pub struct Terrains {
    all: BTreeMap<Key, Terrain>,
    /// That of a match that names none.
    map: Option<String>,
}

impl Terrains {
    /// The one for this match, else for its map, else for all. The only one serves a match that names no map.
    pub fn of(&self, log: &Log) -> Option<&Terrain> {
        let map = log.map.map(|map| map.as_str()).or(self.map.as_deref());
        let fits = |((of_match, of_map), _): &(&Key, _)| {
            of_match.as_ref().is_none_or(|own| *own == log.name)
                && of_map
                    .as_deref()
                    .is_none_or(|own| map.is_some_and(|map| map.eq_ignore_ascii_case(own)))
        };
        let only = self.all.iter().next().filter(|_| self.all.len() == 1 && map.is_none());
        self.all.iter().rfind(fits).or(only).map(|(_, terrain)| terrain)
    }

    fn logs_on<'a>(
        &'a self,
        terrain: &'a Terrain,
        logs: &'a [Log],
    ) -> impl Iterator<Item = &'a Log> {
        logs.iter().filter(move |log| self.of(log).is_some_and(|own| std::ptr::eq(own, terrain)))
    }
}

pub fn read(
    tables: &[Table],
    logs: &[Log],
    (mapping, findings, budget): (&mut Mapping, &mut Findings, &mut Budget),
) -> Result<Terrains, Problem> {
    let tables = Vec::from_iter(tables.iter().filter(|table| table.role == Role::Terrain));
    let mut shapes = BTreeMap::new();
    tables.iter().try_for_each(|table| add_rows(table, &mut shapes))?;
    let Some(table) = tables.iter().find(|table| table.has(Field::Width)).or(tables.first()) else {
        return Ok(Terrains { all: BTreeMap::new(), map: None });
    };
    let fault = |cause| Problem::new(&table.sheet.file, cause);
    let build = |placing| {
        let all = shapes.iter().map(|(key, shapes)| Ok((key.clone(), shapes.terrain(placing)?)));
        let all = all.collect::<Result<_, String>>().map_err(fault)?;
        Ok(Terrains { all, map: mapping.map.clone() })
    };
    let (placings, is_stated) = placings(table, &shapes, mapping);
    let first = build(placings[0])?;
    budget.spend(first.all.values().map(budget::of_terrain).sum()).map_err(fault)?;
    let unused = first.all.values().filter(|terrain| first.logs_on(terrain, logs).next().is_none());
    findings.leave_out(unused.count(), "terrains for a map or a match that was not played");
    let steps =
        Vec::from_iter(first.all.values().map(|terrain| steps(first.logs_on(terrain, logs))));
    let count = |placing: &Placing| {
        let terrains = build(*placing)?;
        let walked = terrains.all.values().zip(&steps);
        Ok(walked.map(|(terrain, steps)| trespasses(terrain, steps)).sum())
    };
    let counts: Vec<usize> = placings.iter().map(count).collect::<Result<_, Problem>>()?;
    let (least, all) =
        (counts.iter().copied().min().unwrap_or(0), steps.iter().map(Vec::len).sum::<usize>());
    let mut fitting =
        placings.iter().zip(&counts).filter(|&(_, &count)| count <= 2 * least).map(|it| *it.0);
    let chosen = fitting.next().unwrap_or(placings[0]);
    if 100 * least > all && !mapping.trusts(Check::Walls) {
        return Err(table.fault(format!("players go through these walls on {least} of {all} steps")).hint(
            "are the axes and units those of the states, and is the floor among them? For boxes see `box_anchor` and \
             `box_angles`. If players can pass them, leave them out, or pass --set trust=walls",
        ));
    }
    let terrains = build(chosen)?;
    if shapes.values().any(|shapes| !shapes.boxes.is_empty()) {
        findings.settle("box_anchor", &mut mapping.box_anchor, || match fitting.any(|it| it.anchor != chosen.anchor) {
            false if placings.iter().any(|it| it.anchor != chosen.anchor) => {
                Ok((chosen.anchor, "otherwise players would go through the boxes".into()))
            }
            _ if is_stated => Ok((chosen.anchor, format!("by the name `{}`", table.heading(Field::X)))),
            _ => Err(table
                .fault("a box's place may be its center or its lowest corner, and the players' paths do not tell which")
                .hint("pass --set box_anchor=center, as for the colliders of Unity, Godot and Unreal, or box_anchor=corner")),
        })?;
    }
    if let Some((_, angles)) = chosen.turn {
        mapping.box_angles.take_if(|given| given.leaves_open(angles));
        let reason = "by the numbers and the axis that is up, and players keep out of the boxes";
        findings.settle("box_angles", &mut mapping.box_angles, || Ok((angles, reason.into())))?;
    }
    Ok(terrains)
}

/// The ways to place the boxes, the likeliest first, and whether the headings state its anchor.
fn placings(
    table: &Table,
    shapes: &BTreeMap<Key, Shapes>,
    mapping: &Mapping,
) -> (Vec<Placing>, bool) {
    let (place, size) = (letters(table.heading(Field::X)), letters(table.heading(Field::Width)));
    let rotations = shapes.values().flat_map(|shapes| &shapes.boxes).filter_map(|it| it.rotation);
    let is_plain =
        place == "x" && ["width", "w"].contains(&&*size) && rotations.clone().next().is_none();
    let (anchors, is_stated): (&[Anchor], _) = match mapping.box_anchor {
        Some(Anchor::Center) => (&[Anchor::Center], true),
        Some(Anchor::Corner) => (&[Anchor::Corner], true),
        None if place.starts_with("cent") || place == "cx" || is_half(&size) => {
            (&[Anchor::Center], true)
        }
        None if place.contains("min") => (&[Anchor::Corner], true),
        None if is_plain => (&[Anchor::Corner, Anchor::Center], true),
        None => (&[Anchor::Center, Anchor::Corner], false),
    };
    let usual = facing::usual_way(rotations, table, mapping.box_angles);
    let mut turns = vec![usual];
    if let (Some((reading, Angles::Exact(unit, axes, up))), None) = (usual, mapping.box_angles) {
        let mirrored = Axes { turns_back: !axes.turns_back, ..axes };
        turns.push(Some((reading, Angles::Exact(unit, mirrored, up))));
    }
    let with_turns =
        |&anchor| turns.iter().map(move |&turn| Placing { anchor, turn, up: table.up });
    (anchors.iter().flat_map(with_turns).collect(), is_stated)
}

fn is_half(size_heading: &str) -> bool {
    size_heading.starts_with("half") || size_heading.starts_with("extent")
}

fn add_rows(table: &Table, all: &mut BTreeMap<Key, Shapes>) -> Result<(), Problem> {
    for row in table.sheet.rows() {
        let text = |field| table.label(&row, field).map(String::from);
        let shapes = all
            .entry((text(Field::Match).or(table.only_match.clone()), text(Field::Map)))
            .or_default();
        let point =
            table.point(&row)?.ok_or_else(|| table.sheet.fault(&row, "a coordinate is missing"))?;
        let is_solid = table
            .flag(&row, Field::Solid)?
            .or(table.flag(&row, Field::Walkable)?.map(|is_floor| !is_floor));
        if let Some(other) = table.far_point(&row)? {
            let is_box = letters(table.heading(Field::ToX)).contains("max");
            let corners = if is_box { rectangle(point, other).into() } else { vec![point, other] };
            shapes.walls.push((None, corners));
        } else if let Some(size) = size(table, &row)? {
            shapes.boxes.push(SizedBox { place: point, size, rotation: table.rotation(&row)? });
        } else if let Some(is_solid) = is_solid {
            let is_index = |axis: f32| axis.fract() == 0.0 && (0.0..MAX_SIDE).contains(&axis);
            if !(is_index(point.x) && is_index(point.y)) {
                return Err(table
                    .sheet
                    .fault(&row, "a cell's column and row are whole numbers from 0 to 255"));
            }
            shapes.cells.push((point.x as usize, point.y as usize, is_solid));
        } else if let Some(wall) = text(Field::Wall) {
            // Two tables may each number their walls from 1.
            let wall = format!("{wall} {}", table.sheet.file.display());
            match shapes.walls.iter_mut().rfind(|(name, _)| name.as_ref() == Some(&wall)) {
                Some((_, corners)) => corners.push(point),
                None => shapes.walls.push((Some(wall), vec![point])),
            }
        } else {
            let problem = table.sheet.fault(&row, "this row is neither a corner of a `wall`, a box, nor a cell that is `solid` or not");
            return Err(problem.hint("docs/reference/tables.md shows the columns of each"));
        }
        if shapes.walls.len() + shapes.boxes.len() > MAX_WALLS {
            // It says which limit they pass.
            let placing = Placing { anchor: Anchor::Corner, turn: None, up: table.up };
            shapes.terrain(placing).map_err(|cause| table.sheet.fault(&row, cause))?;
        }
        if all.len() > MAX_MATCHES {
            return Err(table
                .sheet
                .fault(&row, format!("the table is over the limit of {MAX_MATCHES} maps")));
        }
    }
    Ok(())
}

/// A box's whole size on the ground.
fn size(table: &Table, row: &Row) -> Result<Option<Point>, Problem> {
    // Of `size_y` and `size_z`, the one along the axis that points up is the height.
    let is_swapped = table.has(Field::Height)
        && table.up == Up::Z
        && letters(table.heading(Field::Depth)).ends_with('z');
    let depth = table.number(row, if is_swapped { Field::Height } else { Field::Depth })?;
    let factor = if is_half(&letters(table.heading(Field::Width))) { 2.0 } else { 1.0 };
    let on_ground = table.number(row, Field::Width)?.zip(depth);
    Ok(on_ground.map(|(width, depth)| Point::new(factor * width, factor * depth)))
}

fn rectangle(low: Point, high: Point) -> [Point; 4] {
    [low, Point::new(high.x, low.y), high, Point::new(low.x, high.y)]
}

impl SizedBox {
    fn corners(&self, Placing { anchor, turn, up }: Placing) -> Vec<Point> {
        let degrees = turn.zip(self.rotation).and_then(|((reading, angles), rotation)| {
            Some(angles.facing(rotation.angle(reading, up))? - angles.facing(0.0)?)
        });
        // In doubles, so that a quarter turn leaves whole numbers whole.
        let (sine, cosine) = libm::sincos(f64::from(degrees.unwrap_or(0.0)).to_radians());
        let low = if anchor == Anchor::Center { self.size * -0.5 } else { Point::default() };
        let placed = |corner: Point| {
            let (x, y) = (f64::from(corner.x), f64::from(corner.y));
            self.place + Point::new((x * cosine - y * sine) as f32, (x * sine + y * cosine) as f32)
        };
        rectangle(low, low + self.size).map(placed).into()
    }
}

impl Shapes {
    fn terrain(&self, placing: Placing) -> Result<Terrain, String> {
        if self.cells.is_empty() {
            let boxes = self.boxes.iter().map(|sized| sized.corners(placing));
            let walls = Walls::unrouted(
                self.walls.iter().map(|(_, corners)| corners.clone()).chain(boxes).collect(),
            );
            return walls.map(Terrain::Walls).map_err(|error| error.to_string());
        }
        if !self.walls.is_empty() || !self.boxes.is_empty() {
            return Err("one map has both cells and walls".into());
        }
        // A table that lists one sort of cell leaves out the other.
        let lists_floor = self.cells.iter().any(|&(.., is_solid)| !is_solid);
        let count =
            |of: fn(&(usize, usize, bool)) -> usize| self.cells.iter().map(of).fold(0, usize::max);
        let (columns, rows) = (count(|cell| cell.0 + 1), count(|cell| cell.1 + 1));
        let mut grid = vec![vec![if lists_floor { '#' } else { '.' }; columns]; rows];
        self.cells
            .iter()
            .for_each(|&(x, y, is_solid)| grid[y][x] = if is_solid { '#' } else { '.' });
        let rows: Vec<String> = grid.into_iter().map(String::from_iter).collect();
        Grid::from_rows(&rows).map(Terrain::Grid).map_err(|error| error.to_string())
    }
}
