//! Long gaps without an action, which are how a stuck agent shows.

use playalike_scene::Seconds;
use serde::Serialize;

use crate::contest::Contest;
use crate::measures::stall_limits::WITHIN_LIMITS;
use crate::resampling::{Estimate, Purpose};

/// Each side's share of time in gaps that are longer than a limit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Stalls {
    pub longer_than: Seconds,
    pub people: Estimate,
    pub agents: Estimate,
}

pub(crate) fn compare(Contest { setting, sides }: Contest<'_>) -> Vec<Stalls> {
    let limits = &setting.stall_limits;
    let at_limit = |limit: usize| {
        let shares = sides.map(|side| {
            let traces = side.traces.iter();
            let shares = Vec::from_iter(traces.map(|t| limits.share(t.judged_steps(), limit)));
            let random = setting.random(Purpose::Bootstrap);
            Estimate::by_bootstrap([side.groups.len()], random, |[times]| {
                side.mean(&setting.map_weights, times, |trace| shares[trace])
            })
        });
        let longer_than = setting.schema.seconds(limits.steps[limit]);
        Some(Stalls { longer_than, people: shares.people?, agents: shares.agents? })
    };
    (0..WITHIN_LIMITS.len()).filter_map(at_limit).collect()
}
