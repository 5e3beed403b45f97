//! A table of terrain: cells of a grid, the corners of polygons, boxes or fences.

use std::collections::BTreeMap;

use playalike_scene::grid::Grid;
use playalike_scene::{Point, Problem, Terrain, Walls};
use playalike_sheet::Row;

use super::MAX_MATCHES;
use super::budget::{self, Budget};
use super::log::AXES;
use super::names::letters;
use super::table::Table;
use crate::mapping::{Field, Up};

/// What a grid may have.
const MAX_SIDE: f32 = 256.0;
/// Of one map. More than their corners allow, and few enough to search.
const MAX_WALLS: usize = 300;

/// The match and the map that a terrain is for. None stands for all.
pub type Key = (Option<String>, Option<String>);

#[derive(Default)]
struct Shapes {
    /// In the order of the rows.
    walls: Vec<(Option<String>, Vec<Point>)>,
    cells: Vec<(usize, usize, bool)>,
}

pub fn read(table: &Table, up: Up, budget: &mut Budget) -> Result<Vec<(Key, Terrain)>, Problem> {
    // A table with two axes has the ground's.
    let up = match (table.has(Field::Y), table.has(Field::Z)) {
        (true, true) => up,
        (true, false) => Up::Z,
        (false, _) => Up::Y,
    };
    let mut all: BTreeMap<Key, Shapes> = BTreeMap::new();
    for row in table.sheet.rows() {
        let text = |field| table.label(&row, field).map(String::from);
        let shapes = all
            .entry((text(Field::Match).or(table.only_match.clone()), text(Field::Map)))
            .or_default();
        table.required(&row, Field::X)?;
        let point = up.grounded(table.point(&row, AXES)?.unwrap_or_default());
        let is_solid = table
            .flag(&row, Field::Solid)?
            .or(table.flag(&row, Field::Walkable)?.map(|is_floor| !is_floor));
        if let Some(corners) = outline(table, &row, point, up)? {
            shapes.walls.push((None, corners));
        } else if let Some(is_solid) = is_solid {
            if ![point.x, point.y]
                .iter()
                .all(|axis| axis.fract() == 0.0 && (0.0..MAX_SIDE).contains(axis))
            {
                return Err(table
                    .sheet
                    .fault(&row, "a cell's column and row are whole numbers from 0 to 255"));
            }
            shapes.cells.push((point.x as usize, point.y as usize, is_solid));
        } else if let Some(wall) = text(Field::Wall) {
            match shapes.walls.iter_mut().rfind(|(name, _)| name.as_ref() == Some(&wall)) {
                Some((_, corners)) => corners.push(point),
                None => shapes.walls.push((Some(wall), vec![point])),
            }
        } else {
            let problem = table.sheet.fault(&row, "this row is neither a corner of a `wall`, a box, nor a cell that is `solid` or not");
            return Err(problem.hint("docs/tables.md shows the columns of each"));
        }
        if shapes.walls.len() > MAX_WALLS {
            // It says which limit they pass.
            std::mem::take(shapes).terrain().map_err(|cause| table.sheet.fault(&row, cause))?;
        }
        if all.len() > MAX_MATCHES {
            return Err(table
                .sheet
                .fault(&row, format!("the table is over the limit of {MAX_MATCHES} maps")));
        }
    }
    let finish = |(key, shapes): (Key, Shapes)| {
        let fault = |cause| Problem::new(&table.sheet.file, cause);
        let terrain = shapes.terrain().map_err(fault)?;
        budget.spend(budget::of_terrain(&terrain)).map_err(fault)?;
        Ok((key, terrain))
    };
    all.into_iter().map(finish).collect()
}

/// The box or the fence that one row gives, if it has a second corner or a size.
fn outline(table: &Table, row: &Row, point: Point, up: Up) -> Result<Option<Vec<Point>>, Problem> {
    let named = |field, word| letters(table.heading(field)).contains(word);
    let size = table.number(row, Field::Width)?.zip(table.number(row, Field::Depth)?);
    let (low, high) = match (table.point(row, [Field::ToX, Field::ToY, Field::ToZ])?, size) {
        (Some(other), _) if !named(Field::ToX, "max") => {
            return Ok(Some(vec![point, up.grounded(other)]));
        }
        (Some(other), _) => (point, up.grounded(other)),
        (None, Some((width, depth))) => {
            let is_centered = letters(table.heading(Field::X)).starts_with('c');
            let low = point.moved(Point::new(width, depth), if is_centered { -0.5 } else { 0.0 });
            (low, low.moved(Point::new(width, depth), 1.0))
        }
        (None, None) => return Ok(None),
    };
    Ok(Some(vec![low, Point::new(high.x, low.y), high, Point::new(low.x, high.y)]))
}

impl Shapes {
    fn terrain(self) -> Result<Terrain, String> {
        if self.cells.is_empty() {
            let walls =
                Walls::unrouted(self.walls.into_iter().map(|(_, corners)| corners).collect());
            return walls.map(Terrain::Walls).map_err(|error| error.to_string());
        }
        if !self.walls.is_empty() {
            return Err("one map has both cells and walls".into());
        }
        // A table that lists one sort of cell leaves out the other.
        let lists_floor = self.cells.iter().any(|&(.., is_solid)| !is_solid);
        let (columns, rows) = self
            .cells
            .iter()
            .fold((0, 0), |(columns, rows), &(x, y, _)| (columns.max(x + 1), rows.max(y + 1)));
        let mut grid = vec![vec![if lists_floor { '#' } else { '.' }; columns]; rows];
        self.cells
            .into_iter()
            .for_each(|(x, y, is_solid)| grid[y][x] = if is_solid { '#' } else { '.' });
        let rows: Vec<String> = grid.into_iter().map(String::from_iter).collect();
        Grid::from_rows(&rows).map(Terrain::Grid).map_err(|error| error.to_string())
    }
}
