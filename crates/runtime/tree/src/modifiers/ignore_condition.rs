//! IgnoreCondition: lets a selector go on past a condition that would stop it, or sends an
//! `IfThenElse` or a `WhileDoElse` the other way.

use super::decision::digest;
use super::{Answer, ModifierDecider, SiteId};
use crate::tick::Pass;
use crate::tree::Node;
use crate::{NodeId, Status};

impl<'a, M: ModifierDecider> Pass<'a, M> {
    pub(crate) fn ignore_condition(&mut self, site: SiteId, id: NodeId, node: &'a Node) -> Status {
        let was_busy = self.agent.work.is_busy;
        let status = self.guarded(id, node);
        let is_fork = self.tree.is_fork(id);
        let passing = match status {
            Status::Success | Status::Failure if is_fork => status.opposite(),
            _ => self.tree.passing_status(id).unwrap_or(status),
        };
        if status == passing || status == Status::Skipped {
            // The status has changed back, so the next time that it blocks is a new decision point.
            self.forget(site);
            return status;
        }
        let subject = self.consumed_entities(site).next();
        let held = is_fork && status == Status::Success;
        let situation = digest(self.consumed_entities(site)) ^ u16::from(held);
        self.scratch.condition_held = held;
        let decision = self.decide(site, situation, subject);
        self.scratch.condition_held = false;
        if decision.answer != Answer::Intervene {
            return status;
        }
        self.halt(id);
        self.agent.work.is_busy = was_busy;
        passing
    }
}
