//! The paper's five modifiers, as they run.
//!
//! A modifier never decides for itself. At a *decision point*, the first time in a step that it could
//! change the result, it asks a [`ModifierDecider`]: a script while the learner adapts a tree,
//! learned weights in play. The answer holds until the next action ends, or until the situation it
//! was given in is gone.

mod decision;
mod delay;
mod ignore_condition;
mod restart_caller;
mod set_preference;
mod site;
mod sites;
mod suppress;

use playalike_scene::{EntityId, Seconds, Symbol, View};

pub(crate) use decision::Decision;
pub use restart_caller::RESTART_WINDOW;
pub use site::{Declared, Form, Modifier, Site, SiteId};

use crate::{Blackboard, NodeId, Status, Tree};

/// An entity on offer to a Filter or a SetFromList.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub entity: EntityId,
    /// Whether the Filter, as written, lets it through.
    pub is_accepted: bool,
    /// The length of the route to it, if a Scan has just measured that.
    pub(crate) path: Option<f32>,
    pub(crate) key: f64,
    /// Its place in the list.
    pub(crate) place: u16,
}

/// A modifier's question.
pub struct DecisionPoint<'a> {
    pub tree: &'a Tree,
    pub site: SiteId,
    pub view: &'a View<'a>,
    pub blackboard: Blackboard<'a>,
    /// The entity that the node below is about, if any.
    pub subject: Option<EntityId>,
    /// What a SetPreference has on offer. For a choice, they are in the tree's order of preference.
    pub candidates: &'a [Candidate],
    /// Whether the condition below held, if it chooses between two branches.
    pub held: bool,
    /// The agent's step, in which decisions hold.
    step: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Earlier {
    pub suppressed: bool,
    pub ignored: bool,
    pub deactivated_filter: bool,
}

impl DecisionPoint<'_> {
    /// What a choice takes when left alone.
    pub fn written_choice(&self) -> Option<EntityId> {
        Some(self.candidates.iter().find(|candidate| candidate.is_accepted)?.entity)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    AsWritten,
    /// Ignore the condition, suppress the child or deactivate the Filter.
    Intervene,
    /// Take this candidate, which is not the written choice.
    Choose(EntityId),
    /// Act, or restart the caller, after this long.
    After(Seconds),
}

/// Whoever answers the modifiers.
pub trait ModifierDecider {
    /// Whether `WaitUntil` succeeds at once, to see where a tree is heading.
    const LOOKS_THROUGH_WAITING: bool = false;
    /// Without it, no modifier is asked, and their code is left out of the tick.
    const HAS_A_SAY: bool = true;

    fn answer(&mut self, point: &DecisionPoint<'_>) -> Answer;

    /// A modifier that is not attended to costs nothing and changes nothing.
    fn attends(&self, _site: &Site) -> bool {
        true
    }

    /// Whether a leaf that is ready to act on `target` must wait, if that is not for its Delay to say.
    fn holds_back(
        &mut self,
        _delay: Option<SiteId>,
        _verbs: &[Symbol],
        _target: EntityId,
    ) -> Option<bool> {
        None
    }

    /// Hears each node's result, children before their parents.
    fn ticked(&mut self, _node: NodeId, _status: Status) {}
}

/// Leaves every decision to the tree.
pub struct AsWritten;

impl ModifierDecider for AsWritten {
    const HAS_A_SAY: bool = false;

    fn answer(&mut self, _: &DecisionPoint<'_>) -> Answer {
        Answer::AsWritten
    }
}
