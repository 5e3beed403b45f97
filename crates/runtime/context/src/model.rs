//! A behavior with its learned networks, and the files that hold them.

use std::collections::BTreeMap;

use playalike_net::tensors::Tensors;
use playalike_net::{Matrix, Network, Scaling};
use playalike_scene::{Folder, Problem, Symbol};
use playalike_tree::{LeafType, Method, Preset, TrainedOn, WEIGHTS_FILE, read_weights};
use serde::{Deserialize, Serialize};

use crate::{Behavior, ContextId, Layout, Policy, ScriptRef};

pub const CONTEXTS_FILE: &str = "contexts.toml";

/// The contents of `model.json`, which `docs/reference/models.md` describes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Numbers {
    #[serde(rename = "playalike_model")]
    pub version: u32,
    pub method: Method,
    pub preset: Preset,
    /// Of each other file as it was written, to tell whether it has changed since.
    pub crc32: BTreeMap<String, u32>,
    pub trained_on: TrainedOn,
    pub networks: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub context: Symbol,
    pub outputs: Vec<Symbol>,
    pub definition_crc32: u32,
    pub patterns: usize,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Learned,
    TooLittleData,
    NoBetterThanConstant,
}

#[derive(Debug)]
pub struct Model {
    pub behavior: Behavior,
    pub trained_on: Option<TrainedOn>,
    /// For each of the behavior's networks, as are the policies.
    pub layouts: Vec<Layout>,
    pub policies: Vec<Option<Policy>>,
    /// What an edit has left without weights.
    pub warnings: Vec<Problem>,
}

impl Model {
    /// A model that has learned nothing, and plays by its scripts.
    pub fn as_written(behavior: Behavior, preset: Preset) -> Self {
        let layouts =
            behavior.networks.iter().map(|plan| Layout::new(&behavior, plan, preset)).collect();
        let policies = vec![None; behavior.networks.len()];
        Self { behavior, trained_on: None, layouts, policies, warnings: Vec::new() }
    }

    pub fn load(
        folder: Folder<'_>,
        numbers: Numbers,
        custom: &[LeafType],
    ) -> Result<Self, Vec<Problem>> {
        let mut model =
            Self::as_written(Behavior::read(folder, CONTEXTS_FILE, custom)?, numbers.preset);
        model.take_weights(folder, &numbers).map_err(|problem| vec![problem])?;
        Ok(Self { trained_on: Some(numbers.trained_on), ..model })
    }

    fn take_weights(&mut self, folder: Folder<'_>, numbers: &Numbers) -> Result<(), Problem> {
        let file = folder.path(WEIGHTS_FILE);
        let damaged = |cause: String| Problem::new(&file, cause).hint("learn the model again");
        let mut tensors = read_weights(folder, numbers.crc32.get(WEIGHTS_FILE).copied())?;
        let behavior = &self.behavior;
        for ((plan, layout), policy) in
            behavior.networks.iter().zip(&self.layouts).zip(&mut self.policies)
        {
            let (context, checksum) =
                (behavior.context(plan.context).name, behavior.checksum_of(plan, layout));
            let fits =
                |entry: &Entry| (entry.context, entry.definition_crc32) == (context, checksum);
            let Some(index) = numbers.networks.iter().position(fits) else {
                let cause = format!(
                    "this network of `{context}`, or an input or value that it reads, has changed since it was learned, so it is not used"
                );
                self.warnings.push(
                    Problem::at(&behavior.file, plan.line, cause).hint("learn the model again"),
                );
                continue;
            };
            if numbers.networks[index].patterns > 0 {
                let found = Policy::from_tensors(&mut tensors, index, layout);
                *policy = Some(found.ok_or_else(|| {
                    damaged(format!("network {index} is missing, or has the wrong shape"))
                })?);
            }
        }
        Ok(())
    }

    /// Whether a network was learned, and is more than a constant.
    pub fn has_weights(&self, network: usize) -> bool {
        self.policies[network].as_ref().is_some_and(|policy| policy.network.is_some())
    }

    /// Whether a context's default script stands in for its networks. An instant choice, such as
    /// a weapon, or a decision is not worth losing the others for: its constant will do.
    pub fn falls_back(&self, id: ContextId) -> bool {
        let context = self.behavior.context(id);
        let is_weak = |&network: &usize| !self.has_weights(network);
        let is_vital = |&&network: &&usize| {
            let plan = &self.behavior.networks[network];
            !plan.is_instant && !self.behavior.decides(plan)
        };
        context.default_script.is_some()
            && (context.networks.iter().filter(is_vital).any(is_weak)
                || context.networks.iter().all(is_weak))
    }

    /// The script that acts in a context, if any does.
    pub fn script(&self, id: ContextId) -> Option<ScriptRef> {
        let context = self.behavior.context(id);
        if self.falls_back(id) { context.default_script } else { context.script }
    }

    /// The networks that run in a context.
    pub(crate) fn running(&self, id: ContextId) -> &[usize] {
        if self.falls_back(id) { &[] } else { &self.behavior.context(id).networks }
    }
}

impl Policy {
    /// Its tensors, as the `index`th network of a model.
    pub fn tensors(&self, index: usize) -> Tensors {
        let constant = Matrix::from_fn(1, self.constant.len(), |_, score| self.constant[score]);
        let mut parts =
            vec![("constant".into(), constant), ("targets".into(), self.targets.table().clone())];
        if let Some((scaling, network)) = &self.network {
            parts.push(("inputs".to_owned(), scaling.table().clone()));
            let layers = network.layers().iter().cloned().enumerate();
            parts.extend(layers.map(|(layer, weights)| (format!("layer{layer}"), weights)));
        }
        parts.into_iter().map(|(part, matrix)| (format!("{index}.{part}"), matrix)).collect()
    }

    fn from_tensors(tensors: &mut Tensors, index: usize, layout: &Layout) -> Option<Self> {
        let mut part = |name: &str| tensors.remove(&format!("{index}.{name}"));
        let layers: Vec<Matrix> = (0..).map_while(|layer| part(&format!("layer{layer}"))).collect();
        let mut sized = |name, columns| part(name).filter(|matrix| matrix.columns() == columns);
        let network = if layers.is_empty() {
            None
        } else {
            let fits = |network: &Network| {
                (network.inputs(), network.outputs()) == (layout.width, layout.scores())
            };
            let scaling = Scaling::from_table(sized("inputs", layout.width)?)?;
            Some((scaling, Network::from_layers(layers).filter(fits)?))
        };
        Some(Self {
            network,
            constant: sized("constant", layout.scores())?.row(0).to_vec(),
            targets: Scaling::from_table(sized("targets", layout.scores())?)?,
        })
    }
}
