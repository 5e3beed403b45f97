//! Delay: runs in place of an action leaf for a while, as people pause before they act.

use playalike_scene::expr::Variables;

use super::decision::digest;
use super::site::Modifier;
use super::{Answer, ModifierDecider};
use crate::tick::{HELD, Pass, RUNNING};
use crate::tree::Node;
use crate::{Kind, NodeId};

impl<M: ModifierDecider> Pass<'_, M> {
    /// Whether the leaf must not start yet.
    pub(crate) fn delays(&mut self, id: NodeId, node: &Node) -> bool {
        let tree = self.tree;
        let may_act = matches!(node.kind, Kind::Act { .. } | Kind::Custom(_));
        if !may_act || !M::HAS_A_SAY || self.agent.is_trial || self.agent.state(id) == RUNNING {
            return false;
        }
        let site = self.site(node, Modifier::Delay);
        let target =
            tree.target_of(id).and_then(|target| self.agent.blackboard().get(target).entity());
        let verbs = &tree.info(id).annotations.verbs;
        let paced = target.and_then(|target| self.decider.holds_back(site, verbs, target));
        let holds = paced.unwrap_or_else(|| {
            let Some(site) = site else { return false };
            let decision = self.decide(site, digest(target), target);
            matches!(decision.answer, Answer::After(pause) if !self.is_due(decision, pause))
        });
        if holds {
            self.agent.set_state(id, HELD);
            (self.agent.work.is_busy, self.agent.work.is_pausing) = (true, true);
        }
        holds
    }
}
