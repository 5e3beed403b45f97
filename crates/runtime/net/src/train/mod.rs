//! Training, stopped by the loss on held-out patterns: in full batches with RPROP, or in small ones with Adam.

mod adam;
mod gradient;
mod product;
mod rprop;
mod slope;

pub use adam::train_with_adam;
pub use gradient::{Objective, Patterns};
pub use rprop::{Rprop, Rule, Variant};

use crate::{Head, Kernels, Network};

/// A smaller gain on the held-out patterns is kept, but buys no more epochs.
const WORTHWHILE_GAIN: f64 = 0.002;
/// No one decay suits both a noisy player and a sharp rule. So it starts strong and keeps this share
/// from each epoch to the next, and stopping early picks the strength.
const DECAY_KEPT: f32 = 0.95;
const SMALLEST_SAMPLE: usize = 5000;
const MOST_DOUBLINGS: u32 = 3;

#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub rule: Rule,
    /// At first, half of this times each weight's square is added to the mean loss. Biases are free.
    pub decay: f32,
    /// The first epochs find only the coarse shape, for which a sample of many patterns will do.
    /// It doubles after this many epochs each time; zero starts with all.
    pub epochs_per_sample: usize,
    pub most_epochs: usize,
    /// How many epochs without a gain on the held-out patterns end the training.
    pub patience: usize,
}

impl Schedule {
    /// Steps over 1 would only throw tanh units into saturation.
    pub const DEFAULT: Self = Self {
        rule: Rule { variant: Variant::ImprovedMinus, first_step: 0.02, largest_step: 1.0 },
        decay: 0.02,
        epochs_per_sample: 20,
        most_epochs: 200,
        patience: 20,
    };

    /// With the constants of Riedmiller and Braun.
    pub const PAPER: Self = Self {
        rule: Rule { variant: Variant::Plus, first_step: 0.1, largest_step: 50.0 },
        decay: 0.0,
        epochs_per_sample: 0,
        patience: 30,
        ..Self::DEFAULT
    };
}

/// A network that is being trained.
pub struct Trainer<'a> {
    pub network: Network,
    objective: Objective<'a>,
    layers: Vec<Rprop>,
    decay: f32,
}

/// The mean losses before each epoch.
#[derive(Clone, Debug, Default)]
pub struct Curve {
    pub training: Vec<f64>,
    pub held_out: Vec<f64>,
    /// After how many epochs the held-out loss was lowest.
    pub best: usize,
}

impl<'a> Trainer<'a> {
    pub fn new(
        kernels: Kernels,
        network: Network,
        patterns: &'a Patterns,
        heads: &'a [Head],
        schedule: &Schedule,
    ) -> Self {
        let layers =
            network.layers.iter().map(|layer| Rprop::new(schedule.rule, layer.padded().len()));
        Self {
            layers: layers.collect(),
            network,
            objective: Objective::new(kernels, patterns, heads),
            decay: schedule.decay,
        }
    }

    /// Moves every weight once, and returns the mean loss from before.
    pub fn epoch(&mut self) -> f64 {
        let (loss, slopes) = self.objective.loss_and_slopes(&self.network);
        for ((layer, slopes), rprop) in
            self.network.layers.iter_mut().zip(slopes).zip(&mut self.layers)
        {
            let weights = &layer.padded()[..(layer.rows() - 1) * layer.stride()];
            for (slope, weight) in slopes.padded_mut().iter_mut().zip(weights) {
                *slope += self.decay * weight;
            }
            rprop.step(layer.padded_mut(), slopes.padded());
        }
        self.decay *= DECAY_KEPT;
        loss
    }
}

/// The network as it was when it did best on `held_out`.
pub fn train(
    network: Network,
    heads: &[Head],
    [training, held_out]: [&Patterns; 2],
    schedule: &Schedule,
) -> (Network, Curve) {
    let kernels = Kernels::fastest();
    let mut best = network.clone();
    let mut trainer = Trainer::new(kernels, network, training, heads, schedule);
    let mut test = Objective::new(kernels, held_out, heads);
    let mut curve = Curve::default();
    let mut last_gain = 0;
    let doublings =
        (training.inputs.rows() / SMALLEST_SAMPLE).checked_ilog2().unwrap_or(0).min(MOST_DOUBLINGS);
    let whole_from = doublings as usize * schedule.epochs_per_sample;
    for epoch in 0..=schedule.most_epochs {
        trainer.objective.thin(
            1 << whole_from.saturating_sub(epoch).div_ceil(schedule.epochs_per_sample.max(1)),
        );
        let loss = test.loss(&trainer.network);
        curve.held_out.push(loss);
        if loss < curve.held_out[curve.best] {
            curve.best = epoch;
            best.clone_from(&trainer.network);
        }
        if loss < curve.held_out[last_gain] * (1.0 - WORTHWHILE_GAIN) {
            last_gain = epoch;
        }
        curve.training.push(trainer.epoch());
        if epoch >= last_gain.max(whole_from) + schedule.patience {
            break;
        }
    }
    (best, curve)
}
