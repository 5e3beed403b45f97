//! Goes through a player's decisions as a walker would have met them.

use playalike_scene::recording::Playback;
use playalike_scene::{Seconds, Value, View};
use playalike_tree::movement::{Goal, Ground, MoveChoice, RecentMoves, Senses};

use super::forestalled::mark_forestalled;
use super::keys;
use super::keys::{Keymap, TimeStep};
use crate::{Trace, TraceResult};

/// One trace's decisions.
pub struct Walk<'a> {
    pub trace: &'a Trace<'a>,
    result: &'a TraceResult,
    pub time_steps: Vec<TimeStep>,
}

impl<'a> Walk<'a> {
    /// It has no decisions on another ground, or without controls.
    pub fn new(
        trace: &'a Trace<'a>,
        result: &'a TraceResult,
        ground: Ground,
        interval: Seconds,
    ) -> Self {
        let mut time_steps = keys::time_steps(trace, interval);
        if Ground::of(&trace.level.terrain) != ground
            || time_steps.iter().all(|time_step| time_step.chord.is_none())
        {
            time_steps.clear();
        }
        // On a grid, second thoughts stand for this.
        if ground != Ground::Grid {
            mark_forestalled(trace, &mut time_steps);
        }
        Self { trace, result, time_steps }
    }

    /// In a step that the tree explains: whether it still has no target, and then whether it makes room.
    fn lead_in(&self, time_step: &TimeStep) -> Option<Option<bool>> {
        let (step, lead_in) =
            (self.trace.steps.get(time_step.step)?, self.result.lead_ins[time_step.step]?);
        let moment = ((time_step.time - step.start).0 / self.trace.interval.0).round();
        let is_leading_in = moment < lead_in.moments.into() && !time_step.acts;
        (moment >= 0.0).then_some(is_leading_in.then_some(lead_in.makes_room))
    }

    pub fn has_target(&self, time_step: &TimeStep) -> bool {
        self.lead_in(time_step) == Some(None) && !time_step.is_forestalled
    }

    fn makes_room(&self, time_step: &TimeStep) -> bool {
        self.lead_in(time_step) == Some(Some(true))
            && Ground::of(&self.trace.level.terrain) == Ground::Grid
    }
}

/// A decision that the network would have been asked for.
pub struct Moment<'a> {
    pub view: View<'a>,
    pub goal: Option<Goal>,
    pub recent: &'a mut RecentMoves,
    pub choice: MoveChoice,
    /// Whether the move brought the player nearer.
    pub gains: bool,
    /// Whether a walker would now have its tree choose again.
    pub is_news: bool,
    pub time_step: &'a TimeStep,
}

pub fn follow(walk: &Walk<'_>, senses: &Senses, keymap: &Keymap, mut meet: impl FnMut(Moment<'_>)) {
    let (trace, level) = (walk.trace, &*walk.trace.level);
    let (mut playback, mut recent, mut has_acted) =
        (Playback::new(&trace.recording.ticks), RecentMoves::default(), false);
    for time_step in &walk.time_steps {
        let Some(view) = View::of(trace.player.entity, level, playback.settle(time_step.tick))
        else {
            continue;
        };
        recent.hear(&view, std::mem::replace(&mut has_acted, time_step.acts));
        let is_news = recent.notices_change(&view);
        let target =
            walk.has_target(time_step).then(|| trace.steps[time_step.step].action.target).flatten();
        let mut goal =
            target.and_then(|target| senses.goal(&view, Value::Entity(target), level.range()));
        // Some actions reach further than the header says.
        goal.iter_mut().for_each(|goal| goal.is_in_range |= time_step.acts);
        recent.pursue(goal.as_ref());
        if goal.is_some() || walk.makes_room(time_step) {
            let choice = keymap.choice(time_step, &view, goal.as_ref(), senses.stride);
            let gains =
                goal.is_some_and(|goal| level.path(time_step.after, goal.point) < goal.path);
            meet(Moment { view, goal, recent: &mut recent, choice, gains, is_news, time_step });
            recent.make(choice, &view);
        }
    }
}
