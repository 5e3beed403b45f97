//! How likely each move is on one decision.

use playalike_net::{Activations, Kernels, sharpen};
use playalike_scene::{Seconds, View};

use super::surroundings::{detours, is_faced, steps_beside};
use super::{Goal, Ground, MovementModel, MovementStyle, RecentMoves};
use crate::Settings;

/// Of a target that players waited away from for more than this share of the time, a step beside
/// it loses so much of its log odds.
const ALOOF: f32 = 0.8;
const KEEPING_OFF: f32 = 3.0;
/// From this share of the way to being lost, the log odds of getting on rise, by so much over the whole way.
const RESTLESS_FROM: f32 = 0.15;
const RESTLESSNESS: f32 = 8.0;
/// Among the scores, the place of the action key, and that of the first choice that moves.
const USE: usize = 1;
const MOVES: usize = 2;

#[derive(Default)]
pub struct Workspace {
    inputs: Vec<f32>,
    scores: Vec<f32>,
    activations: Activations,
}

#[derive(Clone, Copy)]
pub struct SamplingOptions<'a> {
    pub style: &'a MovementStyle,
    /// The chance that a decision is the network's and not the script's.
    pub humanness: f64,
    pub settings: &'a Settings,
}

/// What the game does in the network's place.
#[derive(Clone, Copy, PartialEq)]
pub enum WayOut {
    StepAside,
    Route,
}

impl MovementModel {
    pub(super) fn has_lasted(&self, decisions: u32, limit: Seconds) -> bool {
        f64::from(decisions) * self.numbers.interval.0 > limit.0
    }

    /// Players are seldom lost or in the way for long, so no network learns the way out. The game knows it.
    pub(super) fn way_out(
        &self,
        view: &View<'_>,
        goal: Option<&Goal>,
        recent: &RecentMoves,
    ) -> Option<WayOut> {
        let is_waiting = goal.is_none_or(|goal| goal.is_shut);
        let has_rested_long = self.has_lasted(recent.since_key, self.numbers.longest_wait);
        if is_waiting && has_rested_long && is_faced(view) {
            return Some(WayOut::StepAside);
        }
        self.has_lasted(recent.since_progress, self.numbers.lost_after).then_some(WayOut::Route)
    }

    /// The log odds of the ground's moves. Those of acting are divided by `slowness`.
    pub(super) fn key_scores<'w>(
        &self,
        view: &View<'_>,
        goal: Option<&Goal>,
        recent: &mut RecentMoves,
        sampling: SamplingOptions<'_>,
        slowness: f64,
        Workspace { inputs, scores, activations }: &'w mut Workspace,
    ) -> &'w [f32] {
        let Self { numbers, scaling, network } = self;
        numbers.senses.read((view, sampling.settings), goal, recent, sampling.style, inputs);
        scaling.apply(inputs);
        scores.clear();
        scores.extend(network.infer(Kernels::fastest(), inputs, activations));
        if slowness != 1.0 {
            scores[USE] -= libm::logf(slowness as f32);
        }
        if sampling.settings.sharpen_steps != 1.0 {
            sharpen(&mut scores[MOVES..], sampling.settings.sharpen_steps);
        }
        // A chance that is small on each decision adds up over a long wait, and one slip blocks the way.
        if let Some(goal) = goal.filter(|goal| goal.aloofness > ALOOF) {
            let toward_it = scores[MOVES..].iter_mut().zip(steps_beside(view, goal));
            toward_it
                .filter(|&(_, is_beside)| is_beside)
                .for_each(|(score, _)| *score -= KEEPING_OFF);
        }
        if let Some(goal) =
            goal.filter(|goal| numbers.senses.ground == Ground::Grid && !goal.is_shut)
        {
            let waited = f64::from(recent.since_progress) * numbers.interval.0;
            urge_on(scores, view, goal, (waited / numbers.lost_after.0) as f32);
        }
        scores
    }
}

/// Two people in each other's way soon agree who goes round. Two networks each draw anew on every
/// decision, so their jams would last far longer.
fn urge_on(scores: &mut [f32], view: &View<'_>, goal: &Goal, lostness: f32) {
    let urge = RESTLESSNESS * (lostness - RESTLESS_FROM);
    if urge > 0.0 && goal.is_in_range {
        scores[USE] += urge;
    } else if urge > 0.0 {
        let keys = scores[MOVES..].iter_mut().zip(detours(view, goal).unwrap_or_default());
        keys.filter(|&(_, is_detour)| is_detour).for_each(|(score, _)| *score += urge);
    }
}
