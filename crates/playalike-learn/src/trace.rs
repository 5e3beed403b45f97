//! One player's part in one recording, cut into steps and resampled to the behavior's rate.

use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use playalike_scene::recording::{Action, Playback, Player, Recording};
use playalike_scene::{Level, Problem, Seconds, Terrain, Value, View};
use playalike_tree::{Order, Settings};
use rustc_hash::FxHasher;

use crate::statistics::quantile;

/// Of a longer wait between two actions, the ghost plays only the end.
const LONGEST_STEP: Seconds = Seconds(300.0);
const SHORTEST_INTERVAL: f64 = 0.005;

/// From the tick after one action of the player up to the next action.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    pub action: &'a Action,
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
    pub player: &'a Player,
    pub steps: Vec<Step<'a>>,
    /// The time between the ghost's ticks.
    pub interval: Seconds,
    pub(crate) level: Arc<Level>,
    pub(crate) speed: f32,
}

impl<'a> Trace<'a> {
    /// The traces of all players who acted, in an order that depends on their contents alone.
    pub fn all(
        recordings: &'a [Recording],
        settings: &Settings,
        warnings: &mut Vec<Problem>,
    ) -> Vec<Self> {
        let mut traces = Vec::new();
        for recording in recordings {
            let (level, speed) = physics(recording, warnings);
            let interval = settings.interval.unwrap_or_else(|| usual_interval(recording));
            for player in &recording.header.players {
                let steps = steps(recording, player, interval);
                if steps.is_empty() {
                    let cause = format!("`{}` takes no action, and is left out", player.name);
                    warnings.push(Problem::new(Path::new(&recording.name), cause));
                } else {
                    traces.push(Self {
                        recording,
                        player,
                        steps,
                        interval,
                        level: level.clone(),
                        speed,
                    });
                }
            }
        }
        traces.sort_by_cached_key(|trace| {
            (trace.player.group(), trace.level.map, &trace.player.name, trace.fingerprint())
        });
        traces
    }

    fn fingerprint(&self) -> u64 {
        let mut hasher = FxHasher::default();
        for step in &self.steps {
            (step.action_tick, step.action.verb.as_str(), step.action.target).hash(&mut hasher);
        }
        hasher.finish()
    }
}

fn steps<'a>(recording: &'a Recording, player: &Player, interval: Seconds) -> Vec<Step<'a>> {
    let ticks = &recording.ticks;
    let mut steps = Vec::new();
    let mut next_start = 0;
    let mut is_present = false;
    for (index, tick) in ticks.iter().enumerate() {
        is_present &= !tick.remove.contains(&player.entity);
        if !is_present {
            is_present = tick.set.iter().any(|change| change.id == player.entity);
            next_start = index;
        }
        for action in tick.actions.iter().filter(|action| action.actor == player.entity) {
            let after_last = ticks[next_start.min(index)].time;
            let start = if tick.time - after_last > LONGEST_STEP {
                tick.time - LONGEST_STEP
            } else {
                after_last
            };
            let first_tick = ticks[..=index].partition_point(|earlier| earlier.time <= start) - 1;
            let due = ((tick.time - start).0 / interval.0).round() as usize;
            steps.push(Step { action, first_tick, action_tick: index, start, due });
            next_start = index + 1;
        }
    }
    steps
}

fn usual_interval(recording: &Recording) -> Seconds {
    let gaps = recording.ticks.windows(2).map(|pair| (pair[1].time - pair[0].time).0).collect();
    Seconds(quantile(gaps, 0.5).unwrap_or(1.0).max(SHORTEST_INTERVAL))
}

/// The level and the players' speed. What the header leaves out is estimated, with a warning.
fn physics(recording: &Recording, warnings: &mut Vec<Problem>) -> (Arc<Level>, f32) {
    let header = &recording.header;
    let mut warn = |cause: String, hint: &str| {
        warnings.push(Problem::new(Path::new(&recording.name), cause).hint(hint))
    };
    let terrain = header.terrain.clone().unwrap_or_else(|| {
        let hint = "if there are walls, every detour counts as hesitation; if none, write \"terrain\": \"open\"";
        warn("the header has no `terrain`, so open ground is assumed".into(), hint);
        Terrain::Open
    });
    let mut level = Level::new(header.map, terrain, 1.0);
    let reach = header.reach.or((level.terrain != Terrain::Open).then_some(1.0));
    let (speeds, reaches) = if header.speed.and(reach).is_none() {
        observed(recording, &level)
    } else {
        Default::default()
    };
    // High, but not the highest: a teleport or a stray shot must not set the figure.
    let mut estimate = |key: &str, values: Vec<f64>| {
        let value = quantile(values, 0.95).unwrap_or(1.0) as f32;
        warn(
            format!("the header has no `{key}`, so {value:.2} is estimated from the play"),
            "give the game's true value",
        );
        value
    };
    let speed = header.speed.unwrap_or_else(|| estimate("speed", speeds));
    level.reach = reach.unwrap_or_else(|| estimate("reach", reaches));
    (Arc::new(level), speed)
}

/// The players' speeds whenever they moved, and their distances to whatever they acted on.
fn observed(recording: &Recording, level: &Level) -> (Vec<f64>, Vec<f64>) {
    let (mut speeds, mut reaches) = (Vec::new(), Vec::new());
    let mut playback = Playback::new(&recording.ticks);
    let mut last_seen = vec![None; recording.header.players.len()];
    for (index, tick) in recording.ticks.iter().enumerate() {
        let scene = playback.settle(index);
        for (player, last_seen) in recording.header.players.iter().zip(&mut last_seen) {
            let Some(view) = View::of(player.entity, level, scene) else { continue };
            let position = view.pose.position;
            if let Some((time, before)) =
                last_seen.replace((tick.time, position)).filter(|&(_, before)| before != position)
            {
                speeds.push(f64::from(position.distance(before)) / (tick.time - time).0);
            }
            let targets = tick
                .actions
                .iter()
                .filter(|action| action.actor == player.entity)
                .filter_map(|action| action.target);
            reaches.extend(targets.map(|target| f64::from(view.path_to(Value::Entity(target)))));
        }
    }
    (speeds, reaches)
}
