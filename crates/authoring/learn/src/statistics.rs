use std::collections::BTreeMap;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

#[derive(Clone, Copy, Debug, Serialize)]
pub struct MeanAndDeviation {
    pub mean: f64,
    /// The sample's standard deviation; zero for fewer than two values.
    pub deviation: f64,
}

impl MeanAndDeviation {
    pub fn of(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count.max(1.0);
        let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
        Self { mean, deviation: (squares / (count - 1.0).max(1.0)).sqrt() }
    }
}

/// Half the width of the 95% interval of the mean. None for fewer than two values.
pub fn margin(values: &[f64]) -> Option<f64> {
    let count = values.len() as f64;
    let t = StudentsT::new(0.0, 1.0, count - 1.0).ok()?.inverse_cdf(0.975);
    Some(t * MeanAndDeviation::of(values).deviation / count.sqrt())
}

/// Student's t-test, two-sided.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct TTest {
    pub t: f64,
    pub degrees_of_freedom: usize,
    pub p: f64,
}

impl TTest {
    /// For two conditions measured on the same subjects. None if the differences do not vary.
    pub fn paired(first: &[f64], second: &[f64]) -> Option<Self> {
        let differences: Vec<f64> =
            first.iter().zip(second).map(|(first, second)| first - second).collect();
        let MeanAndDeviation { mean, deviation } = MeanAndDeviation::of(&differences);
        let t = mean / deviation * (differences.len() as f64).sqrt();
        Self::new(t, differences.len().checked_sub(1)?)
    }

    /// For two groups of different subjects, with their variances pooled. None if nothing varies.
    pub fn unpaired(first: &[f64], second: &[f64]) -> Option<Self> {
        let degrees_of_freedom = first.len().checked_sub(1)? + second.len().checked_sub(1)?;
        let [(one, m), (other, n)] =
            [first, second].map(|values| (MeanAndDeviation::of(values), values.len() as f64));
        let squares = (m - 1.0) * one.deviation.powi(2) + (n - 1.0) * other.deviation.powi(2);
        let error = (squares / degrees_of_freedom as f64 * (1.0 / m + 1.0 / n)).sqrt();
        Self::new((one.mean - other.mean) / error, degrees_of_freedom)
    }

    fn new(t: f64, degrees_of_freedom: usize) -> Option<Self> {
        let t = Some(t).filter(|t| t.is_finite())?;
        let p = 2.0 * StudentsT::new(0.0, 1.0, degrees_of_freedom as f64).ok()?.cdf(-t.abs());
        Some(Self { t, degrees_of_freedom, p })
    }
}

/// The values of each key, in their order.
pub fn grouped<K: Ord, V>(pairs: impl IntoIterator<Item = (K, V)>) -> BTreeMap<K, Vec<V>> {
    let mut groups: BTreeMap<K, Vec<V>> = BTreeMap::new();
    pairs.into_iter().for_each(|(key, value)| groups.entry(key).or_default().push(value));
    groups
}

/// The lowest value with at least this share of the others below it.
pub fn quantile(mut values: Vec<f64>, share: f64) -> Option<f64> {
    let last = values.len().checked_sub(1)?;
    let rank = ((last as f64 * share).ceil() as usize).min(last);
    Some(*values.select_nth_unstable_by(rank, f64::total_cmp).1)
}

/// To four digits, so that a model's file is short and its diffs show real changes.
pub(crate) fn rounded(number: f64) -> f32 {
    format!("{number:.3e}").parse().ok().filter(|number: &f32| number.is_finite()).unwrap_or(0.0)
}
