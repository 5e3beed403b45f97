//! What a network's scores mean: how they are trained, and how they become a control.

use crate::functions::{exp, ln, tanh};

/// A kind of output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Axis,
    /// An axis with two scores: the mean and the width of a normal distribution.
    UnsteadyAxis,
    Button,
    /// One of this many.
    Choice(usize),
}

impl Shape {
    pub fn is_axis(self) -> bool {
        matches!(self, Self::Axis | Self::UnsteadyAxis)
    }
}

/// The limits of an unsteady axis's width, where the axis as a whole has a spread of 1.
const NARROWEST: f32 = 0.02;
const WIDTH_RANGE: f32 = 3.0;
/// What the likelihood of its width counts for, beside the squared error of its mean.
const WIDTH_WEIGHT: f32 = 0.1;

/// How buttons and choices are learned and played. A plain axis is its mean, by squared error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// Cross-entropy, and a draw from the probabilities.
    Sampled,
    /// The squared error of squashed scores, and the likeliest value.
    Thresholded,
}

/// The scores of one output. Its targets are 0 or 1, except on an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Head {
    pub shape: Shape,
    pub reading: Reading,
}

#[inline]
fn sigmoid(score: f32) -> f32 {
    let odds = exp(-score.abs());
    // A branch on the sign would be mispredicted as often as the player is.
    odds.max(f32::from(score >= 0.0)) / (1.0 + odds)
}

#[inline]
fn highest(scores: &[f32]) -> f32 {
    scores.iter().fold(f32::MIN, |best, &score| if score > best { score } else { best })
}

impl Head {
    /// How many scores it has.
    pub fn width(self) -> usize {
        match self.shape {
            Shape::Choice(count) => count,
            Shape::UnsteadyAxis => 2,
            Shape::Axis | Shape::Button => 1,
        }
    }

    /// `code` is an axis's number, 0 or 1 for a button, or the index of a choice.
    pub fn write_targets(self, code: f32, targets: &mut [f32]) {
        if let Shape::Choice(_) = self.shape {
            targets.fill(0.0);
            targets[code as usize] = 1.0;
        } else {
            targets[0] = code;
        }
    }

    /// The loss for one pattern. `slopes` gets its derivative by each score, but for what an
    /// unsteady axis's mean does to the likelihood of its width.
    #[inline(always)]
    pub fn loss(self, scores: &[f32], targets: &[f32], slopes: &mut [f32]) -> f32 {
        match (self.shape, self.reading) {
            (Shape::Axis, _) => {
                slopes[0] = scores[0] - targets[0];
                0.5 * slopes[0] * slopes[0]
            }
            (Shape::UnsteadyAxis, _) => {
                let share = sigmoid(scores[1]);
                let width = NARROWEST + WIDTH_RANGE * share;
                let miss = scores[0] - targets[0];
                let surprise = miss * miss / (width * width);
                // The mean learns as a plain axis does. By likelihood it would slight the wide
                // moments, which are the flicks that bring an aim back.
                slopes[0] = miss;
                slopes[1] =
                    WIDTH_WEIGHT * (1.0 - surprise) / width * WIDTH_RANGE * share * (1.0 - share);
                0.5 * miss * miss + WIDTH_WEIGHT * (ln(width / NARROWEST) + 0.5 * surprise)
            }
            (_, Reading::Thresholded) => {
                let mut loss = 0.0;
                for ((slope, &score), target) in slopes.iter_mut().zip(scores).zip(targets) {
                    let squashed = tanh(score);
                    let error = 0.5 * (1.0 + squashed) - target;
                    *slope = error * 0.5 * (1.0 - squashed * squashed);
                    loss += error * error;
                }
                0.5 * loss
            }
            (Shape::Button, Reading::Sampled) => {
                let (score, target) = (scores[0], targets[0]);
                slopes[0] = sigmoid(score) - target;
                0.5 * (score + score.abs()) - score * target + ln(1.0 + exp(-score.abs()))
            }
            (Shape::Choice(_), Reading::Sampled) => {
                let best = highest(scores);
                let (mut total, mut wanted) = (0.0, 0.0);
                for ((odds, score), target) in slopes.iter_mut().zip(scores).zip(targets) {
                    *odds = exp(score - best);
                    total += *odds;
                    wanted += (score - best) * target;
                }
                let share = 1.0 / total;
                for (slope, target) in slopes.iter_mut().zip(targets) {
                    *slope = *slope * share - target;
                }
                ln(total) - wanted
            }
        }
    }

    /// The score that best fits a target with this mean, if nothing else is known.
    pub fn constant_score(self, mean: f32) -> f32 {
        let share = mean.clamp(1e-5, 1.0 - 1e-5);
        match (self.shape, self.reading) {
            (Shape::Axis | Shape::UnsteadyAxis, _) => mean,
            (_, Reading::Thresholded) => libm::atanhf(2.0 * share - 1.0),
            (Shape::Button, Reading::Sampled) => libm::logf(share / (1.0 - share)),
            (Shape::Choice(_), Reading::Sampled) => libm::logf(share),
        }
    }

    /// The second score of an unsteady axis that has this width.
    pub fn width_score(width: f32) -> f32 {
        let share = ((width - NARROWEST) / WIDTH_RANGE).clamp(1e-5, 1.0 - 1e-5);
        libm::logf(share / (1.0 - share))
    }

    /// Where an axis lies: at its center or, if it is unsteady, at a draw from 0 to 1.
    ///
    /// Where the width is near that of the `constant`, it is mostly what the network does not know,
    /// and no tremor of the hand. So it is played only in the share that the network explains.
    pub fn position(self, scores: &[f32], constant: &[f32], draw: Option<f32>) -> f32 {
        let Some(unit) = draw.filter(|_| self.shape == Shape::UnsteadyAxis) else {
            return scores[0];
        };
        let [width, unexplained] =
            [scores, constant].map(|scores| NARROWEST + WIDTH_RANGE * sigmoid(scores[1]));
        let explained = 1.0 - (width * width / (unexplained * unexplained)).min(1.0);
        let unit = unit.clamp(1e-3, 1.0 - 1e-3);
        // A logistic draw needs just one number, and this gives it a deviation of 1.
        scores[0] + explained * width * 0.5513 * libm::logf(unit / (1.0 - unit))
    }

    /// The index of a choice's likeliest value; for a button, 1 if that is pressed.
    pub fn likeliest(self, scores: &[f32]) -> usize {
        if self.shape == Shape::Button {
            return usize::from(scores[0] > 0.0);
        }
        let best = highest(scores);
        scores.iter().position(|&score| score == best).unwrap_or(0)
    }

    /// How often [`Self::pick`] gives this value.
    pub fn chance(self, scores: &[f32], value: usize) -> f32 {
        match (self.shape, self.reading) {
            (Shape::Button, Reading::Sampled) => {
                sigmoid(if value == 1 { scores[0] } else { -scores[0] })
            }
            (Shape::Choice(_), Reading::Sampled) => {
                let best = highest(scores);
                exp(scores[value] - best)
                    / scores.iter().map(|score| exp(score - best)).sum::<f32>()
            }
            _ => f32::from(value == self.likeliest(scores)),
        }
    }

    /// The value to play, numbered as by [`Self::likeliest`], given a draw from 0 to 1.
    pub fn pick(self, scores: &[f32], unit: f32) -> usize {
        match (self.shape, self.reading) {
            (Shape::Button, Reading::Sampled) => usize::from(unit < sigmoid(scores[0])),
            (Shape::Choice(_), Reading::Sampled) => {
                let best = highest(scores);
                let odds = || scores.iter().map(|score| exp(score - best));
                let mut left = unit * odds().sum::<f32>();
                let drawn = odds().position(|odds| {
                    left -= odds;
                    left < 0.0
                });
                drawn.unwrap_or_else(|| self.likeliest(scores))
            }
            _ => self.likeliest(scores),
        }
    }
}

/// Raises the odds between these scores to a power, and keeps their share of the whole.
pub fn sharpen(scores: &mut [f32], power: f32) {
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    let total =
        |power: f32| scores.iter().map(|score| libm::expf(power * (score - highest))).sum::<f32>();
    let level = highest + libm::logf(total(1.0) / total(power));
    scores.iter_mut().for_each(|score| *score = level + power * (*score - highest));
}
