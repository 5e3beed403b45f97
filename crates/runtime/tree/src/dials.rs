//! A designer's say over a learned model.

use std::collections::BTreeMap;

use playalike_scene::{Folder, Problem, text};
use serde::{Deserialize, Serialize};

pub const DIALS_FILE: &str = "dials.json";
const MAX_DIALS_MEGABYTES: u64 = 1;

/// A designer's say over how a learned model plays. The default leaves it as it was learned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Dials {
    /// The groups of players whose play the dials were calibrated to. They count as its teachers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calibrated_on: Vec<String>,
    /// From 0, the tree as written, to 1, all that it has learned.
    pub humanness: f64,
    /// From 0, the slowest players that it learned from, to 1, the quickest. Without it, all of them.
    /// A model of contexts ranks them by how closely its trackers follow their targets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skill: Option<f64>,
    /// Makes every agent the double of this player.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub like: Option<String>,
    /// Whether learned movement is used. Without it, agents take the game's routes and pause as they arrive.
    pub movement: bool,
    /// By a modifier's name. Its `name` in the tree stands for all its uses.
    pub modifiers: BTreeMap<String, Dial>,
    /// Factors on the odds of what networks press, by the name of a tendency or a bias. 1 is as learned.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub controls: BTreeMap<String, f64>,
}

/// A designer's say over one modifier.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Dial {
    /// It never intervenes.
    Off,
    /// Its rate or its pauses are multiplied by this. So is its chance, by a factor below 1, or its
    /// odds, by one above. Where learned movement makes the pauses, a Delay's factor divides the odds of acting.
    Times(f64),
    /// Whatever the situation and the persona, this is its chance at each decision point, its rate a
    /// second or, for a Delay, its seconds.
    Pinned(f64),
}

impl Default for Dials {
    fn default() -> Self {
        let (modifiers, controls, calibrated_on) = Default::default();
        Self {
            humanness: 1.0,
            skill: None,
            like: None,
            movement: true,
            modifiers,
            controls,
            calibrated_on,
        }
    }
}

#[doc(hidden)]
impl Dials {
    pub fn as_file(&self) -> Vec<u8> {
        format!("{:#}\n", serde_json::json!(self)).into()
    }

    /// Sets or, with a factor of 1, frees the dial of a modifier and of all its uses.
    pub fn set(&mut self, modifier: &str, dial: Dial) {
        let uses = format!("{modifier} in ");
        self.modifiers.retain(|other, _| !other.starts_with(&uses));
        self.modifiers.insert(modifier.into(), dial);
        // One use may stay as it was learned while a dial on its `name` changes the others.
        let is_exception =
            self.modifiers.keys().any(|other| modifier.starts_with(&format!("{other} in ")));
        if dial == Dial::Times(1.0) && !is_exception {
            self.modifiers.remove(modifier);
        }
    }

    /// Those of a model's folder, which need have none.
    pub fn read(folder: Folder<'_>) -> Result<Self, Problem> {
        if !folder.has(DIALS_FILE) {
            return Ok(Self::default());
        }
        let file = folder.path(DIALS_FILE);
        let text = text::read_from(&file, folder.open(DIALS_FILE)?, MAX_DIALS_MEGABYTES)?;
        serde_json::from_str(&text).map_err(|error| Problem::in_json(&file, 1, &error))
    }
}

/// Dials, as they apply to one model.
#[derive(Clone, Debug, Default)]
pub struct Tuning {
    pub dials: Dials,
    /// By site.
    pub of_sites: Vec<Option<Dial>>,
    /// The personas that agents draw from.
    pub(crate) cast: Vec<usize>,
}
