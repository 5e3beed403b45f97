//! Samples as rows, with a column for each weight.

use playalike_tree::choice::{Cue, Family, Group, Measure, Weights};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::packed::{Packed, Row, SparseRow};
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

/// Whose weights a row's cues bear on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Bearing {
    Group(Group),
    /// The group's, and those of any candidate.
    Candidate(Group),
}

/// The one or two columns that a cell bears on. Their weights are added once, and not in each row.
struct Slot {
    columns: [Option<usize>; 2],
    support: u32,
    squares: f64,
}

pub struct Rows<'a> {
    may_use: &'a CueFilter<'a>,
    column_index: FxHashMap<(Group, Cue), usize>,
    /// In the order of their first use, so that sums do not depend on any hash.
    columns: Vec<Column>,
    /// For each bearing: its number, and each cue's slot unless it may not be used.
    slot_index: FxHashMap<Bearing, (usize, FxHashMap<Cue, Option<u32>>)>,
    slots: Vec<Slot>,
    cells: Vec<(u32, f32)>,
    rows: Vec<SparseRow>,
}

pub type CueFilter<'a> = dyn Fn(Cue) -> bool + Sync + 'a;

impl<'a> Rows<'a> {
    pub fn new(may_use: &'a CueFilter<'a>) -> Self {
        let (column_index, columns, slot_index, slots, cells, rows) = Default::default();
        Self { may_use, column_index, columns, slot_index, slots, cells, rows }
    }

    pub fn add(&mut self, bearing: Bearing, cues: &[(Cue, f32)]) -> Row {
        let Self { may_use, column_index, columns, slot_index, slots, cells, rows } = self;
        let (start, new) = (cells.len(), slot_index.len());
        let (shape, slot_index) = slot_index.entry(bearing).or_insert((new, FxHashMap::default()));
        let groups = match bearing {
            Bearing::Group(group) => [None, Some(group)],
            Bearing::Candidate(group) => [Some(Group::Any), Some(group)],
        };
        for &(cue, amount) in cues.iter().filter(|(_, amount)| *amount != 0.0) {
            let slot = slot_index.get(&cue).copied().unwrap_or_else(|| {
                let mut column = |group| {
                    *column_index.entry((group, cue)).or_insert_with(|| {
                        columns.push(Column { group, cue, support: 0, squares: 0.0 });
                        columns.len() - 1
                    })
                };
                let slot = may_use(cue).then(|| {
                    let columns = groups.map(|group| group.map(&mut column));
                    slots.push(Slot { columns, support: 0, squares: 0.0 });
                    slots.len() as u32 - 1
                });
                slot_index.insert(cue, slot);
                slot
            });
            if let Some(index) = slot {
                let slot = &mut slots[index as usize];
                slot.support += 1;
                slot.squares += f64::from(amount) * f64::from(amount);
                cells.push((index, amount));
            }
        }
        rows.push(SparseRow { shape: *shape, cells: start..cells.len() });
        Row(rows.len() as u32 - 1)
    }

    /// Minimizes the penalties plus the loss of all cases. `loss` is given the rows, some of the
    /// cases and the weights, and adds to a gradient. `curvature` is about its second derivative by a score.
    pub fn fit<Case: Sync>(
        mut self,
        cases: &[Case],
        curvature: f64,
        loss: impl Fn(&Packed, &[Case], &[f32], &mut [f32]) -> f64 + Sync,
    ) -> Weights {
        let packed = Packed::new(&self.rows, &std::mem::take(&mut self.cells), self.slots.len());
        let mut columns = self.columns;
        for Slot { columns: own, support, squares } in &self.slots {
            for &column in own.iter().flatten() {
                columns[column].support += support;
                columns[column].squares += squares;
            }
        }
        let penalties: Vec<f64> = columns.iter().map(Column::penalty).collect();
        // The search runs in units in which every weight has a like effect on the loss.
        let unit = |(column, penalty): (&Column, &f64)| {
            let is_kept = column.support >= LEAST_SUPPORT
                || matches!(column.cue.measure(), Some(Measure::Always | Measure::WrittenChoice));
            if is_kept { 1.0 / (penalty + curvature * column.squares).sqrt() } else { 0.0 }
        };
        let units: Vec<f64> = columns.iter().zip(&penalties).map(unit).collect();
        let mut weights = vec![0.0; units.len()];
        let best = lbfgs::minimize(units.len(), |point, gradient| {
            weights
                .iter_mut()
                .zip(point)
                .zip(&units)
                .for_each(|((weight, scaled), unit)| *weight = scaled * unit);
            let mut sums = vec![0.0; packed.width];
            for (slot, &place) in self.slots.iter().zip(&packed.places) {
                sums[place] =
                    slot.columns.iter().flatten().map(|&it| weights[it]).sum::<f64>() as f32;
            }
            let of_shard = |shard: &[Case]| {
                let mut part = vec![0.0; sums.len()];
                (loss(&packed, shard, &sums, &mut part), part)
            };
            let mut total = 0.0;
            gradient.fill(0.0);
            for (loss, part) in cases.par_chunks(SHARD).map(of_shard).collect::<Vec<_>>() {
                total += loss;
                for (slot, &place) in self.slots.iter().zip(&packed.places) {
                    let slope = f64::from(part[place]);
                    slot.columns.iter().flatten().for_each(|&column| gradient[column] += slope);
                }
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
        for ((column, scaled), unit) in columns.iter().zip(best).zip(units) {
            let size = (column.squares / f64::from(column.support)).sqrt();
            if (scaled * unit * size).abs() >= NEGLIGIBLE_EFFECT {
                fitted.set(column.group, column.cue, rounded(scaled * unit));
            }
        }
        fitted
    }
}
