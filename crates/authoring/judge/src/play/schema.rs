//! The controls and verbs in which play is spelled, found in the recordings themselves.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use playalike_scene::recording::Recording;
use playalike_scene::{Degrees, Random, Seconds, Symbol, Value};
use rayon::prelude::*;

use super::{Effect, MOST_INPUTS, TimeStep, turn_between};
use crate::population::Sides;
use crate::resampling::median;

const MOST_WORDS: usize = 12;
const MOST_VERBS: usize = 16;
/// A word that is held longer on average is a setting, such as a weapon, and not a key.
const LONGEST_PRESS: Seconds = Seconds(2.0);
/// Of people's usual speed. Anything slower is jitter.
const SLOWEST_MOVE: f32 = 0.05;
const SMALLEST_TURN: Degrees = Degrees(1.0);

/// One of a recording's controls. Its values fall into a few levels.
#[derive(Clone, Debug)]
pub struct Input {
    pub name: Symbol,
    /// Empty if its values are numbers or flags.
    words: Vec<Symbol>,
    /// Whether its size counts, and not only its sign.
    pub is_axis: bool,
    /// The level at which nothing is pressed. A setting has none.
    pub rest: Option<usize>,
}

impl Input {
    /// Whether it is a flag or a sign, which is zero until it is pressed.
    pub(super) fn is_key(&self) -> bool {
        self.words.is_empty() && !self.is_axis
    }

    pub fn levels(&self) -> usize {
        if self.words.is_empty() { 3 } else { 1 + self.words.len() }
    }

    pub fn level(&self, value: f32) -> usize {
        match self.words.is_empty() {
            true => usize::from(value > 0.0) + 2 * usize::from(value < 0.0),
            false => value as usize,
        }
    }

    /// Follows the input's name in a sentence.
    pub fn level_words(&self, level: usize) -> String {
        match (self.words.is_empty(), level) {
            (true, _) => ["at zero", "above zero", "below zero"][level].into(),
            (false, 0) => "at another value".into(),
            (false, _) => format!("at “{}”", self.words[level - 1]),
        }
    }

    pub(super) fn encode(&self, value: Value) -> f32 {
        match value {
            Value::Symbol(word) => {
                self.words.iter().position(|&known| known == word).map_or(0, |at| at + 1) as f32
            }
            _ if self.words.is_empty() => value.number().unwrap_or(0.0) as f32,
            _ => 0.0,
        }
    }
}

#[derive(Clone, Debug)]
pub struct InputSchema {
    pub interval: Seconds,
    pub inputs: Vec<Input>,
    pub verbs: Vec<Symbol>,
    /// Controls that only one side's recordings hold, which says nothing of how it played.
    pub one_sided: Vec<Symbol>,
    slowest_move: f32,
}

#[derive(Default)]
struct ControlCounts {
    changes: BTreeMap<Symbol, usize>,
    words: BTreeMap<(Symbol, Symbol), usize>,
    /// Values other than -1, 0 and 1.
    sizes: BTreeMap<Symbol, usize>,
    verbs: BTreeMap<Symbol, usize>,
}

impl ControlCounts {
    fn of(recording: &Recording) -> Self {
        let mut usage = Self::default();
        for tick in &recording.ticks {
            for (name, value) in tick.controls.iter().flat_map(|controls| controls.values.iter()) {
                *usage.changes.entry(name).or_default() += 1;
                match value {
                    Value::Symbol(word) => *usage.words.entry((name, word)).or_default() += 1,
                    Value::Number(number) if number != 0.0 && number.abs() != 1.0 => {
                        *usage.sizes.entry(name).or_default() += 1
                    }
                    _ => {}
                }
            }
            for action in &tick.actions {
                *usage.verbs.entry(action.verb).or_default() += 1;
            }
        }
        usage
    }

    fn join(mut self, other: Self) -> Self {
        fn add<K: Ord>(counts: &mut BTreeMap<K, usize>, more: BTreeMap<K, usize>) {
            more.into_iter().for_each(|(key, count)| *counts.entry(key).or_default() += count);
        }
        add(&mut self.changes, other.changes);
        add(&mut self.words, other.words);
        add(&mut self.sizes, other.sizes);
        add(&mut self.verbs, other.verbs);
        self
    }
}

/// In alphabetical order.
fn commonest(counts: impl IntoIterator<Item = (Symbol, usize)>, most: usize) -> Vec<Symbol> {
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(name, count)| (Reverse(count), name));
    let mut names: Vec<Symbol> = counts.into_iter().take(most).map(|(name, _)| name).collect();
    names.sort();
    names
}

impl InputSchema {
    pub fn of(recordings: &Sides<Vec<&Recording>>, interval: Seconds) -> Self {
        let Sides { people, agents } = recordings.as_ref().map(|recordings| {
            let each = recordings.par_iter().map(|recording| ControlCounts::of(recording));
            each.reduce(ControlCounts::default, ControlCounts::join)
        });
        let has = |usage: &ControlCounts, name| usage.changes.contains_key(name);
        let names = people.changes.keys().chain(agents.changes.keys());
        let one_sided: Vec<Symbol> =
            names.filter(|&name| has(&people, name) != has(&agents, name)).copied().collect();
        let ControlCounts { mut changes, words, sizes, verbs } = people.join(agents);
        changes.retain(|name, _| !one_sided.contains(name));
        let input = |name: Symbol| {
            let own = words.iter().filter(|((control, _), _)| *control == name);
            let words = commonest(own.map(|(&(_, word), &count)| (word, count)), MOST_WORDS);
            let is_axis = words.is_empty() && sizes.contains_key(&name);
            Input { name, is_axis, words, rest: None }
        };
        let inputs = commonest(changes, MOST_INPUTS).into_iter().map(input).collect();
        Self { interval, inputs, verbs: commonest(verbs, MOST_VERBS), one_sided, slowest_move: 0.0 }
    }

    /// Finds what counts as a move, and as a key at rest, in people's play.
    pub fn calibrate(&mut self, people: &[&[TimeStep]]) {
        let steps = || people.iter().copied().flatten();
        let speeds = steps().map(|step| f64::from(step.speed)).filter(|&speed| speed > 0.0);
        self.slowest_move = SLOWEST_MOVE * median(speeds).unwrap_or(0.0) as f32;
        let still: Vec<&TimeStep> = steps().filter(|step| self.outcome(step).is_idle()).collect();
        for (index, input) in self.inputs.iter_mut().enumerate() {
            let level = |step: &TimeStep| input.level(step.inputs[index]);
            let times = |wanted| still.iter().filter(|step| level(step) == wanted).count();
            let rest = (0..input.levels()).min_by_key(|&level| Reverse(times(level))).unwrap_or(0);
            let holds = people.iter().flat_map(|steps| steps.chunk_by(|a, b| level(a) == level(b)));
            let presses = holds.filter(|hold| level(&hold[0]) != rest);
            let usual = median(presses.map(|hold| hold.len() as f64 * self.interval.0));
            let is_setting =
                !input.words.is_empty() && usual.is_some_and(|held| held > LONGEST_PRESS.0);
            input.rest = (!is_setting).then_some(rest);
        }
    }

    fn outcome(&self, step: &TimeStep) -> Effect {
        let motion = match (step.speed > self.slowest_move, step.turn.0 >= SMALLEST_TURN.0) {
            (true, _) => Effect::Moved,
            (false, true) => Effect::Turned,
            (false, false) => Effect::Still,
        };
        step.effect.max(motion)
    }

    /// Gives each time step its effect and its veer, once calibrated.
    pub fn interpret(&self, steps: &mut [TimeStep]) {
        let mut course = None;
        for step in steps {
            let mut levels = self.inputs.iter().zip(step.inputs);
            let is_pressing =
                levels.any(|(input, value)| input.rest.is_some_and(|at| at != input.level(value)));
            step.effect =
                self.outcome(step).max(if is_pressing { Effect::Futile } else { Effect::Still });
            if step.effect == Effect::Moved {
                let before = course.replace(step.course).unwrap_or(step.course);
                step.veer = Degrees(turn_between(before, step.course).abs().round());
            }
        }
    }

    /// Equal for time steps with the same keys down, however hard. Without keys, the effect stands in.
    pub fn chord(&self, step: &TimeStep) -> u64 {
        let levels = self.inputs.iter().zip(step.inputs);
        let chord = levels
            .filter(|(input, _)| input.rest.is_some())
            .map(|(input, value)| (input.levels() as u64, input.level(value) as u64))
            .reduce(|(_, chord), (levels, level)| (levels, chord * levels + level));
        chord.map_or(step.effect as u64, |(_, chord)| chord)
    }

    /// Equal for time steps with the very same controls or, in a game without them, the same motion.
    pub fn fingerprint(&self, step: &TimeStep) -> u64 {
        let course = if step.effect == Effect::Moved { step.course.0.round() + 0.0 } else { 0.0 };
        let motion = [f32::from(step.effect as u8), step.verb.map_or(-1.0, f32::from), course];
        let parts =
            if self.inputs.is_empty() { &motion } else { &step.inputs[..self.inputs.len()] };
        parts.iter().fold(Random(0), |hash, part| hash.fork(part.to_bits().into())).0
    }

    pub fn seconds(&self, steps: usize) -> Seconds {
        Seconds(steps as f64 * self.interval.0)
    }

    pub fn steps_in(&self, time: Seconds) -> usize {
        // Rounded down, so that a recording of just that length has as many.
        (time.0 / self.interval.0 + 1e-6) as usize
    }
}
