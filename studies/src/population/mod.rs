//! Whether cooks pass for pairs of people that they never saw, by method and by amount of data.

mod fold;
mod tables;

use std::collections::{BTreeMap, BTreeSet};

use playalike_judge::{Judgement, Verdict};
use playalike_kitchen::PUBLISHED_PEOPLE_SCORES;
use playalike_learn::Baselines;
use playalike_learn::statistics::{MeanAndDeviation, grouped};
use playalike_scene::recording::Recording;
use serde::Serialize;

use crate::matches::MATCHES;
pub use fold::FOLDS;
use fold::{Fold, FoldResult, Method};
use playalike_agent::Error;
use playalike_output::Monitor;

/// The last is all the pairs that a fold has to learn from.
const CURVE: [usize; 4] = [1, 2, 4, 8];

impl Method {
    /// `Both` is the end of the curve.
    const RIVALS: [Self; 5] =
        [Self::OtherPeople, Self::Script, Self::PaperPreset, Self::ContextsAlone, Self::TreeAlone];
}

#[derive(Serialize)]
pub struct PopulationStudy {
    methods: Vec<Row>,
    curve: Vec<Row>,
    /// On the full agents, in each fold.
    verdicts: Vec<Verdict>,
    /// Of the next action, as means over the folds.
    baselines: Baselines,
    matches_per_map: usize,
    #[serde(skip)]
    pub judgements: Vec<Judgement>,
}

/// One kind of agent, over all folds.
#[derive(Clone, Serialize)]
struct Row {
    method: Method,
    pairs: usize,
    auc: f64,
    auc_by_fold: Vec<f64>,
    /// The mean score, over that of all the published pairs.
    scores: BTreeMap<&'static str, f64>,
    /// At the judge's two limits: the share of time in stalls.
    stalls: [f64; 2],
    people_stalls: [f64; 2],
    spread: f64,
    /// The longest stretch shared with the training data, over the longest that is no copy.
    copying: f64,
    next_action_accuracy: Option<f64>,
}

impl PopulationStudy {
    pub fn new(recordings: &[Recording], seed: u64, monitor: &Monitor) -> Result<Self, Error> {
        let pairs = Vec::from_iter(BTreeSet::from_iter(recordings.iter().map(fold::pair)));
        let folds = (0..FOLDS).map(|number| Fold::new(recordings, &pairs, number, seed, monitor));
        let folds: Vec<Fold<'_>> = folds.collect::<Result<_, _>>()?;
        let all_pairs = CURVE[CURVE.len() - 1];
        let showings = |method, pairs| {
            folds.iter().map(|fold| fold.show(method, pairs)).collect::<Result<Vec<_>, _>>()
        };
        let (mut methods, mut curve, mut judgements) = (Vec::new(), Vec::new(), Vec::new());
        for method in Method::RIVALS {
            methods.push(Row::new(method, all_pairs, &showings(method, all_pairs)?));
        }
        for pairs in CURVE {
            let showings = showings(Method::Both, pairs)?;
            curve.push(Row::new(Method::Both, pairs, &showings));
            if pairs == all_pairs {
                for FoldResult { comparison, .. } in &showings {
                    let steps = playalike_judge::Comparison::STEPS;
                    judgements
                        .push(monitor.progress("Judging", steps, |step| comparison.judge(step))?);
                }
            }
        }
        methods.extend(curve.last().cloned());
        let baselines: Vec<Baselines> =
            folds.iter().map(Fold::baselines).collect::<Result<_, _>>()?;
        let baselines = grouped(baselines.into_iter().flatten());
        Ok(Self {
            baselines: baselines.into_iter().map(|(name, shares)| (name, mean(shares))).collect(),
            methods,
            curve,
            verdicts: judgements.iter().map(|judgement| judgement.verdict).collect(),
            matches_per_map: FOLDS * usize::from(MATCHES),
            judgements,
        })
    }
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    MeanAndDeviation::of(&Vec::from_iter(values)).mean
}

impl Row {
    fn new(method: Method, pairs: usize, showings: &[FoldResult]) -> Self {
        let comparisons = || showings.iter().map(|showing| &showing.comparison);
        let auc_by_fold =
            Vec::from_iter(comparisons().filter_map(|it| Some(it.detector()?.auc.value)));
        let stalls = Vec::from_iter(comparisons().map(|it| it.stalls()));
        let at_limit = |limit: usize| stalls.iter().filter_map(move |stalls| stalls.get(limit));
        let scores = grouped(showings.iter().flat_map(|showing| showing.scores.iter().copied()));
        let share = |&(map, people): &(&'static str, f64)| {
            Some((map, MeanAndDeviation::of(scores.get(&map.into())?).mean / people))
        };
        let copying = comparisons().map(|it| it.copying());
        let accuracies = showings.iter().map(|showing| showing.next_action_accuracy);
        Self {
            method,
            pairs,
            auc: mean(auc_by_fold.iter().copied()),
            auc_by_fold,
            scores: PUBLISHED_PEOPLE_SCORES.iter().filter_map(share).collect(),
            stalls: [0, 1].map(|limit| mean(at_limit(limit).map(|it| it.agents.value))),
            people_stalls: [0, 1].map(|limit| mean(at_limit(limit).map(|it| it.people.value))),
            spread: mean(comparisons().filter_map(|it| Some(it.spread()?.ratio.value))),
            copying: copying.map(|it| it.agents as f64 / it.limit as f64).fold(0.0, f64::max),
            next_action_accuracy: accuracies.collect::<Option<Vec<_>>>().map(mean),
        }
    }
}
