//! How a match went for its players. A game knows that only at the end, so ticks carry it, and the
//! header does not.

use super::{Controls, Recording};
use crate::{Attributes, EntityId};

/// The outcome that is 1 or true for a win, and 0 or false for anything else.
pub const WON: &str = "won";
/// The outcome that is the seconds for which a player's match lasted.
pub const DURATION: &str = "duration";

/// A player's outcomes, as numbers and flags. Like controls, each holds until it is given again.
pub type Outcomes = Controls;

impl Recording {
    /// As they stand after the last tick.
    pub fn outcomes_of(&self, player: EntityId) -> Attributes {
        let all = self.ticks.iter().flat_map(|tick| &tick.outcomes);
        all.filter(|it| it.actor == player).flat_map(|it| it.values.iter()).collect()
    }

    /// Puts them on the last tick, in place of any that it has.
    pub fn end_with(&mut self, outcomes: impl IntoIterator<Item = (EntityId, Attributes)>) {
        let known = outcomes.into_iter().filter(|(_, values)| !values.is_empty());
        if let Some(last) = self.ticks.last_mut() {
            last.outcomes = known.map(|(actor, values)| Outcomes { actor, values }).collect();
        }
    }
}
