//! Resolves every key of every blackboard to a variable, so that remapping costs nothing to run.

use std::sync::Arc;

use playalike_scene::expr::VarId;
use playalike_scene::{Problem, Symbol, nearest_name};
use rustc_hash::FxHashMap;

use super::{MOST_PROBLEMS, Size};
use crate::Kind;
use crate::tree::Node;
use crate::variables::{Variable, literal_value};
use crate::xml::{Attribute, Document};

pub const DEFAULT_CAPACITY: u16 = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ScopeId(usize);

impl ScopeId {
    pub const ROOT: Self = Self(0);
}

#[derive(Default)]
struct Scope {
    /// Where keys that are not remapped by name lead, with `_autoremap`.
    inherits: Option<ScopeId>,
    keys: FxHashMap<String, VarId>,
    /// Its variables, once compiling is over.
    listed: Option<Arc<[VarId]>>,
}

/// How a variable is used, each by the first line that uses it so.
#[derive(Default)]
pub struct Usage {
    pub name: String,
    /// What a subtree call gave it.
    pub literal: Option<Attribute>,
    pub read: Option<usize>,
    pub written: Option<usize>,
    pub as_list: Option<usize>,
    pub as_single: Option<usize>,
    pub as_target: Option<usize>,
    /// Where its literal was compiled into a node.
    pub folded: Option<usize>,
    pub capacity: u16,
    /// Whether a node asks when it was last written.
    pub is_watched: bool,
}

impl Usage {
    fn is_set(&self) -> bool {
        self.written.is_some() || self.literal.is_some()
    }
}

pub struct Blackboards {
    scopes: Vec<Scope>,
    usages: Vec<Usage>,
    /// The ports that subtree calls give, to find a misspelt one.
    passed: Vec<(String, usize)>,
    /// Of all that has been compiled.
    pub size: Size,
}

impl Blackboards {
    pub fn new(size: Size) -> Self {
        Self { scopes: vec![Scope::default()], usages: Vec::new(), passed: Vec::new(), size }
    }

    /// The blackboard of a subtree that is called with these ports.
    pub fn enter(
        &mut self,
        caller: ScopeId,
        autoremap: bool,
        ports: impl Iterator<Item = Attribute>,
    ) -> ScopeId {
        let mut scope = Scope { inherits: autoremap.then_some(caller), ..Scope::default() };
        for port in ports {
            let variable = match port.key() {
                Some(key) => self.resolve(caller, key),
                None => self.create(&port.name, Some(port.clone())),
            };
            self.passed.push((port.name.clone(), port.line));
            scope.keys.insert(port.name, variable);
        }
        self.scopes.push(scope);
        ScopeId(self.scopes.len() - 1)
    }

    pub fn resolve(&mut self, scope: ScopeId, key: &str) -> VarId {
        if key.starts_with('@') {
            return self.resolve(ScopeId::ROOT, key.trim_start_matches('@'));
        }
        if let Some(&variable) = self.scopes[scope.0].keys.get(key) {
            return variable;
        }
        let variable = match self.scopes[scope.0].inherits.filter(|_| !key.starts_with('_')) {
            Some(caller) => self.resolve(caller, key),
            None => self.create(key, None),
        };
        self.size.add_text(key);
        self.scopes[scope.0].keys.insert(key.into(), variable);
        variable
    }

    fn create(&mut self, name: &str, literal: Option<Attribute>) -> VarId {
        self.usages.push(Usage { name: name.into(), literal, ..Usage::default() });
        VarId(self.usages.len() as u32 - 1)
    }

    pub fn usage(&mut self, variable: VarId) -> &mut Usage {
        &mut self.usages[variable.0 as usize]
    }

    /// Counts as set the offered variables that the main tree reads and never sets.
    pub fn accept(&mut self, offered: &[Symbol]) -> Vec<VarId> {
        let take = |name: &Symbol| {
            let variable = *self.scopes[ScopeId::ROOT.0].keys.get(name.as_str())?;
            let usage = &mut self.usages[variable.0 as usize];
            (usage.written.is_none() && usage.as_list.is_none()).then(|| {
                usage.written = usage.read;
                variable
            })
        };
        offered.iter().filter_map(take).collect()
    }

    /// Counts as set the variables of any blackboard that are read and never set, if they are
    /// wanted. Gives each with its name and the line that reads it.
    pub fn accept_unset(
        &mut self,
        is_wanted: impl Fn(&Usage) -> bool,
    ) -> Vec<(VarId, String, usize)> {
        let take = |(index, usage): (usize, &mut Usage)| {
            let line = usage.read.filter(|_| !usage.is_set() && is_wanted(usage))?;
            usage.written = Some(line);
            Some((VarId(index as u32), usage.name.clone(), line))
        };
        self.usages.iter_mut().enumerate().filter_map(take).collect()
    }

    /// The variables that a blackboard names and that can change.
    pub fn variables_in(&mut self, scope: ScopeId) -> Arc<[VarId]> {
        let Scope { keys, listed, .. } = &mut self.scopes[scope.0];
        let list = || {
            let changes = |variable: &VarId| self.usages[variable.0 as usize].written.is_some();
            let mut variables: Vec<_> = keys.values().copied().filter(changes).collect();
            variables.sort_unstable();
            variables.dedup();
            variables.into()
        };
        listed.get_or_insert_with(list).clone()
    }

    pub fn problems(&self, document: &Document) -> Vec<Problem> {
        let mut set_names: Vec<&str> =
            self.usages.iter().filter(|usage| usage.is_set()).map(|usage| &*usage.name).collect();
        set_names.sort_unstable();
        set_names.dedup();
        let problem = |usage: &Usage| {
            let name = &*usage.name;
            let fault = |line, cause: String| document.problem(line, cause);
            if let Some(line) = usage.read.filter(|_| !usage.is_set()) {
                let problem = fault(line, format!("nothing sets the variable `{name}`"));
                return Some(problem.hint(self.how_to_set(name, &set_names, document)));
            }
            if let Some((given, line)) =
                usage.literal.as_ref().zip(usage.as_target).filter(|_| usage.written.is_none())
            {
                let problem = fault(
                    given.line,
                    format!(
                        "`{name}` is a literal here, but {} needs an entity or a point",
                        document.place(line)
                    ),
                );
                return Some(problem.hint(format!("write {name}=\"{{{}}}\"", given.value)));
            }
            let single = usage.as_single.or(usage.literal.as_ref().map(|literal| literal.line));
            if let Some((line, list)) = single.zip(usage.as_list) {
                return Some(fault(
                    line,
                    format!("`{name}` is one value here, but a list on {}", document.place(list)),
                ));
            }
            let (line, written) = usage.folded.zip(usage.written)?;
            Some(fault(
                line,
                format!(
                    "this port needs a fixed value, but {} changes `{name}`",
                    document.place(written)
                ),
            ))
        };

        self.usages.iter().filter_map(problem).take(MOST_PROBLEMS).collect()
    }

    fn how_to_set(&self, name: &str, set_names: &[&str], document: &Document) -> String {
        const MOST_SEARCHED: usize = 1000;
        let misspelt = self
            .passed
            .iter()
            .take(MOST_SEARCHED)
            .find(|(port, _)| port != name && nearest_name(port, [name]).is_some());
        if let Some((port, line)) = misspelt {
            format!("{} passes `{port}`; did you mean `{name}` there?", document.place(*line))
        } else if set_names.contains(&name) {
            format!("a subtree has its own variables; pass this one with {name}=\"{{{name}}}\"")
        } else if let Some(nearest) = nearest_name(name, set_names.iter().copied()) {
            format!("did you mean `{nearest}`?")
        } else {
            format!(
                "a word needs quotes, as in '{name}', and an attribute its entity, as in self.{name}; \
                 what the game or an enum would set needs <Given name=\"{name}\" value=\"...\"/> among the LearningSettings"
            )
        }
    }

    /// Appends every variable, with its first value, to a new agent's memory.
    pub fn lay_out(&mut self, nodes: &[Node], memory: &mut Vec<u8>) -> Vec<Variable> {
        for node in nodes {
            if let Kind::Filter { list, into, .. } = node.kind {
                // A list that is only filled further down the tree has no capacity yet.
                let needed = Some(self.usage(list).capacity).filter(|&known| known > 0);
                self.usage(into).capacity =
                    self.usage(into).capacity.max(needed.unwrap_or(DEFAULT_CAPACITY));
            }
        }
        let place = |usage: &Usage| {
            let capacity = usage.as_list.map(|_| usage.capacity);
            let (name, is_watched) = (usage.name.as_str().into(), usage.is_watched);
            let variable = Variable { name, capacity, offset: memory.len(), is_watched };
            memory.resize(memory.len() + variable.bytes(), 0);
            if let Some(literal) = &usage.literal {
                variable.set(memory, literal_value(&literal.value));
            }
            variable
        };
        self.usages.iter().map(place).collect()
    }
}
