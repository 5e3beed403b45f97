use playalike_scene::expr::Field;
use playalike_scene::recording::{NameRole, Vocabulary};
use playalike_scene::{Problem, Symbol, nearest_name};

use crate::Tree;

impl Tree {
    /// The kinds, attributes, words and verbs that the tree uses and `source` does not. Those that
    /// are a slip away from a name that it does use have a hint, and are most likely misspelt.
    pub fn unknown_names(&self, known: &Vocabulary, source: &str) -> Vec<Problem> {
        let unknown = self.mentions.iter().filter(|&&(role, name, _)| !known.has(role, name));
        let problem = |&(role, name, line): &(NameRole, Symbol, usize)| {
            let cause = format!("the {} `{name}` does not occur in {source}", role.noun());
            let problem = Problem::at(&self.document.file, line, cause);
            let built_in =
                Field::built_in().filter(|_| role == NameRole::Attribute).map(Symbol::as_str);
            match nearest_name(name.as_str(), known.names(role).into_iter().chain(built_in)) {
                Some(nearest) => problem.hint(format!("did you mean `{nearest}`?")),
                None => problem,
            }
        };
        unknown.map(problem).collect()
    }
}
