//! Goes through a player's decisions as a walker would have met them.

use playalike_scene::recording::Playback;
use playalike_scene::{Seconds, Value, View};
use playalike_tree::movement::{Gesture, Goal, Ground, Recent, Senses};

use super::forestalled::mark_forestalled;
use super::keys;
use super::keys::{Beat, Keymap};
use crate::{Trace, TraceResult};

/// One trace's decisions.
pub struct Walk<'a> {
    pub trace: &'a Trace<'a>,
    result: &'a TraceResult,
    pub beats: Vec<Beat>,
}

impl<'a> Walk<'a> {
    /// It has no decisions on another ground, or without controls.
    pub fn new(
        trace: &'a Trace<'a>,
        result: &'a TraceResult,
        ground: Ground,
        interval: Seconds,
    ) -> Self {
        let mut beats = keys::beats(trace, interval);
        if Ground::of(&trace.level.terrain) != ground
            || beats.iter().all(|beat| beat.chord.is_none())
        {
            beats.clear();
        }
        // On a grid, second thoughts stand for this.
        if ground != Ground::Grid {
            mark_forestalled(trace, &mut beats);
        }
        Self { trace, result, beats }
    }

    /// In a step that the tree explains: whether it still has no target, and then whether it makes room.
    fn lead_in(&self, beat: &Beat) -> Option<Option<bool>> {
        let (step, lead_in) = (self.trace.steps.get(beat.step)?, self.result.lead_ins[beat.step]?);
        let moment = ((beat.time - step.start).0 / self.trace.interval.0).round();
        let is_leading_in = moment < lead_in.moments.into() && !beat.acts;
        (moment >= 0.0).then_some(is_leading_in.then_some(lead_in.makes_room))
    }

    pub fn has_target(&self, beat: &Beat) -> bool {
        self.lead_in(beat) == Some(None) && !beat.is_forestalled
    }

    fn makes_room(&self, beat: &Beat) -> bool {
        self.lead_in(beat) == Some(Some(true))
            && Ground::of(&self.trace.level.terrain) == Ground::Grid
    }
}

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
