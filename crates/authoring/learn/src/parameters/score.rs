//! How well a model's points and args predict players', given the verb and the target.

use playalike_scene::{Problem, Symbol, View};
use playalike_tree::Model;
use playalike_tree::parameters::ParameterPolicy;
use serde::Serialize;

use super::choices::{choice_of, is_stray};
use super::examples::{self, Example};
use super::{features_of, is_open};
use crate::key_score::KeyTally;
use crate::predict::cast;
use crate::{Baseline, Hits, TraceScore, Traces};

#[derive(Serialize)]
pub struct ParameterScore {
    pub verb: Symbol,
    pub name: &'static str,
    #[serde(flatten)]
    pub hits: Hits,
}

/// For each learned parameter that the players had a chance to give. `scores` are those of the traces' actions.
pub fn score(
    model: &Model,
    traces: &Traces<'_>,
    scores: &[TraceScore],
) -> Result<Vec<ParameterScore>, Problem> {
    let (tree, policies, cast) = (&model.tree, &model.parameters, cast(model));
    if policies.is_empty() {
        return Ok(Vec::new());
    }
    let by_trace = traces.map(|index, trace| {
        let mut tallies = Vec::from_iter(policies.iter().map(|_| (KeyTally::default(), None)));
        let is_wanted = |_, verb| policies.iter().any(|policy| policy.verb == verb);
        examples::visit(
            (tree, None),
            trace,
            &scores[index].coverage,
            &[],
            is_wanted,
            |_, mut example, view| {
                let (verb, leaf) = (example.action.verb, example.leaf);
                for (policy, (tally, last)) in policies.iter().zip(&mut tallies) {
                    if policy.verb != verb || !is_open(tree, leaf, verb, policy.parameter()) {
                        continue;
                    }
                    let chances = chances(policy, &cast, &mut example, view, *last);
                    let made = choice_of(&policy.choices, policy.parameter(), &example);
                    // A value that follows no pattern has a number of its own, which neither the model nor repeating gives.
                    let (no_guess, no_pattern) = (chances.len(), chances.len() + 1);
                    let is_pattern = |&choice: &usize| !is_stray(&policy.choices[choice]);
                    let given = made.filter(is_pattern).unwrap_or(no_pattern);
                    let repeated =
                        std::mem::replace(last, made).filter(is_pattern).unwrap_or(no_guess);
                    let chance = *chances.get(given).unwrap_or(&0.0);
                    tally.add([repeated, given], highest(&chances), chance, commonest(policy));
                }
            },
        );
        tallies
    })?;
    let mut all = Vec::from_iter(policies.iter().map(|_| KeyTally::default()));
    for tallies in by_trace {
        all.iter_mut().zip(tallies).for_each(|(all, (tally, _))| all.merge(tally));
    }
    let scored = policies.iter().zip(all).filter_map(|(policy, tally)| {
        let mut hits = tally.score(Baseline::Constant)?.all;
        let repeating = hits.baselines.remove(&Baseline::HoldKeys)?;
        hits.baselines.insert(Baseline::RepeatLast, repeating);
        Some(ParameterScore { verb: policy.verb, name: policy.parameter().name(), hits })
    });
    Ok(scored.collect())
}

/// How likely an agent is to make each choice, whichever persona it has.
fn chances(
    policy: &ParameterPolicy,
    cast: &[(Option<usize>, f64)],
    example: &mut Example,
    view: &View<'_>,
    last: Option<usize>,
) -> Vec<f64> {
    let (mut all, mut own) = (vec![0.0; policy.choices.len()], Vec::new());
    for &(player, share) in cast {
        example.player = player;
        let features = features_of(example, &policy.choices, last.map_or(0, |choice| choice + 1));
        policy.probabilities(view, example.action.target, &features, &mut own);
        all.iter_mut().zip(&own).for_each(|(all, own)| *all += share * own);
    }
    all
}

/// Among the players whom the model learned from.
fn commonest(policy: &ParameterPolicy) -> usize {
    let times =
        |choice| policy.rules.iter().filter_map(|rule| rule.counts.get(choice)).sum::<f32>();
    highest(&Vec::from_iter((0..policy.choices.len()).map(|choice: usize| times(choice).into())))
}

fn highest(values: &[f64]) -> usize {
    (0..values.len()).max_by(|&one, &other| values[one].total_cmp(&values[other])).unwrap_or(0)
}
