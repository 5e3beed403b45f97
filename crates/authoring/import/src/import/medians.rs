//! The usual gap and step between samples. They are medians, so that a pause or a jump moves neither.

use super::store::Sample;

/// A step this many times an entity's usual one is a jump, with nothing between its ends.
const JUMP: f32 = 5.0;

pub fn median(mut values: Vec<f64>) -> Option<f64> {
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
}

pub fn usual_gap(times: impl Iterator<Item = f64> + Clone) -> Option<f64> {
    let gaps = times.clone().zip(times.skip(1)).map(|(earlier, later)| later - earlier);
    median(gaps.filter(|gap| gap.is_finite() && *gap > 0.0).collect())
}

/// The longest that a step between two samples can be without being a jump.
pub fn longest_step(track: &[Sample]) -> f32 {
    JUMP * usual_step(track)
}

pub fn usual_step(track: &[Sample]) -> f32 {
    let points = track.iter().filter_map(|sample| sample.position);
    let steps = points.clone().zip(points.skip(1)).map(|(from, to)| f64::from(from.distance(to)));
    median(steps.filter(|&step| step > 0.0).collect()).unwrap_or(0.0) as f32
}

/// How many of these rising times lie before one. Most are evenly spaced, so it first looks where that would put it.
#[inline]
pub fn count_below(times: &[f64], time: f64) -> usize {
    let [first, .., last] = times else { return times.partition_point(|&it| it < time) };
    let guess = (((time - first) / (last - first) * (times.len() - 1) as f64) as usize)
        .min(times.len() - 1);
    let (low, high) = (guess.saturating_sub(1), (guess + 2).min(times.len() - 1));
    match times[low] < time && time <= times[high] {
        true => low + times[low..high].iter().filter(|&&it| it < time).count(),
        false => times.partition_point(|&it| it < time),
    }
}
