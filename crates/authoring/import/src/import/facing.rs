//! What a table's angles mean. Entities mostly look at what they act on, and where they go.

use std::collections::BTreeSet;

use playalike_scene::Problem;

use super::findings::Findings;
use super::log::Log;
use super::names::letters;
use super::store::Sample;
use super::table::Table;
use crate::angles::{Angles, Axes, Reading, Rotation, UNITS, Unit, Up};
use crate::mapping::{Check, Mapping};

/// The mean cosine between facing and evidence that confirms an engine's way, and any other way.
const AGREEMENT: (f32, f32) = (0.4, 0.7);
/// By this much another way must beat an engine's.
const LEAD: f32 = 0.1;
/// With this agreement, a way overrules the user's.
const BEYOND_DOUBT: f32 = 0.9;
const FEWEST_AIMS: usize = 8;
const MOST_OBSERVATIONS: usize = 2000;
/// With directions in fewer of twelve sectors, a way cannot be told from its mirror image.
const FEWEST_SECTORS: usize = 3;

/// A rotation as it was logged, and the direction that it most likely means.
type FacingSample = (Rotation, f32);

#[derive(Clone, Copy)]
pub struct Way {
    reading: Reading,
    angles: Angles,
    up: Up,
    /// Whether the user named it, or it is how an engine with this `up` logs.
    is_usual: bool,
}

/// None if the rotations are no facings.
pub fn settle(
    logs: &[Log],
    table: &Table,
    mapping: &mut Mapping,
    findings: &mut Findings,
) -> Result<Option<Way>, Problem> {
    let rotations = || logs.iter().flat_map(Log::samples).filter_map(|sample| sample.facing);
    let up = table.up;
    let ways = ways(rotations(), table, mapping.facing_from, mapping.angles);
    let Some(&first) = ways.first() else { return Ok(None) };
    // A coin may spin in a game whose players never turn.
    let of_players =
        logs.iter().flat_map(|log| log.players.iter().flat_map(|id| log.tracks[id].iter()));
    let is_blank =
        of_players.filter_map(|sample| sample.facing).all(|it| it.angle(first.reading, up) == 0.0);
    let evidence =
        [(aims(logs), "the targets of actions"), (motions(logs), "the way that entities go")];
    let confirmed = evidence.iter().find_map(|(observations, source)| {
        let (way, agreement) = best(&ways, observations)?;
        Some((way, format!("facing then agrees with {source} (mean cosine {agreement:.2})")))
    });
    let (way, reason) = match confirmed {
        Some(found) if !is_blank => found,
        _ if is_blank => {
            (first, "the players' angle is always zero, so nothing could check it".into())
        }
        _ if mapping.angles.is_some() => {
            let others = self::ways(rotations(), table, None, None);
            let best_of_all =
                evidence.iter().find_map(|(observations, _)| best(&others, observations));
            let better = best_of_all.filter(|it| it.1 > BEYOND_DOUBT);
            if let Some((way, _)) = better.filter(|_| !mapping.trusts(Check::Facing)) {
                let cause = format!(
                    "with these `angles`, `{}` does not agree with where entities go, and with others it does",
                    table.rotation_heading()
                );
                let angles = String::from(way.angles);
                let hint = format!("pass --set angles=\"{angles}\", or else --set trust=facing");
                return Err(table.fault(cause).hint(hint));
            }
            (first, "by the size of the numbers".into())
        }
        _ => {
            let cause = format!(
                "no reading of `{}` agrees with where entities go or what they act on, so its axes and unit are unknown",
                table.rotation_heading()
            );
            return Err(table.fault(cause).hint(
                "pass --set angles=unity, godot, degrees (as for Unreal) or radians, or angles=none if it is no facing",
            ));
        }
    };
    if rotations().any(|rotation| rotation.count > 1) {
        findings.settle("facing_from", &mut mapping.facing_from, || {
            Ok((way.reading, reason.clone()))
        })?;
    }
    mapping.angles.take_if(|given| given.leaves_open(way.angles));
    findings.settle("angles", &mut mapping.angles, || Ok((way.angles, reason)))?;
    Ok(Some(way))
}

impl Way {
    /// As an angle of ours.
    pub fn facing(self, rotation: Rotation) -> Option<f32> {
        self.angles.facing(rotation.angle(self.reading, self.up))
    }
}

/// The likeliest reading of a box's rotation.
pub fn usual_way(
    rotations: impl Iterator<Item = Rotation> + Clone,
    table: &Table,
    given: Option<Angles>,
) -> Option<(Reading, Angles)> {
    let ways = ways(rotations, table, None, given);
    ways.iter().find(|way| way.reading != Reading::Vector).map(|way| (way.reading, way.angles))
}

/// All that the numbers and the user's settings allow, the likeliest first.
fn ways(
    rotations: impl Iterator<Item = Rotation> + Clone,
    table: &Table,
    given_reading: Option<Reading>,
    given: Option<Angles>,
) -> Vec<Way> {
    let (up, heading) = (table.up, letters(table.rotation_heading()));
    let widest = rotations.clone().max_by_key(|rotation| rotation.count);
    let Some(widest) = widest.filter(|_| given != Some(Angles::None)) else { return Vec::new() };
    let angles = |reading| rotations.clone().map(move |rotation| rotation.angle(reading, up));
    let is_unit_length = |rotation: Rotation| {
        let length: f32 = rotation.numbers.iter().map(|number| number * number).sum();
        length == 0.0 || (length - 1.0).abs() < 0.05
    };
    let mut readings = given_reading.map_or(widest.readings(up).to_vec(), |reading| vec![reading]);
    // A number that is always zero is a pitch or a roll.
    readings.sort_by_cached_key(|&reading| match reading {
        Reading::Vector => (!rotations.clone().all(is_unit_length), false),
        _ => (angles(reading).all(|angle| angle == 0.0), true),
    });
    let mut ways = Vec::new();
    for (rank, &reading) in readings.iter().enumerate() {
        if reading == Reading::Vector {
            ways.push(Way { reading, angles: Angles::DEGREES, up, is_usual: rank == 0 });
            continue;
        }
        let is_derived = matches!(reading, Reading::Quaternion | Reading::QuaternionWxyz);
        let look_small = angles(reading).all(|angle| angle.abs() <= 6.3)
            && angles(reading).any(|angle| angle.fract() != 0.0);
        let is_radians = heading.contains("rad") || look_small && !heading.contains("deg");
        let likely = if is_radians && !is_derived { Unit::Radians } else { Unit::Degrees };
        let others =
            UNITS.iter().map(|&(unit, ..)| unit).filter(|&unit| unit != likely && !is_derived);
        let units = Vec::from_iter([likely].into_iter().chain(others));
        let mut add = |unit, axes, is_usual: bool| {
            let angles = Angles::Exact(unit, axes, up);
            ways.push(Way { reading, angles, up, is_usual: is_usual && rank == 0 })
        };
        match given {
            Some(Angles::Exact(unit, axes, _)) => {
                add(if is_derived { likely } else { unit }, axes, true)
            }
            Some(Angles::Engine(axes)) => {
                units.iter().for_each(|&unit| add(unit, axes, unit == likely))
            }
            _ => {
                let engines = Axes::of_engines(up);
                engines.iter().for_each(|&axes| add(likely, axes, true));
                units.iter().for_each(|&unit| Axes::all().for_each(|axes| add(unit, axes, false)));
            }
        }
    }
    ways
}

/// The way that the observations confirm, with its agreement.
fn best(ways: &[Way], observations: &[FacingSample]) -> Option<(Way, f32)> {
    let observations = Vec::from_iter(
        observations.iter().step_by(observations.len().div_ceil(MOST_OBSERVATIONS).max(1)),
    );
    let sector = |observed: &&FacingSample| ((observed.1 / 30.0).round() as i32).rem_euclid(12);
    let is_varied = BTreeSet::from_iter(observations.iter().map(sector)).len() >= FEWEST_SECTORS;
    let scored = ways.iter().filter(|way| way.is_usual || is_varied).map(|&way| {
        let cosine = |&&(rotation, direction): &&FacingSample| {
            way.facing(rotation).map_or(0.0, |facing| libm::cosf((facing - direction).to_radians()))
        };
        (way, observations.iter().map(cosine).sum::<f32>() / observations.len() as f32)
    });
    let enough = |&(way, agreement): &(Way, f32)| {
        agreement >= if way.is_usual { AGREEMENT.0 } else { AGREEMENT.1 }
    };
    let merit = |&(way, agreement): &(Way, f32)| agreement + if way.is_usual { LEAD } else { 0.0 };
    scored
        .filter(enough)
        .reduce(|best, next| if merit(&next) > merit(&best) + 1e-3 { next } else { best })
}

/// If any entity turns, those that never do are left out: a sprite or a prop has no facing.
fn of_turners(observations: Vec<(bool, FacingSample)>) -> Vec<FacingSample> {
    let any_turns = observations.iter().any(|&(turns, _)| turns);
    let alike = observations.into_iter().filter(|&(turns, _)| turns == any_turns);
    alike.map(|(_, observed)| observed).collect()
}

fn turns(track: &[Sample]) -> bool {
    let mut facings = track.iter().filter_map(|sample| sample.facing);
    facings.next().is_some_and(|first| facings.any(|facing| facing != first))
}

fn motions(logs: &[Log]) -> Vec<FacingSample> {
    let mut observations = Vec::new();
    for track in logs.iter().flat_map(|log| log.tracks.values()) {
        let turns = turns(track);
        observations.extend(track.windows(2).filter_map(|pair| {
            let (from, to) = pair[0].position.zip(pair[1].position)?;
            let has_moved = (from.x, from.y) != (to.x, to.y);
            Some((turns, (pair[1].facing?, from.direction(to).0))).filter(|_| has_moved)
        }));
    }
    of_turners(observations)
}

fn aims(logs: &[Log]) -> Vec<FacingSample> {
    let mut observations = Vec::new();
    for log in logs {
        let turners =
            BTreeSet::from_iter(log.tracks.iter().filter(|it| turns(it.1)).map(|it| it.0));
        observations.extend(log.actions.iter().filter_map(|(time, action)| {
            let actor = log.placed_sample(action.actor, *time)?;
            let (from, to) = (actor.position?, log.placed_sample(action.target?, *time)?.position?);
            let observed = (actor.facing?, from.direction(to).0);
            Some((turners.contains(&action.actor), observed)).filter(|_| from != to)
        }));
    }
    Some(of_turners(observations))
        .filter(|observations| observations.len() >= FEWEST_AIMS)
        .unwrap_or_default()
}
