//! From samples to choices.

mod cells;
mod lbfgs;
mod naive_bayes;
mod pause;
mod personas;
mod rows;
mod softmax;
mod table;

use std::collections::BTreeSet;

use playalike_agent::AnyModel;
use playalike_scene::{Folder, Problem, Seconds};
use playalike_tree::choice::{Family, Feature, Policy};
use playalike_tree::modifiers::{Form, Site};
use playalike_tree::{
    Entry, LeafType, MODEL_FILE, MODEL_VERSION, Method, Model, Numbers, Preset, TREE_FILE,
    TrainedOn, Tree,
};

pub(crate) use personas::Timing;

use crate::rewrite::Rewrite;
use crate::statistics::{quantile, rounded};
use crate::{Replayed, Sample, SiteSamples};

/// A model, as its files hold it.
pub struct Learned {
    /// The designer's file with the modifiers in it.
    pub tree_xml: String,
    /// Its entries are in the order of the adapted tree's sites.
    pub numbers: Numbers,
    /// Those of learned movement: each file's name and contents.
    pub movement_files: Vec<(String, Vec<u8>)>,
}

impl Learned {
    /// What a game needs of the model's folder: each file's name and contents.
    pub fn files(&self) -> Vec<(String, Vec<u8>)> {
        // Its maps have text for keys, and a number that is not finite is written as null.
        let json = serde_json::to_string_pretty(&self.numbers).unwrap_or_default() + "\n";
        let own =
            [(TREE_FILE.into(), self.tree_xml.clone().into()), (MODEL_FILE.into(), json.into())];
        own.into_iter().chain(self.movement_files.iter().cloned()).collect()
    }

    /// The model exactly as a game would load it.
    pub fn load_whole(&self, custom: &[LeafType]) -> Result<AnyModel, Vec<Problem>> {
        let files = self.files();
        let files = Vec::from_iter(files.iter().map(|(name, contents)| (&**name, &**contents)));
        AnyModel::load(Folder::Memory(&files), custom)
    }

    /// Its tree and modifiers alone, without learned movement.
    pub fn load(&self, custom: &[LeafType]) -> Result<Model, Vec<Problem>> {
        let tree = Tree::read(TREE_FILE.as_ref(), self.tree_xml.as_bytes(), custom)?;
        Ok(Model::new(&tree, Some(self.numbers.clone())))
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
        let traces = if self.preset == Preset::Default { self.traces.infos() } else { &[] };
        let players = if traces.is_empty() { Vec::new() } else { self.traces.players() };
        let entry = |index: usize| {
            let ((site, id), samples @ SiteSamples { kept, all }) =
                (&named[index], &self.by_site[index]);
            let (policy, second) = rayon::join(
                || self.policy(site.form, &Vec::from_iter(kept)),
                || self.second_policy(index, site.form),
            );
            let leanings =
                personas::leanings(&policy, site.form, kept, self.traces.infos(), &players);
            Entry {
                id: id.clone(),
                calls: self.tree.call_path(site.node),
                form: site.form,
                decision_points: all.count,
                interventions: all.interventions,
                by_habit: site
                    .partner()
                    .map(|partner| [site.node, partner].map(|node| samples.counts(site, node))),
                on_second_thought: second.map(|it| Policy { leanings: leanings.clone(), ..it }),
                policy: Policy { leanings, ..policy },
            }
        };
        let modifiers = self.map_sites(entry);
        let tree_xml = rewrite.finish();
        let numbers = Numbers {
            version: MODEL_VERSION,
            method: Method::Tree,
            tree_crc32: Some(crc32fast::hash(tree_xml.as_bytes())),
            preset: self.preset,
            trained_on: self.trained_on(),
            stuck_after: self.stuck_after(),
            movements: Vec::new(),
            movement: None,
            other_movement: None,
            personas: personas::personas(traces, &self.timings, &players),
            players,
            modifiers,
            parameters: self.parameter_policies(),
        };
        Learned { tree_xml, numbers, movement_files: Vec::new() }
    }

    /// Whether the modifiers may use this feature. The paper's see the game's state, and no habits.
    pub fn may_use(&self, feature: Feature) -> bool {
        (self.preset == Preset::Default || feature.family != Family::Habit)
            && self.traces.may_use(feature)
    }

    pub(crate) fn policy(&self, form: Form, samples: &[&Sample]) -> Policy {
        let may_use = |feature| self.may_use(feature);
        if form == Form::Pause {
            return pause::fit(samples, &|feature| {
                self.preset == Preset::Default && may_use(feature)
            });
        }
        let policy = match self.preset {
            Preset::Default => {
                let telling: Vec<&Sample> =
                    samples.iter().copied().filter(|sample| !sample.is_moot).collect();
                let samples = if telling.is_empty() { samples } else { &telling };
                Policy { weights: softmax::fit(samples, &may_use), ..Policy::default() }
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
        let lengths = self.timings.iter().flat_map(|timing| &timing.seconds).copied();
        Seconds(
            (quantile(lengths.collect(), 0.99).unwrap_or(0.0) + self.tree.settings.grace.0).ceil(),
        )
    }

    fn trained_on(&self) -> TrainedOn {
        let groups: BTreeSet<&str> =
            self.traces.origins().map(|origin| origin.player.group()).collect();
        TrainedOn {
            game: self.traces.origins().next().map_or("".into(), |origin| origin.game),
            traces: self.results.len(),
            actions: self.traces.infos().iter().map(|trace| trace.actions).sum(),
            groups: groups.into_iter().map(String::from).collect(),
            held_out: Vec::new(),
        }
    }
}
