//! Stretches that agents share with the training data, key for key and time step for time step.

use playalike_scene::{Random, Seconds};
use rayon::prelude::*;
use serde::Serialize;

use crate::play::InputSchema;
use crate::population::{Population, Trace};

/// A copy is this much longer than what people share, since more traces give chance more tries.
const BEYOND_CHANCE: f64 = 1.5;
/// In changes. It matters where people share next to nothing, as with a mouse.
const SHORTEST_COPY: usize = 16;
/// Shorter holds are taps. Whether one fills one time step or two is only a matter of when it began.
const LONGEST_TAP: Seconds = Seconds(0.25);
/// Odd, so that no power of it loses bits.
const HASH_BASE: u64 = 0x9e37_79b9_7f4a_7c15;

/// Lengths are in changes of the controls, so that waiting or holding a key adds nothing.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Copying {
    /// The longest stretch that an agent shares with a training trace.
    pub agents: usize,
    /// The longest that a person shares with a training trace of another group, by chance.
    pub people: usize,
    /// Anything longer is a copy.
    pub limit: usize,
    /// Where the agents' longest is.
    #[serde(skip)]
    pub longest: Option<Stretch>,
}

impl Copying {
    pub fn is_giveaway(&self) -> bool {
        self.agents > self.limit
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stretch {
    pub file: String,
    pub player: String,
    /// From the recording's first tick.
    pub start: Seconds,
    pub length: Seconds,
    /// The training recording that has it too.
    pub original: String,
}

/// A trace as a row of holds: the same controls, kept for so many time steps.
struct HoldSequence<'a> {
    trace: &'a Trace,
    group: &'a str,
    /// The time step on which each hold starts, and then the end.
    starts: Vec<usize>,
    /// The hashes of the first 0, 1, 2... holds.
    prefixes: Vec<u64>,
}

impl<'a> HoldSequence<'a> {
    fn all(population: &'a Population, schema: &InputSchema) -> Vec<Self> {
        let sequence = |trace: &'a Trace| Self::of(trace, &population.groups[trace.group], schema);
        population.traces.par_iter().map(sequence).collect()
    }

    fn of(trace: &'a Trace, group: &'a str, schema: &InputSchema) -> Self {
        let prints = Vec::from_iter(trace.steps.iter().map(|step| schema.fingerprint(step)));
        let (mut starts, mut prefixes) = (Vec::new(), vec![0u64]);
        let (mut recent, mut hash, mut start) = ([0; 4], 0u64, 0);
        for hold in prints.chunk_by(u64::eq) {
            let word = Random(hold[0]).fork(hold.len() as u64).0;
            let is_tap = hold.len() <= schema.steps_in(LONGEST_TAP);
            recent = [if is_tap { hold[0] } else { word }, recent[0], recent[1], recent[2]];
            // Hammering on a key, or between two, is one idea however long it goes on.
            if recent[..2] != recent[2..] {
                hash = hash.wrapping_mul(HASH_BASE).wrapping_add(word);
                starts.push(start);
                prefixes.push(hash);
            }
            start += hold.len();
        }
        starts.push(start);
        Self { trace, group, starts, prefixes }
    }

    /// The hash of every row of so many holds.
    fn rows(&self, length: usize) -> impl Iterator<Item = u64> {
        let shift = HASH_BASE.wrapping_pow(length as u32);
        let ends = self.prefixes.iter().zip(self.prefixes.iter().skip(length));
        ends.map(move |(before, after)| after.wrapping_sub(before.wrapping_mul(shift)))
    }
}

/// A row of holds that a suspect has, by their places, and so has an original.
#[derive(Clone, Copy)]
struct Match {
    suspect: usize,
    first_hold: usize,
    length: usize,
    original: usize,
}

pub(crate) struct Originals<'a> {
    sequences: Vec<HoldSequence<'a>>,
    schema: &'a InputSchema,
    by_chance: usize,
}

impl<'a> Originals<'a> {
    pub fn new(training: &'a Population, people: &Population, schema: &'a InputSchema) -> Self {
        let originals =
            Self { sequences: HoldSequence::all(training, schema), schema, by_chance: 0 };
        let shared = originals.longest(&HoldSequence::all(people, schema), true);
        Self { by_chance: shared.map_or(0, |found| found.length), ..originals }
    }

    pub fn search(&self, agents: &Population) -> Copying {
        let suspects = HoldSequence::all(agents, self.schema);
        let found = self.longest(&suspects, false);
        let stretch = |Match { suspect, first_hold, length, original }| {
            let HoldSequence { trace, starts, .. } = &suspects[suspect];
            let (start, end) = (starts[first_hold], starts[first_hold + length]);
            Stretch {
                file: trace.file.clone(),
                player: trace.player.clone(),
                start: self.schema.seconds(trace.steps[start].number as usize),
                length: self.schema.seconds(end - start),
                original: self.sequences[original].trace.file.clone(),
            }
        };
        Copying {
            agents: found.map_or(0, |found| found.length),
            people: self.by_chance,
            limit: SHORTEST_COPY.max((self.by_chance as f64 * BEYOND_CHANCE) as usize),
            longest: found.map(stretch),
        }
    }

    /// Bisects on the length, since a match holds matches of every shorter one.
    fn longest(&self, suspects: &[HoldSequence<'_>], skips_own_group: bool) -> Option<Match> {
        let mut too_long = suspects.iter().map(|sequence| sequence.prefixes.len()).max()?;
        let (mut best, mut reached) = (None, 0);
        while reached + 1 < too_long {
            let length = (reached + too_long) / 2;
            match self.find(suspects, length, skips_own_group) {
                Some(found) => (best, reached) = (Some(found), length),
                None => too_long = length,
            }
        }
        best
    }

    fn find(
        &self,
        suspects: &[HoldSequence<'_>],
        length: usize,
        skips_own_group: bool,
    ) -> Option<Match> {
        let rows_of =
            |original: usize| self.sequences[original].rows(length).map(move |row| (row, original));
        let mut known = Vec::from_iter((0..self.sequences.len()).flat_map(rows_of));
        known.par_sort_unstable();
        known.dedup();
        suspects.par_iter().enumerate().find_map_first(|(suspect, sequence)| {
            sequence.rows(length).enumerate().find_map(|(first_hold, row)| {
                let from = known.partition_point(|&(hash, _)| hash < row);
                let mut same = known[from..].iter().take_while(|&&(hash, _)| hash == row);
                let &(_, original) = same.find(|&&(_, original)| {
                    !skips_own_group || self.sequences[original].group != sequence.group
                })?;
                Some(Match { suspect, first_hold, length, original })
            })
        })
    }
}
