//! Recordings that wait until all have been made. The latest stay in memory.

use std::path::Path;

use playalike_scene::Problem;
use playalike_scene::recording::packed::Words;
use playalike_scene::recording::{Changes, Header, Recording, Tick};
use rayon::prelude::*;

use super::spill::{Extent, Spill};

const MOST_HELD_BYTES: usize = 32 << 20;
const TICKS_OF_A_PIECE: usize = 2048;

pub struct Staged {
    spill: Spill,
    saved: Vec<Vec<Saved>>,
    held: Vec<Recording>,
    held_bytes: usize,
}

/// A piece has the JSON of some ticks without their changes, and then each tick's changes.
struct Saved {
    name: String,
    header: Header,
    pieces: Vec<Extent>,
}

impl Staged {
    pub fn new(scratch: &Path) -> Self {
        Self { spill: Spill::new(scratch), saved: Vec::new(), held: Vec::new(), held_bytes: 0 }
    }

    pub fn add(&mut self, recordings: Vec<Recording>) {
        self.held_bytes += recordings.iter().map(Recording::weight).sum::<usize>();
        self.held.extend(recordings);
    }

    pub fn make_room(&mut self) {
        if self.held_bytes > MOST_HELD_BYTES {
            let save = |Recording { name, header, mut ticks }| {
                let pieces =
                    ticks.par_chunks_mut(TICKS_OF_A_PIECE).map(|it| self.spill.write(&packed(it)));
                Saved { name, header, pieces: pieces.collect() }
            };
            let batch = std::mem::take(&mut self.held).into_par_iter().map(save).collect();
            self.saved.push(batch);
            self.held_bytes = 0;
        }
    }

    pub fn batch_count(&self) -> usize {
        self.saved.len() + 1
    }

    pub fn into_batches(mut self) -> impl Iterator<Item = Result<Vec<Recording>, Problem>> {
        if !self.saved.is_empty() {
            self.make_room();
        }
        let Self { spill, saved, held, .. } = self;
        let load = move |batch: Vec<Saved>| {
            let load = |Saved { name, header, pieces }| {
                let pieces: Result<Vec<_>, _> =
                    pieces.into_par_iter().map(|it| unpacked(&spill.read(it))).collect();
                let pieces = pieces.map_err(|error| {
                    Problem::new(name.as_ref(), format!("it cannot be read back: {error}"))
                })?;
                Ok(Recording { name, header, ticks: pieces.into_iter().flatten().collect() })
            };
            let batch = batch.into_par_iter().map(load).collect();
            spill.check().and(batch)
        };
        saved.into_iter().map(load).chain([Ok(held)])
    }
}

fn packed(ticks: &mut [Tick]) -> Vec<u32> {
    let changes = Vec::from_iter(ticks.iter_mut().map(|tick| std::mem::take(&mut tick.set)));
    let mut json = serde_json::to_vec(ticks).unwrap_or_default();
    json.resize(json.len().next_multiple_of(4), b' ');
    let mut words = vec![json.len() as u32 / 4];
    words.extend(json.as_chunks().0.iter().copied().map(u32::from_ne_bytes));
    for own in changes {
        words.push(own.words().len() as u32);
        words.extend(own.words());
    }
    words
}

fn unpacked(words: &[u32]) -> serde_json::Result<Vec<Tick>> {
    let mut words = Words(words);
    let mut next = || {
        let length = words.word() as usize;
        words.words(length)
    };
    let mut ticks: Vec<Tick> = serde_json::from_slice(bytemuck::cast_slice(next()))?;
    ticks.iter_mut().for_each(|tick| tick.set = Changes::of_words(next()));
    Ok(ticks)
}
