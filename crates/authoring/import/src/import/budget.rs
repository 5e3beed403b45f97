//! The limits of an import, and the memory that it may take. A few rows can ask for any number
//! of ticks, and for any number of copies of a name.

use playalike_scene::recording::Change;
use playalike_scene::{Symbol, Terrain, Value};

const MAX_MEGABYTES: usize = 600;

// About what each takes in all its forms, its text among them, in bytes.
pub const ROW: usize = 140;
pub const TICK: usize = 230;
pub const CHANGE: usize = 130;
pub const ACTION: usize = 300;
pub const VALUE: usize = size_of::<(Symbol, Value)>();
pub const CELL_OF_A_GRID: usize = 32;

/// Of all the tables together.
pub const MAX_ROWS: usize = 2_000_000;
pub const MAX_ENTITIES: usize = 250_000;
pub const MAX_MATCHES: usize = 2000;
/// Of the columns of states that are kept, and of the controls.
pub const MAX_NAMES: usize = 256;
pub const FEWER: &str = "import fewer matches at a time";

#[derive(Default)]
pub struct Budget {
    spent: usize,
}

impl Budget {
    pub fn spend(&mut self, bytes: usize) -> Result<(), String> {
        self.spent += bytes;
        if self.spent > MAX_MEGABYTES << 20 {
            return Err(format!(
                "the import is over the limit of {MAX_MEGABYTES} MB of memory; import fewer matches at a time, or set a longer `interval`"
            ));
        }
        Ok(())
    }
}

/// At most, in JSON.
pub fn of_text(text: &str) -> usize {
    let is_escaped = |byte: &u8| matches!(byte, ..b' ' | b'"' | b'\\');
    text.len() + "u0000".len() * text.bytes().filter(is_escaped).count()
}

pub fn of_values(values: impl IntoIterator<Item = (Symbol, Value)>) -> usize {
    const LONGEST_NUMBER: usize = 24;
    let of_value = |value: Value| value.symbol().map_or(LONGEST_NUMBER, |it| of_text(it.as_str()));
    values.into_iter().map(|(name, value)| VALUE + of_text(name.as_str()) + of_value(value)).sum()
}

pub fn of_change(change: &Change) -> usize {
    CHANGE
        + change.kind.map_or(0, |kind| of_text(kind.as_str()))
        + of_values(change.attributes.iter())
}

pub fn of_terrain(terrain: &Terrain) -> usize {
    match terrain {
        Terrain::Grid(grid) => CELL_OF_A_GRID * grid.size().0 * grid.size().1,
        Terrain::Walls(walls) => {
            walls.polygons().map(|corners| CHANGE + VALUE * corners.len()).sum()
        }
        _ => 0,
    }
}
