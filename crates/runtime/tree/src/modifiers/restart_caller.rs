//! RestartCaller: breaks off a running child, so that its selector starts from the top.

use playalike_scene::Seconds;

use super::site::Modifier;
use super::{Answer, ModifierDecider};
use crate::tick::Pass;
use crate::{NodeId, Outcome};

/// It can fire at any moment, so it decides for this long at a time, whatever the frame rate.
pub const RESTART_WINDOW: Seconds = Seconds(1.0);

impl<M: ModifierDecider> Pass<'_, M> {
    /// Whether the selector must drop this running child and restart. If so, the child is halted.
    #[inline]
    pub(crate) fn restarts_caller(&mut self, child: NodeId) -> bool {
        let tree = self.tree;
        let Some(site) = self.site(&tree.nodes[child.index()], Modifier::RestartCaller) else {
            return false;
        };
        if self.agent.work.was_acting.is_some() && self.agent.outcome != Outcome::Running {
            // An action that has just ended cannot be broken off.
            return false;
        }
        let current = self.decision(site).filter(|decision| match decision.answer {
            Answer::After(_) => true,
            _ => !RESTART_WINDOW.reached_by(decision.age(self.agent.clock)),
        });
        let decision = current.unwrap_or_else(|| {
            let subject = self.consumed_entities(site).next();
            let answer = self.ask(site, subject);
            self.remember(site, 0, answer)
        });
        let fires = matches!(decision.answer, Answer::After(wait) if self.is_due(decision, wait));
        if fires {
            self.forget(site);
            self.halt(child);
        }
        fires
    }
}
