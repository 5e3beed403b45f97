//! What a player's keys did on each decision. Poses and actions show most of it. On a grid the
//! controls show the rest: the keys that came to nothing.

use std::hash::BuildHasher;

use playalike_scene::grid::Heading;
use playalike_scene::recording::Playback;
use playalike_scene::{Attributes, Degrees, Point, Pose, Seconds, Value, View};
use playalike_tree::movement::{Goal, Ground, MoveChoice};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Trace;

/// Directions that differ by less are one.
const STRAIGHT: f32 = 10.0;
/// A smaller share of a stride is drift, and no step.
const SHORTEST_STEP: f32 = 0.2;
/// Of a longer gap between two ticks, only so many decisions are followed.
const LONGEST_GAP: usize = 100;

/// One decision of one player.
#[derive(Clone, Copy)]
pub struct TimeStep {
    pub time: Seconds,
    /// The tick whose scene it saw.
    pub tick: usize,
    pub pose: Pose,
    /// The pose at the next decision.
    pub after: Pose,
    /// The index of the step that it is in. It is past the last after the last action.
    pub step: usize,
    pub acts: bool,
    /// Whether it is on the way to a target that a rival gets first.
    pub is_forestalled: bool,
    /// A digest of the controls that were held, if any were ever given.
    pub chord: Option<u64>,
}

/// The decisions on which the player is in the scene.
pub fn time_steps(trace: &Trace<'_>, interval: Seconds) -> Vec<TimeStep> {
    let (ticks, actor) = (&trace.recording.ticks, trace.player.entity);
    let (mut playback, mut held, mut time_steps) =
        (Playback::new(ticks), Attributes::default(), Vec::<TimeStep>::new());
    let (mut now, mut chord) = (ticks[0].time, None);
    for (index, tick) in ticks.iter().enumerate() {
        for controls in tick.controls.iter().filter(|controls| controls.actor == actor) {
            held.set_all(controls.values.iter());
            let digest =
                |(name, value): (_, Value)| FxBuildHasher.hash_one((name, value.to_string()));
            chord = held.iter().map(digest).reduce(u64::wrapping_add);
        }
        // A tick stands for the decisions that are nearer to it than to the next.
        let until = ticks
            .get(index + 1)
            .map_or(tick.time.0 + interval.0 / 2.0, |next| (tick.time.0 + next.time.0) / 2.0);
        now.0 = now.0.max(until - LONGEST_GAP as f64 * interval.0);
        let pose = playback.settle(index).get(actor).map(|entity| entity.pose);
        while now.0 < until {
            if let Some(pose) = pose {
                let step = trace.steps.partition_point(|step| step.action_tick < index);
                if let Some(last) = time_steps.last_mut() {
                    (last.after, last.acts) = (pose, last.step < step);
                }
                time_steps.push(TimeStep {
                    time: now,
                    tick: index,
                    pose,
                    after: pose,
                    step,
                    acts: false,
                    is_forestalled: false,
                    chord,
                });
            }
            now = now + interval;
        }
    }
    if let Some(last) = time_steps.last_mut() {
        last.acts = last.step < trace.steps.len();
    }
    time_steps
}

impl TimeStep {
    pub fn makes_for(&self, point: Point) -> bool {
        let (from, to) = (self.pose.position, self.after.position);
        let off = libm::remainderf(from.direction(to).0 - from.direction(point).0, 360.0);
        from != to && off.abs() < STRAIGHT
    }

    fn heading(&self) -> Option<Heading> {
        let (from, to) = (self.pose.position, self.after.position);
        (self.pose != self.after).then(|| {
            Heading::nearest(if from == to { self.after.facing } else { from.direction(to) })
        })
    }
}

/// What each chord of controls means on a grid, to judge by what it mostly does.
pub struct Keymap(FxHashMap<u64, Meaning>);

#[derive(Clone, Copy)]
enum Meaning {
    Use,
    Go(Heading),
}

/// How often each chord went each of the four ways, acted, and did nothing.
#[derive(Default)]
pub struct Chords(FxHashMap<u64, [usize; 6]>);

impl Chords {
    pub fn of(time_steps: &[TimeStep]) -> Self {
        let mut tallies: FxHashMap<u64, [usize; 6]> = FxHashMap::default();
        for time_step in time_steps {
            let effect = if time_step.acts {
                4
            } else {
                time_step.heading().map_or(5, |heading| heading as usize)
            };
            if let Some(chord) = time_step.chord {
                tallies.entry(chord).or_default()[effect] += 1;
            }
        }
        Self(tallies)
    }

    pub fn merge(&mut self, other: Self) {
        for (chord, more) in other.0 {
            let tally = self.0.entry(chord).or_default();
            tally.iter_mut().zip(more).for_each(|(count, more)| *count += more);
        }
    }

    pub fn keymap(self) -> Keymap {
        let meaning = |(chord, tally): (u64, [usize; 6])| {
            let effect = (0..5)
                .max_by_key(|&effect| tally[effect])
                .filter(|&effect| 3 * tally[effect] > tally.iter().sum())?;
            let meaning =
                Heading::ALL.get(effect).map_or(Meaning::Use, |&heading| Meaning::Go(heading));
            Some((chord, meaning))
        };
        Keymap(self.0.into_iter().filter_map(meaning).collect())
    }
}

impl Keymap {
    pub fn choice(
        &self,
        time_step: &TimeStep,
        view: &View<'_>,
        goal: Option<&Goal>,
        stride: f32,
    ) -> MoveChoice {
        let (ground, facing) = (Ground::of(&view.level.terrain), time_step.pose.facing);
        if time_step.acts {
            return MoveChoice::Use;
        }
        if ground == Ground::Grid {
            return match time_step
                .heading()
                .map(Meaning::Go)
                .or_else(|| self.0.get(&time_step.chord?).copied())
            {
                Some(Meaning::Go(heading)) => ground.veer(Degrees(heading.degrees().0 - facing.0)),
                Some(Meaning::Use) => MoveChoice::Use,
                None => MoveChoice::Stay,
            };
        }
        let (from, to) = (time_step.pose.position, time_step.after.position);
        if from.distance(to) < SHORTEST_STEP * stride {
            return MoveChoice::Stay;
        }
        let off = |other: Degrees| libm::remainderf(from.direction(to).0 - other.0, 360.0);
        let Some(goal) = goal else { return MoveChoice::Route };
        let route = view.level.route(time_step.pose, goal.point).unwrap_or(facing);
        // A step around a corner leaves the route's first direction, and is still on the route.
        let gain = goal.path - view.level.path(time_step.after, goal.point);
        if off(route).abs() < STRAIGHT || gain > 0.99 * from.distance(to) {
            MoveChoice::Route
        } else if off(facing).abs() < STRAIGHT {
            MoveChoice::Ahead
        } else {
            ground.veer(Degrees(off(route)))
        }
    }
}
