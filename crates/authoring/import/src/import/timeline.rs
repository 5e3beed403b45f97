//! Puts one match's samples, each at its own time, on one row of ticks.

use std::collections::BTreeMap;
use std::ops::Range;

use playalike_scene::recording::{Action, Change, Controls, Event, Tick};
use playalike_scene::{Attributes, Degrees, Entity, EntityId, Point, Pose, Seconds, Symbol, Value};
use rustc_hash::FxHashMap;

use super::budget::{self, Budget};
use super::findings::Findings;
use super::key_presses;
use super::log::{Log, Sample};
use super::medians::{longest_step, usual_gap};
use super::presence::{Cadence, Frames, Life};
use super::ticks::Times;
use crate::mapping::Mapping;

/// An entity is kept, or brought in early, by up to this many seconds for an action that involves it.
const SLACK: f64 = 1.0;

#[derive(Default)]
struct Draft {
    remove: Vec<EntityId>,
    set: Vec<Change>,
    actions: Vec<Action>,
    controls: Vec<Controls>,
    events: Vec<Event>,
}

/// An action, as its actor or its target takes part in it.
struct Involvement {
    time: f64,
    tick: usize,
    /// The first tick that must show its effects.
    settled: usize,
    is_target: bool,
}

pub struct Timeline<'a> {
    mapping: &'a Mapping,
    budget: &'a mut Budget,
    findings: &'a mut Findings,
    /// Whether entities glide from sample to sample, which on a grid they do not.
    glides: bool,
    times: Times,
    drafts: Vec<Draft>,
    /// The ticks on which each entity is in the scene.
    lives: BTreeMap<EntityId, Vec<Range<usize>>>,
    /// Actions whose actor or target was not there at the time.
    pub strays: usize,
}

impl<'a> Timeline<'a> {
    pub fn new(
        times: Times,
        mapping: &'a Mapping,
        glides: bool,
        budget: &'a mut Budget,
        findings: &'a mut Findings,
    ) -> Result<Self, String> {
        budget.spend(budget::TICK * times.ticks.len())?;
        let drafts = times.ticks.iter().map(|_| Draft::default()).collect();
        let lives = BTreeMap::new();
        Ok(Self { mapping, budget, findings, glides, times, drafts, lives, strays: 0 })
    }

    fn of_action(&self, time: f64) -> usize {
        if self.mapping.actions_first == Some(true) {
            self.times.showing(time).saturating_sub(1)
        } else {
            self.times.during(time)
        }
    }

    pub fn ticks(&mut self, log: &Log) -> Result<Vec<Tick>, String> {
        let mut involved: BTreeMap<EntityId, Vec<Involvement>> = BTreeMap::new();
        for (time, action) in &log.actions {
            let tick = self.of_action(*time);
            let settled = 1 + action.end.map_or(tick, |end| self.times.during(end.0));
            for (id, is_target) in
                [(action.actor, false)].into_iter().chain(action.target.map(|id| (id, true)))
            {
                let involvement = Involvement { time: *time, tick, settled, is_target };
                involved.entry(id).or_default().push(involvement);
            }
        }
        let mut settlements =
            Vec::from_iter(involved.values().flatten().map(|action| action.settled));
        settlements.sort_unstable();
        let frames = Frames(&log.frames);
        let by_kind = frames.cadences_by_kind(log);
        for (&id, track) in &log.tracks {
            let (own, of_kind) = (frames.cadence(track), by_kind.get(&track[0].kind).copied());
            let cadence = if track.len() > 3 { own.or(of_kind) } else { of_kind.or(own) };
            let lives = frames.lives(track, cadence.filter(|_| self.is_sampled(track[0].kind)));
            let own = involved.get(&id).map_or(&[][..], |all| all);
            self.add_track(id, &lives, cadence, &settlements, own)?;
            let first = self.lives.get(&id).map(|lives| lives[0].start);
            // An entity that has a facing shows it, even if that is the one that goes without saying.
            if let Some(first) = first.filter(|_| log.players.contains(&id) && faces_zero(track)) {
                let change = self.drafts[first].set.last_mut();
                change.into_iter().for_each(|it| it.facing = Some(Degrees(0.0)));
            }
            self.findings.leave_out(first.is_none().into(), "entities that are on no tick");
        }
        self.add_actions(log);
        self.add_controls(log)?;
        for (time, event) in &log.events {
            append(&mut self.drafts[self.times.during(*time)].events, Some(event.clone()));
        }
        let tick = |(&time, draft): (&f64, Draft)| Tick {
            time: Seconds(time),
            remove: draft.remove.into(),
            set: draft.set.into(),
            actions: draft.actions.into(),
            controls: draft.controls.into(),
            events: draft.events.into(),
            ..Tick::default()
        };
        Ok(self.times.ticks.iter().zip(std::mem::take(&mut self.drafts)).map(tick).collect())
    }

    /// Whether an entity of this kind has a row every so often for as long as it is there.
    fn is_sampled(&self, kind: Option<Symbol>) -> bool {
        let is_it =
            |lasting: &String| kind.is_some_and(|kind| lasting.eq_ignore_ascii_case(kind.as_str()));
        self.mapping.vanish == Some(true) && !self.mapping.lasting_kinds.iter().flatten().any(is_it)
    }

    pub fn has(&self, id: EntityId) -> bool {
        self.lives.contains_key(&id)
    }

    /// The first tick from this one on which the entity is in the scene.
    fn next_presence(&self, id: EntityId, tick: usize) -> Option<usize> {
        let lives = self.lives.get(&id)?;
        lives.get(lives.partition_point(|life| life.end <= tick)).map(|life| life.start.max(tick))
    }

    /// `settlements` are the ticks that first show the effects of anybody's action.
    fn add_track(
        &mut self,
        id: EntityId,
        lives: &[Life<'_>],
        cadence: Option<Cadence>,
        settlements: &[usize],
        involved: &[Involvement],
    ) -> Result<(), String> {
        let gap = cadence.map(|cadence| cadence.seconds);
        let (mut kind, mut free_from, slack) = (None, 0, SLACK + gap.unwrap_or(0.0).min(SLACK));
        let is_sampled = lives.first().is_some_and(|life| self.is_sampled(life.samples[0].kind));
        let within = |from: f64, to: f64| {
            let later = &involved[involved.partition_point(|action| action.time < from)..];
            &later[..later.partition_point(|action| action.time <= to)]
        };
        for (index, &Life { samples, gone_at }) in lives.iter().enumerate() {
            let (first, last) = (&samples[0], &samples[samples.len() - 1]);
            let next = lives.get(index + 1).map(|next| next.samples[0].time);
            let early = within(first.time - slack, first.time).iter().map(|action| action.tick);
            // What is sampled came some time before its first row, most likely with an action.
            let seen = self.times.showing(first.time);
            let unseen_from = cadence
                .filter(|_| is_sampled)
                .map(|it| self.times.during(first.time - 0.95 * it.seconds));
            let cause =
                settlements[..settlements.partition_point(|&tick| tick <= seen)].last().copied();
            let born = cause.filter(|&tick| unseen_from.is_some_and(|from| tick > from));
            let start = early.chain(born).filter(|&tick| tick >= free_from).fold(seen, usize::min);
            let end = gone_at.map_or(self.times.ticks.len(), |gone_at| {
                let latest =
                    within(last.time, (gone_at + slack).min(next.map_or(f64::MAX, f64::next_down)));
                // What is never sampled again after an action on it went with that action.
                let cause = latest.iter().rfind(|action| action.is_target && is_sampled);
                let settled = cause.map_or(usize::MAX, |action| action.settled);
                let gone = self.times.showing(gone_at).min(settled);
                latest.iter().fold(gone, |end, action| end.max(action.tick + 1))
            });
            let ticks =
                start.max(free_from)..next.map_or(end, |next| end.min(self.times.showing(next)));
            kind = first.kind.or(kind);
            if let Some(kind) = kind.filter(|_| !ticks.is_empty()) {
                let shown = self.showings(samples, involved, is_sampled);
                let entity = Entity::new(id, kind, Pose::default());
                self.add_life(entity, samples, &shown, ticks.clone(), gap)?;
                self.drafts.get_mut(ticks.end).into_iter().for_each(|draft| draft.remove.push(id));
                free_from = ticks.end;
                self.lives.entry(id).or_default().push(ticks);
            }
        }
        Ok(())
    }

    /// The tick from which each sample's kind and attributes show. In a log that samples, what has
    /// changed since an action is taken for its effect, and shows as soon as that is over.
    fn showings(
        &self,
        samples: &[Sample],
        involved: &[Involvement],
        is_sampled: bool,
    ) -> Vec<usize> {
        let is_before = |action: &Involvement, sample: &Sample| {
            action.time < sample.time
                || action.time == sample.time && self.mapping.actions_first == Some(true)
        };
        let mut shown = vec![0];
        for pair in samples.windows(2) {
            let latest =
                involved[..involved.partition_point(|action| is_before(action, &pair[1]))].last();
            let cause = latest.filter(|action| !is_before(action, &pair[0]) && is_sampled);
            let tick =
                self.times.showing(pair[1].time).min(cause.map_or(usize::MAX, |it| it.settled));
            shown.push(tick.max(shown[shown.len() - 1]));
        }
        shown
    }

    fn add_life(
        &mut self,
        mut entity: Entity,
        samples: &[Sample],
        showings: &[usize],
        ticks: Range<usize>,
        gap: Option<f64>,
    ) -> Result<(), String> {
        let fixes: Vec<(f64, Point)> = samples
            .iter()
            .filter_map(|sample| Some((self.times.local(sample.time), sample.position?)))
            .collect();
        let longest_step = longest_step(samples);
        let own_gap = usual_gap(fixes.iter().map(|fix| fix.0));
        let longest_gap = 1.5 * own_gap.or(gap).filter(|_| self.glides).unwrap_or(0.0);
        entity.pose.position = fixes.first().map(|fix| fix.1).unwrap_or_default();
        // The next sample whose pose is due, and the next whose values are.
        let (mut tick, mut posed, mut valued, mut shown) = (ticks.start, 0, 0, None);
        // Comparing all of an entity's attributes on every tick would take their square.
        let (mut attributes, mut replaced) = (Attributes::default(), FxHashMap::default());
        while tick < ticks.end {
            let now = self.times.ticks[tick];
            while let Some(sample) =
                samples.get(posed).filter(|it| posed == 0 || self.times.local(it.time) <= now)
            {
                entity.pose.position = sample.position.unwrap_or(entity.pose.position);
                entity.pose.facing =
                    sample.facing.map_or(entity.pose.facing, |it| Degrees(it.numbers[0]));
                posed += 1;
            }
            while let Some(sample) = samples.get(valued).filter(|_| showings[valued] <= tick) {
                entity =
                    Entity::new(entity.id(), sample.kind.unwrap_or(entity.kind()), entity.pose);
                for &(name, value) in &sample.values {
                    if attributes.get(name) != value {
                        let old = attributes.set(name, value);
                        replaced.entry(name).or_insert(old);
                    }
                }
                valued += 1;
            }
            let passed = fixes.partition_point(|fix| fix.0 <= now);
            let leg = fixes.get(passed.wrapping_sub(1)).zip(fixes.get(passed));
            let leg = leg.filter(|(from, to)| {
                to.0 - from.0 <= longest_gap
                    && from.1 != to.1
                    && from.1.distance(to.1) <= longest_step
            });
            if let Some((&(since, from), &(until, to))) = leg {
                entity.pose.position = from.lerp(to, ((now - since) / (until - since)) as f32);
            }
            let change =
                change_of(shown.replace(entity.clone()), entity.clone(), &attributes, &replaced);
            replaced.clear();
            self.budget.spend(change.as_ref().map_or(budget::VALUE, budget::of_change))?;
            append(&mut self.drafts[tick].set, change);
            let next_pose = samples.get(posed).map(|sample| self.times.showing(sample.time));
            let next_values = showings.get(valued).copied();
            let upcoming = next_pose.into_iter().chain(next_values).fold(ticks.end, usize::min);
            tick = if leg.is_some() { tick + 1 } else { upcoming.max(tick + 1) };
        }
        Ok(())
    }

    fn add_actions(&mut self, log: &Log) {
        for (time, action) in &log.actions {
            let tick = self.of_action(*time);
            let is_there = |id: &EntityId| self.next_presence(*id, tick) == Some(tick);
            let (has_actor, target) = (is_there(&action.actor), action.target.filter(is_there));
            let lacks_target = has_actor && target != action.target;
            self.findings
                .leave_out((!has_actor).into(), "actions whose actor is not there at the time");
            self.findings.leave_out(lacks_target.into(), "targets that are not there at the time");
            self.strays += usize::from(!has_actor || lacks_target);
            let end = action.end.map(|end| Seconds(self.times.local(end.0)));
            let kept = has_actor.then(|| Action { target, end, ..action.clone() });
            append(&mut self.drafts[tick].actions, kept);
        }
    }

    fn add_controls(&mut self, log: &Log) -> Result<(), String> {
        // In the order in which they first occur.
        let mut by_control = Vec::new();
        let mut places = FxHashMap::default();
        for &(time, actor, name, value) in &log.controls {
            let place = *places.entry((actor, name)).or_insert_with(|| {
                by_control.push((actor, name, Vec::<(usize, Value)>::new()));
                by_control.len() - 1
            });
            by_control[place].2.push((self.times.during(time), value));
        }
        for (actor, name, rows) in by_control {
            let (changes, lost) = key_presses::changes(&rows, self.drafts.len());
            let what = "taps that are quicker than the ticks (a shorter `interval` keeps them)";
            self.findings.leave_out(lost, what);
            for (tick, value) in changes {
                // What is held while the actor is away shows when it is back.
                let Some(tick) = self.next_presence(actor, tick) else {
                    self.findings.leave_out(1, "controls whose actor is no longer there");
                    continue;
                };
                let controls = &mut self.drafts[tick].controls;
                let place = controls.partition_point(|known| known.actor < actor);
                if controls.get(place).is_none_or(|known| known.actor != actor) {
                    self.budget.spend(budget::ACTION)?;
                    controls.reserve_exact(usize::from(controls.is_empty()));
                    controls.insert(place, Controls { actor, values: Attributes::default() });
                }
                self.budget.spend(budget::of_values([(name, value)]))?;
                controls[place].values.set(name, value);
            }
        }
        Ok(())
    }
}

/// Whether it has a facing, and that is always zero.
fn faces_zero(track: &[Sample]) -> bool {
    let mut facings = track.iter().filter_map(|sample| sample.facing).peekable();
    facings.peek().is_some() && facings.all(|facing| facing.numbers[0] == 0.0)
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
