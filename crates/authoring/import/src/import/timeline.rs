//! Puts one match's samples, each at its own time, on one row of ticks.

use std::collections::BTreeMap;
use std::ops::Range;

use playalike_scene::recording::{Action, Changes, Controls, Event, MAX_MEGABYTES, Tick};
use playalike_scene::{Attributes, EntityId, Seconds, Value};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::facing::Way;
use super::findings::Findings;
use super::key_presses;
use super::log::Log;
use super::presence::Frames;
use super::ticks::Times;
use super::track_changes::{Involvement, Resampler, TrackChanges};
use crate::mapping::Mapping;

/// Tracks are resampled in groups that could make about so many changes.
const CHANGES_OF_A_GROUP: usize = 2_000_000;
const TICKS_OF_A_STRETCH: usize = 256;

#[derive(Default)]
struct Draft {
    remove: Vec<EntityId>,
    /// Packed.
    set: Vec<u32>,
    actions: Vec<Action>,
    controls: Vec<Controls>,
    events: Vec<Event>,
}

pub struct Timeline<'a> {
    mapping: &'a Mapping,
    times: &'a Times,
    drafts: Vec<Draft>,
    /// The ticks on which each entity is in the scene.
    lives: BTreeMap<EntityId, Vec<Range<usize>>>,
    pub findings: Findings,
    /// Actions whose actor or target was not there at the time.
    pub strays: usize,
}

impl<'a> Timeline<'a> {
    pub fn new(times: &'a Times, mapping: &'a Mapping) -> Self {
        let drafts = times.ticks.iter().map(|_| Draft::default()).collect();
        Self {
            mapping,
            times,
            drafts,
            lives: BTreeMap::new(),
            findings: Findings::default(),
            strays: 0,
        }
    }

    fn of_action(&self, time: f64) -> usize {
        if self.mapping.actions_first == Some(true) {
            self.times.showing(time).saturating_sub(1)
        } else {
            self.times.during(time)
        }
    }

    fn resampler<'l>(&self, log: &'l Log, facing: Option<Way>, glides: bool) -> Resampler<'l>
    where
        'a: 'l,
    {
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
        let cadences = frames.cadences_by_kind(log);
        Resampler {
            mapping: self.mapping,
            facing,
            glides,
            times: self.times,
            frames,
            cadences,
            involved,
            settlements,
        }
    }

    /// `share` is that of all tracks which are done with these.
    fn add_tracks(&mut self, ids: &[EntityId], tracks: Vec<TrackChanges>, share: f64) {
        let within = |stretch: usize| {
            let first = stretch * TICKS_OF_A_STRETCH;
            let changes =
                tracks.iter().flat_map(move |it| it.within(first..first + TICKS_OF_A_STRETCH));
            changes.map(move |(tick, words)| (tick - first, words))
        };
        // Room is made on one thread and in few steps. Otherwise what is freed is not used again, and memory doubles.
        let mut needs = Vec::from_iter(self.drafts.iter().map(|it| it.set.len()));
        needs.par_chunks_mut(TICKS_OF_A_STRETCH).enumerate().with_min_len(4).for_each(
            |(stretch, needs)| within(stretch).for_each(|(tick, words)| needs[tick] += words.len()),
        );
        for (Draft { set, .. }, need) in
            self.drafts.iter_mut().zip(needs).filter(|it| it.0.set.capacity() < it.1)
        {
            set.reserve_exact((need as f64 * (1.05 / share).min(4.0)) as usize - set.len());
        }
        self.drafts.par_chunks_mut(TICKS_OF_A_STRETCH).enumerate().with_min_len(4).for_each(
            |(stretch, drafts)| {
                within(stretch).for_each(|(tick, words)| drafts[tick].set.extend_from_slice(words))
            },
        );
        for (&id, TrackChanges { lives, unused_rotations, .. }) in ids.iter().zip(tracks) {
            lives.iter().for_each(|life| {
                self.drafts.get_mut(life.end).into_iter().for_each(|it| it.remove.push(id))
            });
            self.findings.leave_out(lives.is_empty().into(), "entities that are on no tick");
            self.findings.leave_out(unused_rotations, "facings, since `angles` is none");
            self.lives.extend((!lives.is_empty()).then_some((id, lives)));
        }
    }

    /// `progress` is told the share of the tracks that are done.
    pub fn ticks(
        &mut self,
        log: &Log,
        (facing, glides): (Option<Way>, bool),
        progress: &dyn Fn(f64),
    ) -> Result<Vec<Tick>, String> {
        let (resampler, ids) =
            (self.resampler(log, facing, glides), Vec::from_iter(log.tracks.keys().copied()));
        let (group, mut bytes) =
            ((CHANGES_OF_A_GROUP / self.drafts.len()).max(rayon::current_num_threads()), 0);
        for (index, ids_now) in ids.chunks(group).enumerate() {
            let tracks = log.each_of(ids_now, |id, track| {
                resampler.changes(id, track, log.players.binary_search(&id).is_ok())
            });
            bytes += tracks.iter().map(|it| 4 * it.word_count() as u64).sum::<u64>();
            if bytes >> 20 > MAX_MEGABYTES as u64 {
                return Err(format!(
                    "the recording is over the limit of {MAX_MEGABYTES} MB in memory; set a longer `interval`, or `ignore` columns that always change"
                ));
            }
            let share = (index * group + ids_now.len()) as f64 / ids.len() as f64;
            self.add_tracks(ids_now, tracks, share);
            progress(share);
        }
        self.add_actions(log);
        self.add_controls(log);
        for (time, event) in &log.events {
            append(&mut self.drafts[self.times.during(*time)].events, Some(event.clone()));
        }
        let tick = |(&time, draft): (&f64, Draft)| Tick {
            time: Seconds(time),
            remove: draft.remove.into(),
            set: Changes::of_words(&draft.set),
            actions: draft.actions.into(),
            controls: draft.controls.into(),
            events: draft.events.into(),
            ..Tick::default()
        };
        Ok(self.times.ticks.iter().zip(std::mem::take(&mut self.drafts)).map(tick).collect())
    }

    pub fn has(&self, id: EntityId) -> bool {
        self.lives.contains_key(&id)
    }

    /// The first tick from this one on which the entity is in the scene.
    fn next_presence(&self, id: EntityId, tick: usize) -> Option<usize> {
        let lives = self.lives.get(&id)?;
        lives.get(lives.partition_point(|life| life.end <= tick)).map(|life| life.start.max(tick))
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

    fn add_controls(&mut self, log: &Log) {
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
                    controls.reserve_exact(usize::from(controls.is_empty()));
                    controls.insert(place, Controls { actor, values: Attributes::default() });
                }
                controls[place].values.set(name, value);
            }
        }
    }
}

/// Most ticks have one item of a sort, and a list would make room for four.
fn append<T>(list: &mut Vec<T>, item: Option<T>) {
    list.reserve_exact(usize::from(list.is_empty() && item.is_some()));
    list.extend(item);
}
