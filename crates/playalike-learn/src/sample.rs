use std::sync::Arc;

use playalike_scene::Seconds;
use playalike_tree::choice::Situation;
use playalike_tree::modifiers::{Answer, SiteId};

use crate::{Anecdote, Sighting};

/// One occasion of one modifier, and what the player's play says the answer was.
#[derive(Clone, Debug)]
pub struct Sample {
    pub site: SiteId,
    /// The index of its trace, and of the step in that.
    pub trace: usize,
    pub step: usize,
    pub anecdote: Arc<Anecdote>,
    /// What a choice as written would have taken.
    pub written_choice: Option<Sighting>,
    /// The time since the step began.
    pub time: Seconds,
    pub situation: Situation,
    pub answer: Answer,
    /// For a rate: how long the child ran under this answer.
    pub exposure: Seconds,
    /// For a choice: whether it shows no preference of the player's, and is left out of the fit.
    pub is_moot: bool,
}

impl Sample {
    pub fn intervened(&self) -> bool {
        self.answer != Answer::AsWritten
    }

    /// The length of a Delay, which is zero if it did not intervene.
    pub fn pause(&self) -> Seconds {
        if let Answer::After(pause) = self.answer { pause } else { Seconds(0.0) }
    }

    /// The index of the alternative that was taken.
    pub fn taken(&self) -> usize {
        let answer =
            if let Answer::After(_) = self.answer { Answer::Intervene } else { self.answer };
        self.situation
            .alternatives
            .iter()
            .position(|alternative| alternative.answer == answer)
            .unwrap_or(0)
    }
}
