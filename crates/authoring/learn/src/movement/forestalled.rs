//! On open ground, a player who loses a target to a rival turns to another. Seen from that one, the
//! first leg looks like wandering off. Agents who learned so would wander, and lose targets too.

use playalike_scene::recording::Playback;
use playalike_scene::{EntityId, Point};

use super::keys::TimeStep;
use crate::Trace;

/// A rival who acts more seconds of walking away than this takes nothing from the player.
const FARTHEST: f32 = 5.0;

/// Marks the time steps of a step, up to the last on which the player made for what a rival then acted on.
pub fn mark_forestalled(trace: &Trace<'_>, time_steps: &mut [TimeStep]) {
    let ticks = &trace.recording.ticks;
    let mut playback = Playback::new(ticks);
    for time_steps in time_steps.chunk_by_mut(|one, next| one.step == next.step) {
        let Some(step) = trace.steps.get(time_steps[0].step) else { continue };
        let last = time_steps.windows(2).enumerate().filter(|(_, pair)| {
            let (time_step, scene) = (&pair[0], playback.settle(pair[0].tick));
            let place = |id: Option<EntityId>| Some(scene.get(id?)?.pose.position);
            let is_near =
                |point: &Point| time_step.pose.position.distance(*point) < FARTHEST * trace.speed;
            let actions = ticks[time_step.tick..pair[1].tick].iter().flat_map(|tick| &tick.actions);
            let mut taken = actions.filter_map(|action| place(action.target)).filter(is_near);
            taken.any(|point| time_step.makes_for(point))
                && !place(step.action.target).is_some_and(|point| time_step.makes_for(point))
        });
        let forestalled = last.last().map_or(0, |(index, _)| index + 1);
        time_steps[..forestalled].iter_mut().for_each(|time_step| time_step.is_forestalled = true);
    }
}
