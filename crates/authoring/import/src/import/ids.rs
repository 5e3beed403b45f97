//! From the tables' ids to those of a recording.

use playalike_scene::{EntityId, Symbol};
use playalike_sheet::label;
use rustc_hash::FxHashMap;

/// A whole number stays as it is. Text gets the number of its symbol, which is the same in every
/// import, and which a game can ask for.
#[derive(Default)]
pub struct Ids {
    by_text: FxHashMap<String, EntityId>,
    by_lower_case: FxHashMap<String, EntityId>,
    texts: FxHashMap<EntityId, String>,
}

impl Ids {
    /// Fails with the other id that has the same number.
    pub fn add(&mut self, cell: &str) -> Result<EntityId, String> {
        if let Some(&known) = self.by_text.get(cell) {
            return Ok(known);
        }
        let text = label(cell);
        let id = EntityId(text.parse().unwrap_or_else(|_| Symbol::new(&text).to_bits()));
        let first = self.texts.entry(id).or_insert_with(|| text.to_string());
        if *first != text {
            return Err(first.clone());
        }
        self.by_lower_case.entry(text.to_lowercase()).or_insert(id);
        self.by_text.extend([(cell.into(), id), (text.into(), id)]);
        Ok(id)
    }

    pub fn all(&self) -> impl Iterator<Item = (EntityId, &str)> {
        self.texts.iter().map(|(&id, text)| (id, &**text))
    }

    pub fn count(&self) -> usize {
        self.texts.len()
    }

    pub fn find(&self, cell: &str) -> Option<EntityId> {
        let in_any_case = || self.by_lower_case.get(&label(cell).to_lowercase());
        self.by_text.get(cell).or_else(in_any_case).copied()
    }

    pub fn text(&self, id: EntityId) -> &str {
        self.texts.get(&id).map_or("", |text| text)
    }

    /// How logs write that there is no target, unless an entity has that id.
    pub fn means_nobody(cell: &str) -> bool {
        ["-1", "0", "-", "none"].iter().any(|word| word.eq_ignore_ascii_case(cell))
    }
}
