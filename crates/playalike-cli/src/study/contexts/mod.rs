//! Cloned cooks, and what each part of the method is worth.

mod edits;
mod tables;

use std::collections::BTreeMap;

use playalike_context::{Behavior, CONTEXTS_FILE};
use playalike_kitchen::{self as kitchen, Layout, Match, Trial};
use playalike_learn::KeyScore;
use playalike_learn::contexts::{Options, key_score};
use playalike_scene::Folder;
use playalike_scene::recording::Recording;
use playalike_tree::Preset;
use serde::Serialize;

use crate::console::{Console, Failure};
use crate::lesson::ContextsLesson;
use crate::matches::{self, Scores, Scripted};

/// The length of the matches of the clones that Carroll and colleagues published.
const SHORT_MATCH_TICKS: usize = 400;

/// What every variant learns from and plays on.
pub struct Bench<'a> {
    pub recordings: &'a [Recording],
    pub layouts: &'a [Layout],
    pub matches: u16,
    pub seed: u64,
    pub console: &'a Console,
}

#[derive(Serialize)]
pub struct Variant {
    name: &'static str,
    #[serde(skip)]
    label: &'static str,
    scores: Scores,
    scores_in_400_ticks: Scores,
    scripted: BTreeMap<String, Scripted>,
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
pub fn behavior(text: &str) -> Result<Behavior, Failure> {
    let texts = [(CONTEXTS_FILE, text)].into_iter().chain(kitchen::TREES);
    let files: Vec<_> = texts.map(|(name, text)| (name, text.as_bytes())).collect();
    Ok(Behavior::read(Folder::Memory(&files), CONTEXTS_FILE, &[])?)
}

impl Bench<'_> {
    pub fn learn<'b>(
        &'b self,
        behavior: &'b Behavior,
        preset: Preset,
    ) -> Result<ContextsLesson<'b>, Failure> {
        ContextsLesson::new(
            behavior,
            &self.recordings,
            Options { preset, seed: self.seed },
            self.console,
        )
    }

    pub fn try_out(
        &self,
        name: &'static str,
        label: &'static str,
        lesson: ContextsLesson<'_>,
    ) -> (Variant, Vec<Match>) {
        let tests =
            || lesson.learned.networks.iter().filter_map(|network| network.on_held_out.as_ref());
        let patterns: usize = tests().map(|test| test.patterns).sum();
        let held_out_loss =
            tests().map(|test| test.loss * test.patterns as f64).sum::<f64>() / patterns as f64;
        let held_out_keys = key_score(tests());
        let played = matches::play(
            &lesson.model.into(),
            self.layouts,
            self.matches,
            self.seed,
            self.console,
        );
        let variant = Variant {
            name,
            label,
            scores: matches::scores(&played),
            scores_in_400_ticks: matches::scores_after(
                SHORT_MATCH_TICKS,
                played.iter().map(|played| &played.trial),
            ),
            scripted: matches::scripted(&played),
            held_out_loss,
            held_out_accuracy: held_out_keys.as_ref().map(|keys| keys.all.accuracy),
            held_out_keys,
        };
        (variant, played)
    }
}

impl ContextsStudy {
    pub fn new(bench: &Bench<'_>, default: Variant, people: &[Trial]) -> Result<Self, Failure> {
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
            variants.push(bench.try_out(name, label, bench.learn(&behavior(&text)?, preset)?).0);
        }
        Ok(Self {
            variants,
            people_scores: matches::scores_after(usize::MAX, people),
            people_scores_in_400_ticks: matches::scores_after(SHORT_MATCH_TICKS, people),
        })
    }
}
