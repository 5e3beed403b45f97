//! The default: a regularized softmax over a decision point's alternatives. For a gate there are two,
//! which makes it logistic regression.

use std::ops::Range;

use playalike_net::exp_of_negative;
use playalike_tree::choice::{Group, Measure, Weights};
use rustc_hash::FxHashSet;

use super::rows::{Bearing, FeatureFilter, Rows};
use super::table::Row;
use crate::Sample;

/// One sample, as places among the alternatives of all.
struct Choice {
    offered: Range<usize>,
    taken: usize,
}

pub fn fit(samples: &[&Sample], may_use: &FeatureFilter<'_>) -> Weights {
    let (mut rows, mut alternatives) = (Rows::default(), Vec::new());
    let choices =
        Vec::from_iter(samples.iter().map(|sample| choice(sample, &mut rows, &mut alternatives)));
    let table = rows.into_table(may_use);
    let places = Vec::from_iter(alternatives.iter().map(|rows| rows.map(|row| table.place(row))));
    let mut odds = Vec::new();
    let mut weights = table.fit(0.05, |scores, slopes| {
        odds.clear();
        odds.extend(places.iter().map(|&[own, context]| scores[own] + scores[context]));
        let loss = cross_entropy(&choices, &mut odds);
        for (&[own, context], slope) in places.iter().zip(&odds) {
            slopes[own] += slope;
            slopes[context] += slope;
        }
        loss
    });
    rule_out_the_untaken(samples, &mut weights);
    weights
}

/// Also turns each alternative's score into the loss's slope by it.
fn cross_entropy(choices: &[Choice], scores: &mut [f32]) -> f64 {
    let (mut loss, mut product) = (0.0, 1.0);
    for Choice { offered, taken } in choices {
        let own = &mut scores[offered.clone()];
        let highest = own.iter().fold(f32::MIN, |high, &one| if one > high { one } else { high });
        own.iter_mut().for_each(|score| *score -= highest);
        loss -= f64::from(scores[*taken]);
    }
    // In a loop of its own, which vector instructions can take.
    scores.iter_mut().for_each(|score| *score = exp_of_negative(*score));
    for Choice { offered, taken } in choices {
        let odds = &mut scores[offered.clone()];
        let total: f32 = odds.iter().sum();
        let share = total.recip();
        odds.iter_mut().for_each(|odds| *odds *= share);
        scores[*taken] -= 1.0;
        // One logarithm does for many choices.
        product *= f64::from(total);
        if product > 1e200 {
            loss += libm::log(std::mem::replace(&mut product, 1.0));
        }
    }
    loss + libm::log(product)
}

/// A few samples say too little against a rejected candidate to keep a crowd from trying it. So the
/// Filter stands for each kind of which no player ever took one, or for all if they took none.
fn rule_out_the_untaken(samples: &[&Sample], weights: &mut Weights) {
    const NEVER: f32 = -30.0;
    let is_rejected = |group: &Group| matches!(group, Group::Rejected(_));
    let groups = samples.iter().map(|sample| sample.situation.alternatives[sample.taken()].group);
    let taken: FxHashSet<Group> = groups.filter(is_rejected).collect();
    let offered =
        samples.iter().flat_map(|sample| &sample.situation.alternatives).map(|one| one.group);
    for group in offered.filter(|group| is_rejected(group) && !taken.contains(group)) {
        let ruled_out = if taken.is_empty() { Group::Any } else { group };
        weights.set(ruled_out, Measure::Rejected.feature(), NEVER);
    }
}

/// Adds each alternative's own row, and that of the context, which those of one group share.
fn choice<'a>(sample: &'a Sample, rows: &mut Rows<'a>, all: &mut Vec<[Row; 2]>) -> Choice {
    let (situation, start) = (&sample.situation, all.len());
    let alternatives = &situation.alternatives;
    // Among alternatives of one group, the context favors none.
    let are_mixed = alternatives.array_windows().any(|[one, next]| one.group != next.group);
    for (index, alternative) in alternatives.iter().enumerate() {
        let group = alternative.group;
        let context = match alternatives[..index].iter().position(|one| one.group == group) {
            Some(earlier) => all[start + earlier][1],
            None if are_mixed && group != Group::AsWritten => {
                rows.add(Bearing::Group(group), situation.context())
            }
            None => rows.add(Bearing::Group(group), &[]),
        };
        let candidate = rows.add(Bearing::Candidate(group), situation.features_of(alternative));
        all.push([candidate, context]);
    }
    Choice { offered: start..all.len(), taken: start + sample.taken() }
}
