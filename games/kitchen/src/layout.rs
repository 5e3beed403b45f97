use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use playalike_scene::grid::{Cell, Grid};
use playalike_scene::{Level, Problem, Terrain, text};

const MAX_LAYOUTS: usize = 200;
const LONGEST_NAME: usize = 100;
const MAX_SIDE: usize = 32;
/// Every one is looked at on every tick.
const MAX_STATIONS: usize = 200;

/// What stands on a cell that is not floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tile {
    Counter,
    OnionCrate,
    DishStack,
    Pot,
    Hatch,
}

/// One kitchen's plan. Clones share it.
#[derive(Clone, Debug)]
pub struct Layout(Arc<Plan>);

#[derive(Debug)]
struct Plan {
    name: String,
    level: Level,
    grid: Grid,
    /// In reading order.
    stations: Vec<(Cell, Tile)>,
    starts: [Cell; 2],
}

impl Layout {
    /// Reads an object of names, each with its rows.
    pub fn parse_all(file: &Path, json: &str) -> Result<Vec<Self>, Problem> {
        let plans: BTreeMap<String, Vec<String>> =
            serde_json::from_str(json).map_err(|error| Problem::in_json(file, 1, &error))?;
        if plans.len() > MAX_LAYOUTS {
            let cause = format!("it is over the limit of {MAX_LAYOUTS} layouts");
            return Err(Problem::new(file, cause));
        }
        let parse = |(name, rows): (&String, &Vec<String>)| {
            Self::parse(name, rows).map_err(|cause| {
                let line = text::line_at(json, json.find(&format!("\"{name}\"")).unwrap_or(0));
                Problem::at(file, line, format!("in `{name}`: {cause}"))
            })
        };
        plans.iter().map(parse).collect()
    }

    fn parse(name: &str, rows: &[String]) -> Result<Self, String> {
        if name.len() > LONGEST_NAME {
            return Err(format!("the name is over the limit of {LONGEST_NAME} bytes"));
        }
        if rows.len() > MAX_SIDE || rows.iter().any(|row| row.chars().count() > MAX_SIDE) {
            return Err(format!("it is over the limit of {MAX_SIDE} rows or columns"));
        }
        let is_floor = |letter| matches!(letter, ' ' | '1' | '2');
        let terrain = |row: &String| {
            row.chars().map(|letter| if is_floor(letter) { '.' } else { '#' }).collect()
        };
        let grid = Grid::from_rows(&rows.iter().map(terrain).collect::<Vec<String>>())
            .map_err(|error| error.to_string())?;
        let mut stations = Vec::new();
        let mut starts = [Vec::new(), Vec::new()];
        for (row, y) in rows.iter().zip(0..) {
            for (letter, x) in row.chars().zip(0..) {
                let cell = Cell { x, y };
                match letter {
                    ' ' => {}
                    '1' => starts[0].push(cell),
                    '2' => starts[1].push(cell),
                    'X' => stations.push((cell, Tile::Counter)),
                    'O' => stations.push((cell, Tile::OnionCrate)),
                    'D' => stations.push((cell, Tile::DishStack)),
                    'P' => stations.push((cell, Tile::Pot)),
                    'S' => stations.push((cell, Tile::Hatch)),
                    _ => {
                        return Err(format!(
                            "row {} holds `{letter}`; the tiles are X, O, D, P, S, 1, 2 and space",
                            y + 1
                        ));
                    }
                }
            }
        }
        if stations.len() > MAX_STATIONS {
            return Err(format!("it is over the limit of {MAX_STATIONS} tiles that are not floor"));
        }
        let ([first], [second]) = (&starts[0][..], &starts[1][..]) else {
            return Err("there must be one `1` and one `2`, where the cooks start".into());
        };
        let level = Level::new(name.into(), Terrain::Grid(grid.clone()), 1.0);
        let plan = Plan { name: name.into(), level, grid, stations, starts: [*first, *second] };
        Ok(Self(Arc::new(plan)))
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub(crate) fn level(&self) -> &Level {
        &self.0.level
    }

    pub(crate) fn grid(&self) -> &Grid {
        &self.0.grid
    }

    pub fn stations(&self) -> &[(Cell, Tile)] {
        &self.0.stations
    }

    pub(crate) fn station_at(&self, cell: Cell) -> Option<usize> {
        self.stations()
            .binary_search_by_key(&(cell.y, cell.x), |(known, _)| (known.y, known.x))
            .ok()
    }

    pub(crate) fn starts(&self) -> [Cell; 2] {
        self.0.starts
    }
}
