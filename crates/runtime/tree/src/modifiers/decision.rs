//! Asking at a decision point, and remembering the answer.

use playalike_scene::expr::Variables;
use playalike_scene::{EntityId, Random, Seconds};

use super::site::Modifier;
use super::{Answer, DecisionPoint, Earlier, Form, ModifierDecider, SiteId};
use crate::block::Stored;
use crate::tick::Pass;
use crate::tree::Node;
use crate::{NodeId, Tree};

#[derive(Clone, Copy)]
pub struct Decision {
    /// The step that it was made in, or 0 once it is forgotten.
    step: u32,
    /// A digest of what it was about.
    pub situation: u32,
    pub made_at: Seconds,
    pub answer: Answer,
}

/// The situation of a preference for a candidate that its Filter rejected.
pub const WAS_REJECTED: u32 = 0;

type Fields = ((u32, u32), (f64, (u8, f64)));

impl Stored for Decision {
    const BYTES: usize = Fields::BYTES;

    fn load(block: &[u8], offset: usize) -> Self {
        let ((step, situation), (made_at, (tag, payload))) = Fields::load(block, offset);
        let answer = match tag {
            1 => Answer::Intervene,
            2 => Answer::Choose(EntityId(payload as u32)),
            3 => Answer::After(Seconds(payload)),
            _ => Answer::AsWritten,
        };
        Self { step, situation, made_at: Seconds(made_at), answer }
    }

    fn store(self, block: &mut [u8], offset: usize) {
        let answer = match self.answer {
            Answer::AsWritten => (0, 0.0),
            Answer::Intervene => (1, 0.0),
            Answer::Choose(entity) => (2, entity.0.into()),
            Answer::After(wait) => (3, wait.0),
        };
        let fields: Fields = ((self.step, self.situation), (self.made_at.0, answer));
        fields.store(block, offset);
    }
}

pub fn digest(entities: impl IntoIterator<Item = EntityId>) -> u32 {
    Random::digest(entities.into_iter().map(|entity| entity.0.into())) as u32
}

impl Tree {
    fn decision_offset(&self, site: SiteId) -> usize {
        self.fresh.len() + site.index() * Decision::BYTES
    }

    #[inline]
    fn decision_in(&self, step: u32, memory: &[u8], site: SiteId) -> Option<Decision> {
        let offset = self.decision_offset(site);
        (u32::load(memory, offset) == step).then(|| Decision::load(memory, offset))
    }

    /// The node whose modifier the latest decision stands for. A joint choice has two: its Filter
    /// if it took a rejected candidate, and else its SetFromList.
    pub(crate) fn decided_for(&self, memory: &[u8], site: SiteId) -> NodeId {
        let took_rejected =
            Decision::load(memory, self.decision_offset(site)).situation == WAS_REJECTED;
        let site = self.site(site);
        site.partner().filter(|_| !took_rejected).unwrap_or(site.node)
    }

    /// When a modifier's latest decision took effect, if it was to intervene and it has.
    pub(crate) fn last_firing(&self, memory: &[u8], site: SiteId) -> Option<(Seconds, Answer)> {
        let Decision { step, made_at, answer, .. } =
            Decision::load(memory, self.decision_offset(site));
        match (self.site(site).form, answer) {
            (_, Answer::AsWritten) => None,
            // A restart is forgotten as it fires.
            (Form::Rate, Answer::After(wait)) => (step == 0).then_some((made_at + wait, answer)),
            _ => Some((made_at, answer)),
        }
    }
}

impl DecisionPoint<'_> {
    /// The other modifiers whose interventions hold. One departure from a tree often needs several.
    pub(crate) fn earlier(&self) -> Earlier {
        let mut earlier = Earlier::default();
        for (id, site) in self.tree.sites().filter(|&(id, _)| id != self.site) {
            let Some(decision) = self.tree.decision_in(self.step, self.blackboard.block, id) else {
                continue;
            };
            match (site.modifier, decision.answer) {
                (Modifier::Suppress, Answer::Intervene) => earlier.suppressed = true,
                (Modifier::IgnoreCondition, Answer::Intervene) => earlier.ignored = true,
                (Modifier::SetPreference, Answer::Intervene) => earlier.deactivated_filter = true,
                (_, Answer::Choose(_)) if site.form == Form::JointChoice => {
                    earlier.deactivated_filter |= decision.situation == WAS_REJECTED;
                }
                _ => {}
            }
        }
        earlier
    }
}

impl<M: ModifierDecider> Pass<'_, M> {
    /// The node's modifier of this kind, if it is to have a say now.
    #[inline]
    pub(crate) fn site(&self, node: &Node, modifier: Modifier) -> Option<SiteId> {
        let site = node.sites[modifier as usize].filter(|_| M::HAS_A_SAY)?;
        (!self.agent.is_trial && self.decider.attends(self.tree.site(site))).then_some(site)
    }

    /// What was decided here during this step.
    pub(crate) fn decision(&self, site: SiteId) -> Option<Decision> {
        self.tree.decision_in(self.agent.step, self.agent.memory, site)
    }

    pub(super) fn forget(&mut self, site: SiteId) {
        let offset = self.tree.decision_offset(site);
        0u32.store(self.agent.memory, offset);
    }

    pub(super) fn remember(&mut self, site: SiteId, situation: u32, answer: Answer) -> Decision {
        let decision =
            Decision { step: self.agent.step, situation, made_at: self.agent.clock, answer };
        let offset = self.tree.decision_offset(site);
        decision.store(self.agent.memory, offset);
        decision
    }

    pub(super) fn ask(&mut self, site: SiteId, subject: Option<EntityId>) -> Answer {
        let agent = &self.agent;
        let asks_about_list = self.tree.site(site).modifier == Modifier::SetPreference;
        let candidates = if asks_about_list { &self.scratch.candidates[..] } else { &[] };
        let (blackboard, held) = (agent.blackboard(), self.scratch.condition_held);
        self.decider.answer(&DecisionPoint {
            tree: self.tree,
            site,
            view: &agent.view,
            blackboard,
            subject,
            candidates,
            held,
            step: agent.step,
        })
    }

    /// The decision that holds in this situation, which is asked for if there is none.
    pub(super) fn decide(
        &mut self,
        site: SiteId,
        situation: u32,
        subject: Option<EntityId>,
    ) -> Decision {
        self.decision(site).filter(|decision| decision.situation == situation).unwrap_or_else(
            || {
                let answer = self.ask(site, subject);
                self.remember(site, situation, answer)
            },
        )
    }

    /// Whether the wait that was decided on is over, to the nearest tick.
    pub(super) fn is_due(&self, decision: Decision, wait: Seconds) -> bool {
        (decision.made_at + wait).reached_by(self.agent.clock + Seconds(self.agent.elapsed.0 / 2.0))
    }

    /// The entities in the variables that the modifier's child consumes.
    pub(super) fn consumed_entities(&self, site: SiteId) -> impl Iterator<Item = EntityId> {
        let (tree, blackboard) = (self.tree, self.agent.blackboard());
        let consumed = &tree.info(tree.site(site).node).annotations.consumed;
        consumed.iter().filter_map(move |&variable| blackboard.get(variable).entity())
    }
}
