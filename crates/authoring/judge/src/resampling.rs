//! Drawing at random, and the intervals and p-values that come of it.

use playalike_scene::Random;
use rayon::prelude::*;
use serde::Serialize;

const BOOTSTRAP_ROUNDS: u64 = 400;

/// Each use of chance has a stream of its own, so that a part gives the same alone as in the whole.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Bootstrap,
    Controls,
    Floor,
    Folds,
    Permutations,
    Pool,
    Trees,
    Windows,
}

/// A figure, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// Draws each side's groups again with replacement. `figure` is told how often each was drawn.
    pub(crate) fn by_bootstrap<const SIDES: usize>(
        groups: [usize; SIDES],
        random: Random,
        figure: impl Fn(&[Vec<f64>; SIDES]) -> Option<f64> + Sync,
    ) -> Option<Self> {
        let value = figure(&groups.map(|count| vec![1.0; count]))?;
        let redraw = |round| {
            let mut random = random.fork(round);
            figure(&groups.map(|count| {
                let mut times = vec![0.0; count];
                (0..count).for_each(|_| times[random.below(count)] += 1.0);
                times
            }))
        };
        let figures = sorted((0..BOOTSTRAP_ROUNDS).into_par_iter().filter_map(redraw).collect());
        Some(Self { value, low: quantile(&figures, 0.025)?, high: quantile(&figures, 0.975)? })
    }
}

/// A random order of groups. It holds on every map, so a group that comes early on one does on all.
pub(crate) struct RandomOrder(Vec<u64>);

impl RandomOrder {
    pub fn draw(groups: usize, random: &mut Random) -> Self {
        Self((0..groups).map(|_| random.next_word()).collect())
    }

    /// The first `count` of these groups.
    pub fn first(&self, groups: &[usize], count: usize) -> Vec<usize> {
        let mut groups = groups.to_vec();
        groups.sort_by_key(|&group| self.0[group]);
        groups.truncate(count);
        groups
    }
}

pub(crate) fn shuffle<T>(items: &mut [T], random: &mut Random) {
    (1..items.len()).rev().for_each(|last| items.swap(last, random.below(last + 1)));
}

/// The share of all labelings, the true one among them, that are at least as extreme as it.
pub(crate) fn p_value(observed: f64, labelings: &[f64]) -> f64 {
    // A labeling and its mirror image must tie, whatever the rounding.
    let as_extreme = labelings.iter().filter(|&&figure| figure >= observed - 1e-9);
    as_extreme.count() as f64 / labelings.len() as f64
}

pub(crate) fn sorted(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// Of values in rising order, interpolated between the nearest two.
pub(crate) fn quantile(sorted: &[f64], share: f64) -> Option<f64> {
    let place = sorted.len().checked_sub(1)? as f64 * share;
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    Some(below + (above - below) * place.fract())
}

/// Of values in rising order, with their weights. Where the share falls between two, it is their mean.
pub(crate) fn weighted_quantile(sorted: &[(f64, f64)], share: f64) -> Option<f64> {
    let wanted = share * sorted.iter().map(|(_, weight)| weight).sum::<f64>();
    let first_beyond = |limit: f64| {
        let mut sum = 0.0;
        let passes = |(_, weight): &&(f64, f64)| {
            sum += weight;
            sum > limit
        };
        Some(sorted.iter().find(passes)?.0)
    };
    Some(first_beyond(wanted - 1e-9)?.midpoint(first_beyond(wanted + 1e-9)?))
}

pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    quantile(&sorted(values.into_iter().collect()), 0.5)
}

pub(crate) fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}

/// Of values with their weights.
pub(crate) fn weighted_mean(values: impl IntoIterator<Item = (f64, f64)>) -> Option<f64> {
    let add = |(sum, total), (value, weight)| (sum + value * weight, total + weight);
    let (sum, total) = values.into_iter().fold((0.0, 0.0), add);
    ratio(sum, total)
}

pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    weighted_mean(values.into_iter().map(|value| (value, 1.0)))
}

/// The standard deviation.
pub(crate) fn deviation(values: impl Iterator<Item = f64> + Clone) -> Option<f64> {
    // Measured from one of them, equal values give exactly zero.
    let first = values.clone().next()?;
    let center = mean(values.clone().map(|value| value - first))?;
    mean(values.map(|value| (value - first - center).powi(2))).map(f64::sqrt)
}
