//! One modifier's learned numbers. Both presets end in this form: naive Bayes is linear too.

use playalike_scene::{Random, Seconds};
use serde::{Deserialize, Serialize};

use super::feature::PAUSE_UNIT;
use super::{Group, Situation, Weights};
use crate::Dial;
use crate::modifiers::{Answer, Form, RESTART_WINDOW};

fn log_sigmoid(odds: f64) -> f64 {
    odds.min(0.0) - libm::log1p(libm::exp(-odds.abs()))
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Policy {
    /// For a rate: interventions a second, for each unit of the probability that the weights give.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub per_second: Option<f32>,
    /// For a choice by naive Bayes, which judges each candidate alone: with this added, a score is
    /// the log odds that the candidate is taken.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidate_bias: Option<f32>,
    /// For a pause: the longest that a player made, in seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub longest: Option<f32>,
    /// For a pause: evenly spaced quantiles of what the weights leave of `pause_level`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub quantiles: Vec<f32>,
    /// For each of the model's players: what they add to the log odds, the log rate or the pause's
    /// level. It is empty if players differ by no more than chance.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub leanings: Vec<f32>,
    pub weights: Weights,
}

/// A policy as it plays, under the dials and the tree's `Sharpen`. An agent draws from its
/// probabilities, and `score` measures them.
#[derive(Clone, Copy, Debug)]
pub struct TunedPolicy<'a> {
    pub policy: &'a Policy,
    pub form: Form,
    pub dial: Option<Dial>,
    pub humanness: f64,
    pub sharpness: f64,
}

impl Policy {
    /// Each alternative's probability: a softmax over their scores.
    pub fn probabilities(&self, situation: &Situation, probabilities: &mut Vec<f64>) {
        self.sharpened(situation, 1.0, probabilities);
    }

    fn sharpened(&self, situation: &Situation, sharpness: f64, probabilities: &mut Vec<f64>) {
        self.weights.score_alternatives(situation, probabilities);
        if let Some(bias) = self.candidate_bias {
            probabilities
                .iter_mut()
                .for_each(|score| *score = log_sigmoid(*score + f64::from(bias)));
        }
        let highest = probabilities.iter().copied().fold(f64::MIN, f64::max);
        probabilities
            .iter_mut()
            .for_each(|score| *score = libm::exp(sharpness * (*score - highest)));
        let total: f64 = probabilities.iter().sum();
        probabilities.iter_mut().for_each(|odds| *odds /= total);
    }

    /// In seconds, for a draw from 0 to 1.
    fn pause(&self, situation: &Situation, leaning: f64, unit: f64) -> f64 {
        let residual = self.quantiles.get((unit * self.quantiles.len() as f64) as usize);
        let level = self.weights.score(Group::Intervene, situation.context())
            + leaning
            + f64::from(*residual.unwrap_or(&0.0));
        (PAUSE_UNIT * libm::expm1(level)).min(self.longest.unwrap_or(0.0).into())
    }
}

impl TunedPolicy<'_> {
    /// Each alternative's probability for the average player, before the dials.
    pub fn learned(&self, situation: &Situation, probabilities: &mut Vec<f64>) {
        let sharpness = if self.form == Form::Rate { 1.0 } else { self.sharpness };
        self.policy.sharpened(situation, sharpness, probabilities);
    }

    /// Turns the [learned](Self::learned) probabilities of a gate or a choice into those that an
    /// agent with this player's persona draws from.
    pub fn apply(&self, player: Option<usize>, situation: &Situation, probabilities: &mut [f64]) {
        let alternatives = situation.alternatives.iter().zip(&*probabilities);
        let departures = alternatives.filter(|(one, _)| one.answer != Answer::AsWritten);
        let learned: f64 = departures.map(|(_, probability)| probability).sum();
        // Odds cannot turn down a habit that players always have, and a chance cannot be turned up past 1.
        let (times, pinned) = self.setting();
        let odds = times.max(1.0) * libm::exp(self.leaning(player));
        let turned = times.min(1.0) * (learned * odds / (1.0 + learned * (odds - 1.0)));
        let chance = self.humanness * pinned.unwrap_or(turned);
        for (one, probability) in situation.alternatives.iter().zip(probabilities) {
            *probability = match one.answer {
                Answer::AsWritten => 1.0 - chance,
                _ => chance * *probability / learned.max(f64::MIN_POSITIVE),
            };
        }
    }

    /// Draws an answer. The same `random` gives the same choice for as long as its odds hardly change.
    pub fn draw(
        &self,
        player: Option<usize>,
        situation: &Situation,
        mut random: Random,
        probabilities: &mut Vec<f64>,
    ) -> Answer {
        let (unit, (times, pinned), leaning) =
            (random.unit(), self.setting(), self.leaning(player));
        if self.form == Form::Pause {
            let pause = self.humanness
                * pinned.unwrap_or_else(|| times * self.policy.pause(situation, leaning, unit));
            return if pause > 0.0 { Answer::After(Seconds(pause)) } else { Answer::AsWritten };
        }
        self.learned(situation, probabilities);
        if self.form == Form::Rate {
            let rate = f64::from(self.policy.per_second.unwrap_or(0.0))
                * probabilities.last().unwrap_or(&0.0)
                * (times * libm::exp(leaning));
            let wait = -libm::log1p(-unit) / (self.humanness * pinned.unwrap_or(rate));
            let is_soon = (0.0..RESTART_WINDOW.0).contains(&wait);
            return if is_soon { Answer::After(Seconds(wait)) } else { Answer::AsWritten };
        }
        self.apply(player, situation, probabilities);
        // A race of exponential clocks, in which a candidate keeps its luck whoever else takes part.
        let mut winner = (Answer::AsWritten, 0.0);
        for (one, &probability) in situation.alternatives.iter().zip(&*probabilities) {
            let is_written = one.answer == Answer::AsWritten;
            let lane =
                one.entity.map_or(u64::MAX - u64::from(is_written), |entity| entity.0.into());
            let unit = random.fork(lane).unit();
            // The clock is never below the draw, which spares most candidates the logarithm.
            if probability > winner.1 * unit {
                let speed = probability / (f64::MIN_POSITIVE - libm::log1p(-unit));
                winner = if speed >= winner.1 { (one.answer, speed) } else { winner };
            }
        }
        winner.0
    }

    fn leaning(&self, player: Option<usize>) -> f64 {
        f64::from(*player.and_then(|player| self.policy.leanings.get(player)).unwrap_or(&0.0))
    }

    /// The dial's factor, and its pinned value.
    fn setting(&self) -> (f64, Option<f64>) {
        match self.dial {
            None => (1.0, None),
            Some(Dial::Off) => (1.0, Some(0.0)),
            Some(Dial::Times(times)) => (times, None),
            Some(Dial::Pinned(value)) => (1.0, Some(value)),
        }
    }
}
