//! One feature's amounts in the rows of a fit, laid out for the products that it takes again and again.

/// A fixed number, so that a sum has the same bits whichever vector instructions take it.
const LANES: usize = 8;
/// An amount that one in so many rows has is quicker as a zero in the others than looked up in those.
const DENSE_ONE_IN: usize = 6;

pub enum Cells {
    /// One for each row.
    Dense(Vec<f32>),
    /// Each with its row.
    Sparse(Vec<(u32, f32)>),
}

impl Cells {
    pub fn new(cells: Vec<(u32, f32)>, rows: usize) -> Self {
        if cells.len() * DENSE_ONE_IN < rows {
            return Self::Sparse(cells);
        }
        let mut amounts = vec![0.0; rows];
        cells.iter().for_each(|&(row, amount)| amounts[row as usize] += amount);
        Self::Dense(amounts)
    }

    pub fn add_to(&self, scores: &mut [f32], weight: f32) {
        match self {
            Self::Dense(amounts) => {
                scores.iter_mut().zip(amounts).for_each(|(score, amount)| *score += weight * amount)
            }
            Self::Sparse(cells) => {
                cells.iter().for_each(|&(row, amount)| scores[row as usize] += weight * amount)
            }
        }
    }

    /// The loss's slope by the feature's weight, given that by each row's score.
    pub fn slope(&self, slopes: &[f32]) -> f64 {
        match self {
            Self::Dense(amounts) => dot(amounts, slopes),
            Self::Sparse(cells) => {
                cells.iter().map(|&(row, amount)| f64::from(amount * slopes[row as usize])).sum()
            }
        }
    }
}

fn dot(left: &[f32], right: &[f32]) -> f64 {
    let ((left, left_rest), (right, right_rest)) =
        (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
    let sums = left.iter().zip(right).fold([0.0; LANES], |sums, (left, right)| {
        std::array::from_fn(|lane| sums[lane] + left[lane] * right[lane])
    });
    let rest = left_rest.iter().zip(right_rest).map(|(left, right)| left * right);
    sums.into_iter().chain(rest).map(f64::from).sum()
}
