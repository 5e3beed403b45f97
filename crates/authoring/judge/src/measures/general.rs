//! The statistics that any recording gives of a player.

use playalike_scene::Degrees;

use super::measurements::{Measurements, Unit};
use super::stall_limits::StallLimits;
use crate::play::{Effect, Input, TimeStep};
use crate::resampling::{deviation, mean, median, ratio};

const CHANGE_OF_COURSE: Degrees = Degrees(20.0);
const TURNING_BACK: Degrees = Degrees(150.0);

pub fn fill(measures: &mut Measurements<'_>, limits: &StallLimits) {
    let (steps, schema) = (measures.steps, measures.schema);
    for effect in Effect::ALL {
        let count = steps.iter().filter(|step| step.effect == effect).count();
        measures.share(|| format!("Time spent {}", effect.words()), count, steps.len());
    }
    measures.put("Time spent in stalls", Unit::Share, limits.share(steps, 0));
    runs(measures, "rests", Effect::Still);
    runs(measures, "walks", Effect::Moved);
    rhythm(measures);
    actions(measures);
    motion(measures);
    schema.inputs.iter().enumerate().for_each(|(index, input)| keys(measures, index, input));
}

/// The deviation of their logarithms, which one long absence does not swamp.
fn unevenness(lengths: &[f64]) -> Option<f64> {
    deviation(lengths.iter().map(|length| length.ln())).filter(|_| lengths.len() > 1)
}

fn runs(measures: &mut Measurements<'_>, name: &str, effect: Effect) {
    let lengths = measures.runs(|step| step.effect == effect);
    let typical = mean(lengths.iter().map(|length| length.ln())).map(f64::exp);
    let single = lengths.iter().filter(|&&length| length == 1.0).count();
    let step = measures.schema.interval.0;
    measures.rate(|| format!("Number of {name}"), lengths.len());
    measures.time(|| format!("Typical length of {name}"), typical.filter(|_| lengths.len() > 1));
    measures.put(|| format!("Unevenness of {name}"), Unit::Number, unevenness(&lengths));
    measures.share(|| format!("Share of {name} that last only {step:.2} s"), single, lengths.len());
}

/// The autocorrelation of being busy: above zero in bursts, and below it when tapping.
fn rhythm(measures: &mut Measurements<'_>) {
    let busy = |step: &TimeStep| f64::from(u8::from(step.effect != Effect::Still));
    let (steps, center) = (measures.steps, mean(measures.steps.iter().map(busy)).unwrap_or(0.0));
    for lag in [1, 2, 3, 6] {
        let pairs = steps.iter().zip(steps.iter().skip(lag));
        let together =
            mean(pairs.map(|(one, other)| (busy(one) - center) * (busy(other) - center)));
        let correlation = together.and_then(|together| ratio(together, center * (1.0 - center)));
        let later = measures.schema.seconds(lag).0;
        let name = || format!("Tendency to stay busy, or at rest, {later:.2} s later");
        measures.put(name, Unit::Number, correlation);
    }
}

fn actions(measures: &mut Measurements<'_>) {
    let steps = measures.steps;
    let acted = Vec::from_iter((0..steps.len()).filter(|&at| steps[at].effect == Effect::Acted));
    let gaps = Vec::from_iter(acted.windows(2).map(|pair| (pair[1] - pair[0]) as f64));
    measures.time("Typical time between actions", median(gaps.iter().copied()));
    measures.put("Unevenness of the time between actions", Unit::Number, unevenness(&gaps));

    let is_still = |step: &&TimeStep| step.effect == Effect::Still;
    let before = acted.iter().map(|&at| steps[..at].iter().rev().take_while(is_still).count());
    let after = acted.iter().map(|&at| steps[at + 1..].iter().take_while(is_still).count());
    for (when, pauses) in [("before", Vec::from_iter(before)), ("after", Vec::from_iter(after))] {
        let none = pauses.iter().filter(|&&pause| pause == 0).count();
        let typical = mean(pauses.iter().map(|&pause| (pause as f64).ln_1p())).map(f64::exp_m1);
        measures.time(|| format!("Typical pause {when} an action"), typical);
        measures.share(|| format!("Actions with no pause {when} them"), none, pauses.len());
    }
    for (index, verb) in measures.schema.verbs.iter().enumerate() {
        let times = acted.iter().filter(|&&at| steps[at].verb == Some(index as u8)).count();
        measures.share(|| format!("Actions that are “{verb}”"), times, acted.len());
    }
}

fn motion(measures: &mut Measurements<'_>) {
    let steps = measures.steps;
    let moves = || steps.iter().filter(|step| step.effect == Effect::Moved);
    let usual = median(moves().map(|step| f64::from(step.speed)));
    let is_off_pace = |step: &&TimeStep| {
        usual.is_some_and(|usual| (f64::from(step.speed) / usual - 1.0).abs() > 0.1)
    };
    let veers = |least: Degrees| moves().filter(|step| step.veer.0 >= least.0).count();
    let count = moves().count();
    measures.put("Usual speed", Unit::Number, usual);
    measures.share("Moves at another speed than usual", moves().filter(is_off_pace).count(), count);
    measures.share("Moves that keep dead straight", count - veers(Degrees(1.0)), count);
    measures.share("Moves that change course", veers(CHANGE_OF_COURSE), count);
    measures.share("Moves that double back", veers(TURNING_BACK), count);
    let turns = steps.iter().map(|step| f64::from(step.turn.0)).filter(|&turn| turn > 0.0);
    measures.rate("Number of turns", turns.clone().count());
    measures.put("Average turn", Unit::Degrees, mean(turns));
}

fn keys(measures: &mut Measurements<'_>, index: usize, input: &Input) {
    let (steps, name) = (measures.steps, input.name);
    let level = |step: &TimeStep| input.level(step.inputs[index]);
    for wanted in 0..input.levels() {
        let count = steps.iter().filter(|step| level(step) == wanted).count();
        let words = || format!("Time with “{name}” {}", input.level_words(wanted));
        measures.share(words, count, steps.len());
    }
    let holds = || steps.chunk_by(|one, next| level(one) == level(next));
    let presses = holds().filter(|hold| Some(level(&hold[0])) != input.rest);
    measures.rate(|| format!("Changes of “{name}”"), holds().count().saturating_sub(1));
    measures.time(|| format!("How long “{name}” is held"), mean(presses.map(|p| p.len() as f64)));
    if input.is_axis {
        let value = |step: &TimeStep| f64::from(step.inputs[index]);
        let size = mean(steps.iter().map(|step| value(step).abs()));
        let change = mean(steps.windows(2).map(|pair| (value(&pair[1]) - value(&pair[0])).abs()));
        let jerkiness = change.zip(size).and_then(|(change, size)| ratio(change, size));
        measures.put(|| format!("Average size of “{name}”"), Unit::Number, size);
        measures.put(|| format!("Jerkiness of “{name}”"), Unit::Number, jerkiness);
    }
}
