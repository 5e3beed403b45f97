//! One trace, step by step, for a replay: where the tree as written would have gone, and what
//! explains the difference.

use playalike_scene::{Point, Pose};
use playalike_tree::modifiers::{Answer, DecisionPoint, ModifierDecider};
use playalike_tree::{NodeId, Order, Preset, Tree};

use crate::adapt::Adapter;
use crate::ghost::GhostDecider;
use crate::replay::{Keeps, replay};
use crate::replayed::merge;
use crate::{Explained, Trace, Unexplained};

pub struct GhostRun {
    /// The ghost's place on each of its ticks, with no modifier intervening.
    pub trail: Vec<Point>,
    /// What it then did, if anything.
    pub order: Option<Order>,
    pub verdict: Result<Explained, Unexplained>,
}

/// One for each of the trace's steps.
pub fn ghost_runs(tree: &Tree, preset: Preset, trace: &Trace<'_>) -> Vec<GhostRun> {
    let adaptation = Adapter::new(tree, preset, |_| true).adapt(trace);
    let mut runs = Vec::new();
    let adapted = merge(tree, preset, [&adaptation].into_iter());
    let result = replay(&adapted, trace, &adaptation, Keeps::Verdicts, |ghost, _| {
        let mut tracker = Tracker(Vec::new());
        let acted = ghost.run(NodeId::ROOT, None, &mut tracker);
        runs.push((tracker.0, acted.map(|acted| acted.order)));
    });
    let steps = runs.into_iter().zip(result.steps);
    steps.map(|((trail, order), verdict)| GhostRun { trail, order, verdict }).collect()
}

struct Tracker(Vec<Point>);

impl ModifierDecider for Tracker {
    fn answer(&mut self, _: &DecisionPoint<'_>) -> Answer {
        Answer::AsWritten
    }
}

impl GhostDecider for Tracker {
    fn stands_at(&mut self, pose: Pose) {
        self.0.push(pose.position);
    }
}
