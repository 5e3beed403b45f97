//! Asking at a decision point, and remembering the answer.

use playalike_scene::expr::Variables;
use playalike_scene::{EntityId, Random, Seconds};

use super::site::Modifier;
use super::{Answer, DecisionPoint, Earlier, Form, ModifierDecider, SiteId};
use crate::block::Stored;
use crate::tick::{Pass, clock};
use crate::tree::Node;
use crate::{NodeId, Tree};

#[derive(Clone, Copy)]
pub struct Decision {
    /// The [mark](Self::mark) of the step that it was made in, or 0 once it is forgotten.
    pub step: u16,
    /// A digest of what it was about.
    pub situation: u16,
    /// In [microseconds](Self::microseconds).
    pub made_at: u32,
    pub answer: Answer,
}

/// The situation of a preference for a candidate that its Filter rejected.
pub const WAS_REJECTED: u16 = 0;

type Fields = ((u16, u16), (u32, (u8, u32)));

impl Stored for Decision {
    const BYTES: usize = Fields::BYTES;

    #[inline]
    fn load(block: &[u8], offset: usize) -> Self {
        let ((step, situation), (made_at, (tag, payload))) =
            Fields::load(&block[offset..][..Self::BYTES], 0);
        let answer = match tag {
            1 => Answer::Intervene,
            2 => Answer::Choose(EntityId(payload)),
            3 => Answer::After(Seconds(f32::from_bits(payload).into())),
            _ => Answer::AsWritten,
        };
        Self { step, situation, made_at, answer }
    }

    fn store(self, block: &mut [u8], offset: usize) {
        let answer = match self.answer {
            Answer::AsWritten => (0, 0),
            Answer::Intervene => (1, 0),
            Answer::Choose(entity) => (2, entity.0),
            Answer::After(wait) => (3, (wait.0 as f32).to_bits()),
        };
        let fields: Fields = ((self.step, self.situation), (self.made_at, answer));
        fields.store(block, offset);
    }
}

impl Decision {
    /// What tells a step from those around it. It is never 0.
    #[inline]
    pub fn mark(step: u32) -> u16 {
        (step % u32::from(u16::MAX)) as u16 + 1
    }

    /// They wrap around after an hour, which is longer than any wait.
    #[inline]
    pub fn microseconds(clock: Seconds) -> u32 {
        (clock.0 * 1e6) as i64 as u32
    }

    #[inline]
    pub fn age(self, clock: Seconds) -> Seconds {
        Seconds(f64::from(Self::microseconds(clock).wrapping_sub(self.made_at)) * 1e-6)
    }
}

pub fn digest(entities: impl IntoIterator<Item = EntityId>) -> u16 {
    Random::digest(entities.into_iter().map(|entity| entity.0.into())) as u16
}

impl Tree {
    fn decision_offset(&self, site: SiteId) -> usize {
        self.fresh.len() + site.index() * Decision::BYTES
    }

    #[inline]
    fn decision_in(&self, step: u32, memory: &[u8], site: SiteId) -> Option<Decision> {
        let offset = self.decision_offset(site);
        (u16::load(memory, offset) == Decision::mark(step)).then(|| Decision::load(memory, offset))
    }

    /// The node whose modifier the latest decision stands for. A joint choice has two: its Filter
    /// if it took a rejected candidate, and else its SetFromList.
    pub(crate) fn decided_for(&self, memory: &[u8], site: SiteId) -> NodeId {
        let took_rejected =
            Decision::load(memory, self.decision_offset(site)).situation == WAS_REJECTED;
        let site = self.site(site);
        site.partner().filter(|_| !took_rejected).unwrap_or(site.node)
    }

    /// How long ago a modifier's latest decision took effect, if it was to intervene and it has.
    pub(crate) fn last_firing(&self, memory: &[u8], site: SiteId) -> Option<(Seconds, Answer)> {
        let decision = Decision::load(memory, self.decision_offset(site));
        let (age, answer) = (decision.age(clock(memory)), decision.answer);
        match (self.site(site).form, answer) {
            (_, Answer::AsWritten) => None,
            // A restart is forgotten as it fires.
            (Form::Rate, Answer::After(wait)) => {
                (decision.step == 0).then_some((age - wait, answer))
            }
            _ => Some((age, answer)),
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
    #[inline]
    pub(crate) fn decision(&self, site: SiteId) -> Option<Decision> {
        self.tree.decision_in(self.agent.step, self.agent.memory, site)
    }

    pub(super) fn forget(&mut self, site: SiteId) {
        let offset = self.tree.decision_offset(site);
        0u16.store(self.agent.memory, offset);
    }

    pub(super) fn remember(&mut self, site: SiteId, situation: u16, answer: Answer) -> Decision {
        let (step, made_at) =
            (Decision::mark(self.agent.step), Decision::microseconds(self.agent.clock));
        let decision = Decision { step, situation, made_at, answer };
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
        situation: u16,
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
        wait.reached_by(decision.age(self.agent.clock) + Seconds(self.agent.elapsed.0 / 2.0))
    }

    /// The entities in the variables that the modifier's child consumes.
    pub(super) fn consumed_entities(&self, site: SiteId) -> impl Iterator<Item = EntityId> {
        let (tree, blackboard) = (self.tree, self.agent.blackboard());
        let consumed = &tree.info(tree.site(site).node).annotations.consumed;
        consumed.iter().filter_map(move |&variable| blackboard.get(variable).entity())
    }
}
