//! Fits each tracker by the method of simulated moments: it replays the players' targets, and
//! searches for the numbers with which the replay has the statistics of the play.

mod pursuit;
mod search;
mod statistics;

use std::ops::RangeInclusive;

use playalike_context::tracker::slot;
use playalike_context::{Behavior, Model, TrackerPlan};
use playalike_net::Matrix;
use playalike_scene::Random;
use rayon::prelude::*;
use serde::Serialize;

use super::Observation;
use crate::statistics::grouped;
use pursuit::{Pursuit, fastest_rate, replay, response};
use search::Search;
pub use statistics::TrackingFigures;

/// Of pursuit: what the crowd needs, and what a player needs for numbers of their own.
pub const FEWEST_TRACKED_SECONDS: f64 = 10.0;
const FEWEST_OWN_SECONDS: f64 = 2.0;
/// A fit replays a sample of about so many decisions.
const MOST_REPLAYED: usize = 3000;
/// Players who keep more of the error that they would have had by not turning do not follow this target.
const MOST_ERROR_KEPT: f32 = 0.7;
/// A replay takes the response to be 1. Players who foresee their target's motion make it seem smaller.
const LIKELY_RESPONSES: RangeInclusive<f32> = 0.25..=4.0;
/// Of the players' median error.
const WORST_FIT: f32 = 2.0;

/// A tracker in the players' place, beside the players themselves and beside not turning at all.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct TrackerEvaluation {
    pub seconds: f64,
    pub players: TrackingFigures,
    pub tracker: Option<TrackingFigures>,
    pub not_turning: TrackingFigures,
}

/// Why a tracker was not learned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Untracked {
    TooLittleData,
    NotFollowed,
    /// A turn by one unit lowers the error by so much, so the error has another sign or unit than the axis.
    Response(f32),
    /// The best numbers aim far worse than the players did.
    Misfit,
}

/// The crowd's row, and then each player's.
pub type FittedTracker = Result<Matrix, Untracked>;

fn decisions(pursuits: &[&Pursuit<'_>]) -> usize {
    pursuits.iter().map(|it| it.played.len()).sum()
}

fn sampled<'a, 'b>(mut pursuits: Vec<&'a Pursuit<'b>>, mut random: Random) -> Vec<&'a Pursuit<'b>> {
    let (share, first) =
        (MOST_REPLAYED as f64 / decisions(&pursuits) as f64, pursuits.first().copied());
    pursuits.retain(|_| random.unit() < share);
    pursuits.extend(first.filter(|_| pursuits.is_empty()));
    pursuits
}

fn evaluate(
    behavior: &Behavior,
    plan: &TrackerPlan,
    pursuits: &[&Pursuit<'_>],
    row: Option<&[f32]>,
) -> TrackerEvaluation {
    let replayed = |row: &[f32]| {
        TrackingFigures::of(&replay(pursuits, row, behavior.interval.0 as f32, Random(0)))
    };
    TrackerEvaluation {
        seconds: behavior.seconds(decisions(pursuits) as u32),
        players: TrackingFigures::of(&Vec::from_iter(
            pursuits.iter().flat_map(|it| it.played.iter().copied()),
        )),
        tracker: row.map(replayed),
        not_turning: replayed(&vec![0.0; slot::OFFSETS + plan.columns.offsets.len()]),
    }
}

/// `players` are those who have a persona.
pub(super) fn fit(
    behavior: &Behavior,
    plan: &TrackerPlan,
    lives: &[Observation],
    players: &[String],
    seed: u64,
) -> FittedTracker {
    let pursuits = Pursuit::all(behavior, plan, lives);
    let (all, interval) = (Vec::from_iter(&pursuits), behavior.interval.0);
    // One who follows a target on level ground hardly needs to look up or down, so one axis speaks for all.
    let same_target =
        |it: &&TrackerPlan| (it.network, it.columns.when) == (plan.network, plan.columns.when);
    let is_followed = |plan| {
        let pursuits = Pursuit::all(behavior, plan, lives);
        let TrackerEvaluation { players, not_turning, .. } =
            evaluate(behavior, plan, &Vec::from_iter(&pursuits), None);
        players.median_error < MOST_ERROR_KEPT * not_turning.median_error
    };
    if decisions(&all) as f64 * interval < FEWEST_TRACKED_SECONDS {
        return Err(Untracked::TooLittleData);
    } else if let Some(found) =
        response(&all, interval as f32).filter(|it| !LIKELY_RESPONSES.contains(it))
    {
        return Err(Untracked::Response(found));
    } else if !behavior.trackers.iter().filter(same_target).any(is_followed) {
        return Err(Untracked::NotFollowed);
    }
    let (sample, fastest) = (sampled(all, Random(seed)), fastest_rate(plan, lives));
    let search = Search::new(&sample, plan.columns.offsets.len(), interval as f32, seed);
    let crowd = search.best(&sample, fastest, None);
    let by_player = grouped(pursuits.iter().map(|it| (it.player, it)));
    let lives = grouped(lives.iter().map(|it| (&*it.origin.player.name, it)));
    // All are ranked on the same targets.
    let ranked = |mut row: Vec<f32>| {
        let moments = replay(&sample, &row, interval as f32, Random(seed));
        row[slot::ERROR] = TrackingFigures::of(&moments).median_error.max(f32::MIN_POSITIVE);
        row
    };
    let usual = ranked(search.row(&crowd, fastest));
    if usual[slot::ERROR] > WORST_FIT * evaluate(behavior, plan, &sample, None).players.median_error
    {
        return Err(Untracked::Misfit);
    }
    let of_player = |name: &String| {
        let fastest =
            fastest_rate(plan, lives.get(&**name).into_iter().flatten().copied()).min(fastest);
        match by_player
            .get(&**name)
            .filter(|it| decisions(it) as f64 * interval >= FEWEST_OWN_SECONDS)
        {
            Some(own) => {
                let best = search.best(&sampled(own.clone(), Random(seed)), fastest, Some(&crowd));
                ranked(search.row(&best, fastest))
            }
            None => {
                let mut row = usual.clone();
                row[slot::FASTEST] = fastest;
                row
            }
        }
    };
    let rows = [vec![usual.clone()], players.par_iter().map(of_player).collect()].concat();
    Ok(Matrix::from_fn(rows.len(), usual.len(), |row, column| rows[row][column]))
}

/// Each of a model's trackers on these players' targets, by the crowd's numbers or those that a dial names.
pub fn score_trackers(model: &Model, lives: &[Observation]) -> Vec<TrackerEvaluation> {
    let behavior = &model.behavior;
    let liked = model.players.iter().position(|it| Some(it) == model.tuning.dials.like.as_ref());
    let score = |(index, plan)| {
        let pursuits = Pursuit::all(behavior, plan, lives);
        evaluate(behavior, plan, &Vec::from_iter(&pursuits), model.tracker_row(index, liked))
    };
    behavior.trackers.iter().enumerate().map(score).collect()
}
