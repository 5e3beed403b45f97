//! Rows by their match. They come in any order, and leave a few matches at a time.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use playalike_scene::recording::packed::Words;
use playalike_scene::{EntityId, Symbol, Value};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::sample::{self, Packer, Sample};
use super::spill::{Extent, Spill};
use super::{Track, doings};
use crate::import::findings::Findings;
use crate::import::limits::{FEWER, MAX_MATCHES, MAX_ROWS_OF_A_MATCH};
use crate::import::log::Log;
use crate::import::outcomes;

/// Between the names of a match and its round.
pub const ROUND_MARK: char = '\u{1f}';
/// So many rows are unpacked at a time. A match with more keeps its tracks on the disk.
const ROWS_OF_A_BATCH: usize = 400_000;
const MATCHES_OF_A_BATCH: usize = 2000;
const MOST_UNSAVED_WORDS: usize = 8 << 20;
/// A sample is of at least so many matches, if there are as many.
const FEWEST_SAMPLED: usize = 4;

/// How often each verb, marked true, and each kind occurs.
pub type Labels = FxHashMap<(bool, Symbol), usize>;

/// What a stretch of a table says of one match.
#[derive(Default)]
pub struct Rows {
    /// Without tracks, actions, controls and events.
    pub log: Log,
    /// Whether any row could be read.
    pub is_used: bool,
    samples: Vec<(EntityId, Range<usize>)>,
    words: Vec<u32>,
    pub(super) doings: Vec<u32>,
    pub(super) count: usize,
}

impl Rows {
    pub fn add_sample(&mut self, id: EntityId, sample: &Sample<&[(Symbol, Value)]>) {
        let start = self.words.len();
        sample.pack(&mut self.words);
        self.samples.push((id, start..self.words.len()));
        self.count += 1;
    }
}

#[derive(Default)]
struct Match {
    log: Log,
    /// Each has the length of its doings and those, and then each track's id, length and words.
    segments: Vec<Extent>,
    rows: usize,
}

#[derive(Default)]
struct Unsaved {
    tracks: FxHashMap<EntityId, Packer>,
    doings: Vec<u32>,
}

pub struct Store {
    spill: Arc<Spill>,
    /// Rows that name no match are under the empty name.
    matches: BTreeMap<String, Match>,
    unsaved: BTreeMap<String, Unsaved>,
    unsaved_words: usize,
}

impl Store {
    pub fn new(spill: Arc<Spill>) -> Self {
        Self { spill, matches: BTreeMap::new(), unsaved: BTreeMap::new(), unsaved_words: 0 }
    }

    /// Fails with a cause and a hint.
    pub fn add(&mut self, name: String, rows: Rows) -> Result<(), (String, &'static str)> {
        let own = self.matches.entry(name.clone()).or_default();
        own.log.update(rows.log);
        own.rows += rows.count;
        if own.rows > MAX_ROWS_OF_A_MATCH {
            let cause = format!("a match is over the limit of {MAX_ROWS_OF_A_MATCH} rows");
            return Err((
                cause,
                "if these are several matches, give the tables a column `match`; or log less often",
            ));
        } else if self.matches.len() > MAX_MATCHES {
            return Err((format!("the tables are over the limit of {MAX_MATCHES} matches"), FEWER));
        }
        let unsaved = self.unsaved.entry(name).or_default();
        unsaved.doings.extend(&rows.doings);
        rows.samples
            .into_iter()
            .for_each(|(id, span)| unsaved.tracks.entry(id).or_default().push(&rows.words[span]));
        self.unsaved_words += rows.words.len() + rows.doings.len();
        if self.unsaved_words > MOST_UNSAVED_WORDS {
            self.save();
            self.spill.check().map_err(|problem| (problem.cause, "make room on the disk"))?;
        }
        Ok(())
    }

    fn save(&mut self) {
        let mut words = Vec::new();
        for (name, Unsaved { tracks, doings }) in std::mem::take(&mut self.unsaved) {
            words.clear();
            words.push(doings.len() as u32);
            words.extend(doings);
            for (id, packer) in tracks {
                words.extend([id.0, packer.words.len() as u32]);
                words.extend(packer.words);
            }
            self.matches.entry(name).or_default().segments.push(self.spill.write(&words));
        }
        self.unsaved_words = 0;
    }

    /// What is said of no match belongs to each, and what is said of one to its rounds.
    pub fn finish(mut self, labels: Labels, findings: &mut Findings) -> Matches {
        self.save();
        let wholes =
            self.matches.keys().filter_map(|name| Some(name.split_once(ROUND_MARK)?.0.into()));
        let names = Vec::from_iter(wholes.chain((self.matches.len() > 1).then(String::new)));
        let mut shared = BTreeMap::from_iter(
            names.into_iter().filter_map(|name| self.matches.remove_entry(&name)),
        );
        if self.matches.len() != 1 {
            let outcomes = shared.values_mut().map(|it| std::mem::take(&mut it.log.outcomes).len());
            findings.leave_out(outcomes.sum(), outcomes::OF_SEVERAL_MATCHES);
        }
        Matches { labels, spill: self.spill, all: self.matches.into_iter().collect(), shared }
    }
}

pub struct Matches {
    pub labels: Labels,
    spill: Arc<Spill>,
    all: Vec<(String, Match)>,
    shared: BTreeMap<String, Match>,
}

impl Matches {
    /// With all that it shares.
    fn sources<'a>(&'a self, (name, own): &'a (String, Match)) -> impl Iterator<Item = &'a Match> {
        let whole = name.split_once(ROUND_MARK).map(|(whole, _)| whole).filter(|it| !it.is_empty());
        [own]
            .into_iter()
            .chain(whole.into_iter().chain([""]).filter_map(|name| self.shared.get(name)))
    }

    fn rows(&self, one: &(String, Match)) -> usize {
        self.sources(one).map(|it| it.rows).sum()
    }

    fn load(&self, one @ (name, own): &(String, Match)) -> Log {
        let (mut log, is_long) = (own.log.clone(), self.rows(one) > ROWS_OF_A_BATCH);
        let mut tracks = BTreeMap::<EntityId, (Vec<Sample>, Vec<Extent>)>::new();
        for (place, source) in self.sources(one).enumerate() {
            if place > 0 {
                log.inherit(&source.log);
            }
            for &segment in &source.segments {
                let all = self.spill.read(segment);
                let mut words = Words(&all);
                let length = words.word() as usize;
                doings::unpack(words.words(length), &mut log);
                while !words.0.is_empty() {
                    let (id, length) = (EntityId(words.word()), words.word() as usize);
                    let (first, (samples, extents)) =
                        (all.len() - words.0.len(), tracks.entry(id).or_default());
                    match words.words(length) {
                        _ if is_long => extents.push(segment.part(first, length)),
                        packed => sample::unpack(packed, samples),
                    }
                }
            }
        }
        let track = |(samples, extents)| {
            if is_long { Track::on_disk(self.spill.clone(), extents) } else { Track::from(samples) }
        };
        log.tracks = tracks.into_iter().map(|(id, own)| (id, track(own))).collect();
        let spelled = name.replace(ROUND_MARK, "-");
        log.name =
            if name.contains(ROUND_MARK) { spelled.trim_start_matches('-') } else { name }.into();
        log.sort();
        log
    }

    fn batches(&self) -> Vec<Range<usize>> {
        let (mut batches, mut rows): (Vec<Range<usize>>, _) = (Vec::new(), 0);
        for (index, own) in self.all.iter().map(|it| self.rows(it)).enumerate() {
            rows += own;
            match batches
                .last_mut()
                .filter(|it| rows <= ROWS_OF_A_BATCH && it.len() < MATCHES_OF_A_BATCH)
            {
                Some(last) => last.end += 1,
                None => {
                    batches.push(index..index + 1);
                    rows = own;
                }
            }
        }
        batches
    }

    fn steps_of(&self, batch: Range<usize>) -> usize {
        1 + self.all[batch].iter().map(|it| self.rows(it)).sum::<usize>() / ROWS_OF_A_BATCH
    }

    /// Of a progress bar.
    pub fn steps(&self) -> usize {
        self.batches().into_iter().map(|it| self.steps_of(it)).sum()
    }

    /// Matches from all over the log, or their starts, to make guesses from. None if one batch holds it all.
    pub fn sample(&self) -> Option<Vec<Log>> {
        let stride = Some(self.steps()).filter(|&steps| steps > 1)?;
        let picks = Vec::from_iter(
            self.all.iter().step_by(stride.min(self.all.len().div_ceil(FEWEST_SAMPLED))),
        );
        let most = ROWS_OF_A_BATCH / picks.len().min(FEWEST_SAMPLED);
        let mut left = 2 * ROWS_OF_A_BATCH;
        let fitting = picks.into_iter().take_while(|it| {
            left.checked_sub(self.rows(it).min(most)).map(|it| left = it).is_some()
        });
        Some(
            fitting
                .map(|it| self.load(it).beginning(most as f64 / self.rows(it).max(1) as f64))
                .collect(),
        )
    }

    /// Each with its steps.
    pub fn into_batches(self) -> impl Iterator<Item = (Vec<Log>, usize)> {
        let load = move |batch: Range<usize>, all: &Self| {
            (
                all.all[batch.clone()].par_iter().map(|it| all.load(it)).collect(),
                all.steps_of(batch),
            )
        };
        self.batches().into_iter().map(move |batch| load(batch, &self))
    }
}
