//! What the recordings cannot settle, and what to record so that they do.

use std::collections::BTreeSet;

use playalike_output::table::counted;

use crate::Induction;
use crate::data::{Condition, FOLDS, can_name};
use crate::search::{Access, Branch};
use crate::write::{escaped, job_name};

/// With fewer cases, a rate is a guess.
const ENOUGH: usize = 20;
/// More would not be read.
const MOST_OF_A_SORT: usize = 3;

impl Induction {
    pub(crate) fn advice(&self) -> Vec<String> {
        let mut advice = Vec::from_iter((!self.table.splits_by_group).then(|| {
            format!("Record at least {FOLDS} players or groups. With fewer, one person's quirks pass for everyone's habits.")
        }));
        let sorts = [
            self.unreadable_names(),
            self.rare_jobs(),
            self.unsettled_orders(),
            self.unbroken_clauses(),
            self.doubtful_clauses(),
        ];
        advice.extend(sorts.into_iter().flat_map(|sort| sort.into_iter().take(MOST_OF_A_SORT)));
        advice
    }

    fn name(&self, branch: &Branch) -> String {
        job_name(&self.jobs[branch.plan.job], &branch.plan.kinds, &self.jobs)
    }

    fn unreadable_names(&self) -> Vec<String> {
        let kinds = self.table.of_kind.keys().chain([&self.table.player]);
        let names = self.table.census.attributes(kinds).into_iter().filter(|&name| !can_name(name));
        let advise = |name| {
            format!(
                "Give the attribute “{name}” a name of letters, digits and `_`. No expression can read it, so the tree ignores it."
            )
        };
        names.map(advise).collect()
    }

    fn rare_jobs(&self) -> Vec<String> {
        let rare = self.jobs.iter().filter(|job| job.rows.len() < ENOUGH);
        rare.map(|job| {
            let (name, times) =
                (job_name(job, &job.kinds, &self.jobs), counted(job.rows.len(), "time"));
            format!(
                "Record more of “{name}”. It was seen {times}, too few to tell when players do it."
            )
        })
        .collect()
    }

    /// Branches that the rules allow together, but between which players hardly ever had to choose.
    fn unsettled_orders(&self) -> Vec<String> {
        let pairs =
            self.list.iter().enumerate().flat_map(|(place, one)| {
                self.list[place + 1..].iter().map(move |other| [one, other])
            });
        let unsettled = |[one, other]: [&std::sync::Arc<Branch>; 2]| {
            let both = one
                .standings
                .iter()
                .zip(&other.standings)
                .filter(|(one, other)| one.access.min(other.access) == Access::Open);
            let choices =
                both.clone().filter(|(one, other)| one.pick.or(other.pick).is_some()).count();
            let are_common =
                [one, other].iter().all(|it| self.jobs[it.plan.job].rows.len() >= ENOUGH);
            (are_common && one.plan.job != other.plan.job && both.count() > 0 && choices < ENOUGH / 4).then(|| {
                let (one, other, times) = (self.name(one), self.name(other), counted(choices, "time"));
                format!("Record play in which “{one}” and “{other}” are both on offer. Players chose between them {times}, so their order is a guess.")
            })
        };
        pairs.filter_map(unsettled).collect()
    }

    /// Conditions that nobody broke, though the action does not change what they test.
    fn unbroken_clauses(&self) -> Vec<String> {
        let mut advice = Vec::new();
        for branch in &self.list {
            let job = &self.jobs[branch.plan.job];
            let offers = branch.plan.offers(&self.table, job);
            for clause in branch.plan.clauses.iter().filter(|it| !it.is_filter()) {
                if job.rows.iter().all(|&row| offers[row].chosen & !clause.condition.mask(row) == 0)
                {
                    let (name, words) = (self.name(branch), clause.condition.words(&self.table));
                    let Condition { term, test, .. } = *clause.condition;
                    let denial =
                        Condition::new(&self.table, term, test.opposite()).text(&self.table, "it");
                    let denial = escaped(&denial);
                    advice.push(format!(
                        "Have a player try “{name}” without “{words}”. Nobody did, so it may be a rule of the game and no habit. If it is, give that branch `_failureIf=\"{denial}\"`."
                    ));
                }
            }
        }
        advice
    }

    /// Conditions for which one about something else would have done just as well.
    fn doubtful_clauses(&self) -> Vec<String> {
        let (table, mut advice, mut told) = (&self.table, Vec::new(), BTreeSet::new());
        for branch in &self.list {
            let offers = branch.plan.offers(table, &self.jobs[branch.plan.job]);
            for own in
                branch.plan.clauses.iter().map(|it| &it.condition).filter(|it| told.insert(it.term))
            {
                let subject = |term: usize| table.terms[term].attribute;
                let mut others = self.conditions.iter().filter(|it| {
                    subject(it.term).is_some() && subject(it.term) != subject(own.term)
                });
                let twin = others.find(|it| {
                    offers
                        .iter()
                        .enumerate()
                        .all(|(row, offer)| offer.legal & (it.mask(row) ^ own.mask(row)) == 0)
                });
                advice.extend(twin.map(|twin| {
                    let (name, own, twin) = (self.name(branch), own.words(table), twin.words(table));
                    format!("Record play in which “{own}” and “{twin}” differ. They never did, so either may be what “{name}” depends on.")
                }));
            }
        }
        advice
    }
}
