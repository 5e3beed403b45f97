//! What makes a habit likelier or a pause longer. These are counts over the samples, not a model's
//! weights, so each is true of the traces whichever preset was used.

use playalike_learn::statistics::{Spread, quantile};
use playalike_tree::choice::{Cue, Family, Measure};
use rustc_hash::FxHashMap;

use super::words;
use playalike_output::table::percent;

const MOST_TOLD: usize = 3;
/// Each side of a split needs this many samples.
const LEAST_SAMPLES: usize = 15;
/// In standard errors. It is high because many cues are tried, and a player's samples are alike.
const LEAST_EVIDENCE: f64 = 4.0;

/// One occasion: its cues, and 1 or 0 for an intervention, or the pause in seconds.
pub struct Observation<'a> {
    pub cues: [&'a [(Cue, f32)]; 2],
    pub summary: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Summary {
    Rate,
    Pause,
}

/// The observations in which a cue occurs, each with its amount.
type Readings = Vec<(usize, f32)>;

/// For each observation, whether it meets a condition, unless the cue's number was unknown in it.
type Sides = Vec<Option<bool>>;

struct Split {
    cue: Cue,
    condition: String,
    /// Says what it is compared with, where that is not all the other samples.
    otherwise: &'static str,
    readings: Readings,
    /// For a number: the least amount on the upper side, and whether the condition is the lower side.
    cut: Option<(f32, bool)>,
    /// In standard errors.
    evidence: f64,
}

pub fn median(values: Vec<f64>) -> f64 {
    quantile(values, 0.5).unwrap_or(0.0)
}

/// Sentences about the strongest cues. `target` is what to call the entity that they speak of.
pub fn influences(
    observations: &[Observation<'_>],
    summary: Summary,
    target: &str,
    may_use: impl Fn(Cue) -> bool,
) -> Vec<String> {
    let mut amounts: FxHashMap<Cue, Readings> = FxHashMap::default();
    for (index, observation) in observations.iter().enumerate() {
        for &(cue, amount) in
            observation.cues.into_iter().flatten().filter(|(cue, _)| cue.family != Family::Place)
        {
            let readings = amounts.entry(cue).or_default();
            readings.pop_if(|&mut (earlier, _)| earlier == index);
            readings.push((index, amount));
        }
    }
    // On a log scale, one player who walked away from the keyboard does not decide the matter.
    let levels: Vec<f64> = observations
        .iter()
        .map(|one| if summary == Summary::Pause { one.summary.ln_1p() } else { one.summary })
        .collect();
    let usable = amounts.into_iter().filter(|&(cue, _)| {
        may_use(cue) && !(summary == Summary::Pause && cue == Measure::LastTime.cue())
    });
    let overall = Spread::of(&levels);
    let split = |(cue, readings): (Cue, Readings)| {
        // A flag that is missing is false. A number that is missing, such as the length of a route
        // that does not exist, is not zero, and is on neither side.
        match cue != Measure::LastTime.cue() && readings.iter().any(|&(_, amount)| amount != 1.0) {
            true => number_split(cue, readings, &levels, target),
            false => flag_split(cue, readings, (&levels, overall), target),
        }
    };
    let mut splits =
        Vec::from_iter(usable.filter_map(split).filter(|split| split.evidence >= LEAST_EVIDENCE));
    splits.sort_by(|left, right| {
        right.evidence.total_cmp(&left.evidence).then(left.cue.cmp(&right.cue))
    });
    let mut told: Vec<(Cue, Sides, String)> = Vec::new();
    for split in &splits {
        if told.len() == MOST_TOLD {
            break;
        }
        let sides = split.sides(observations.len());
        if !told.iter().any(|(cue, known, _)| says_the_same((*cue, known), (split.cue, &sides))) {
            let sentence = sentence(split, &sides, observations, summary);
            told.extend(sentence.map(|sentence| (split.cue, sides, sentence)));
        }
    }
    told.into_iter().map(|(.., sentence)| sentence).collect()
}

/// By how many standard errors some of `count` levels lie above the rest.
fn evidence(some: impl Iterator<Item = f64>, count: usize, overall: Spread) -> Option<f64> {
    let (above, excess) =
        some.fold((0, 0.0), |(above, excess), level| (above + 1, excess + level - overall.mean));
    let error = overall.deviation * ((count - above) as f64 * above as f64 / count as f64).sqrt();
    (above.min(count - above) >= LEAST_SAMPLES && error > 0.0).then_some(excess / error)
}

fn flag_split(
    cue: Cue,
    mut readings: Readings,
    (levels, overall): (&[f64], Spread),
    target: &str,
) -> Option<Split> {
    readings.retain(|&(_, amount)| amount > 0.0);
    let evidence =
        evidence(readings.iter().map(|&(index, _)| levels[index]), levels.len(), overall)?.abs();
    let condition = words::cue(cue, false, target)?;
    Some(Split { cue, condition, otherwise: "", readings, cut: None, evidence })
}

fn number_split(cue: Cue, mut readings: Readings, levels: &[f64], target: &str) -> Option<Split> {
    let subject = words::cue(cue, true, target)?;
    readings.sort_unstable_by(|left, right| left.1.total_cmp(&right.1));
    let known = Vec::from_iter(readings.iter().map(|&(index, _)| levels[index]));
    let (overall, amount) = (Spread::of(&known), |index: usize| readings[index].1);
    let cut_at = |eighth: usize| {
        let cut = readings.partition_point(|it| it.1 < amount((known.len() - 1) * eighth / 8));
        Some((cut, evidence(known[cut..].iter().copied(), known.len(), overall)?))
    };
    let (cut, evidence) =
        (1..=8).filter_map(cut_at).max_by(|left, right| left.1.abs().total_cmp(&right.1.abs()))?;
    // A number is told from the side on which the summary is higher.
    let is_flipped = evidence < 0.0;
    let shown = |index: usize| words::number(amount(index).into());
    let condition = match is_flipped {
        false => format!("{subject} is {} or more", shown(cut)),
        true if amount(0) == amount(cut - 1) => format!("{subject} is {}", shown(0)),
        true => format!("{subject} is {} or less", shown(cut - 1)),
    };
    let otherwise = match (known.len() < levels.len(), is_flipped) {
        (false, _) => "",
        (true, false) => " when it is less",
        (true, true) => " when it is more",
    };
    let cut = Some((amount(cut), is_flipped));
    Some(Split { cue, condition, otherwise, readings, cut, evidence: evidence.abs() })
}

impl Split {
    fn sides(&self, observations: usize) -> Sides {
        let mut sides = vec![self.cut.is_none().then_some(false); observations];
        for &(index, amount) in &self.readings {
            sides[index] =
                Some(self.cut.is_none_or(|(cut, is_flipped)| (amount >= cut) != is_flipped));
        }
        sides
    }
}

/// Whether two splits are about one cue, or sort the samples much alike.
fn says_the_same((one, first): (Cue, &Sides), (other, second): (Cue, &Sides)) -> bool {
    let sides = || first.iter().zip(second).filter_map(|(&a, &b)| a.zip(b));
    let share = |holds: fn(&(bool, bool)) -> bool| {
        sides().filter(holds).count() as f64 / sides().count() as f64
    };
    let (a, b, both) = (share(|&(a, _)| a), share(|&(_, b)| b), share(|&(a, b)| a && b));
    let correlation = (both - a * b) / (a * (1.0 - a) * b * (1.0 - b)).sqrt();
    one.family == other.family && (one.name == other.name || one.family == Family::Map)
        || correlation.abs() > 0.6
}

fn sentence(
    split: &Split,
    sides: &Sides,
    observations: &[Observation<'_>],
    summary: Summary,
) -> Option<String> {
    let [inside, outside] = [true, false].map(|side| {
        let outcomes = observations.iter().zip(sides).filter(|&(_, &inside)| inside == Some(side));
        let outcomes: Vec<f64> = outcomes.map(|(one, _)| one.summary).collect();
        if summary == Summary::Pause { median(outcomes) } else { Spread::of(&outcomes).mean }
    });
    let show = |value| {
        if summary == Summary::Pause { words::seconds(value) } else { percent(value) }
    };
    let opening = match (summary, inside > outside) {
        (Summary::Rate, true) => "More often",
        (Summary::Rate, false) => "Less often",
        (Summary::Pause, true) => "Longer",
        (Summary::Pause, false) => "Shorter",
    };
    let (inside, outside) = (show(inside), show(outside));
    (inside != outside).then(|| {
        format!(
            "{opening} when {}: {inside} against {outside}{}.",
            split.condition, split.otherwise
        )
    })
}
