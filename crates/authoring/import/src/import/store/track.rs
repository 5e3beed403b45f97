//! One entity's samples in one match, in the order of time.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::sample::{Packer, Sample, unpack};
use super::spill::{Extent, Spill};

/// Those of a long match stay on the disk. Whatever goes through all of a match's tracks must use
/// [`Self::with`], since dereferencing one brings it into memory for good.
#[derive(Clone, Default)]
pub struct Track {
    held: OnceLock<Vec<Sample>>,
    stored: Option<Box<Stored>>,
}

#[derive(Clone)]
struct Stored {
    spill: Arc<Spill>,
    extents: Vec<Extent>,
    first: Sample,
    count: usize,
}

impl Stored {
    fn load(&self) -> Vec<Sample> {
        let mut samples = Vec::with_capacity(self.count);
        self.extents.iter().for_each(|&extent| unpack(&self.spill.read(extent), &mut samples));
        // The disk may have failed, which is reported later.
        samples.extend((samples.is_empty() && self.count > 0).then(|| self.first.clone()));
        samples
    }
}

impl From<Vec<Sample>> for Track {
    fn from(samples: Vec<Sample>) -> Self {
        Self { held: samples.into(), stored: None }
    }
}

impl Deref for Track {
    type Target = [Sample];

    fn deref(&self) -> &[Sample] {
        self.held.get_or_init(|| self.stored.as_ref().map(|it| it.load()).unwrap_or_default())
    }
}

impl Track {
    /// It must be [sorted](Self::sort) before it is used.
    pub(super) fn on_disk(spill: Arc<Spill>, extents: Vec<Extent>) -> Self {
        Self {
            held: OnceLock::new(),
            stored: Some(Stored { spill, extents, first: Sample::default(), count: 1 }.into()),
        }
    }

    pub fn is_on_disk(&self) -> bool {
        self.stored.is_some()
    }

    pub fn count(&self) -> usize {
        self.stored.as_ref().map_or_else(|| self.len(), |it| it.count)
    }

    /// Its first sample.
    pub fn start(&self) -> &Sample {
        self.stored.as_ref().map_or_else(|| &self[0], |it| &it.first)
    }

    pub fn with<T>(&self, work: impl FnOnce(&[Sample]) -> T) -> T {
        match self.stored.as_ref().filter(|_| self.held.get().is_none()) {
            Some(stored) => work(&stored.load()),
            None => work(self),
        }
    }

    fn take(&mut self) -> Vec<Sample> {
        self.held.take().or_else(|| self.stored.as_ref().map(|it| it.load())).unwrap_or_default()
    }

    /// Keeps these in the way that it has kept its own.
    fn put(&mut self, samples: Vec<Sample>, has_changed: bool) {
        let Some(stored) = &mut self.stored else { return self.held = samples.into() };
        if has_changed {
            let (mut packer, mut words) = (Packer::default(), Vec::new());
            for sample in &samples {
                words.clear();
                sample.pack(&mut words);
                packer.push(&words);
            }
            stored.extents = vec![stored.spill.write(&packer.words)];
        }
        (stored.first, stored.count) =
            (samples.first().cloned().unwrap_or_default(), samples.len());
    }

    pub fn edit(&mut self, edit: impl FnOnce(&mut Vec<Sample>)) {
        let mut samples = self.take();
        edit(&mut samples);
        self.put(samples, true);
    }

    /// Stable, so rows of one time keep their order. The first gets the first kind that any has. Gives the times.
    pub fn sort(&mut self) -> Vec<f64> {
        let mut samples = self.take();
        let is_unsorted = !samples.is_sorted_by(|left, right| left.time <= right.time);
        if is_unsorted {
            samples.sort_by(|left, right| left.time.total_cmp(&right.time));
        }
        let kind = samples.iter().find_map(|sample| sample.kind);
        let lacked_kind = samples
            .first_mut()
            .is_some_and(|first| std::mem::replace(&mut first.kind, kind) != kind);
        let times = samples.iter().map(|it| it.time).filter(|it| it.is_finite()).collect();
        self.put(samples, is_unsorted || lacked_kind);
        times
    }

    /// All from this time on, with what is there throughout. None if that is nothing.
    pub fn split_off(&mut self, start: f64) -> Option<Self> {
        let mut samples = self.take();
        let mut own = samples.split_off(samples.partition_point(|sample| sample.time < start));
        let has_changed = !own.is_empty();
        own.splice(..0, samples.iter().take_while(|it| it.time.is_infinite()).cloned());
        let kind = samples.iter().rev().find_map(|sample| sample.kind);
        self.put(samples, has_changed);
        let first = own.first_mut()?;
        first.kind = first.kind.or(kind);
        let mut later = Self { held: OnceLock::new(), stored: self.stored.clone() };
        later.put(own, true);
        Some(later)
    }
}
