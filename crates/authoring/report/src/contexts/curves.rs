//! A network's learning curves, in a plot of 100 by 100 whose y grows downwards.

use playalike_net::train::Curve;

pub struct CurveChart {
    pub top: f64,
    pub bottom: f64,
    pub epochs: usize,
    /// The points of a polyline.
    pub training: String,
    pub held_out: String,
    /// The height of the constant's loss, and the place of the epoch that was kept.
    pub constant: String,
    pub kept: String,
}

impl CurveChart {
    /// The plot ends a little above the constant. The first epochs are often worse, and run off it.
    pub fn new(curve: &Curve, constant_loss: f64) -> Self {
        let lowest =
            curve.training.iter().chain(&curve.held_out).copied().fold(constant_loss, f64::min);
        let highest = constant_loss.max(curve.held_out[curve.best]);
        let margin = (0.15 * (highest - lowest)).max(1e-3);
        let (top, bottom) = (highest + margin, (lowest - margin).max(0.0));
        let epochs = curve.held_out.len() - 1;
        let x = |epoch: usize| format!("{:.1}", 100.0 * epoch as f64 / epochs.max(1) as f64);
        let y = |loss: f64| format!("{:.1}", (100.0 * (top - loss) / (top - bottom)).max(-100.0));
        let points = |losses: &[f64]| {
            let epochs = losses.iter().enumerate();
            epochs.map(|(epoch, &loss)| format!("{},{} ", x(epoch), y(loss))).collect()
        };
        Self {
            top,
            bottom,
            epochs,
            training: points(&curve.training),
            held_out: points(&curve.held_out),
            constant: y(constant_loss),
            kept: x(curve.best),
        }
    }
}
