//! Gradient-boosted trees on histograms, with the logistic loss.

use playalike_scene::Random;
use rayon::prelude::*;

use crate::resampling::{shuffle, sorted};

const BINS: usize = 32;
const TREES: usize = 120;
const DEPTH: usize = 5;
const LEARNING_RATE: f32 = 0.1;
const FEWEST_IN_LEAF: f32 = 20.0;
/// Added to a leaf's curvature, where the mean example weighs one.
const RIDGE: f32 = 1.0;
/// Each tree sees one in so many of the features, which is faster and no weaker.
const FEATURE_STRIDE: usize = 4;
/// With a mean error below this, the training examples have nothing left to teach.
const SOLVED: f32 = 0.01;

/// Examples, with each feature's value as the number of its bin. A missing value has bin 0.
pub struct Binned {
    /// The features that vary, by their places in the examples that were given.
    pub features: Vec<usize>,
    /// Example after example.
    cells: Vec<u8>,
}

impl Binned {
    pub fn of(examples: &[&[Option<f64>]]) -> Self {
        let bin_feature = |feature: usize| {
            let values = sorted(examples.iter().filter_map(|example| example[feature]).collect());
            let mut edges = values.clone();
            edges.dedup();
            if edges.len() >= BINS {
                edges = (0..BINS - 1).map(|bin| values[bin * values.len() / (BINS - 1)]).collect();
                edges.dedup();
            }
            let bin = |value: f64| edges.partition_point(|&edge| edge <= value) as u8;
            let bins = Vec::from_iter(examples.iter().map(|e| e[feature].map_or(0, bin)));
            bins.iter().any(|&bin| bin != bins[0]).then_some((feature, bins))
        };
        let width = examples.first().map_or(0, |example| example.len());
        let (features, columns): (Vec<usize>, Vec<Vec<u8>>) =
            (0..width).into_par_iter().filter_map(bin_feature).unzip();
        let row = |example: usize| columns.iter().map(move |column| column[example]);
        Self { features, cells: (0..examples.len()).flat_map(row).collect() }
    }

    fn row(&self, example: usize) -> &[u8] {
        &self.cells[example * self.features.len()..][..self.features.len()]
    }
}

/// An example to learn from.
pub struct TrainingExample {
    pub example: usize,
    pub is_positive: bool,
    pub weight: f32,
}

pub struct Fit {
    /// The log odds of being positive, for every example, learned from or not.
    pub scores: Vec<f32>,
    /// How much each of the binned features lowered the loss.
    pub gains: Vec<f64>,
}

/// The loss's slope and curvature, and a count. The fourth lane lets one instruction add them.
#[derive(Clone, Copy, Default)]
struct Sums([f32; 4]);

impl Sums {
    fn plus(self, other: Self, times: f32) -> Self {
        Self(std::array::from_fn(|lane| self.0[lane] + other.0[lane] * times))
    }

    fn step(self) -> f32 {
        -self.0[0] / (self.0[1] + RIDGE)
    }

    fn merit(self) -> f32 {
        -self.0[0] * self.step()
    }

    fn count(self) -> f32 {
        self.0[2]
    }
}

/// For each feature of one tree.
type Histograms = Vec<[Sums; BINS]>;

/// Trees are not kept: every example goes down each one as it grows.
struct Grower<'a> {
    data: &'a Binned,
    features: Vec<usize>,
    /// For each example; zero for one that is held out.
    sums: Vec<Sums>,
    fit: Fit,
}

pub fn fit(
    data: &Binned,
    examples: usize,
    training: &[TrainingExample],
    mut random: Random,
) -> Fit {
    let fit = Fit { scores: vec![0.0; examples], gains: vec![0.0; data.features.len()] };
    let sums = vec![Sums::default(); examples];
    let mut grower = Grower { data, features: Vec::new(), sums, fit };
    let all = Vec::from_iter(0..examples);
    for _ in 0..TREES {
        let mut total_error = 0.0;
        for &TrainingExample { example, is_positive, weight } in training {
            let belief = 1.0 / (1.0 + (-grower.fit.scores[example]).exp());
            let error = weight * (belief - f32::from(is_positive));
            grower.sums[example] = Sums([error, weight * belief * (1.0 - belief), 1.0, 0.0]);
            total_error += error.abs();
        }
        if total_error <= SOLVED * training.len() as f32 {
            break;
        }
        let mut features = Vec::from_iter(0..data.features.len());
        shuffle(&mut features, &mut random);
        features.truncate(data.features.len().div_ceil(FEATURE_STRIDE));
        grower.features = features;
        grower.grow(&all, grower.histograms(&all), DEPTH);
    }
    grower.fit
}

impl Grower<'_> {
    fn histograms(&self, examples: &[usize]) -> Histograms {
        let mut histograms = vec![[Sums::default(); BINS]; self.features.len()];
        for &example in examples.iter().filter(|&&example| self.sums[example].count() > 0.0) {
            let (row, sums) = (self.data.row(example), self.sums[example]);
            for (histogram, &feature) in histograms.iter_mut().zip(&self.features) {
                let bin = &mut histogram[usize::from(row[feature]) % BINS];
                *bin = bin.plus(sums, 1.0);
            }
        }
        histograms
    }

    /// The gain, the feature, and the last bin that goes left.
    fn best_cut(&self, histograms: &Histograms, total: Sums) -> Option<(f32, usize, u8)> {
        let (mut best, mut best_merit) = (None, total.merit() + 1e-4);
        for (histogram, &feature) in histograms.iter().zip(&self.features) {
            let mut left = Sums::default();
            for (bin, &sums) in histogram.iter().enumerate().filter(|(_, s)| s.count() > 0.0) {
                left = left.plus(sums, 1.0);
                let right = total.plus(left, -1.0);
                if right.count() < FEWEST_IN_LEAF {
                    break;
                }
                let merit = left.merit() + right.merit();
                if left.count() >= FEWEST_IN_LEAF && merit > best_merit {
                    (best, best_merit) = (Some((merit - total.merit(), feature, bin as u8)), merit);
                }
            }
        }
        best
    }

    /// A leaf needs no histograms, and is given none.
    fn grow(&mut self, examples: &[usize], mut histograms: Histograms, depth: usize) {
        let total = examples.iter().fold(Sums::default(), |sum, &at| sum.plus(self.sums[at], 1.0));
        let Some((gain, feature, last_bin)) = self.best_cut(&histograms, total) else {
            let step = LEARNING_RATE * total.step();
            return examples.iter().for_each(|&example| self.fit.scores[example] += step);
        };
        self.fit.gains[feature] += f64::from(gain);
        let (left, right): (Vec<usize>, Vec<usize>) =
            examples.iter().partition(|&&example| self.data.row(example)[feature] <= last_bin);
        let (fewer, more) = if left.len() < right.len() { (left, right) } else { (right, left) };
        let of_fewer = if depth > 1 { self.histograms(&fewer) } else { Vec::new() };
        histograms.truncate(of_fewer.len());
        for (whole, part) in histograms.iter_mut().flatten().zip(of_fewer.iter().flatten()) {
            *whole = whole.plus(*part, -1.0);
        }
        self.grow(&fewer, of_fewer, depth - 1);
        self.grow(&more, histograms, depth - 1);
    }
}
