//! The files of a model's folder, whichever method it follows.

use std::path::PathBuf;

use playalike_net::tensors::{self, Tensors};
use playalike_scene::{CRC32, Folder, Problem, text};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub const TREE_FILE: &str = "tree.xml";
pub const MODEL_FILE: &str = "model.json";
pub const WEIGHTS_FILE: &str = "weights.safetensors";
/// The contexts and the weights of a tree's movement, for each ground that it has learned.
pub const MOVEMENT_FILES: [[&str; 2]; 2] =
    [["movement.toml", WEIGHTS_FILE], ["other-movement.toml", "other-weights.safetensors"]];
/// The newest version of the model format.
pub const MODEL_VERSION: u32 = 2;
/// Each trace adds a persona, of up to a kilobyte.
const MAX_MODEL_MEGABYTES: u64 = 256;
const MAX_WEIGHTS_MEGABYTES: u64 = 64;

/// The tensors in a model's file, if it has the checksum that `model.json` gives.
pub fn read_weights(
    folder: Folder<'_>,
    name: &str,
    checksum: Option<u32>,
) -> Result<Tensors, Problem> {
    let file = folder.path(name);
    let damaged = |cause: String| Problem::new(&file, cause).hint("learn the model again");
    let bytes = text::bytes_from(&file, folder.open(name)?, MAX_WEIGHTS_MEGABYTES)?;
    let tensors = tensors::decode(&bytes).map_err(|error| damaged(error.to_string()))?;
    if checksum != Some(CRC32.checksum(&bytes)) {
        return Err(damaged("it is damaged, or belongs to another model.json".into()));
    }
    Ok(tensors)
}

/// Which paper a model follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    #[default]
    Tree,
    Contexts,
}

/// A `model.json` of either method, in a version that this release reads.
pub struct ModelFile {
    pub method: Method,
    file: PathBuf,
    text: String,
}

impl ModelFile {
    pub fn read(folder: Folder<'_>) -> Result<Self, Problem> {
        #[derive(Deserialize)]
        struct Stamp {
            playalike_model: u32,
            #[serde(default)]
            method: Method,
        }
        let file = folder.path(MODEL_FILE);
        let text = text::read_from(&file, folder.open(MODEL_FILE)?, MAX_MODEL_MEGABYTES)?;
        let unchecked = Self { method: Method::Tree, file, text };
        let Stamp { playalike_model: version, method } = unchecked.parse()?;
        if !(1..=MODEL_VERSION).contains(&version) {
            let file = &unchecked.file;
            return Err(Problem::of_version(file, "model", version.into(), MODEL_VERSION));
        }
        Ok(Self { method, ..unchecked })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        serde_json::from_str(&self.text).map_err(|error| Problem::in_json(&self.file, 1, &error))
    }
}
