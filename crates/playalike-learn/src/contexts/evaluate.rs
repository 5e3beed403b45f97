//! How well a network predicts some episodes, beside a constant that ignores its inputs.

use playalike_context::{Behavior, Layout, Model, NetworkPlan, Policy, Workspace};
use playalike_net::Shape;
use playalike_scene::Symbol;
use rayon::prelude::*;
use serde::Serialize;

use super::Observation;
use super::examples::{Episode, episodes};

/// Of the constant's loss. A network that saves less has found nothing worth playing by.
const LEAST_GAIN: f64 = 0.01;
const STANDARD_ERRORS_OF_GAIN: f64 = 2.0;

#[derive(Clone, Debug, Serialize)]
pub struct Evaluation {
    pub patterns: usize,
    /// The mean of what training minimizes, summed over the outputs.
    pub loss: f64,
    pub constant_loss: f64,
    pub outputs: Vec<OutputError>,
    /// Whether the gain over the constant is more than chance between episodes would give.
    pub beats_constant: bool,
}

/// For an axis, the root of the mean squared error; otherwise how often the likeliest value is wrong.
#[derive(Clone, Debug, Serialize)]
pub struct OutputError {
    pub name: Symbol,
    pub is_axis: bool,
    pub error: f64,
    pub constant_error: f64,
}

/// Each pair is the network's, and then the constant's.
struct Sums {
    patterns: usize,
    losses: [f64; 2],
    errors: Vec<[f64; 2]>,
}

pub(super) fn evaluate(
    behavior: &Behavior,
    plan: &NetworkPlan,
    layout: &Layout,
    policy: &Policy,
    episodes: &[Episode<'_>],
) -> Evaluation {
    let sum_up = |workspace: &mut Workspace, episode: &Episode<'_>| {
        let mut sums = Sums {
            patterns: episode.examples.len(),
            losses: [0.0; 2],
            errors: vec![[0.0; 2]; plan.outputs.len()],
        };
        let (mut targets, mut slopes) = (vec![0.0; layout.scores()], vec![0.0; layout.scores()]);
        for example in &episode.examples {
            let both =
                [policy.scores(layout, |delay| example.frame(delay), workspace), &policy.constant];
            for (((head, span), &output), errors) in
                layout.spans().zip(&plan.outputs).zip(&mut sums.errors)
            {
                let code = example.code(output).unwrap_or_default();
                policy.write_targets(head, span.clone(), code, &mut targets);
                for (side, scores) in both.into_iter().enumerate() {
                    let loss = head.loss(
                        &scores[span.clone()],
                        &targets[span.clone()],
                        &mut slopes[span.clone()],
                    );
                    sums.losses[side] += f64::from(loss);
                    let miss = f64::from(policy.code(head, span.clone(), scores, None) - code);
                    errors[side] += if head.shape == Shape::Axis {
                        miss * miss
                    } else {
                        f64::from(u8::from(miss != 0.0))
                    };
                }
            }
        }
        sums
    };
    let sums: Vec<Sums> = episodes.par_iter().map_init(Workspace::default, sum_up).collect();
    let patterns: usize = sums.iter().map(|sums| sums.patterns).sum();
    let mean =
        |part: &dyn Fn(&Sums) -> f64| sums.iter().map(part).sum::<f64>() / patterns.max(1) as f64;
    let [loss, constant_loss] = [0, 1].map(|side| mean(&|sums| sums.losses[side]));
    let gain = constant_loss - loss;
    let scatter =
        mean(&|sums| (sums.losses[1] - sums.losses[0] - gain * sums.patterns as f64).powi(2));
    let standard_error = (scatter / patterns.max(1) as f64).sqrt();
    let output = |(index, &output): (usize, &usize)| {
        let is_axis = layout.heads[index].shape == Shape::Axis;
        let means = [0, 1].map(|side| mean(&|sums| sums.errors[index][side]));
        let [error, constant_error] = if is_axis { means.map(f64::sqrt) } else { means };
        OutputError { name: behavior.outputs[output].name, is_axis, error, constant_error }
    };
    Evaluation {
        patterns,
        loss,
        constant_loss,
        outputs: plan.outputs.iter().enumerate().map(output).collect(),
        beats_constant: gain
            > (LEAST_GAIN * constant_loss).max(STANDARD_ERRORS_OF_GAIN * standard_error),
    }
}

/// Each of the model's networks on all that the players did in its context. One that was not worth
/// keeping is its constant, and one that met no data, then or now, has no result.
pub fn score(model: &Model, lives: &[Observation<'_>]) -> Vec<Option<Evaluation>> {
    let behavior = &model.behavior;
    let one = |((plan, layout), policy): ((_, _), &Option<Policy>)| {
        let evaluation = evaluate(
            behavior,
            plan,
            layout,
            policy.as_ref()?,
            &episodes(behavior, plan, layout, lives),
        );
        Some(evaluation).filter(|evaluation| evaluation.patterns > 0)
    };
    behavior.networks.iter().zip(&model.layouts).zip(&model.policies).map(one).collect()
}

/// How often the likeliest value of a button or a choice is the player's: for the networks, and
/// for their constants. None if there are only axes.
pub fn accuracy<'a>(evaluations: impl IntoIterator<Item = &'a Evaluation>) -> Option<[f64; 2]> {
    let (mut count, mut wrong) = (0.0, [0.0; 2]);
    for evaluation in evaluations {
        for output in evaluation.outputs.iter().filter(|output| !output.is_axis) {
            let patterns = evaluation.patterns as f64;
            count += patterns;
            wrong =
                [wrong[0] + output.error * patterns, wrong[1] + output.constant_error * patterns];
        }
    }
    (count > 0.0).then(|| wrong.map(|wrong| 1.0 - wrong / count))
}
