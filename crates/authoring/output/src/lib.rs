//! What authoring gives its caller: progress and warnings, summaries, tables and files.
//!
//! This crate is internal to Playalike and may change in any release.

mod additions;
pub mod files;
#[cfg(feature = "interrupt")]
pub mod interrupt;
pub mod listing;
mod monitor;
pub mod swap;
pub mod table;

pub use additions::Additions;
pub use monitor::{Monitor, Update};

/// All that a job found, as the `playalike` command prints it.
#[derive(Clone, Debug)]
pub struct Summary {
    /// For a person to read.
    pub text: String,
    /// What the command gives with `--json`.
    pub json: serde_json::Value,
}

#[doc(hidden)]
impl Summary {
    pub fn add_sentence(&mut self, sentence: Option<String>) {
        self.text.extend(sentence.map(|sentence| sentence + "\n"));
    }

    /// Takes over the keys of another object.
    pub fn add_json(&mut self, more: serde_json::Value) {
        if let (Some(own), serde_json::Value::Object(more)) = (self.json.as_object_mut(), more) {
            own.extend(more);
        }
    }

    /// Also says how many recordings were left out.
    pub fn skipping(mut self, skipped: usize) -> Self {
        self.json["skipped_recordings"] = skipped.into();
        self.add_sentence(tell_of_skipped(skipped));
        self
    }
}

pub fn tell_of_skipped(skipped: usize) -> Option<String> {
    let count = table::counted(skipped, "recording");
    (skipped > 0).then(|| format!("Left out: {count} that could not be read."))
}
