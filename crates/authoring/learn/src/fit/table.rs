//! Rows with a column for each weight, and the search for the best weights.

use std::ops::Range;

use playalike_tree::choice::{Family, Feature, Group, Measure, Weights};
use rustc_hash::FxHashMap;

use super::cells::Cells;
use super::lbfgs;
use crate::statistics::rounded;

/// A weight that fewer rows than this bear on is left out.
const LEAST_SUPPORT: u32 = 4;
/// A weight that moves a typical score by less than this is not stored.
const NEGLIGIBLE_EFFECT: f64 = 0.005;

struct Column {
    group: Group,
    feature: Feature,
    support: u32,
    squares: f64,
}

impl Column {
    /// The precision of its weight's Gaussian prior. Accuracy on the kitchen's players hardly moves
    /// between a third of this and three times it.
    fn penalty(&self) -> f64 {
        let mean_square = (self.squares / f64::from(self.support)).max(1.0);
        match self.feature.measure() {
            Some(Measure::Always) => 0.01,
            // It sets the rate of departures, which must come out right from a single take too.
            Some(Measure::WrittenChoice) if self.group == Group::Any => 0.2,
            // A logarithm's mean depends on the game's unit of length, and its differences do not.
            Some(Measure::LogPath) => 0.5,
            // The designer named it because it sets some candidates apart, who may be few.
            _ if self.feature.family == Family::Notice
                && self.group != Group::Intervene
                && mean_square == 1.0 =>
            {
                0.2
            }
            _ => 2.0 * mean_square,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Row {
    pub block: u32,
    pub index: u32,
}

/// One feature in one block, and the one or two columns that it bears on.
struct Slot {
    columns: Vec<usize>,
    rows: Range<usize>,
    cells: Cells,
}

#[derive(Default)]
pub struct Table {
    rows: usize,
    block_starts: Vec<usize>,
    column_index: FxHashMap<(Group, Feature), usize>,
    columns: Vec<Column>,
    slots: Vec<Slot>,
}

impl Table {
    /// Adds rows that bear on the weights of these groups, and that each occur so often.
    pub fn add_block(
        &mut self,
        groups: &[Group],
        uses: &[u32],
        features: impl Iterator<Item = (Feature, Vec<(u32, f32)>)>,
    ) {
        let rows = self.rows..self.rows + uses.len();
        self.block_starts.push(rows.start);
        self.rows = rows.end;
        for (feature, cells) in features {
            let (mut support, mut squares) = (0, 0.0);
            for &(row, amount) in &cells {
                support += uses[row as usize];
                squares += f64::from(uses[row as usize]) * f64::from(amount) * f64::from(amount);
            }
            let column = |&group: &Group| {
                let index = *self.column_index.entry((group, feature)).or_insert_with(|| {
                    self.columns.push(Column { group, feature, support: 0, squares: 0.0 });
                    self.columns.len() - 1
                });
                self.columns[index].support += support;
                self.columns[index].squares += squares;
                index
            };
            let columns = groups.iter().map(column).collect();
            let cells = Cells::new(cells, rows.len());
            self.slots.push(Slot { columns, rows: rows.clone(), cells });
        }
    }

    /// Where the row's score and slope lie among all.
    pub fn place(&self, row: Row) -> usize {
        self.block_starts[row.block as usize] + row.index as usize
    }

    /// Minimizes the penalties plus a loss. `loss` is given the rows' scores, and adds up its slope by
    /// each. `curvature` is about its second derivative by a score.
    pub fn fit(&self, curvature: f64, mut loss: impl FnMut(&[f32], &mut [f32]) -> f64) -> Weights {
        let penalties: Vec<f64> = self.columns.iter().map(Column::penalty).collect();
        // The search runs in units in which every weight has a like effect on the loss.
        let unit = |(column, penalty): (&Column, &f64)| {
            let is_kept = column.support >= LEAST_SUPPORT
                || matches!(
                    column.feature.measure(),
                    Some(Measure::Always | Measure::WrittenChoice)
                );
            if is_kept { 1.0 / (penalty + curvature * column.squares).sqrt() } else { 0.0 }
        };
        let units: Vec<f64> = self.columns.iter().zip(&penalties).map(unit).collect();
        let (mut scores, mut slopes) = (vec![0.0; self.rows], vec![0.0; self.rows]);
        let best = lbfgs::minimize(units.len(), |point, gradient| {
            let weights = Vec::from_iter(point.iter().zip(&units).map(|(it, unit)| it * unit));
            scores.fill(0.0);
            for Slot { columns, rows, cells } in &self.slots {
                let weight: f64 = columns.iter().map(|&column| weights[column]).sum();
                cells.add_to(&mut scores[rows.clone()], weight as f32);
            }
            slopes.fill(0.0);
            let mut total = loss(&scores, &mut slopes);
            gradient.fill(0.0);
            for Slot { columns, rows, cells } in &self.slots {
                let slope = cells.slope(&slopes[rows.clone()]);
                columns.iter().for_each(|&column| gradient[column] += slope);
            }
            for (((slope, weight), penalty), unit) in
                gradient.iter_mut().zip(&weights).zip(&penalties).zip(&units)
            {
                total += penalty * weight * weight / 2.0;
                *slope = (*slope + penalty * weight) * unit;
            }
            total
        });
        let mut fitted = Weights::default();
        for ((column, scaled), unit) in self.columns.iter().zip(best).zip(units) {
            let size = (column.squares / f64::from(column.support)).sqrt();
            if (scaled * unit * size).abs() >= NEGLIGIBLE_EFFECT {
                fitted.set(column.group, column.feature, rounded(scaled * unit));
            }
        }
        fitted
    }
}
