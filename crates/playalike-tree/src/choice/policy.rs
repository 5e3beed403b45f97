//! One modifier's learned numbers. Both presets end in this form: naive Bayes is linear too.

use std::collections::BTreeMap;

use playalike_scene::{Random, Seconds};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Cue, Group, Situation};
use crate::modifiers::{Answer, Form, RESTART_WINDOW};

/// Pauses are modelled on a log scale that is linear below about this long.
const PAUSE_UNIT: f64 = 0.25;

pub fn pause_level(pause: Seconds) -> f32 {
    libm::log1p(pause.0 / PAUSE_UNIT) as f32
}

fn log_sigmoid(odds: f64) -> f64 {
    odds.min(0.0) - libm::log1p(libm::exp(-odds.abs()))
}

type Named = BTreeMap<String, BTreeMap<String, f32>>;

/// How much each cue adds to the score of each group of alternatives.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Named", into = "Named")]
pub struct Weights(FxHashMap<Group, FxHashMap<Cue, f32>>);

impl Weights {
    pub fn set(&mut self, group: Group, cue: Cue, weight: f32) {
        self.0.entry(group).or_default().insert(cue, weight);
    }

    pub fn cues(&self) -> impl Iterator<Item = Cue> {
        self.0.values().flat_map(|weights| weights.keys().copied())
    }

    pub fn score(&self, group: Group, cues: &[(Cue, f32)]) -> f64 {
        let Some(weights) = self.0.get(&group) else { return 0.0 };
        cues.iter()
            .filter_map(|(cue, amount)| Some(f64::from(*weights.get(cue)?) * f64::from(*amount)))
            .sum()
    }
}

impl TryFrom<Named> for Weights {
    type Error = String;

    fn try_from(named: Named) -> Result<Self, String> {
        let mut weights = Self::default();
        for (group, cues) in named {
            for (cue, weight) in cues {
                if !weight.is_finite() {
                    return Err(format!("the weight of `{cue}` is too large"));
                }
                weights.set(group.parse()?, cue.parse()?, weight);
            }
        }
        Ok(weights)
    }
}

impl From<Weights> for Named {
    fn from(weights: Weights) -> Self {
        let named = |cues: FxHashMap<Cue, f32>| {
            cues.into_iter().map(|(cue, weight)| (cue.to_string(), weight)).collect()
        };
        weights.0.into_iter().map(|(group, cues)| (group.to_string(), named(cues))).collect()
    }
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
    /// For a pause: evenly spaced quantiles of what the weights leave of [`pause_level`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub quantiles: Vec<f32>,
    pub weights: Weights,
}

impl Policy {
    /// Each alternative's probability: a softmax over their scores.
    pub fn probabilities(&self, situation: &Situation, probabilities: &mut Vec<f64>) {
        let weights = &self.weights;
        let mut last_context = (Group::AsWritten, 0.0);
        probabilities.clear();
        probabilities.extend(situation.alternatives.iter().map(|alternative| {
            let (group, own) = (alternative.group, situation.cues_of(alternative));
            if last_context.0 != group {
                last_context = (group, weights.score(group, situation.context()));
            }
            let score = last_context.1 + weights.score(group, own) + weights.score(Group::Any, own);
            match self.candidate_bias {
                Some(bias) => log_sigmoid(score + f64::from(bias)),
                None => score,
            }
        }));
        let highest = probabilities.iter().copied().fold(f64::MIN, f64::max);
        probabilities.iter_mut().for_each(|score| *score = libm::exp(*score - highest));
        let total: f64 = probabilities.iter().sum();
        probabilities.iter_mut().for_each(|odds| *odds /= total);
    }

    /// Draws an answer, by inverse transform sampling in every form.
    pub fn draw(
        &self,
        form: Form,
        strength: f64,
        situation: &Situation,
        random: &mut Random,
        probabilities: &mut Vec<f64>,
    ) -> Answer {
        let mut unit = random.unit();
        if form == Form::Pause {
            let residual = self.quantiles.get((unit * self.quantiles.len() as f64) as usize);
            let level = self.weights.score(Group::Intervene, situation.context())
                + f64::from(*residual.unwrap_or(&0.0));
            let pause = (PAUSE_UNIT * libm::expm1(level)).min(self.longest.unwrap_or(0.0).into());
            return if pause > 0.0 {
                Answer::After(Seconds(pause * strength))
            } else {
                Answer::AsWritten
            };
        }
        self.probabilities(situation, probabilities);
        if form == Form::Rate {
            let rate =
                f64::from(self.per_second.unwrap_or(0.0)) * probabilities.last().unwrap_or(&0.0);
            let wait = -libm::log1p(-unit) / (rate * strength);
            return if (0.0..RESTART_WINDOW.0).contains(&wait) {
                Answer::After(Seconds(wait))
            } else {
                Answer::AsWritten
            };
        }
        if strength != 1.0 {
            let departures = probabilities.iter_mut().zip(&situation.alternatives);
            departures
                .filter(|(_, one)| one.answer != Answer::AsWritten)
                .for_each(|(odds, _)| *odds *= strength);
            unit *= probabilities.iter().sum::<f64>();
        }
        let drawn = probabilities.iter().position(|probability| {
            unit -= probability;
            unit < 0.0
        });
        drawn.map_or(Answer::AsWritten, |index| situation.alternatives[index].answer)
    }
}
