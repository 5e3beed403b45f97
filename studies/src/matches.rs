//! Agents' matches in the kitchen, and the scores of people's.

use std::collections::BTreeMap;

use playalike_agent::{Error, Model};
use playalike_kitchen::{KitchenGame, Trial};
use playalike_learn::statistics::{MeanAndDeviation, grouped};
use playalike_output::Monitor;
use playalike_project::{Played, RunOptions, run};

/// On each layout.
pub const MATCHES: u16 = 20;

pub type Scores = BTreeMap<String, MeanAndDeviation>;

pub fn options(seed: u64) -> RunOptions {
    RunOptions { matches: MATCHES, seed, keep_recordings: false, ..RunOptions::default() }
}

/// Some of the models lack a part on purpose, so there is nothing to warn of.
pub fn play(model: &Model, options: RunOptions, monitor: &Monitor) -> Result<Played, Error> {
    run(&KitchenGame::new()?, model, options, &monitor.without_warnings())
}

pub fn scores(model: &Model, options: RunOptions, monitor: &Monitor) -> Result<Scores, Error> {
    Ok(play(model, options, monitor)?.outcome(0))
}

/// The scores after so many ticks.
pub fn scores_after(ticks: usize, trials: &[Trial]) -> Scores {
    let scores =
        grouped(trials.iter().map(|it| (it.layout.name(), f64::from(it.score_after(ticks)))));
    scores.into_iter().map(|(map, scores)| (map.into(), MeanAndDeviation::of(&scores))).collect()
}
