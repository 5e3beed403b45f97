//! Terrain of square cells, walked with four keys.
//!
//! A key turns the walker, and moves it if the cell ahead is floor. A target is reached when the
//! walker faces it from the next cell, and distance counts keys, turns included.

mod detours;
mod searches;

use std::collections::VecDeque;
use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::{Degrees, Point, Pose};
pub use detours::Detours;
use searches::Searches;

/// The most cells along either side.
pub const MAX_SIDE: usize = 2048;
/// A grid of up to so many cells keeps its targets' distance fields, in up to so many bytes. Beyond either, it searches.
const MOST_TABULATED: usize = 256 * 256;
const CACHE_BYTES: usize = 64 << 20;
const UNREACHABLE: u16 = u16::MAX;

/// One of the four keys. North is towards row zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    East,
    South,
    West,
    North,
}

impl Heading {
    pub const ALL: [Self; 4] = [Self::East, Self::South, Self::West, Self::North];

    pub fn nearest(facing: Degrees) -> Self {
        Self::ALL[(nearest_whole(facing.0 / 90.0) & 3) as usize]
    }

    /// After so many quarter turns from x towards y.
    pub fn turned(self, quarters: u8) -> Self {
        Self::ALL[(self as usize + usize::from(quarters)) % 4]
    }

    pub fn degrees(self) -> Degrees {
        Degrees(f32::from(self as u8) * 90.0)
    }
}

/// A column and a row, which may lie outside the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub x: i32,
    pub y: i32,
}

impl Cell {
    #[inline]
    pub fn at(point: Point) -> Self {
        Self { x: nearest_whole(point.x), y: nearest_whole(point.y) }
    }

    pub fn center(self) -> Point {
        Point::new(self.x as f32, self.y as f32)
    }

    #[inline]
    pub fn toward(self, heading: Heading) -> Self {
        let (x, y) = [(1, 0), (0, 1), (-1, 0), (0, -1)][heading as usize];
        Self { x: self.x.saturating_add(x), y: self.y.saturating_add(y) }
    }
}

/// `f32::round` is a library call on baseline x86-64, and this is on the hottest path.
#[inline]
fn nearest_whole(number: f32) -> i32 {
    (number + 0.5f32.copysign(number)) as i32
}

/// Why some rows are no grid.
#[derive(Clone, Debug)]
pub struct GridError(String);

impl fmt::Display for GridError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for GridError {}

/// Which cells can be stood on.
#[derive(Debug, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct Grid {
    width: usize,
    floor: Arc<[bool]>,
    /// For each target cell: the keys needed from each cell by a walker not yet facing it. A large grid has none.
    fields: Vec<OnceLock<Box<[u16]>>>,
    cached_bytes: AtomicUsize,
    searches: Arc<Searches>,
}

impl Grid {
    /// Reads rows of `.` for floor and `#` for anything else.
    pub fn from_rows(rows: &[impl AsRef<str>]) -> Result<Self, GridError> {
        let width = rows.first().map_or(0, |row| row.as_ref().len());
        if !(1..=MAX_SIDE).contains(&width) || rows.len() > MAX_SIDE {
            return Err(GridError(format!("a grid has 1 to {MAX_SIDE} rows and columns")));
        }
        let mut floor = Vec::new();
        for (number, row) in (1..).zip(rows.iter().map(AsRef::as_ref)) {
            if let Some(odd) = row.chars().find(|cell| !matches!(cell, '.' | '#')) {
                return Err(GridError(format!(
                    "grid row {number} holds `{odd}`; floor is `.` and wall `#`"
                )));
            }
            if row.len() != width {
                let cells = row.len();
                return Err(GridError(format!("grid row {number} has {cells} cells, not {width}")));
            }
            floor.extend(row.chars().map(|cell| cell == '.'));
        }
        Ok(Self::new(width, floor.into()))
    }

    fn new(width: usize, floor: Arc<[bool]>) -> Self {
        let tabulated = if floor.len() <= MOST_TABULATED { floor.len() } else { 0 };
        let (cached_bytes, searches) = Default::default();
        Self { width, floor, fields: vec![OnceLock::new(); tabulated], cached_bytes, searches }
    }
}

#[doc(hidden)]
impl Grid {
    /// Its columns and rows.
    pub fn size(&self) -> (usize, usize) {
        (self.width, self.floor.len() / self.width)
    }

    /// A grid of the same size, whose every cell is as the one that `source` names is here.
    pub fn rearranged(&self, source: impl Fn(Point) -> Point) -> Self {
        let cell =
            |index: usize| Point::new((index % self.width) as f32, (index / self.width) as f32);
        let floor = (0..self.floor.len()).map(|index| self.is_floor(Cell::at(source(cell(index)))));
        Self::new(self.width, floor.collect())
    }

    pub fn is_floor(&self, cell: Cell) -> bool {
        self.index(cell).is_some_and(|index| self.floor[index])
    }

    /// The fewest keys after which the walker faces `target`. From a cell that is not floor, such
    /// as a station's, the count starts beside it.
    #[inline]
    pub fn keys_to(&self, from: Pose, target: Cell) -> Option<u16> {
        let start = Cell::at(from.position);
        let on_floor = self.index(start).filter(|&index| self.floor[index]);
        let is_near = start.x.abs_diff(target.x) | start.y.abs_diff(target.y) <= 1;
        let faces_it =
            || on_floor.is_some() && start.toward(Heading::nearest(from.facing)) == target;
        if is_near && (start == target || faces_it()) {
            return Some(0);
        }
        let slot = self.fields.get(self.index(target)?);
        let keys = match slot.and_then(OnceLock::get).zip(on_floor) {
            Some((field, index)) => field[index],
            None => self.keys_in_any_case(start, target, slot),
        };
        (keys != UNREACHABLE).then_some(keys)
    }

    #[inline(never)]
    fn keys_in_any_case(
        &self,
        start: Cell,
        target: Cell,
        slot: Option<&OnceLock<Box<[u16]>>>,
    ) -> u16 {
        let Some(slot) = slot.filter(|slot| slot.get().is_some() || self.reserve_field()) else {
            return self.searches.keys(self, start, target);
        };
        let field = slot.get_or_init(|| self.field(target));
        let at = |cell| self.index(cell).map_or(UNREACHABLE, |index| field[index]);
        let beside = Heading::ALL.into_iter().map(|heading| at(start.toward(heading)));
        if self.is_floor(start) { at(start) } else { beside.fold(UNREACHABLE, u16::min) }
    }

    /// A count that [`Self::keys_to`] is never below.
    #[inline]
    pub fn fewest_keys(&self, from: Point, to: Point) -> f32 {
        let [start, target] = [from, to].map(Cell::at);
        start.x.abs_diff(target.x).saturating_add(start.y.abs_diff(target.y)).saturating_sub(2)
            as f32
    }

    /// Where a key leaves a walker who is bound for `target`, which is never walked onto.
    pub fn after_key(&self, from: Pose, key: Heading, target: Cell) -> Pose {
        let ahead = Cell::at(from.position).toward(key);
        let moves = ahead != target && self.is_floor(ahead);
        Pose { position: if moves { ahead.center() } else { from.position }, facing: key.degrees() }
    }

    /// The first key of a shortest route, or none if there is no route or no need.
    pub fn first_key(&self, from: Pose, target: Cell) -> Option<Heading> {
        self.keys_to(from, target).filter(|&keys| keys > 0)?;
        Heading::ALL.into_iter().min_by_key(|&key| {
            let after = self.after_key(from, key, target);
            // A rounded position can lie in a wall, where turning on the spot gets nowhere.
            let keys = self.keys_to(after, target).unwrap_or(UNREACHABLE);
            (!self.is_floor(Cell::at(after.position)), keys)
        })
    }

    #[inline]
    fn index(&self, cell: Cell) -> Option<usize> {
        let (x, y) = (usize::try_from(cell.x).ok()?, usize::try_from(cell.y).ok()?);
        (x < self.width && y < MAX_SIDE)
            .then(|| y * self.width + x)
            .filter(|&index| index < self.floor.len())
    }

    fn reserve_field(&self) -> bool {
        let bytes = self.floor.len() * size_of::<u16>();
        let grow = |used: usize| Some(used + bytes).filter(|&total| total <= CACHE_BYTES);
        self.cached_bytes.fetch_update(Ordering::Relaxed, Ordering::Relaxed, grow).is_ok()
    }

    /// The cells from which one key suffices: beside the target (a turn), and two cells straight from it (a step).
    fn last_cells(&self, target: Cell) -> impl Iterator<Item = Cell> + Clone {
        let ways = Heading::ALL.into_iter().filter(move |&way| self.is_floor(target.toward(way)));
        ways.flat_map(move |way| [target.toward(way), target.toward(way).toward(way)])
    }

    fn field(&self, target: Cell) -> Box<[u16]> {
        let mut field = vec![UNREACHABLE; self.floor.len()];
        let mut frontier = VecDeque::from_iter(self.last_cells(target).map(|cell| (cell, 1)));
        while let Some((cell, keys)) = frontier.pop_front() {
            if let Some(index) = self.index(cell)
                && self.floor[index]
                && cell != target
                && field[index] == UNREACHABLE
            {
                field[index] = keys;
                frontier.extend(Heading::ALL.map(|heading| (cell.toward(heading), keys + 1)));
            }
        }
        field.into()
    }
}

impl Clone for Grid {
    fn clone(&self) -> Self {
        Self { searches: self.searches.clone(), ..Self::new(self.width, self.floor.clone()) }
    }
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        self.width == other.width && self.floor == other.floor
    }
}

impl TryFrom<Vec<String>> for Grid {
    type Error = GridError;
    fn try_from(rows: Vec<String>) -> Result<Self, GridError> {
        Self::from_rows(&rows)
    }
}

impl From<Grid> for Vec<String> {
    fn from(grid: Grid) -> Self {
        let text = |row: &[bool]| row.iter().map(|&floor| if floor { '.' } else { '#' }).collect();
        grid.floor.chunks(grid.width).map(text).collect()
    }
}
