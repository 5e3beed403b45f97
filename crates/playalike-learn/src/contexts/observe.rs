//! The paper's contextual observation module: one player, resampled to the behavior's decisions.

use std::hash::{Hash, Hasher};

use playalike_context::{Behavior, ContextChange, ContextId, Mirror};
use playalike_scene::Problem;
use playalike_scene::recording::{Player, Recording};
use rayon::prelude::*;
use rustc_hash::{FxHashSet, FxHasher};

use super::mirror::{Compass, mirrored};
use super::{follow, requirements};

/// Of all observations together, which makes a gigabyte.
const MOST_NUMBERS: f64 = 250e6;

/// One life of one player: from entering the scene until leaving it, or until a pause.
#[derive(Clone, Debug)]
pub struct Observation<'a> {
    pub recording: &'a Recording,
    pub player: &'a Player,
    /// The context in control at each decision.
    pub contexts: Vec<ContextId>,
    pub changes: Vec<ContextChange>,
    /// For each input, whether it was ever anything but nothing.
    pub(super) has_had_value: Vec<bool>,
    /// The same life in each of the behavior's mirrors.
    pub(super) reflections: Vec<Self>,
    pub(super) frames: Vec<f32>,
    frame_width: usize,
    /// For each output, its code at each decision, where that is known.
    pub(super) codes: Vec<Vec<Option<f32>>>,
}

impl<'a> Observation<'a> {
    /// Every life of every player who has controls, in an order that depends on contents alone.
    pub fn all(
        behavior: &Behavior,
        recordings: &'a [Recording],
        mirrors: &[Mirror],
        warnings: &mut Vec<Problem>,
    ) -> Result<Vec<Self>, Problem> {
        let player_seconds = |recording: &Recording| {
            let seconds = follow::stretches(behavior, &recording.ticks)
                .map(|ticks| (ticks[ticks.len() - 1].time - ticks[0].time).0);
            seconds.sum::<f64>() * recording.header.players.len() as f64
        };
        let decisions = recordings.iter().map(player_seconds).sum::<f64>() / behavior.interval.0;
        let width = (behavior.frame_width + 2 * behavior.outputs.len() + 1) * (1 + mirrors.len());
        if decisions * width as f64 > MOST_NUMBERS {
            let cause = format!(
                "the recordings hold {decisions:.0} decisions of {width} numbers, which is over the limit of {MOST_NUMBERS:e} numbers"
            );
            return Err(Problem::new(&behavior.file, cause)
                .hint("use fewer recordings or a longer `decision_interval`"));
        }
        let compass = Compass::of(recordings);
        let observe = |recording: &'a Recording| {
            let mut warnings = Vec::from_iter(requirements::pauses(behavior, recording));
            let players = requirements::players_with_controls(behavior, recording, &mut warnings);
            let follow = |source: &Recording| -> Result<Vec<Self>, Problem> {
                let lives =
                    players.iter().map(|player| follow::lives(behavior, recording, source, player));
                Ok(lives.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
            };
            let mut lives = follow(recording)?;
            for mirror in mirrors {
                let blame = |problem: Problem| {
                    Problem::at(
                        &behavior.file,
                        mirror.line,
                        format!("in this mirror, {}", problem.cause),
                    )
                };
                let reflections = follow(&mirrored(recording, mirror, compass)).map_err(blame)?;
                lives
                    .iter_mut()
                    .zip(reflections)
                    .for_each(|(life, reflection)| life.reflections.push(reflection));
            }
            Ok((lives, warnings))
        };
        let results: Vec<Result<_, Problem>> = recordings.par_iter().map(observe).collect();
        let mut all = Vec::new();
        for result in results {
            let (lives, found) = result?;
            all.extend(lives);
            warnings.extend(found);
        }
        all.sort_by_cached_key(|life: &Self| {
            (life.player.group(), life.recording.header.map, &life.player.name, life.fingerprint())
        });
        warnings.extend(requirements::empty_inputs(behavior, &all));
        Ok(all)
    }

    /// Each player's part in each match, once however many lives it has.
    pub fn traces(lives: &[Self]) -> Vec<(&'a Recording, &'a Player)> {
        let mut seen = FxHashSet::default();
        let firsts = lives.iter().filter(|life| seen.insert(std::ptr::from_ref(life.player)));
        firsts.map(|life| (life.recording, life.player)).collect()
    }

    /// The inputs at one decision.
    pub(super) fn frame(&self, decision: usize) -> &[f32] {
        &self.frames[decision * self.frame_width..][..self.frame_width]
    }

    fn fingerprint(&self) -> u64 {
        let mut hasher = FxHasher::default();
        let numbers = self.frames.iter().chain(self.codes.iter().flatten().flatten());
        numbers.for_each(|number| number.to_bits().hash(&mut hasher));
        hasher.finish()
    }

    pub(super) fn new(behavior: &Behavior, recording: &'a Recording, player: &'a Player) -> Self {
        Self {
            recording,
            player,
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
