//! Delay: runs in place of an action leaf for a while, as people pause before they act.

use playalike_scene::expr::Variables;

use super::decision::digest;
use super::{Answer, Mind, Modifier};
use crate::NodeId;
use crate::tick::{HELD, Pass, RUNNING};
use crate::tree::Node;

impl<M: Mind> Pass<'_, M> {
    /// Whether the leaf must not start yet.
    pub(crate) fn delays(&mut self, id: NodeId, node: &Node) -> bool {
        let Some(site) =
            self.site(node, Modifier::Delay).filter(|_| self.body.state(id) != RUNNING)
        else {
            return false;
        };
        let target = self
            .body
            .tree
            .target_of(id)
            .and_then(|target| self.body.blackboard().get(target).entity());
        let decision = self.decide(site, digest(target), target);
        let holds =
            matches!(decision.answer, Answer::After(pause) if !self.is_due(decision, pause));
        if holds {
            self.body.set_state(id, HELD);
            (self.body.work.is_busy, self.body.work.is_pausing) = (true, true);
        }
        holds
    }
}
