//! How players move, as a model holds it.

use playalike_net::{Network, Scaling};
use playalike_scene::{Folder, Problem, Seconds};
use serde::{Deserialize, Serialize};

use super::Senses;
use crate::{WEIGHTS_FILE, read_weights};

/// A model has a network for each ground. These are their keys in `model.json`, and start their tensors' names.
const KEYS: [&str; 2] = ["movement", "other_movement"];

/// The movement on one ground, as `model.json` has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MovementNumbers {
    /// The time between decisions.
    pub interval: Seconds,
    /// Players hardly ever went this long without getting nearer to their target.
    pub lost_after: Seconds,
    /// Or waited this long for a target that was shut.
    pub longest_wait: Seconds,
    pub patterns: usize,
    /// The cross-entropy on play that was held out, and that of a constant.
    pub loss: f32,
    pub constant_loss: f32,
    pub weights_crc32: u32,
    pub senses: Senses,
}

#[derive(Clone, Debug)]
pub struct MovementModel {
    pub numbers: MovementNumbers,
    pub(super) scaling: Scaling,
    pub(super) network: Network,
}

impl MovementModel {
    pub fn load_all(
        folder: Folder<'_>,
        all: [&Option<MovementNumbers>; 2],
    ) -> Result<Vec<Self>, Problem> {
        let mut movements = Vec::new();
        for (key, numbers) in KEYS.into_iter().zip(all) {
            if let Some(numbers) = numbers {
                movements.push(Self::load(folder, key, numbers.clone())?);
            }
        }
        Ok(movements)
    }

    fn load(folder: Folder<'_>, key: &str, numbers: MovementNumbers) -> Result<Self, Problem> {
        let tensors = read_weights(folder, WEIGHTS_FILE, Some(numbers.weights_crc32))?;
        let layers = (0..).map_while(|index| tensors.get(&format!("{key}.layer{index}")).cloned());
        let shape = (numbers.senses.width(), numbers.senses.ground.head().width());
        let network = Network::from_layers(layers.collect())
            .filter(|network| (network.inputs(), network.outputs()) == shape);
        let table = tensors
            .get(&format!("{key}.inputs"))
            .cloned()
            .filter(|table| table.columns() == shape.0);
        match table.and_then(Scaling::from_table).zip(network) {
            Some((scaling, network)) => Ok(Self { numbers, scaling, network }),
            None => Err(Problem::new(
                &folder.path(WEIGHTS_FILE),
                format!("its network does not fit the `{key}` of model.json"),
            )
            .hint("learn the model again")),
        }
    }
}
