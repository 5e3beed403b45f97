//! A fair share of the samples, within a fixed amount of memory.
//!
//! Each step draws a lot, and the samples with the lowest lots stay. So the result does not depend
//! on the order in which they come, and what a player did has no bearing on being kept.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use playalike_scene::Random;
use playalike_tree::Tree;

use crate::Sample;

/// What the modifiers learn from, however much play there is.
pub const MOST_SAMPLE_BYTES: usize = 96 << 20;

pub struct Reservoir(Mutex<Urns>);

struct Urns {
    /// Each modifier has room of its own, so that a rare one keeps all its samples.
    of_sites: Vec<Urn>,
    /// For what overflows those.
    shared: Urn,
    seen: Vec<Occasions>,
}

/// One modifier's samples, in the order of their traces.
#[derive(Default)]
pub struct SiteSamples {
    pub kept: Vec<Sample>,
    /// Of all the play, kept or not.
    pub all: Occasions,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Occasions {
    pub count: usize,
    pub interventions: usize,
}

/// The step's draw; then the trace, the step and the sample's place in it.
type Lot = (u64, [usize; 3]);

struct Urn {
    room: usize,
    bytes: usize,
    /// The lowest lot that has overflowed.
    limit: Option<Lot>,
    samples: BTreeMap<Lot, Sample>,
}

fn bytes(sample: &Sample) -> usize {
    2 * size_of::<(Lot, Sample)>() + sample.situation.bytes()
}

impl Urn {
    fn new(room: usize) -> Self {
        Self { room, bytes: 0, limit: None, samples: BTreeMap::new() }
    }

    fn add(&mut self, lot: Lot, sample: Sample, overflow: &mut dyn FnMut(Lot, Sample)) {
        if self.limit.is_some_and(|limit| lot > limit) {
            return overflow(lot, sample);
        }
        self.bytes += bytes(&sample);
        self.samples.insert(lot, sample);
        while self.bytes > self.room
            && let Some((lot, sample)) = self.samples.pop_last()
        {
            (self.bytes, self.limit) = (self.bytes - bytes(&sample), Some(lot));
            overflow(lot, sample);
        }
    }
}

impl Reservoir {
    pub fn new(tree: &Tree, most_bytes: usize) -> Self {
        let (sites, reserved) = (tree.sites().len(), most_bytes / 4);
        Self(Mutex::new(Urns {
            of_sites: tree.sites().map(|_| Urn::new(reserved / sites)).collect(),
            shared: Urn::new(most_bytes - reserved),
            seen: vec![Occasions::default(); sites],
        }))
    }

    /// Takes all the samples of one step.
    pub fn offer(&self, samples: Vec<Sample>) {
        let Urns { of_sites, shared, seen } =
            &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for (place, sample) in samples.into_iter().enumerate() {
            let Sample { site, trace, step, .. } = sample;
            seen[site.index()].count += 1;
            seen[site.index()].interventions += usize::from(sample.intervened());
            let lot = (Random(trace as u64).fork(step as u64).next_word(), [trace, step, place]);
            of_sites[site.index()].add(lot, sample, &mut |lot, sample| {
                shared.add(lot, sample, &mut |_, _| ());
            });
        }
    }

    /// By site.
    pub fn finish(self) -> Vec<SiteSamples> {
        let Urns { of_sites, shared, seen } =
            self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        let urns = of_sites.into_iter().chain([shared]);
        let mut samples = Vec::from_iter(urns.flat_map(|urn| urn.samples));
        samples.sort_by_cached_key(|&((_, place), _)| place);
        let mut by_site =
            Vec::from_iter(seen.into_iter().map(|all| SiteSamples { all, kept: Vec::new() }));
        samples.into_iter().for_each(|(_, sample)| by_site[sample.site.index()].kept.push(sample));
        by_site
    }
}
