//! Finds the few clauses that are worth a full trial in a branch, from a sample of the rows.

use super::branch::{Offer, Plan};
use super::likelihood::Tally;
use crate::data::{Candidates, Clause, Condition, Table, thresholds};
use crate::jobs::Job;

/// Of the rows at which players took the branch, and of those at which they did not.
const MOST_ROWS: usize = 600;
const THRESHOLDS: usize = 40;

struct Sampled {
    row: usize,
    offer: Offer,
    accepted: Candidates,
    weight: f32,
}

pub struct Screen<'a> {
    table: &'a Table,
    rows: Vec<Sampled>,
}

impl<'a> Screen<'a> {
    /// Over the rows at which the branch is possible and `is_reached`.
    pub fn new(
        table: &'a Table,
        plan: &Plan,
        job: &Job,
        is_reached: impl Fn(usize) -> bool,
    ) -> Self {
        let offers = plan.offers(table, job);
        let accepted = plan.accepted(table, &offers);
        let reached = (0..offers.len()).filter(|&row| offers[row].scanned != 0 && is_reached(row));
        let (taken, passed): (Vec<_>, Vec<_>) = reached.partition(|&row| offers[row].chosen != 0);
        let mut rows = Vec::new();
        for part in [taken, passed] {
            let stride = part.len().div_ceil(MOST_ROWS).max(1);
            let sampled = |row| Sampled {
                row,
                offer: offers[row],
                accepted: accepted[row],
                weight: stride as f32,
            };
            rows.extend(part.into_iter().step_by(stride).map(sampled));
        }
        Self { table, rows }
    }

    fn fit(&self, mask: impl Fn(usize) -> Candidates) -> f64 {
        let mut tally = Tally::default();
        for &Sampled { row, ref offer, accepted, weight } in &self.rows {
            let standing = offer.standing(accepted & mask(row));
            tally.add_chance(standing.access, standing.pick.is_some(), weight);
            standing.pick.into_iter().for_each(|pick| tally.add_pick(pick, weight));
        }
        tally.log_likelihood(&tally)
    }

    pub fn fit_as_it_is(&self) -> f64 {
        self.fit(|_| Candidates::MAX)
    }

    fn fit_with(&self, clause: &Clause) -> f64 {
        let kind = clause.kind_masks(self.table);
        self.fit(|row| clause.mask(row, kind))
    }

    /// Those that help, the best first, and of equals the simplest.
    pub fn ranked<'c>(&self, clauses: impl Iterator<Item = &'c Clause>) -> Vec<&'c Clause> {
        let without = self.fit_as_it_is();
        let mut fits = Vec::from_iter(
            clauses.map(|it| (self.fit_with(it), it)).filter(|it| it.0 > without + 1.0),
        );
        fits.sort_by(|one, other| other.0.total_cmp(&one.0));
        fits.into_iter().map(|(_, clause)| clause).collect()
    }

    /// The clause with its best threshold. Of those that are nearly as good, it takes the roundest.
    pub fn sharpened(&self, clause: &Clause) -> Clause {
        /// In nats.
        const NEARLY: f64 = 2.0;
        let Condition { term, test, .. } = *clause.condition;
        let Some(first) = test.threshold() else { return clause.clone() };
        let (table, kind) = (self.table, clause.kind_masks(self.table));
        let fit_at = |threshold: f32| {
            let test = test.with_threshold(threshold);
            self.fit(|row| test.mask(table, term, row) | kind.map_or(0, |masks| !masks[row]))
        };
        let mut values =
            Vec::from_iter(self.rows.iter().flat_map(|it| table.values(term, it.row)).copied());
        let mut fits = vec![(first, fit_at(first))];
        // Twice: over all the values, and then among the neighbors of the best.
        for _ in 0..2 {
            let tried = thresholds(&values, THRESHOLDS);
            fits.extend(tried.iter().map(|&it| (it, fit_at(it))));
            let best =
                fits.iter().max_by(|one, other| one.1.total_cmp(&other.1)).map_or(first, |it| it.0);
            let rounded = [0, 1].map(|digits| format!("{best:.digits$e}").parse().unwrap_or(best));
            fits.extend(rounded.map(|it| (it, fit_at(it))));
            let low = tried.iter().copied().rfind(|&it| it < best).unwrap_or(f32::MIN);
            let high = tried.iter().copied().find(|&it| it > best).unwrap_or(f32::MAX);
            values.retain(|value| (low..=high).contains(value));
        }
        let best = fits.iter().map(|it| it.1).fold(f64::MIN, f64::max);
        let digits = |threshold: f32| format!("{threshold:e}").find('e');
        let good = fits.into_iter().filter(|it| it.1 > best - NEARLY);
        let roundest = good.min_by(|one, other| {
            digits(one.0).cmp(&digits(other.0)).then(other.1.total_cmp(&one.1))
        });
        let test = test.with_threshold(roundest.map_or(first, |it| it.0));
        Clause { condition: Condition::new(table, term, test), ..*clause }
    }
}
