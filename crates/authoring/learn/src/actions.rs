//! The players' actions, each in the scene in which it was taken.

use playalike_scene::recording::{Action, Playback, Recording};
use playalike_scene::{Entity, Symbol, Value};
use playalike_tree::parameters::Parameter;

#[derive(Clone, Copy)]
pub struct ActionInScene<'a> {
    pub verb: Symbol,
    pub target: Option<&'a Entity>,
}

pub fn each_action(recordings: &[Recording], mut visit: impl FnMut(ActionInScene<'_>)) {
    for recording in recordings {
        let mut playback = Playback::new(&recording.ticks);

        for (index, tick) in recording.ticks.iter().enumerate() {
            for action in tick.actions.iter().filter(|action| recording.is_player(action.actor)) {
                let scene = playback.settle(index);
                let target = action.target.and_then(|id| scene.get(id));
                visit(ActionInScene { verb: action.verb, target });
            }
        }
    }
}

pub(crate) fn parameters_of(action: &Action) -> impl Iterator<Item = Parameter> {
    let args = action.args.iter().filter(|&(_, value)| value != Value::Nothing);
    args.map(|(name, _)| Parameter::Arg(name)).chain(action.point.map(|_| Parameter::Point))
}

pub(crate) fn value_of(action: &Action, parameter: Parameter) -> Value {
    match parameter {
        Parameter::Arg(name) => action.args.get(name),
        Parameter::Point => action.point.map_or(Value::Nothing, Value::Point),
    }
}

/// Whether a value is the player's. Logs round their numbers.
pub(crate) fn agree(ours: Value, theirs: Value, near: f32) -> bool {
    match (ours.point().zip(theirs.point()), ours.number().zip(theirs.number())) {
        (Some((ours, theirs)), _) => ours.distance(theirs) <= near,
        (_, Some((ours, theirs))) if theirs.fract() != 0.0 => (ours / theirs - 1.0).abs() < 0.01,
        (_, Some((ours, theirs))) => (ours - theirs).abs() < 0.01,
        _ => ours == theirs,
    }
}
