//! What a recording must hold for a behavior to learn from it.

use std::path::Path;

use playalike_context::{Behavior, Input, LARGEST_INPUT};
use playalike_scene::recording::{NameRole, Player, Recording, Vocabulary};
use playalike_scene::{Problem, Symbol, Value};
use rayon::prelude::*;

/// Each attribute that a network's input reads and a recording never sets. Such an input would
/// silently read as zero.
pub fn missing_inputs(behavior: &Behavior, recordings: &[Recording]) -> Vec<Problem> {
    let seen = || behavior.inputs.iter().filter(|input| !input.columns.is_empty());
    let lacks = |recording: &Recording| {
        let vocabulary = Vocabulary::of([recording]);
        let needs = seen()
            .flat_map(|input| input.formula.attributes().map(move |attribute| (attribute, input)));
        let mut missing: Vec<_> = needs
            .filter(|&(attribute, _)| !vocabulary.has(NameRole::Attribute, attribute))
            .collect();
        missing.sort_by_key(|&(attribute, input)| (attribute, input.formula.line));
        missing.dedup_by_key(|(attribute, _)| *attribute);
        let problem = |(attribute, input): (Symbol, &Input)| {
            let place = format!("{}:{}", behavior.file.display(), input.formula.line);
            let cause = format!(
                "it lacks the attribute `{attribute}`, which the input `{}` needs ({place})",
                input.name
            );
            Problem::new(Path::new(&recording.name), cause)
        };
        missing.into_iter().map(problem).collect::<Vec<_>>()
    };
    recordings.par_iter().flat_map_iter(lacks).collect()
}

/// A player who presses none of the behavior's controls would teach only how to stand still.
pub fn players_with_controls<'a>(
    behavior: &Behavior,
    recording: &'a Recording,
    warnings: &mut Vec<Problem>,
) -> Vec<&'a Player> {
    let is_declared =
        |(name, _): (Symbol, Value)| behavior.controls().iter().any(|control| control.name == name);
    let has_controls = |player: &&Player| {
        let mut given = recording.ticks.iter().flat_map(|tick| &tick.controls);
        behavior.controls().is_empty()
            || given
                .any(|given| given.actor == player.entity && given.values.iter().any(is_declared))
    };
    let (kept, left_out): (Vec<_>, Vec<_>) =
        recording.header.players.iter().partition(has_controls);
    warnings.extend(left_out.into_iter().map(|player| {
        Problem::new(
            Path::new(&recording.name),
            format!("`{}` works none of the declared controls, and is left out", player.name),
        )
    }));
    kept
}

pub fn bad_input(
    behavior: &Behavior,
    input: usize,
    value: Value,
    recording: &Recording,
    time: f64,
) -> Problem {
    let input = &behavior.inputs[input];
    let (fault, hint) = match value {
        Value::Number(number) if number.is_infinite() => (
            "is not a finite number".into(),
            "a division by zero, or a route that does not exist, is infinite; bound it, as in min(path(self, goal), 30)",
        ),
        Value::Number(_) => (
            format!("is {value}, over the limit of {LARGEST_INPUT:e}"),
            "bound it with min(), or compress it with asinh()",
        ),
        Value::Symbol(_) => (
            format!("is the word {value}, not a number"),
            "list its words, as in { value = \"...\", one_of = [\"a\", \"b\"] }",
        ),
        _ => (
            format!("is {value}, not a number"),
            "measure it, with exists(), distance() or bearing()",
        ),
    };
    let cause =
        format!("the input `{}` {fault}, at t = {time:.2} in {}", input.name, recording.name);
    Problem::at(&behavior.file, input.formula.line, cause).hint(hint)
}
