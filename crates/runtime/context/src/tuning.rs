//! How dials and biases change a network's scores.

use playalike_net::Shape;
use playalike_tree::Dials;

use crate::{Behavior, Layout, Tendency};

#[derive(Clone, Debug)]
pub struct Tuning {
    pub dials: Dials,
    /// The players whose personas agents draw from, unless that is all of them.
    pub cast: Option<Vec<usize>>,
    /// Each tendency that has a dial, with what is added to its log odds.
    shifts: Vec<(Tendency, f32)>,
    /// The same for each bias, where its input is 1.
    weights: Vec<f32>,
}

impl Tuning {
    /// Dials that name nothing here are passed over.
    pub fn new(behavior: &Behavior, dials: Dials) -> Self {
        let factor = |name: &str| dials.controls.get(name).copied();
        let shift = |it: Tendency| Some((libm::log(factor(&it.name)?) as f32, it));
        let shifts = behavior.tendencies().into_iter().filter_map(shift);
        let shifts = shifts.map(|(shift, tendency)| (tendency, shift)).collect();
        let odds =
            behavior.biases.iter().map(|it| it.odds * factor(it.dial.as_str()).unwrap_or(1.0));
        let weights = odds.map(|odds| libm::log(odds) as f32).collect();
        Self { dials, cast: None, shifts, weights }
    }

    /// `frame` holds the present inputs, and `before` gives an output's code at the last decision.
    pub fn apply(
        &self,
        (behavior, network, layout): (&Behavior, usize, &Layout),
        frame: &[f32],
        before: &dyn Fn(usize) -> f32,
        scores: &mut [f32],
    ) {
        let plan = &behavior.networks[network];
        for (tendency, shift) in self.shifts.iter().filter(|(it, _)| it.network == network) {
            let shows = |code| tendency.shows(behavior, [before(tendency.output) as usize, code]);
            let shift = |code| if shows(code) == Some(true) { *shift } else { 0.0 };
            let own = &mut scores[layout.span_of(plan, tendency.output).unwrap_or_default()];
            match behavior.outputs[tendency.output].shape() {
                Shape::Button => own[0] += shift(1) - shift(0),
                _ => own.iter_mut().enumerate().for_each(|(code, score)| *score += shift(code)),
            }
        }
        for (bias, weight) in behavior.biases.iter().zip(&self.weights) {
            let own = &mut scores[layout.span_of(plan, bias.output).unwrap_or_default()];
            let amounts = &frame[behavior.inputs[bias.input].columns.clone()];
            for (score, amount) in own.iter_mut().skip(bias.first_score).zip(amounts) {
                *score += weight * amount;
            }
        }
    }
}
