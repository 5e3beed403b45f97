//! IgnoreCondition: lets a selector go on past a condition that would stop it.

use super::decision::digest;
use super::{Answer, Mind, SiteId};
use crate::tick::Pass;
use crate::tree::Node;
use crate::{NodeId, Status};

impl<'a, M: Mind> Pass<'a, M> {
    pub(crate) fn ignore_condition(&mut self, site: SiteId, id: NodeId, node: &'a Node) -> Status {
        let was_busy = self.body.work.is_busy;
        let status = self.guarded(id, node);
        let passing = self.body.tree.passing_status(id).unwrap_or(status);
        if status == passing || status == Status::Skipped {
            // The status has changed back, so the next time that it blocks is a new occasion.
            self.forget(site);
            return status;
        }
        let subject = self.consumed_entities(site).next();
        if self.decide(site, digest(self.consumed_entities(site)), subject).answer
            != Answer::Intervene
        {
            return status;
        }
        self.halt(id);
        self.body.work.is_busy = was_busy;
        passing
    }
}
