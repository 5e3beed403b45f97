//! What is wrong with a tree's variables. A fault in a subtree call is reported at the call.

use playalike_scene::{CompactSort, Problem, nearest_name};

use super::blackboards::{Blackboards, ScopeId, Usage};
use super::size::MOST_PROBLEMS;
use crate::xml::{Attribute, Document, Element};

impl Blackboards {
    pub fn problems(&self, document: &Document) -> Vec<Problem> {
        let problem = |usage: &Usage| {
            let name = &*usage.name;
            let fault = |line, cause: String| document.problem(line, cause);
            if let Some(line) = usage.read.filter(|_| !usage.is_set()) {
                return Some(self.unset(usage, line, document));
            }
            if let Some((given, line)) =
                usage.literal.as_ref().zip(usage.as_target).filter(|_| usage.written.is_none())
            {
                let place = document.place(line);
                let cause =
                    format!("`{name}` is a literal here, but {place} needs an entity or a point");
                return Some(
                    fault(given.line, cause).hint(format!("write {name}=\"{{{}}}\"", given.value)),
                );
            }
            let single = usage.as_single.or(usage.literal.as_ref().map(|literal| literal.line));
            if let Some((line, list)) = single.zip(usage.as_list) {
                let calls = || document.elements().filter(|element| element.tag == "SubTree");
                let is_passed =
                    |line| calls().flat_map(|call| &call.attributes).any(|it| it.line == line);
                let [(here, own), (there, other)] = match is_passed(list) && !is_passed(line) {
                    true => [(list, "a list"), (line, "one value")],
                    false => [(line, "one value"), (list, "a list")],
                };
                let cause =
                    format!("`{name}` is {own} here, but {other} on {}", document.place(there));
                return Some(fault(here, cause));
            }
            let (line, written) = usage.folded.zip(usage.written)?;
            let place = document.place(written);
            let cause = format!("this port needs a fixed value, but {place} changes `{name}`");
            Some(fault(line, cause))
        };
        self.usages.iter().filter_map(problem).take(MOST_PROBLEMS).collect()
    }

    /// The names that a blackboard has a value for.
    fn set_in(&self, scope: ScopeId) -> Vec<&str> {
        let keys = self.scopes[scope.0].keys.iter();
        let set = keys.filter(|(_, variable)| self.usages[variable.0 as usize].is_set());
        let mut names = Vec::from_iter(set.map(|(key, _)| &**key));
        // So that a hint does not depend on a hash.
        names.compact_sort();
        names
    }

    fn unset(&self, usage: &Usage, line: usize, document: &Document) -> Problem {
        let name = &*usage.name;
        if let Some((call, caller)) = self.scopes[usage.scope.0].call {
            let call = document.element(call);
            let is_meant = self.set_in(caller).contains(&name) || others_pass(call, name, document);
            let example = format!(
                "a subtree has its own variables; pass this one with {name}=\"{{{name}}}\""
            );
            if let Some(problem) =
                not_passed(call, (name, line), is_meant.then_some(example), document)
            {
                return problem;
            }
        }
        let nearest = nearest_name(name, self.set_in(usage.scope));
        document.problem(line, format!("nothing sets the variable `{name}`")).hint(match nearest {
            _ if name == "it" => "`it` is the candidate only in a Filter, a SetFromList or a Notice; in count(pot, ...) write `pot`".into(),
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None if self.usages.iter().any(|other| other.name == name && other.is_set()) => {
                format!("a subtree has its own variables; have the call share this one with {name}=\"{{{name}}}\"")
            }
            None => format!(
                "a word needs quotes, as in '{name}', and an attribute its entity, as in self.{name}; \
                 what the game or an enum would set needs <Given name=\"{name}\" value=\"...\"/> among the LearningSettings"
            ),
        })
    }

    /// Of a port that needs a literal, and names a variable that has none.
    pub fn not_fixed(&self, scope: ScopeId, port: &Attribute, document: &Document) -> Problem {
        let (name, key) = (&port.name, port.key().unwrap_or_default());
        let example = format!("pass {key}=\"value\" to the subtree");
        if let Some(line) = self.passed_at(scope, key) {
            let cause = format!(
                "this passes a variable, but `{name}` on {} is fixed when the tree is loaded",
                document.place(port.line)
            );
            return document.problem(line, cause).hint(example);
        }
        let call = self.scopes[scope.0].call.map(|(call, _)| document.element(call));
        let of_call = call
            .and_then(|call| not_passed(call, (key, port.line), Some(example.clone()), document));
        of_call.unwrap_or_else(|| {
            let cause =
                format!("`{name}` is fixed when the tree is loaded, and no call passes `{key}`");
            let passed = call.iter().flat_map(|call| &call.attributes).map(|port| &*port.name);
            document.problem(port.line, cause).hint(match nearest_name(key, passed) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => format!("write the value here, or {example}"),
            })
        })
    }
}

fn others_pass(call: &Element, name: &str, document: &Document) -> bool {
    let is_alike =
        |other: &&Element| other.tag == call.tag && other.value("ID") == call.value("ID");
    document.elements().filter(is_alike).any(|other| other.attribute(name).is_some())
}

/// The call's fault, if it has misspelt the name that its subtree reads on this line or, given a
/// hint for that, has left it out. Of two spellings, the one that the file has less often is the slip.
fn not_passed(
    call: &Element,
    (name, line): (&str, usize),
    if_left_out: Option<String>,
    document: &Document,
) -> Option<Problem> {
    let uses = |name: &str| {
        let words = document.text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        words.filter(|&word| word == name).count()
    };
    let ports = call.attributes.iter().filter(|port| port.is_port());
    let similar =
        nearest_name(name, ports.map(|port| &*port.name)).and_then(|it| call.attribute(it));
    let (at, hint) = match similar {
        Some(port) if uses(&port.name) <= uses(name) => {
            (port.line, format!("did you mean `{name}` for `{}`?", port.name))
        }
        Some(_) if !others_pass(call, name, document) => return None,
        _ => (call.line, if_left_out?),
    };
    let cause = format!("this call does not pass `{name}`, which {} reads", document.place(line));
    Some(document.problem(at, cause).hint(hint))
}
