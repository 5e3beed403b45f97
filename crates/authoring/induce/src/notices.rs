//! Chooses the Notices: the terms that tell most about where players leave the tree.
//!
//! Each decision is a choice among all the jobs and targets that were possible. Terms are added to a
//! logit model of it one at a time, each with a weight for every job, kind and range of its values.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::data::{Aim, FOLDS, Table, thresholds};
use crate::jobs::Job;
use crate::search::{Access, List};

const MOST_NOTICES: usize = 12;
const RANGES: usize = 4;
/// Of the candidates that a branch rejects, only the nearest few count as options.
const MOST_REJECTED: usize = 6;
/// Steadies the weight of a range that is seldom seen.
const RIDGE: f32 = 2.0;
/// In nats. It is less than a condition's, since a Notice only informs a rate.
const LEAST_GAIN: f64 = 3.0;

struct Alternative {
    row: usize,
    /// The index of its job and kind, among all such pairs.
    job: usize,
    candidate: Option<usize>,
    is_taken: bool,
    /// How the tree regards it: as its own choice, accepted or rejected.
    standing: usize,
}

struct Logit<'a> {
    table: &'a Table,
    jobs: usize,
    alternatives: Vec<Alternative>,
    scores: Vec<f32>,
    chances: Vec<f32>,
}

/// For each alternative, the index of its weight.
type Cells = Vec<u16>;
/// The ranges of a term, and one more for no value.
const CELLS_OF_A_JOB: usize = RANGES + 3;

/// The indices of the terms, the most telling first.
pub fn notices(table: &Table, jobs: &[Job], list: &List) -> Vec<usize> {
    let mut logit = Logit::new(table, jobs, list);
    let standings =
        logit.alternatives.iter().map(|it| (it.job * CELLS_OF_A_JOB + it.standing) as u16);
    let standings = Cells::from_iter(standings);
    let is_seen_anyway =
        |term: &usize| table.terms[*term].attribute.is_some() || table.terms[*term].is_route();
    let (seen, mut unseen): (Vec<_>, Vec<_>) = (0..table.terms.len()).partition(is_seen_anyway);
    let mut fitted = vec![standings];
    fitted.extend(seen.into_iter().map(|term| logit.cells(term)));
    for _ in 0..6 {
        fitted.iter().for_each(|cells| logit.fit(cells));
    }
    let mut notices = Vec::new();
    while notices.len() < MOST_NOTICES {
        let mut gains: Vec<_> =
            unseen.par_iter().map(|&term| (logit.gain(&logit.cells(term)), term)).collect();
        gains.retain(|it| it.0 > LEAST_GAIN);
        let Some(&(_, best)) =
            gains.iter().reduce(|best, it| if it.0 > best.0 { it } else { best })
        else {
            break;
        };
        unseen = gains.iter().map(|it| it.1).filter(|&term| term != best).collect();
        let cells = logit.cells(best);
        [&cells, &fitted[0], &cells, &cells].into_iter().for_each(|cells| logit.fit(cells));
        notices.push(best);
    }
    notices
}

impl<'a> Logit<'a> {
    fn new(table: &'a Table, jobs: &[Job], list: &List) -> Self {
        let offers =
            Vec::from_iter(list.iter().map(|it| it.plan.offers(table, &jobs[it.plan.job])));
        let accepted = Vec::from_iter(
            list.iter().zip(&offers).map(|(it, offers)| it.plan.accepted(table, offers)),
        );
        let (mut alternatives, mut pairs) = (Vec::new(), BTreeMap::new());
        for row in (0..table.rows.len()).filter(|&row| offers.iter().any(|it| it[row].chosen != 0))
        {
            let first_open = list.iter().position(|it| it.standings[row].access == Access::Open);
            for (job, aim) in jobs.iter().map(|job| job.aim).enumerate() {
                let own = (0..list.len()).filter(|&place| list[place].plan.job == job);
                let [scanned, chosen, accepted] =
                    own.fold([0; 3], |[scanned, chosen, kept], place| {
                        let offer = offers[place][row];
                        [
                            scanned | offer.scanned,
                            chosen | offer.chosen,
                            kept | accepted[place][row],
                        ]
                    });
                let is_first = first_open.is_some_and(|place| list[place].plan.job == job);
                let mut rejected = 0;
                for place in (0..64).filter(|place| scanned >> place & 1 == 1) {
                    let [is_accepted, is_taken] =
                        [accepted, chosen].map(|bits| bits >> place & 1 == 1);
                    rejected += usize::from(!is_accepted);
                    if is_accepted || is_taken || rejected <= MOST_REJECTED {
                        let is_nearest = accepted.trailing_zeros() == place;
                        let standing = usize::from(is_accepted)
                            * (1 + usize::from(is_nearest) + 2 * usize::from(is_first));
                        let candidate = (aim == Aim::Entity).then_some(place as usize);
                        let kind = jobs[job]
                            .kinds
                            .iter()
                            .find(|kind| table.of_kind[kind][row] >> place & 1 == 1);
                        let next = pairs.len();
                        let job = *pairs.entry((job, kind)).or_insert(next);
                        alternatives.push(Alternative { row, job, candidate, is_taken, standing });
                    }
                }
            }
        }
        let scores = vec![0.0; alternatives.len()];
        let mut logit =
            Self { table, jobs: pairs.len(), alternatives, chances: scores.clone(), scores };
        logit.normalize();
        logit
    }

    fn cells(&self, term: usize) -> Cells {
        let (table, column) = (self.table, &self.table.columns[term]);
        let sample = Vec::from_iter(column.iter().copied().step_by(column.len() / 2000 + 1));
        let cuts = thresholds(&sample, RANGES - 1);
        let cell = |it: &Alternative| {
            let place = if table.terms[term].is_about_candidate { it.candidate } else { Some(0) };
            let value =
                place.map(|place| table.values(term, it.row)[place]).filter(|it| !it.is_nan());
            let range =
                value.map_or(CELLS_OF_A_JOB - 1, |value| cuts.partition_point(|&cut| cut <= value));
            (it.job * CELLS_OF_A_JOB + range) as u16
        };
        self.alternatives.iter().map(cell).collect()
    }

    /// For each weight and fold, the slope of the log likelihood and its curvature.
    fn slopes(&self, cells: &Cells) -> Vec<[[f32; 2]; FOLDS]> {
        let mut slopes = vec![[[0.0; 2]; FOLDS]; self.jobs * CELLS_OF_A_JOB];
        // Each weight's latest row, and its chance so far in that row.
        let mut latest = vec![(usize::MAX, 0.0); slopes.len()];
        for ((it, &cell), &chance) in self.alternatives.iter().zip(cells).zip(&self.chances) {
            let (cell, fold) = (usize::from(cell), self.table.rows[it.row].fold);
            let before = if latest[cell].0 == it.row { latest[cell].1 } else { 0.0 };
            let ([slope, curvature], after) = (&mut slopes[cell][fold], before + chance);
            *slope += f32::from(it.is_taken) - chance;
            *curvature += after * (1.0 - after) - before * (1.0 - before);
            latest[cell] = (it.row, after);
        }
        slopes
    }

    /// What weights from the other folds would gain on each fold.
    fn gain(&self, cells: &Cells) -> f64 {
        let of_weight = |folds: &[[f32; 2]; FOLDS]| {
            let [slope, curvature] = summed(folds);
            let of_fold = |&[own_slope, own_curvature]: &[f32; 2]| {
                let weight = (slope - own_slope) / (curvature - own_curvature + RIDGE);
                f64::from(weight * own_slope - 0.5 * weight * weight * own_curvature)
            };
            // A weight that gains next to nothing will be held at zero by the learner's prior.
            (folds.iter().map(of_fold).sum::<f64>() - 1.0).max(0.0)
        };
        self.slopes(cells).iter().map(of_weight).sum()
    }

    fn fit(&mut self, cells: &Cells) {
        // Half a Newton step, since the weights of rival jobs all move at once.
        let step =
            |[slope, curvature]: [f32; 2]| (0.5 * slope / (curvature + RIDGE)).clamp(-1.0, 1.0);
        let steps = Vec::from_iter(self.slopes(cells).iter().map(summed).map(step));
        self.scores
            .iter_mut()
            .zip(cells)
            .for_each(|(score, &cell)| *score += steps[usize::from(cell)]);
        self.normalize();
    }

    fn normalize(&mut self) {
        let mut first = 0;
        for of_row in self.alternatives.chunk_by(|one, other| one.row == other.row) {
            let span = first..first + of_row.len();
            let (scores, chances) = (&self.scores[span.clone()], &mut self.chances[span.clone()]);
            let highest = scores.iter().copied().fold(f32::MIN, f32::max);
            chances
                .iter_mut()
                .zip(scores)
                .for_each(|(chance, score)| *chance = libm::expf(score - highest));
            let sum: f32 = chances.iter().sum();
            chances.iter_mut().for_each(|chance| *chance /= sum);
            first = span.end;
        }
    }
}

fn summed(folds: &[[f32; 2]; FOLDS]) -> [f32; 2] {
    folds.iter().fold([0.0; 2], |sum, it| [sum[0] + it[0], sum[1] + it[1]])
}
