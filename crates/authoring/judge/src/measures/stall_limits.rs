//! How long a gap without an action must be to count as a stall.

use crate::play::{Beat, Effect};
use crate::resampling::{quantile, ratio, sorted};

/// The shares of people's gaps that stay within each limit.
pub const WITHIN_LIMITS: [f64; 2] = [0.95, 0.99];

#[derive(Default)]
pub(crate) struct StallLimits {
    /// What ends a gap: an action or, in a game without any, a move.
    progress: Effect,
    pub beats: [usize; WITHIN_LIMITS.len()],
}

impl StallLimits {
    pub fn of(people: &[&[Beat]]) -> Self {
        let acts = people.iter().copied().flatten().any(|beat| beat.effect == Effect::Acted);
        let progress = if acts { Effect::Acted } else { Effect::Moved };
        let all = people.iter().flat_map(|beats| gaps(beats, progress));
        let lengths = sorted(all.map(|gap| gap as f64).collect());
        let limit = |share| quantile(&lengths, share).unwrap_or(0.0).round() as usize;
        Self { progress, beats: WITHIN_LIMITS.map(limit) }
    }

    /// Of these beats, in gaps beyond the limit with this place.
    pub fn share(&self, beats: &[Beat], limit: usize) -> Option<f64> {
        let stalled: usize =
            gaps(beats, self.progress).filter(|&gap| gap > self.beats[limit]).sum();
        ratio(stalled as f64, beats.len() as f64)
    }
}

/// In beats. Those at either end count, or one who never acts would have none.
fn gaps(beats: &[Beat], progress: Effect) -> impl Iterator<Item = usize> {
    beats.split(move |beat| beat.effect >= progress).map(<[Beat]>::len).filter(|&gap| gap > 0)
}
