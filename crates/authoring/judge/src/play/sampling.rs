//! From a recording's ticks, at whatever rate, to beats.

use std::collections::BTreeMap;

use playalike_scene::recording::{Ending, Recording, Tick};
use playalike_scene::{Degrees, EntityId, Point, Pose, Seconds};

use super::{Alphabet, Beat, Effect, MOST_INPUTS, coarse, turn_between};
use crate::resampling::{mean, median};

/// People decide no faster.
const SHORTEST_BEAT: Seconds = Seconds(0.1);
/// A tick within this share of a beat from its edge is on the edge, but for a rounded time.
const SNAP: f64 = 0.02;

/// The usual time between these recordings' ticks, unless that is very short.
pub fn beat_length(recordings: &[&Recording]) -> Seconds {
    let spacing = |recording: &&Recording| {
        let usual = median(recording.gaps())?;
        // The mean undoes the rounding of times, which would make the beats drift off the ticks.
        mean(recording.gaps().filter(|step| (step / usual - 1.0).abs() < 0.1)).or(Some(usual))
    };
    Seconds(median(recordings.iter().filter_map(spacing)).unwrap_or(0.0).max(SHORTEST_BEAT.0))
}

/// Each of these players' beats. Their effects tell only of actions, until they are interpreted.
pub fn follow(recording: &Recording, players: &[EntityId], alphabet: &Alphabet) -> Vec<Vec<Beat>> {
    let mut followers: BTreeMap<EntityId, Follower> =
        players.iter().map(|&id| (id, Follower::default())).collect();
    let start = recording.ticks.first().map(|tick| tick.time).unwrap_or_default();
    let mut before = 0.0;
    for tick in &recording.ticks {
        let exact = (tick.time - start).0 / alphabet.beat.0;
        let now = if (exact - exact.round()).abs() < SNAP { exact.round() } else { exact };
        move_players(tick, &mut followers);
        followers.values_mut().for_each(|follower| follower.advance(before, now, alphabet));
        note_doings(tick, &mut followers, alphabet);
        before = now;
    }
    let finish = |id| {
        let mut follower = followers.remove(id).unwrap_or_default();
        follower.close_beat(alphabet);
        follower.beats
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

fn note_doings(tick: &Tick, followers: &mut BTreeMap<EntityId, Follower>, alphabet: &Alphabet) {
    for controls in &tick.controls {
        let Some(follower) = followers.get_mut(&controls.actor) else { continue };
        for (name, value) in controls.values.iter() {
            if let Some(index) = alphabet.inputs.iter().position(|input| input.name == name) {
                follower.held[index] = alphabet.inputs[index].encode(value);
            }
        }
    }
    for action in &tick.actions {
        let Some(follower) = followers.get_mut(&action.actor) else { continue };
        let verb = alphabet.verbs.iter().position(|&verb| verb == action.verb);
        let deed = match action.outcome {
            Some(Ending::Failed) => (Effect::Futile, None),
            _ => (Effect::Acted, verb.map(|verb| verb as u8)),
        };
        follower.deed = follower.deed.max(deed);
    }
}

#[derive(Default)]
struct Follower {
    /// None while the player is out of the scene.
    pose: Option<Pose>,
    last_pose: Option<Pose>,
    held: [f32; MOST_INPUTS],
    /// What the latest tick's actions add to the beat in which it lies.
    deed: (Effect, Option<u8>),
    open: OpenBeat,
    beats: Vec<Beat>,
}

/// Sums over the part of a beat that has passed.
#[derive(Default)]
struct OpenBeat {
    number: u32,
    /// The share of it in which the player was there.
    covered: f32,
    travel: Point,
    turn: f32,
    deed: (Effect, Option<u8>),
    inputs: [f32; MOST_INPUTS],
}

impl Follower {
    /// Spreads what happened between two ticks evenly over that time, which is given in beats.
    fn advance(&mut self, from: f64, to: f64, alphabet: &Alphabet) {
        if to <= from && self.last_pose.is_some() {
            return;
        }
        let poses = std::mem::replace(&mut self.last_pose, self.pose).zip(self.pose);
        let mut deed = std::mem::take(&mut self.deed);
        let Some((old, new)) = poses else { return };
        let step = new.position - old.position;
        for number in from as u32..to.ceil() as u32 {
            if number != self.open.number {
                self.close_beat(alphabet);
                self.open.number = number;
            }
            let edge = f64::from(number);
            let (start, end) = (from.max(edge), to.min(edge + 1.0));
            let (part, open) = (((end - start) / (to - from)) as f32, &mut self.open);
            open.covered += (end - start) as f32;
            open.travel = open.travel + step * part;
            open.turn += turn_between(old.facing, new.facing) * part;
            open.deed = open.deed.max(std::mem::take(&mut deed));
            for (index, input) in alphabet.inputs.iter().enumerate() {
                if input.is_axis {
                    open.inputs[index] += self.held[index] * (end - start) as f32;
                } else if start <= edge + 0.5 {
                    open.inputs[index] = self.held[index];
                }
            }
        }
    }

    fn close_beat(&mut self, alphabet: &Alphabet) {
        let OpenBeat { number, covered, travel, turn, deed: (effect, verb), inputs } =
            std::mem::take(&mut self.open);
        if covered > 0.5 {
            let here = Point::default();
            self.beats.push(Beat {
                number,
                effect,
                verb,
                speed: coarse(here.distance(travel) / (covered * alphabet.beat.0 as f32)),
                course: Degrees(coarse(here.direction(travel).0)),
                veer: Degrees::default(),
                turn: Degrees(turn.abs().round()),
                inputs: inputs.map(coarse),
            });
        }
    }
}
