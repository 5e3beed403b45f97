//! A classifier of short windows of play, tested on groups that it never saw.

mod boosting;

use playalike_scene::Seconds;
use rayon::prelude::*;
use serde::Serialize;

use crate::contest::Contest;
use crate::measures::{self, Label, Unit};
use crate::play::TimeStep;
use crate::population::Trace;
use crate::resampling::{Estimate, Purpose, RandomOrder, ratio, shuffle, weighted_mean};
use boosting::{Binned, TrainingExample};

pub(crate) const WINDOW: Seconds = Seconds(10.0);
const FOLDS: usize = 5;
/// Of one side. More are sampled.
const MOST_WINDOWS: usize = 4000;
const MOST_IMPORTANT: usize = 8;
/// The whole interval must lie above this, as it omits the luck of training, by which one set of
/// people often scores a little over a half against another.
const LUCKY_AUC: f64 = 0.6;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Detection {
    /// The chance that an agent's window looks more like an agent's than a person's on the same map.
    pub auc: Estimate,
    /// What the detector leaned on most.
    #[serde(skip)]
    pub importances: Vec<FeatureImportance>,
}

impl Detection {
    pub fn is_giveaway(&self) -> bool {
        self.auc.low > LUCKY_AUC
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct FeatureImportance {
    pub name: String,
    pub unit: Unit,
    /// Its share of all that the detector learned.
    pub importance: f64,
    /// The means over windows.
    pub people: f64,
    pub agents: f64,
}

struct Window<'a> {
    trace: &'a Trace,
    /// 0 for the people and 1 for the agents.
    side: usize,
    fold: usize,
    /// A player's windows on one map weigh one together.
    weight: f64,
    features: Vec<Option<f64>>,
}

/// Takes windows from each trace in turn, so that a long one crowds no other out.
fn windows_of<'a>(side: usize, folds: usize, contest: Contest<'a>) -> Vec<Window<'a>> {
    let (setting, population) = (contest.setting, contest.sides.both()[side]);
    let mut random = setting.random(Purpose::Windows).fork(side as u64);
    let mut offered: Vec<(usize, usize, &[TimeStep])> = Vec::new();
    for (index, trace) in population.traces.iter().enumerate() {
        let length = setting.schema.steps_in(WINDOW);
        let mut windows = Vec::from_iter(trace.judged_steps().chunks_exact(length));
        shuffle(&mut windows, &mut random);
        offered.extend(windows.into_iter().enumerate().map(|(turn, steps)| (turn, index, steps)));
    }
    shuffle(&mut offered, &mut random);
    offered.sort_by_key(|&(turn, ..)| turn);
    offered.truncate(MOST_WINDOWS);
    let mut taken = vec![0.0; population.traces.len()];
    offered.iter().for_each(|&(_, index, _)| taken[index] += 1.0);

    // Both sides get the same order, so a stand-in shares a fold with its model.
    let groups = Vec::from_iter(0..population.groups.len());
    let shuffled = RandomOrder::draw(groups.len(), &mut setting.random(Purpose::Folds));
    let mut fold_of = vec![0; groups.len()];
    for (place, group) in shuffled.first(&groups, groups.len()).into_iter().enumerate() {
        fold_of[group] = place % folds;
    }
    let window = |(_, index, steps): (usize, usize, &[TimeStep])| {
        let trace = &population.traces[index];
        let features = measures::detailed(steps, &setting.schema, &setting.stall_limits);
        let weight = trace.weight / taken[index];
        Window { trace, side, fold: fold_of[trace.group], weight, features }
    };
    offered.into_par_iter().map(window).collect()
}

/// Weights by which both sides are equal on every map, so that knowing the map tells nothing.
fn balanced(
    windows: &[Window<'_>],
    is_used: impl Fn(&Window<'_>) -> bool,
    map_weights: &[f64],
) -> Vec<f64> {
    let mut totals = vec![[0.0; 2]; map_weights.len()];
    for window in windows.iter().filter(|window| is_used(window)) {
        totals[window.trace.map][window.side] += window.weight;
    }
    let weight = |window: &Window<'_>| {
        let totals = totals[window.trace.map];
        match is_used(window) && !totals.contains(&0.0) {
            true => map_weights[window.trace.map] * window.weight / totals[window.side],
            false => 0.0,
        }
    };
    windows.iter().map(weight).collect()
}

fn training(
    windows: &[Window<'_>],
    held_out_fold: usize,
    map_weights: &[f64],
) -> Vec<TrainingExample> {
    let weights = balanced(windows, |window| window.fold != held_out_fold, map_weights);
    let used = Vec::from_iter((0..windows.len()).filter(|&example| weights[example] > 0.0));
    let scale = used.len() as f64 / weights.iter().sum::<f64>();
    let training_example = |example: usize| TrainingExample {
        example,
        is_positive: windows[example].side == 1,
        weight: (weights[example] * scale) as f32,
    };
    used.into_iter().map(training_example).collect()
}

/// Of one map's windows by rising score. `times` is how often each side's groups count.
fn area_under_curve(ranked: &[(f32, &Window<'_>)], times: &[Vec<f64>; 2]) -> Option<f64> {
    let (mut people, mut agents, mut wins) = (0.0, 0.0, 0.0);
    for ties in ranked.chunk_by(|one, next| one.0 == next.0) {
        let mut here = [0.0; 2];
        for (_, window) in ties {
            here[window.side] += window.weight * times[window.side][window.trace.group];
        }
        wins += here[1] * (people + here[0] / 2.0);
        (people, agents) = (people + here[0], agents + here[1]);
    }
    ratio(wins, people * agents).map(|area| area.min(1.0))
}

fn importances(
    windows: &[Window<'_>],
    mut gains: Vec<(usize, f64)>,
    contest: Contest<'_>,
) -> Vec<FeatureImportance> {
    let labels = measures::detailed_labels(&contest.setting.schema);
    let weights = balanced(windows, |_| true, &contest.setting.map_weights);
    let total: f64 = gains.iter().map(|(_, gain)| gain).sum();
    gains.retain(|&(_, gain)| gain > 0.0);
    gains.sort_by(|one, other| other.1.total_cmp(&one.1));
    let of_feature = |(feature, gain): (usize, f64)| {
        let [people, agents] = [0, 1].map(|side| {
            let own = windows.iter().zip(&weights).filter(|(window, _)| window.side == side);
            weighted_mean(own.filter_map(|(window, &w)| Some((window.features[feature]?, w))))
        });
        let Label { name, unit } = labels[feature].clone();
        Some(FeatureImportance {
            name,
            unit,
            importance: gain / total,
            people: people?,
            agents: agents?,
        })
    };
    gains.into_iter().filter_map(of_feature).take(MOST_IMPORTANT).collect()
}

pub(crate) fn detect(contest: Contest<'_>) -> Option<Detection> {
    let (setting, groups) = (contest.setting, contest.group_counts());
    let folds = Some(FOLDS.min(groups[0]).min(groups[1])).filter(|&folds| folds > 1)?;
    let windows = Vec::from_iter((0..2).flat_map(|side| windows_of(side, folds, contest)));
    let data = Binned::of(&Vec::from_iter(windows.iter().map(|window| &window.features[..])));
    let fit = |fold: usize| {
        let random = setting.random(Purpose::Trees).fork(fold as u64);
        boosting::fit(&data, windows.len(), &training(&windows, fold, &setting.map_weights), random)
    };
    let fits: Vec<_> = (0..folds).into_par_iter().map(fit).collect();

    let mut by_map = vec![Vec::new(); contest.maps().len()];
    for (example, window) in windows.iter().enumerate() {
        by_map[window.trace.map].push((fits[window.fold].scores[example], window));
    }
    by_map.iter_mut().for_each(|ranked| ranked.sort_by(|one, other| one.0.total_cmp(&other.0)));
    let auc = Estimate::by_bootstrap(groups, setting.random(Purpose::Bootstrap), |times| {
        let maps = by_map.iter().zip(&setting.map_weights);
        weighted_mean(maps.filter_map(|(ranked, &w)| Some((area_under_curve(ranked, times)?, w))))
    })?;
    let gain = |(at, &feature): (usize, &usize)| (feature, fits.iter().map(|f| f.gains[at]).sum());
    let gains = data.features.iter().enumerate().map(gain).collect();
    Some(Detection { auc, importances: importances(&windows, gains, contest) })
}
