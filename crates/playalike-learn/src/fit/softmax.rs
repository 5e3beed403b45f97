//! The default: a regularized softmax over an occasion's alternatives. For a gate there are two,
//! which makes it logistic regression.

use playalike_tree::choice::{Alternative, Group, Measure, Weights};
use rustc_hash::FxHashSet;

use super::columns::{Bearing, CueFilter, Rows};
use super::packed::Row;
use crate::Sample;

/// One sample. Alternatives of one group share the row of the context.
struct Choice {
    contexts: Vec<Row>,
    /// Each alternative's own row, and the index of its context.
    alternatives: Vec<(Row, usize)>,
    taken: usize,
}

pub fn fit(samples: &[&Sample], may_use: &CueFilter<'_>) -> Weights {
    let mut rows = Rows::new(may_use);
    let choices: Vec<Choice> = samples.iter().map(|sample| choice(sample, &mut rows)).collect();
    let mut weights = rows.fit(&choices, 0.05, |rows, choices, weights, gradient| {
        let (mut contexts, mut odds) = (Vec::new(), Vec::new());
        let (mut loss, mut product) = (0.0, 1.0);
        for choice in choices {
            contexts.clear();
            contexts.extend(choice.contexts.iter().map(|&row| rows.score(row, weights)));
            odds.clear();
            odds.extend(
                choice
                    .alternatives
                    .iter()
                    .map(|&(row, context)| rows.score(row, weights) + contexts[context]),
            );
            let highest = odds.iter().copied().fold(f64::MIN, f64::max);
            loss += highest - odds[choice.taken];
            // A gate has two alternatives, so this spares half of its calls.
            let relative =
                |score: f64| if score == highest { 1.0 } else { libm::exp(score - highest) };
            odds.iter_mut().for_each(|score| *score = relative(*score));
            let total: f64 = odds.iter().sum();
            // One logarithm does for many choices.
            product *= total;
            if product > 1e200 {
                loss += libm::log(std::mem::replace(&mut product, 1.0));
            }
            contexts.fill(0.0);
            for (index, ((row, context), odds)) in choice.alternatives.iter().zip(&odds).enumerate()
            {
                let slope = odds / total - f64::from(index == choice.taken);
                rows.add_gradient(*row, slope, gradient);
                contexts[*context] += slope;
            }
            choice
                .contexts
                .iter()
                .zip(&contexts)
                .for_each(|(&row, &slope)| rows.add_gradient(row, slope, gradient));
        }
        loss + libm::log(product)
    });
    rule_out_the_untaken(samples, &mut weights);
    weights
}

/// A few samples say too little against a rejected candidate to keep a crowd from trying it. So the
/// Filter stands for each kind of which no player ever took one, or for all if they took none.
fn rule_out_the_untaken(samples: &[&Sample], weights: &mut Weights) {
    const NEVER: f32 = -30.0;
    let is_rejected = |group: &Group| matches!(group, Group::Rejected(_));
    let taken: FxHashSet<Group> = samples
        .iter()
        .map(|sample| sample.situation.alternatives[sample.taken()].group)
        .filter(is_rejected)
        .collect();
    let offered =
        samples.iter().flat_map(|sample| &sample.situation.alternatives).map(|one| one.group);
    for group in offered.filter(|group| is_rejected(group) && !taken.contains(group)) {
        weights.set(
            if taken.is_empty() { Group::Any } else { group },
            Measure::Rejected.cue(),
            NEVER,
        );
    }
}

fn choice(sample: &Sample, rows: &mut Rows<'_>) -> Choice {
    let situation = &sample.situation;
    let mut groups: Vec<Group> = Vec::new();
    let alternative = |alternative: &Alternative| {
        let group = alternative.group;
        groups.extend(Some(group).filter(|group| !groups.contains(group)));
        let context = groups.iter().position(|&known| known == group).unwrap_or(0);
        (rows.add(Bearing::Candidate(group), situation.cues_of(alternative)), context)
    };
    let alternatives = situation.alternatives.iter().map(alternative).collect();
    // Among alternatives of one group, the context favors none.
    let context = |&group: &Group| {
        let matters = groups.len() > 1 && group != Group::AsWritten;
        rows.add(Bearing::Group(group), if matters { situation.context() } else { &[] })
    };
    Choice { contexts: groups.iter().map(context).collect(), alternatives, taken: sample.taken() }
}
