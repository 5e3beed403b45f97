//! Blocking segments: the stretches of a step during which the tree did the same thing.

use super::attempt::Attempt;

/// The first moment of each segment, in the order in which the paper searches them: backwards,
/// from the one in which the ghost acted or else the one that overlaps the player's action.
pub fn latest_first(attempt: &Attempt, due: usize) -> impl Iterator<Item = usize> {
    let starts_segment = |&moment: &usize| {
        moment == 0
            || attempt.visits(moment) != attempt.visits(moment - 1)
            || attempt.moments[moment].is_aimed != attempt.moments[moment - 1].is_aimed
    };
    (0..attempt.moments.len().min(due + 1)).rev().filter(starts_segment)
}
