//! A test of one term, with where it holds.

use std::collections::HashSet;
use std::sync::Arc;

use playalike_scene::Symbol;
use rayon::prelude::*;

use super::{Candidates, Columns, Shape, Table, bits};

/// How many thresholds of a number are tried at first. The best is then made exact.
const FIRST_THRESHOLDS: usize = 9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Test {
    Is(bool),
    Under(f32),
    AtLeast(f32),
}

#[derive(Debug)]
pub struct Condition {
    pub term: usize,
    pub test: Test,
    truth: Truth,
}

#[derive(Debug, PartialEq, Eq, Hash)]
enum Truth {
    OfRows(Vec<bool>),
    OfCandidates(Vec<Candidates>),
}

impl Test {
    pub fn passes(self, value: f32) -> bool {
        match self {
            Self::Is(wanted) => (value == 1.0) == wanted,
            Self::Under(threshold) => value < threshold,
            Self::AtLeast(threshold) => value >= threshold,
        }
    }

    /// As [`Condition::mask`], for a test that is tried only once.
    pub fn mask(self, table: &Columns, term: usize, row: usize) -> Candidates {
        let passing = bits(table.values(term, row).iter().map(|&value| self.passes(value)));
        if table.terms[term].is_about_candidate { passing } else { passing.wrapping_neg() }
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Is(wanted) => Self::Is(!wanted),
            Self::Under(threshold) => Self::AtLeast(threshold),
            Self::AtLeast(threshold) => Self::Under(threshold),
        }
    }

    pub fn threshold(self) -> Option<f32> {
        match self {
            Self::Is(_) => None,
            Self::Under(threshold) | Self::AtLeast(threshold) => Some(threshold),
        }
    }

    pub fn with_threshold(self, threshold: f32) -> Self {
        if matches!(self, Self::Under(_)) {
            Self::Under(threshold)
        } else {
            Self::AtLeast(threshold)
        }
    }
}

impl Condition {
    pub fn new(table: &Columns, term: usize, test: Test) -> Arc<Self> {
        let truth = match table.terms[term].is_about_candidate {
            true => Truth::OfCandidates(
                (0..table.rows.len()).map(|row| test.mask(table, term, row)).collect(),
            ),
            false => Truth::OfRows(table.columns[term].iter().map(|&it| test.passes(it)).collect()),
        };
        Arc::new(Self { term, test, truth })
    }

    /// Every test worth trying. Of those that always agree, only the simplest is listed.
    pub fn all(table: &Columns) -> Vec<Arc<Self>> {
        let of_term = |term: usize| {
            let column = &table.columns[term];
            let tests = match table.terms[term].is_number() {
                true => thresholds(column, FIRST_THRESHOLDS).into_iter().map(Test::Under).collect(),
                false => Vec::from_iter(
                    column.iter().any(|&it| it != column[0]).then_some(Test::Is(true)),
                ),
            };
            tests
                .into_iter()
                .flat_map(|test| [test, test.opposite()])
                .map(move |test| Self::new(table, term, test))
        };
        let all: Vec<_> = (0..table.terms.len())
            .into_par_iter()
            .filter(|&term| table.terms[term].is_reason())
            .flat_map_iter(of_term)
            .collect();
        let mut seen = HashSet::new();
        all.iter().filter(|it| seen.insert(&it.truth)).cloned().collect()
    }

    /// The candidates of a row for which it holds. One about the scene holds for all or none.
    #[inline]
    pub fn mask(&self, row: usize) -> Candidates {
        match &self.truth {
            Truth::OfRows(truth) => Candidates::from(truth[row]).wrapping_neg(),
            Truth::OfCandidates(truth) => truth[row],
        }
    }

    pub fn is_about_candidate(&self) -> bool {
        matches!(self.truth, Truth::OfCandidates(_))
    }

    /// The expression, with this name for the candidate.
    pub fn text(&self, table: &Columns, candidate: &str) -> String {
        let term = &table.terms[self.term];
        let text = term.text(candidate);
        match (self.test, term.any(candidate)) {
            (Test::Is(true), _) => text,
            (Test::Is(false), _) => term.denial(candidate).unwrap_or(text),
            (Test::AtLeast(1.0), Some(any)) => any,
            (Test::Under(1.0), Some(any)) => format!("!{any}"),
            (Test::Under(threshold), _) => format!("{text} < {threshold}"),
            (Test::AtLeast(threshold), _) => format!("{text} >= {threshold}"),
        }
    }

    pub fn words(&self, table: &Columns) -> String {
        let is_whole = || {
            table.columns[self.term].iter().all(|it| it.is_nan() || it.fract() == 0.0 && *it >= 0.0)
        };
        match &table.terms[self.term].shape {
            Shape::Flag { words, .. } => words[usize::from(self.test == Test::Is(true))].clone(),
            Shape::Number { before, after, .. } => {
                let amount = match self.test {
                    Test::Under(1.0) if !after.is_empty() && is_whole() => "no".into(),
                    Test::AtLeast(1.0) if !after.is_empty() && is_whole() => "some".into(),
                    Test::Under(threshold) => format!("under {threshold}"),
                    test => format!("at least {}", test.threshold().unwrap_or_default()),
                };
                format!("{before} {amount} {after}").trim_end().into()
            }
        }
    }
}

/// Up to so many round numbers that cut the values into parts of about one size.
pub fn thresholds(values: &[f32], count: usize) -> Vec<f32> {
    let mut sorted = Vec::from_iter(values.iter().copied().filter(|it| it.is_finite()));
    sorted.sort_unstable_by(f32::total_cmp);
    let steps = Vec::from_iter((1..sorted.len()).filter(|&at| sorted[at - 1] < sorted[at]));
    let mut cuts = steps.clone();
    if steps.len() > count {
        let nearest =
            |part: usize| steps.partition_point(|&at| at < part * sorted.len() / (count + 1));
        cuts = (1..=count).map(|part| steps[nearest(part).min(steps.len() - 1)]).collect();
        // "Not full" and "not empty" are often what matters, however rare.
        cuts.extend([steps[0], steps[steps.len() - 1]]);
        cuts.sort_unstable();
        cuts.dedup();
    }
    cuts.into_iter().map(|at| roundest(sorted[at - 1], sorted[at])).collect()
}

/// The number with the fewest digits that is above `low` and at most `high`.
pub fn roundest(low: f32, high: f32) -> f32 {
    let fitting = |power: i32| {
        [10.0, 5.0].into_iter().find_map(|factor| {
            let step = factor * libm::pow(10.0, power.into());
            // The text of a number that is short in decimals can end a hair above it.
            let rounded = ((f64::from(high) / step + 1e-6).floor() * step) as f32;
            (low < rounded && rounded <= high).then_some(rounded + 0.0)
        })
    };
    (-7..10).rev().find_map(fitting).unwrap_or(high)
}

/// A condition of a branch.
#[derive(Clone)]
pub struct Clause {
    pub condition: Arc<Condition>,
    /// If it concerns the candidates of one kind alone.
    pub only_for: Option<Symbol>,
}

impl Clause {
    #[inline]
    pub fn mask(&self, row: usize, of_its_kind: Option<&[Candidates]>) -> Candidates {
        self.condition.mask(row) | of_its_kind.map_or(0, |masks| !masks[row])
    }

    pub fn kind_masks<'a>(&self, table: &'a Table) -> Option<&'a [Candidates]> {
        self.only_for.map(|kind| &table.of_kind[&kind][..])
    }

    pub fn is_filter(&self) -> bool {
        self.only_for.is_some() || self.condition.is_about_candidate()
    }
}
