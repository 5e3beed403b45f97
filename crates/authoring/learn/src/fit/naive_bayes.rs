//! The paper's choice: naive Bayes. Flags are Bernoulli, with Laplace's smoothing, and numbers are
//! Gaussian with one variance for both classes. The log odds are then a weighted sum of the features.

use std::collections::BTreeMap;

use playalike_tree::choice::{Family, Feature, Group, Measure, Policy, Weights};
use playalike_tree::modifiers::Form;
use rustc_hash::FxHashMap;

use crate::Sample;
use crate::statistics::rounded;

/// One feature over both classes: not taken, and taken.
#[derive(Default)]
struct Tally {
    sums: [f64; 2],
    squares: f64,
    is_number: bool,
}

pub fn fit(samples: &[&Sample], form: Form, may_use: &dyn Fn(Feature) -> bool) -> Policy {
    let mut counts = [0.0; 2];
    let mut tallies: FxHashMap<Feature, Tally> = FxHashMap::default();
    let mut count = |features: &[(Feature, f32)], is_taken: bool| {
        counts[usize::from(is_taken)] += 1.0;
        for &(feature, amount) in features.iter().filter(|(_, amount)| *amount != 0.0) {
            let tally = tallies.entry(feature).or_default();
            tally.sums[usize::from(is_taken)] += f64::from(amount);
            tally.squares += f64::from(amount) * f64::from(amount);
            tally.is_number |= amount != 1.0;
        }
    };
    for sample in samples {
        let situation = &sample.situation;
        if form == Form::Choice {
            let alternatives = situation.alternatives.iter();
            alternatives
                .for_each(|one| count(situation.features_of(one), one.answer == sample.answer));
        } else {
            count(situation.context(), sample.intervened());
        }
    }
    let group = if form == Form::Choice { Group::Any } else { Group::Intervene };
    let mut weights = Weights::default();
    let mut bias = libm::log((counts[1] + 1.0) / (counts[0] + 1.0));
    // With one class alone there is nothing to tell apart, and the prior says all.
    let is_telling = |feature: Feature, tally: &Tally| {
        let is_constant = !tally.is_number && tally.sums == counts;
        may_use(feature) && !repeats_another(feature) && !is_constant && !counts.contains(&0.0)
    };
    let telling = tallies.into_iter().filter(|(feature, tally)| is_telling(*feature, tally));
    for (feature, tally) in telling.collect::<BTreeMap<_, _>>() {
        let (weight, offset) =
            if tally.is_number { gaussian(&tally, counts) } else { bernoulli(&tally, counts) };
        weights.set(group, feature, rounded(weight));
        bias += offset;
    }
    let candidate_bias = (form == Form::Choice).then(|| rounded(bias));
    if candidate_bias.is_none() {
        weights.set(group, Measure::Always.feature(), rounded(bias));
    }
    Policy { candidate_bias, weights, ..Policy::default() }
}

/// Naive Bayes counts the same evidence again for each feature that carries it.
fn repeats_another(feature: Feature) -> bool {
    feature.family == Family::Place
        || matches!(feature.measure(), Some(Measure::LogPath | Measure::Rank))
}

fn bernoulli(tally: &Tally, counts: [f64; 2]) -> (f64, f64) {
    let [no, yes] = [0, 1].map(|class| (tally.sums[class] + 1.0) / (counts[class] + 2.0));
    let when_absent = libm::log((1.0 - yes) / (1.0 - no));
    (libm::log(yes / no) - when_absent, when_absent)
}

fn gaussian(tally: &Tally, counts: [f64; 2]) -> (f64, f64) {
    let [no, yes] = [0, 1].map(|class| tally.sums[class] / counts[class]);
    let total = counts[0] + counts[1];
    // The floor keeps a feature that never varies within a class from deciding everything.
    let variance = (tally.squares - counts[0] * no * no - counts[1] * yes * yes)
        .max(1e-3 * tally.squares)
        / total;
    ((yes - no) / variance, (no * no - yes * yes) / (2.0 * variance))
}
