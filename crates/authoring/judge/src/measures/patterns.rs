//! What follows what, and for how long: too many to test one by one, but of use to a detector.

use super::sheet::{Sheet, Unit};
use crate::play::{Beat, Effect, Input};
use crate::resampling::{deviation, mean};

const EFFECTS: usize = Effect::ALL.len();
/// An input with more levels has too many pairs of them.
const MOST_PAIRED_LEVELS: usize = 8;
/// In beats, from and to.
const RUN_LENGTHS: [(usize, usize); 5] = [(1, 1), (2, 2), (3, 3), (4, 5), (6, 10)];

pub fn fill(sheet: &mut Sheet<'_>) {
    let (beats, alphabet) = (sheet.beats, sheet.alphabet);
    for length in [2, 3] {
        let words = |effect: usize| Effect::ALL[effect].words().to_owned();
        sequences(sheet, "Spells of", length, EFFECTS, |beat| beat.effect as usize, words);
    }
    Effect::ALL.into_iter().for_each(|effect| run_lengths(sheet, effect));
    alphabet.inputs.iter().enumerate().for_each(|(index, input)| keys(sheet, index, input));

    let moves = || beats.iter().filter(|beat| beat.effect == Effect::Moved);
    let veers = moves().map(|beat| f64::from(beat.veer.0));
    let turns = beats.iter().map(|beat| f64::from(beat.turn.0));
    sheet.put("Variation in speed", Unit::Number, deviation(moves().map(|b| f64::from(b.speed))));
    sheet.put("Average change of course", Unit::Degrees, mean(veers));
    sheet.put("Sharpest turn", Unit::Degrees, turns.reduce(f64::max));
}

/// How often each of `kinds` comes up.
fn tally(kinds: usize, items: impl Iterator<Item = usize>) -> impl Iterator<Item = (usize, usize)> {
    let mut counts = vec![0; kinds];
    items.for_each(|kind| counts[kind] += 1);
    counts.into_iter().enumerate()
}

/// Counts every row of `length` beats, by the kind of each.
fn sequences(
    sheet: &mut Sheet<'_>,
    subject: &str,
    length: u32,
    kinds: usize,
    kind: impl Fn(&Beat) -> usize,
    words: impl Fn(usize) -> String,
) {
    let code = |row: &[Beat]| row.iter().fold(0, |code, beat| code * kinds + kind(beat));
    for (code, times) in tally(kinds.pow(length), sheet.beats.windows(length as usize).map(code)) {
        let parts = (0..length).rev().map(|place| words(code / kinds.pow(place) % kinds));
        sheet.rate(|| format!("{subject} {}", Vec::from_iter(parts).join(", then ")), times);
    }
}

fn run_lengths(sheet: &mut Sheet<'_>, effect: Effect) {
    let (lengths, doing) = (sheet.runs(|beat| beat.effect == effect), effect.words());
    let longest = lengths.iter().copied().fold(0.0, f64::max);
    sheet.time(|| format!("Longest spell of {doing}"), Some(longest));
    sheet.time(|| format!("Average spell of {doing}"), mean(lengths.iter().copied()));
    for (from, to) in RUN_LENGTHS {
        let times = lengths.iter().filter(|&&length| (from..=to).contains(&(length as usize)));
        let [from, to] = [from, to].map(|beats| sheet.alphabet.seconds(beats).0);
        let name = || match from == to {
            true => format!("Spells of {doing} for {to:.2} s"),
            false => format!("Spells of {doing} for {from:.2} to {to:.2} s"),
        };
        sheet.rate(name, times.count());
    }
}

fn keys(sheet: &mut Sheet<'_>, index: usize, input: &Input) {
    let (beats, name, levels) = (sheet.beats, input.name, input.levels());
    let level = |beat: &Beat| input.level(beat.inputs[index]);
    let with_effect = beats.iter().map(|beat| level(beat) * EFFECTS + beat.effect as usize);
    for (code, count) in tally(levels * EFFECTS, with_effect) {
        let doing = Effect::ALL[code % EFFECTS].words();
        let words =
            || format!("Time spent {doing} with “{name}” {}", input.level_words(code / EFFECTS));
        sheet.share(words, count, beats.len());
    }
    if levels <= MOST_PAIRED_LEVELS {
        let subject = format!("Spells with “{name}”");
        sequences(sheet, &subject, 2, levels, level, |level| input.level_words(level));
    }
    let is_pressed = |beat: &&Beat| Some(level(beat)) != input.rest;
    let presses = Vec::from_iter(beats.iter().filter(is_pressed).map(level));
    let repeats = presses.windows(2).filter(|pair| pair[0] == pair[1]).count();
    sheet.share(|| format!("Presses of “{name}” that repeat the last"), repeats, presses.len());
}
