//! From samples to choices.

mod columns;
mod lbfgs;
mod naive_bayes;
mod pause;
mod personas;
mod softmax;

use std::collections::BTreeSet;
use std::path::Path;

use playalike_scene::{Folder, Problem, Seconds};
use playalike_tree::choice::{Cue, Family, Policy};
use playalike_tree::modifiers::{Form, Site};
use playalike_tree::{
    Entry, LeafType, MODEL_VERSION, Method, Model, Numbers, Preset, TREE_FILE, TrainedOn, Tree,
    WEIGHTS_FILE,
};
use rayon::prelude::*;

use crate::rewrite::Rewrite;
use crate::statistics::quantile;
use crate::{Replayed, Sample};

/// A model, as its files hold it.
pub struct Learned {
    /// The designer's file with the modifiers in it.
    pub tree_xml: String,
    /// Its entries are in the order of the adapted tree's sites.
    pub numbers: Numbers,
    /// Of learned movement.
    pub weights: Option<Vec<u8>>,
}

impl Learned {
    /// The model exactly as a game would load it.
    pub fn load(&self, custom: &[LeafType]) -> Result<Model, Vec<Problem>> {
        let tree = Tree::read(Path::new(TREE_FILE), self.tree_xml.as_bytes(), custom)?;
        let files = [(WEIGHTS_FILE, self.weights.as_deref().unwrap_or_default())];
        Model::load(&tree, self.numbers.clone(), Folder::Memory(&files))
            .map_err(|problem| vec![problem])
    }
}

impl Replayed<'_> {
    pub fn fit(&self) -> Learned {
        let mut rewrite = Rewrite::new(&self.tree);
        let mut name = |(_, site): (_, &Site)| {
            let id = rewrite.insert(site.node, site.modifier);
            site.partner().map(|partner| rewrite.insert(partner, site.modifier));
            (*site, id)
        };
        let named: Vec<(Site, String)> = self.tree.sites().map(&mut name).collect();
        // The paper's agents are all alike.
        let traces =
            self.traces.iter().map(|&(trace, _)| trace).filter(|_| self.preset == Preset::Default);
        let traces: Vec<_> = traces.collect();
        let players = Vec::from_iter(
            traces.iter().map(|trace| trace.player.name.clone()).collect::<BTreeSet<_>>(),
        );
        let entries = named.into_par_iter().zip(self.samples_by_site()).with_max_len(1).map(
            |((site, id), with_traces)| {
                let samples: Vec<&Sample> = with_traces.iter().map(|&(_, sample)| sample).collect();
                let policy = self.policy(site.form, &samples);
                let leanings = personas::leanings(&policy, site.form, &with_traces, &players);
                Entry {
                    id,
                    calls: self.tree.call_path(site.node),
                    form: site.form,
                    occasions: samples.len(),
                    interventions: samples.iter().filter(|sample| sample.intervened()).count(),
                    policy: Policy { leanings, ..policy },
                    on_second_thought: None,
                }
            },
        );
        let modifiers = entries.collect();
        let tree_xml = rewrite.finish();
        let numbers = Numbers {
            version: MODEL_VERSION,
            method: Method::Tree,
            tree_crc32: Some(crc32fast::hash(tree_xml.as_bytes())),
            preset: self.preset,
            trained_on: self.trained_on(),
            stuck_after: self.stuck_after(),
            movement: None,
            personas: personas::personas(&traces, &players),
            players,
            modifiers,
        };
        Learned { tree_xml, numbers, weights: None }
    }

    /// Whether the modifiers may use this cue. The paper's see the game's state, and no habits.
    pub fn may_use(&self, cue: Cue) -> bool {
        (self.preset == Preset::Default || cue.family != Family::Habit)
            && !self.tree.settings.overlooks(cue)
    }

    pub(crate) fn policy(&self, form: Form, samples: &[&Sample]) -> Policy {
        let may_use = |cue| self.may_use(cue);
        if form == Form::Pause {
            return pause::fit(samples, &|cue| self.preset == Preset::Default && may_use(cue));
        }
        let policy = match self.preset {
            Preset::Default => {
                let telling: Vec<&Sample> =
                    samples.iter().copied().filter(|sample| !sample.is_moot).collect();
                Policy {
                    weights: softmax::fit(
                        if telling.is_empty() { samples } else { &telling },
                        &may_use,
                    ),
                    ..Policy::default()
                }
            }
            Preset::Paper => naive_bayes::fit(samples, form, &may_use),
        };
        // Scaled so that the model expects as many restarts in the players' time as they made.
        let per_second = (form == Form::Rate).then(|| {
            let mut probabilities = Vec::new();
            let mut expected = |sample: &&Sample| {
                policy.probabilities(&sample.situation, &mut probabilities);
                probabilities.last().unwrap_or(&0.0) * sample.exposure.0
            };
            let fired = samples.iter().filter(|sample| sample.intervened()).count();
            rounded(fired as f64 / samples.iter().map(&mut expected).sum::<f64>().max(1e-9))
        });
        Policy { per_second, ..policy }
    }

    /// Longer than 99 in 100 of the players' steps, with the grace to spare.
    fn stuck_after(&self) -> Seconds {
        let lengths = self.traces.iter().flat_map(|(trace, _)| {
            trace.steps.iter().map(|step| step.due as f64 * trace.interval.0)
        });
        Seconds(
            (quantile(lengths.collect(), 0.99).unwrap_or(0.0) + self.tree.settings.grace.0).ceil(),
        )
    }

    fn trained_on(&self) -> TrainedOn {
        let traces = || self.traces.iter().map(|(trace, _)| trace);
        TrainedOn {
            game: traces().next().map_or("".into(), |trace| trace.recording.header.game),
            traces: self.traces.len(),
            actions: traces().map(|trace| trace.steps.len()).sum(),
            groups: traces()
                .map(|trace| trace.player.group().into())
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect(),
        }
    }
}

/// To four digits, so that a model's file is short and its diffs show real changes.
pub(crate) fn rounded(number: f64) -> f32 {
    format!("{number:.3e}").parse().ok().filter(|number: &f32| number.is_finite()).unwrap_or(0.0)
}
