//! One branch of a tree, and how it stands in each row of the table.

use std::sync::Arc;

use playalike_scene::Symbol;

use crate::data::{Aim, Candidates, Clause, Condition, Table};
use crate::jobs::Job;

/// The term whose lowest or highest value picks the target, in place of the nearest.
pub struct Key {
    pub term: usize,
    pub is_highest: bool,
    /// In each row, the candidates that it puts before the player's.
    before: Vec<Candidates>,
}

/// What the designer will read.
#[derive(Clone)]
pub struct Plan {
    /// The index of its job.
    pub job: usize,
    pub kinds: Vec<Symbol>,
    /// Those of the job's rules that must hold before the player sets off. The rest are waited for.
    pub rules: Vec<Arc<Condition>>,
    pub clauses: Vec<Clause>,
    pub key: Option<Arc<Key>>,
}

pub struct Branch {
    pub plan: Plan,
    pub standings: Vec<Standing>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// A precondition fails, or there is no candidate.
    #[default]
    Impossible,
    ClosedByRule,
    ClosedByClause,
    Open,
}

/// A branch in one row.
#[derive(Clone, Copy, Default)]
pub struct Standing {
    pub access: Access,
    /// If it could have done what the player did.
    pub pick: Option<Pick>,
}

/// Where the player's target stands among the candidates that a branch accepts, or else rejects.
#[derive(Clone, Copy)]
pub struct Pick {
    pub is_accepted: bool,
    /// Whether there were both accepted and rejected candidates.
    pub had_both: bool,
    pub rank: u8,
    pub is_last: bool,
}

/// A branch's candidates in one row, before its clauses are applied.
#[derive(Clone, Copy)]
pub struct Offer {
    pub scanned: Candidates,
    pub legal: Candidates,
    /// The player's, if it did this branch's job. Also those that come before it by the key.
    pub chosen: Candidates,
    pub before: Candidates,
}

impl Key {
    pub fn new(table: &Table, term: usize, is_highest: bool) -> Self {
        let before = (0..table.rows.len()).map(|row| table.before_chosen((term, is_highest), row));
        Self { term, is_highest, before: before.collect() }
    }
}

impl Plan {
    /// With nothing but the rules.
    pub fn bare(index: usize, job: &Job) -> Self {
        Self {
            job: index,
            kinds: job.kinds.clone(),
            rules: job.rules.clone(),
            clauses: Vec::new(),
            key: None,
        }
    }

    pub fn for_each_kind(&self) -> Vec<Self> {
        let alone = |&kind| Self { kinds: vec![kind], ..self.clone() };
        if self.kinds.is_empty() {
            vec![self.clone()]
        } else {
            self.kinds.iter().map(alone).collect()
        }
    }

    /// Those of the job's that concern its kinds.
    pub fn purposes<'a>(&'a self, job: &'a Job) -> impl Iterator<Item = &'a Clause> {
        job.purposes.iter().filter(|it| it.only_for.is_none_or(|kind| self.kinds.contains(&kind)))
    }

    /// How much there is to read, in conditions.
    pub fn size(&self) -> f64 {
        const OF_A_BRANCH: f64 = 2.0;
        /// A rule is true whatever the data's size, so it stays unless it is in the way.
        const OF_A_RULE: f64 = 0.01;
        let clauses = self.clauses.len() + usize::from(self.key.is_some());
        OF_A_BRANCH + clauses as f64 + OF_A_RULE * self.rules.len() as f64
    }

    /// For each row. An action without a target has one imaginary candidate.
    pub fn offers(&self, table: &Table, job: &Job) -> Vec<Offer> {
        let offer = |row: usize| {
            let all = if job.aim == Aim::Entity { table.of_kinds(&self.kinds, row) } else { 1 };
            let scanned = job.preconditions.iter().fold(all, |left, rule| left & rule.mask(row));
            let legal = self.rules.iter().fold(scanned, |left, rule| left & rule.mask(row));
            let legal = self
                .purposes(job)
                .fold(legal, |left, it| left & it.mask(row, it.kind_masks(table)));
            Offer { scanned, legal, chosen: 0, before: 0 }
        };
        let mut offers = Vec::from_iter((0..table.rows.len()).map(offer));
        for &row in &job.rows {
            let place = if job.aim == Aim::Entity { table.rows[row].chosen } else { Some(0) };
            let chosen: Candidates = place.map_or(0, |place| 1 << place);
            offers[row].chosen = chosen & offers[row].scanned;
            offers[row].before =
                self.key.as_ref().map_or(chosen.wrapping_sub(1), |key| key.before[row]);
        }
        offers
    }

    /// For each row, the candidates that pass the rules and the clauses.
    pub fn accepted(&self, table: &Table, offers: &[Offer]) -> Vec<Candidates> {
        let mut accepted = Vec::from_iter(offers.iter().map(|offer| offer.legal));
        for clause in &self.clauses {
            let kind = clause.kind_masks(table);
            accepted.iter_mut().enumerate().for_each(|(row, left)| *left &= clause.mask(row, kind));
        }
        accepted
    }

    pub fn branch(self, table: &Table, jobs: &[Job]) -> Arc<Branch> {
        let offers = self.offers(table, &jobs[self.job]);
        let accepted = self.accepted(table, &offers);
        let standings =
            offers.iter().zip(accepted).map(|(offer, accepted)| offer.standing(accepted));
        Arc::new(Branch { standings: standings.collect(), plan: self })
    }
}

impl Offer {
    #[inline]
    pub fn standing(&self, accepted: Candidates) -> Standing {
        let access = match () {
            _ if accepted != 0 => Access::Open,
            _ if self.legal != 0 => Access::ClosedByClause,
            _ if self.scanned != 0 => Access::ClosedByRule,
            _ => Access::Impossible,
        };
        let pick = (self.chosen != 0).then(|| {
            let (is_accepted, rejected) = (self.chosen & accepted != 0, self.scanned & !accepted);
            let among = if is_accepted { accepted } else { rejected };
            let rank = (among & self.before).count_ones();
            Pick {
                is_accepted,
                had_both: accepted != 0 && rejected != 0,
                rank: rank as u8,
                is_last: rank + 1 == among.count_ones(),
            }
        });
        Standing { access, pick }
    }
}
