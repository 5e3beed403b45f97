//! What only the data can tell of a game's habits of logging, and putting the logs into ours.

use std::collections::{BTreeMap, BTreeSet};

use playalike_scene::{EntityId, Point, Problem, Symbol, Value};

use super::ids::Ids;
use super::log::{Log, Sample};
use super::names::letters;
use super::table::Table;
use super::timeline::{MISSED_SAMPLES, usual_gap};
use crate::mapping::{Angles, Field, Mapping, Up};

/// Rows that tell where something is, or is going, and of nothing that it does.
const MOVING_VERBS: &str = "move moveto walk run goto idle stop look turn spawn despawn position pos state sample snapshot update tick heartbeat";
const PLAYER_KINDS: &str = "hero human user avatar pc";

type Logs = BTreeMap<String, Log>;

fn samples(logs: &Logs) -> impl Iterator<Item = &Sample> {
    logs.values().flat_map(|log| log.tracks.values().flatten())
}

impl Up {
    /// A point with x and y on the ground.
    pub(super) fn grounded(self, Point { x, y, z }: Point) -> Point {
        if self == Self::Y { Point { x, y: z, z: y } } else { Point { x, y, z } }
    }
}

impl Angles {
    fn facing(self, angle: f32) -> f32 {
        match self {
            Self::Degrees => angle,
            Self::Radians => angle.to_degrees(),
            // Zero looks along z, and it turns towards x.
            Self::Unity => 90.0 - angle,
            // Zero looks against z, and it turns away from x.
            Self::Godot => -90.0 - angle.to_degrees(),
        }
    }
}

/// Fills in the mapping, and leaves the logs with our axes and angles, and with a kind for every entity.
pub fn settle(
    logs: &mut Logs,
    states: &Table,
    ids: &Ids,
    mapping: &mut Mapping,
    warnings: &mut Vec<Problem>,
) -> Result<(), Problem> {
    let up = mapping.up.map_or_else(|| guess_up(logs, states), Ok)?;
    mapping.up = Some(up);
    if samples(logs).any(|sample| sample.facing.is_some()) {
        mapping.angles.get_or_insert_with(|| guess_angles(logs, states, up));
    }
    mapping.vanish.get_or_insert_with(|| {
        !states.has(Field::Removed) && (repeats_itself(logs) || never_pauses(logs))
    });
    let spellings = spellings(logs);
    let skipped = mapping.skip_verbs.get_or_insert_with(|| moving_verbs(logs));
    let skipped: BTreeSet<String> = skipped.iter().map(|verb| verb.to_ascii_lowercase()).collect();
    for log in logs.values_mut() {
        log.actions
            .retain(|(_, action)| !skipped.contains(&action.verb.as_str().to_ascii_lowercase()));
        let actors: BTreeSet<EntityId> = log.actors().collect();
        for (_, action) in &mut log.actions {
            (action.verb, action.point) =
                (spellings[&(true, action.verb)], action.point.map(|point| up.grounded(point)));
        }
        for (id, track) in &mut log.tracks {
            for sample in track.iter_mut() {
                sample.kind = sample.kind.map(|kind| spellings[&(false, kind)]);
                sample.position = sample.position.map(|point| up.grounded(point));
                sample.facing =
                    sample.facing.zip(mapping.angles).map(|(angle, angles)| angles.facing(angle));
                for (_, value) in &mut sample.values {
                    *value = value.point().map_or(*value, |point| Value::Point(up.grounded(point)));
                }
            }
            let kind = track.iter().find_map(|sample| sample.kind);
            track[0].kind =
                Some(kind.unwrap_or_else(|| kind_by_id(ids.text(*id), actors.contains(id))));
        }
    }
    mapping.actions_first.get_or_insert_with(|| shows_effects_at_once(logs));
    if logs.values().any(|log| log.seats.is_empty()) && mapping.player_kinds.is_none() {
        let kinds = mapping.player_kinds.insert(acting_kinds(logs));
        if kinds.len() > 1 {
            let cause = format!("all kinds that act are taken for players: {}", kinds.join(", "));
            let hint = format!(
                "if some are the game's own, name the others, as in --set player_kinds={}",
                kinds[0]
            );
            warnings.push(Problem::new(&states.sheet.file, cause).hint(hint));
        }
    }
    Ok(())
}

impl Log {
    pub(super) fn actors(&self) -> impl Iterator<Item = EntityId> {
        self.actions
            .iter()
            .map(|(_, action)| action.actor)
            .chain(self.controls.iter().map(|control| control.1))
    }

    pub(super) fn kind(&self, id: EntityId) -> Option<Symbol> {
        self.tracks.get(&id)?.first()?.kind
    }
}

/// Entities go much further along the ground than up and down.
fn guess_up(logs: &Logs, states: &Table) -> Result<Up, Problem> {
    const CLEAR_LEAD: f64 = 2.0;
    if states.has(Field::X) && states.has(Field::Y) != states.has(Field::Z) {
        return Ok(if states.has(Field::Y) { Up::Z } else { Up::Y });
    }
    let (mut along_y, mut along_z) = (0.0, 0.0);
    for track in logs.values().flat_map(|log| log.tracks.values()) {
        let points = || track.iter().filter_map(|sample| sample.position);
        let extent = |axis: fn(Point) -> f32| {
            f64::from(points().map(axis).fold(f32::MIN, f32::max))
                - f64::from(points().map(axis).fold(f32::MAX, f32::min))
        };
        along_y += extent(|point| point.y).max(0.0);
        along_z += extent(|point| point.z).max(0.0);
    }
    if along_y >= CLEAR_LEAD * along_z {
        Ok(Up::Z)
    } else if along_z >= CLEAR_LEAD * along_y {
        Ok(Up::Y)
    } else {
        let problem = states.sheet.fault(
            &states.sheet.header,
            "entities go about as far along y as along z, so either could point up",
        );
        Err(problem.hint("pass --set up=y, as for Unity and Godot, or --set up=z, as for Unreal"))
    }
}

fn guess_angles(logs: &Logs, states: &Table, up: Up) -> Angles {
    let (heading, angles) = (letters(states.heading(Field::Facing)), || {
        samples(logs).filter_map(|sample| sample.facing)
    });
    let look_small =
        angles().all(|angle| angle.abs() <= 6.3) && angles().any(|angle| angle.fract() != 0.0);
    match (up, heading.contains("rad") || look_small && !heading.contains("deg")) {
        (Up::Z, false) => Angles::Degrees,
        (Up::Z, true) => Angles::Radians,
        (Up::Y, false) => Angles::Unity,
        (Up::Y, true) => Angles::Godot,
    }
}

/// A log that tells even of what has not changed would tell of all that is still there.
fn repeats_itself(logs: &Logs) -> bool {
    let pairs =
        || logs.values().flat_map(|log| log.tracks.values()).flat_map(|track| track.windows(2));
    let repeats = pairs().filter(|pair| {
        pair[0].time < pair[1].time
            && pair[0].position == pair[1].position
            && pair[0].values == pair[1].values
    });
    100 * repeats.count() > pairs().count()
}

/// So would one in which nothing ever goes unlogged for a while, and then comes again.
fn never_pauses(logs: &Logs) -> bool {
    const FEWEST_SAMPLES: usize = 5;
    let is_steady = |track: &Vec<Sample>| {
        let gap = usual_gap(track.iter().map(|sample| sample.time)).unwrap_or(0.0);
        track.windows(2).all(|pair| pair[1].time - pair[0].time <= MISSED_SAMPLES * gap)
    };
    let tracks = || {
        logs.values()
            .flat_map(|log| log.tracks.values())
            .filter(|track| track.len() >= FEWEST_SAMPLES)
    };
    10 * tracks().filter(|track| is_steady(track)).count() > 9 * tracks().count()
}

/// Whether a target's attributes more often change at the very time of an action than in the row after.
fn shows_effects_at_once(logs: &Logs) -> bool {
    let (mut at_once, mut after) = (0, 0);
    for (log, (time, action)) in
        logs.values().flat_map(|log| log.actions.iter().map(move |action| (log, action)))
    {
        let Some(track) = log.tracks.get(&action.target.unwrap_or(action.actor)) else { continue };
        let changes = |index: usize| {
            let pair = track.get(index.wrapping_sub(1)).zip(track.get(index));
            pair.is_some_and(|(old, new)| {
                old.values != new.values || new.is_removed || old.kind != new.kind
            })
        };
        let next = track.partition_point(|sample| sample.time <= *time);
        at_once += usize::from(next > 0 && track[next - 1].time == *time && changes(next - 1));
        after += usize::from(changes(next));
    }
    let actions: usize = logs.values().map(|log| log.actions.len()).sum();
    at_once > 2 * after && 4 * at_once > actions
}

fn moving_verbs(logs: &Logs) -> Vec<String> {
    let mut is_aimless = BTreeMap::new();
    for (_, action) in logs.values().flat_map(|log| &log.actions) {
        *is_aimless.entry(action.verb).or_insert(true) &= action.target.is_none();
    }
    is_aimless.retain(|verb, is_aimless| {
        *is_aimless && MOVING_VERBS.split(' ').any(|known| known == letters(verb.as_str()))
    });
    is_aimless.into_keys().map(|verb| verb.to_string()).collect()
}

/// For each verb, marked true, and each kind: the commonest of its spellings that differ in case alone.
fn spellings(logs: &Logs) -> rustc_hash::FxHashMap<(bool, Symbol), Symbol> {
    let verbs = logs.values().flat_map(|log| &log.actions).map(|(_, action)| (true, action.verb));
    let mut counts = rustc_hash::FxHashMap::default();
    verbs
        .chain(samples(logs).filter_map(|sample| Some((false, sample.kind?))))
        .for_each(|word| *counts.entry(word).or_insert(0usize) += 1);
    let folded = |&(is_verb, word): &(bool, Symbol)| (is_verb, word.as_str().to_lowercase());
    let mut commonest = BTreeMap::new();
    for (word, &count) in &counts {
        let best = commonest.entry(folded(word)).or_insert((count, word.1));
        *best = (count, word.1).max(*best);
    }
    counts.keys().map(|word| (*word, commonest[&folded(word)].1)).collect()
}

/// `wolf_12` is a wolf.
fn kind_by_id(id: &str, acts: bool) -> Symbol {
    let word = id
        .split(|letter: char| letter.is_ascii_digit() || letter == '(')
        .next()
        .unwrap_or_default();
    match word.trim_end_matches(|letter: char| !letter.is_alphabetic()) {
        word if word.len() > 2 => Symbol::new(&word.to_lowercase()),
        _ => Symbol::new(if acts { "player" } else { "thing" }),
    }
}

/// Those that sound like players or, if none does, all that act.
fn acting_kinds(logs: &Logs) -> Vec<String> {
    let kinds: BTreeSet<Symbol> =
        logs.values().flat_map(|log| log.actors().filter_map(|actor| log.kind(actor))).collect();
    let sounds_human = |kind: &Symbol| {
        let name = letters(kind.as_str());
        name.contains("player") && !name.contains("nonplayer")
            || PLAYER_KINDS.split(' ').any(|known| known == name)
    };
    let has_human = kinds.iter().any(sounds_human);
    kinds.iter().filter(|kind| !has_human || sounds_human(kind)).map(Symbol::to_string).collect()
}
