//! Adam (Kingma and Ba, 2015) with decoupled weight decay. On hours of play it needs about a tenth of
//! the passes that a full-batch method does.

use super::{Curve, Objective, Patterns};
use crate::{Head, Kernels, Matrix, Network};

const BATCH: usize = 192;
const FIRST_RATE: f32 = 0.004;
/// It is slight, since decay makes unlikely keys likelier, and agents then slip more often than people.
const DECAY: f32 = 0.02;
/// How much of the mean slope, and of the mean of its square, each batch leaves.
const KEPT: [f32; 2] = [0.9, 0.999];

/// Makes so many passes over all the `training` sets, with a rate that falls to zero. It gives the
/// network as it was when it did best on `held_out` or, without those, at the end.
///
/// `below` draws a whole number under its argument.
pub fn train_with_adam(
    mut network: Network,
    heads: &[Head],
    (training, held_out): (&[Patterns], Option<&Patterns>),
    epochs: usize,
    mut below: impl FnMut(usize) -> usize,
) -> (Network, Curve) {
    let rows = training.iter().flat_map(|set| (0..set.inputs.rows()).map(move |row| (set, row)));
    let (kernels, mut order) = (Kernels::fastest(), Vec::from_iter(rows));
    let size = BATCH.min(order.len()).max(1);
    let batches = order.len() / size;
    let [inputs, targets] = [network.inputs(), network.outputs()].map(|it| Matrix::zeros(size, it));
    let mut batch = Patterns { inputs, targets };
    let zeros = |layer: &Matrix| vec![[0.0; 2]; layer.padded().len()];
    let (mut moments, mut faded) = (Vec::from_iter(network.layers.iter().map(zeros)), [1.0; 2]);
    let mut test = held_out.map(|patterns| Objective::new(kernels, patterns, heads));
    let (mut best, mut curve) = (network.clone(), Curve::default());
    for epoch in 0..epochs {
        (1..order.len()).for_each(|last| order.swap(last, below(last + 1)));
        let mut total = 0.0;
        for (index, chosen) in order.chunks_exact(size).enumerate() {
            for (to, &(set, from)) in chosen.iter().enumerate() {
                batch.inputs.row_mut(to).copy_from_slice(set.inputs.row(from));
                batch.targets.row_mut(to).copy_from_slice(set.targets.row(from));
            }
            let mut objective = Objective::new(kernels, &batch, heads);
            let (loss, slopes) = objective.loss_and_slopes(&network);
            total += loss;
            faded = [0, 1].map(|it| faded[it] * KEPT[it]);
            let rate =
                FIRST_RATE * (1.0 - (epoch * batches + index) as f32 / (epochs * batches) as f32);
            let step = rate * (1.0 - faded[1]).sqrt() / (1.0 - faded[0]);
            for ((layer, slopes), moments) in
                network.layers.iter_mut().zip(slopes).zip(&mut moments)
            {
                let biases = (layer.rows() - 1) * layer.stride();
                layer.padded_mut()[..biases].iter_mut().for_each(|it| *it *= 1.0 - rate * DECAY);
                descend(layer.padded_mut(), slopes.padded(), moments, step);
            }
        }
        curve.training.push(total / batches.max(1) as f64);
        curve.held_out.extend(test.as_mut().map(|test| test.loss(&network)));
        if curve.held_out.get(epoch) <= curve.held_out.get(curve.best) {
            curve.best = epoch;
            best.clone_from(&network);
        }
    }
    (best, curve)
}

fn descend(weights: &mut [f32], slopes: &[f32], moments: &mut [[f32; 2]], step: f32) {
    // Without it, the moments of a weight whose input stays zero would fade into slow subnormal numbers.
    const TINY: f32 = 1e-12;
    for ((weight, &slope), [mean, square]) in weights.iter_mut().zip(slopes).zip(moments) {
        let faded = KEPT[0] * *mean + (1.0 - KEPT[0]) * slope;
        *mean = if faded.abs() < TINY { 0.0 } else { faded };
        *square = (KEPT[1] * *square + (1.0 - KEPT[1]) * slope * slope).max(TINY * TINY);
        *weight -= step * *mean / (square.sqrt() + 1e-8);
    }
}
