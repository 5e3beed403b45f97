//! Long gaps without an action, which are how a stuck agent shows.

use playalike_scene::Seconds;
use serde::Serialize;

use crate::comparison::Contest;
use crate::play::{Beat, Effect};
use crate::resampling::{Estimate, Purpose, quantile, ratio, sorted};

/// The shares of people's gaps that stay within each limit.
const WITHIN_LIMITS: [f64; 2] = [0.95, 0.99];

/// Each side's share of time in gaps that are longer than a limit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Stalls {
    pub longer_than: Seconds,
    pub people: Estimate,
    pub agents: Estimate,
}

#[derive(Default)]
pub(crate) struct StallLimits {
    /// What ends a gap: an action or, in a game without any, a move.
    progress: Effect,
    beats: [usize; WITHIN_LIMITS.len()],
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

pub(crate) fn compare(Contest { setting, sides }: Contest<'_>) -> Vec<Stalls> {
    let limits = &setting.stall_limits;
    let at_limit = |limit: usize| {
        let shares = sides.map(|side| {
            let traces = side.traces.iter();
            let shares = Vec::from_iter(traces.map(|t| limits.share(t.judged_beats(), limit)));
            let random = setting.random(Purpose::Bootstrap);
            Estimate::by_bootstrap([side.groups.len()], random, |[times]| {
                side.mean(&setting.map_weights, times, |trace| shares[trace])
            })
        });
        let longer_than = setting.alphabet.seconds(limits.beats[limit]);
        Some(Stalls { longer_than, people: shares.people?, agents: shares.agents? })
    };
    (0..WITHIN_LIMITS.len()).filter_map(at_limit).collect()
}
