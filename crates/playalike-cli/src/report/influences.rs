//! What makes a habit likelier or a pause longer. These are counts over the samples, not a model's
//! weights, so each is true of the traces whichever preset was used.

use playalike_learn::statistics::Spread;
use playalike_tree::choice::{Cue, Family, Measure};
use rustc_hash::FxHashMap;

use super::words;
use crate::table::percent;

const MOST_TOLD: usize = 3;
/// Each side of a split needs this many samples.
const LEAST_SAMPLES: usize = 15;
/// In standard errors. It is high because many cues are tried, and a player's samples are alike.
const LEAST_EVIDENCE: f64 = 4.0;

/// One occasion: its cues, and 1 or 0 for an intervention, or the pause in seconds.
pub struct Observation<'a> {
    pub cues: [&'a [(Cue, f32)]; 2],
    pub outcome: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Rate,
    Pause,
}

struct Split {
    cue: Cue,
    condition: String,
    is_inside: Vec<bool>,
    /// Positive if the outcome is higher inside.
    evidence: f64,
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_unstable_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}

/// Sentences about the strongest cues. `target` is what to call the entity that they speak of.
pub fn influences(
    observations: &[Observation<'_>],
    outcome: Outcome,
    target: &str,
    may_use: impl Fn(Cue) -> bool,
) -> Vec<String> {
    let mut amounts: FxHashMap<Cue, Vec<f32>> = FxHashMap::default();
    for (index, observation) in observations.iter().enumerate() {
        for &(cue, amount) in
            observation.cues.into_iter().flatten().filter(|(cue, _)| cue.family != Family::Place)
        {
            amounts.entry(cue).or_insert_with(|| vec![0.0; observations.len()])[index] = amount;
        }
    }
    // On a log scale, one player who walked away from the keyboard does not decide the matter.
    let levels: Vec<f64> = observations
        .iter()
        .map(|one| if outcome == Outcome::Pause { one.outcome.ln_1p() } else { one.outcome })
        .collect();
    let usable = amounts.into_iter().filter(|&(cue, _)| {
        may_use(cue) && !(outcome == Outcome::Pause && cue == Measure::LastTime.cue())
    });
    let mut splits: Vec<Split> =
        usable.filter_map(|(cue, amounts)| best_split(cue, amounts, &levels, target)).collect();
    splits.sort_by(|left, right| {
        right.evidence.abs().total_cmp(&left.evidence.abs()).then(left.cue.cmp(&right.cue))
    });
    let mut told: Vec<(&Split, String)> = Vec::new();
    for split in &splits {
        if told.len() < MOST_TOLD && told.iter().all(|(earlier, _)| !says_the_same(earlier, split))
        {
            told.extend(sentence(split, observations, outcome).map(|sentence| (split, sentence)));
        }
    }
    told.into_iter().map(|(_, sentence)| sentence).collect()
}

fn best_split(cue: Cue, mut amounts: Vec<f32>, levels: &[f64], target: &str) -> Option<Split> {
    if cue == Measure::LastTime.cue() {
        amounts.iter_mut().for_each(|amount| *amount = amount.max(0.0));
    }
    let is_number = amounts.iter().any(|&amount| amount != 0.0 && amount != 1.0);
    let subject = words::cue(cue, is_number, target)?;
    let mut thresholds = amounts.clone();
    thresholds.sort_unstable_by(f32::total_cmp);
    let mut thresholds: Vec<f32> =
        (1..=8).map(|eighth| thresholds[(thresholds.len() - 1) * eighth / 8]).collect();
    thresholds.dedup();
    let overall = Spread::of(levels);
    let evidence = |threshold: f32| {
        let inside = amounts.iter().zip(levels).filter(|&(&amount, _)| amount >= threshold);
        let (count, sum) = inside
            .fold((0, 0.0), |(count, sum), (_, level)| (count + 1, sum + level - overall.mean));
        let rest = levels.len() - count;
        let error = overall.deviation * (count as f64 * rest as f64 / levels.len() as f64).sqrt();
        (count.min(rest) >= LEAST_SAMPLES && error > 0.0).then_some((threshold, sum / error))
    };
    let (threshold, evidence) = thresholds
        .into_iter()
        .filter_map(evidence)
        .max_by(|left, right| left.1.abs().total_cmp(&right.1.abs()))?;
    let is_flipped = is_number && evidence < 0.0;
    let below = || amounts.iter().copied().filter(|&amount| amount < threshold);
    let highest_below = below().fold(f32::MIN, f32::max);
    let shown = |amount: f32| words::number(amount.into());
    let condition = match (is_number, is_flipped) {
        (false, _) => subject,
        (true, false) => format!("{subject} is {} or more", shown(threshold)),
        (true, true) if below().all(|amount| amount == highest_below) => {
            format!("{subject} is {}", shown(highest_below))
        }
        (true, true) => format!("{subject} is {} or less", shown(highest_below)),
    };
    let is_inside = amounts.iter().map(|&amount| (amount >= threshold) != is_flipped).collect();
    let evidence = if is_flipped { -evidence } else { evidence };
    (evidence.abs() >= LEAST_EVIDENCE).then_some(Split { cue, condition, is_inside, evidence })
}

/// Whether two splits are about one cue, or sort the samples much alike.
fn says_the_same(first: &Split, second: &Split) -> bool {
    let share = |holds: &dyn Fn(bool, bool) -> bool| {
        first.is_inside.iter().zip(&second.is_inside).filter(|&(&a, &b)| holds(a, b)).count() as f64
            / first.is_inside.len() as f64
    };
    let (a, b, both) = (share(&|a, _| a), share(&|_, b| b), share(&|a, b| a && b));
    let correlation = (both - a * b) / (a * (1.0 - a) * b * (1.0 - b)).sqrt();
    let [one, other] = [first.cue, second.cue];
    one.family == other.family && (one.name == other.name || one.family == Family::Map)
        || correlation.abs() > 0.6
}

fn sentence(split: &Split, observations: &[Observation<'_>], outcome: Outcome) -> Option<String> {
    let [inside, outside] = [true, false].map(|side| {
        let outcomes =
            observations.iter().zip(&split.is_inside).filter(|&(_, &inside)| inside == side);
        let outcomes: Vec<f64> = outcomes.map(|(one, _)| one.outcome).collect();
        if outcome == Outcome::Pause { median(outcomes) } else { Spread::of(&outcomes).mean }
    });
    let show = |value| {
        if outcome == Outcome::Pause { words::seconds(value) } else { percent(value) }
    };
    let opening = match (outcome, inside > outside) {
        (Outcome::Rate, true) => "More often",
        (Outcome::Rate, false) => "Less often",
        (Outcome::Pause, true) => "Longer",
        (Outcome::Pause, false) => "Shorter",
    };
    let (inside, outside) = (show(inside), show(outside));
    (inside != outside)
        .then(|| format!("{opening} when {}: {inside} against {outside}.", split.condition))
}
