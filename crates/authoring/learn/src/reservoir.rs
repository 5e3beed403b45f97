//! A fair share of the samples, within a fixed amount of memory.
//!
//! Each step draws a random key, and the samples with the lowest keys stay. So the result does
//! not depend on the order in which they come, and what a player did has no bearing on being kept.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::sync::{Mutex, PoisonError};

use playalike_scene::Random;
use playalike_tree::modifiers::{Site, SiteId};
use playalike_tree::{NodeId, Tree};
use rayon::prelude::*;

use crate::Sample;

/// What the modifiers learn from, however much play there is.
pub const MOST_SAMPLE_BYTES: usize = 96 << 20;

pub struct Reservoir(Mutex<Buckets>);

struct Buckets {
    /// Each modifier has room of its own, so that a rare one keeps all its samples.
    of_sites: Vec<Bucket>,
    /// For what overflows those.
    shared: Bucket,
    seen: Vec<DecisionPointCounts>,
}

/// One modifier's samples, in the order of their traces.
#[derive(Default)]
pub struct SiteSamples {
    pub kept: Vec<Sample>,
    /// Of all the play, kept or not.
    pub all: DecisionPointCounts,
}

impl SiteSamples {
    /// How often players had the habit of the modifier above `node`, and how often they could have.
    /// If only some samples were kept, both are estimates for them all.
    pub fn counts(&self, site: &Site, node: NodeId) -> [usize; 2] {
        let chances = || self.kept.iter().filter_map(|sample| sample.shows_habit(site, node));
        let factor = self.all.count as f64 / self.kept.len().max(1) as f64;
        [chances().filter(|&was_taken| was_taken).count(), chances().count()]
            .map(|count| (count as f64 * factor).round() as usize)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct DecisionPointCounts {
    pub count: usize,
    pub interventions: usize,
}

impl DecisionPointCounts {
    fn add(&mut self, has_intervened: bool) {
        self.count += 1;
        self.interventions += usize::from(has_intervened);
    }
}

fn lot(trace: usize, step: usize) -> u64 {
    Random(trace as u64).fork(step as u64).next_word()
}

/// The step's draw; then the trace, the step and the sample's place in it.
type SortKey = (u64, [usize; 3]);

/// Ordered by its key.
struct KeyedSample(SortKey, Sample);

impl Ord for KeyedSample {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl PartialOrd for KeyedSample {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for KeyedSample {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for KeyedSample {}

impl KeyedSample {
    fn bytes(&self) -> usize {
        2 * size_of::<Self>() + self.1.situation.bytes()
    }
}

struct Bucket {
    room: usize,
    bytes: usize,
    /// The lowest key that has overflowed.
    limit: Option<SortKey>,
    samples: BinaryHeap<KeyedSample>,
}

impl Bucket {
    fn new(room: usize) -> Self {
        Self { room, bytes: 0, limit: None, samples: BinaryHeap::new() }
    }

    fn refuses(&self, lot: u64) -> bool {
        self.limit.is_some_and(|(limit, _)| lot > limit)
    }

    fn add(&mut self, keyed: KeyedSample, overflow: &mut dyn FnMut(KeyedSample)) {
        if self.limit.is_some_and(|limit| keyed.0 > limit) {
            return overflow(keyed);
        }
        self.bytes += keyed.bytes();
        self.samples.push(keyed);
        while self.bytes > self.room
            && let Some(highest) = self.samples.pop()
        {
            (self.bytes, self.limit) = (self.bytes - highest.bytes(), Some(highest.0));
            overflow(highest);
        }
    }
}

impl Reservoir {
    pub fn new(tree: &Tree, most_bytes: usize) -> Self {
        let (sites, reserved) = (tree.sites().len(), most_bytes / 4);
        Self(Mutex::new(Buckets {
            of_sites: tree.sites().map(|_| Bucket::new(reserved / sites)).collect(),
            shared: Bucket::new(most_bytes - reserved),
            seen: vec![DecisionPointCounts::default(); sites],
        }))
    }

    /// Takes all the samples of one step.
    pub fn offer(&self, samples: Vec<Sample>) {
        let Buckets { of_sites, shared, seen } =
            &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for (place, sample) in samples.into_iter().enumerate() {
            let Sample { site, trace, step, .. } = sample;
            seen[site.index()].add(sample.intervened());
            let key = (lot(trace, step), [trace, step, place]);
            of_sites[site.index()]
                .add(KeyedSample(key, sample), &mut |keyed| shared.add(keyed, &mut drop));
        }
    }

    /// Whether a step's samples would all be dropped, but for those of modifiers with room of their own left.
    pub fn is_full_for(&self, trace: usize, step: usize) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).shared.refuses(lot(trace, step))
    }

    /// Counts a step's decision points, each a site and whether it intervened, unless any should be offered as a sample.
    pub fn count_if_unwanted(&self, trace: usize, step: usize, points: &[(SiteId, bool)]) -> bool {
        let Buckets { of_sites, seen, .. } =
            &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_unwanted =
            points.iter().all(|(site, _)| of_sites[site.index()].refuses(lot(trace, step)));
        for &(site, has_intervened) in points.iter().filter(|_| is_unwanted) {
            seen[site.index()].add(has_intervened);
        }
        is_unwanted
    }

    /// By site.
    pub fn finish(self) -> Vec<SiteSamples> {
        let Buckets { of_sites, shared, seen } =
            self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut by_site =
            Vec::from_iter(of_sites.into_iter().map(|bucket| bucket.samples.into_vec()));
        shared.samples.into_iter().for_each(|keyed| by_site[keyed.1.site.index()].push(keyed));
        let sorted = |(mut samples, all): (Vec<KeyedSample>, DecisionPointCounts)| {
            samples.sort_by_cached_key(|&KeyedSample((_, place), _)| place);
            SiteSamples { kept: samples.into_iter().map(|keyed| keyed.1).collect(), all }
        };
        by_site.into_par_iter().zip(seen).map(sorted).collect()
    }
}
