//! What an import tells its user besides the recordings.

use std::collections::{BTreeMap, BTreeSet};

use playalike_scene::{Problem, Symbol};
use rustc_hash::FxHashSet;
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
    /// For each list that is guessed, the names that have been judged for it.
    #[serde(skip)]
    judged: BTreeMap<&'static str, BTreeSet<String>>,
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

    /// The same for a list of some of the `names`. A guessed one grows as later matches bring new names.
    pub fn settle_list(
        &mut self,
        key: &'static str,
        setting: &mut Option<Vec<String>>,
        names: impl Iterator<Item = Symbol>,
        guess: impl FnOnce() -> Result<(Vec<String>, String), Problem>,
    ) -> Result<Vec<String>, Problem> {
        if setting.is_none() || self.guesses.contains_key(key) {
            let (judged, names) =
                (self.judged.entry(key).or_default(), FxHashSet::from_iter(names));
            let new = BTreeSet::from_iter(
                names.into_iter().map(|it| it.to_string()).filter(|it| judged.insert(it.clone())),
            );
            if setting.is_none() || !new.is_empty() {
                let (list, reason) = guess()?;
                self.guesses.entry(key).or_insert(reason);
                let (is_first, known) = (setting.is_none(), setting.get_or_insert_default());
                known.extend(Vec::from_iter(
                    list.into_iter()
                        .filter(|it| is_first || new.contains(it) && !known.contains(it)),
                ));
            }
        }
        Ok(setting.clone().unwrap_or_default())
    }

    pub fn leave_out(&mut self, count: usize, what: impl AsRef<str>) {
        if count > 0 {
            *self.left_out.entry(what.as_ref().into()).or_default() += count;
        }
    }

    /// Adds what another thread has left out.
    pub fn merge(&mut self, other: Self) {
        other.left_out.into_iter().for_each(|(what, count)| self.leave_out(count, what));
    }

    /// A line for each guess, and for each sort of thing that was left out.
    pub fn summary(&self, mapping: &Mapping) -> String {
        let settings = mapping.settings();
        let says_any = |key: &str| settings[key].as_array().is_none_or(|list| !list.is_empty());
        let guesses = SETTINGS.iter().filter(|it| says_any(it.0)).filter_map(|&(key, _)| {
            Some(format!("  {key} = {}: {}\n", settings[key], self.guesses.get(key)?))
        });
        let left_out = self.left_out.iter().map(|(what, count)| format!("  {what}: {count}\n"));
        let titled = |title, lines: String| {
            if lines.is_empty() { lines } else { format!("{title}\n{lines}") }
        };
        titled("Guessed:", guesses.collect()) + &titled("Left out:", left_out.collect())
    }
}
