//! Agents' matches in the kitchen: playing, summing up and recording them.

use std::collections::BTreeMap;
use std::path::Path;

use playalike::AnyModel;
use playalike_kitchen::{self as kitchen, Layout, Match, Trial};
use playalike_learn::statistics::{Spread, grouped};
use playalike_scene::recording::Source;
use playalike_scene::{Problem, Random};
use rayon::prelude::*;
use serde::Serialize;

use crate::console::Console;
use crate::files;

pub type Scores = BTreeMap<String, Spread>;

/// How much of a map's matches scripts were in control of.
#[derive(Clone, Copy, Serialize)]
pub struct Scripted {
    pub ticks: f64,
    pub actions: f64,
}

/// A match depends on the seed, its map and its number, and not on which others are played. A number
/// stands for the same two agents on every map, as a pair of people does.
pub fn play(
    model: &AnyModel,
    layouts: &[Layout],
    matches: u16,
    seed: u64,
    console: &Console,
) -> Vec<Match> {
    let model = playalike::Model::from(model.clone());
    let fixtures: Vec<_> = layouts
        .iter()
        .flat_map(|layout| (1..=matches).map(move |number| (layout, number)))
        .collect();
    console.progress("Cooking", fixtures.len(), |progress| {
        let play = |&(layout, number): &(&Layout, u16)| {
            kitchen::play(&model, layout, number.to_string(), Random(seed).fork(number.into()))
        };
        fixtures.par_iter().map(play).inspect(|_| progress()).collect()
    })
}

/// The scores after so many ticks.
pub fn scores_after<'a>(ticks: usize, trials: impl IntoIterator<Item = &'a Trial>) -> Scores {
    let scores = grouped(
        trials.into_iter().map(|trial| (trial.layout.name(), f64::from(trial.score_after(ticks)))),
    );
    scores.into_iter().map(|(map, scores)| (map.into(), Spread::of(&scores))).collect()
}

pub fn scores(matches: &[Match]) -> Scores {
    scores_after(usize::MAX, matches.iter().map(|played| &played.trial))
}

pub fn scripted(matches: &[Match]) -> BTreeMap<String, Scripted> {
    let share = |(map, matches): (&str, Vec<&Match>)| {
        let total = |count: fn(&Match) -> usize| {
            matches.iter().map(|played| count(played)).sum::<usize>() as f64
        };
        let ticks =
            total(|played| played.scripted_ticks) / total(|played| 2 * played.trial.keys.len());
        let actions = total(|played| played.scripted_deeds) / total(|played| played.deeds).max(1.0);
        (map.into(), Scripted { ticks, actions })
    };
    grouped(matches.iter().map(|played| (played.trial.layout.name(), played)))
        .into_iter()
        .map(share)
        .collect()
}

pub fn record(
    matches: &[&Match],
    source: Source,
    label: &str,
    folder: &Path,
    console: &Console,
) -> Result<(), Problem> {
    console.progress("Writing recordings", matches.len(), |progress| {
        matches.par_iter().inspect(|_| progress()).try_for_each(|played| {
            let recording = played.record(format!("{label}-{}", played.trial.pair), source);
            files::replace_all(&files::plan_recordings(folder, &[recording])?)
        })
    })
}
