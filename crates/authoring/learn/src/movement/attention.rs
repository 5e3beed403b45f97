//! Which of a game's attributes the network gets to see, and which states of a target mean "wait".

use std::cmp::Reverse;
use std::collections::BTreeMap;

use playalike_scene::recording::Playback;
use playalike_scene::{Entity, Value, View};
use playalike_tree::choice::{Cue, Family, Measure};
use playalike_tree::movement::{Ground, Recent, Senses, Wait, facts, shares_floor};
use rustc_hash::{FxHashMap, FxHashSet};

use super::follow::Walk;
use crate::Traces;
use crate::statistics::rounded;

const MOST_CUES: usize = 24;
const MOST_SHUT_STATES: usize = 32;
/// In fewer steps than this, a cue teaches nothing, and never acting may be chance.
const FEWEST_STEPS: usize = 10;
/// A partner may free a target on the very tick on which the player acts.
const STEPS_PER_FLUKE: usize = 20;

#[derive(Default)]
pub struct Tally {
    steps: usize,
    /// In how many steps each cue held as the player acted, and its lowest and highest amounts.
    cues: FxHashMap<Cue, (usize, f32, f32)>,
    /// By a fact of the player and one of the target.
    states: FxHashMap<[Cue; 2], State>,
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
        for beats in walk.beats.chunk_by(|one, next| one.step == next.step) {
            let Some(step) = trace.steps.get(beats[0].step) else { break };
            let moments =
                beats.iter().filter(|beat| walk.has_target(beat) && beat.tick < step.action_tick);
            let on_the_move = moments.map(|beat| (beat.tick, beat.pose == beat.after));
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
                let attributes = Cue::of_attributes(Family::Own, actor)
                    .chain(Cue::of_attributes(Family::Target, target));
                let place = [
                    (Measure::Kind.cue(), Value::Symbol(target.kind())),
                    (Cue::new(Family::Map, trace.level.map), Value::Flag(true)),
                ];
                for (cue, amount) in
                    attributes.chain(place).filter_map(|(cue, value)| cue.reading(value))
                {
                    tally.add(cue, (1, amount, amount));
                }
                tally.steps += 1;
            }
            on_the_way.drain().for_each(|state| tally.states.entry(state).or_default().steps += 1);
        }
        tally
    }

    pub fn merge(&mut self, other: Self) {
        self.steps += other.steps;
        other.cues.into_iter().for_each(|(cue, more)| self.add(cue, more));
        for (state, more) in other.states {
            let known = self.states.entry(state).or_default();
            known.steps += more.steps;
            known.actions += more.actions;
            known.rests_in_range += more.rests_in_range;
            known.rests += more.rests;
        }
    }

    pub fn senses(&self, traces: &Traces<'_>, ground: Ground, stride: f32) -> Senses {
        let is_telling = |&(cue, (steps, lowest, highest)): &(Cue, (usize, f32, f32))| {
            steps >= FEWEST_STEPS && (steps < self.steps || lowest < highest) && traces.may_use(cue)
        };
        let telling = self.cues.iter().map(|(&cue, &tally)| (cue, tally)).filter(is_telling);
        let cues = commonest(telling.map(|(cue, (steps, ..))| (cue, steps)), MOST_CUES);
        let is_shut = |(facts, state): &(&[Cue; 2], &State)| {
            state.steps >= FEWEST_STEPS
                && state.actions * STEPS_PER_FLUKE <= state.steps
                && facts.iter().all(|&fact| traces.may_use(fact))
        };
        let shut = self.states.iter().filter(is_shut).map(|(&facts, state)| (facts, state.steps));
        let wait = |when: [Cue; 2]| {
            let State { rests, rests_in_range, .. } = self.states[&when];
            Wait { when, aloofness: rounded((rests - rests_in_range) as f64 / rests.max(1) as f64) }
        };
        let waits = commonest(shut, MOST_SHUT_STATES).into_iter().map(wait).collect();
        let of_neighbor =
            cues.iter().filter(|cue| cue.family == Family::Own && ground == Ground::Grid);
        let names = traces.settings.notice_names();
        let notices = names.filter(|&name| traces.may_use(Cue::new(Family::Notice, name)));
        let notices = notices.take(Recent::MOST_NOTICES).collect();
        let neighbor_cues = of_neighbor.copied().collect();
        Senses { notices, ground, stride, neighbor_cues, cues, waits }
    }

    fn add(&mut self, cue: Cue, (steps, lowest, highest): (usize, f32, f32)) {
        let known = self.cues.entry(cue).or_insert((0, lowest, highest));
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

fn states(actor: &Entity, target: &Entity) -> impl Iterator<Item = [Cue; 2]> {
    facts(Family::Own, actor)
        .flat_map(|own| facts(Family::Target, target).map(move |its| [own, its]))
}
