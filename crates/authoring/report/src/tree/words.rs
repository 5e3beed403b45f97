//! Features and actions in plain words.

use std::path::Path;

pub use playalike_learn::naming::{label, spaced};
use playalike_learn::{EntitySnapshot, StepExcerpt, TraceOrigin};
use playalike_scene::Seconds;
use playalike_scene::recording::Action;
use playalike_tree::choice::{Detail, Family, Feature, Measure};
use playalike_tree::{Flow, Kind, Status};

/// At most two decimals, and no trailing zeros.
pub fn number(number: f64) -> String {
    // Adding zero drops the sign of a negative zero.
    ((number * 100.0).round() / 100.0 + 0.0).to_string()
}

/// With a space at which no line breaks.
pub fn seconds(seconds: f64) -> String {
    format!("{}\u{a0}s", number(seconds))
}

/// What a node that has children does with them.
pub fn role(kind: &Kind) -> Option<&'static str> {
    Some(match kind {
        Kind::Selector { quit_on: Status::Failure, flow: Flow::Restart } => {
            "each in turn, checked all along"
        }
        Kind::Selector { quit_on: Status::Failure, .. } => "each in turn",
        Kind::Selector { flow: Flow::Restart, .. } => "the first that works, checked all along",
        Kind::Selector { .. } => "the first that works",
        _ if kind.is_parallel() => "all at once",
        _ => return None,
    })
}

/// A feature as a clause, for a flag or a word, or as a noun, for a number. None if it has no plain words.
pub fn feature(feature: Feature, is_number: bool, target: &str) -> Option<String> {
    let name = spaced(feature.name);
    let noun = match (feature.family, feature.measure()) {
        (_, Some(Measure::Kind)) => target.into(),
        (_, Some(Measure::Path)) => format!("the route to {target}"),
        (_, Some(Measure::PreviousVerb)) => "the player's last action".into(),
        (_, Some(Measure::LastTime)) if !is_number => {
            return Some("the player did the same last time".into());
        }
        (_, Some(Measure::ChosenLastTime)) => {
            return Some(format!("{target} is what the player picked last time"));
        }
        (_, Some(Measure::JustUsed)) => return Some(format!("the player has just used {target}")),
        (_, Some(Measure::Held)) => return Some("the check holds".into()),
        (_, Some(Measure::Rejected)) => return Some("no target passes the test".into()),
        (Family::Map, _) => return Some(format!("the map is {name}")),
        (Family::Notice, _) if !is_number && feature.detail == Detail::Amount => {
            return Some(feature.name.to_string());
        }
        (Family::Notice, _) => feature.name.to_string(),
        (Family::Own, _) => format!("the player's “{name}”"),
        (Family::Target, _) => format!("the value of “{name}” for {target}"),
        (Family::Variable, _) => format!("“{name}”"),
        _ => return None,
    };
    Some(match feature.detail {
        Detail::Word(word) => format!("{noun} is “{}”", spaced(word)),
        _ if is_number => noun,
        _ => format!("{noun} is true"),
    })
}

/// "the pot at (2, 0)"
pub fn entity(EntitySnapshot { id, kind_and_place }: EntitySnapshot) -> String {
    kind_and_place.map_or(format!("entity {id}"), |(kind, at)| {
        format!("the {} at ({}, {})", spaced(kind), number(at.x.into()), number(at.y.into()))
    })
}

/// "take (onion)". Args that may be free text are left out, since a report goes with its model.
pub fn action_name(action: &Action) -> String {
    let words = action.args.iter().filter_map(|(name, value)| match value {
        playalike_scene::Value::Symbol(word) if playalike_privacy::is_of_game(name.as_str()) => {
            Some(format!(" ({})", spaced(word)))
        }
        _ => None,
    });
    spaced(action.verb) + &words.collect::<String>()
}

/// "2:36.4", as a replay's clock has it.
fn clock(time: Seconds) -> String {
    let tenths = (time.0 * 10.0 + 1e-6) as u64;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

/// Where to find a moment in a replay, so long into a step, and what the player did next.
pub fn example(origin: &TraceOrigin, step: &StepExcerpt, time: Seconds) -> String {
    let file = Path::new(&origin.file).file_name().unwrap_or_default().to_string_lossy();
    let target = step.target.map(|target| format!(", {}", entity(target))).unwrap_or_default();
    format!(
        "{}, {}, from {}. Next action, at {}: {}{target}.",
        if playalike_privacy::has_address(&file) { "a file named for an address" } else { &file },
        origin.player.name,
        clock(Seconds((step.start + time).0.min(step.acted_at.0)) - origin.start),
        clock(step.acted_at - origin.start),
        action_name(&step.action),
    )
}
