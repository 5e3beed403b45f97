//! Which of a game's attributes the network gets to see, and which states of a target mean "wait".

use std::cmp::Reverse;
use std::collections::BTreeMap;

use playalike_scene::recording::Playback;
use playalike_scene::{Entity, Value, View};
use playalike_tree::choice::{Family, Feature, Measure};
use playalike_tree::movement::{Ground, RecentMoves, Senses, Wait, facts, shares_floor};
use rustc_hash::{FxHashMap, FxHashSet};

use super::follow::Walk;
use crate::Traces;
use crate::statistics::rounded;

const MOST_FEATURES: usize = 24;
const MOST_SHUT_STATES: usize = 32;
/// In fewer steps than this, a feature teaches nothing, and never acting may be chance.
const FEWEST_STEPS: usize = 10;
/// A partner may free a target on the very tick on which the player acts.
const STEPS_PER_FLUKE: usize = 20;

#[derive(Default)]
pub struct Tally {
    steps: usize,
    /// In how many steps each feature held as the player acted, and its lowest and highest amounts.
    features: FxHashMap<Feature, (usize, f32, f32)>,
    /// By a fact of the player and one of the target.
    states: FxHashMap<[Feature; 2], State>,
}

#[derive(Clone, Copy, Default)]
struct State {
    steps: usize,
    actions: usize,
    rests_in_range: usize,
    rests: usize,
}

impl Tally {
    pub(super) fn of(walk: &Walk<'_>) -> Self {
        let (trace, mut tally) = (walk.trace, Self::default());
        let (mut playback, mut on_the_way) =
            (Playback::new(&trace.recording.ticks), FxHashSet::default());
        for time_steps in walk.time_steps.chunk_by(|one, next| one.step == next.step) {
            let Some(step) = trace.steps.get(time_steps[0].step) else { break };
            let moments = time_steps.iter().filter(|time_step| {
                walk.has_target(time_step) && time_step.tick < step.action_tick
            });
            let on_the_move =
                moments.map(|time_step| (time_step.tick, time_step.pose == time_step.after));
            for (tick, rests) in on_the_move.chain([(step.action_tick, false)]) {
                let scene = playback.settle(tick);
                let target = step.action.target.and_then(|target| scene.get(target));
                let Some((actor, target)) = scene.get(trace.player.entity).zip(target) else {
                    continue;
                };
                on_the_way.extend(states(actor, target));
                let rests = rests
                    && View::of(actor.id(), &trace.level, scene)
                        .is_some_and(|view| shares_floor(&view));
                let acts = tick == step.action_tick;
                let is_in_range = rests
                    && trace.level.path(actor.pose, target.pose.position) <= trace.level.range();
                for facts in states(actor, target).filter(|_| acts || rests) {
                    let state = tally.states.entry(facts).or_default();
                    state.actions += usize::from(acts);
                    state.rests += usize::from(rests);
                    state.rests_in_range += usize::from(is_in_range);
                }
                if !acts {
                    continue;
                }
                let attributes = Feature::of_attributes(Family::Own, actor)
                    .chain(Feature::of_attributes(Family::Target, target));
                let place = [
                    (Measure::Kind.feature(), Value::Symbol(target.kind())),
                    (Feature::new(Family::Map, trace.level.map), Value::Flag(true)),
                ];
                for (feature, amount) in
                    attributes.chain(place).filter_map(|(feature, value)| feature.reading(value))
                {
                    tally.add(feature, (1, amount, amount));
                }
                tally.steps += 1;
            }
            on_the_way.drain().for_each(|state| tally.states.entry(state).or_default().steps += 1);
        }
        tally
    }

    pub fn merge(&mut self, other: Self) {
        self.steps += other.steps;
        other.features.into_iter().for_each(|(feature, more)| self.add(feature, more));
        for (state, more) in other.states {
            let known = self.states.entry(state).or_default();
            known.steps += more.steps;
            known.actions += more.actions;
            known.rests_in_range += more.rests_in_range;
            known.rests += more.rests;
        }
    }

    pub fn senses(&self, traces: &Traces<'_>, ground: Ground, stride: f32) -> Senses {
        let is_telling = |&(feature, (steps, lowest, highest)): &(Feature, (usize, f32, f32))| {
            steps >= FEWEST_STEPS
                && (steps < self.steps || lowest < highest)
                && traces.may_use(feature)
        };
        let telling =
            self.features.iter().map(|(&feature, &tally)| (feature, tally)).filter(is_telling);
        let features =
            commonest(telling.map(|(feature, (steps, ..))| (feature, steps)), MOST_FEATURES);
        let is_shut = |(facts, state): &(&[Feature; 2], &State)| {
            state.steps >= FEWEST_STEPS
                && state.actions * STEPS_PER_FLUKE <= state.steps
                && facts.iter().all(|&fact| traces.may_use(fact))
        };
        let shut = self.states.iter().filter(is_shut).map(|(&facts, state)| (facts, state.steps));
        let wait = |when: [Feature; 2]| {
            let State { rests, rests_in_range, .. } = self.states[&when];
            Wait { when, aloofness: rounded((rests - rests_in_range) as f64 / rests.max(1) as f64) }
        };
        let waits = commonest(shut, MOST_SHUT_STATES).into_iter().map(wait).collect();
        let of_neighbor = features
            .iter()
            .filter(|feature| feature.family == Family::Own && ground == Ground::Grid);
        let names = traces.settings.notice_names();
        let notices = names.filter(|&name| traces.may_use(Feature::new(Family::Notice, name)));
        let notices = notices.take(RecentMoves::MOST_NOTICES).collect();
        let neighbor_features = of_neighbor.copied().collect();
        Senses { notices, ground, stride, neighbor_features, features, waits }
    }

    fn add(&mut self, feature: Feature, (steps, lowest, highest): (usize, f32, f32)) {
        let known = self.features.entry(feature).or_insert((0, lowest, highest));
        *known = (known.0 + steps, known.1.min(lowest), known.2.max(highest));
    }
}

fn commonest<T: Ord + Copy>(counted: impl Iterator<Item = (T, usize)>, most: usize) -> Vec<T> {
    let ranked: BTreeMap<_, _> =
        counted.map(|(item, count)| ((Reverse(count), item), item)).collect();
    let mut kept: Vec<T> = ranked.into_values().take(most).collect();
    kept.sort_unstable();
    kept
}

fn states(actor: &Entity, target: &Entity) -> impl Iterator<Item = [Feature; 2]> {
    facts(Family::Own, actor)
        .flat_map(|own| facts(Family::Target, target).map(move |its| [own, its]))
}
