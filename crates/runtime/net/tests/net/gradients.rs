use playalike_net::train::Objective;
use playalike_net::{Kernels, Network, Reading};

use crate::{mixed_heads, random_task};

#[test]
fn every_slope_agrees_with_finite_differences() {
    const NUDGE: f32 = 0.01;
    for (widths, reading) in [
        (&[4][..], Reading::Sampled),
        (&[7, 19], Reading::Sampled),
        (&[7, 19], Reading::Thresholded),
        (&[17, 9, 5], Reading::Sampled),
    ] {
        // Enough patterns for two shards, the second with a short chunk.
        let (network, patterns) = random_task(widths, 611);
        let heads = mixed_heads(reading);
        let mut objective = Objective::new(Kernels::fastest(), &patterns, &heads);
        let slopes = objective.loss_and_slopes(&network).1.to_vec();
        for (layer, slopes) in slopes.iter().enumerate() {
            for row in 0..slopes.rows() {
                for (column, &slope) in slopes.row(row).iter().enumerate() {
                    let [above, below] = [NUDGE, -NUDGE].map(|nudge| {
                        let mut layers = network.layers().to_vec();
                        layers[layer].row_mut(row)[column] += nudge;
                        objective.loss(&Network::from_layers(layers).unwrap())
                    });
                    let measured = ((above - below) / f64::from(2.0 * NUDGE)) as f32;
                    assert!(
                        (measured - slope).abs() < 2e-5 + 1e-3 * slope.abs(),
                        "{widths:?} {reading:?} [{layer}][{row}][{column}]: {slope}, measured {measured}"
                    );
                }
            }
        }
    }
}
