//! What an import tells its user besides the recordings.

use std::collections::BTreeMap;

use playalike_scene::Problem;
use serde::Serialize;

use crate::mapping::{Mapping, SETTINGS};

#[derive(Default, Serialize)]
pub struct Findings {
    /// For each setting that was not given, what in the data settled it.
    pub guesses: BTreeMap<&'static str, String>,
    /// How many of each sort of thing did not reach the recordings.
    pub left_out: BTreeMap<String, usize>,
    #[serde(skip)]
    pub warnings: Vec<Problem>,
}

impl Findings {
    /// The setting's value: the user's, or else the one that `guess` gives with its reason.
    pub fn settle<T: Clone>(
        &mut self,
        key: &'static str,
        setting: &mut Option<T>,
        guess: impl FnOnce() -> Result<(T, String), Problem>,
    ) -> Result<T, Problem> {
        if let Some(given) = setting {
            return Ok(given.clone());
        }
        let (value, reason) = guess()?;
        self.guesses.insert(key, reason);
        Ok(setting.insert(value).clone())
    }

    pub fn leave_out(&mut self, count: usize, what: impl AsRef<str>) {
        match self.left_out.get_mut(what.as_ref()) {
            Some(known) => *known += count,
            None if count > 0 => _ = self.left_out.insert(what.as_ref().into(), count),
            None => {}
        }
    }

    /// A line for each guess, and for each sort of thing that was left out.
    pub fn summary(&self, mapping: &Mapping) -> String {
        let settings = mapping.settings();
        let guesses = SETTINGS.iter().filter_map(|&(key, _)| {
            Some(format!("  {key} = {}: {}\n", settings[key], self.guesses.get(key)?))
        });
        let left_out = self.left_out.iter().map(|(what, count)| format!("  {what}: {count}\n"));
        let titled = |title, lines: String| {
            if lines.is_empty() { lines } else { format!("{title}\n{lines}") }
        };
        titled("Guessed:", guesses.collect()) + &titled("Left out:", left_out.collect())
    }
}
