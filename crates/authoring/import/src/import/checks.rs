//! What must hold of a match if its tables were read rightly: an entity is in one place at a time,
//! time runs forwards, and an action fits in its match.

use std::collections::BTreeMap;

use playalike_scene::{EntityId, Point, Problem};

use super::clock::UNIT_HINT;
use super::findings::Findings;
use super::ids::Ids;
use super::log::Log;
use super::matches::EARLIEST_DATE;
use super::medians::median;
use super::store::Sample;
use super::table::Table;
use crate::mapping::{Check, Field, Mapping, Role, TimeUnit};

/// Fewer samples than this show no pattern.
const FEWEST: usize = 8;
/// An action may lie so many seconds outside its match's states.
const SLACK: f64 = 2.0;
const TRUST_ACTIONS: &str = "If all is as it should be, pass --set trust=actions";

#[derive(Clone, Copy)]
pub struct Checker<'a> {
    pub tables: &'a [Table],
    /// The main one.
    pub states: &'a Table,
    pub ids: &'a Ids,
}

fn points<'a>(samples: impl IntoIterator<Item = &'a Sample>) -> Vec<Point> {
    samples.into_iter().filter_map(|sample| sample.position).collect()
}

fn as_written<'a>(samples: impl IntoIterator<Item = &'a Sample>) -> Vec<&'a Sample> {
    let mut samples = Vec::from_iter(samples);
    samples.sort_by_key(|sample| sample.origin);
    samples
}

fn length(points: &[Point]) -> f32 {
    points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

impl Checker<'_> {
    fn actions(&self) -> &Table {
        self.tables.iter().find(|table| table.role == Role::Actions).unwrap_or(self.states)
    }

    /// Gives how many positions another row of the same time replaces.
    pub fn positions(&self, log: &Log, mapping: &Mapping) -> Result<usize, Problem> {
        let first =
            log.tracks.values().find_map(|track| track.start().position).unwrap_or_default();
        let farthest = |_, track: &[Sample]| {
            track.iter().filter_map(|it| Some(it.position?.distance(first))).fold(0.0, f32::max)
        };
        // It takes a pass of its own, and a few entities show a map's size.
        let some = Vec::from_iter(log.tracks.keys().copied().take(if log.is_on_disk() {
            FEWEST
        } else {
            usize::MAX
        }));
        let extent = log.each_of(&some, farthest).into_iter().fold(0.0, f32::max);
        let check = |id, track: &[Sample]| {
            let placed = Vec::from_iter(track.iter().filter(|sample| sample.position.is_some()));
            let clashes = Vec::from_iter(placed.windows(2).filter(|pair| {
                pair[0].time == pair[1].time && pair[0].position != pair[1].position
            }));
            let found = match () {
                () if mapping.trusts(Check::Positions) => None,
                () if clashes.len() > 1 && 8 * clashes.len() > placed.len() => {
                    Some((clashes[0][1], "is in two places at one time"))
                }
                () => restart(&placed, extent).or_else(|| zigzag(&placed, extent)),
            };
            found.map_or(Ok(clashes.len()), |(sample, cause)| {
                Err(self.mixed_up(log, id, sample, cause))
            })
        };
        let clashes = log.each_track(check).into_iter().sum::<Result<usize, _>>()?;
        match second_cast(log).filter(|_| !mapping.trusts(Check::Positions)) {
            Some((id, sample)) => {
                let cause = "comes in where the clock starts over, without the earlier players";
                Err(self.mixed_up(log, id, sample, cause))
            }
            None => Ok(clashes),
        }
    }

    fn mixed_up(&self, log: &Log, id: EntityId, sample: &Sample, cause: &str) -> Problem {
        let table = self.tables.get(sample.origin.table as usize).unwrap_or(self.states);
        let cause = format!("{}`{}` {cause}", log.in_match(), self.ids.text(id));
        Problem::at(&table.sheet.file, sample.origin.line as usize, cause).hint(
            "if these rows are of several matches or rounds, name that column as `match` or `round` in the mapping, or \
             pass --set match_per_file=true. Or are the times rounded, or the ids of two tables the same? If all is as it \
             should be, pass --set trust=positions",
        )
    }

    /// Rows in falling order are either the newest first, or on a clock that counts down. An actor
    /// heads straight for a target before acting on it, and leaves it in any direction.
    pub fn direction_of_time(
        &self,
        logs: &[Log],
        mapping: &mut Mapping,
        findings: &mut Findings,
    ) -> Result<(), Problem> {
        let (mut falls, mut rises) = (0, 0);
        for track in logs.iter().flat_map(|log| log.tracks.values()) {
            for pair in as_written(track.iter().filter(|sample| sample.time.is_finite())).windows(2)
            {
                falls += usize::from(pair[1].time < pair[0].time);
                rises += usize::from(pair[1].time > pair[0].time);
            }
        }
        let has_date = logs.iter().filter_map(Log::span).all(|(first, _)| first > EARLIEST_DATE);
        if falls <= 9 * rises || has_date {
            return Ok(());
        }
        findings.settle("countdown", &mut mapping.countdown, || {
            let leads = logs.iter().flat_map(|log| {
                log.actions.iter().filter_map(|(time, action)| approach(log, *time, action.actor, action.target?))
            });
            let (sum, count) = leads.fold((0.0, 0.0), |(sum, count), lead| (sum + lead, count + 1.0));
            if sum > 0.05 * count {
                return Ok((false, "the rows are newest first, since actors then head for their targets".into()));
            }
            let cause = format!("`{}` falls from row to row", self.states.heading(Field::Time));
            Err(self.states.fault(cause).hint(
                "pass --set countdown=true if it is the time that is left, or countdown=false if the newest row is first",
            ))
        })
        .map(drop)
    }

    /// A unit that was guessed from the numbers must give about the speed that the user has named.
    pub fn speed(
        &self,
        logs: &[Log],
        mapping: &Mapping,
        findings: &Findings,
    ) -> Result<(), Problem> {
        let is_guessed =
            findings.guesses.contains_key("time_unit") && self.states.unit(Field::Time).is_none();
        // The units that each is mistaken for differ from it by more than these.
        let tolerance = match mapping.time_unit {
            Some(TimeUnit::Seconds) => 45.0,
            Some(TimeUnit::Milliseconds) => 6.0,
            _ => return Ok(()),
        };
        let tracks = logs.iter().flat_map(|log| log.players.iter().map(|id| &log.tracks[id]));
        let speeds = tracks.flat_map(|track| track.windows(2)).filter_map(|pair| {
            let distance = f64::from(pair[0].distance(&pair[1])?);
            Some(distance / (pair[1].time - pair[0].time)).filter(|speed| speed.is_normal())
        });
        match (median(speeds.collect()), mapping.speed.filter(|_| is_guessed)) {
            (Some(seen), Some(given)) if seen > tolerance * f64::from(given) => {
                let cause = format!(
                    "by the likeliest unit of time players go {seen:.0} a second, but `speed` is {given}"
                );
                Err(self.states.fault(cause).hint(UNIT_HINT))
            }
            _ => Ok(()),
        }
    }

    pub fn times_of_actions(&self, logs: &[Log], mapping: &Mapping) -> Result<(), Problem> {
        let hint = format!(
            "do all tables keep the same clock? Put another unit in the column's name, as in time_s or time_ms. {TRUST_ACTIONS}"
        );
        for log in logs.iter().filter(|_| !mapping.trusts(Check::Actions)) {
            let Some((first, last)) = log.span() else { continue };
            let of_actions = Vec::from_iter(log.actions.iter().map(|row| row.0));
            let of_controls = Vec::from_iter(log.controls.iter().map(|row| row.0));
            for (role, mut times) in [(Role::Actions, of_actions), (Role::Controls, of_controls)] {
                times.dedup();
                let outside =
                    times.iter().filter(|time| !(first - SLACK..=last + SLACK).contains(time));
                let cause = match times[..] {
                    _ if 2 * outside.count() > times.len() => {
                        format!(
                            "most rows lie outside the states, which run from {first:.1} to {last:.1} s"
                        )
                    }
                    [start, _, .., end] if end - start < (last - first) / 200.0 => {
                        let (rows, states) = (end - start, last - first);
                        format!(
                            "all rows fall within {rows:.3} s, and the states span {states:.0} s"
                        )
                    }
                    _ => continue,
                };
                let table =
                    self.tables.iter().find(|table| table.role == role).unwrap_or(self.states);
                return Err(table.fault(log.in_match() + &cause).hint(hint));
            }
        }
        Ok(())
    }

    /// `lost` of the tables' actions did not reach a recording, or lost their target.
    pub fn presence_at_actions(
        &self,
        lost: usize,
        all: usize,
        mapping: &Mapping,
    ) -> Result<(), Problem> {
        if 5 * lost <= all || mapping.trusts(Check::Actions) {
            return Ok(());
        }
        let cause =
            format!("{lost} of the {all} actions come when their actor or target is not there");
        Err(self.actions().fault(cause).hint(format!(
            "if entities are logged only when they change, pass --set vanish=false. If the files are of one match, pass \
             --set match_per_file=false. Or are matches or ids spelled otherwise in the states? {TRUST_ACTIONS}"
        )))
    }
}

/// Where the clock falls, if putting the rows in the order of time makes the path much longer.
fn restart<'a>(by_time: &[&'a Sample], extent: f32) -> Option<(&'a Sample, &'static str)> {
    if by_time.is_sorted_by_key(|sample| sample.origin) {
        return None;
    }
    let written = as_written(by_time.iter().copied());
    // The leap from one play to the next is no part of either.
    let runs = || written.chunk_by(|old, new| old.time <= new.time);
    let own: f32 = runs().map(|run| length(&points(run.iter().copied()))).sum();
    let merged = points(by_time.iter().copied());
    let leaps = merged.windows(2).filter(|pair| pair[0].distance(pair[1]) > extent / 50.0);
    let is_mixed = written.len() >= 3 * runs().count()
        && leaps.count() > 2 * runs().count()
        && length(&merged) > 2.0 * own + extent;
    let second = runs().nth(1).filter(|_| is_mixed)?;
    Some((second[0], "starts over here at an earlier time, and does not go the same way"))
}

/// A player of another match with ids of its own. Its rows start over in time, with a world around them.
fn second_cast(log: &Log) -> Option<(EntityId, &Sample)> {
    // A long match has had this check on its beginning.
    let is_needed = log.players.len() > 1 && !log.is_on_disk();
    let tracks = log.tracks.iter().filter(|_| is_needed);
    let all = tracks.flat_map(|(&id, track)| track.iter().map(move |sample| (id, sample)));
    let mut rows =
        Vec::from_iter(all.filter(|(_, it)| it.time.is_finite() && it.position.is_some()));
    rows.sort_by_key(|(_, sample)| sample.origin);
    let plays = |id: &EntityId| log.players.binary_search(id).is_ok();
    let runs = rows.chunk_by(|old, new| old.1.time <= new.1.time + SLACK / 4.0);
    // Where rows are sorted by entity, one's last row and the next one's first may happen to be in order.
    let is_world = |run: &&[(EntityId, &Sample)]| {
        run.windows(2).filter(|pair| plays(&pair[0].0) != plays(&pair[1].0)).count() >= FEWEST
    };
    let casts = runs
        .filter(is_world)
        .map(|run| BTreeMap::from_iter(run.iter().rev().copied().filter(|row| plays(&row.0))));
    let casts = Vec::from_iter(casts.take(2));
    let [first, second] = &casts[..] else { return None };
    let is_apart = second.keys().all(|id| !first.contains_key(id));
    second.first_key_value().filter(|_| is_apart).map(|(&id, &sample)| (id, sample))
}

fn zigzag<'a>(samples: &[&'a Sample], extent: f32) -> Option<(&'a Sample, &'static str)> {
    let points = points(samples.iter().copied());
    let goes_back = |three: &&[Point]| {
        let leap = three[0].distance(three[1]);
        leap > extent / 50.0 && three[0].distance(three[2]) < leap / 4.0
    };
    (points.len() >= FEWEST && 2 * points.windows(3).filter(goes_back).count() > points.len())
        .then(|| (samples[1], "keeps jumping between two places"))
}

/// How much straighter the actor came towards the target than it went away from it.
fn approach(log: &Log, time: f64, actor: EntityId, target: EntityId) -> Option<f32> {
    const MOST_SAMPLES: usize = 200;
    let track = log.tracks.get(&actor)?;
    let (before, after) = track.split_at(track.partition_point(|sample| sample.time <= time));
    let here = log.placed_sample(actor, time)?.position?;
    let goal = log.placed_sample(target, time)?.position?;
    let straightness = |samples: &mut dyn Iterator<Item = &Sample>| {
        let there = samples.take(MOST_SAMPLES).filter_map(|it| it.position).find(|&it| it != here);
        there.map_or(0.0, |there| {
            let (way, aim) = (there.unit_toward(here), there.unit_toward(goal));
            way.x * aim.x + way.y * aim.y
        })
    };
    Some(straightness(&mut before.iter().rev()) - straightness(&mut after.iter()))
}
