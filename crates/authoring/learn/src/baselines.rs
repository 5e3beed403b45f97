//! Predictors that need no model. An accuracy means only what it adds to the best of them.

use std::collections::BTreeMap;
use std::hash::Hash;

use playalike_scene::recording::Playback;
use playalike_scene::{Entity, EntityId, Problem, Random, Symbol, Value, View};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::{Trace, Traces};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Baseline {
    Nearest,
    RepeatLast,
    HoldKeys,
    Constant,
    /// The game's route, with no pause.
    Route,
    MarkovChain,
}

impl Baseline {
    pub fn words(self) -> &'static str {
        match self {
            Self::Nearest => "the nearest target",
            Self::RepeatLast => "repeat the last",
            Self::HoldKeys => "hold the same keys",
            Self::Constant => "a constant",
            Self::Route => "follow the route",
            Self::MarkovChain => "a Markov chain",
        }
    }
}

/// Each one's accuracy.
pub type Baselines = BTreeMap<Baseline, f64>;

/// A verb, and its target.
type Action = (Symbol, Option<EntityId>);
/// A verb, and its target's kind.
type ActionType = (Symbol, Option<Symbol>);

/// One action, as the scene was when the one before it had ended.
struct Observed {
    action: Action,
    kind: Option<Symbol>,
    state: Option<u64>,
}

impl Observed {
    fn action_type(&self) -> ActionType {
        (self.action.0, self.kind)
    }
}

/// How often each outcome followed each condition, in the order in which they first came.
struct Counts<C, O>(FxHashMap<C, Vec<(O, isize)>>);

impl<C: Hash + Eq + Copy, O: PartialEq + Copy> Counts<C, O> {
    fn of(pairs: impl Iterator<Item = (C, O)>) -> Self {
        let mut counts = Self(FxHashMap::default());
        pairs.for_each(|pair| counts.add(pair, 1));
        counts
    }

    fn add(&mut self, (condition, outcome): (C, O), times: isize) {
        let outcomes = self.0.entry(condition).or_default();
        match outcomes.iter_mut().find(|(known, _)| *known == outcome) {
            Some((_, count)) => *count += times,
            None => outcomes.push((outcome, times)),
        }
    }

    fn commonest(&self, condition: C) -> Option<O> {
        let seen = self.0.get(&condition)?.iter().filter(|&&(_, count)| count > 0);
        seen.max_by_key(|&&(_, count)| count).map(|&(outcome, _)| outcome)
    }
}

/// What predicts the next action without a tree. Each has two forms, and the better one counts.
pub fn action_baselines(traces: &Traces<'_>) -> Result<Baselines, Problem> {
    let all = traces.map(|_, trace| observe(trace))?;
    let targeted = all.iter().flatten().filter_map(|step| Some((step.state?, step.action.0)));
    let verbs = Counts::of(targeted);
    let maps = || traces.origins().map(|origin| origin.map).zip(&all);
    let by_entity =
        markov_chain(maps().map(|(map, steps)| (map, steps.iter().map(|it| it.action))));
    let by_kind =
        markov_chain(maps().map(|(map, steps)| (map, steps.iter().map(Observed::action_type))));
    let hits = traces.map(|index, trace| {
        let (mut playback, mut last, mut hits) =
            (Playback::new(&trace.recording.ticks), None, [0; 5]);
        for (number, (step, observed)) in trace.steps.iter().zip(&all[index]).enumerate() {
            let view =
                View::of(trace.player.entity, &trace.level, playback.settle(step.first_tick));
            let options = view.map(|view| options(&view, &verbs)).unwrap_or_default();
            let mut actions = options.iter().map(|&(verb, entity)| (verb, Some(entity.id())));
            let of_kind = by_kind[index][number].map(|(verb, kind)| {
                let nearest = options.iter().find(|(_, entity)| Some(entity.kind()) == kind);
                (verb, nearest.map(|(_, entity)| entity.id()))
            });
            let guesses = [
                actions.clone().next(),
                actions.find(|&(_, target)| last.is_none_or(|(_, used)| used != target)),
                last,
                by_entity[index][number],
                of_kind,
            ];
            for (hits, guess) in hits.iter_mut().zip(guesses) {
                *hits += usize::from(guess == Some(observed.action));
            }
            last = Some(observed.action);
        }
        hits
    })?;
    let actions = all.iter().map(Vec::len).sum::<usize>().max(1) as f64;
    let share = |guess: usize| hits.iter().map(|hits| hits[guess]).sum::<usize>() as f64 / actions;
    Ok(Baselines::from([
        (Baseline::Nearest, share(0).max(share(1))),
        (Baseline::RepeatLast, share(2)),
        (Baseline::MarkovChain, share(3).max(share(4))),
    ]))
}

fn observe(trace: &Trace<'_>) -> Vec<Observed> {
    let mut playback = Playback::new(&trace.recording.ticks);
    let observed = trace.steps.iter().map(|step| {
        let (action, scene) = (step.action, playback.settle(step.first_tick));
        let target = action.target.and_then(|id| scene.get(id));
        let (kind, state) = (target.map(Entity::kind), target.map(state));
        Observed { action: (action.verb, action.target), kind, state }
    });
    observed.collect()
}

/// A digest of an entity's kind, words and flags, which tells a ripe herb from one that is picked.
fn state(entity: &Entity) -> u64 {
    let digests = entity.attributes.iter().filter_map(|(name, value)| {
        let value = match value {
            Value::Symbol(word) => word.to_bits(),
            Value::Flag(true) => 1,
            _ => return None,
        };
        Some(Random::digest([name.to_bits(), value].map(u64::from)))
    });
    digests.fold(entity.kind().to_bits().into(), u64::wrapping_add)
}

/// The entities in a state that players act on, each with its commonest verb. The nearest come first.
fn options<'a>(view: &View<'a>, verbs: &Counts<u64, Symbol>) -> Vec<(Symbol, &'a Entity)> {
    let others = view.scene.entities().filter(|entity| entity.id() != view.actor);
    let mut options = Vec::from_iter(others.filter_map(|entity| {
        let verb = verbs.commonest(state(entity))?;
        Some((view.path_to(Value::Entity(entity.id())), verb, entity))
    }));
    options.sort_by(|one, other| one.0.total_cmp(&other.0).then(one.2.id().cmp(&other.2.id())));
    options.into_iter().map(|(_, verb, entity)| (verb, entity)).collect()
}

/// Before each step of each trace, what has most often followed the last step on its map: in the
/// other traces, and in this one so far.
fn markov_chain<T: Hash + Eq + Copy>(
    traces: impl Iterator<Item = (Symbol, impl Iterator<Item = T>)>,
) -> Vec<Vec<Option<T>>> {
    let transitions = Vec::from_iter(traces.map(|(map, steps)| {
        let mut last = None;
        Vec::from_iter(steps.map(|step| ((map, last.replace(step)), step)))
    }));
    let mut counts = Counts::of(transitions.iter().flatten().copied());
    let guesses = transitions.iter().map(|own| {
        own.iter().for_each(|&transition| counts.add(transition, -1));
        Vec::from_iter(own.iter().map(|&transition| {
            let guess = counts.commonest(transition.0);
            counts.add(transition, 1);
            guess
        }))
    });
    guesses.collect()
}
