//! The few choices that stand for all the values of a parameter.

use std::cmp::Reverse;

use playalike_scene::Value;
use playalike_tree::parameters::{Choice, Parameter};

use super::examples::Example;
use super::screen::Nature;
use super::spots;
use crate::actions::value_of;
use crate::statistics::grouped;

/// With the other choices, an index must fit in a byte.
const MOST_LABELS: usize = 200;
const MOST_ANCHORS: usize = 8;
const RANGES: usize = 12;

/// A value that was given only once is none of them: it may be free text, or a slip.
pub fn choices(parameter: Parameter, examples: &[&Example], nature: Nature) -> Vec<Choice> {
    let (mut labels, mut amounts, mut entities, mut points) = (vec![], vec![], vec![], vec![]);
    for &example in examples {
        match value_of(&example.action, parameter) {
            Value::Number(number) if nature == Nature::Amounts => amounts.push(number),
            Value::Entity(entity) => entities.push((entity, example)),
            Value::Point(point) => points.push((point, example)),
            value => labels.push((value.to_string(), value)),
        }
    }
    let mut labels = Vec::from_iter(grouped(labels).into_values());
    labels.retain(|uses| uses.len() > 1 || uses[0] == Value::Nothing);
    labels.sort_by_key(|uses| Reverse(uses.len()));
    let label = |uses: Vec<Value>| Choice { value: uses[0], ..Choice::default() };
    let mut choices = Vec::from_iter(labels.into_iter().take(MOST_LABELS).map(label));
    choices.extend(ranges(amounts));
    for _ in 0..MOST_ANCHORS {
        let named = entities.iter().flat_map(|&(entity, example)| {
            example.anchors.iter().filter(move |it| it.2 == Some(entity)).map(|it| (it.0, ()))
        });
        let commonest = grouped(named).into_iter().min_by_key(|(_, uses)| Reverse(uses.len()));
        let Some((anchor, _)) = commonest.filter(|(_, uses)| uses.len() > 1) else { break };
        entities.retain(|&(entity, example)| !example.is_anchor(anchor, entity));
        choices.push(Choice { origin: Some(anchor), ..Choice::default() });
    }
    choices.extend(spots::spots(&points));
    choices
}

/// Each holds about as many of the numbers, and none spans a wide gap between them.
fn ranges(mut numbers: Vec<f64>) -> Vec<Choice> {
    numbers.sort_by(f64::total_cmp);
    let (size, mut rest, mut ranges) = (numbers.len().div_ceil(RANGES), &numbers[..], Vec::new());
    let span = numbers.last().zip(numbers.first()).map_or(0.0, |(most, least)| most - least);
    while let Some(&least) = rest.first() {
        let share = &rest[..size.min(rest.len())];
        let gap = share.array_windows().find(|[one, next]| next - one > span / RANGES as f64);
        let most = gap.map_or(share[share.len() - 1], |[before, _]| *before);
        rest = &rest[rest.partition_point(|&number| number <= most)..];
        ranges.push(Choice { value: Value::Number(least), up_to: Some(most), ..Choice::default() });
    }
    ranges
}

/// Whether it only stands for the points that follow no pattern.
pub fn is_stray(choice: &Choice) -> bool {
    choice.scatter.is_some() && choice.radius.is_none()
}

/// The one that the player made, if any.
pub fn choice_of(choices: &[Choice], parameter: Parameter, example: &Example) -> Option<usize> {
    let value = value_of(&example.action, parameter);
    let misfit = |choice: &Choice| match (value, choice.origin, choice.value, choice.up_to) {
        (Value::Point(point), Some(_), ..) => spots::misfit(choice, point, example),
        (Value::Entity(entity), Some(anchor), Value::Nothing, _) => {
            example.is_anchor(anchor, entity).then_some(0.0)
        }
        (Value::Number(number), _, Value::Number(least), Some(most)) => {
            // A number of another player's may fall between two ranges, or just outside all.
            let outside = (least - number).max(number - most).max(0.0);
            (outside <= (most - least).max(0.01 * most.abs())).then_some(outside as f32)
        }
        (_, None, own, None) => (own == value).then_some(0.0),
        _ => None,
    };
    let fitting = choices.iter().enumerate().filter_map(|(index, it)| Some((index, misfit(it)?)));
    fitting.min_by(|one, other| one.1.total_cmp(&other.1)).map(|(index, _)| index)
}
