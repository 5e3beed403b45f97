//! Learns the points and args that a tree leaves open.
//!
//! Each parameter of each verb becomes a few choices, and a decision list that gives their chances.

mod choices;
mod describe;
mod examples;
mod rules;
mod score;
mod screen;
mod spots;

use std::collections::{BTreeMap, BTreeSet};

use playalike_scene::recording::{Action, Recording, RecordingSource};
use playalike_scene::{Problem, Symbol, Value};
use playalike_tree::choice::{Family, Feature};
use playalike_tree::parameters::{
    Choice, Parameter, ParameterPolicy, index_features, nearest_kind,
};
use playalike_tree::{Args, NodeId, Preset, Tree};

pub use describe::describe;
pub use examples::leaves;
pub(crate) use examples::{Example, Gatherer};
pub use score::{ParameterScore, score};
pub use screen::NoChoice;

use crate::actions::{parameters_of, value_of};
use crate::ghost::Ghost;
use crate::statistics::grouped;
use crate::{Reason, Trace, TraceResult, Traces, Unexplained};
use choices::{choice_of, is_stray};
use screen::Nature;

/// What became of one parameter of one verb.
#[derive(Clone, Debug)]
pub struct Finding {
    pub verb: Symbol,
    pub parameter: Parameter,
    pub treatment: Treatment,
}

#[derive(Clone, Debug)]
pub enum Treatment {
    Written,
    Learned(ParameterPolicy),
    LeftOut(NoChoice),
}

impl Finding {
    pub fn policy(&self) -> Option<&ParameterPolicy> {
        if let Treatment::Learned(policy) = &self.treatment { Some(policy) } else { None }
    }
}

/// How many of the players' actions have each parameter, by verb.
pub fn counts_by_verb(
    recordings: &dyn RecordingSource,
) -> Result<BTreeMap<(Symbol, Parameter), usize>, Problem> {
    let mut counts = BTreeMap::new();
    recordings.in_batches(&mut |batch| {
        for action in batch.iter().flat_map(Recording::players_actions) {
            parameters_of(action).for_each(|it| *counts.entry((action.verb, it)).or_default() += 1);
        }
        Ok(())
    })?;
    Ok(counts)
}

/// Whether it is for the model to give, in a step that this leaf explains or that none does.
fn is_open(tree: &Tree, leaf: Option<NodeId>, verb: Symbol, parameter: Parameter) -> bool {
    match leaf {
        Some(leaf) => !tree.gives(leaf, verb, parameter),
        None => !leaves(tree, verb).any(|leaf| tree.gives(leaf, verb, parameter)),
    }
}

pub(crate) fn learn(
    tree: &Tree,
    preset: Preset,
    traces: &Traces<'_>,
    examples: impl Iterator<Item = Example>,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (verb, examples) in grouped(examples.map(|example| (example.action.verb, example))) {
        let all = examples.iter().flat_map(|example| parameters_of(&example.action));
        let written = leaves(tree, verb).flat_map(|leaf| tree.written_parameters(leaf, verb));
        let written = BTreeSet::from_iter(written.map(|&(parameter, _)| parameter));
        // The args that an agent has by the time that it draws the next.
        let mut known = written.clone();
        known.remove(&Parameter::Point);
        for parameter in in_order_of_drawing(BTreeSet::from_iter(all), &examples) {
            let is_open = |example: &&Example| is_open(tree, example.leaf, verb, parameter);
            let open = Vec::from_iter(examples.iter().filter(is_open));
            let may_use = |feature: Feature| {
                let arg = Parameter::Arg(feature.name);
                traces.may_use(feature)
                    && (feature.family != Family::Habit || preset == Preset::Default)
                    && (feature.family != Family::Arg || arg != parameter && known.contains(&arg))
            };
            let has_room = known.len() < Args::MOST || parameter == Parameter::Point;
            let treatment = if tree.settings.overlooks(parameter.feature()) {
                Treatment::LeftOut(NoChoice::Overlooked)
            } else if open.iter().all(|it| value_of(&it.action, parameter) == Value::Nothing) {
                Treatment::Written
            } else if has_room || written.contains(&parameter) {
                fit(verb, parameter, &open, &may_use)
                    .map_or_else(Treatment::LeftOut, Treatment::Learned)
            } else {
                Treatment::LeftOut(NoChoice::TooMany)
            };
            if let Treatment::Learned(_) = treatment {
                known.insert(parameter);
            }
            findings.push(Finding { verb, parameter, treatment });
        }
    }
    findings
}

/// Words come first, since they tend to say what is done, and numbers and places how.
fn in_order_of_drawing(parameters: BTreeSet<Parameter>, examples: &[Example]) -> Vec<Parameter> {
    let mut ordered = Vec::from_iter(parameters);
    ordered.sort_by_cached_key(|&parameter| {
        let values = || examples.iter().map(|example| value_of(&example.action, parameter));
        let has_words = values().any(|value| matches!(value, Value::Symbol(_)));
        (!has_words, values().any(|value| value.point().is_some()))
    });
    ordered
}

fn fit(
    verb: Symbol,
    parameter: Parameter,
    examples: &[&Example],
    may_use: &dyn Fn(Feature) -> bool,
) -> Result<ParameterPolicy, NoChoice> {
    let nature = screen::nature(parameter, examples)?;
    let choices = choices::choices(parameter, examples, nature);
    let (mut rows, mut last) = (Vec::new(), 0);
    for example in examples {
        let choice = choice_of(&choices, parameter, example);
        let mut features = features_of(example, &choices, if example.follows { last } else { 0 });
        features.retain(|&(feature, _)| may_use(feature));
        rows.extend(choice.map(|choice| rules::Row { features, choice }));
        last = choice.map_or(0, |choice| choice + 1);
    }
    let rules = rules::fit(&rows, choices.len());
    // Damage goes with the spell, and is no more chosen for that.
    let is_steered =
        rules.iter().flat_map(|rule| &rule.when).any(|it| it.feature.family != Family::Arg);
    if nature == Nature::Amounts && !is_steered {
        return Err(NoChoice::Noise);
    }
    let arg = if let Parameter::Arg(name) = parameter { Some(name) } else { None };
    Ok(ParameterPolicy { verb, arg, choices, rules })
}

/// Of two that tell the same, the earlier is used.
fn features_of(example: &Example, choices: &[Choice], last_choice: usize) -> Vec<(Feature, f32)> {
    let args = example.action.args.iter();
    let args = args.filter_map(|(name, value)| Parameter::Arg(name).feature().reading(value));
    let indices = [last_choice, example.player.map_or(0, |index| index + 1)].map(|it| it as f32);
    let nearest = nearest_kind(choices, &|anchor| example.pose(anchor));
    let features = args.chain(example.features.iter().copied()).chain(nearest);
    features.chain(index_features().into_iter().zip(indices)).collect()
}

impl TraceResult {
    /// Counts as unexplained each action whose point or args an agent would never draw there.
    /// `players` are the model's.
    pub(crate) fn check_parameters(
        &mut self,
        tree: &Tree,
        policies: &[ParameterPolicy],
        players: &[String],
        trace: &Trace<'_>,
    ) {
        if policies.is_empty() {
            return;
        }
        let (mut last, mut chances, mut missed) = (vec![0; policies.len()], Vec::new(), Vec::new());
        let is_wanted = |_, verb| policies.iter().any(|policy| policy.verb == verb);
        examples::visit(
            (tree, Some(policies)),
            trace,
            self,
            players,
            is_wanted,
            |step, example, view| {
                let (Action { verb, target, .. }, mut is_given) = (example.action.clone(), true);
                for (policy, last) in policies.iter().zip(&mut last) {
                    if policy.verb == verb && is_open(tree, example.leaf, verb, policy.parameter())
                    {
                        let features = features_of(&example, &policy.choices, *last);
                        policy.probabilities(view, target, &features, &mut chances);
                        let choice = choice_of(&policy.choices, policy.parameter(), &example);
                        is_given &= choice
                            .is_some_and(|it| chances[it] > 0.0 && !is_stray(&policy.choices[it]));
                        *last = choice.map_or(0, |choice| choice + 1);
                    }
                }
                missed.extend(example.leaf.filter(|_| !is_given).map(|leaf| (step, leaf)));
            },
        );
        let mut ghost = Ghost::new(tree, trace);
        for (step, leaf) in missed {
            let why = Unexplained { reason: Reason::ParametersNotLearned, node: Some(leaf) };
            ghost.begin(&trace.steps[step]);
            self.leave_over(why, &mut ghost);
            self.steps[step] = Err(why);
        }
    }
}
