//! The paper's contextual observation module: one player, resampled to the behavior's decisions.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use playalike_context::{Behavior, ContextChange, ContextId, Mirror};
use playalike_scene::recording::{Library, Recording};
use playalike_scene::{Problem, Random};
use rayon::prelude::*;
use rustc_hash::{FxHashSet, FxHasher};

use super::census::Census;
use super::mirror::mirrored;
use super::{follow, requirements};
use crate::Part;

/// Of all observations together, which makes 256 MB. Past it, stretches of play are sampled.
const MOST_NUMBERS: usize = 64 << 20;
/// A stretch is at least this long, and several times the longest delay.
const STRETCH_SECONDS: f64 = 15.0;

/// One life of one player: from entering the scene until leaving it, or until a pause.
#[derive(Clone, Debug)]
pub struct Observation {
    pub part: Arc<Part>,
    /// The context in control at each decision.
    pub contexts: Vec<ContextId>,
    pub changes: Vec<ContextChange>,
    /// For each input, whether it was ever anything but nothing.
    pub(super) has_had_value: Vec<bool>,
    /// The same life in each of the behavior's mirrors.
    pub(super) reflections: Vec<Self>,
    /// The context at each decision whose inputs are kept. None where only a delay reaches.
    pub(super) rows: Vec<Option<ContextId>>,
    pub(super) frames: Vec<f32>,
    frame_width: usize,
    /// For each output, its code in each row, where that is known.
    pub(super) codes: Vec<Vec<Option<f32>>>,
}

impl Observation {
    /// Every life of every player who has controls, in an order that depends on contents alone.
    pub fn all(
        behavior: &Behavior,
        library: &dyn Library,
        mirrors: &[Mirror],
        warnings: &mut Vec<Problem>,
    ) -> Result<Vec<Self>, Problem> {
        Self::within(MOST_NUMBERS, behavior, library, mirrors, warnings)
    }

    /// With another limit on the numbers that are kept.
    pub fn within(
        most_numbers: usize,
        behavior: &Behavior,
        library: &dyn Library,
        mirrors: &[Mirror],
        warnings: &mut Vec<Problem>,
    ) -> Result<Vec<Self>, Problem> {
        let width = (behavior.frame_width + 2 * behavior.outputs.len() + 1) * (1 + mirrors.len());
        let census = Census::take(behavior, library, width)?;
        let delays = behavior.networks.iter().flat_map(|plan| &plan.delays);
        let lead_in = delays.copied().fold(1, usize::max);
        let length = ((STRETCH_SECONDS / behavior.interval.0) as usize).max(4 * lead_in);
        let share = most_numbers as f64 / (census.decisions * width as f64);
        let observe = |(place, recording): (usize, &Recording)| {
            let mut warnings = Vec::from_iter(requirements::pauses(behavior, recording));
            let players = requirements::players_with_controls(behavior, recording, &mut warnings);
            let parts = players.iter().map(|player| Arc::new(Part::new(place, recording, player)));
            let parts = Vec::from_iter(parts);
            let follow = |source: &Recording| {
                let (mut lives, lots) = (Vec::new(), census.lots(place));
                for part in &parts {
                    follow::lives(behavior, source, part, |mut life| {
                        let lots = lots.fork(lives.len() as u64);
                        life.keep_stretches(share, (lead_in, length), lots);
                        lives.push(life);
                    })?;
                }
                Ok(lives)
            };
            let mut lives: Vec<Self> = follow(recording)?;
            for mirror in mirrors {
                let blame = |problem: Problem| {
                    let cause = format!("in this mirror, {}", problem.cause);
                    Problem::at(&behavior.file, mirror.line, cause)
                };
                let reflections =
                    follow(&mirrored(recording, mirror, census.compass)).map_err(blame)?;
                for (life, reflection) in lives.iter_mut().zip(reflections) {
                    let (contexts, changes) = Default::default();
                    life.reflections.push(Self { contexts, changes, ..reflection });
                }
            }
            Ok((lives, warnings))
        };
        let (mut all, mut first) = (Vec::new(), 0);
        library.in_batches(&mut |batch| {
            let numbered = (first..first + batch.len()).into_par_iter().zip(batch);
            for result in numbered.map(observe).collect::<Vec<Result<_, Problem>>>() {
                let (lives, found) = result?;
                all.extend(lives);
                warnings.extend(found);
            }
            first += batch.len();
            Ok(())
        })?;
        let mut keyed = Vec::from_iter(all.into_iter().map(|life| (life.fingerprint(), life)));
        keyed.sort_by(|(one_print, one), (other_print, other)| {
            (one.part.order(), one_print).cmp(&(other.part.order(), other_print))
        });
        let all = Vec::from_iter(keyed.into_iter().map(|(_, life)| life));
        warnings.extend(requirements::empty_inputs(behavior, &all));
        Ok(all)
    }

    /// Each player's part in each match, once however many lives it has.
    pub fn parts(lives: &[Self]) -> Vec<&Part> {
        let mut seen = FxHashSet::default();
        let firsts = lives.iter().filter(|life| seen.insert(Arc::as_ptr(&life.part)));
        firsts.map(|life| &*life.part).collect()
    }

    /// The share of their decisions that networks can learn from.
    pub fn share_kept(lives: &[Self]) -> f64 {
        let kept = lives.iter().flat_map(|life| &life.rows).flatten().count();
        kept as f64 / lives.iter().map(|life| life.contexts.len()).sum::<usize>().max(1) as f64
    }

    /// Each stretch stays with the chance `share`, with the decisions that its delays reach back to.
    fn keep_stretches(&mut self, share: f64, (lead_in, length): (usize, usize), lots: Random) {
        let is_kept = |decision: usize| lots.fork((decision / length) as u64).unit() < share;
        let is_needed = |&decision: &usize| is_kept(decision) || is_kept(decision + lead_in);
        let needed = Vec::from_iter((0..self.contexts.len()).filter(is_needed));
        self.rows =
            needed.iter().map(|&it| Some(self.contexts[it]).filter(|_| is_kept(it))).collect();
        let mut frames = Vec::with_capacity(needed.len() * self.frame_width);
        needed.iter().for_each(|&decision| frames.extend_from_slice(self.frame(decision)));
        self.frames = frames;
        for codes in &mut self.codes {
            *codes = needed.iter().map(|&decision| codes[decision]).collect();
        }
    }

    /// The inputs in one row.
    pub(super) fn frame(&self, row: usize) -> &[f32] {
        &self.frames[row * self.frame_width..][..self.frame_width]
    }

    fn fingerprint(&self) -> u64 {
        let mut hasher = FxHasher::default();
        let numbers = self.frames.iter().chain(self.codes.iter().flatten().flatten());
        numbers.for_each(|number| number.to_bits().hash(&mut hasher));
        hasher.finish()
    }

    pub(super) fn new(behavior: &Behavior, part: Arc<Part>) -> Self {
        Self {
            part,
            rows: Vec::new(),
            has_had_value: Vec::new(),
            contexts: Vec::new(),
            changes: Vec::new(),
            reflections: Vec::new(),
            frames: Vec::new(),
            frame_width: behavior.frame_width,
            codes: vec![Vec::new(); behavior.outputs.len()],
        }
    }
}
