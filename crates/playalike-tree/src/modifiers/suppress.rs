//! Suppress: passes over a child that would run, so that the tree goes on in another branch.

use playalike_scene::EntityId;

use super::decision::digest;
use super::{Answer, Mind, SiteId};
use crate::tick::Pass;
use crate::tree::Node;
use crate::{NodeId, Status};

impl<'a, M: Mind> Pass<'a, M> {
    pub(crate) fn suppress(&mut self, site: SiteId, id: NodeId, node: &'a Node) -> Status {
        let situation = digest(self.consumed_entities(site));
        let mut decision = self.decision(site).filter(|decision| decision.situation == situation);
        if decision.is_none()
            && let Some(aim) = self.would_run(id, node)
        {
            decision = Some(self.decide(site, situation, aim));
        }
        if decision.is_some_and(|decision| decision.answer == Answer::Intervene) {
            self.halt(id);
            return self.suppressed_status(id);
        }
        let status = self.guarded(id, node);
        if decision.is_none() && status == Status::Running && !self.body.work.intent.keeps_acting {
            // It runs only because a modifier inside it said so, which is decision enough.
            self.remember(site, situation, Answer::AsWritten);
        }
        status
    }

    /// Tries the child as written and takes it all back. If the child would set about something,
    /// this is an occasion, and gives the entity that it would go for.
    fn would_run(&mut self, id: NodeId, node: &'a Node) -> Option<Option<EntityId>> {
        let work = self.body.work;
        self.scratch.snapshot.clear();
        self.scratch.snapshot.extend_from_slice(self.body.memory);
        (self.body.is_trial, self.body.work.aim) = (true, None);
        let status = self.guarded(id, node);
        let trial = std::mem::replace(&mut self.body.work, work);
        self.body.is_trial = false;
        self.body.memory.copy_from_slice(&self.scratch.snapshot);
        (status == Status::Running && !trial.intent.keeps_acting).then_some(trial.aim)
    }

    /// In a sequence, the actions after it still get their turn. Otherwise the branch fails.
    fn suppressed_status(&self, id: NodeId) -> Status {
        let tree = self.body.tree;
        let acts_later = |sibling| sibling > id && !tree.info(sibling).annotations.verbs.is_empty();
        let goes_on = tree.passing_status(id) == Some(Status::Success)
            && tree.info(id).parent.is_some_and(|parent| tree.children(parent).any(acts_later));
        if goes_on { Status::Skipped } else { Status::Failure }
    }
}
