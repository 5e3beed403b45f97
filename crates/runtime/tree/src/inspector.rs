//! Reading an agent's block between ticks, to show what it is doing. Ticking pays nothing for this.

use playalike_scene::expr::{VarId, Variables};
use playalike_scene::{Seconds, Symbol, Value};

use crate::modifiers::{Answer, SiteId};
use crate::tick::{HELD, IDLE, state};
use crate::{NodeId, Tree};

#[derive(Clone, Copy)]
pub struct AgentInspector<'a> {
    pub tree: &'a Tree,
    pub block: &'a [u8],
}

impl AgentInspector<'_> {
    /// Parents before their children.
    pub fn running(self) -> impl Iterator<Item = NodeId> {
        self.tree.nodes().filter(move |&node| state(self.block, node) != IDLE)
    }

    /// Whether a leaf is ready to act, and a Delay or learned movement holds it back.
    pub fn is_held(self, leaf: NodeId) -> bool {
        state(self.block, leaf) == HELD
    }

    /// Those that are set, and that the root or a running node can see. A list reads as its length.
    pub fn variables(self) -> Vec<(Symbol, Value)> {
        let scopes =
            self.running().chain([NodeId::ROOT]).map(|node| &self.tree.info(node).in_scope);
        let mut visible: Vec<VarId> = scopes.flat_map(|scope| scope.iter().copied()).collect();
        visible.sort_unstable();
        visible.dedup();
        let named = |variable| {
            (self.tree.variable_name(variable), self.tree.blackboard(self.block).get(variable))
        };
        visible.into_iter().map(named).filter(|&(_, value)| value != Value::Nothing).collect()
    }

    /// The modifiers that intervened on the last tick, which took so long, each with the node below it.
    pub fn firings(self, elapsed: Seconds) -> impl Iterator<Item = (SiteId, NodeId, Answer)> {
        self.tree.sites().filter_map(move |(id, _)| {
            let (age, answer) = self.tree.last_firing(self.block, id)?;
            let age = age.0 / elapsed.0;
            (-0.5..0.5).contains(&age).then(|| (id, self.tree.decided_for(self.block, id), answer))
        })
    }
}
