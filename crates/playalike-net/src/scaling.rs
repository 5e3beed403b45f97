use crate::Matrix;

const LOWEST: usize = 0;
const HIGHEST: usize = 1;
const MEAN: usize = 2;
const SPREAD: usize = 3;

/// Brings each column to a mean of 0 and a spread near 1. It first clamps to the range that
/// training saw, because a network's answer outside it is arbitrary.
#[derive(Clone, Debug, PartialEq)]
pub struct Scaling(Matrix);

impl Scaling {
    pub fn fit(patterns: &Matrix) -> Self {
        let columns = patterns.columns();
        let mut table = Matrix::zeros(4, columns);
        if patterns.rows() == 0 {
            table.row_mut(SPREAD).fill(1.0);
            return Self(table);
        }
        // The extremes; then the sums of differences from the first row, and of their squares.
        let first = patterns.row(0);
        let mut tallies: Vec<_> = first.iter().map(|&value| (value, value, 0.0, 0.0)).collect();
        for row in 0..patterns.rows() {
            for ((tally, &value), &first) in tallies.iter_mut().zip(patterns.row(row)).zip(first) {
                let offset = f64::from(value) - f64::from(first);
                *tally = (
                    tally.0.min(value),
                    tally.1.max(value),
                    tally.2 + offset,
                    tally.3 + offset * offset,
                );
            }
        }
        let count = patterns.rows() as f64;
        for (column, (lowest, highest, sum, squares)) in tallies.into_iter().enumerate() {
            let deviation =
                (squares / count - (sum / count) * (sum / count)).max(0.0).sqrt() as f32;
            // By its deviation alone, a rare flag would be scaled up until it swamped the rest.
            let spread = deviation.max((highest - lowest) / 4.0);
            table.row_mut(LOWEST)[column] = lowest;
            table.row_mut(HIGHEST)[column] = highest;
            table.row_mut(MEAN)[column] = first[column] + (sum / count) as f32;
            table.row_mut(SPREAD)[column] = if spread.is_normal() { spread } else { 1.0 };
        }
        Self(table)
    }

    /// None unless the rows are the lowest, the highest, the mean and a positive spread.
    pub fn from_table(table: Matrix) -> Option<Self> {
        (table.rows() == 4 && table.row(SPREAD).iter().all(|&spread| spread > 0.0))
            .then_some(Self(table))
    }

    pub fn table(&self) -> &Matrix {
        &self.0
    }

    pub fn apply(&self, pattern: &mut [f32]) {
        let count = pattern.len();
        let [lowest, highest, mean, spread] =
            [LOWEST, HIGHEST, MEAN, SPREAD].map(|row| &self.0.row(row)[..count]);
        for (column, value) in pattern.iter_mut().enumerate() {
            let clamped = value.max(lowest[column]).min(highest[column]);
            *value = (clamped - mean[column]) / spread[column];
        }
    }

    /// Scales one value without clamping it.
    pub fn scaled(&self, column: usize, value: f32) -> f32 {
        (value - self.0.row(MEAN)[column]) / self.0.row(SPREAD)[column]
    }

    /// Undoes the scaling, and stays within the range that training saw.
    pub fn restored(&self, column: usize, scaled: f32) -> f32 {
        let [lowest, highest, mean, spread] =
            [LOWEST, HIGHEST, MEAN, SPREAD].map(|row| self.0.row(row)[column]);
        (scaled * spread + mean).max(lowest).min(highest)
    }
}
