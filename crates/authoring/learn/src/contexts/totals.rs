//! What must be known of all the recordings before any of them is observed.

use std::hash::{Hash, Hasher};

use playalike_context::Behavior;
use playalike_scene::recording::{Recording, RecordingSource};
use playalike_scene::{Problem, Random};
use rustc_hash::{FxHashSet, FxHasher};

use super::mirror::Compass;
use super::{follow, requirements};

/// Of one player in one recording, whose lives are followed whole before they are sampled.
const MAX_NUMBERS: f64 = 100e6;

pub struct RecordingTotals {
    /// Over all players who are learned from.
    pub decisions: f64,
    pub compass: Compass,
    /// Each recording's place in an order that depends on contents alone.
    ranks: Vec<usize>,
}

impl RecordingTotals {
    /// A decision takes `width` numbers.
    pub fn take(
        behavior: &Behavior,
        recordings: &dyn RecordingSource,
        width: usize,
    ) -> Result<Self, Problem> {
        let (mut decisions, mut lowest_facing, mut prints) = (0.0, 0.0, Vec::new());
        recordings.in_batches(&mut |batch| {
            for recording in batch {
                let seconds = follow::stretches(behavior, &recording.ticks)
                    .map(|ticks| (ticks[ticks.len() - 1].time - ticks[0].time).0);
                let own = (seconds.sum::<f64>() / behavior.interval.0).ceil();
                if own * width as f64 > MAX_NUMBERS {
                    let cause = format!(
                        "it holds {own} decisions of {width} numbers, which is over the limit of {MAX_NUMBERS:e} numbers"
                    );
                    return Err(recording.problem(cause)
                        .hint("split it, or use a longer `decision_interval`"));
                }
                decisions += (seconds_played(behavior, recording) / behavior.interval.0).ceil();
                let changes = recording.ticks.iter().flat_map(|tick| &tick.set);
                let facings = changes.filter_map(|change| Some(change.facing?.0));
                lowest_facing = facings.fold(lowest_facing, f32::min);
                prints.push((fingerprint(recording), prints.len()));
            }
            Ok(())
        })?;
        prints.sort_unstable();
        let mut ranks = vec![0; prints.len()];
        prints.iter().enumerate().for_each(|(rank, &(_, place))| ranks[place] = rank);
        Ok(Self { decisions, compass: Compass::down_to(lowest_facing), ranks })
    }

    /// What decides which stretches of a recording are kept. Copies of one draw differently.
    pub fn lots(&self, place: usize) -> Random {
        Random(0).fork(self.ranks.get(place).copied().unwrap_or(place) as u64)
    }
}

/// The time that the players with controls spend in the scene, added up.
fn seconds_played(behavior: &Behavior, recording: &Recording) -> f64 {
    let players = requirements::players_with_controls(behavior, recording, &mut Vec::new());
    let players = FxHashSet::from_iter(players.iter().map(|player| player.entity));
    let (mut present, mut seconds) = (FxHashSet::default(), 0.0);
    for stretch in follow::stretches(behavior, &recording.ticks) {
        let mut before = stretch[0].time;
        for tick in stretch {
            seconds += (tick.time - before).0 * present.len() as f64;
            before = tick.time;
            tick.remove.iter().for_each(|id| _ = present.remove(id));
            present
                .extend(tick.set.iter().map(|change| change.id).filter(|id| players.contains(id)));
        }
    }
    seconds
}

fn fingerprint(recording: &Recording) -> u64 {
    let mut hasher = FxHasher::default();
    recording.header.players.iter().for_each(|player| player.name.hash(&mut hasher));
    for tick in &recording.ticks {
        (tick.time.0.to_bits(), tick.controls.len()).hash(&mut hasher);
        let places = tick.set.iter().filter_map(|change| change.position);
        places.for_each(|place| [place.x, place.y].map(f32::to_bits).hash(&mut hasher));
    }
    hasher.finish()
}
