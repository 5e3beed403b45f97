//! How long a gap without an action must be to count as a stall.

use crate::play::{Effect, TimeStep};
use crate::resampling::{quantile, ratio, sorted};

/// The shares of people's gaps that stay within each limit.
pub const WITHIN_LIMITS: [f64; 2] = [0.95, 0.99];

#[derive(Default)]
pub(crate) struct StallLimits {
    /// What ends a gap: an action or, in a game without any, a move.
    progress: Effect,
    pub steps: [usize; WITHIN_LIMITS.len()],
}

impl StallLimits {
    pub fn of(people: &[&[TimeStep]]) -> Self {
        let acts = people.iter().copied().flatten().any(|step| step.effect == Effect::Acted);
        let progress = if acts { Effect::Acted } else { Effect::Moved };
        let all = people.iter().flat_map(|steps| gaps(steps, progress));
        let lengths = sorted(all.map(|gap| gap as f64).collect());
        let limit = |share| quantile(&lengths, share).unwrap_or(0.0).round() as usize;
        Self { progress, steps: WITHIN_LIMITS.map(limit) }
    }

    /// Of these time steps, in gaps beyond the limit with this place.
    pub fn share(&self, steps: &[TimeStep], limit: usize) -> Option<f64> {
        let stalled: usize =
            gaps(steps, self.progress).filter(|&gap| gap > self.steps[limit]).sum();
        ratio(stalled as f64, steps.len() as f64)
    }
}

/// In time steps. Those at either end count, or one who never acts would have none.
fn gaps(steps: &[TimeStep], progress: Effect) -> impl Iterator<Item = usize> {
    steps.split(move |step| step.effect >= progress).map(<[TimeStep]>::len).filter(|&gap| gap > 0)
}
