//! Where one match ends and the next begins, if no column says so.

use std::collections::BTreeMap;

use playalike_scene::{EntityId, Problem, Symbol};

use super::findings::Findings;
use super::log::Log;
use super::medians::{longest_step, usual_gap};
use super::store::Sample;
use super::table::Table;
use crate::mapping::Mapping;

const LONGEST_SILENCE: f64 = 60.0;
/// Of one match. Each goes through all of its entities.
const MAX_PARTS: usize = 10_000;
/// A gap of so many seconds, and such a share of a match, is a clock that has started over.
const WRAP: (f64, f64) = (1800.0, 0.5);
/// A later time has a date, and cannot start over.
pub const EARLIEST_DATE: f64 = 1e8;

/// A new match starts where the map changes, and after a long silence in a log that samples steadily.
pub fn split(
    logs: Vec<Log>,
    is_sampled: bool,
    states: &Table,
    (mapping, findings): (&mut Mapping, &mut Findings),
) -> Result<Vec<Log>, Problem> {
    let longest = mapping.longest_silence.unwrap_or(if is_sampled { LONGEST_SILENCE } else { 0.0 });
    let mut parts = Vec::new();
    for mut log in logs {
        let fault =
            |cause: &str| Problem::new(&states.sheet.file, format!("{}{cause}", log.in_match()));
        let frames = &log.frames;
        let gaps = || frames.windows(2).map(|pair| (pair[1], pair[1] - pair[0]));
        if let Some((first, last)) = log.span().filter(|span| span.0.abs() < EARLIEST_DATE)
            && let Some((_, gap)) =
                gaps().find(|&(_, gap)| gap > WRAP.0.max(WRAP.1 * (last - first)))
            && (mapping.longest_silence.is_none()
                || findings.guesses.contains_key("longest_silence"))
        {
            let cause = format!(
                "nothing is logged for {:.0} minutes, which is most of it; has a clock without a date passed midnight or the hour?",
                gap / 60.0
            );
            return Err(fault(&cause).hint("give the times a date or, if a new match starts there, pass --set longest_silence=60"));
        }
        let maps = map_changes(&log).map_err(|cause| {
            fault(cause).hint("if the clock starts over with each map, name its column as `round` in every table of the mapping")
        })?;
        let mut starts = Vec::from_iter(
            gaps().filter(|&(_, gap)| longest > 0.0 && gap > longest).map(|it| it.0),
        );
        if !starts.is_empty() {
            let reason =
                "a log that samples steadily stops for longer, so a new match starts there";
            findings.settle("longest_silence", &mut mapping.longest_silence, || {
                Ok((longest, reason.into()))
            })?;
        }
        let may_reset = is_sampled && mapping.split_at_resets != Some(false);
        let resets = if may_reset { resets(&log, frames) } else { Vec::new() };
        let is_news = |reset: &f64| maps.iter().all(|it| it.0 != *reset) && !starts.contains(reset);
        if resets.iter().any(is_news) {
            let reason = "a player and most of the world jump at once, so a new match starts there";
            findings.settle("split_at_resets", &mut mapping.split_at_resets, || {
                Ok((true, reason.into()))
            })?;
        }
        starts.extend(resets);
        starts.extend(maps.iter().skip(1).map(|change| change.0));
        starts.sort_by(f64::total_cmp);
        starts.dedup();
        if starts.len() >= MAX_PARTS {
            let problem =
                fault(&format!("play starts over more often than the limit of {MAX_PARTS}"));
            return Err(problem.hint("give the tables a column `match`"));
        }
        let mut own =
            Vec::from_iter(starts.iter().rev().map(|&start| (start, log.split_off(start))));
        own.push((f64::MIN, log));
        for (number, (start, mut part)) in (1..).zip(own.into_iter().rev()) {
            let shown = maps.iter().rfind(|change| change.0 <= start).or(maps.first());
            part.map = shown.map(|change| change.1).or(part.map);
            part.part = Some(number).filter(|_| !starts.is_empty());
            part.drop_other_maps();
            part.players.retain(|player| part.tracks.contains_key(player));
            parts.push(part);
        }
    }
    Ok(parts)
}

/// Where a player jumps, and most of what was around is gone or has jumped too.
fn resets(log: &Log, frames: &[f64]) -> Vec<f64> {
    /// In seconds: how lately an entity must have been logged to count as there, and a silence that is no slow frame.
    const LATELY: f64 = 1.0;
    /// A player who jumps more often does so in play.
    const MOST_JUMPS: usize = 200;
    let jumps =
        |pair: &[Sample], longest| pair[0].distance(&pair[1]).is_some_and(|it| it > longest);
    let usual = usual_gap(frames.iter().copied().take(100)).unwrap_or(0.0);
    let sudden_jumps = log.each_player(|player, track| {
        let longest = longest_step(track);
        // A slow frame is a long step too, at the usual speed.
        let is_sudden = |pair: &&[Sample]| {
            let gap = pair[1].time - pair[0].time;
            gap > 0.0 && (gap > LATELY || gap < 3.0 * usual) && jumps(pair, longest)
        };
        let with_last_frame = |time| {
            (player, time, frames[frames.partition_point(|&it| it < time).saturating_sub(1)])
        };
        Vec::from_iter(
            track
                .windows(2)
                .filter(is_sudden)
                .take(MOST_JUMPS)
                .map(|pair| with_last_frame(pair[1].time)),
        )
    });
    let sudden_jumps = sudden_jumps.concat();
    if sudden_jumps.is_empty() {
        return Vec::new();
    }
    // For each jump, whether the entity stays, if it was there.
    let stays = log.each_track(|id, track| {
        let longest = longest_step(track);
        let stays = |&(player, time, last): &(EntityId, f64, f64)| {
            let next = track.partition_point(|sample| sample.time < time);
            let old = track
                .get(next.wrapping_sub(1))
                .filter(|old| old.time >= last - LATELY && id != player)?;
            let was_at_rest =
                track.get(next.wrapping_sub(2)).is_some_and(|it| it.position == old.position);
            Some(track.get(next).is_some_and(|new| {
                new.time <= time + LATELY
                    && !jumps(&track[next - 1..], longest)
                    && (!was_at_rest || new.position == old.position)
            }))
        };
        Vec::from_iter(sudden_jumps.iter().map(stays))
    });
    let is_reset = |&(index, &(_, time, last)): &(usize, &(EntityId, f64, f64))| {
        let around = || stays.iter().filter_map(|own| own[index]);
        let (changed, all) = (around().filter(|stays| !stays).count(), around().count());
        3 * changed >= 2 * all && (all > 1 || time - last > LATELY)
    };
    sudden_jumps.iter().enumerate().filter(is_reset).map(|(_, jump)| jump.1).collect()
}

/// When the players first show on each map. Other entities may belong to no map in particular.
fn map_changes(log: &Log) -> Result<Vec<(f64, Symbol)>, &'static str> {
    let of_track = |_, track: &[Sample]| {
        Vec::from_iter(track.iter().filter_map(|it| Some((it.time, it.map?))))
    };
    let mut maps = log.each_player(of_track).concat();
    maps.sort_by(|left, right| left.0.total_cmp(&right.0));
    let rows = maps.len();
    maps.dedup_by_key(|change| change.1);
    match maps.len() > 3 && 4 * maps.len() > rows {
        true => Err("players are on several maps at one time"),
        false => Ok(maps),
    }
}

impl Log {
    /// The start of a sentence about it.
    pub(super) fn in_match(&self) -> String {
        if self.name.is_empty() { String::new() } else { format!("in the match `{}`, ", self.name) }
    }

    /// All from this time on, with what is there throughout and the controls that are still held.
    fn split_off(&mut self, start: f64) -> Self {
        fn later<T>(rows: &mut Vec<T>, start: f64, time: fn(&T) -> f64) -> Vec<T> {
            rows.split_off(rows.partition_point(|row| time(row) < start))
        }
        let mut tracks = BTreeMap::new();
        for (&id, track) in &mut self.tracks {
            tracks.extend(track.split_off(start).map(|own| (id, own)));
        }
        self.tracks.retain(|_, track| track.count() > 0);
        let mut controls = later(&mut self.controls, start, |row| row.0);
        let held = BTreeMap::from_iter(
            self.controls.iter().map(|&(_, actor, name, value)| ((actor, name), value)),
        );
        let held = held.into_iter().filter(|((actor, _), _)| tracks.contains_key(actor));
        controls.splice(..0, held.map(|((actor, name), value)| (start, actor, name, value)));
        Self {
            name: self.name.clone(),
            usual_identity: self.usual_identity.clone(),
            identities: self.identities.clone(),
            players: self.players.clone(),
            tracks,
            frames: later(&mut self.frames, start, |&time| time),
            actions: later(&mut self.actions, start, |row| row.0),
            controls,
            events: later(&mut self.events, start, |row| row.0),
            outcomes: BTreeMap::new(),
            ..*self
        }
    }

    /// A table without times may list what stands on each map.
    fn drop_other_maps(&mut self) {
        for track in self.tracks.values_mut().filter(|track| track.start().time.is_infinite()) {
            track.edit(|all| {
                all.retain(|it| {
                    it.time.is_finite() || it.map.is_none_or(|map| Some(map) == self.map)
                })
            });
        }
        self.tracks.retain(|_, track| track.count() > 0);
    }
}
