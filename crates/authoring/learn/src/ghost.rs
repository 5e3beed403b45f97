//! An agent in the player's place. The world comes from the recording, and only the ghost's own
//! movement is simulated, so no game has to rewind.

use playalike_scene::expr::VarId;
use playalike_scene::recording::Playback;
use playalike_scene::{Pose, Seconds, Value, View};
use playalike_tree::modifiers::{Answer, DecisionPoint, ModifierDecider, Site};
use playalike_tree::{
    Blackboard, Input, Movement, NodeId, Order, Outcome, Request, Scratch, Ticked, Tree,
};

use crate::actions::{agree, value_of};
use crate::{Step, Trace};

/// How long a ghost in a frozen scene may walk before it is given up on.
const LONGEST_WALK: Seconds = Seconds(120.0);

/// A tree may need a tick or two to set its variables. After that, a still scene changes nothing.
const MOST_IDLE_MOMENTS: usize = 3;

/// A decider that is told where the ghost's ticks, here called moments, begin and end.
pub trait GhostDecider: ModifierDecider {
    fn begin_moment(&mut self, _moment: usize) {}
    fn stands_at(&mut self, _pose: Pose) {}
    fn end_moment(&mut self, _blackboard: Blackboard<'_>, _ticked: &Ticked) {}

    /// Whether the run is no longer worth following.
    fn gives_up(&self) -> bool {
        false
    }
}

/// The ghost's first action in a step.
#[derive(Clone, Copy, Debug)]
pub struct Acted {
    pub order: Order,
    pub leaf: NodeId,
    pub moment: usize,
    /// Whether the leaf gives a point or args that are not the player's.
    pub has_other_parameters: bool,
}

pub struct Ghost<'a> {
    pub tree: &'a Tree,
    pub trace: &'a Trace<'a>,
    pub step: &'a Step<'a>,
    playback: Playback<'a>,
    /// The tree's memory at the start of the step, to which every run rewinds.
    at_start: Vec<u8>,
    memory: Vec<u8>,
    scratch: Scratch,
}

impl<'a> Ghost<'a> {
    pub fn new(tree: &'a Tree, trace: &'a Trace<'a>) -> Self {
        let (playback, memory) = (Playback::new(&trace.recording.ticks), tree.new_memory());
        let step = &trace.steps[0];
        let (at_start, scratch) = (memory.clone(), Scratch::default());
        Self { tree, trace, step, playback, at_start, memory, scratch }
    }

    pub fn begin(&mut self, step: &'a Step<'a>) {
        self.step = step;
        if step.is_second_thought {
            self.finish(false);
        }
        self.playback.settle(step.first_tick);
    }

    /// Keeps the state that the last run left if it matched, and otherwise starts afresh.
    pub fn finish(&mut self, matched: bool) {
        if matched {
            std::mem::swap(&mut self.at_start, &mut self.memory)
        } else {
            self.at_start = self.tree.new_memory()
        }
    }

    /// Whether the ghost did what the player did, and not before the player did it.
    pub fn matches(&self, acted: Option<Acted>) -> bool {
        acted.is_some_and(|acted| {
            acted.order == self.step.order()
                && !acted.has_other_parameters
                && acted.moment >= self.step.due
        })
    }

    /// Rewinds, and plays the step with the subtree at `root` until it acts or the grace is over.
    /// If `inferred` is given, that variable starts out as the player's target.
    pub fn run(
        &mut self,
        root: NodeId,
        inferred: Option<VarId>,
        decider: &mut impl GhostDecider,
    ) -> Option<Acted> {
        let grace = (self.tree.settings.grace.0 / self.trace.interval.0 + 1e-6) as usize;
        self.rewind(inferred);
        let &Step { due, action_tick, .. } = self.step;
        let timeline =
            Timeline { held_from: due, held_tick: action_tick, last_moment: due + grace };
        let acted = self.play(timeline, root, decider)?;
        Some(Acted { has_other_parameters: self.gives_other_parameters(acted), ..acted })
    }

    /// They are worked out as the player acted, since a ghost that is early aims at where things were.
    fn gives_other_parameters(&mut self, acted: Acted) -> bool {
        let (tree, action, near) = (self.tree, self.step.action, self.trace.near());
        let written = tree.written_parameters(acted.leaf, acted.order.verb);
        if written.is_empty() || acted.order != self.step.order() {
            return false;
        }
        let Some((view, blackboard)) = self.hindsight(Seconds(f64::MAX)) else { return false };
        written.iter().any(|(parameter, expression)| {
            let ours = parameter.written(expression, &view, blackboard);
            !tree.settings.overlooks(parameter.feature())
                && !agree(ours, value_of(action, *parameter), near)
        })
    }

    /// Like [`Self::run`], in a world that stays as it was when the step began.
    pub fn run_frozen(&mut self, decider: &mut impl GhostDecider) -> Option<Acted> {
        let last_moment = (LONGEST_WALK.0 / self.trace.interval.0) as usize;
        self.rewind(None);
        let timeline = Timeline { held_from: 0, held_tick: self.step.first_tick, last_moment };
        self.play(timeline, NodeId::ROOT, decider)
    }

    /// For how many moments the tree as written stands and waits, at the start of the step.
    pub fn initial_wait(&mut self) -> usize {
        let mut timer = WaitTimer::default();
        self.run(NodeId::ROOT, None, &mut timer);
        timer.moments
    }

    /// The moment in which the player first left the place where the step found them, or else acted.
    pub fn player_sets_off(&mut self) -> usize {
        let (trace, step) = (self.trace, self.step);
        let mut place =
            |tick| self.playback.seek(tick).get(trace.player.entity).map(|it| it.pose.position);
        let start = place(step.first_tick);
        let left = (step.first_tick..step.action_tick).find(|&tick| place(tick + 1) != start);
        left.map_or(step.due, |tick| {
            ((trace.recording.ticks[tick].time - step.start).0 / trace.interval.0).round() as usize
        })
    }

    /// The world so long into the step, or else as the player acted, from the player's place. The
    /// variables are as the last run left them.
    pub fn hindsight(&mut self, time: Seconds) -> Option<(View<'_>, Blackboard<'_>)> {
        let &Step { first_tick, action_tick, start, .. } = self.step;
        let later = &self.trace.recording.ticks[first_tick + 1..action_tick + 1];
        let scene = self
            .playback
            .seek(first_tick + later.partition_point(|tick| tick.time - start <= time));
        let view = View::of(self.trace.player.entity, &self.trace.level, scene)?;
        Some((view, self.tree.blackboard(&self.memory)))
    }

    /// Looks at the moment in which the player acted, from the player's place.
    pub fn at_action<T>(
        &mut self,
        inferred: Option<VarId>,
        look: impl FnOnce(&View<'_>, Blackboard<'_>) -> T,
    ) -> Option<T> {
        self.rewind(inferred);
        self.hindsight(Seconds(f64::MAX)).map(|(view, blackboard)| look(&view, blackboard))
    }

    fn rewind(&mut self, inferred: Option<VarId>) {
        self.memory.copy_from_slice(&self.at_start);
        if let Some((variable, target)) = inferred.zip(self.step.action.target) {
            self.tree.set_variable(&mut self.memory, variable, Value::Entity(target));
        }
    }

    fn play(
        &mut self,
        timeline: Timeline,
        root: NodeId,
        decider: &mut impl GhostDecider,
    ) -> Option<Acted> {
        let (trace, step) = (self.trace, self.step);
        let (actor, level, ticks) = (trace.player.entity, &*trace.level, &trace.recording.ticks);
        let mut pose: Pose = self.playback.seek(step.first_tick).get(actor)?.pose;

        let (mut tick, mut stride, mut idle) = (step.first_tick, 0.0, 0);
        for moment in 0..=timeline.last_moment {
            let now = step.start + Seconds(trace.interval.0 * moment as f64);
            let is_held = moment >= timeline.held_from;
            while tick < timeline.held_tick && (is_held || ticks[tick + 1].time.reached_by(now)) {
                tick += 1;
            }
            let outcome =
                if moment == 0 && step.follows_failure { Outcome::Failed } else { Outcome::Done };
            let view = View { level, scene: self.playback.seek(tick), actor, pose };
            decider.begin_moment(moment);
            decider.stands_at(pose);
            let input = Input { view, elapsed: trace.interval, outcome };
            let ticked = self.tree.tick(root, &mut self.memory, input, decider, &mut self.scratch);
            decider.end_moment(self.tree.blackboard(&self.memory), &ticked);
            if let Some((order, leaf)) = ticked.request.order.zip(ticked.ordered_by) {
                return Some(Acted { order, leaf, moment, has_other_parameters: false });
            }
            if let Movement::Toward { point: goal, .. } = ticked.request.movement {
                stride += trace.speed * trace.interval.0 as f32;
                pose = view.navigator().walk(pose, goal, &mut stride);
            } else {
                stride = 0.0;
            }
            idle = if is_held && !ticked.is_busy { idle + 1 } else { 0 };
            if idle == MOST_IDLE_MOMENTS || decider.gives_up() {
                break;
            }
        }
        None
    }
}

/// From one moment on, the scene is held at one tick of the recording.
struct Timeline {
    held_from: usize,
    held_tick: usize,
    last_moment: usize,
}

#[derive(Default)]
struct WaitTimer {
    moments: usize,
    is_over: bool,
}

impl ModifierDecider for WaitTimer {
    fn attends(&self, _: &Site) -> bool {
        false
    }

    fn answer(&mut self, _: &DecisionPoint<'_>) -> Answer {
        Answer::AsWritten
    }
}

impl GhostDecider for WaitTimer {
    fn end_moment(&mut self, _: Blackboard<'_>, ticked: &Ticked) {
        let Request { movement, order, .. } = ticked.request;
        self.is_over = !ticked.is_busy || order.is_some() || movement != Movement::Stay;
        self.moments += usize::from(!self.is_over);
    }

    fn gives_up(&self) -> bool {
        self.is_over
    }
}
