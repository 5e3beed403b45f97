//! What was learned of a parameter, in words.

use std::fmt;

use playalike_scene::{Point, Value};
use playalike_tree::Args;
use playalike_tree::choice::Detail;
use playalike_tree::parameters::{Anchor, Choice, ParameterPolicy, Rule, Test, index_features};

use super::choices::is_stray;
use super::screen::NoChoice;
use super::spots::deviation;

const MOST_CHOICES_NAMED: usize = 4;

/// A line for each rule. `players` are the model's.
pub fn describe(policy: &ParameterPolicy, players: &[String]) -> Vec<String> {
    let line = |rule: &Rule| {
        let tests = Vec::from_iter(rule.when.iter().map(|it| test(it, &policy.choices, players)));
        let when = match (tests.is_empty(), policy.rules.len()) {
            (true, 1) => "in any situation".into(),
            (true, _) => "otherwise".into(),
            _ => format!("when {}", tests.join(" and ")),
        };
        format!("{when}: {}", shares(&policy.choices, &rule.counts))
    };
    policy.rules.iter().map(line).collect()
}

fn shares(choices: &[Choice], counts: &[f32]) -> String {
    let mut made = Vec::from_iter(choices.iter().zip(counts).filter(|(_, count)| **count > 0.0));
    let ends = |it: &Choice| it.value.number().zip(it.up_to);
    let ranges: Option<Vec<_>> = made.iter().map(|(choice, _)| ends(choice)).collect();
    match (ranges.unwrap_or_default().as_slice(), made.is_empty()) {
        (_, true) => return "nothing, since no value was given twice".into(),
        ([(least, _), .., (_, most)], _) => return format!("from {least} to {most}"),
        _ => {}
    }
    made.sort_by(|one, other| other.1.total_cmp(one.1));
    let total: f32 = counts.iter().sum();
    let share = |&(it, count): &(&Choice, &f32)| match 100.0 * count / total {
        ..0.5 => format!("{} under 1%", choice(it)),
        percent => format!("{} {percent:.0}%", choice(it)),
    };
    let mut named = Vec::from_iter(made.iter().take(MOST_CHOICES_NAMED).map(share));
    named.extend(
        (made.len() > named.len()).then(|| format!("{} more", made.len() - MOST_CHOICES_NAMED)),
    );
    named.join(", ")
}

fn test(&Test { feature, above, up_to }: &Test, choices: &[Choice], players: &[String]) -> String {
    let [previous, player] = index_features();
    match (choices.get(above as usize), players.get(above as usize), up_to) {
        (Some(last), ..) if feature == previous => format!("the last was {}", choice(last)),
        (_, Some(name), _) if feature == player => format!("the player is {name}"),
        (.., Some(most)) => format!("{above} < {feature} <= {most}"),
        _ if feature.detail != Detail::Amount => feature.to_string(),
        _ => format!("{feature} > {above}"),
    }
}

fn anchor(anchor: Anchor) -> String {
    match anchor {
        Anchor::Target => "the target".into(),
        Anchor::Actor => "the player".into(),
        Anchor::Map(map) => format!("the map {map}"),
        Anchor::Nearest(kind) => format!("the nearest {kind}"),
    }
}

fn choice(choice: &Choice) -> String {
    let (Point { x, y, .. }, origin) = match (choice.value, choice.origin, choice.up_to) {
        (Value::Point(offset), Some(origin), _) => (offset, origin),
        (_, Some(origin), _) => return anchor(origin),
        (least, _, Some(most)) if least != Value::Number(most) => {
            return format!("{least} to {most}");
        }
        (value, ..) => return value.to_string(),
    };
    let (name, scatter) = (anchor(origin), deviation(choice));
    let is_centred = libm::hypotf(x, y) < (scatter / 2.0).max(0.05);
    let place = match (origin, choice.toward) {
        _ if is_stray(choice) => return "in no pattern".into(),
        (Anchor::Map(_), _) => format!("at [{x:.1}, {y:.1}] on {name}"),
        _ if is_centred => format!("at {name}"),
        (_, None) => format!("[{x:.1}, {y:.1}] from {name}"),
        (_, Some(Anchor::Actor)) => format!("[{x:.1}, {y:.1}] from {name}, with x ahead of it"),
        (_, Some(other)) => {
            format!("[{x:.1}, {y:.1}] from {name}, with x from the player to {}", anchor(other))
        }
    };
    if scatter < 0.05 { place } else { format!("{place} (± {scatter:.1})") }
}

impl fmt::Display for NoChoice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Overlooked => write!(formatter, "an Overlook names it"),
            Self::ChangeOf(feature) => {
                write!(formatter, "it is a result: how much {feature} changed")
            }
            Self::CopyOf(feature) => write!(formatter, "it only repeats {feature}"),
            Self::Counter => write!(formatter, "it only rises, as a serial number or a time does"),
            Self::Identifier => write!(formatter, "its values hardly ever repeat"),
            Self::Personal => write!(formatter, "it only tells who is playing"),
            Self::Noise => {
                write!(formatter, "it is an amount that nothing in the situation predicts")
            }
            Self::TooMany => write!(formatter, "an order has at most {} args", Args::MOST),
        }
    }
}
