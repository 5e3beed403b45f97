//! Suppress: passes over a child that would run, so that the tree goes on in another branch.

use super::decision::digest;
use super::{Answer, ModifierDecider, SiteId};
use crate::tick::{IDLE, Pass, Work};
use crate::tree::Node;
use crate::{NodeId, Status};

impl<'a, M: ModifierDecider> Pass<'a, M> {
    pub(crate) fn suppress(&mut self, site: SiteId, id: NodeId, node: &'a Node) -> Status {
        let situation = digest(self.consumed_entities(site));
        let earlier = self.decision(site);
        let mut decision = earlier.filter(|decision| decision.situation == situation);
        // A child that is under way is past this question, until its variables change or it starts over.
        let is_new = earlier.is_some() || self.agent.state(id) == IDLE;
        let has_ended = self.agent.work.was_acting.filter(|_| self.agent.answers_intent());
        let has_acted = has_ended.filter(|&leaf| self.tree.contains(id, leaf));
        if decision.is_none()
            && (is_new || has_acted.is_some())
            && let Some(trial) = self.would_run(id, node)
            && (is_new || trial.acting.or(trial.moving).is_some_and(|leaf| Some(leaf) <= has_acted))
        {
            decision = Some(self.decide(site, situation, trial.aim));
        }
        if decision.is_some_and(|decision| decision.answer == Answer::Intervene) {
            self.halt(id);
            return self.suppressed_status(id);
        }
        let status = self.guarded(id, node);
        if decision.is_none() && status == Status::Running && !self.agent.work.request.keeps_acting
        {
            // It was under way, or runs only because a modifier inside it said so.
            self.remember(site, situation, Answer::AsWritten);
        }
        status
    }

    /// Tries the child as written and takes it all back. If the child would set about something,
    /// gives what it did.
    fn would_run(&mut self, id: NodeId, node: &'a Node) -> Option<Work> {
        let checkpoint = self.checkpoint(self.agent.memory.len());
        (self.agent.is_trial, self.agent.work.aim) = (true, None);
        let status = self.guarded(id, node);
        let trial = self.agent.work;
        self.agent.is_trial = false;
        self.rewind(checkpoint);
        (status == Status::Running && !trial.request.keeps_acting).then_some(trial)
    }

    /// In a sequence, the actions after it still get their turn, unless they count on it to pick
    /// their target or to bring the agent into range. Otherwise the branch fails.
    fn suppressed_status(&self, id: NodeId) -> Status {
        let tree = self.tree;
        let own = &tree.info(id).annotations;
        let mut lacks_range = own.moves || own.tests_range;
        let siblings = tree.info(id).parent.into_iter().flat_map(|parent| tree.children(parent));
        let mut later =
            siblings.filter(|&sibling| sibling > id).map(|sibling| &tree.info(sibling).annotations);
        let acts_later = later.any(|sibling| {
            lacks_range &= !(sibling.moves || sibling.tests_range);
            !sibling.verbs.is_empty()
        });
        let is_in_sequence = tree.passing_status(id) == Some(Status::Success);
        if is_in_sequence && acts_later && !lacks_range && own.produced.is_empty() {
            Status::Skipped
        } else {
            Status::Failure
        }
    }
}
