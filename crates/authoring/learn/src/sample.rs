use std::sync::Arc;

use playalike_scene::Seconds;
use playalike_tree::NodeId;
use playalike_tree::choice::{Alternative, Group, Situation};
use playalike_tree::modifiers::{Answer, Form, Site, SiteId};

use crate::{EntitySnapshot, StepExcerpt};

/// One decision point of one modifier, and what the player's play says the answer was.
#[derive(Clone, Debug)]
pub struct Sample {
    pub site: SiteId,
    /// The index of its trace, and of the step in that.
    pub trace: usize,
    pub step: usize,
    pub excerpt: Arc<StepExcerpt>,
    /// What a choice as written would have taken.
    pub written_choice: Option<EntitySnapshot>,
    /// The time since the step began.
    pub time: Seconds,
    pub situation: Situation,
    pub answer: Answer,
    /// For a rate: how long the child ran under this answer.
    pub exposure: Seconds,
    /// For a choice: whether it shows no preference of the player's, and is left out of the fit.
    pub is_moot: bool,
    /// Whether a rival got to the tree's pick first, in this step. All that follows may be only that.
    pub is_contested: bool,
    /// For a Delay: a pause up to this long may be no more than the rounding of the recording's ticks.
    pub timing_error: Seconds,
}

impl Sample {
    pub fn intervened(&self) -> bool {
        self.answer != Answer::AsWritten
    }

    /// None if it was no chance for the modifier above `node`. A joint choice is two habits: one of
    /// taking what the Filter rejects, one of the choice among what it accepts.
    pub fn shows_habit(&self, site: &Site, node: NodeId) -> Option<bool> {
        if self.is_contested {
            return None;
        }
        if site.form == Form::Pause {
            return Some(self.pause() > self.timing_error);
        }
        if site.form != Form::JointChoice {
            return Some(self.intervened());
        }
        let alternatives = &self.situation.alternatives;
        let is_rejected = |one: &Alternative| matches!(one.group, Group::Rejected(_));
        let took_rejected = is_rejected(&alternatives[self.taken()]);
        if node == site.node {
            return alternatives.iter().any(is_rejected).then_some(took_rejected);
        }
        let accepted = alternatives.iter().filter(|one| matches!(one.group, Group::Accepted(_)));
        (accepted.count() > 1 && !took_rejected).then_some(self.intervened())
    }

    /// The length of a Delay, which is zero if it did not intervene.
    pub fn pause(&self) -> Seconds {
        if let Answer::After(pause) = self.answer { pause } else { Seconds(0.0) }
    }

    /// The index of the alternative that was taken.
    pub fn taken(&self) -> usize {
        let answer =
            if let Answer::After(_) = self.answer { Answer::Intervene } else { self.answer };
        self.situation.alternatives.iter().position(|one| one.answer == answer).unwrap_or(0)
    }
}
