//! Cloned cooks, and what each part of the method is worth.

mod edits;
mod tables;

use std::collections::BTreeMap;

use playalike_context::{Behavior, CONTEXTS_FILE};
use playalike_kitchen::{self as kitchen, Trial};
use playalike_learn::KeyScore;
use playalike_learn::contexts::{Options, key_score};
use playalike_project::{RunOptions, ScriptShares};
use playalike_scene::recording::Recording;
use playalike_scene::{Folder, Seconds};
use playalike_tree::Preset;
use serde::Serialize;

use crate::matches::{self, Scores};
use std::sync::Arc;

use playalike_agent::{AnyModel, Error};
use playalike_learn::training::ContextsTraining;
use playalike_output::Monitor;

/// The length of the matches of the clones that Carroll and colleagues published.
const SHORT_MATCH_TICKS: usize = 400;

#[derive(Serialize)]
pub struct Variant {
    name: &'static str,
    #[serde(skip)]
    label: &'static str,
    scores: Scores,
    scores_in_400_ticks: Scores,
    scripted: BTreeMap<String, ScriptShares>,
    /// Means over the held-out patterns of all its networks.
    held_out_loss: f64,
    held_out_accuracy: Option<f64>,
    held_out_keys: Option<KeyScore>,
}

#[derive(Serialize)]
pub struct ContextsStudy {
    variants: Vec<Variant>,
    #[serde(skip)]
    people_scores: Scores,
    people_scores_in_400_ticks: Scores,
}

/// Compiles contexts with the kitchen's scripts beside them.
pub fn behavior(text: &str) -> Result<Behavior, Error> {
    let texts = [(CONTEXTS_FILE, text)].into_iter().chain(kitchen::TREES);
    let files: Vec<_> = texts.map(|(name, text)| (name, text.as_bytes())).collect();
    Ok(Behavior::read(Folder::Memory(&files), CONTEXTS_FILE, &[])?)
}

/// The contexts that work the keys for the kitchen's trees.
pub fn movement() -> Result<[Arc<Behavior>; 1], Error> {
    let (name, text) = kitchen::MOVEMENT;
    Ok([Behavior::read(Folder::Memory(&[(name, text.as_bytes())]), name, &[])?.into()])
}

impl Variant {
    pub fn new(
        name: &'static str,
        label: &'static str,
        training: &ContextsTraining<'_>,
        seed: u64,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let tests =
            || training.learned.networks.iter().filter_map(|network| network.on_held_out.as_ref());
        let patterns: usize = tests().map(|test| test.patterns).sum();
        let held_out_loss =
            tests().map(|test| test.loss * test.patterns as f64).sum::<f64>() / patterns as f64;
        let held_out_keys = key_score(tests());
        let (model, options) =
            (AnyModel::Contexts(training.model.clone()).into(), matches::options(seed));
        let played = matches::play(&model, options.clone(), monitor)?;
        let time_limit = Some(Seconds(SHORT_MATCH_TICKS as f64 * kitchen::TICK_SECONDS));
        let scores_in_400_ticks =
            matches::scores(&model, RunOptions { time_limit, ..options }, monitor)?;
        Ok(Self {
            name,
            label,
            scores: played.outcome(0),
            scores_in_400_ticks,
            scripted: played.script_shares(),
            held_out_loss,
            held_out_accuracy: held_out_keys.as_ref().map(|keys| keys.all.accuracy),
            held_out_keys,
        })
    }
}

impl ContextsStudy {
    pub fn new(
        default: Variant,
        recordings: &[Recording],
        people: &[Trial],
        seed: u64,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let shipped = kitchen::CONTEXTS;
        let mut variants = vec![default];
        for (name, label, text, preset) in [
            (
                "one_network",
                "One network for all jobs",
                edits::one_network(shipped),
                Preset::Default,
            ),
            (
                "no_delays",
                "No delays and no last key",
                edits::without_delays(shipped),
                Preset::Default,
            ),
            ("no_mirror", "No mirror", edits::without_mirror(shipped), Preset::Default),
            (
                "no_stuck_context",
                "No stuck context",
                edits::without_stuck(shipped),
                Preset::Default,
            ),
            ("paper_preset", "The paper's preset", shipped.into(), Preset::Paper),
        ] {
            let behavior = behavior(&text)?;
            let training =
                ContextsTraining::new(&behavior, &recordings, Options { preset, seed }, monitor)?;
            variants.push(Variant::new(name, label, &training, seed, monitor)?);
        }
        let people_scores_in_400_ticks = matches::scores_after(SHORT_MATCH_TICKS, people);
        let people_scores = matches::scores_after(usize::MAX, people);
        Ok(Self { variants, people_scores, people_scores_in_400_ticks })
    }
}
