//! One player's part in one recording, cut into steps and resampled to the behavior's rate.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use playalike_scene::recording::{Action, Ending, Player, Recording};
use playalike_scene::{Level, Problem, Seconds, Terrain};
use playalike_tree::{Order, Settings};
use rayon::prelude::*;
use rustc_hash::FxHasher;

use crate::actions::{parameters_of, value_of};
use crate::physics::physics;
use crate::statistics::quantile;

/// Of a longer wait between two actions, the ghost plays only the end.
const LONGEST_STEP: Seconds = Seconds(300.0);
const LONGEST_BLIND_GAP: Seconds = Seconds(0.5);
const SHORTEST_INTERVAL: f64 = 0.005;
/// As a walk, since a game's unit of length is unknown.
const NEAR_IN_SECONDS: f32 = 0.25;

/// From the tick after the end of one action of the player, up to the next action.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    pub action: &'a Action,
    /// Whether the action before it had failed by the time that it starts.
    pub follows_failure: bool,
    /// Whether it is only the rest of a step, which the ghost starts afresh.
    pub is_second_thought: bool,
    pub first_tick: usize,
    pub action_tick: usize,
    pub start: Seconds,
    /// The ghost's tick, counted from 0, on which the player acted.
    pub due: usize,
}

impl Step<'_> {
    /// What the ghost must do to match.
    pub fn order(&self) -> Order {
        Order::new(self.action.verb, self.action.target)
    }
}

#[derive(Clone, Debug)]
pub struct Trace<'a> {
    pub recording: &'a Recording,
    /// The recording's, among those that it came with.
    pub(crate) place: usize,
    pub player: &'a Player,
    pub steps: Vec<Step<'a>>,
    /// The time between the ghost's ticks.
    pub interval: Seconds,
    pub level: Arc<Level>,
    pub speed: f32,
}

impl<'a> Trace<'a> {
    /// The traces of all players who acted.
    pub fn all(
        recordings: &'a [Recording],
        settings: &Settings,
        warnings: &mut Vec<Problem>,
    ) -> Vec<Self> {
        let (mut traces, mut levels) = (Vec::new(), Vec::<Arc<Level>>::new());
        let cut = |recording: &'a Recording| {
            let interval = settings.interval.unwrap_or_else(|| {
                let usual = quantile(recording.gaps().collect(), 0.5);
                Seconds(usual.unwrap_or(1.0).max(SHORTEST_INTERVAL))
            });
            let of_player = |player| (player, steps(recording, player, interval));
            (interval, Vec::from_iter(recording.header.players.iter().map(of_player)))
        };
        let cuts: Vec<_> = recordings.par_iter().map(cut).collect();
        for (place, (interval, players)) in cuts.into_iter().enumerate() {
            let recording = &recordings[place];
            let (level, speed) = physics(recording, warnings);
            // Recordings of one map share its routes, which a grid works out as they are asked for.
            let known = levels.iter().find(|known| ***known == level).cloned();
            let level = known.unwrap_or_else(|| {
                levels.push(Arc::new(level));
                levels[levels.len() - 1].clone()
            });
            let first = traces.len();
            for (player, steps) in players {
                if steps.is_empty() {
                    let cause = format!("`{}` takes no action, and is left out", player.name);
                    warnings.push(recording.problem(cause));
                } else {
                    let level = level.clone();
                    traces.push(Self { recording, place, player, steps, interval, level, speed });
                }
            }
            warnings.extend(sparseness(recording, &traces[first..]));
        }
        traces
    }

    /// How far apart two points may be and count as the same.
    pub(crate) fn near(&self) -> f32 {
        if let Terrain::Grid(_) = self.level.terrain { 0.5 } else { self.speed * NEAR_IN_SECONDS }
    }

    /// How early the ghost may be in a step though the player never paused. On a grid each tick is a
    /// key. Elsewhere setting off, arriving and acting each round to a tick, and a slow frame adds its length.
    pub(crate) fn timing_error(&self, step: &Step<'_>) -> Seconds {
        const TICKS: f64 = 2.5;
        /// In seconds. Positions may be sampled less often than ticks come.
        const LEAST: f64 = 0.15;
        if matches!(self.level.terrain, Terrain::Grid(_)) {
            return Seconds(0.0);
        }
        let ticks = &self.recording.ticks[step.first_tick..];
        let pairs = ticks.windows(2).take(step.action_tick + 1 - step.first_tick);
        let gaps = pairs.map(|pair| (pair[1].time - pair[0].time).0);
        // A recording may leave out the ticks on which nothing happens, and those are no slow frames.
        let slowest =
            gaps.filter(|&gap| gap <= LONGEST_BLIND_GAP.0).fold(self.interval.0, f64::max);
        Seconds(f64::max((TICKS - 1.0) * self.interval.0 + slowest, LEAST))
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        let mut hasher = FxHasher::default();
        for step in &self.steps {
            (step.action_tick, step.action.verb.as_str(), step.action.target).hash(&mut hasher);
            for parameter in parameters_of(step.action) {
                value_of(step.action, parameter).to_string().hash(&mut hasher);
            }
        }
        hasher.finish()
    }
}

fn steps<'a>(recording: &'a Recording, player: &Player, interval: Seconds) -> Vec<Step<'a>> {
    let ticks = &recording.ticks;
    let mut steps: Vec<Step<'a>> = Vec::new();
    let mut next_start = 0;
    let mut is_present = false;
    for (index, tick) in ticks.iter().enumerate() {
        is_present &= !tick.remove.contains(&player.entity);
        if !is_present {
            is_present = tick.set.iter().any(|change| change.id == player.entity);
            next_start = index;
        }
        for action in tick.actions.iter().filter(|action| action.actor == player.entity) {
            // An action that the next one cuts short tells the ghost nothing of how it would end.
            let last = steps.last().map(|last| last.action);
            let ended = last.filter(|last| last.end.is_none_or(|end| end.reached_by(tick.time)));
            let after_end = ended
                .and_then(|last| last.end)
                .map_or(0, |end| ticks.partition_point(|one| one.time.reached_by(end)));
            let free = ticks[next_start.max(after_end).min(index)].time;
            let start =
                if tick.time - free > LONGEST_STEP { tick.time - LONGEST_STEP } else { free };
            steps.push(Step {
                action,
                follows_failure: ended.is_some_and(|last| last.outcome == Some(Ending::Failed)),
                is_second_thought: false,
                first_tick: ticks[..=index].partition_point(|earlier| earlier.time <= start) - 1,
                action_tick: index,
                start,
                due: ((tick.time - start).0 / interval.0).round() as usize,
            });
            next_start = index + 1;
        }
    }
    steps
}

/// Where nothing is recorded between two actions, the step starts with the player at the target.
fn sparseness(recording: &Recording, traces: &[Trace<'_>]) -> Option<Problem> {
    let pairs = || traces.iter().flat_map(|trace| trace.steps.windows(2));
    let is_blind = |pair: &&[Step<'_>]| {
        let free = pair[0].action.end.unwrap_or(recording.ticks[pair[0].action_tick].time);
        pair[1].first_tick == pair[1].action_tick && pair[1].start - free > LONGEST_BLIND_GAP
    };
    let blind = pairs().filter(is_blind).count();
    (blind * 10 > pairs().count()).then(|| {
        let cause = format!("no tick shows the time before {blind} of the actions, so their pauses are lost and predicting them is too easy");
        recording.problem(cause).hint("write several ticks a second, even if nothing changes")
    })
}
