//! How long a Delay waits: ridge regression on a log scale, and the quantiles of what is left. With
//! no features, that is the paper's inverse transform sampling of the players' own pauses.

use playalike_tree::choice::{Group, Policy, pause_level};

use super::rows::{Bearing, FeatureFilter, Rows};
use crate::Sample;
use crate::statistics::rounded;

const QUANTILES: usize = 64;

pub fn fit(samples: &[&Sample], may_use: &FeatureFilter<'_>) -> Policy {
    let level = |sample: &Sample| f64::from(pause_level(sample.pause()));
    let mut rows = Rows::default();
    let pausing = Bearing::Group(Group::Intervene);
    let added = samples.iter().map(|it| (rows.add(pausing, it.situation.context()), level(it)));
    let cases = Vec::from_iter(added);
    let table = rows.into_table(may_use);
    let weights = table.fit(1.0, |scores, slopes| {
        let loss = |&(row, level): &(_, f64)| {
            let error = f64::from(scores[table.place(row)]) - level;
            slopes[table.place(row)] += error as f32;
            error * error / 2.0
        };
        cases.iter().map(loss).sum()
    });
    let residual = |sample: &&Sample| {
        level(sample) - weights.score(Group::Intervene, sample.situation.context())
    };
    let mut residuals: Vec<f64> = samples.iter().map(residual).collect();
    residuals.sort_unstable_by(f64::total_cmp);
    let count = QUANTILES.min(residuals.len());
    let quantiles = (0..count)
        .map(|index| rounded(residuals[(2 * index + 1) * residuals.len() / (2 * count)]))
        .collect();
    let longest = samples.iter().map(|sample| sample.pause().0).fold(0.0, f64::max);
    Policy { longest: Some(rounded(longest)), quantiles, weights, ..Policy::default() }
}
