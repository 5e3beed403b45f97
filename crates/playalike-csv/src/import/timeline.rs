//! Puts one match's samples, each at its own time, on one row of ticks.

use std::collections::BTreeMap;
use std::ops::Range;

use playalike_scene::recording::{Action, Change, Controls, Event, MAX_DURATION, Tick};
use playalike_scene::{Attributes, Degrees, Entity, EntityId, Point, Pose, Seconds, Symbol, Value};
use rustc_hash::FxHashMap;

use super::budget::{self, Budget};
use super::log::{Log, Sample};
use super::median;
use crate::mapping::Mapping;

/// Between these, in seconds, the players' own rate of sampling is kept.
const INTERVALS: (f64, f64) = (0.01, 0.25);
/// The tables' own times are the ticks if they are at most so many times what the interval gives.
const CROWDING: f64 = 1.1;
/// After so many of its usual gaps without a sample, an entity has vanished.
pub(super) const MISSED_SAMPLES: f64 = 3.5;
/// An entity is kept, or brought in early, by up to this many seconds for an action that involves it.
const SLACK: f64 = 1.0;
/// A step this many times an entity's usual one is a jump, with nothing between its ends.
const JUMP: f32 = 5.0;
/// A gap of so many seconds, and such a share of a match, is a clock that has started over.
const WRAP: (f64, f64) = (1800.0, 0.5);
const MAX_TICKS: f64 = 2e6;

#[derive(Default)]
struct Draft {
    remove: Vec<EntityId>,
    set: Vec<Change>,
    actions: Vec<Action>,
    controls: Vec<Controls>,
    events: Vec<Event>,
}

pub struct Timeline<'a> {
    mapping: &'a Mapping,
    budget: &'a mut Budget,
    /// Whether entities glide from sample to sample, which on a grid they do not.
    glides: bool,
    /// What the tables' clock read at a recording's time zero.
    origin: f64,
    times: Vec<f64>,
    drafts: Vec<Draft>,
    /// The ticks on which each entity is in the scene.
    lives: BTreeMap<EntityId, Vec<Range<usize>>>,
    /// Actions whose actor or target was not there at the time.
    pub strays: usize,
}

pub(super) fn usual_gap(times: impl Iterator<Item = f64> + Clone) -> Option<f64> {
    let gaps = times.clone().zip(times.skip(1)).map(|(earlier, later)| later - earlier);
    median(gaps.filter(|gap| gap.is_finite() && *gap > 0.0).collect())
}

/// Times since 1970 have no finer digits than these.
fn rounded(seconds: f64) -> f64 {
    (seconds * 1e5).round() / 1e5
}

impl<'a> Timeline<'a> {
    pub fn new(
        log: &Log,
        players: &[EntityId],
        mapping: &'a Mapping,
        glides: bool,
        budget: &'a mut Budget,
    ) -> Result<Self, String> {
        let sampled =
            log.tracks.values().flatten().map(|sample| sample.time).filter(|time| time.is_finite());
        let others = log
            .actions
            .iter()
            .map(|it| it.0)
            .chain(log.controls.iter().map(|it| it.0))
            .chain(log.events.iter().map(|it| it.0));
        let mut times: Vec<f64> = sampled.chain(others).collect();
        times.sort_by(f64::total_cmp);
        let (Some(&first), Some(&last)) = (times.first(), times.last()) else {
            return Err("no row has a time".into());
        };
        if last - first > MAX_DURATION.0 {
            return Err(format!(
                "it spans {:.0} hours, over the limit of 24; is the time's unit right, and is there a column for the match?",
                (last - first) / 3600.0
            ));
        }
        let longest_gap = times.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max);
        if longest_gap > WRAP.0 && longest_gap > WRAP.1 * (last - first) {
            return Err(format!(
                "nothing is logged for {:.0} minutes, which is most of it; has a clock without a date passed midnight or the hour, or are two tables on different clocks?",
                longest_gap / 60.0
            ));
        }
        let origin = if (0.0..=MAX_DURATION.0).contains(&first) { 0.0 } else { first };
        let mut timeline = Self {
            mapping,
            budget,
            glides,
            origin,
            times: Vec::new(),
            drafts: Vec::new(),
            lives: BTreeMap::new(),
            strays: 0,
        };
        times.iter_mut().for_each(|time| *time = timeline.local(*time));
        times.dedup();
        let of_states = players
            .iter()
            .filter_map(|id| usual_gap(log.tracks.get(id)?.iter().map(|sample| sample.time)));
        let mut presses: FxHashMap<EntityId, Vec<f64>> = FxHashMap::default();
        log.controls
            .iter()
            .for_each(|&(time, actor, ..)| presses.entry(actor).or_default().push(time));
        let of_controls =
            players.iter().filter_map(|id| usual_gap(presses.get(id)?.iter().copied()));
        let usual = rounded(
            of_states.chain(of_controls).fold(f64::MAX, f64::min).clamp(INTERVALS.0, INTERVALS.1),
        );
        let interval = mapping.interval.unwrap_or(usual);
        let count = (last - first) / interval;
        if !(interval == 0.0 || interval >= 0.001 && count <= MAX_TICKS) {
            return Err(format!(
                "an `interval` of {interval} s is under 0.001, or gives over the limit of {MAX_TICKS} ticks"
            ));
        }
        timeline.times = match mapping.interval {
            Some(0.0) => times,
            None if times.len() as f64 <= CROWDING * count + 2.0 => filled(&times, interval),
            _ => (0..=(count - 1e-6).ceil() as usize)
                .map(|step| rounded(times[0] + step as f64 * interval))
                .collect(),
        };
        timeline.budget.spend(budget::TICK * timeline.times.len())?;
        timeline.drafts.resize_with(timeline.times.len(), Draft::default);
        Ok(timeline)
    }

    fn local(&self, time: f64) -> f64 {
        if self.origin == 0.0 { time } else { rounded(time - self.origin) }
    }

    /// The first tick that shows what happened at this time.
    fn showing(&self, time: f64) -> usize {
        self.times.partition_point(|&tick| tick < self.local(time))
    }

    /// The tick in whose scene something was done at this time.
    fn during(&self, time: f64) -> usize {
        self.times.partition_point(|&tick| tick <= self.local(time)).saturating_sub(1)
    }

    fn of_action(&self, time: f64) -> usize {
        if self.mapping.actions_first == Some(true) {
            self.showing(time).saturating_sub(1)
        } else {
            self.during(time)
        }
    }

    pub fn ticks(&mut self, log: &Log) -> Result<Vec<Tick>, String> {
        let mut needed: BTreeMap<EntityId, Vec<usize>> = BTreeMap::new();
        for (time, action) in &log.actions {
            [action.actor]
                .into_iter()
                .chain(action.target)
                .for_each(|id| needed.entry(id).or_default().push(self.of_action(*time)));
        }
        let mut gaps_by_kind: BTreeMap<_, Vec<f64>> = BTreeMap::new();
        let gap = |track: &[Sample]| usual_gap(track.iter().map(|sample| sample.time));
        log.tracks
            .values()
            .for_each(|track| gaps_by_kind.entry(track[0].kind).or_default().extend(gap(track)));
        let gaps_by_kind: BTreeMap<_, _> =
            gaps_by_kind.into_iter().map(|(kind, gaps)| (kind, median(gaps))).collect();
        for (&id, track) in &log.tracks {
            self.add_track(
                id,
                track,
                gap(track).or(gaps_by_kind[&track[0].kind]),
                needed.get(&id).map_or(&[], |ticks| ticks),
            )?;
        }
        self.add_doings(log)?;
        let tick = |(&time, draft): (&f64, Draft)| Tick {
            time: Seconds(time),
            remove: draft.remove.into(),
            set: draft.set.into(),
            actions: draft.actions.into(),
            controls: draft.controls.into(),
            events: draft.events.into(),
        };
        Ok(self.times.iter().zip(std::mem::take(&mut self.drafts)).map(tick).collect())
    }

    pub fn has(&self, id: EntityId) -> bool {
        self.lives.contains_key(&id)
    }

    fn is_there(&self, id: EntityId, tick: usize) -> bool {
        let lives = self.lives.get(&id).map_or(&[][..], |lives| lives);
        lives
            .get(lives.partition_point(|life| life.end <= tick))
            .is_some_and(|life| life.contains(&tick))
    }

    /// `gap` is the usual one between its samples, and `needed` the ticks of the actions that involve it.
    fn add_track(
        &mut self,
        id: EntityId,
        track: &[Sample],
        gap: Option<f64>,
        needed: &[usize],
    ) -> Result<(), String> {
        let patience = gap
            .filter(|_| self.mapping.vanish == Some(true))
            .map_or(f64::INFINITY, |gap| MISSED_SAMPLES * gap);
        let goes_on = |old: &Sample, new: &Sample| {
            !old.is_removed && (new.time - old.time <= patience || old.time.is_infinite())
        };
        let mut lives = track.chunk_by(goes_on).filter(|life| !life[0].is_removed).peekable();
        let (mut kind, mut free_from, slack) =
            (track[0].kind, 0, SLACK + gap.unwrap_or(0.0).min(SLACK));
        while let Some(life @ [first, ..]) = lives.next() {
            let last = &life[life.len() - 1];
            let is_outlived = last.time.is_finite()
                && self.local(last.time) + patience < self.times[self.times.len() - 1];
            let gone_at = if last.is_removed {
                Some(last.time)
            } else {
                gap.filter(|_| is_outlived).map(|gap| last.time + gap)
            };
            let within = |from: f64, to: f64| {
                &needed[needed.partition_point(|&tick| tick < self.during(from))
                    ..needed.partition_point(|&tick| tick <= self.during(to))]
            };
            let start = within(first.time - slack, first.time)
                .iter()
                .fold(self.showing(first.time), |start, &tick| start.min(tick));
            let end = gone_at.map_or(self.times.len(), |time| {
                within(time, time + slack)
                    .iter()
                    .fold(self.showing(time), |end, &tick| end.max(tick + 1))
            });
            let ticks = start.max(free_from)
                ..lives.peek().map_or(end, |next| end.min(self.showing(next[0].time)));
            kind = first.kind.or(kind);
            if let Some(kind) = kind.filter(|_| !ticks.is_empty()) {
                let shown = &life[..life.len() - usize::from(last.is_removed)];
                self.add_life(Entity::new(id, kind, Pose::default()), shown, ticks.clone(), gap)?;
                self.drafts.get_mut(ticks.end).into_iter().for_each(|draft| draft.remove.push(id));
                free_from = ticks.end;
                self.lives.entry(id).or_default().push(ticks);
            }
        }
        Ok(())
    }

    fn add_life(
        &mut self,
        mut entity: Entity,
        samples: &[Sample],
        ticks: Range<usize>,
        gap: Option<f64>,
    ) -> Result<(), String> {
        let fixes: Vec<(f64, Point)> = samples
            .iter()
            .filter_map(|sample| Some((self.local(sample.time), sample.position?)))
            .collect();
        let steps = fixes.windows(2).map(|pair| f64::from(pair[0].1.distance(pair[1].1)));
        let longest_step =
            JUMP * median(steps.filter(|&step| step > 0.0).collect()).unwrap_or(0.0) as f32;
        let longest_gap = 1.5
            * usual_gap(fixes.iter().map(|fix| fix.0))
                .or(gap)
                .filter(|_| self.glides)
                .unwrap_or(0.0);
        entity.pose.position = fixes.first().map(|fix| fix.1).unwrap_or_default();
        let (mut tick, mut next, mut shown) = (ticks.start, 0, None);
        // Comparing all of an entity's attributes on every tick would take their square.
        let (mut attributes, mut replaced) = (Attributes::default(), FxHashMap::default());
        while tick < ticks.end {
            let now = self.times[tick];
            while let Some(sample) =
                samples.get(next).filter(|sample| next == 0 || self.local(sample.time) <= now)
            {
                entity = with_sample(&entity, sample);
                for &(name, value) in &sample.values {
                    if attributes.get(name) != value {
                        let old = attributes.set(name, value);
                        replaced.entry(name).or_insert(old);
                    }
                }
                next += 1;
            }
            let passed = fixes.partition_point(|fix| fix.0 <= now);
            let leg = fixes.get(passed.wrapping_sub(1)).zip(fixes.get(passed));
            let leg = leg.filter(|(from, to)| {
                to.0 - from.0 <= longest_gap
                    && from.1 != to.1
                    && from.1.distance(to.1) <= longest_step
            });
            if let Some((&(since, from), &(until, to))) = leg {
                entity.pose.position =
                    from.moved(to.moved(from, -1.0), ((now - since) / (until - since)) as f32);
            }
            let change =
                change_of(shown.replace(entity.clone()), entity.clone(), &attributes, &replaced);
            replaced.clear();
            self.budget.spend(change.as_ref().map_or(budget::VALUE, budget::of_change))?;
            append(&mut self.drafts[tick].set, change);
            let upcoming = samples.get(next).map_or(ticks.end, |sample| self.showing(sample.time));
            tick = if leg.is_some() { tick + 1 } else { upcoming.max(tick + 1) };
        }
        Ok(())
    }

    fn add_doings(&mut self, log: &Log) -> Result<(), String> {
        for (time, action) in &log.actions {
            let tick = self.of_action(*time);
            let target = action.target.filter(|&target| self.is_there(target, tick));
            let is_there = self.is_there(action.actor, tick);
            self.strays += usize::from(!is_there || target != action.target);
            let end = action.end.map(|end| Seconds(self.local(end.0)));
            append(
                &mut self.drafts[tick].actions,
                is_there.then(|| Action { target, end, ..action.clone() }),
            );
        }
        let mut held: BTreeMap<EntityId, Attributes> = BTreeMap::new();
        // The tick of each actor's latest controls, and their place in it.
        let mut latest: FxHashMap<EntityId, (usize, usize)> = FxHashMap::default();
        for &(time, actor, name, value) in &log.controls {
            let tick = self.during(time);
            if self.is_there(actor, tick)
                && held.entry(actor).or_default().set(name, value) != value
            {
                let controls = &mut self.drafts[tick].controls;
                if latest.get(&actor).is_none_or(|&(known, _)| known != tick) {
                    self.budget.spend(budget::DEED)?;
                    latest.insert(actor, (tick, controls.len()));
                    append(controls, Some(Controls { actor, values: Attributes::default() }));
                }
                self.budget.spend(budget::of_values([(name, value)]))?;
                controls[latest[&actor].1].values.set(name, value);
            }
        }
        for (time, event) in &log.events {
            let tick = self.during(*time);
            append(&mut self.drafts[tick].events, Some(event.clone()));
        }
        Ok(())
    }
}

/// Most ticks have one item of a sort, and a list would make room for four.
fn append<T>(list: &mut Vec<T>, item: Option<T>) {
    list.reserve_exact(usize::from(list.is_empty() && item.is_some()));
    list.extend(item);
}

/// The entities come without attributes. Of those that they now have, some have `replaced` a value.
fn change_of(
    mut before: Option<Entity>,
    mut after: Entity,
    attributes: &Attributes,
    replaced: &FxHashMap<Symbol, Value>,
) -> Option<Change> {
    for (name, value) in attributes.iter().take_while(|_| !replaced.is_empty()) {
        let Some(&old) = replaced.get(&name) else { continue };
        before.iter_mut().for_each(|before| _ = before.attributes.set(name, old));
        after.attributes.set(name, value);
    }
    Change::between(before.as_ref(), &after)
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

fn with_sample(old: &Entity, sample: &Sample) -> Entity {
    let pose = Pose {
        position: sample.position.unwrap_or(old.pose.position),
        facing: sample.facing.map_or(old.pose.facing, Degrees),
    };
    Entity::new(old.id(), sample.kind.unwrap_or(old.kind()), pose)
}
