//! A game's own leaf, and what was learned through its stand-in.

use playalike_scene::Value;

use super::{IDLE, Pass};
use crate::custom::CustomNode;
use crate::modifiers::{Answer, Modifier, ModifierDecider, SiteId};
use crate::tree::Node;
use crate::{Kind, NodeId, Status};

impl<'a, M: ModifierDecider> Pass<'a, M> {
    /// The game's leaf runs, unless a modifier in its stand-in departs from the tree as it starts.
    /// The leaf cannot know of that, so the stand-in then runs in its place.
    pub(super) fn leaf_or_stand_in(&mut self, id: NodeId, custom: &CustomNode) -> Status {
        let (stand_in, is_starting) = (id.next(), self.agent.state(id) == IDLE);
        if self.agent.state(stand_in) != IDLE || is_starting && self.agent.is_trial {
            return self.tick(stand_in);
        }
        if is_starting && self.choices_within(id).next().is_some() {
            // The decisions lie after these bytes, and stand either way.
            let checkpoint = self.checkpoint(self.tree.fresh.len());
            let status = self.tick(stand_in);
            let departs =
                |site| self.decision(site).is_some_and(|it| it.answer != Answer::AsWritten);
            if self.choices_within(id).any(departs) {
                self.keep(checkpoint);
                return status;
            }
            self.rewind(checkpoint);
        }
        let status = self.custom(id, custom);
        self.agent.work.is_busy |= status == Status::Running;
        self.pause_before_order(id);
        status
    }

    fn choices_within(&self, id: NodeId) -> impl Iterator<Item = SiteId> + use<'a, M> {
        let tree = self.tree;
        let within = tree.sites().filter(move |(_, site)| {
            site.modifier != Modifier::Delay && tree.contains(id, site.node) && site.node != id
        });
        within.map(|(site, _)| site)
    }

    /// Holds back the leaf's order for as long as the stand-in's `Act` would wait.
    fn pause_before_order(&mut self, id: NodeId) {
        let (tree, work) = (self.tree, &self.agent.work);
        let Some(order) = work.request.order.filter(|_| work.acting == Some(id)) else { return };
        let gives_it = |&(_, node): &(NodeId, &Node)| matches!(node.kind, Kind::Act { verb, .. } if verb == order.verb);
        let mut nodes = tree.subtree(id).map(|inner| (inner, &tree.nodes[inner.index()]));
        let Some((act, node)) = nodes.find(gives_it) else { return };
        if let Some((variable, target)) = tree.target_of(act).zip(order.target) {
            self.agent.refresh(variable, Value::Entity(target));
        }
        if self.delays(act, node) {
            self.agent.set_state(act, IDLE);
            self.agent.withdraw(id);
        }
    }
}
