//! The statistics that any recording gives of a player.

use playalike_scene::Degrees;

use super::sheet::{Sheet, Unit};
use super::stall_limits::StallLimits;
use crate::play::{Beat, Effect, Input};
use crate::resampling::{deviation, mean, median, ratio};

const CHANGE_OF_COURSE: Degrees = Degrees(20.0);
const TURNING_BACK: Degrees = Degrees(150.0);

pub fn fill(sheet: &mut Sheet<'_>, limits: &StallLimits) {
    let (beats, alphabet) = (sheet.beats, sheet.alphabet);
    for effect in Effect::ALL {
        let count = beats.iter().filter(|beat| beat.effect == effect).count();
        sheet.share(|| format!("Time spent {}", effect.words()), count, beats.len());
    }
    sheet.put("Time spent in stalls", Unit::Share, limits.share(beats, 0));
    runs(sheet, "rests", Effect::Still);
    runs(sheet, "walks", Effect::Moved);
    rhythm(sheet);
    actions(sheet);
    motion(sheet);
    alphabet.inputs.iter().enumerate().for_each(|(index, input)| keys(sheet, index, input));
}

/// The deviation of their logarithms, which one long absence does not swamp.
fn unevenness(lengths: &[f64]) -> Option<f64> {
    deviation(lengths.iter().map(|length| length.ln())).filter(|_| lengths.len() > 1)
}

fn runs(sheet: &mut Sheet<'_>, name: &str, effect: Effect) {
    let lengths = sheet.runs(|beat| beat.effect == effect);
    let typical = mean(lengths.iter().map(|length| length.ln())).map(f64::exp);
    let single = lengths.iter().filter(|&&length| length == 1.0).count();
    let beat = sheet.alphabet.beat.0;
    sheet.rate(|| format!("Number of {name}"), lengths.len());
    sheet.time(|| format!("Typical length of {name}"), typical.filter(|_| lengths.len() > 1));
    sheet.put(|| format!("Unevenness of {name}"), Unit::Number, unevenness(&lengths));
    sheet.share(|| format!("Share of {name} that last only {beat:.2} s"), single, lengths.len());
}

/// The autocorrelation of being busy: above zero in bursts, and below it when tapping.
fn rhythm(sheet: &mut Sheet<'_>) {
    let busy = |beat: &Beat| f64::from(u8::from(beat.effect != Effect::Still));
    let (beats, center) = (sheet.beats, mean(sheet.beats.iter().map(busy)).unwrap_or(0.0));
    for lag in [1, 2, 3, 6] {
        let pairs = beats.iter().zip(beats.iter().skip(lag));
        let together =
            mean(pairs.map(|(one, other)| (busy(one) - center) * (busy(other) - center)));
        let correlation = together.and_then(|together| ratio(together, center * (1.0 - center)));
        let later = sheet.alphabet.seconds(lag).0;
        let name = || format!("Tendency to stay busy, or at rest, {later:.2} s later");
        sheet.put(name, Unit::Number, correlation);
    }
}

fn actions(sheet: &mut Sheet<'_>) {
    let beats = sheet.beats;
    let acted = Vec::from_iter((0..beats.len()).filter(|&at| beats[at].effect == Effect::Acted));
    let gaps = Vec::from_iter(acted.windows(2).map(|pair| (pair[1] - pair[0]) as f64));
    sheet.time("Typical time between actions", median(gaps.iter().copied()));
    sheet.put("Unevenness of the time between actions", Unit::Number, unevenness(&gaps));

    let is_still = |beat: &&Beat| beat.effect == Effect::Still;
    let before = acted.iter().map(|&at| beats[..at].iter().rev().take_while(is_still).count());
    let after = acted.iter().map(|&at| beats[at + 1..].iter().take_while(is_still).count());
    for (when, pauses) in [("before", Vec::from_iter(before)), ("after", Vec::from_iter(after))] {
        let none = pauses.iter().filter(|&&pause| pause == 0).count();
        let typical = mean(pauses.iter().map(|&pause| (pause as f64).ln_1p())).map(f64::exp_m1);
        sheet.time(|| format!("Typical pause {when} an action"), typical);
        sheet.share(|| format!("Actions with no pause {when} them"), none, pauses.len());
    }
    for (index, verb) in sheet.alphabet.verbs.iter().enumerate() {
        let times = acted.iter().filter(|&&at| beats[at].verb == Some(index as u8)).count();
        sheet.share(|| format!("Actions that are “{verb}”"), times, acted.len());
    }
}

fn motion(sheet: &mut Sheet<'_>) {
    let beats = sheet.beats;
    let moves = || beats.iter().filter(|beat| beat.effect == Effect::Moved);
    let usual = median(moves().map(|beat| f64::from(beat.speed)));
    let is_off_pace =
        |beat: &&Beat| usual.is_some_and(|usual| (f64::from(beat.speed) / usual - 1.0).abs() > 0.1);
    let veers = |least: Degrees| moves().filter(|beat| beat.veer.0 >= least.0).count();
    let count = moves().count();
    sheet.put("Usual speed", Unit::Number, usual);
    sheet.share("Moves at another speed than usual", moves().filter(is_off_pace).count(), count);
    sheet.share("Moves that keep dead straight", count - veers(Degrees(1.0)), count);
    sheet.share("Moves that change course", veers(CHANGE_OF_COURSE), count);
    sheet.share("Moves that double back", veers(TURNING_BACK), count);
    let turns = beats.iter().map(|beat| f64::from(beat.turn.0)).filter(|&turn| turn > 0.0);
    sheet.rate("Number of turns", turns.clone().count());
    sheet.put("Average turn", Unit::Degrees, mean(turns));
}

fn keys(sheet: &mut Sheet<'_>, index: usize, input: &Input) {
    let (beats, name) = (sheet.beats, input.name);
    let level = |beat: &Beat| input.level(beat.inputs[index]);
    for wanted in 0..input.levels() {
        let count = beats.iter().filter(|beat| level(beat) == wanted).count();
        let words = || format!("Time with “{name}” {}", input.level_words(wanted));
        sheet.share(words, count, beats.len());
    }
    let holds = || beats.chunk_by(|one, next| level(one) == level(next));
    let presses = holds().filter(|hold| Some(level(&hold[0])) != input.rest);
    sheet.rate(|| format!("Changes of “{name}”"), holds().count().saturating_sub(1));
    sheet.time(|| format!("How long “{name}” is held"), mean(presses.map(|p| p.len() as f64)));
    if input.is_axis {
        let value = |beat: &Beat| f64::from(beat.inputs[index]);
        let size = mean(beats.iter().map(|beat| value(beat).abs()));
        let step = mean(beats.windows(2).map(|pair| (value(&pair[1]) - value(&pair[0])).abs()));
        let jerkiness = step.zip(size).and_then(|(step, size)| ratio(step, size));
        sheet.put(|| format!("Average size of “{name}”"), Unit::Number, size);
        sheet.put(|| format!("Jerkiness of “{name}”"), Unit::Number, jerkiness);
    }
}
