//! When an entity is in the scene, in a log that samples all that is there.
//!
//! Absence is counted in frames as well as in seconds. So a slow frame, in which nothing is logged,
//! removes nobody.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use playalike_scene::Symbol;

use super::log::Log;
use super::medians::{count_below, longest_step, usual_gap};
use super::store::{Sample, Track};

/// After so many of its usual gaps without a sample, an entity has vanished.
const MISSED_SAMPLES: f64 = 3.5;
const FEWEST_SAMPLES: usize = 5;

/// The times at which anything was sampled.
pub struct Frames<'a>(pub &'a [f64]);

/// The usual distance between two samples of an entity.
#[derive(Clone, Copy)]
pub struct Cadence {
    pub seconds: f64,
    pub frames: usize,
}

/// The samples of one stay in the scene.
pub struct Life<'a> {
    pub samples: &'a [Sample],
    /// The time of the first frame that lacks it.
    pub gone_at: Option<f64>,
}

/// Gives the rows of one frame one time, in a log that reads the clock anew for each.
pub fn align_frames(log: &mut Log) {
    if log.tracks.values().any(|it| 3 * it.count() > 2 * log.frames.len()) {
        return;
    }
    let gaps = log.each_track(|_, it| {
        usual_gap(it.iter().map(|it| it.time)).filter(|_| it.len() >= FEWEST_SAMPLES)
    });
    let (Some(usual), frames) = (gaps.into_iter().flatten().reduce(f64::min), &log.frames) else {
        return;
    };
    let bursts = Vec::from_iter(frames.chunk_by(|old, new| new - old < usual / 8.0));
    let is_short = |burst: &&&[f64]| burst[burst.len() - 1] - burst[0] < usual / 2.0;
    if 3 * bursts.len() > 2 * frames.len() || bursts.iter().filter(is_short).count() < bursts.len()
    {
        return;
    }
    let starts = Vec::from_iter(bursts.iter().map(|burst| burst[0]));
    let align =
        |sample: &mut Sample| sample.time = starts[count_below(&starts, sample.time.next_up()) - 1];
    for track in log.tracks.values_mut() {
        track.edit(|all| all.iter_mut().filter(|sample| sample.time.is_finite()).for_each(align));
    }
    log.frames = starts;
}

impl Frames<'_> {
    pub fn index(&self, time: f64) -> usize {
        count_below(self.0, time)
    }

    pub fn cadence(&self, track: &[Sample]) -> Option<Cadence> {
        let times = || track.iter().map(|sample| sample.time).filter(|time| time.is_finite());
        let frames = usual_gap(times().map(|time| self.index(time) as f64))? as usize;
        Some(Cadence { seconds: usual_gap(times())?, frames })
    }

    /// For the entities that have too few samples to show their own.
    pub fn cadences_by_kind(&self, log: &Log) -> BTreeMap<Option<Symbol>, Cadence> {
        let mut all: BTreeMap<_, Vec<Cadence>> = BTreeMap::new();
        for (kind, cadence) in log.each_track(|_, track| (track[0].kind, self.cadence(track))) {
            all.entry(kind).or_default().extend(cadence);
        }
        let middle = |(kind, mut cadences): (_, Vec<Cadence>)| {
            cadences.sort_by(|left, right| left.seconds.total_cmp(&right.seconds));
            Some((kind, *cadences.get(cadences.len().checked_sub(1)? / 2)?))
        };
        all.into_iter().filter_map(middle).collect()
    }

    /// How many of its usual gaps lie between two samples.
    fn gaps(&self, cadence: Cadence, old: &Sample, new: &Sample) -> f64 {
        let frames = (self.index(new.time) - self.index(old.time)) as f64;
        f64::min(frames / cadence.frames as f64, (new.time - old.time) / cadence.seconds)
    }

    /// Without a cadence, only a row that says so ends a life.
    pub fn lives<'a>(&self, track: &'a [Sample], cadence: Option<Cadence>) -> Vec<Life<'a>> {
        let longest_step = LazyCell::new(|| longest_step(track));
        // A game that reuses its objects gives the id to a new one at once, somewhere else.
        let comes_back = |cadence: Cadence, old: &Sample, new: &Sample| {
            if new.time - old.time <= 1.5 * cadence.seconds {
                return false;
            }
            let gaps = self.gaps(cadence, old, new);
            let distance = old.distance(new).unwrap_or(0.0);
            let has_jumped =
                || distance > *longest_step || distance > 0.0 && is_at_rest(track, old);
            gaps > MISSED_SAMPLES || gaps > 1.5 && has_jumped()
        };
        let goes_on = |old: &Sample, new: &Sample| {
            !old.is_removed
                && (old.time.is_infinite() || cadence.is_none_or(|it| !comes_back(it, old, new)))
        };
        let life = |samples: &'a [Sample]| {
            let last = &samples[samples.len() - 1];
            if last.is_removed {
                return Life { samples: &samples[..samples.len() - 1], gone_at: Some(last.time) };
            }
            let gone_at =
                cadence.filter(|_| last.time.is_finite()).and_then(|Cadence { frames, .. }| {
                    let due = self.index(last.time) + frames;
                    // Frames may come unevenly, so one that is seldom sampled gets some more to turn up in.
                    self.0.get(due + frames / 2).map(|_| self.0[due])
                });
            Life { samples, gone_at }
        };
        track.chunk_by(goes_on).map(life).filter(|life| !life.samples.is_empty()).collect()
    }
}

/// Whether the sample before this one has the same position.
fn is_at_rest(track: &[Sample], sample: &Sample) -> bool {
    let before = track.partition_point(|other| other.time < sample.time).checked_sub(1);
    before.is_some_and(|before| track[before].position == sample.position)
}

fn is_repeat(pair: &[Sample]) -> bool {
    let (old, new) = (&pair[0], &pair[1]);
    old.time < new.time
        && (old.position, old.facing, old.kind) == (new.position, new.facing, new.kind)
        && (old.values == new.values && !new.is_removed)
}

/// In a log that samples others: the kinds that repeat no state, come unevenly, and go on where they were.
pub fn kinds_logged_on_change(logs: &[Log]) -> Vec<String> {
    #[derive(Default)]
    struct Pairs {
        tracks: isize,
        all: usize,
        repeated: usize,
        uneven: usize,
        /// Of the long gaps, how many more end in the same place than elsewhere.
        resumed: isize,
    }
    let mut by_kind: BTreeMap<Symbol, Pairs> = BTreeMap::new();
    for log in logs {
        let frames = Frames(&log.frames);
        let cadences = frames.cadences_by_kind(log);
        for track in log.tracks.values() {
            let Some((kind, &cadence)) = track[0].kind.zip(cadences.get(&track[0].kind)) else {
                continue;
            };
            let (pairs, longest_step) = (by_kind.entry(kind).or_default(), longest_step(track));
            pairs.tracks += isize::from(track.len() > 1);
            for pair in
                track.windows(2).filter(|pair| pair[0].time.is_finite() && !pair[0].is_removed)
            {
                let gaps = frames.gaps(cadence, &pair[0], &pair[1]);
                let has_jumped = pair[0].distance(&pair[1]).is_some_and(|it| it > longest_step);
                pairs.all += 1;
                pairs.repeated += usize::from(is_repeat(pair));
                pairs.uneven += usize::from(gaps > 1.5);
                pairs.resumed +=
                    isize::from(gaps > MISSED_SAMPLES) * if has_jumped { -1 } else { 1 };
            }
        }
    }
    by_kind.retain(|_, it| {
        100 * it.repeated <= it.all
            && (2 * it.resumed >= it.tracks.max(1) || 4 * it.uneven > it.all)
    });
    by_kind.into_keys().map(|kind| kind.to_string()).collect()
}

/// Why the logs seem to sample all that is there, and not only what changes.
pub fn sign_of_sampling(logs: &[Log]) -> Option<&'static str> {
    let pairs = || logs.iter().flat_map(|log| log.tracks.values()).flat_map(|it| it.windows(2));
    if 100 * pairs().filter(|pair| is_repeat(pair)).count() > pairs().count() {
        return Some("rows repeat states that have not changed");
    }
    let (mut steady, mut all) = (0, 0);
    for log in logs {
        let frames = Frames(&log.frames);
        let tracks = Vec::from_iter(log.tracks.values().filter(|it| it.len() >= FEWEST_SAMPLES));
        let is_steady = |track: &&&Track| {
            // If nothing else is logged, a pause looks like a slow frame.
            let gaps = |cadence: Cadence, pair: &[Sample]| match tracks.len() {
                1 => (pair[1].time - pair[0].time) / cadence.seconds,
                _ => frames.gaps(cadence, &pair[0], &pair[1]),
            };
            let cadence = frames.cadence(track);
            cadence.is_some_and(|it| track.windows(2).all(|pair| gaps(it, pair) <= MISSED_SAMPLES))
        };
        (steady, all) = (steady + tracks.iter().filter(is_steady).count(), all + tracks.len());
    }
    (10 * steady > 9 * all).then_some("no entity goes unlogged for a while and then comes again")
}
