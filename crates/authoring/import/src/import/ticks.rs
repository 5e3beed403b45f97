//! The times of a recording's ticks, from those of a match's rows.

use playalike_scene::EntityId;
use playalike_scene::recording::MAX_DURATION;
use rustc_hash::FxHashMap;

use super::log::Log;
use super::medians::{count_below, usual_gap, usual_step};
use super::store::Sample;
use crate::mapping::Mapping;

/// Between these, in seconds, the players' own rate of sampling is kept.
const INTERVALS: (f64, f64) = (0.01, 0.25);
/// The tables' own times are the ticks if they are at most so many times what the interval gives.
const CROWDING: f64 = 1.1;
/// A frame that takes so many times the usual is a slow one.
const SLOW: f64 = 1.45;
/// In seconds.
const SLOWEST: f64 = 0.5;
const MAX_TICKS: f64 = 7e6;

pub struct Times {
    /// What the tables' clock read at the recording's time zero.
    origin: f64,
    pub ticks: Vec<f64>,
}

/// Times since 1970 have no finer digits than these.
fn rounded(seconds: f64) -> f64 {
    (seconds * 1e5).round() / 1e5
}

impl Times {
    pub fn local(&self, time: f64) -> f64 {
        if self.origin == 0.0 { time } else { rounded(time - self.origin) }
    }

    /// The first tick that shows what happened at this time.
    pub fn showing(&self, time: f64) -> usize {
        count_below(&self.ticks, self.local(time))
    }

    /// The tick in whose scene something was done at this time.
    pub fn during(&self, time: f64) -> usize {
        count_below(&self.ticks, self.local(time).next_up()).saturating_sub(1)
    }

    fn distinct(&self, times: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let mut times = Vec::from_iter(times.into_iter().map(|time| self.local(time)));
        times.sort_by(f64::total_cmp);
        times.dedup();
        times
    }
}

pub fn choose(log: &Log, mapping: &Mapping, is_sampled: bool) -> Result<Times, String> {
    let frames = &log.frames;
    let others = (log.actions.iter().map(|it| it.0))
        .chain(log.controls.iter().map(|it| it.0))
        .chain(log.events.iter().map(|it| it.0));
    let all = frames.iter().copied().chain(others);
    let Some((first, last)) = all.clone().reduce(f64::min).zip(all.clone().reduce(f64::max)) else {
        return Err("no row has a time".into());
    };
    if last - first > MAX_DURATION.0 {
        return Err(format!(
            "it spans {:.0} hours, over the limit of 24; is the time's unit right, and is there a column for the match?",
            (last - first) / 3600.0
        ));
    }
    let origin = if (0.0..=MAX_DURATION.0).contains(&first) { 0.0 } else { first };
    let mut times = Times { origin, ticks: Vec::new() };
    let (all, frames) = (times.distinct(all), times.distinct(frames.iter().copied()));
    let sampled = log.each_player(|_, track| usual_gap(track.iter().map(|sample| sample.time)));
    let of_states = sampled.into_iter().flatten().fold(f64::MAX, f64::min);
    let usual = rounded(of_states.min(gap_of_controls(log)).clamp(INTERVALS.0, INTERVALS.1));
    let interval = mapping.interval.unwrap_or(usual);
    let count = (last - first) / interval;
    if !(interval == 0.0 || interval >= 0.001 && count <= MAX_TICKS) {
        return Err(format!(
            "an `interval` of {interval} s is under 0.001, or gives over the limit of {MAX_TICKS} ticks"
        ));
    }
    let fit = |times: &[f64]| times.len() as f64 <= CROWDING * count + 2.0;
    times.ticks = match mapping.interval {
        Some(0.0) => all.clone(),
        None if fit(&all) => filled(&all, interval),
        None if fit(&frames) => {
            let (start, end) = (&all[..1], &all[all.len() - 1..]);
            let mut spanning = [start, &frames, end].concat();
            spanning.dedup();
            filled(&spanning, interval)
        }
        _ => (0..=(count - 1e-6).ceil() as usize)
            .map(|step| rounded(all[0] + step as f64 * interval))
            .collect(),
    };
    if mapping.interval.is_none() {
        // Nothing is known of a slow frame's middle, and a tick there would show a stale scene.
        let (usual, signs) = (of_states.max(interval), times.distinct(signs_of_slow_frames(log)));
        let is_among =
            |all: &[f64], time: &f64| all.binary_search_by(|own| own.total_cmp(time)).is_ok();
        times.ticks.retain(|tick| {
            let next = frames.partition_point(|frame| frame <= tick);
            let Some((&from, &to)) = frames.get(next.wrapping_sub(1)).zip(frames.get(next)) else {
                return true;
            };
            let latest_sign = signs[..signs.partition_point(|sign| sign <= tick)].last();
            let is_slow =
                is_sampled || latest_sign.is_some_and(|&sign| sign >= from && to - sign <= SLOWEST);
            !(is_slow && to - from > SLOW * usual && tick - from >= 0.7 * usual)
                || is_among(&all, tick)
        });
    }
    Ok(times)
}

/// In a log of changes a gap is mostly a pause. Not so after an action, whose effects are still to
/// come, nor where a player has gone several steps across it.
fn signs_of_slow_frames(log: &Log) -> impl Iterator<Item = f64> {
    let strides = log.each_player(|_, track| {
        let usual = usual_step(track);
        let is_long = |pair: &&[Sample]| pair[0].distance(&pair[1]) > Some(1.5 * usual);
        Vec::from_iter(track.windows(2).filter(is_long).map(|pair| pair[0].time))
    });
    log.actions.iter().map(|action| action.0).chain(strides.into_iter().flatten())
}

fn gap_of_controls(log: &Log) -> f64 {
    let mut presses: FxHashMap<EntityId, Vec<f64>> = FxHashMap::default();
    log.controls.iter().for_each(|&(time, actor, ..)| presses.entry(actor).or_default().push(time));
    let gaps = log.players.iter().filter_map(|id| usual_gap(presses.get(id)?.iter().copied()));
    gaps.fold(f64::MAX, f64::min)
}

/// A pause can be learned only if there are ticks in it.
fn filled(times: &[f64], interval: f64) -> Vec<f64> {
    let with_gap = |pair: &[f64]| {
        let (from, count) = (pair[0], ((pair[1] - pair[0]) / interval).round().max(1.0));
        let step = (pair[1] - from) / count;
        (0..count as usize)
            .map(move |index| if index == 0 { from } else { rounded(from + index as f64 * step) })
    };
    times.windows(2).flat_map(with_gap).chain(times.last().copied()).collect()
}
