//! What follows what, and for how long: too many to test one by one, but of use to a detector.

use super::measurements::{Measurements, Unit};
use crate::play::{Effect, Input, TimeStep};
use crate::resampling::{deviation, mean};

const EFFECTS: usize = Effect::ALL.len();
/// An input with more levels has too many pairs of them.
const MOST_PAIRED_LEVELS: usize = 8;
/// In time steps, from and to.
const RUN_LENGTHS: [(usize, usize); 5] = [(1, 1), (2, 2), (3, 3), (4, 5), (6, 10)];

pub fn fill(measures: &mut Measurements<'_>) {
    let (steps, schema) = (measures.steps, measures.schema);
    for length in [2, 3] {
        let words = |effect: usize| Effect::ALL[effect].words().to_owned();
        sequences(measures, "Spells of", length, EFFECTS, |step| step.effect as usize, words);
    }
    Effect::ALL.into_iter().for_each(|effect| run_lengths(measures, effect));
    schema.inputs.iter().enumerate().for_each(|(index, input)| keys(measures, index, input));

    let moves = || steps.iter().filter(|step| step.effect == Effect::Moved);
    let veers = moves().map(|step| f64::from(step.veer.0));
    let turns = steps.iter().map(|step| f64::from(step.turn.0));
    let variation = deviation(moves().map(|b| f64::from(b.speed)));
    measures.put("Variation in speed", Unit::Number, variation);
    measures.put("Average change of course", Unit::Degrees, mean(veers));
    measures.put("Sharpest turn", Unit::Degrees, turns.reduce(f64::max));
}

/// How often each of `kinds` comes up.
fn tally(kinds: usize, items: impl Iterator<Item = usize>) -> impl Iterator<Item = (usize, usize)> {
    let mut counts = vec![0; kinds];
    items.for_each(|kind| counts[kind] += 1);
    counts.into_iter().enumerate()
}

/// Counts every row of `length` time steps, by the kind of each.
fn sequences(
    measures: &mut Measurements<'_>,
    subject: &str,
    length: u32,
    kinds: usize,
    kind: impl Fn(&TimeStep) -> usize,
    words: impl Fn(usize) -> String,
) {
    let code = |row: &[TimeStep]| row.iter().fold(0, |code, step| code * kinds + kind(step));
    for (code, times) in tally(kinds.pow(length), measures.steps.windows(length as usize).map(code))
    {
        let parts = (0..length).rev().map(|place| words(code / kinds.pow(place) % kinds));
        measures.rate(|| format!("{subject} {}", Vec::from_iter(parts).join(", then ")), times);
    }
}

fn run_lengths(measures: &mut Measurements<'_>, effect: Effect) {
    let (lengths, doing) = (measures.runs(|step| step.effect == effect), effect.words());
    let longest = lengths.iter().copied().fold(0.0, f64::max);
    measures.time(|| format!("Longest spell of {doing}"), Some(longest));
    measures.time(|| format!("Average spell of {doing}"), mean(lengths.iter().copied()));
    for (from, to) in RUN_LENGTHS {
        let times = lengths.iter().filter(|&&length| (from..=to).contains(&(length as usize)));
        let [from, to] = [from, to].map(|steps| measures.schema.seconds(steps).0);
        let name = || match from == to {
            true => format!("Spells of {doing} for {to:.2} s"),
            false => format!("Spells of {doing} for {from:.2} to {to:.2} s"),
        };
        measures.rate(name, times.count());
    }
}

fn keys(measures: &mut Measurements<'_>, index: usize, input: &Input) {
    let (steps, name, levels) = (measures.steps, input.name, input.levels());
    let level = |step: &TimeStep| input.level(step.inputs[index]);
    let with_effect = steps.iter().map(|step| level(step) * EFFECTS + step.effect as usize);
    for (code, count) in tally(levels * EFFECTS, with_effect) {
        let doing = Effect::ALL[code % EFFECTS].words();
        let words =
            || format!("Time spent {doing} with “{name}” {}", input.level_words(code / EFFECTS));
        measures.share(words, count, steps.len());
    }
    if levels <= MOST_PAIRED_LEVELS {
        let subject = format!("Spells with “{name}”");
        sequences(measures, &subject, 2, levels, level, |level| input.level_words(level));
    }
    let is_pressed = |step: &&TimeStep| Some(level(step)) != input.rest;
    let presses = Vec::from_iter(steps.iter().filter(is_pressed).map(level));
    let repeats = presses.windows(2).filter(|pair| pair[0] == pair[1]).count();
    measures.share(|| format!("Presses of “{name}” that repeat the last"), repeats, presses.len());
}
