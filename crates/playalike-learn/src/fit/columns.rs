//! Samples as sparse rows, with a column for each weight.

use std::ops::Range;

use playalike_tree::choice::{Cue, Family, Group, Measure, Weights};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{lbfgs, rounded};

/// Cases are summed in shards of a fixed size and order, so that threads do not change the bits.
const SHARD: usize = 1024;
/// A weight that fewer rows than this bear on is left out.
const LEAST_SUPPORT: u32 = 4;
/// A weight that moves a typical score by less than this is not stored.
const NEGLIGIBLE_EFFECT: f64 = 0.005;

struct Column {
    group: Group,
    cue: Cue,
    support: u32,
    squares: f64,
}

impl Column {
    /// The precision of its weight's Gaussian prior. Accuracy on the kitchen's players hardly moves
    /// between a third of this and three times it.
    fn penalty(&self) -> f64 {
        let mean_square = (self.squares / f64::from(self.support)).max(1.0);
        match self.cue.measure() {
            Some(Measure::Always) => 0.01,
            // It sets the rate of departures, which must come out right from a single take too.
            Some(Measure::WrittenChoice) if self.group == Group::Any => 0.2,
            // A logarithm's mean depends on the game's unit of length, and its differences do not.
            Some(Measure::LogPath) => 0.5,
            // The designer named it because it sets some candidates apart, who may be few.
            _ if self.cue.family == Family::Notice
                && self.group != Group::Intervene
                && mean_square == 1.0 =>
            {
                0.2
            }
            _ => 2.0 * mean_square,
        }
    }
}

pub struct Rows<'a> {
    may_use: &'a CueFilter<'a>,
    index: FxHashMap<(Group, Cue), Option<u32>>,
    /// In the order of their first use, so that sums do not depend on any hash.
    columns: Vec<Column>,
    cells: Vec<(u32, f32)>,
}

pub type CueFilter<'a> = dyn Fn(Cue) -> bool + Sync + 'a;
pub type Row = Range<usize>;

impl<'a> Rows<'a> {
    pub fn new(may_use: &'a CueFilter<'a>) -> Self {
        Self { may_use, index: FxHashMap::default(), columns: Vec::new(), cells: Vec::new() }
    }

    /// Adds a row in which each cue bears on its weight in each of the groups.
    pub fn add(&mut self, groups: &[Group], cues: &[(Cue, f32)]) -> Row {
        let start = self.cells.len();
        for &group in groups {
            for &(cue, amount) in cues.iter().filter(|(_, amount)| *amount != 0.0) {
                let column = *self.index.entry((group, cue)).or_insert_with(|| {
                    (self.may_use)(cue).then(|| {
                        self.columns.push(Column { group, cue, support: 0, squares: 0.0 });
                        self.columns.len() as u32 - 1
                    })
                });
                if let Some(index) = column {
                    let column = &mut self.columns[index as usize];
                    column.support += 1;
                    column.squares += f64::from(amount) * f64::from(amount);
                    self.cells.push((index, amount));
                }
            }
        }
        start..self.cells.len()
    }

    #[inline]
    pub fn score(&self, row: &Row, weights: &[f64]) -> f64 {
        self.cells[row.clone()]
            .iter()
            .map(|&(column, amount)| weights[column as usize] * f64::from(amount))
            .sum()
    }

    /// Adds what a row gives to the gradient, if the loss has this slope by its score.
    #[inline]
    pub fn add_gradient(&self, row: &Row, slope: f64, gradient: &mut [f64]) {
        for &(column, amount) in &self.cells[row.clone()] {
            gradient[column as usize] += slope * f64::from(amount);
        }
    }

    /// Minimizes the penalties plus the loss of all cases. `loss` is given some of the cases and
    /// the weights, and adds to a gradient. `curvature` is about its second derivative by a score.
    pub fn fit<Case: Sync>(
        &self,
        cases: &[Case],
        curvature: f64,
        loss: impl Fn(&[Case], &[f64], &mut [f64]) -> f64 + Sync,
    ) -> Weights {
        let penalties: Vec<f64> = self.columns.iter().map(Column::penalty).collect();
        // The search runs in units in which every weight has a like effect on the loss.
        let unit = |(column, penalty): (&Column, &f64)| {
            let is_kept = column.support >= LEAST_SUPPORT
                || matches!(column.cue.measure(), Some(Measure::Always | Measure::WrittenChoice));
            if is_kept { 1.0 / (penalty + curvature * column.squares).sqrt() } else { 0.0 }
        };
        let units: Vec<f64> = self.columns.iter().zip(&penalties).map(unit).collect();
        let mut weights = vec![0.0; units.len()];
        let best = lbfgs::minimize(units.len(), |point, gradient| {
            weights
                .iter_mut()
                .zip(point)
                .zip(&units)
                .for_each(|((weight, scaled), unit)| *weight = scaled * unit);
            let of_shard = |shard: &[Case]| {
                let mut part = vec![0.0; weights.len()];
                (loss(shard, &weights, &mut part), part)
            };
            let mut total = 0.0;
            gradient.fill(0.0);
            for (loss, part) in cases.par_chunks(SHARD).map(of_shard).collect::<Vec<_>>() {
                total += loss;
                gradient.iter_mut().zip(part).for_each(|(slope, part)| *slope += part);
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
                fitted.set(column.group, column.cue, rounded(scaled * unit));
            }
        }
        fitted
    }
}
