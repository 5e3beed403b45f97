//! What a tracker's replay must share with the player's own play.

use serde::Serialize;

use super::pursuit::{Moment, Pursuit};
use crate::statistics::quantile;

/// The seconds by which errors are compared with earlier ones, and turns with the target's earlier motion.
const LAGS: [f32; 4] = [0.0, 0.1, 0.2, 0.3];
/// The size of the error decides a fight, so it counts for more than the rest.
const ERROR_WEIGHT: f32 = 2.5;

/// How somebody followed some targets, in the units of the error and of the axis.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct TrackingFigures {
    pub median_error: f32,
    pub upper_quartile_error: f32,
    pub median_rate: f32,
}

impl TrackingFigures {
    pub(super) fn of(moments: &[Moment]) -> Self {
        let of = |read: fn(&Moment) -> f32, share| {
            quantile(moments.iter().map(|it| read(it).abs().into()).collect(), share).unwrap_or(0.0)
                as f32
        };
        Self {
            median_error: of(|it| it.error, 0.5),
            upper_quartile_error: of(|it| it.error, 0.75),
            median_rate: of(|it| it.rate, 0.5),
        }
    }
}

/// The usual sizes, by which every statistic is bounded, so that a wild moment counts for little.
pub struct Scales {
    pub error: f32,
    pub rate: f32,
    pub offsets: Vec<f32>,
    interval: f32,
}

fn bounded(value: f32, scale: f32) -> f32 {
    value / (value.abs() + scale)
}

impl Scales {
    pub fn of(pursuits: &[&Pursuit<'_>], offsets: usize, interval: f32) -> Self {
        let played = Vec::from_iter(pursuits.iter().flat_map(|it| it.played.iter().copied()));
        let mean = |sum: f32| (sum / played.len() as f32).max(1e-6);
        let offset = |index: usize| {
            let values = pursuits
                .iter()
                .flat_map(|it| (0..it.played.len()).map(move |at| it.offsets(at)[index]));
            let sizes = values.filter(|&it| it != 0.0).map(|it| it.abs().into());
            // One that never occurs gets no weight.
            quantile(sizes.collect(), 0.75).map_or(f32::INFINITY, |size| size as f32)
        };
        Self {
            error: TrackingFigures::of(&played).median_error.max(1e-6),
            rate: mean(played.iter().map(|it| it.rate.abs()).sum()),
            offsets: (0..offsets).map(offset).collect(),
            interval,
        }
    }

    /// Means over the moments of these pursuits, whether played or replayed.
    pub fn statistics(&self, pursuits: &[&Pursuit<'_>], mut moments: &[Moment]) -> Vec<f32> {
        let (mut sums, count) = (Vec::new(), moments.len() as f32);
        let lags = LAGS.map(|lag| (lag / self.interval).round() as usize);
        let (error_of, rate_of) =
            (|it: Moment| bounded(it.error, self.error), |it: f32| bounded(it, self.rate));
        for pursuit in pursuits {
            let own = moments.split_off(..pursuit.played.len()).unwrap_or_default();
            for (now, &moment) in own.iter().enumerate() {
                let (error, rate) = (error_of(moment), rate_of(moment.rate));
                let earlier =
                    |lag: usize| now.checked_sub(lag).map(|it| own[it]).unwrap_or_default();
                let speeds = lags.map(|lag| rate_of(pursuit.target_speed(now, lag, self.interval)));
                let sizes = [0.5, 2.0, 8.0]
                    .map(|it| 2.0 * ERROR_WEIGHT * bounded(moment.error, it * self.error).abs());
                let hand = [
                    2.0 * rate.abs(),
                    2.0 * rate_of(moment.rate - earlier(lags[1].max(1)).rate).abs(),
                    rate * error_of(earlier(1)),
                    error * error_of(earlier(lags[1].max(1))),
                    error * error_of(earlier(lags[3].max(2))),
                    error * speeds[0],
                ];
                let offsets = pursuit
                    .offsets(now)
                    .iter()
                    .zip(&self.offsets)
                    .map(|(&it, &scale)| 2.0 * bounded(it, scale))
                    .flat_map(|offset| [error * offset, ERROR_WEIGHT * (error * offset).abs()]);
                let values =
                    sizes.into_iter().chain(hand).chain(speeds.map(|it| it * rate)).chain(offsets);
                for (index, value) in values.enumerate() {
                    match sums.get_mut(index) {
                        Some(sum) => *sum += value / count,
                        None => sums.push(value / count),
                    }
                }
            }
        }
        sums
    }
}
