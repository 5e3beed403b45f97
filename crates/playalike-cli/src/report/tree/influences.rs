//! What makes a habit likelier or a pause longer. These are counts over the samples, not a model's
//! weights, so each is true of the traces whichever preset was used.

use playalike_learn::statistics::{Spread, quantile};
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
    /// Says what it is compared with, where that is not all the other samples.
    otherwise: &'static str,
    /// For each sample, unless the cue's number was unknown in it.
    is_inside: Vec<Option<bool>>,
    /// In standard errors.
    evidence: f64,
}

pub fn median(values: Vec<f64>) -> f64 {
    quantile(values, 0.5).unwrap_or(0.0)
}

/// Sentences about the strongest cues. `target` is what to call the entity that they speak of.
pub fn influences(
    observations: &[Observation<'_>],
    outcome: Outcome,
    target: &str,
    may_use: impl Fn(Cue) -> bool,
) -> Vec<String> {
    let mut amounts: FxHashMap<Cue, Vec<Option<f32>>> = FxHashMap::default();
    for (index, observation) in observations.iter().enumerate() {
        for &(cue, amount) in
            observation.cues.into_iter().flatten().filter(|(cue, _)| cue.family != Family::Place)
        {
            amounts.entry(cue).or_insert_with(|| vec![None; observations.len()])[index] =
                Some(amount);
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
        right.evidence.total_cmp(&left.evidence).then(left.cue.cmp(&right.cue))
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

fn best_split(cue: Cue, amounts: Vec<Option<f32>>, levels: &[f64], target: &str) -> Option<Split> {
    // A flag that is missing is false. A number that is missing, such as the length of a route
    // that does not exist, is not zero, and is on neither side.
    let is_number =
        cue != Measure::LastTime.cue() && amounts.iter().flatten().any(|&amount| amount != 1.0);
    let subject = words::cue(cue, is_number, target)?;
    let as_flag = |amount: Option<f32>| Some(f32::from(amount.is_some_and(|amount| amount > 0.0)));
    let amounts = if is_number { amounts } else { amounts.into_iter().map(as_flag).collect() };
    let mut known: Vec<(f32, f64)> =
        amounts.iter().zip(levels).filter_map(|(&amount, &level)| Some((amount?, level))).collect();
    known.sort_by(|left, right| left.0.total_cmp(&right.0));
    let overall = Spread::of(&known.iter().map(|&(_, level)| level).collect::<Vec<_>>());
    let cut_at = |eighth: usize| {
        let cut =
            known.partition_point(|&(amount, _)| amount < known[(known.len() - 1) * eighth / 8].0);
        let excess: f64 = known[cut..].iter().map(|(_, level)| level - overall.mean).sum();
        let above = known.len() - cut;
        let error = overall.deviation * (cut as f64 * above as f64 / known.len() as f64).sqrt();
        (cut.min(above) >= LEAST_SAMPLES && error > 0.0).then_some((cut, excess / error))
    };
    let (cut, evidence) =
        (1..=8).filter_map(cut_at).max_by(|left, right| left.1.abs().total_cmp(&right.1.abs()))?;
    // A number is told from the side on which the outcome is higher.
    let is_flipped = is_number && evidence < 0.0;
    let shown = |index: usize| words::number(known[index].0.into());
    let condition = match (is_number, is_flipped) {
        (false, _) => subject,
        (true, false) => format!("{subject} is {} or more", shown(cut)),
        (true, true) if known[0].0 == known[cut - 1].0 => format!("{subject} is {}", shown(0)),
        (true, true) => format!("{subject} is {} or less", shown(cut - 1)),
    };
    let otherwise = match (known.len() < amounts.len(), is_flipped) {
        (false, _) => "",
        (true, false) => " when it is less",
        (true, true) => " when it is more",
    };
    let is_inside =
        amounts.iter().map(|&amount| Some((amount? >= known[cut].0) != is_flipped)).collect();
    (evidence.abs() >= LEAST_EVIDENCE).then_some(Split {
        cue,
        condition,
        otherwise,
        is_inside,
        evidence: evidence.abs(),
    })
}

/// Whether two splits are about one cue, or sort the samples much alike.
fn says_the_same(first: &Split, second: &Split) -> bool {
    let sides = || first.is_inside.iter().zip(&second.is_inside).filter_map(|(&a, &b)| a.zip(b));
    let share = |holds: fn(&(bool, bool)) -> bool| {
        sides().filter(holds).count() as f64 / sides().count() as f64
    };
    let (a, b, both) = (share(|&(a, _)| a), share(|&(_, b)| b), share(|&(a, b)| a && b));
    let correlation = (both - a * b) / (a * (1.0 - a) * b * (1.0 - b)).sqrt();
    let [one, other] = [first.cue, second.cue];
    one.family == other.family && (one.name == other.name || one.family == Family::Map)
        || correlation.abs() > 0.6
}

fn sentence(split: &Split, observations: &[Observation<'_>], outcome: Outcome) -> Option<String> {
    let [inside, outside] = [true, false].map(|side| {
        let outcomes =
            observations.iter().zip(&split.is_inside).filter(|&(_, &inside)| inside == Some(side));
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
    (inside != outside).then(|| {
        format!(
            "{opening} when {}: {inside} against {outside}{}.",
            split.condition, split.otherwise
        )
    })
}
