//! What a `model.json` says of learned contexts: of a model of contexts, or of a tree's movement.

use std::collections::BTreeMap;

use playalike_scene::Symbol;
use serde::{Deserialize, Serialize};

use crate::{Method, Preset, TrainedOn};

/// `docs/reference/models.md` describes each key.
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
    /// The names of those that the players showed often enough to measure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tendencies: Vec<String>,
    /// The names of those who have a persona, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub players: Vec<String>,
    /// For each of those players in turn, how far each tendency is from the crowd's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub personas: Vec<f32>,
    /// For each of those players, a number that those of one group share.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parties: Vec<usize>,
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
