use std::path::Path;

use rustc_hash::FxHashSet;

use super::Recording;
use crate::expr::{Field, as_number};
use crate::{Problem, Symbol, Value, nearest_name};

/// What a name stands for in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum NameRole {
    Kind,
    Attribute,
    /// The value of an attribute, an arg or a control, a kind, or a map.
    Word,
    Verb,
    /// Of an action.
    Arg,
    Control,
    /// `facing`, which a recording need not give.
    Pose,
}

/// A name of the game's in a behavior, with the first line that uses it.
pub type Mention = (NameRole, Symbol, usize);

impl NameRole {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Kind => "kind",
            Self::Attribute => "attribute",
            Self::Word => "word",
            Self::Verb => "verb",
            Self::Arg => "arg",
            Self::Control => "control",
            Self::Pose => "key",
        }
    }
}

/// The names that a game uses, against which a behavior's spelling is checked.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary(FxHashSet<(NameRole, Symbol)>);

impl Vocabulary {
    pub fn of<'a>(recordings: impl IntoIterator<Item = &'a Recording>) -> Self {
        let (mut names, mut has_facing) = (Self::default(), false);
        for recording in recordings {
            names.add(NameRole::Word, recording.header.map);
            for tick in &recording.ticks {
                for action in &tick.actions {
                    names.add(NameRole::Verb, action.verb);
                    names.add_all(NameRole::Arg, action.args.iter());
                }
                tick.controls
                    .iter()
                    .for_each(|controls| names.add_all(NameRole::Control, controls.values.iter()));
                for change in &tick.set {
                    change.kind.into_iter().for_each(|kind| names.add(NameRole::Kind, kind));
                    has_facing |= change.facing.is_some();
                    names.add_all(NameRole::Attribute, change.attributes.iter());
                }
            }
        }
        if has_facing {
            names.add(NameRole::Pose, "facing".into());
        }
        names
    }

    fn add_all(&mut self, role: NameRole, values: impl Iterator<Item = (Symbol, Value)>) {
        for (name, value) in values {
            self.add(role, name);
            // As an arg, "1" names a choice. Elsewhere it is most likely a number that was quoted by mistake.
            if let Value::Symbol(word) = value
                && (role != NameRole::Arg || as_number(value).is_none())
            {
                self.add(NameRole::Word, word);
            }
        }
    }

    /// The names that `file` uses and `source` does not. Those that are a slip away from a name
    /// that it does use have a hint, and are most likely misspelt.
    pub fn lacks(&self, file: &Path, mentions: &[Mention], source: &str) -> Vec<Problem> {
        let problem = |&(role, name, line): &Mention| {
            let cause = format!("the {} `{name}` does not occur in {source}", role.noun());
            let problem = Problem::at(file, line, cause);
            let built_in =
                Field::built_in().filter(|_| role == NameRole::Attribute).map(Symbol::as_str);
            match nearest_name(name.as_str(), self.names(role).into_iter().chain(built_in)) {
                Some(nearest) => problem.hint(format!("did you mean `{nearest}`?")),
                None => problem,
            }
        };
        mentions.iter().filter(|&&(role, name, _)| !self.has(role, name)).map(problem).collect()
    }

    pub fn add(&mut self, role: NameRole, name: Symbol) {
        self.0.insert((role, name));
        if role == NameRole::Kind {
            self.0.insert((NameRole::Word, name));
        }
    }

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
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
