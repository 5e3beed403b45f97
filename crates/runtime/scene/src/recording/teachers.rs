//! Whom the agents in a recording learned from. A judge sees only recordings, and must know.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Header;
use super::read::MAX_HEADER_BYTES;

const NOTE: &str = "teachers";

/// Groups of players, by name. A behavior that has not learned has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Teachers {
    pub learned_from: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub held_out: BTreeSet<String>,
}

impl Header {
    /// None if its notes do not say.
    pub fn teachers(&self) -> Option<Teachers> {
        Teachers::deserialize(self.notes.get(NOTE)?).ok()
    }

    /// A list that would make the header too long to read is left out, and the teachers are then unknown.
    pub fn note_teachers(&mut self, teachers: &Teachers) {
        let note = serde_json::json!(teachers);
        if note.to_string().len() < MAX_HEADER_BYTES / 2 {
            self.notes.insert(NOTE.into(), note);
        }
    }
}
