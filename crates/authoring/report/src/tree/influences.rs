//! What makes a habit likelier or a pause longer. These are counts over the samples, not a model's
//! weights, so each is true of the traces whichever preset was used.

use playalike_learn::statistics::{MeanAndDeviation, quantile};
use playalike_tree::choice::{Family, Feature, Measure};
use rustc_hash::FxHashMap;

use super::words;
use playalike_output::table::percent;

const MOST_TOLD: usize = 3;
/// Each side of a split needs this many samples.
const LEAST_SAMPLES: usize = 15;
/// In standard errors. It is high because many features are tried, and a player's samples are alike.
const LEAST_EVIDENCE: f64 = 4.0;

/// One decision point: its features, and 1 or 0 for an intervention, or the pause in seconds.
pub struct Observation<'a> {
    pub features: [&'a [(Feature, f32)]; 2],
    pub summary: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Quantity {
    Rate,
    Pause,
}

/// The observations in which a feature occurs, each with its amount.
type Readings = Vec<(usize, f32)>;

/// For each observation, whether it meets a condition, unless the feature's number was unknown in it.
type Sides = Vec<Option<bool>>;

struct Split {
    feature: Feature,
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

/// Sentences about the strongest features. `target` is what to call the entity that they speak of.
pub fn influences(
    observations: &[Observation<'_>],
    summary: Quantity,
    target: &str,
    may_use: impl Fn(Feature) -> bool,
) -> Vec<String> {
    let mut amounts: FxHashMap<Feature, Readings> = FxHashMap::default();
    for (index, observation) in observations.iter().enumerate() {
        for &(feature, amount) in observation
            .features
            .into_iter()
            .flatten()
            .filter(|(feature, _)| feature.family != Family::Place)
        {
            let readings = amounts.entry(feature).or_default();
            readings.pop_if(|&mut (earlier, _)| earlier == index);
            readings.push((index, amount));
        }
    }
    // On a log scale, one player who walked away from the keyboard does not decide the matter.
    let levels: Vec<f64> = observations
        .iter()
        .map(|one| if summary == Quantity::Pause { one.summary.ln_1p() } else { one.summary })
        .collect();
    let usable = amounts.into_iter().filter(|&(feature, _)| {
        may_use(feature) && !(summary == Quantity::Pause && feature == Measure::LastTime.feature())
    });
    let overall = MeanAndDeviation::of(&levels);
    let split = |(feature, readings): (Feature, Readings)| {
        // A flag that is missing is false. A number that is missing, such as the length of a route
        // that does not exist, is not zero, and is on neither side.
        match feature != Measure::LastTime.feature()
            && readings.iter().any(|&(_, amount)| amount != 1.0)
        {
            true => number_split(feature, readings, &levels, target),
            false => flag_split(feature, readings, (&levels, overall), target),
        }
    };
    let mut splits =
        Vec::from_iter(usable.filter_map(split).filter(|split| split.evidence >= LEAST_EVIDENCE));
    splits.sort_by(|left, right| {
        right.evidence.total_cmp(&left.evidence).then(left.feature.cmp(&right.feature))
    });
    let mut told: Vec<(Feature, Sides, String)> = Vec::new();
    for split in &splits {
        if told.len() == MOST_TOLD {
            break;
        }
        let sides = split.sides(observations.len());
        if !told
            .iter()
            .any(|(feature, known, _)| says_the_same((*feature, known), (split.feature, &sides)))
        {
            let sentence = sentence(split, &sides, observations, summary);
            told.extend(sentence.map(|sentence| (split.feature, sides, sentence)));
        }
    }
    told.into_iter().map(|(.., sentence)| sentence).collect()
}

/// By how many standard errors some of `count` levels lie above the rest.
fn evidence(
    some: impl Iterator<Item = f64>,
    count: usize,
    overall: MeanAndDeviation,
) -> Option<f64> {
    let (above, excess) =
        some.fold((0, 0.0), |(above, excess), level| (above + 1, excess + level - overall.mean));
    let error = overall.deviation * ((count - above) as f64 * above as f64 / count as f64).sqrt();
    (above.min(count - above) >= LEAST_SAMPLES && error > 0.0).then_some(excess / error)
}

fn flag_split(
    feature: Feature,
    mut readings: Readings,
    (levels, overall): (&[f64], MeanAndDeviation),
    target: &str,
) -> Option<Split> {
    readings.retain(|&(_, amount)| amount > 0.0);
    let evidence =
        evidence(readings.iter().map(|&(index, _)| levels[index]), levels.len(), overall)?.abs();
    let condition = words::feature(feature, false, target)?;
    Some(Split { feature, condition, otherwise: "", readings, cut: None, evidence })
}

fn number_split(
    feature: Feature,
    mut readings: Readings,
    levels: &[f64],
    target: &str,
) -> Option<Split> {
    let subject = words::feature(feature, true, target)?;
    readings.sort_unstable_by(|left, right| left.1.total_cmp(&right.1));
    let known = Vec::from_iter(readings.iter().map(|&(index, _)| levels[index]));
    let (overall, amount) = (MeanAndDeviation::of(&known), |index: usize| readings[index].1);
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
    Some(Split { feature, condition, otherwise, readings, cut, evidence: evidence.abs() })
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

/// Whether two splits are about one feature, or sort the samples much alike.
fn says_the_same((one, first): (Feature, &Sides), (other, second): (Feature, &Sides)) -> bool {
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
    summary: Quantity,
) -> Option<String> {
    let [inside, outside] = [true, false].map(|side| {
        let outcomes = observations.iter().zip(sides).filter(|&(_, &inside)| inside == Some(side));
        let outcomes: Vec<f64> = outcomes.map(|(one, _)| one.summary).collect();
        if summary == Quantity::Pause {
            median(outcomes)
        } else {
            MeanAndDeviation::of(&outcomes).mean
        }
    });
    let show = |value| {
        if summary == Quantity::Pause { words::seconds(value) } else { percent(value) }
    };
    let opening = match (summary, inside > outside) {
        (Quantity::Rate, true) => "More often",
        (Quantity::Rate, false) => "Less often",
        (Quantity::Pause, true) => "Longer",
        (Quantity::Pause, false) => "Shorter",
    };
    let (inside, outside) = (show(inside), show(outside));
    (inside != outside).then(|| {
        format!(
            "{opening} when {}: {inside} against {outside}{}.",
            split.condition, split.otherwise
        )
    })
}
