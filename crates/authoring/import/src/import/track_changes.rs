//! One entity's samples, each at its own time, as changes on a match's ticks.

use std::collections::BTreeMap;
use std::ops::Range;

use playalike_scene::recording::Change;
use playalike_scene::{Attributes, Degrees, Entity, EntityId, Point, Pose, Symbol, Value};
use rustc_hash::FxHashMap;

use super::facing::Way;
use super::medians::{longest_step, usual_gap};
use super::presence::{Cadence, Frames, Life};
use super::store::Sample;
use super::ticks::Times;
use crate::mapping::Mapping;

/// An entity is kept, or brought in early, by up to this many seconds for an action that involves it.
const SLACK: f64 = 1.0;

/// An action, as its actor or its target takes part in it.
pub struct Involvement {
    pub time: f64,
    pub tick: usize,
    /// The first tick that must show its effects.
    pub settled: usize,
    pub is_target: bool,
}

#[derive(Default)]
pub struct TrackChanges {
    words: Vec<u32>,
    /// Each change's tick, and where its words start.
    marks: Vec<(u32, u32)>,
    /// The ticks on which the entity is in the scene.
    pub lives: Vec<Range<usize>>,
    /// Whether its first change must show a facing, even if that is the one that goes without saying.
    owes_facing: bool,
    /// How many of its samples have a rotation that is no facing.
    pub unused_rotations: usize,
}

impl TrackChanges {
    pub fn word_count(&self) -> usize {
        self.words.len()
    }

    /// The packed changes on these ticks, each with its tick.
    pub fn within(&self, ticks: Range<usize>) -> impl Iterator<Item = (usize, &[u32])> {
        let [first, end] = [ticks.start, ticks.end]
            .map(|tick| self.marks.partition_point(|it| (it.0 as usize) < tick));
        (first..end).map(|index| {
            let ((tick, start), next) = (self.marks[index], self.marks.get(index + 1));
            (
                tick as usize,
                &self.words[start as usize..next.map_or(self.words.len(), |it| it.1 as usize)],
            )
        })
    }

    fn add(&mut self, tick: usize, mut change: Change) {
        change.facing =
            change.facing.or(std::mem::take(&mut self.owes_facing).then_some(Degrees(0.0)));
        self.marks.push((tick as u32, self.words.len() as u32));
        change.pack(&mut self.words);
    }
}

/// What all tracks of a match are placed by.
pub struct Resampler<'a> {
    pub mapping: &'a Mapping,
    pub facing: Option<Way>,
    /// Whether entities glide from sample to sample, which on a grid they do not.
    pub glides: bool,
    pub times: &'a Times,
    pub frames: Frames<'a>,
    pub cadences: BTreeMap<Option<Symbol>, Cadence>,
    pub involved: BTreeMap<EntityId, Vec<Involvement>>,
    /// The ticks that first show the effects of anybody's action.
    pub settlements: Vec<usize>,
}

impl Resampler<'_> {
    pub fn changes(&self, id: EntityId, track: &[Sample], is_player: bool) -> TrackChanges {
        let of_kind = self.cadences.get(&track[0].kind).copied();
        let cadence =
            of_kind.filter(|_| track.len() <= 3).or_else(|| self.frames.cadence(track)).or(of_kind);
        let lives = self.frames.lives(track, cadence.filter(|_| self.is_sampled(track[0].kind)));
        let mut facings = track.iter().filter_map(|sample| self.facing(sample)).peekable();
        let mut changes = TrackChanges {
            owes_facing: is_player
                && facings.peek().is_some()
                && facings.all(|facing| facing.0 == 0.0),
            unused_rotations: if self.facing.is_some() {
                0
            } else {
                track.iter().filter(|it| it.facing.is_some()).count()
            },
            ..TrackChanges::default()
        };
        self.add_lives(id, &lives, cadence, &mut changes);
        changes
    }

    fn facing(&self, sample: &Sample) -> Option<Degrees> {
        self.facing?.facing(sample.facing?).map(Degrees)
    }

    /// Whether an entity of this kind has a row every so often for as long as it is there.
    fn is_sampled(&self, kind: Option<Symbol>) -> bool {
        let is_it =
            |lasting: &String| kind.is_some_and(|kind| lasting.eq_ignore_ascii_case(kind.as_str()));
        self.mapping.vanish == Some(true) && !self.mapping.lasting_kinds.iter().flatten().any(is_it)
    }

    fn add_lives(
        &self,
        id: EntityId,
        lives: &[Life<'_>],
        cadence: Option<Cadence>,
        changes: &mut TrackChanges,
    ) {
        let (settlements, involved) =
            (&self.settlements, self.involved.get(&id).map_or(&[][..], |all| all));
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
                self.add_life(entity, (samples, &shown), ticks.clone(), gap, changes);
                free_from = ticks.end;
                changes.lives.push(ticks);
            }
        }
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
        let (mut shown, mut passed) = (vec![0], 0);
        for pair in samples.windows(2) {
            passed +=
                involved[passed..].iter().take_while(|action| is_before(action, &pair[1])).count();
            let latest = involved[..passed].last();
            let cause = latest.filter(|action| !is_before(action, &pair[0]) && is_sampled);
            let tick =
                self.times.showing(pair[1].time).min(cause.map_or(usize::MAX, |it| it.settled));
            shown.push(tick.max(shown[shown.len() - 1]));
        }
        shown
    }

    fn add_life(
        &self,
        mut entity: Entity,
        (samples, showings): (&[Sample], &[usize]),
        ticks: Range<usize>,
        gap: Option<f64>,
        changes: &mut TrackChanges,
    ) {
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
        let mut passed = 0;
        // Comparing all of an entity's attributes on every tick would take their square.
        let (mut attributes, mut replaced) = (Attributes::default(), FxHashMap::default());
        while tick < ticks.end {
            let now = self.times.ticks[tick];
            while let Some(sample) =
                samples.get(posed).filter(|it| posed == 0 || self.times.local(it.time) <= now)
            {
                entity.pose.position = sample.position.unwrap_or(entity.pose.position);
                entity.pose.facing = self.facing(sample).unwrap_or(entity.pose.facing);
                posed += 1;
            }
            while let Some(sample) = samples.get(valued).filter(|_| showings[valued] <= tick) {
                entity =
                    Entity::new(entity.id(), sample.kind.unwrap_or(entity.kind()), entity.pose);
                for &(name, value) in sample.values.iter() {
                    if attributes.get(name) != value {
                        let old = attributes.set(name, value);
                        replaced.entry(name).or_insert(old);
                    }
                }
                valued += 1;
            }
            passed += fixes[passed..].iter().take_while(|fix| fix.0 <= now).count();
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
            change.into_iter().for_each(|change| changes.add(tick, change));
            let next_pose = samples.get(posed).map(|sample| self.times.showing(sample.time));
            let next_values = showings.get(valued).copied();
            let upcoming = next_pose.into_iter().chain(next_values).fold(ticks.end, usize::min);
            tick = if leg.is_some() { tick + 1 } else { upcoming.max(tick + 1) };
        }
    }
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
