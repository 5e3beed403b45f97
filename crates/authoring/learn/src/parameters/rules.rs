//! A decision tree over features, which splits only where chance is no explanation, as a decision list.

use playalike_tree::choice::Feature;
use playalike_tree::parameters::{Rule, Test, index_features};
use rustc_hash::FxHashMap;
use statrs::distribution::{ChiSquared, ContinuousCDF};

/// How often a split may be made where there is no habit, over all the tests that were tried.
const FALSE_ALARMS: f64 = 0.005;
/// Neighboring thresholds split nearly alike, so a feature's count as at most so many tests.
const INDEPENDENT_THRESHOLDS: usize = 10;
const FEWEST_ROWS: usize = 3;
const MOST_RULES: usize = 128;
const MOST_TESTS: usize = 8;

pub struct Row {
    pub features: Vec<(Feature, f32)>,
    pub choice: usize,
}

pub fn fit(rows: &[Row], choices: usize) -> Vec<Rule> {
    let mut rules = Vec::new();
    grow(rows.iter().collect(), choices, &[], &mut rules);
    rules
}

/// The rules of the rows that pass a test come first, so those of the others need not deny it.
fn grow(mut rows: Vec<&Row>, choices: usize, when: &[Test], rules: &mut Vec<Rule>) {
    while when.len() < MOST_TESTS
        && rules.len() < MOST_RULES
        && let Some(test) = best_test(&rows, choices)
    {
        let (passing, others) = rows.iter().partition(|row| test.holds(&row.features));
        let weaker = |it: &Test| it.feature == test.feature && it.up_to.is_none();
        let narrower = when.iter().copied().filter(|it| !weaker(it)).chain([test]);
        grow(passing, choices, &Vec::from_iter(narrower), rules);
        rows = others;
    }
    let counts = counts(rows.iter().map(|row| row.choice), choices);
    rules.push(Rule { when: when.into(), counts: counts.iter().map(|&it| it as f32).collect() });
}

fn counts(made: impl Iterator<Item = usize>, choices: usize) -> Vec<usize> {
    let mut counts = vec![0; choices];
    made.for_each(|choice| counts[choice] += 1);
    counts
}

fn log_likelihood(counts: impl Iterator<Item = usize> + Clone) -> f64 {
    let term = |count: usize| count as f64 * libm::log(count.max(1) as f64);
    counts.clone().map(term).sum::<f64>() - term(counts.sum())
}

/// By a G-test, with Bonferroni's correction.
fn best_test(rows: &[&Row], choices: usize) -> Option<Test> {
    let all = counts(rows.iter().map(|row| row.choice), choices);
    let unsplit = log_likelihood(all.iter().copied());
    let (mut best, mut tried) = (None::<(f64, Test)>, 0);
    for (feature, mut column) in columns(rows) {
        column.sort_by(|one, other| other.0.total_cmp(&one.0));
        let is_index = index_features().contains(&feature);
        let (mut passing, mut tests) = (vec![0; choices], 0);
        let mut groups = column.chunk_by(|one, other| one.0 == other.0).peekable();
        while let Some(group) = groups.next() {
            let amount = group[0].0;
            let test = match groups.peek().map(|next| next[0].0) {
                _ if is_index => Test { feature, above: amount - 1.0, up_to: Some(amount) },
                Some(lower) => Test { feature, above: between(lower, amount), up_to: None },
                None => break,
            };
            if is_index {
                passing.fill(0);
            }
            group.iter().for_each(|&(_, choice)| passing[choice] += 1);
            let count: usize = passing.iter().sum();
            if count.min(rows.len() - count) < FEWEST_ROWS || is_index && amount == 0.0 {
                continue;
            }
            let others = all.iter().zip(&passing).map(|(all, passing)| all - passing);
            let gain = log_likelihood(passing.iter().copied()) + log_likelihood(others) - unsplit;
            tests += 1;
            if best.is_none_or(|(most, _)| gain > most + 1e-6) {
                best = Some((gain, test));
            }
        }
        tried += if is_index { tests } else { tests.min(INDEPENDENT_THRESHOLDS) };
    }
    let (gain, test) = best?;
    let freedom = all.iter().filter(|&&count| count > 0).count() - 1;
    let chance = ChiSquared::new(freedom as f64).ok()?.sf(2.0 * gain);
    (chance * (tried as f64) < FALSE_ALARMS).then_some(test)
}

/// Each feature's amount and the choice in every row, for those that enough rows have, in the order of their first use.
fn columns(rows: &[&Row]) -> impl Iterator<Item = (Feature, Vec<(f32, usize)>)> {
    let (mut places, mut cells) = (FxHashMap::default(), Vec::<(Feature, Vec<_>)>::new());
    for (index, row) in rows.iter().enumerate() {
        for &(feature, amount) in &row.features {
            let place = *places.entry(feature).or_insert_with(|| {
                cells.push((feature, Vec::new()));
                cells.len() - 1
            });
            cells[place].1.push((index, amount));
        }
    }
    // Of features that tell the same, a fact of the scene makes a better rule than a habit.
    cells.sort_by_key(|(feature, _)| index_features().contains(feature));
    cells.into_iter().filter(|(_, cells)| cells.len() >= FEWEST_ROWS).map(|(feature, cells)| {
        let mut column = Vec::from_iter(rows.iter().map(|row| (0.0, row.choice)));
        cells.into_iter().for_each(|(index, amount)| column[index].0 = amount);
        (feature, column)
    })
}

/// A short number from `lower` up to, but not including, `higher`, near their middle.
fn between(lower: f32, higher: f32) -> f32 {
    let middle = lower / 2.0 + higher / 2.0;
    let short = (1..8).filter_map(|digits| format!("{middle:.digits$e}").parse().ok());
    short.into_iter().find(|it| (lower..higher).contains(it)).unwrap_or(lower)
}
