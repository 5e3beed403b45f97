use playalike_net::tensors::{Tensors, decode, encode};
use playalike_net::train::{Schedule, Trainer};
use playalike_net::{Activations, Kernels, Network, Reading};

use crate::{mixed_heads, random_task};

/// Layers of 9, 6, 4, 3 and 2 of the widest vectors, before the narrow one of scores.
const WIDTHS: [usize; 6] = [23, 131, 96, 64, 47, 30];

fn trained(kernels: Kernels, threads: usize) -> Network {
    let (network, patterns) = random_task(&WIDTHS, 1061);
    let heads = mixed_heads(Reading::Sampled);
    let schedule = Schedule::DEFAULT;
    let mut trainer = Trainer::new(kernels, network, &patterns, &heads, &schedule);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| (0..4).for_each(|_| _ = trainer.epoch()));
    trainer.network
}

#[test]
fn every_instruction_set_and_thread_count_gives_the_same_bits() {
    for kernels in Kernels::available() {
        for threads in [1, 3] {
            let network = trained(kernels, threads);
            let (_, patterns) = random_task(&WIDTHS, 1061);
            let heads = mixed_heads(Reading::Sampled);
            let mut objective = playalike_net::train::Objective::new(kernels, &patterns, &heads);
            // RPROP keeps only the signs of slopes, so the slopes themselves are compared too.
            let slopes = objective.loss_and_slopes(&network).1.to_vec();
            let mut activations = Activations::default();
            let [scores, again] = [(); 2].map(|()| {
                network.infer(kernels, patterns.inputs.row(0), &mut activations).to_vec()
            });
            assert_eq!(scores, again);
            let matrices = network.layers().iter().chain(&slopes);
            let cells =
                matrices.flat_map(|matrix| (0..matrix.rows()).flat_map(|row| matrix.row(row)));
            let digest = cells.chain(&scores).fold(0u64, |digest, cell| {
                digest.wrapping_mul(1_000_003).wrapping_add(cell.to_bits().into())
            });
            // Pinned, so that the test also compares this machine with every other.
            assert_eq!(
                digest,
                9_441_568_379_748_912_010,
                "{} on {threads} threads",
                kernels.name()
            );
        }
    }
}

#[test]
fn inference_agrees_with_plain_double_precision() {
    let (network, (_, patterns)) = (trained(Kernels::fastest(), 1), random_task(&WIDTHS, 20));
    for pattern in (0..20).map(|row| patterns.inputs.row(row)) {
        let mut values: Vec<f64> = pattern.iter().map(|&input| input.into()).collect();
        for (index, layer) in network.layers().iter().enumerate() {
            values.push(1.0);
            let sum = |unit: usize| {
                (0..layer.rows()).map(|row| values[row] * f64::from(layer.row(row)[unit])).sum()
            };
            let squash = if index + 1 < network.layers().len() { f64::tanh } else { |sum| sum };
            values = (0..layer.columns()).map(sum).map(squash).collect();
        }
        let mut activations = Activations::default();
        let scores = network.infer(Kernels::fastest(), pattern, &mut activations);
        assert!(
            scores.iter().zip(&values).all(|(&a, b)| (f64::from(a) - b).abs() < 1e-4),
            "{scores:?} {values:?}"
        );
    }
}

#[test]
fn inference_allocates_nothing_once_warm() {
    let tasks = [random_task(&WIDTHS, 1), random_task(&[3, 200], 1)];
    let mut activations = Activations::default();
    let mut infer_both = || {
        for (network, patterns) in &tasks {
            network.infer(Kernels::fastest(), patterns.inputs.row(0), &mut activations);
        }
    };
    infer_both();
    assert_eq!(allocation_counter::measure(infer_both).count_total, 0);
}

#[test]
fn weights_come_back_from_safetensors_unless_damaged() {
    let (network, _) = random_task(&WIDTHS, 1);
    let mut tensors: Tensors =
        (0..).map(|index: u8| index.to_string()).zip(network.layers().to_vec()).collect();
    let bytes = encode(&tensors).unwrap();
    assert_eq!(decode(&bytes).unwrap(), tensors);
    assert!(
        decode(&bytes[..bytes.len() - 1])
            .unwrap_err()
            .to_string()
            .contains("not a whole safetensors")
    );
    tensors.get_mut("2").unwrap().row_mut(3)[1] = f32::NAN;
    let error = decode(&encode(&tensors).unwrap()).unwrap_err().to_string();
    assert!(error.starts_with("`2` holds a number that is not finite"), "{error}");
}

#[test]
fn a_batch_gives_each_pattern_the_bits_that_it_gets_alone() {
    let (network, patterns) = random_task(&WIDTHS, 11);
    for kernels in Kernels::available() {
        let (mut together, mut alone) = (Activations::default(), Activations::default());
        let scores = network.infer_all(kernels, &patterns.inputs, &mut together);
        for row in 0..11 {
            assert_eq!(
                scores.row(row),
                network.infer(kernels, patterns.inputs.row(row), &mut alone),
                "{}",
                kernels.name()
            );
        }
    }
}
