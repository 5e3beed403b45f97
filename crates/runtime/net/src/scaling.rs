use crate::Matrix;

const LOWEST: usize = 0;
const HIGHEST: usize = 1;
const MEAN: usize = 2;
const SPREAD: usize = 3;
/// A value that lies this many usual ranges outside the usual range is a glitch, such as a mouse
/// that was warped. One of them would squeeze all the true values into nothing.
const FENCE: f32 = 3.0;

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
        let usual = usual_ranges(patterns);
        let fence = |&(low, high): &(f32, f32)| match high - low {
            0.0 => (f32::MIN, f32::MAX),
            width => (low - FENCE * width, high + FENCE * width),
        };
        let fences: Vec<_> = usual.iter().map(fence).collect();
        // The extremes; then the sums of differences from a usual value, and of their squares.
        let mut tallies = vec![(f32::MAX, f32::MIN, 0.0, 0.0); columns];
        for row in 0..patterns.rows() {
            for (column, (tally, value)) in tallies.iter_mut().zip(patterns.row(row)).enumerate() {
                let value = value.max(fences[column].0).min(fences[column].1);
                let offset = f64::from(value) - f64::from(usual[column].0);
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
            let (low, high) = usual[column];
            let deviation =
                (squares / count - (sum / count) * (sum / count)).max(0.0).sqrt() as f32;
            // By its deviation alone, a rare flag would be scaled up until it swamped the rest.
            let spread =
                deviation.max(if high > low { high - low } else { highest - lowest } / 4.0);
            table.row_mut(LOWEST)[column] = lowest;
            table.row_mut(HIGHEST)[column] = highest;
            table.row_mut(MEAN)[column] = low + (sum / count) as f32;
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
            *value = scale(*value, [lowest[column], highest[column], mean[column], spread[column]]);
        }
    }

    /// Like [`Self::apply`], for one value.
    pub fn scaled(&self, column: usize, value: f32) -> f32 {
        scale(value, self.column(column))
    }

    fn column(&self, column: usize) -> [f32; 4] {
        [LOWEST, HIGHEST, MEAN, SPREAD].map(|row| self.0.row(row)[column])
    }

    /// Undoes the scaling, and stays within the range that training saw.
    pub fn restored(&self, column: usize, scaled: f32) -> f32 {
        let [lowest, highest, mean, spread] = self.column(column);
        (scaled * spread + mean).max(lowest).min(highest)
    }
}

#[inline]
fn scale(value: f32, [lowest, highest, mean, spread]: [f32; 4]) -> f32 {
    (value.max(lowest).min(highest) - mean) / spread
}

/// For each column, the range of all but the outermost hundredth of a sample of the rows.
fn usual_ranges(patterns: &Matrix) -> Vec<(f32, f32)> {
    const SAMPLE: usize = 2000;
    // Odd, so as not to fall in step with what alternates.
    let step = (patterns.rows() / SAMPLE) | 1;
    let range = |column: usize| {
        let mut values: Vec<f32> =
            (0..patterns.rows()).step_by(step).map(|row| patterns.row(row)[column]).collect();
        values.sort_unstable_by(f32::total_cmp);
        let outermost = values.len() / 200;
        (values[outermost], values[values.len() - 1 - outermost])
    };
    (0..patterns.columns()).map(range).collect()
}
