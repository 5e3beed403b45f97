use rustc_hash::FxHashSet;

use super::Recording;
use crate::{Symbol, Value};

/// What a name stands for in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NameRole {
    Kind,
    Attribute,
    /// The value of an attribute, or a kind.
    Word,
    Verb,
}

impl NameRole {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Kind => "kind",
            Self::Attribute => "attribute",
            Self::Word => "word",
            Self::Verb => "verb",
        }
    }
}

/// The names that a game uses, against which a behavior's spelling is checked.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary(FxHashSet<(NameRole, Symbol)>);

impl Vocabulary {
    pub fn of<'a>(recordings: impl IntoIterator<Item = &'a Recording>) -> Self {
        let mut names = Self::default();
        for tick in recordings.into_iter().flat_map(|recording| &recording.ticks) {
            tick.actions.iter().for_each(|action| names.add(NameRole::Verb, action.verb));
            for change in &tick.set {
                change.kind.into_iter().for_each(|kind| names.add(NameRole::Kind, kind));
                for (name, value) in change.attributes.iter() {
                    names.add(NameRole::Attribute, name);
                    if let Value::Symbol(word) = value {
                        names.add(NameRole::Word, word);
                    }
                }
            }
        }
        names
    }

    pub fn add(&mut self, role: NameRole, name: Symbol) {
        self.0.insert((role, name));
        if role == NameRole::Kind {
            self.0.insert((NameRole::Word, name));
        }
    }

    pub fn has(&self, role: NameRole, name: Symbol) -> bool {
        self.0.contains(&(role, name))
    }

    /// The names in one role, in alphabetical order.
    pub fn names(&self, role: NameRole) -> Vec<&'static str> {
        let in_role = self.0.iter().filter(|(known, _)| *known == role);
        let mut names: Vec<_> = in_role.map(|(_, name)| name.as_str()).collect();
        names.sort_unstable();
        names
    }
}
