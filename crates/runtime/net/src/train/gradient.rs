//! Backpropagation over all patterns, in shards whose bounds depend on the data alone.

use std::ops::Range;

use rayon::prelude::*;

use super::product::{Left, Product, Start};
use super::slope::TanhSlope;
use crate::kernels::Tanh;
use crate::{Head, Kernels, Matrix, Network};

/// Patterns that go through all the layers together, few enough to stay in the cache.
const CHUNK: usize = 96;
const FEWEST_CHUNKS_IN_SHARD: usize = 5;
const MOST_SHARDS: usize = 32;

/// A row of inputs, and a row of targets, for each pattern.
#[derive(Clone, Debug)]
pub struct Patterns {
    pub inputs: Matrix,
    pub targets: Matrix,
}

/// A network's mean loss on some patterns, and its slope by each weight.
pub struct Objective<'a> {
    task: Task<'a>,
    shards: Vec<Shard>,
}

#[derive(Clone, Copy)]
struct Task<'a> {
    kernels: Kernels,
    patterns: &'a Patterns,
    heads: &'a [Head],
    /// One chunk in this many is used.
    thinning: usize,
}

#[derive(Default)]
struct Shard {
    rows: Range<usize>,
    /// Each layer's, for one chunk.
    values: Vec<Matrix>,
    /// The slopes of the loss by one layer's sums, and by those of the layer below it.
    errors: [Matrix; 2],
    slopes: Vec<Matrix>,
}

impl<'a> Objective<'a> {
    pub fn new(kernels: Kernels, patterns: &'a Patterns, heads: &'a [Head]) -> Self {
        let count = patterns.inputs.rows();
        let size = count.div_ceil(CHUNK * MOST_SHARDS).max(FEWEST_CHUNKS_IN_SHARD) * CHUNK;
        let shard =
            |start: usize| Shard { rows: start..count.min(start + size), ..Shard::default() };
        let shards = (0..count.max(1)).step_by(size).map(shard).collect();
        Self { task: Task { kernels, patterns, heads, thinning: 1 }, shards }
    }

    /// From now on, uses an evenly spread one in `thinning` of the patterns.
    pub(super) fn thin(&mut self, thinning: usize) {
        self.task.thinning = thinning;
    }

    pub fn loss(&mut self, network: &Network) -> f64 {
        self.mean(|shard, task| {
            shard.chunks(task).map(|rows| shard.forward(task, network, rows)).sum()
        })
    }

    /// The slopes are shaped as the network's layers.
    pub fn loss_and_slopes(&mut self, network: &Network) -> (f64, &mut [Matrix]) {
        let transpose = |layer: &Matrix| {
            Matrix::from_fn(layer.columns(), layer.rows() - 1, |unit, input| layer.row(input)[unit])
        };
        let transposed: Vec<Matrix> = network.layers[1..].iter().map(transpose).collect();
        let loss = self.mean(|shard, task| {
            shard.slopes.resize_with(network.layers.len(), Matrix::default);
            for (slopes, layer) in shard.slopes.iter_mut().zip(&network.layers) {
                slopes.reshape(layer.rows(), layer.columns());
                slopes.padded_mut().fill(0.0);
            }
            let chunks = shard.chunks(task);
            let both_ways = |rows: Range<usize>| {
                let loss = shard.forward(task, network, rows.clone());
                shard.backward(task, &transposed, rows);
                loss
            };
            chunks.map(both_ways).sum()
        });
        let share = 1.0 / self.count() as f32;
        let (first, others) = self.shards.split_at_mut(1);
        for (layer, total) in first[0].slopes.iter_mut().enumerate() {
            for other in &*others {
                let cells = total.padded_mut().iter_mut().zip(other.slopes[layer].padded());
                cells.for_each(|(total, slope)| *total += slope);
            }
            total.padded_mut().iter_mut().for_each(|total| *total *= share);
        }
        (loss, &mut first[0].slopes)
    }

    fn mean(&mut self, sum_of: impl Fn(&mut Shard, Task<'_>) -> f64 + Sync) -> f64 {
        let task = self.task;
        let sums: Vec<f64> = self.shards.par_iter_mut().map(|shard| sum_of(shard, task)).collect();
        sums.iter().sum::<f64>() / self.count() as f64
    }

    fn count(&self) -> usize {
        let chunks = self.shards.iter().flat_map(|shard| shard.chunks(self.task));
        chunks.map(|rows| rows.len()).sum::<usize>().max(1)
    }
}

impl Task<'_> {
    fn inputs(&self, rows: &Range<usize>) -> (&[f32], usize) {
        let stride = self.patterns.inputs.stride();
        (&self.patterns.inputs.padded()[rows.start * stride..rows.end * stride], stride)
    }
}

impl Shard {
    fn chunks(&self, task: Task<'_>) -> impl Iterator<Item = Range<usize>> + use<> {
        let (end, thinning) = (self.rows.end, task.thinning);
        let all = self.rows.clone().step_by(CHUNK);
        let starts = all.filter(move |start| (start / CHUNK).is_multiple_of(thinning));
        starts.map(move |start| start..end.min(start + CHUNK))
    }

    /// The summed loss. It leaves the errors of the scores in `errors[0]`.
    fn forward(&mut self, task: Task<'_>, network: &Network, rows: Range<usize>) -> f64 {
        let (mut cells, mut stride) = task.inputs(&rows);
        let last = network.layers.len() - 1;
        self.values.resize_with(last + 1, Matrix::default);
        for (index, (layer, units)) in network.layers.iter().zip(&mut self.values).enumerate() {
            units.reshape(rows.len(), layer.columns());
            let (weights, biases) = layer.padded().split_at((layer.rows() - 1) * layer.stride());
            task.kernels.run(Product {
                start: Start::Bias(biases),
                left: Left::Rows { cells, stride },
                right: weights,
                result: units.padded_mut(),
                columns: layer.columns(),
                stride: layer.stride(),
            });
            if index < last {
                task.kernels.run(Tanh(units.padded_mut()));
            }
            (cells, stride) = (units.padded(), units.stride());
        }
        self.measure(task, rows)
    }

    fn measure(&mut self, task: Task<'_>, rows: Range<usize>) -> f64 {
        let scores = &self.values[self.values.len() - 1];
        let errors = &mut self.errors[0];
        errors.reshape(rows.len(), scores.columns());
        errors.padded_mut().fill(0.0);
        let (stride, mut start, mut total) = (scores.stride(), 0, 0.0);
        let targets = &task.patterns.targets.padded()[rows.start * stride..];
        for head in task.heads {
            let own = start..start + head.width();
            start = own.end;
            let given = scores.padded().chunks_exact(stride).zip(targets.chunks_exact(stride));
            for ((scores, targets), errors) in
                given.zip(errors.padded_mut().chunks_exact_mut(stride))
            {
                let (scores, targets) = (&scores[own.clone()], &targets[own.clone()]);
                total += f64::from(head.loss(scores, targets, &mut errors[own.clone()]));
            }
        }
        total
    }

    /// `transposed` holds the weights of each layer but the first.
    fn backward(&mut self, task: Task<'_>, transposed: &[Matrix], rows: Range<usize>) {
        let [errors, errors_below] = &mut self.errors;
        for (layer, slopes) in self.slopes.iter_mut().enumerate().rev() {
            let below = layer.checked_sub(1).map(|below| (&self.values[below], &transposed[below]));
            let (cells, stride) =
                below.map_or(task.inputs(&rows), |(units, _)| (units.padded(), units.stride()));
            let bias_start = (slopes.rows() - 1) * slopes.stride();
            let (of_weights, of_biases) = slopes.padded_mut().split_at_mut(bias_start);
            let ones = Left::Rows { cells: &[1.0; CHUNK], stride: 0 };
            for (left, result) in [(Left::Columns { cells, stride }, of_weights), (ones, of_biases)]
            {
                task.kernels.run(Product {
                    start: Start::Result,
                    left,
                    right: errors.padded(),
                    result,
                    columns: errors.columns(),
                    stride: errors.stride(),
                });
            }
            let Some((units, weights)) = below else { break };
            errors_below.reshape(rows.len(), units.columns());
            task.kernels.run(Product {
                start: Start::Zero,
                left: Left::Rows { cells: errors.padded(), stride: errors.stride() },
                right: weights.padded(),
                result: errors_below.padded_mut(),
                columns: weights.columns(),
                stride: weights.stride(),
            });
            task.kernels
                .run(TanhSlope { outputs: units.padded(), errors: errors_below.padded_mut() });
            std::mem::swap(errors, errors_below);
        }
    }
}
