//! How well a network predicts some episodes, beside a constant and what the last decision was.

use playalike_context::{Behavior, Layout, Model, NetworkPlan, Policy, Steering, Workspace};
use playalike_net::Head;
use playalike_scene::{Random, Symbol};
use rayon::prelude::*;
use serde::Serialize;

use super::Observation;
use super::examples::{Episode, Example, episodes};
use crate::key_score::KeyTally;
use crate::{Baseline, KeyScore};

const MISALIGNMENTS: usize = 100;

#[derive(Clone, Debug, Serialize)]
pub struct Evaluation {
    pub patterns: usize,
    /// The mean of what training minimizes, summed over the outputs.
    pub loss: f64,
    pub constant_loss: f64,
    pub outputs: Vec<OutputError>,
}

#[derive(Clone, Debug, Serialize)]
pub struct OutputError {
    pub name: Symbol,
    pub is_axis: bool,
    pub loss: f64,
    pub constant_loss: f64,
    /// For an axis, the root of the mean squared error; otherwise how often the likeliest value is wrong.
    pub error: f64,
    pub constant_error: f64,
    /// For an axis, that of leaving it at rest, and that of keeping it as it was a decision ago.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resting_error: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeating_error: Option<f64>,
    /// For a button or a choice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keys: Option<KeyScore>,
}

/// A network's scores for some episodes: a row for each example.
pub(super) struct Predictions<'a> {
    layout: &'a Layout,
    policy: &'a Policy,
    episodes: &'a [Episode<'a>],
    plan: &'a NetworkPlan,
    scores: Vec<f32>,
}

impl<'a> Predictions<'a> {
    /// `adjust` may change the scores for an example, as dials do.
    pub fn new(
        plan: &'a NetworkPlan,
        layout: &'a Layout,
        policy: &'a Policy,
        episodes: &'a [Episode<'a>],
        adjust: impl Fn(Example<'_>, &mut [f32]) + Sync,
    ) -> Self {
        let predict = |workspace: &mut Workspace, episode: &Episode<'_>| {
            let mut scores = Vec::with_capacity(episode.examples.len() * layout.scores());
            for &example in &episode.examples {
                let own = policy.scores(layout, |it| example.frame(it), example.persona, workspace);
                adjust(example, own);
                scores.extend_from_slice(own);
            }
            scores
        };
        let scores =
            episodes.par_iter().map_init(Workspace::default, predict).flatten_iter().collect();
        Self { layout, policy, episodes, plan, scores }
    }

    fn count(&self) -> usize {
        self.episodes.iter().map(|episode| episode.examples.len()).sum()
    }

    fn row(&self, row: usize) -> &[f32] {
        let width = self.policy.constant.len();
        &self.scores[row * width..][..width]
    }

    /// One output's mean loss and error, given the scores for each row and the row's episode.
    fn measure<'s>(&self, output: usize, scores: impl Fn(usize, usize) -> &'s [f32]) -> [f64; 2] {
        let Some((head, span)) = self.layout.spans().nth(output) else { return [0.0; 2] };
        let (mut targets, mut slopes) = (self.policy.constant.clone(), vec![0.0; span.len()]);
        let examples = self.episodes.iter().enumerate().flat_map(|(index, episode)| {
            episode.examples.iter().map(move |example| (index, example))
        });
        let (mut loss, mut error) = (0.0, 0.0);
        for (row, (episode, example)) in examples.enumerate() {
            let (scores, code) =
                (scores(row, episode), example.code(self.plan.outputs[output]).unwrap_or_default());
            self.policy.write_targets(head, span.clone(), code, &mut targets);
            loss +=
                f64::from(head.loss(&scores[span.clone()], &targets[span.clone()], &mut slopes));
            let miss = f64::from(self.policy.code(head, span.clone(), scores, None) - code);
            error += if head.shape.is_axis() { miss * miss } else { f64::from(miss != 0.0) };
        }
        let [loss, error] = [loss, error].map(|sum| sum / self.count().max(1) as f64);
        [loss, if head.shape.is_axis() { error.sqrt() } else { error }]
    }

    /// Of an axis that is guessed to be as it was at another moment, or else at rest.
    fn error_of_guess(&self, output: usize, moment: fn(Example<'a>) -> Option<Example<'a>>) -> f64 {
        let code = |example: Option<Example<'_>>| {
            example.and_then(|example| example.code(self.plan.outputs[output])).unwrap_or_default()
        };
        let examples = self.episodes.iter().flat_map(|episode| &episode.examples);
        let squares =
            examples.map(|&example| f64::from(code(Some(example)) - code(moment(example))).powi(2));
        (squares.sum::<f64>() / self.count().max(1) as f64).sqrt()
    }

    /// None for an axis.
    fn keys(&self, behavior: &Behavior, output: usize) -> Option<KeyScore> {
        let (head, span) =
            self.layout.spans().nth(output).filter(|(head, _)| !head.shape.is_axis())?;
        let commonest = head.likeliest(&self.policy.constant[span.clone()]);
        let key = |example: Option<Example<'_>>| {
            let code = example.and_then(|example| example.code(self.plan.outputs[output]));
            code.map_or(commonest, |code| code as usize)
        };
        let steers = behavior.steering_of(self.plan.outputs[output]).is_some();
        let mut tally = KeyTally::default();
        for (row, &example) in
            self.episodes.iter().flat_map(|episode| &episode.examples).enumerate()
        {
            let (scores, keys) =
                (&self.row(row)[span.clone()], [example.before(), Some(example)].map(key));
            let chance = head.chance(scores, keys[1]).into();
            let guess = if steers { scripted_move(behavior, example) } else { commonest };
            tally.add(keys, head.likeliest(scores), chance, guess);
        }
        tally.score(if steers { Baseline::Route } else { Baseline::Constant })
    }

    pub fn evaluation(&self, behavior: &Behavior) -> Evaluation {
        let one = |(index, head): (usize, &Head)| {
            let [loss, error] = self.measure(index, |row, _| self.row(row));
            let [constant_loss, constant_error] = self.measure(index, |_, _| &self.policy.constant);
            let name = behavior.outputs[self.plan.outputs[index]].name;
            let is_axis = head.shape.is_axis();
            OutputError {
                name,
                is_axis,
                loss,
                constant_loss,
                error,
                constant_error,
                resting_error: is_axis.then(|| self.error_of_guess(index, |_| None)),
                repeating_error: is_axis.then(|| self.error_of_guess(index, Example::before)),
                keys: self.keys(behavior, index),
            }
        };
        let outputs: Vec<OutputError> = self.layout.heads.par_iter().enumerate().map(one).collect();
        Evaluation {
            patterns: self.count(),
            loss: outputs.iter().map(|output| output.loss).sum(),
            constant_loss: outputs.iter().map(|output| output.constant_loss).sum(),
            outputs,
        }
    }

    /// The lowest loss of many trials in which each episode is given the predictions for another
    /// stretch of play. Unlike a standard error, this allows both for neighbors that are alike and
    /// for events that are rare.
    pub fn loss_by_chance(&self) -> f64 {
        let count = self.count();
        let misaligned = |trial: usize| {
            let mut random = Random(trial as u64);
            let shifts: Vec<usize> = self.episodes.iter().map(|_| random.below(count)).collect();
            let scores = |row: usize, episode: usize| self.row((row + shifts[episode]) % count);
            (0..self.layout.heads.len()).map(|output| self.measure(output, scores)[0]).sum()
        };
        (0..MISALIGNMENTS).into_par_iter().map(misaligned).reduce(|| f64::MAX, f64::min)
    }
}

/// Each of the model's networks on all that the players did in its context. One that was not worth
/// keeping is its constant, and one that met no data, then or now, has no result.
///
/// The players are strangers to the model, so it goes by the average persona, or the one that a dial names.
pub fn score(model: &Model, lives: &[Observation]) -> Vec<Option<Evaluation>> {
    let liked = model.players.iter().position(|it| Some(it) == model.tuning.dials.like.as_ref());
    score_as(model, lives, model.persona(liked), 1.0)
}

/// The same with this persona, and with the odds between directions raised to the power `sharpness`.
pub(crate) fn score_as(
    model: &Model,
    lives: &[Observation],
    persona: &[f32],
    sharpness: f32,
) -> Vec<Option<Evaluation>> {
    let (behavior, humanness) = (&model.behavior, model.tuning.dials.humanness as f32);
    let one = |network: usize| {
        let (plan, layout) = (&behavior.networks[network], &model.layouts[network]);
        let episodes = episodes(behavior, plan, layout, lives, |_| persona);
        let moves = behavior.steering.as_ref().and_then(|it| layout.span_of(plan, it.output));
        let adjust = |example: Example<'_>, scores: &mut [f32]| {
            let before = |output| example.before().and_then(|it| it.code(output)).unwrap_or(0.0);
            model.tuning.apply((behavior, network, layout), example.frame(0), &before, scores);
            let Some(scores) = moves.clone().map(|span| &mut scores[span]) else { return };
            Steering::sharpen(scores, sharpness);
            if humanness < 1.0 {
                mix(scores, scripted_move(behavior, example), humanness);
            }
        };
        let policy = model.policies[network].as_ref()?;
        let evaluation =
            Predictions::new(plan, layout, policy, &episodes, adjust).evaluation(behavior);
        Some(evaluation).filter(|evaluation| evaluation.patterns > 0)
    };
    (0..behavior.networks.len()).map(one).collect()
}

fn scripted_move(behavior: &Behavior, example: Example<'_>) -> usize {
    example.code(behavior.outputs.len()).unwrap_or(0.0) as usize
}

/// Leaves a `share` of the probability as these scores have it, and gives the rest to one choice.
fn mix(scores: &mut [f32], choice: usize, share: f32) {
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    let total: f32 = scores.iter().map(|score| libm::expf(score - highest)).sum();
    for (code, score) in scores.iter_mut().enumerate() {
        let chance = share * libm::expf(*score - highest) / total
            + (1.0 - share) * f32::from(code == choice);
        *score = libm::logf(chance.max(f32::MIN_POSITIVE));
    }
}

/// Of all the buttons and choices together. None if there are only axes.
pub fn key_score<'a>(evaluations: impl IntoIterator<Item = &'a Evaluation>) -> Option<KeyScore> {
    let outputs = evaluations.into_iter().flat_map(|evaluation| &evaluation.outputs);
    KeyScore::pooled(&Vec::from_iter(outputs.filter_map(|output| output.keys.as_ref())))
}
