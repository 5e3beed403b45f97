//! Resolves every key of every blackboard to a variable, so that remapping costs nothing to run.

use std::sync::Arc;

use playalike_scene::expr::{VarId, literal};
use playalike_scene::{CompactSort, Symbol, Value};
use rustc_hash::FxHashMap;

use super::Size;
use crate::tree::Node;
use crate::variables::Variable;
use crate::xml::{Attribute, ElementId};
use crate::{Flow, Kind, NodeInfo, Status};

pub const DEFAULT_CAPACITY: u16 = 32;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ScopeId(pub(super) usize);

impl ScopeId {
    pub const ROOT: Self = Self(0);
}

#[derive(Default)]
pub(super) struct Scope {
    /// The element that calls its subtree, and the blackboard that that stands in.
    pub call: Option<(ElementId, ScopeId)>,
    /// For each key that a call passes, the line of the outermost such call's port.
    passed_at: FxHashMap<String, usize>,
    /// Where keys that are not remapped by name lead, with `_autoremap`.
    inherits: Option<ScopeId>,
    pub keys: FxHashMap<String, VarId>,
    /// Its variables, once compiling is over.
    listed: Option<Arc<[VarId]>>,
}

/// How a variable is used, each by the first line that uses it so. A use inside a subtree
/// counts at the call that passes it.
#[derive(Default)]
pub struct Usage {
    pub name: String,
    /// The blackboard in which it has that name.
    pub scope: ScopeId,
    /// What a subtree call gave it.
    pub literal: Option<Attribute>,
    pub read: Option<usize>,
    pub written: Option<usize>,
    pub as_list: Option<usize>,
    pub as_single: Option<usize>,
    pub as_target: Option<usize>,
    /// Where its literal was compiled into a node.
    pub folded: Option<usize>,
    /// How many ports and expressions read it.
    pub readers: usize,
    pub capacity: u16,
    /// Whether a node asks when it was last written.
    pub is_watched: bool,
}

impl Usage {
    pub fn is_set(&self) -> bool {
        self.written.is_some() || self.literal.is_some()
    }
}

pub struct Blackboards {
    pub(super) scopes: Vec<Scope>,
    pub(super) usages: Vec<Usage>,
    /// Of all that has been compiled.
    pub size: Size,
}

impl Blackboards {
    pub fn new(size: Size) -> Self {
        Self { scopes: vec![Scope::default()], usages: Vec::new(), size }
    }

    /// The blackboard of a subtree that is called with these ports.
    pub fn enter(
        &mut self,
        (call, caller): (ElementId, ScopeId),
        autoremap: bool,
        ports: impl Iterator<Item = Attribute>,
    ) -> ScopeId {
        let inherits = autoremap.then_some(caller);
        let mut scope = Scope { call: Some((call, caller)), inherits, ..Scope::default() };
        for port in ports {
            let variable = match port.key() {
                Some(key) => self.resolve(caller, key),
                None => self.create(ScopeId(self.scopes.len()), &port.name, Some(port.clone())),
            };
            let outer = port.key().and_then(|key| self.passed_at(caller, key));
            scope.passed_at.insert(port.name.clone(), outer.unwrap_or(port.line));
            scope.keys.insert(port.name, variable);
        }
        self.scopes.push(scope);
        ScopeId(self.scopes.len() - 1)
    }

    pub fn passed_at(&self, scope: ScopeId, key: &str) -> Option<usize> {
        let Scope { passed_at, inherits, .. } = &self.scopes[scope.0];
        passed_at.get(key).copied().or_else(|| self.passed_at((*inherits)?, key))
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
            None => self.create(scope, key, None),
        };
        self.size.add_text(key);
        self.scopes[scope.0].keys.insert(key.into(), variable);
        variable
    }

    fn create(&mut self, scope: ScopeId, name: &str, literal: Option<Attribute>) -> VarId {
        self.usages.push(Usage { name: name.into(), scope, literal, ..Usage::default() });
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
            variables.compact_sort();
            variables.dedup();
            variables.into()
        };
        listed.get_or_insert_with(list).clone()
    }

    /// Appends every variable, with its first value, to a new agent's memory.
    pub fn lay_out(
        &mut self,
        nodes: &[Node],
        info: &[NodeInfo],
        memory: &mut Vec<u8>,
    ) -> Vec<Variable> {
        let mut handed_on = vec![0; self.usages.len()];
        for list in (1..nodes.len()).filter_map(|node| list_handed_to(node, nodes, info)) {
            handed_on[list.0 as usize] += 1;
        }
        for node in nodes {
            if let Kind::Filter { list, into, .. } = node.kind {
                // A list that is only filled further down the tree has no capacity yet.
                let needed = Some(self.usage(list).capacity).filter(|&known| known > 0);
                self.usage(into).capacity =
                    self.usage(into).capacity.max(needed.unwrap_or(DEFAULT_CAPACITY));
            }
        }
        let place = |(usage, handed_on): (&Usage, usize)| {
            let capacity = usage.as_list.map(|_| usage.capacity);
            let (name, is_watched) = (usage.name.as_str().into(), usage.is_watched);
            let is_transient = handed_on > 0 && handed_on == usage.readers && !is_watched;
            let variable =
                Variable { name, capacity, is_transient, offset: memory.len(), is_watched };
            memory.resize(memory.len() + variable.bytes(), 0);
            if let Some(passed) = &usage.literal {
                // BehaviorTree.CPP passes a number as one, and the rest as text.
                let (value, spelling) = literal(&passed.value);
                variable
                    .set(memory, (value, spelling.filter(|_| !matches!(value, Value::Number(_)))));
            }
            variable
        };
        self.usages.iter().zip(handed_on).map(place).collect()
    }
}

/// The list that a node reads, if the node before it has always just made that.
fn list_handed_to(node: usize, nodes: &[Node], info: &[NodeInfo]) -> Option<VarId> {
    let (before, parent) = (node - 1, info[node].parent?);
    let (
        Kind::Scan { into, .. } | Kind::Filter { into, .. },
        Kind::Filter { list, .. } | Kind::SetFromList { list, .. },
        Kind::Selector { quit_on: Status::Failure, flow: Flow::Resume | Flow::Restart },
    ) = (&nodes[before].kind, &nodes[node].kind, &nodes[parent.index()].kind)
    else {
        return None;
    };
    let has_conditions = nodes[before..=node].iter().any(|it| it.conditions.is_some());
    (into == list && info[before].parent == Some(parent) && !has_conditions).then_some(*list)
}
