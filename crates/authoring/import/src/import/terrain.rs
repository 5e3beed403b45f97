//! A table of terrain: cells of a grid, the corners of polygons, boxes, fences or the parts of a mesh.

use std::collections::{BTreeMap, BTreeSet};

use playalike_scene::grid::Grid;
use playalike_scene::{MAX_WALL_POINTS, Point, Problem, Symbol, Terrain, Walls};
use playalike_sheet::Row;

use super::facing;
use super::findings::Findings;
use super::ids::Ids;
use super::log::Log;
use super::mesh::MeshParts;
use super::names::letters;
use super::table::Table;
use super::tiles::{self, Tile};
use super::walls_check::{steps, trespasses};
use crate::angles::{Angles, Axes, Reading, Rotation, Up};
use crate::formats::mesh_file;
use crate::mapping::{Anchor, Check, Field, Mapping, MeshAxes, Role};

/// Of all maps together.
const MAX_ROWS: usize = 20_000_000;

/// The match, and the map in lower case, that a terrain is for. None stands for all.
pub type Key = (Option<String>, Option<String>);

/// A box as a row gives it, which can be placed in several ways.
struct SizedBox {
    place: Point,
    size: Point,
    rotation: Option<Rotation>,
}

#[derive(Default)]
pub struct Shapes {
    /// In the order of the rows.
    pub walls: Vec<Vec<Point>>,
    /// The places among those of the walls that have names.
    names: BTreeMap<String, usize>,
    points: usize,
    boxes: Vec<SizedBox>,
    /// Until they are settled as walls, or as a grid.
    pub tiles: Vec<(Point, Tile)>,
    pub grid: Option<Grid>,
    mesh: MeshParts,
}

#[derive(Clone, Copy)]
struct Placing {
    anchor: Anchor,
    turn: Option<(Reading, Angles)>,
    up: Up,
    mesh_axes: MeshAxes,
}

pub struct Terrains {
    all: BTreeMap<Key, Terrain>,
    /// That of a match that names none.
    map: Option<String>,
}

/// The one for this match, else for its map, else for all. The only one serves a match that names no map.
fn entry_for<'a, T>(
    all: &'a BTreeMap<Key, T>,
    log: &Log,
    usual_map: Option<&str>,
) -> Option<(&'a Key, &'a T)> {
    let map = log.map.map(|map| map.as_str()).or(usual_map).map(str::to_lowercase);
    let keys = [Some(log.name.clone()), None]
        .into_iter()
        .flat_map(|name| [(name.clone(), map.clone()), (name, None)]);
    let only = all.first_key_value().filter(|_| all.len() == 1 && map.is_none());
    keys.filter_map(|key| all.get_key_value(&key)).next().or(only)
}

impl Terrains {
    pub fn of(&self, log: &Log) -> Option<(&Key, &Terrain)> {
        entry_for(&self.all, log, self.map.as_deref())
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }
}

pub fn read(
    (tables, ids): (&[Table], &Ids),
    logs: &[Log],
    (mapping, findings): (&mut Mapping, &mut Findings),
) -> Result<Terrains, Problem> {
    let tables = Vec::from_iter(tables.iter().filter(|table| table.role == Role::Terrain));
    let (mut shapes, mut rows) = (BTreeMap::new(), 0);
    let maps =
        BTreeSet::from_iter(logs.iter().filter_map(|log| Some(log.map?.as_str().to_lowercase())));
    for table in &tables {
        let (mut reader, mut row) = (table.sheet.source.open()?, Row::default());
        // A mesh's file has no column for its map, and may be named for it instead.
        let stem = table.sheet.file.file_stem().map(|it| it.to_string_lossy().to_lowercase());
        let has_others =
            || tables.iter().filter(|it| mesh_file::is_one(&it.sheet.file)).count() > 1;
        let map = stem.filter(|it| {
            table.has(Field::MeshPart)
                && has_others()
                && (mesh_file::is_one(&table.sheet.file) || maps.contains(it))
        });
        while reader.read(&mut row)? {
            // A wall that is left out would turn every detour around it into a habit, so none is skipped.
            table
                .check_shape(&row)
                .and_then(|()| add_row(table, &row, (ids, &map), &mut shapes))?;
            rows += 1;
            if rows > MAX_ROWS {
                let problem = table
                    .sheet
                    .fault(&row, format!("the terrain is over the limit of {MAX_ROWS} rows"));
                return Err(problem.hint("list it once for each `map`, and not for each match"));
            }
        }
    }
    let of_mesh = tables.iter().find(|table| mesh_file::is_one(&table.sheet.file));
    let Some(table) =
        tables.iter().find(|table| table.has(Field::Width)).or(of_mesh).or(tables.first())
    else {
        return Ok(Terrains { all: BTreeMap::new(), map: None });
    };
    let mut played = BTreeMap::<Key, Vec<&Log>>::new();
    for log in logs {
        let key = entry_for(&shapes, log, mapping.map.as_deref()).map(|it| it.0.clone());
        key.into_iter().for_each(|key| played.entry(key).or_default().push(log));
    }
    let steps = Vec::from_iter(
        shapes.keys().map(|key| steps(played.get(key).into_iter().flatten().copied())),
    );
    let tiled =
        Vec::from_iter(shapes.values_mut().zip(&steps).filter(|(it, _)| !it.tiles.is_empty()));
    tiles::settle(
        tiled,
        tables.iter().find(|it| !it.has(Field::Width)).unwrap_or(table),
        mapping,
        findings,
    )?;
    let fault = |cause| Problem::new(&table.sheet.file, cause);
    let build = |placing| {
        let all = shapes.iter().map(|(key, shapes)| Ok((key.clone(), shapes.terrain(placing)?)));
        let all = all.collect::<Result<_, String>>().map_err(fault)?;
        Ok(Terrains { all, map: mapping.map.clone() })
    };
    let (placings, is_stated) = placings(table, &shapes, mapping);
    let count = |placing: &Placing| -> Result<usize, Problem> {
        let terrains = build(*placing)?;
        let walked = terrains.all.values().zip(&steps);
        Ok(walked.map(|(terrain, steps)| trespasses(terrain, steps)).sum())
    };
    // With the wrong axis up, a mesh's floors are no floors.
    let counts = Vec::from_iter(placings.iter().map(|it| count(it).unwrap_or(usize::MAX / 200)));
    let (least, all) =
        (counts.iter().copied().min().unwrap_or(0), steps.iter().map(Vec::len).sum::<usize>());
    let mut fitting =
        placings.iter().zip(&counts).filter(|&(_, &count)| count <= 2 * least).map(|it| *it.0);
    let chosen = fitting.next().unwrap_or(placings[0]);
    let terrains = build(chosen)?;
    if 100 * least > all && !mapping.trusts(Check::Walls) {
        if shapes.values().any(|it| !it.mesh.is_empty()) {
            let problem = table
                .fault(format!("players are off this mesh or under it on {least} of {all} steps"));
            return Err(problem.hint("is it the mesh of this map, in the states' units? If players often leave it, pass --set trust=walls"));
        }
        return Err(table.fault(format!("players go through these walls on {least} of {all} steps")).hint(
            "are the axes and units those of the states, and is the floor among them? For boxes see `box_anchor` and \
             `box_angles`. If players can pass them, leave them out, or pass --set trust=walls",
        ));
    }
    if of_mesh.is_some() {
        findings.settle("mesh_axes", &mut mapping.mesh_axes, || {
            Ok((chosen.mesh_axes, "players then stay on the mesh".into()))
        })?;
    }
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
    let anchors =
        if shapes.values().all(|it| it.boxes.is_empty()) { &anchors[..1] } else { anchors };
    let mesh_axes = match mapping.mesh_axes {
        _ if !mesh_file::is_one(&table.sheet.file) => vec![MeshAxes::default()],
        Some(given) => vec![given],
        None => MeshAxes::all().collect(),
    };
    let mut placings = Vec::new();
    for &anchor in anchors {
        for &turn in &turns {
            placings.extend(mesh_axes.iter().map(|&mesh_axes| Placing {
                anchor,
                turn,
                up: table.up,
                mesh_axes,
            }));
        }
    }
    (placings, is_stated)
}

fn is_half(size_heading: &str) -> bool {
    size_heading.starts_with("half") || size_heading.starts_with("extent")
}

fn add_row(
    table: &Table,
    row: &Row,
    (ids, map): (&Ids, &Option<String>),
    all: &mut BTreeMap<Key, Shapes>,
) -> Result<(), Problem> {
    let text = |field| table.label(row, field).map(String::from);
    let key = (
        text(Field::Match).or(table.only_match.clone()),
        text(Field::Map).map(|it| it.to_lowercase()).or(map.clone()),
    );
    let shapes = all.entry(key).or_default();
    if table.cell(row, Field::MeshPart).is_some()
        || table.has(Field::MeshPart) && !table.has(Field::Wall) && !table.has(Field::Solid)
    {
        return shapes.mesh.add_row(table, row, ids);
    }
    let point =
        || table.point(row)?.ok_or_else(|| table.sheet.fault(row, "a coordinate is missing"));
    let is_solid = table
        .flag(row, Field::Solid)?
        .or(table.flag(row, Field::Walkable)?.map(|is_floor| !is_floor));
    if let Some(corners) = table.corners(row)? {
        shapes.points += corners.len();
        shapes.walls.push(corners);
    } else if let Some(other) = table.far_point(row)? {
        let is_box = letters(table.heading(Field::ToX)).contains("max");
        shapes.walls.push(if is_box {
            rectangle(point()?, other).into()
        } else {
            vec![point()?, other]
        });
        shapes.points += if is_box { 4 } else { 2 };
    } else if let Some(size) = size(table, row)? {
        shapes.boxes.push(SizedBox { place: point()?, size, rotation: table.rotation(row)? });
        shapes.points += 4;
    } else if let Some(is_solid) = is_solid {
        shapes.tiles.push((point()?, Tile::Stated { is_solid }));
    } else if let Some(wall) = text(Field::Wall)
        .filter(|_| !table.has(Field::Tile) || letters(table.heading(Field::Wall)) != "id")
    {
        // Two tables may each number their walls from 1.
        let place = *shapes
            .names
            .entry(format!("{wall} {}", table.sheet.file.display()))
            .or_insert(shapes.walls.len());
        shapes.walls.resize(shapes.walls.len().max(place + 1), Vec::new());
        shapes.walls[place].push(point()?);
        shapes.points += 1;
    } else if let Some(name) = text(Field::Tile) {
        shapes.tiles.push((point()?, Tile::Named(Symbol::new(&name))));
    } else if [Field::Wall, Field::Width, Field::ToX, Field::Solid, Field::Walkable]
        .iter()
        .all(|&it| !table.has(it))
    {
        shapes.tiles.push((point()?, Tile::Stated { is_solid: !table.has(Field::Tile) }));
    } else {
        point()?;
        let problem = table.sheet.fault(
            row,
            "this row is neither a corner of a `wall`, a box, nor a cell that is `solid` or not",
        );
        return Err(problem.hint("docs/reference/tables.md shows the columns of each"));
    }
    if shapes.points > MAX_WALL_POINTS {
        let problem = table
            .sheet
            .fault(row, format!("the walls are over the limit of {MAX_WALL_POINTS} points"));
        return Err(problem
            .hint("leave out what players can walk through, or give each `map` its own rows"));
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

pub fn rectangle(low: Point, high: Point) -> [Point; 4] {
    [low, Point::new(high.x, low.y), high, Point::new(low.x, high.y)]
}

impl SizedBox {
    fn corners(&self, Placing { anchor, turn, up, .. }: Placing) -> Vec<Point> {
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
        match &self.grid {
            None if !self.mesh.is_empty() && self.walls.is_empty() && self.boxes.is_empty() => {
                self.mesh.mesh(placing.mesh_axes).map(Terrain::Mesh)
            }
            _ if !self.mesh.is_empty() => Err("one map has both a mesh and other terrain".into()),
            Some(grid) if self.walls.is_empty() && self.boxes.is_empty() => {
                Ok(Terrain::Grid(grid.clone()))
            }
            Some(_) => Err("one map has both cells and walls".into()),
            None => {
                let boxes = self.boxes.iter().map(|sized| sized.corners(placing));
                let walls = Walls::unrouted(self.walls.iter().cloned().chain(boxes).collect());
                walls.map(Terrain::Walls).map_err(|error| error.to_string())
            }
        }
    }
}
