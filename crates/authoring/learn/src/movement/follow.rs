//! Goes through a player's decisions as a walker would have met them.

use playalike_scene::recording::Playback;
use playalike_scene::{Value, View};
use playalike_tree::movement::{Gesture, Goal, Recent, Senses};

use super::Walk;
use super::keys::{Beat, Keymap};

/// A decision that the network would have been asked for.
pub struct Moment<'a> {
    pub view: View<'a>,
    pub goal: Option<Goal>,
    pub recent: &'a mut Recent,
    pub gesture: Gesture,
    /// Whether the gesture brought the player nearer.
    pub gains: bool,
    /// Whether a walker would now have its tree choose again.
    pub is_news: bool,
    pub beat: &'a Beat,
}

pub fn follow(walk: &Walk<'_>, senses: &Senses, keymap: &Keymap, mut meet: impl FnMut(Moment<'_>)) {
    let (trace, level) = (walk.trace, &*walk.trace.level);
    let (mut playback, mut recent, mut has_acted) =
        (Playback::new(&trace.recording.ticks), Recent::default(), false);
    for beat in &walk.beats {
        let Some(view) = View::of(trace.player.entity, level, playback.settle(beat.tick)) else {
            continue;
        };
        recent.hear(&view, std::mem::replace(&mut has_acted, beat.acts));
        let is_news = recent.notices_change(&view);
        let target = walk.has_target(beat).then(|| trace.steps[beat.step].action.target).flatten();
        let mut goal =
            target.and_then(|target| senses.goal(&view, Value::Entity(target), level.range()));
        // Some actions reach further than the header says.
        goal.iter_mut().for_each(|goal| goal.is_in_range |= beat.acts);
        recent.pursue(goal.as_ref());
        if goal.is_some() || walk.makes_room(beat) {
            let gesture = keymap.gesture(beat, &view, goal.as_ref(), senses.stride);
            let gains = goal.is_some_and(|goal| level.path(beat.after, goal.point) < goal.path);
            meet(Moment { view, goal, recent: &mut recent, gesture, gains, is_news, beat });
            recent.make(gesture, &view);
        }
    }
}
