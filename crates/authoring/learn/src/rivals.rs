//! In a shared world, a player may go for a target and lose it to somebody else. That leaves no
//! action, and looks as if they had passed it over. Agents who learned so would try only as often
//! as players succeed, and then lose as many again.

use playalike_scene::{Seconds, Value};
use playalike_tree::Kind;
use playalike_tree::choice::{Alternative, Group, Measure};
use playalike_tree::modifiers::Answer;

use crate::Sample;
use crate::ghost::Ghost;

/// Takes out of a choice the candidates that were lost before the player could have reached them.
/// The choice is moot if that is so of the tree's own pick, or if it did not lead to the action.
pub fn allow_for_rivals(sample: &mut Sample, ghost: &mut Ghost<'_>) {
    let (tree, trace) = (ghost.tree, ghost.trace);
    let site = tree.site(sample.site);
    if !site.form.is_choice() {
        return;
    }
    let sets_off = Seconds(sample.time.0.max(ghost.player_sets_off() as f64 * trace.interval.0));
    let mut is_lost_by = |alternative: &Alternative, time: Seconds| {
        let (Group::Accepted(kind) | Group::Rejected(kind), Some(entity), Some((view, blackboard))) =
            (alternative.group, alternative.entity, ghost.hindsight(time))
        else {
            return false;
        };
        let is_newly_rejected = || {
            alternative.group == Group::Accepted(kind)
                && matches!(tree.kind(site.node), Kind::Filter { keep, .. }
                    if !keep.eval(&view, &blackboard, Value::Entity(entity)).is_true())
        };
        view.scene.get(entity).is_none_or(|entity| entity.kind() != kind) || is_newly_rejected()
    };
    let situation = &sample.situation;
    // Most are still there at the end, which spares going back and forth in the recording.
    let mut lost: Vec<&Alternative> =
        situation.alternatives.iter().filter(|one| is_lost_by(one, Seconds(f64::MAX))).collect();
    lost.retain(|one| {
        let walk = Measure::Path.among(situation.features_of(one)) / trace.speed;
        is_lost_by(one, sets_off + Seconds(walk.into()) + tree.settings.grace)
    });
    let lost: Vec<Answer> = lost.into_iter().map(|one| one.answer).collect();
    let taken = situation.alternatives[sample.taken()].entity;
    sample.is_contested = lost.contains(&Answer::AsWritten);
    sample.is_moot = sample.is_contested || taken.is_some() && taken != ghost.step.action.target;
    let needed = [Answer::AsWritten, sample.answer];
    let stays = |one: &Alternative| needed.contains(&one.answer) || !lost.contains(&one.answer);
    sample.situation.alternatives.retain(stays);
}
