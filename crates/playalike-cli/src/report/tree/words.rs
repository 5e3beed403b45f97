//! Cues and actions in plain words.

pub use playalike_learn::naming::{label, spaced};
use playalike_learn::{Step, Trace};
use playalike_scene::recording::Recording;
use playalike_scene::{EntityId, Point, Seconds, Symbol};
use playalike_tree::choice::{Cue, Detail, Family, Measure};
use playalike_tree::{Flow, Kind, Status};

/// At most two decimals, and no trailing zeros.
pub fn number(number: f64) -> String {
    ((number * 100.0).round() / 100.0).to_string()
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

/// A cue as a clause, for a flag or a word, or as a noun, for a number. None if it has no plain words.
pub fn cue(cue: Cue, is_number: bool, target: &str) -> Option<String> {
    let name = spaced(cue.name);
    let noun = match (cue.family, cue.measure()) {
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
        (Family::Notice, _) if !is_number && cue.detail == Detail::Amount => {
            return Some(cue.name.to_string());
        }
        (Family::Notice, _) => cue.name.to_string(),
        (Family::Own, _) => format!("the player's “{name}”"),
        (Family::Target, _) => format!("the value of “{name}” for {target}"),
        (Family::Variable, _) => format!("“{name}”"),
        _ => return None,
    };
    Some(match cue.detail {
        Detail::Word(word) => format!("{noun} is “{}”", spaced(word)),
        _ if is_number => noun,
        _ => format!("{noun} is true"),
    })
}

/// An entity's kind and position as of a tick.
fn entity_at(recording: &Recording, tick: usize, entity: EntityId) -> Option<(Symbol, Point)> {
    let changes = || {
        recording.ticks[..=tick]
            .iter()
            .rev()
            .flat_map(|tick| &tick.set)
            .filter(|change| change.id == entity)
    };
    changes().find_map(|change| change.kind).zip(changes().find_map(|change| change.position))
}

/// "the pot at (2, 0)"
pub fn entity(trace: &Trace<'_>, step: &Step<'_>, entity: EntityId) -> String {
    entity_at(trace.recording, step.action_tick, entity).map_or(
        format!("entity {entity}"),
        |(kind, at)| {
            format!("the {} at ({}, {})", spaced(kind), number(at.x.into()), number(at.y.into()))
        },
    )
}

/// "take (onion)"
pub fn deed(step: &Step<'_>) -> String {
    let words = step.action.args.iter().filter_map(|(_, value)| match value {
        playalike_scene::Value::Symbol(word) => Some(format!(" ({})", spaced(word))),
        _ => None,
    });
    spaced(step.action.verb) + &words.collect::<String>()
}

/// Where to find a moment in the recordings, and what the player did next.
pub fn example(trace: &Trace<'_>, step: &Step<'_>, time: Seconds) -> String {
    let acted = trace.recording.ticks[step.action_tick].time;
    let target = step
        .action
        .target
        .map(|target| format!(", {}", entity(trace, step, target)))
        .unwrap_or_default();
    format!(
        "{}, {}, from {}. Next action, at {}: {}{target}.",
        spaced(trace.recording.header.map),
        trace.player.name,
        seconds(time.0.min(acted.0)),
        seconds(acted.0),
        deed(step),
    )
}
