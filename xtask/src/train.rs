//! Full-batch RPROP on a 160-64-8 network of tanh units, beside FANN, on one thread.

use std::hint::black_box;
use std::time::Instant;

use playalike_net::train::{Patterns, Schedule, Trainer};
use playalike_net::{Activations, Head, Kernels, Matrix, Network, Reading, Shape};
use playalike_scene::Random;
use pulp::{Simd, WithSimd};
use serde_json::{Value, json};

use crate::common::{Result, rounded};
use crate::fann::Fann;

const INPUTS: usize = 160;
const HIDDEN: usize = 64;
const OUTPUTS: usize = 8;
const PATTERNS: usize = 36_000;
/// Forward and slopes for both layers, and errors for the hidden one.
const FLOPS_IN_EPOCH: usize = PATTERNS * 2 * HIDDEN * (2 * INPUTS + 3 * OUTPUTS);
/// The two sides take turns, and each figure is its best round. Other work on the machine comes in
/// bursts, and only ever adds time.
const ROUNDS: usize = 15;
const EPOCHS_IN_ROUND: usize = 5;
const HEADS: [Head; 1] = [Head { shape: Shape::Choice(OUTPUTS), reading: Reading::Thresholded }];

pub fn measure() -> Result<Value> {
    let mut random = Random(1);
    let inputs = Matrix::from_fn(PATTERNS, INPUTS, |_, _| 2.0 * random.unit() as f32 - 1.0);
    let rule = |row, output| f32::from(inputs.row(row)[output] * inputs.row(row)[output + 1] > 0.0);
    let patterns = Patterns { targets: Matrix::from_fn(PATTERNS, OUTPUTS, rule), inputs };
    let network = Network::new(&[INPUTS, HIDDEN, OUTPUTS], || random.unit());
    let schedule = Schedule::PAPER;
    let kernels = Kernels::fastest();
    let mut trainer = Trainer::new(kernels, network, &patterns, &HEADS, &schedule);
    let mut fann = Fann::start(&patterns, HIDDEN)?;
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let mut activations = Activations::default();
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let epochs = one_thread.install(|| seconds(EPOCHS_IN_ROUND, |_| trainer.epoch()));
        let inference = seconds(PATTERNS, |row| {
            let scores = trainer.network.infer(kernels, patterns.inputs.row(row), &mut activations);
            scores[0]
        });
        let peak = kernels.run(PeakFlops);
        let peer_inference = fann.seconds_for_inferences(PATTERNS)? / PATTERNS as f64;
        rounds.push([epochs, inference, fann.seconds_for_epoch()?, peer_inference, 1.0 / peak]);
    }
    let least = |figure: usize| rounds.iter().map(|round| round[figure]).fold(f64::MAX, f64::min);
    let [epoch, inference, peer_epoch, peer_inference, seconds_for_flop] =
        [0, 1, 2, 3, 4].map(least);
    let peak = 1.0 / seconds_for_flop;
    Ok(json!({
        "kernels": kernels.name(),
        "epoch_ms": rounded(epoch * 1e3),
        "fann_epoch_ms": rounded(peer_epoch * 1e3),
        "train_speedup": rounded(peer_epoch / epoch),
        "inference_ns": rounded(inference * 1e9),
        "fann_inference_ns": rounded(peer_inference * 1e9),
        "infer_speedup": rounded(peer_inference / inference),
        "peak_gflops": rounded(peak / 1e9),
        "share_of_peak": rounded(FLOPS_IN_EPOCH as f64 / epoch / peak),
    }))
}

/// The mean time of `count` calls.
fn seconds<T>(count: usize, mut work: impl FnMut(usize) -> T) -> f64 {
    let started = Instant::now();
    (0..count).for_each(|index| drop(black_box(work(index))));
    started.elapsed().as_secs_f64() / count as f64
}

/// Fused multiply-adds on registers alone, in enough independent chains to fill every pipe.
struct PeakFlops;

impl WithSimd for PeakFlops {
    type Output = f64;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> f64 {
        const CHAINS: usize = 12;
        const STEPS: usize = 10_000_000;
        let (factor, term) = black_box((simd.splat_f32s(0.999), simd.splat_f32s(0.001)));
        let mut chains = black_box([simd.splat_f32s(0.5); CHAINS]);
        let started = Instant::now();
        for _ in 0..STEPS {
            for chain in &mut chains {
                *chain = simd.mul_add_f32s(factor, term, *chain);
            }
        }
        black_box(chains);
        (STEPS * CHAINS * S::F32_LANES * 2) as f64 / started.elapsed().as_secs_f64()
    }
}
