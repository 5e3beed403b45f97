//! The edges of many polygons, by the square cells that they cross.

use crate::Point;

/// Of a cell's side. It covers the rounding of a line's place.
const MARGIN: f32 = 0.01;

/// A polygon's index, and an edge of it.
pub type Edge = (u32, [Point; 2]);

#[derive(Clone, Debug)]
pub struct EdgeGrid {
    low: Point,
    cells_in_unit: f32,
    /// Along either axis.
    count: usize,
    cells: Vec<Vec<Edge>>,
}

impl EdgeGrid {
    /// It has about as many cells as there are edges.
    pub fn new(edges: &[Edge], [low, high]: [Point; 2]) -> Self {
        let count = edges.len().isqrt().max(1);
        let side = f32::max(high.x - low.x, high.y - low.y);
        let cells_in_unit = (count as f32 / side).clamp(f32::MIN_POSITIVE, f32::MAX);
        let (grid, mut cells) = (
            Self { low, cells_in_unit, count, cells: Vec::new() },
            vec![Vec::new(); count * count],
        );
        for &edge @ (_, [start, end]) in edges {
            grid.any_cell(start, end, &mut |cell| {
                cells[cell].push(edge);
                false
            });
        }
        Self { cells, ..grid }
    }

    /// Whether this holds of any edge near the line. It starts at `from`, and may see an edge twice.
    pub fn any_near(&self, from: Point, to: Point, mut holds: impl FnMut(&Edge) -> bool) -> bool {
        self.any_cell(from, to, &mut |cell| self.cells[cell].iter().any(&mut holds))
    }

    /// Goes along the longer axis, a strip of cells at a time.
    fn any_cell(&self, from: Point, to: Point, holds: &mut dyn FnMut(usize) -> bool) -> bool {
        let [mut from, mut to] = [from, to]
            .map(|it| [it.x - self.low.x, it.y - self.low.y].map(|it| it * self.cells_in_unit));
        let mut strides = [1, self.count];
        if (to[1] - from[1]).abs() > (to[0] - from[0]).abs() {
            (from, to, strides) = ([from[1], from[0]], [to[1], to[0]], [self.count, 1]);
        }
        let cells = |one: f32, other: f32| {
            [one.min(other) - MARGIN, one.max(other) + MARGIN]
                .map(|it| (it as usize).min(self.count - 1))
        };
        let slope = if to[0] == from[0] { 0.0 } else { (to[1] - from[1]) / (to[0] - from[0]) };
        let across = |along: f32| {
            from[1] + slope * (along.max(from[0].min(to[0])).min(from[0].max(to[0])) - from[0])
        };
        let [first, last] = cells(from[0], to[0]);
        (first..=last).any(|step| {
            let strip = if to[0] < from[0] { last + first - step } else { step };
            let [low, high] = cells(across(strip as f32), across(strip as f32 + 1.0));
            (low..=high).any(|cell| holds(strip * strides[0] + cell * strides[1]))
        })
    }
}
