//! From a recording's ticks, at whatever rate, to time steps.

use std::collections::BTreeMap;

use playalike_scene::recording::{Ending, Recording, Tick};
use playalike_scene::{Degrees, EntityId, Point, Pose, Seconds};

use super::{Effect, InputSchema, MOST_INPUTS, TimeStep, coarse, turn_between};
use crate::resampling::{mean, median};

/// People decide no faster.
const SHORTEST_TIME_STEP: Seconds = Seconds(0.1);
/// A tick within this share of a time step from its edge is on the edge, but for a rounded time.
const SNAP: f64 = 0.02;

/// The usual time between these recordings' ticks, unless that is very short.
pub fn step_length(recordings: &[&Recording]) -> Seconds {
    let spacing = |recording: &&Recording| {
        let usual = median(recording.gaps())?;
        // The mean undoes the rounding of times, which would make the time steps drift off the ticks.
        mean(recording.gaps().filter(|stride| (stride / usual - 1.0).abs() < 0.1)).or(Some(usual))
    };
    Seconds(median(recordings.iter().filter_map(spacing)).unwrap_or(0.0).max(SHORTEST_TIME_STEP.0))
}

/// Each of these players' time steps. Their effects tell only of actions, until they are interpreted.
pub fn follow(
    recording: &Recording,
    players: &[EntityId],
    schema: &InputSchema,
) -> Vec<Vec<TimeStep>> {
    let mut followers: BTreeMap<EntityId, Follower> =
        players.iter().map(|&id| (id, Follower::default())).collect();
    let start = recording.ticks.first().map(|tick| tick.time).unwrap_or_default();
    let mut before = 0.0;
    for tick in &recording.ticks {
        let exact = (tick.time - start).0 / schema.interval.0;
        let now = if (exact - exact.round()).abs() < SNAP { exact.round() } else { exact };
        move_players(tick, &mut followers);
        followers.values_mut().for_each(|follower| follower.advance(before, now, schema));
        note_controls_and_actions(tick, &mut followers, schema);
        before = now;
    }
    let finish = |id| {
        let mut follower = followers.remove(id).unwrap_or_default();
        follower.close_step(schema);
        follower.steps
    };
    players.iter().map(finish).collect()
}

fn move_players(tick: &Tick, followers: &mut BTreeMap<EntityId, Follower>) {
    for id in &tick.remove {
        if let Some(follower) = followers.get_mut(id) {
            (follower.pose, follower.last_pose) = (None, None);
        }
    }
    for change in &tick.set {
        if let Some(follower) = followers.get_mut(&change.id) {
            let pose = follower.pose.get_or_insert_default();
            pose.position = change.position.unwrap_or(pose.position);
            pose.facing = change.facing.unwrap_or(pose.facing);
        }
    }
}

fn note_controls_and_actions(
    tick: &Tick,
    followers: &mut BTreeMap<EntityId, Follower>,
    schema: &InputSchema,
) {
    for controls in &tick.controls {
        let Some(follower) = followers.get_mut(&controls.actor) else { continue };
        for (name, value) in controls.values.iter() {
            if let Some(index) = schema.inputs.iter().position(|input| input.name == name) {
                let (input, held) = (&schema.inputs[index], &mut follower.held[index]);
                let before = std::mem::replace(held, input.encode(value));
                if input.is_key() && *held != 0.0 && *held != before {
                    follower.unseen[index] = *held;
                }
            }
        }
    }
    for action in &tick.actions {
        let Some(follower) = followers.get_mut(&action.actor) else { continue };
        let verb = schema.verbs.iter().position(|&verb| verb == action.verb);
        let acted = match action.outcome {
            Some(Ending::Failed) => (Effect::Futile, None),
            _ => (Effect::Acted, verb.map(|verb| verb as u8)),
        };
        follower.acted = follower.acted.max(acted);
    }
}

#[derive(Default)]
struct Follower {
    /// None while the player is out of the scene.
    pose: Option<Pose>,
    last_pose: Option<Pose>,
    held: [f32; MOST_INPUTS],
    /// A key's press that no time step has shown yet. It may be over before the next looks.
    unseen: [f32; MOST_INPUTS],
    /// What the latest tick's actions add to the time step in which it lies.
    acted: (Effect, Option<u8>),
    open: OpenStep,
    steps: Vec<TimeStep>,
}

/// Sums over the part of a time step that has passed.
#[derive(Default)]
struct OpenStep {
    number: u32,
    /// The share of it in which the player was there.
    covered: f32,
    travel: Point,
    turn: f32,
    acted: (Effect, Option<u8>),
    inputs: [f32; MOST_INPUTS],
}

impl Follower {
    /// Spreads what happened between two ticks evenly over that time, which is given in time steps.
    fn advance(&mut self, from: f64, to: f64, schema: &InputSchema) {
        if to <= from && self.last_pose.is_some() {
            return;
        }
        let poses = std::mem::replace(&mut self.last_pose, self.pose).zip(self.pose);
        let mut acted = std::mem::take(&mut self.acted);
        let Some((old, new)) = poses else { return };
        let stride = new.position - old.position;
        for number in from as u32..to.ceil() as u32 {
            if number != self.open.number {
                self.close_step(schema);
                self.open.number = number;
            }
            let edge = f64::from(number);
            let (start, end) = (from.max(edge), to.min(edge + 1.0));
            let (part, open) = (((end - start) / (to - from)) as f32, &mut self.open);
            open.covered += (end - start) as f32;
            open.travel = open.travel + stride * part;
            open.turn += turn_between(old.facing, new.facing) * part;
            open.acted = open.acted.max(std::mem::take(&mut acted));
            for (index, input) in schema.inputs.iter().enumerate() {
                if input.is_axis {
                    open.inputs[index] += self.held[index] * (end - start) as f32;
                } else if start <= edge + 0.5 {
                    let is_seen_now = end > edge + 0.5;
                    let tap =
                        if is_seen_now { std::mem::take(&mut self.unseen[index]) } else { 0.0 };
                    open.inputs[index] =
                        if self.held[index] == 0.0 { tap } else { self.held[index] };
                }
            }
        }
    }

    fn close_step(&mut self, schema: &InputSchema) {
        let OpenStep { number, covered, travel, turn, acted: (effect, verb), inputs } =
            std::mem::take(&mut self.open);
        if covered > 0.5 {
            let here = Point::default();
            self.steps.push(TimeStep {
                number,
                effect,
                verb,
                speed: coarse(here.distance(travel) / (covered * schema.interval.0 as f32)),
                course: Degrees(coarse(here.direction(travel).0)),
                veer: Degrees::default(),
                turn: Degrees(turn.abs().round()),
                inputs: inputs.map(coarse),
            });
        }
    }
}
