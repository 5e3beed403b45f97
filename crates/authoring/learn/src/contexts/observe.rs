//! The paper's contextual observation module: one player, resampled to the behavior's decisions.

use std::sync::Arc;

use playalike_context::{Behavior, Mirror};
use playalike_scene::Problem;
use playalike_scene::recording::{Recording, RecordingSource};
use rayon::prelude::*;

use super::goals::{Goals, TreeFindings};
use super::mirror::mirrored;
use super::observation::Observation;
use super::totals::RecordingTotals;
use super::{follow, requirements};
use crate::TraceOrigin;

/// Of all observations together, which makes 256 MB. Past it, stretches of play are sampled.
const MOST_NUMBERS: usize = 64 << 20;
/// A stretch is at least this long, and several times the longest delay.
const STRETCH_SECONDS: f64 = 15.0;

impl Observation {
    /// Every life of every player who has controls, in an order that depends on contents alone.
    pub fn all(
        behavior: &Behavior,
        recordings: &dyn RecordingSource,
        mirrors: &[Mirror],
        warnings: &mut Vec<Problem>,
    ) -> Result<Vec<Self>, Problem> {
        Self::within(MOST_NUMBERS, behavior, recordings, mirrors, warnings)
    }

    /// The same for contexts that steer for a tree.
    pub(crate) fn under_tree(
        findings: &TreeFindings,
        behavior: &Behavior,
        recordings: &dyn RecordingSource,
        mirrors: &[Mirror],
        warnings: &mut Vec<Problem>,
    ) -> Result<Vec<Self>, Problem> {
        Self::observe(MOST_NUMBERS, findings, behavior, recordings, mirrors, warnings)
    }

    /// With another limit on the numbers that are kept.
    pub fn within(
        most_numbers: usize,
        behavior: &Behavior,
        recordings: &dyn RecordingSource,
        mirrors: &[Mirror],
        warnings: &mut Vec<Problem>,
    ) -> Result<Vec<Self>, Problem> {
        Self::observe(
            most_numbers,
            &TreeFindings::default(),
            behavior,
            recordings,
            mirrors,
            warnings,
        )
    }

    fn observe(
        most_numbers: usize,
        findings: &TreeFindings,
        behavior: &Behavior,
        recordings: &dyn RecordingSource,
        mirrors: &[Mirror],
        warnings: &mut Vec<Problem>,
    ) -> Result<Vec<Self>, Problem> {
        let width = (behavior.frame_width + 2 * behavior.outputs.len() + 1) * (1 + mirrors.len());
        let totals = RecordingTotals::take(behavior, recordings, width)?;
        let lead_in = behavior.longest_delay();
        let length = ((STRETCH_SECONDS / behavior.interval.0) as usize).max(4 * lead_in);
        let share = most_numbers as f64 / (totals.decisions * width as f64);
        let observe = |(place, recording): (usize, &Recording)| {
            let mut warnings = Vec::from_iter(requirements::pauses(behavior, recording));
            let players = requirements::players_with_controls(behavior, recording, &mut warnings);
            let origins =
                players.iter().map(|player| Arc::new(TraceOrigin::new(place, recording, player)));
            let origins = Vec::from_iter(origins);
            let goals = players.iter().map(|player| {
                Some(Goals::of(
                    behavior.steering.as_ref()?,
                    recording,
                    (place, player.entity),
                    findings,
                ))
            });
            let goals = Vec::from_iter(goals);
            let follow = |source: &Recording| {
                let (mut lives, lots) = (Vec::new(), totals.lots(place));
                for (origin, goals) in origins.iter().zip(&goals) {
                    follow::lives(behavior, source, origin, goals.as_ref(), |mut life| {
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
                    follow(&mirrored(recording, mirror, totals.compass)).map_err(blame)?;
                for (life, reflection) in lives.iter_mut().zip(reflections) {
                    let (contexts, changes) = Default::default();
                    life.reflections.push(Self { contexts, changes, ..reflection });
                }
            }
            Ok((lives, warnings))
        };
        let (mut all, mut first) = (Vec::new(), 0);
        recordings.in_batches(&mut |batch| {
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
            (one.origin.order(), one_print).cmp(&(other.origin.order(), other_print))
        });
        let all = Vec::from_iter(keyed.into_iter().map(|(_, life)| life));
        warnings.extend(requirements::empty_inputs(behavior, &all));
        Ok(all)
    }
}
