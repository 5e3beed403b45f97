//! The entities of one kind by where they stand: square cells, of which only those in use exist.
//!
//! A scene does not know the game's unit of length, so the cells take their size from the crowd.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{EntityId, Point};

/// How many entities a cell should hold, on average. It is laid out anew when far from that.
const USUAL_OCCUPANCY: usize = 6;
const TOLERANCE: usize = 4;
/// Entities in one place never come apart.
const MOST_HALVINGS: usize = 24;

type Cell = [i32; 2];
type Placed = (EntityId, Point);

#[derive(Clone, Debug)]
pub struct SpatialIndex {
    side: f32,
    /// With the positions, so that a search reads no entity that lies too far off.
    cells: FxHashMap<Cell, Vec<Placed>>,
    /// It is not laid out again sooner, so that each change bears a fixed share of the cost.
    changes_due: usize,
}

fn cell_at(point: Point, side: f32) -> Cell {
    // Rounding down is a library call on baseline x86-64, and any rising function will do.
    [point.x, point.y].map(|axis| ((axis / side) as i32).saturating_sub(i32::from(axis < 0.0)))
}

impl SpatialIndex {
    /// So few are quicker to go through than to look up.
    pub const FEWEST_ENTITIES: usize = 96;

    pub fn of(entities: &[Placed]) -> Self {
        let axes = entities.iter().flat_map(|(_, point)| [point.x.abs(), point.y.abs()]);
        let extent = axes.filter(|axis| axis.is_finite()).fold(1e-6, f32::max);
        let is_fine_enough = |&side: &f32| {
            let cells: FxHashSet<Cell> =
                entities.iter().map(|&(_, point)| cell_at(point, side)).collect();
            cells.len() * USUAL_OCCUPANCY * 2 > entities.len()
        };
        let sides = Vec::from_iter((0..MOST_HALVINGS).map(|times| extent / (1 << times) as f32));
        let first = sides.partition_point(|side| !is_fine_enough(side));
        let side = sides.get(first).copied().unwrap_or(extent);
        let mut index = Self { side, cells: FxHashMap::default(), changes_due: 0 };
        entities.iter().for_each(|&(id, point)| index.shift(id, None, Some(point)));
        Self { changes_due: entities.len() / 2, ..index }
    }

    /// Adds, moves or removes an entity.
    pub fn shift(&mut self, id: EntityId, from: Option<Point>, to: Option<Point>) {
        self.changes_due = self.changes_due.saturating_sub(1);
        let [left, entered] = [from, to].map(|point| point.map(|point| cell_at(point, self.side)));
        if let Some((cell, members)) = left.and_then(|it| Some((it, self.cells.get_mut(&it)?)))
            && let Some(place) = members.iter().position(|&(known, _)| known == id)
        {
            if let Some(point) = to.filter(|_| left == entered) {
                return members[place].1 = point;
            }
            members.swap_remove(place);
            if members.is_empty() {
                self.cells.remove(&cell);
            }
        }
        if let Some((cell, point)) = entered.zip(to) {
            self.cells.entry(cell).or_default().push((id, point));
        }
    }

    /// Whether its cells have stopped suiting so many entities.
    pub fn is_outdated(&self, entities: usize) -> bool {
        let room = self.cells.len() * USUAL_OCCUPANCY;
        self.changes_due == 0 && (entities > TOLERANCE * room || room > TOLERANCE * entities)
    }

    /// A radius that would hold about so many entities, where there are any.
    pub fn radius_for(&self, entities: usize) -> f32 {
        self.side * (1.0 + entities as f32 / USUAL_OCCUPANCY as f32).sqrt()
    }

    /// Whether a search so far costs less than going through all the cells.
    pub fn helps_within(&self, radius: f32) -> bool {
        let across = 2.0 * radius / self.side + 2.0;
        across * across <= self.cells.len() as f32
    }

    /// All within `radius` on the ground, and some beyond it, in no order. The index must help there.
    pub fn around(&self, center: Point, radius: f32, visit: &mut dyn FnMut(&[Placed])) {
        // A distance is rounded, and so may lie within the radius while a coordinate does not.
        let radius = radius * 1.001;
        let [[left, top], [right, bottom]] = [-radius, radius]
            .map(|reach| cell_at(Point::new(center.x + reach, center.y + reach), self.side));
        for row in top..=bottom {
            let cells = (left..=right).filter_map(|column| self.cells.get(&[column, row]));
            cells.for_each(|members| visit(members));
        }
    }
}
