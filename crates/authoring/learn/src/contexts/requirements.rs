//! What a recording must hold for a behavior to learn from it.

use std::path::Path;

use playalike_context::{Behavior, Encoding, Input};
use playalike_scene::recording::{Player, Recording, Vocabulary};
use playalike_scene::{Problem, Symbol};
use playalike_tree::movement::Ground;
use rustc_hash::FxHashSet;

use super::{Observation, follow};

/// Each attribute that a network's input reads and a recording never sets. Such an input would
/// silently read as zero.
pub fn missing_inputs(behavior: &Behavior, file: &Path, known: &Vocabulary) -> Vec<Problem> {
    let mut inputs: Vec<&Input> =
        behavior.inputs.iter().filter(|input| !input.columns.is_empty()).collect();
    inputs.sort_by_key(|input| input.formula.line);
    let (mut told, mut problems) = (FxHashSet::default(), Vec::new());
    for (input, (role, name)) in
        inputs.iter().flat_map(|input| input.formula.fields().map(move |field| (input, field)))
    {
        if !known.has(role, name) && told.insert((role, name)) {
            let place = format!("{}:{}", behavior.file.display(), input.formula.line);
            let (noun, input) = (role.noun(), input.name);
            let cause =
                format!("it lacks the {noun} `{name}`, which the input `{input}` needs ({place})");
            problems.push(Problem::new(file, cause));
        }
    }
    problems
}

/// The inputs that are nothing throughout, as when an attribute is asked of the wrong entity.
pub fn empty_inputs(behavior: &Behavior, lives: &[Observation]) -> Vec<Problem> {
    let is_empty = |&(index, input): &(usize, &Input)| {
        !input.columns.is_empty()
            && !lives.is_empty()
            && lives.iter().all(|life| !life.has_had_value[index])
    };
    let problem = |(_, input): (usize, &Input)| {
        let name = input.name;
        let cause =
            format!("the input `{name}` is nothing at every moment, so no network can use it");
        Problem::at(&behavior.file, input.formula.line, cause)
            .hint("an attribute that its entity lacks is nothing, and so is 0 / 0")
    };
    behavior.inputs.iter().enumerate().filter(is_empty).map(problem).collect()
}

pub fn pauses(behavior: &Behavior, recording: &Recording) -> Option<Problem> {
    let mut stretches = follow::stretches(behavior, &recording.ticks);
    let (first_end, pauses) = (stretches.next()?.last()?.time.0, stretches.count());
    (pauses > 0).then(|| {
        let cause = format!("seconds go by without a tick after t = {first_end:.2}; such pauses, {pauses} in all, are left out");
        recording.problem(cause).hint("`t` is in seconds; if play went on, write several ticks a second")
    })
}

/// A player who works none of the behavior's controls would teach only how to stand still. A
/// button need never be pressed, but an axis or a choice that is never given was likely not recorded.
/// Steering needs no controls, only its own ground.
pub fn players_with_controls<'a>(
    behavior: &Behavior,
    recording: &'a Recording,
    warnings: &mut Vec<Problem>,
) -> Vec<&'a Player> {
    if let Some(steering) = &behavior.steering {
        let ground = recording.header.terrain.as_ref().map_or(Ground::Open, Ground::of);
        return recording.header.players.iter().filter(|_| ground == steering.ground).collect();
    }
    let has_controls = |player: &&Player| {
        let given = recording.controls_of(player.entity);
        let given: FxHashSet<Symbol> =
            given.flat_map(|given| given.values.iter()).map(|(name, _)| name).collect();
        let (worked, idle): (Vec<_>, Vec<_>) =
            behavior.controls().iter().partition(|control| given.contains(&control.name));
        let mut warn =
            |fault| warnings.push(recording.problem(format!("`{}` {fault}", player.name)));
        if worked.is_empty() && !idle.is_empty() {
            warn("works none of the declared controls, and is left out".into());
            return false;
        }
        for control in idle.iter().filter(|control| control.encoding != Encoding::Flag) {
            let (name, rest) = (control.name, control.at_rest());
            warn(format!(
                "never works the control `{name}`, which is learned as {rest} throughout"
            ));
        }
        true
    };
    recording.header.players.iter().filter(has_controls).collect()
}
