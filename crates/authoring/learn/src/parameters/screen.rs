//! Tells the args that players choose from those that the game wrote down about the action.

use std::collections::BTreeSet;

use playalike_privacy::is_of_game;
use playalike_scene::Value;
use playalike_tree::choice::{Family, Feature};
use playalike_tree::parameters::Parameter;

use super::examples::Example;
use crate::actions::{agree, value_of};
use crate::statistics::grouped;

/// So few different numbers name things, as slots do. Up to the second count they still do if
/// they lie far apart, as ids do.
const MOST_LABELS: [usize; 2] = [6, 32];
/// Fewer values than this show no pattern.
const FEWEST_VALUES: usize = 4;
/// Not all, since others hit the same target meanwhile, and a last blow takes only what is left.
const MOSTLY: f64 = 0.7;
/// Two players may each have a favorite.
const FEWEST_PLAYERS: usize = 3;

/// Why an arg is taken for something that players do not choose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoChoice {
    Overlooked,
    ChangeOf(Feature),
    CopyOf(Feature),
    Counter,
    Identifier,
    Personal,
    Noise,
    TooMany,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Nature {
    /// Each number stands for itself, as a word does.
    Labels,
    Amounts,
}

pub fn nature(parameter: Parameter, examples: &[&Example]) -> Result<Nature, NoChoice> {
    let given = examples.iter().map(|&example| (value_of(&example.action, parameter), example));
    let given =
        Vec::from_iter(given.filter(|(it, _)| !matches!(it, Value::Nothing | Value::Point(_))));
    let numbers = Vec::from_iter(given.iter().filter_map(|&(value, example)| match value {
        Value::Number(number) => Some((number, example)),
        _ => None,
    }));
    if given.len() < FEWEST_VALUES {
        return Ok(Nature::Labels);
    }
    let uses = grouped(given.iter().map(|(value, example)| (value.to_string(), *example)));
    let is_anchor = |(value, example): &(Value, &Example)| {
        example.anchors.iter().any(|anchor| anchor.2.is_some() && anchor.2 == value.entity())
    };
    let unique = given.iter().filter(|it| !is_anchor(it) && uses[&it.0.to_string()].len() == 1);
    let hardly_repeats = 2 * unique.count() > given.len();
    if 2 * numbers.len() > given.len() {
        return of_numbers(&numbers, if hardly_repeats { usize::MAX } else { uses.len() });
    }
    let players = |some: &[&Example]| BTreeSet::from_iter(some.iter().map(|it| it.player)).len();
    let is_personal = players(&Vec::from_iter(given.iter().map(|it| it.1))) >= FEWEST_PLAYERS
        && uses.values().all(|some| players(some) == 1)
        && !given.iter().any(is_anchor)
        && !matches!(parameter, Parameter::Arg(name) if is_of_game(name.as_str()));
    match (hardly_repeats, is_personal) {
        (true, _) => Err(NoChoice::Identifier),
        (_, true) => Err(NoChoice::Personal),
        _ => Ok(Nature::Labels),
    }
}

fn of_numbers(numbers: &[(f64, &Example)], different: usize) -> Result<Nature, NoChoice> {
    let change = |family| {
        equal_to(numbers, |example| {
            let own = example.changes.iter().filter(|(feature, _)| feature.family == family);
            own.map(|&(feature, change)| (feature, change.abs())).collect()
        })
    };
    // What passes between the two, as in a trade, is an amount that was chosen.
    let (of_target, of_actor) = (change(Family::Target), change(Family::Own));
    if let (Some(feature), None) = (of_target, of_actor) {
        return Err(NoChoice::ChangeOf(feature));
    }
    let [least, most] =
        [f64::min, f64::max].map(|pick| numbers.iter().map(|it| it.0).fold(f64::NAN, pick));
    let is_whole = numbers.iter().all(|(number, _)| number.fract() == 0.0);
    if different <= MOST_LABELS[0] {
        return Ok(Nature::Labels);
    }
    let pairs = numbers.array_windows().filter(|[one, next]| next.1.follows && one.0 != next.0);
    let rises = Vec::from_iter(pairs.map(|[one, next]| next.0 > one.0));
    let falls = rises.iter().filter(|rises| !**rises).count();
    if rises.len() + 1 >= FEWEST_VALUES && 20 * falls <= rises.len() {
        return Err(NoChoice::Counter);
    }
    let state = |example: &Example| {
        example.features.iter().map(|&(feature, it)| (feature, it.abs().into())).collect()
    };
    if let Some(feature) = equal_to(numbers, state) {
        return Err(NoChoice::CopyOf(feature));
    }
    if let (None, Some(feature)) = (of_target, of_actor) {
        return Err(NoChoice::ChangeOf(feature));
    }
    let are_ids = is_whole
        && different <= MOST_LABELS[1]
        && most - least > 3.0 * different as f64
        && numbers.len() >= FEWEST_VALUES * different;
    Ok(if are_ids { Nature::Labels } else { Nature::Amounts })
}

/// The reading that is mostly as large as the number. Zeros agree with too much to count.
fn equal_to(
    numbers: &[(f64, &Example)],
    readings: impl Fn(&Example) -> Vec<(Feature, f64)>,
) -> Option<Feature> {
    let compared =
        numbers.iter().filter(|(number, _)| *number != 0.0).flat_map(|(number, example)| {
            let agrees = |amount| agree(Value::Number(amount), Value::Number(number.abs()), 0.0);
            readings(example).into_iter().map(move |(feature, amount)| (feature, agrees(amount)))
        });
    let is_mostly = |(_, all): &(Feature, Vec<bool>)| {
        let agreeing = all.iter().filter(|agrees| **agrees).count();
        agreeing >= FEWEST_VALUES && agreeing as f64 >= MOSTLY * all.len() as f64
    };
    grouped(compared).into_iter().find(is_mostly).map(|(feature, _)| feature)
}
