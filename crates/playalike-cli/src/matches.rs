//! Agents' matches in the kitchen: playing, summing up and recording them.

use std::collections::BTreeMap;

use playalike::AnyModel;
use playalike_kitchen::{self as kitchen, Layout, Match, Trial};
use playalike_learn::statistics::{Spread, grouped};
use playalike_scene::recording::{Header, Recording, Source};
use playalike_scene::{Problem, Random};
use playalike_tree::TrainedOn;
use rayon::prelude::*;
use serde::Serialize;

use crate::console::Console;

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

/// Who is at the controls when this model plays.
pub fn source(model: &AnyModel) -> Source {
    if model.trained_on().is_some() { Source::Agent } else { Source::Script }
}

/// Writes into the notes of a recording of agents what later commands must know of their model.
pub fn note_model(header: &mut Header, model: &AnyModel) {
    header.note_teachers(&model.trained_on().map(TrainedOn::teachers).unwrap_or_default());
}

pub fn record(
    matches: &[&Match],
    model: &AnyModel,
    label: &str,
    write: impl Fn(Recording) -> Result<(), Problem> + Sync,
    console: &Console,
) -> Result<(), Problem> {
    console.progress("Writing recordings", matches.len(), |progress| {
        matches.par_iter().inspect(|_| progress()).try_for_each(|played| {
            let mut recording =
                played.record(format!("{label}-{}", played.trial.pair), source(model));
            note_model(&mut recording.header, model);
            write(recording)
        })
    })
}
