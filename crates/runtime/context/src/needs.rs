use crate::behavior::Context;
use crate::{Behavior, Formula};

/// The named values and the inputs that are worked out at each decision, by their indices.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    pub(crate) values: Vec<usize>,
    pub(crate) inputs: Vec<usize>,
    /// Those that are worked out for each direction.
    pub(crate) around: Vec<usize>,
}

impl Needs {
    /// For learning.
    pub fn all(behavior: &Behavior) -> Self {
        Self::of(behavior, &vec![true; behavior.inputs.len()], true)
    }

    pub(crate) fn of_play(behavior: &Behavior) -> Self {
        let mut is_read = vec![false; behavior.inputs.len()];
        behavior
            .networks
            .iter()
            .flat_map(|it| it.inputs.iter().chain(&it.delayed))
            .for_each(|&input| is_read[input] = true);
        behavior.trackers.iter().flat_map(|it| &it.inputs).for_each(|&input| is_read[input] = true);
        behavior.biases.iter().for_each(|bias| is_read[bias.input] = true);
        // A script, or a game that contexts play by themselves, may ask for any value.
        let is_scripted = |it: &Context| it.script.or(it.default_script).is_some();
        let shows_values = behavior.steering.is_none() || behavior.contexts.iter().any(is_scripted);
        Self::of(behavior, &is_read, shows_values)
    }

    fn of(behavior: &Behavior, is_read: &[bool], has_all_values: bool) -> Self {
        let (mut needs, mut is_used) =
            (Self::default(), vec![has_all_values; behavior.variables.len()]);
        let mut note = |formula: &Formula| {
            formula.uses.variables.iter().for_each(|variable| is_used[variable.0 as usize] = true)
        };
        for (index, input) in behavior.inputs.iter().enumerate() {
            if is_read[index] && !input.columns.is_empty() {
                if input.turns.is_some() { &mut needs.around } else { &mut needs.inputs }
                    .push(index);
                note(&input.formula);
            }
        }
        for context in &behavior.contexts {
            [&context.sentinel, &context.until]
                .into_iter()
                .flatten()
                .for_each(|rule| note(&rule.when));
            context.transitions.iter().for_each(|(_, rule)| note(&rule.when));
        }
        needs.values.extend(
            (0..behavior.values.len())
                .filter(|&it| is_used[behavior.values[it].variable.0 as usize]),
        );
        needs
    }
}
