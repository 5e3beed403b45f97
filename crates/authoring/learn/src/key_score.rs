//! How well keys are predicted. Most are held for many decisions, so holding them scores high, and
//! only the moments of change show what a network knows.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::predict::surprise;
use crate::{Baseline, Baselines};

#[derive(Clone, Debug, Serialize)]
pub struct KeyScore {
    #[serde(flatten)]
    pub all: Hits,
    /// Of the decisions on which the player did not hold the same key, if there are any.
    pub changes: Option<Hits>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Hits {
    pub decisions: usize,
    /// How often the likeliest key is the player's.
    pub accuracy: f64,
    pub log_loss: f64,
    pub baselines: Baselines,
}

impl KeyScore {
    /// Of several outputs together. None if there is none.
    pub fn pooled(scores: &[&Self]) -> Option<Self> {
        let all = Hits::pooled(scores.iter().map(|score| &score.all))?;
        let changes = Hits::pooled(scores.iter().filter_map(|score| score.changes.as_ref()));
        Some(Self { all, changes })
    }
}

impl Hits {
    pub fn best_baseline(&self) -> f64 {
        self.baselines.values().copied().fold(0.0, f64::max)
    }

    fn pooled<'a>(parts: impl Iterator<Item = &'a Self> + Clone) -> Option<Self> {
        let names = parts.clone().next()?.baselines.keys();
        let decisions: usize = parts.clone().map(|part| part.decisions).sum();
        let mean = |of: &dyn Fn(&Self) -> f64| {
            parts.clone().map(|part| of(part) * part.decisions as f64).sum::<f64>()
                / decisions as f64
        };
        Some(Self {
            decisions,
            accuracy: mean(&|part| part.accuracy),
            log_loss: mean(&|part| part.log_loss),
            baselines: names.map(|name| (*name, mean(&|part| part.baselines[name]))).collect(),
        })
    }
}

#[derive(Clone, Copy, Default)]
struct Sums {
    decisions: usize,
    correct: usize,
    loss: f64,
    /// How often the tally's own baseline was right.
    guessed: usize,
}

impl Sums {
    fn add(&mut self, other: Self) {
        self.decisions += other.decisions;
        self.correct += other.correct;
        self.loss += other.loss;
        self.guessed += other.guessed;
    }
}

/// The decisions about one output, whose keys are numbered: by the key that holding on would give,
/// and then by the player's.
#[derive(Default)]
pub struct KeyTally(BTreeMap<[usize; 2], Sums>);

impl KeyTally {
    /// `chance` is how likely an agent is to press the player's key, and `guess` is a baseline's.
    pub fn add(
        &mut self,
        [held, pressed]: [usize; 2],
        likeliest: usize,
        chance: f64,
        guess: usize,
    ) {
        let [correct, guessed] = [likeliest, guess].map(|key| usize::from(key == pressed));
        let sums = Sums { decisions: 1, correct, loss: surprise(chance), guessed };
        self.0.entry([held, pressed]).or_default().add(sums);
    }

    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(keys, sums)| self.0.entry(keys).or_default().add(sums));
    }

    /// `guesser` is the baseline that made the guesses. None without a decision.
    pub fn score(&self, guesser: Baseline) -> Option<KeyScore> {
        Some(KeyScore {
            all: self.hits(guesser, |_| true)?,
            changes: self.hits(guesser, |[held, pressed]| held != pressed),
        })
    }

    fn hits(&self, guesser: Baseline, counts: fn([usize; 2]) -> bool) -> Option<Hits> {
        let (mut all, mut holding, mut chained) = (Sums::default(), 0, 0);
        for (&[held, pressed], &sums) in self.0.iter().filter(|(keys, _)| counts(**keys)) {
            all.add(sums);
            holding += if pressed == held { sums.decisions } else { 0 };
            chained += if Some(pressed) == self.commonest_after(held) { sums.decisions } else { 0 };
        }
        let share = |count: usize| count as f64 / all.decisions as f64;
        let baselines = [
            (guesser, all.guessed),
            (Baseline::HoldKeys, holding),
            (Baseline::MarkovChain, chained),
        ];
        (all.decisions > 0).then(|| Hits {
            decisions: all.decisions,
            accuracy: share(all.correct),
            log_loss: all.loss / all.decisions as f64,
            baselines: baselines.map(|(name, hits)| (name, share(hits))).into(),
        })
    }

    /// The best chain for these very decisions, which no chain that was learned elsewhere beats.
    fn commonest_after(&self, held: usize) -> Option<usize> {
        let next = self.0.range([held, 0]..=[held, usize::MAX]);
        next.max_by_key(|(_, sums)| sums.decisions).map(|(&[_, pressed], _)| pressed)
    }
}
