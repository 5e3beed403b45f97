//! A behavior with its learned networks, and the files that hold them.

use std::sync::Arc;

use playalike_net::tensors::Tensors;
use playalike_net::{Matrix, Network, Scaling};
use playalike_scene::{Folder, Problem};
use playalike_tree::context_numbers::{Entry, Numbers};
use playalike_tree::{Dials, LeafType, Preset, TrainedOn, read_weights};

use crate::tracker::slot;
use crate::{
    Behavior, ContextId, Layout, Needs, Policy, ScriptRef, Tendency, TendencyKind, Tuning,
};

pub const CONTEXTS_FILE: &str = "contexts.toml";

#[derive(Clone, Debug)]
pub struct Model {
    pub behavior: Arc<Behavior>,
    pub trained_on: Option<TrainedOn>,
    /// For each of the behavior's networks, as are the policies.
    pub layouts: Vec<Layout>,
    pub policies: Vec<Option<Policy>>,
    pub(crate) needs: Needs,
    /// For each of the behavior's trackers that was learned: the crowd's row, and then each player's.
    pub trackers: Vec<Option<Matrix>>,
    /// Whether the others play by the numbers that the file gives them.
    pub has_written_trackers: bool,
    /// The names of the tendencies that were measured.
    pub tendencies: Vec<String>,
    /// Those who have a persona, in order.
    pub players: Vec<String>,
    personas: Vec<f32>,
    pub(crate) parties: Vec<usize>,
    pub tuning: Tuning,
    /// What an edit has left without weights.
    pub warnings: Vec<Problem>,
}

impl Model {
    /// A model that has learned nothing, and plays by its scripts.
    pub fn as_written(behavior: Behavior, preset: Preset) -> Self {
        Self::untrained(behavior, preset, 0)
    }

    fn untrained(behavior: Behavior, preset: Preset, traits: usize) -> Self {
        let layouts =
            behavior.networks.iter().map(|it| Layout::new(&behavior, it, preset, traits)).collect();
        let (policies, behavior) = (vec![None; behavior.networks.len()], Arc::new(behavior));
        let tuning = Tuning::new(&behavior, Dials::default());
        let (trained_on, tendencies, players, personas, parties, warnings) = Default::default();
        Self {
            trackers: vec![None; behavior.trackers.len()],
            needs: Needs::of_play(&behavior),
            has_written_trackers: preset == Preset::Default,
            behavior,
            trained_on,
            layouts,
            policies,
            tendencies,
            players,
            personas,
            parties,
            tuning,
            warnings,
        }
    }

    /// From the files with these names: its contexts, and its weights. Its dials are not yet set.
    pub fn load(
        folder: Folder<'_>,
        [contexts, weights]: [&str; 2],
        numbers: Numbers,
        custom: &[LeafType],
    ) -> Result<Self, Vec<Problem>> {
        let traits = numbers.personas.len().checked_div(numbers.players.len()).unwrap_or(0);
        let behavior = Behavior::read(folder, contexts, custom)?;
        let mut model = Self::untrained(behavior, numbers.preset, traits);
        model.take_weights(folder, weights, &numbers).map_err(|problem| vec![problem])?;
        let Numbers { trained_on, tendencies, players, personas, parties, .. } = numbers;
        Ok(Self { trained_on: Some(trained_on), tendencies, players, personas, parties, ..model })
    }

    /// The persona of one of its players. Without one, it is empty.
    pub fn persona(&self, player: Option<usize>) -> &[f32] {
        let traits = self.personas.len().checked_div(self.players.len()).unwrap_or(0);
        player.and_then(|it| self.personas.get(it * traits..(it + 1) * traits)).unwrap_or_default()
    }

    fn take_weights(
        &mut self,
        folder: Folder<'_>,
        name: &str,
        numbers: &Numbers,
    ) -> Result<(), Problem> {
        let file = folder.path(name);
        let damaged = |cause: String| Problem::new(&file, cause).hint("learn the model again");
        let tensors = read_weights(folder, name, numbers.crc32.get(name).copied())?;
        let behavior = &self.behavior;
        for (network, plan) in behavior.networks.iter().enumerate() {
            let (layout, policy) = (&self.layouts[network], &mut self.policies[network]);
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
                let found = Policy::from_tensors(&tensors, index, layout);
                *policy = Some(found.ok_or_else(|| {
                    damaged(format!("network {index} is missing, or has the wrong shape"))
                })?);
            }
            let all = behavior.trackers.iter().zip(&mut self.trackers);
            for (place, (tracker, rows)) in all.filter(|(it, _)| it.network == network).enumerate()
            {
                let shape =
                    (1 + numbers.players.len(), slot::OFFSETS + tracker.columns.offsets.len());
                *rows = tensors.get(&tracker_tensor(index, place)).cloned();
                if rows.as_ref().is_some_and(|it| (it.rows(), it.columns()) != shape) {
                    return Err(damaged(format!(
                        "a tracker of network {index} has the wrong shape"
                    )));
                }
            }
        }
        Ok(())
    }

    /// The row by which a tracker plays for one of the players, or for the crowd. Without one, its network plays.
    pub fn tracker_row(&self, tracker: usize, player: Option<usize>) -> Option<&[f32]> {
        match &self.trackers[tracker] {
            Some(rows) => Some(rows.row(player.map_or(0, |player| player + 1))),
            None => self.behavior.trackers[tracker]
                .written
                .as_deref()
                .filter(|_| self.has_written_trackers),
        }
    }

    /// Whether trackers work each of a network's outputs, while they have a target.
    pub fn is_all_tracked(&self, network: usize) -> bool {
        let trackers = self.behavior.trackers.iter().enumerate();
        let playing = trackers.filter(|&(index, it)| {
            it.network == network && self.tracker_row(index, None).is_some()
        });
        playing.count() == self.behavior.networks[network].outputs.len()
    }

    /// The sum of the errors that a player's trackers leave, each as a share of the crowd's.
    pub fn tracking_error(&self, player: usize) -> f32 {
        let share = |rows: &Matrix| rows.row(player + 1)[slot::ERROR] / rows.row(0)[slot::ERROR];
        self.trackers.iter().flatten().map(share).sum()
    }

    /// What [`Dials::controls`] may name.
    pub fn control_dials(&self) -> Vec<String> {
        let has_dial =
            |it: &Tendency| it.kind != TendencyKind::Size && self.tendencies.contains(&it.name);
        let tendencies = self.behavior.tendencies().into_iter().filter(has_dial).map(|it| it.name);
        tendencies.chain(self.behavior.biases.iter().map(|it| it.dial.to_string())).collect()
    }

    /// Whether a network was learned, and is more than a constant.
    pub fn has_weights(&self, network: usize) -> bool {
        self.policies[network].as_ref().is_some_and(|policy| policy.network.is_some())
    }

    /// Whether a context's default script stands in for its networks. An instant choice, such as
    /// a weapon, or a decision is not worth losing the others for: its constant will do.
    pub fn falls_back(&self, id: ContextId) -> bool {
        let context = self.behavior.context(id);
        let is_weak =
            |&network: &usize| !self.has_weights(network) && !self.is_all_tracked(network);
        let is_vital = |&&network: &&usize| {
            let plan = &self.behavior.networks[network];
            let steers =
                self.behavior.steering.as_ref().map(|it| plan.outputs.contains(&it.output));
            steers.unwrap_or(!plan.is_instant && !self.behavior.decides(plan))
        };
        // Under a tree, there is always the tree to fall back on.
        (context.default_script.is_some()
            || self.behavior.steering.is_some() && !context.networks.is_empty())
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

/// The name under which a network's tracker is stored.
pub fn tracker_tensor(network: usize, place: usize) -> String {
    format!("{network}.tracker{place}")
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

    fn from_tensors(tensors: &Tensors, index: usize, layout: &Layout) -> Option<Self> {
        let part = |name: &str| tensors.get(&format!("{index}.{name}")).cloned();
        let layers: Vec<Matrix> = (0..).map_while(|layer| part(&format!("layer{layer}"))).collect();
        let sized = |name, columns| part(name).filter(|matrix| matrix.columns() == columns);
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
