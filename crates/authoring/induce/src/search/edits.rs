//! The edits that are tried on a list.

use std::sync::Arc;

use rayon::prelude::*;

use super::screen::Screen;
use super::{Branch, Edit, List, Plan, Search, explaining};
use crate::data::{Aim, Clause, Condition};

/// More are not read, and are left to modifiers.
const MOST_CLAUSES: usize = 3;
/// How many of the clauses that screen best get a full trial, and how many are screened for a second place.
const TRIED: usize = 4;
const KEPT: usize = 150;
/// A job on more kinds gets no clause for a single one.
const MOST_KINDS: usize = 6;

impl Search<'_> {
    pub(super) fn edits(&self, list: &List, may_grow: bool) -> Vec<Edit> {
        let explained_by =
            Vec::from_iter((0..self.table.rows.len()).map(|row| explaining(list, row)));
        let of_branch = |(place, branch): (usize, &Arc<Branch>)| {
            let plan = &branch.plan;
            let is_reached = |row: usize| explained_by[row].is_some_and(|taken| taken >= place);
            let is_unclaimed = |row: usize| {
                explained_by[row]
                    .is_some_and(|taken| taken >= place || list[taken].plan.job != plan.job)
            };
            let mut replacements = self.variants(plan, &is_reached);
            replacements.extend(self.narrowed(plan, &is_reached));
            let bare = Plan { clauses: Vec::new(), ..plan.clone() };
            let mut special_cases = self.narrowed(&bare, &is_unclaimed);
            let rekeyed = special_cases.iter().filter_map(|it| self.rekeyed(it, &is_unclaimed));
            special_cases.extend(Vec::from_iter(rekeyed));
            replacements.extend(special_cases.iter().cloned());
            let replace = |new: Vec<Plan>| Edit { old: Some(branch.clone()), new };
            let mut edits =
                Vec::from_iter(replacements.into_iter().map(|plan| replace(vec![plan])));
            edits.push(replace(Vec::new()));
            if may_grow {
                edits.extend(
                    special_cases.iter().map(|plan| Edit { old: None, new: vec![plan.clone()] }),
                );
                edits.extend(by_kind(plan).map(replace));
            }
            edits
        };
        list.par_iter().enumerate().with_max_len(1).flat_map_iter(of_branch).collect()
    }

    /// The plan as it is, with another key, with a better threshold, or without one of its parts.
    fn variants(&self, plan: &Plan, is_reached: &dyn Fn(usize) -> bool) -> Vec<Plan> {
        let (job, mut plans) = (&self.jobs[plan.job], vec![plan.clone()]);
        let changed = |change: &dyn Fn(&mut Plan)| {
            let mut plan = plan.clone();
            change(&mut plan);
            plan
        };
        for (index, clause) in plan.clauses.iter().enumerate() {
            let without = changed(&|plan| drop(plan.clauses.remove(index)));
            let sharper = Screen::new(self.table, &without, job, is_reached).sharpened(clause);
            plans.extend([without, changed(&|plan| plan.clauses[index] = sharper.clone())]);
        }
        // Players set off before these hold. They can say the same twice, and then must go together.
        let is_firm = |rule: &Arc<Condition>| !job.is_awaited(rule, self.table);
        for rule in plan.rules.iter().filter(|rule| !is_firm(rule)) {
            plans.push(changed(&|plan| plan.rules.retain(|it| !Arc::ptr_eq(it, rule))));
        }
        plans.push(changed(&|plan| plan.rules.retain(is_firm)));
        plans.extend(self.rekeyed(plan, is_reached));
        plans.extend(plan.key.is_some().then(|| changed(&|plan| plan.key = None)));
        plans
    }

    /// The plan with the key that fits best, unless it has that one.
    fn rekeyed(&self, plan: &Plan, is_reached: &dyn Fn(usize) -> bool) -> Option<Plan> {
        let job = Some(&self.jobs[plan.job]).filter(|job| job.aim == Aim::Entity)?;
        let keys = [None].into_iter().chain(self.keys.iter().cloned().map(Some));
        let fit =
            |plan: Plan| (Screen::new(self.table, &plan, job, is_reached).fit_as_it_is(), plan);
        let fits = keys.map(|key| fit(Plan { key, ..plan.clone() }));
        let best = fits.reduce(|best, it| if it.0 > best.0 { it } else { best })?.1;
        (best.key.as_ref().map(Arc::as_ptr) != plan.key.as_ref().map(Arc::as_ptr)).then_some(best)
    }

    /// The plan with one more clause, in the few best ways, and the best of those with yet more.
    fn narrowed(&self, plan: &Plan, is_reached: &dyn Fn(usize) -> bool) -> Vec<Plan> {
        let (job, all) = (&self.jobs[plan.job], self.clauses_for(plan));
        let (mut plans, mut base, mut clauses) = (Vec::new(), plan.clone(), Vec::from_iter(&all));
        while base.clauses.len() < MOST_CLAUSES {
            let screen = Screen::new(self.table, &base, job, is_reached);
            clauses = screen.ranked(clauses.into_iter());
            let (first, mut terms) = (plans.len(), Vec::new());
            for clause in &clauses {
                if terms.len() < if first == 0 { TRIED } else { 1 }
                    && !terms.contains(&clause.condition.term)
                {
                    terms.push(clause.condition.term);
                    plans.push(Plan {
                        clauses: [&base.clauses[..], &[screen.sharpened(clause)]].concat(),
                        ..base.clone()
                    });
                }
            }
            let Some(best) = plans.get(first) else { break };
            base = best.clone();
            clauses.truncate(KEPT);
        }
        plans
    }

    fn clauses_for(&self, plan: &Plan) -> Vec<Clause> {
        let has_target = self.jobs[plan.job].aim == Aim::Entity;
        let usable = self.conditions.iter().filter(|it| has_target || !it.is_about_candidate());
        let mut clauses = Vec::from_iter(
            usable.clone().map(|it| Clause { condition: it.clone(), only_for: None }),
        );
        let simple = usable.filter(|it| self.table.terms[it.term].compares.is_none());
        for &kind in plan.kinds.iter().filter(|_| (2..=MOST_KINDS).contains(&plan.kinds.len())) {
            if !kind.as_str().contains('\'') {
                clauses.extend(
                    simple.clone().map(|it| Clause { condition: it.clone(), only_for: Some(kind) }),
                );
            }
        }
        clauses
    }
}

/// Each way to give one kind a branch of its own.
fn by_kind(plan: &Plan) -> impl Iterator<Item = Vec<Plan>> {
    let part = |kinds: Vec<_>| {
        let concern =
            plan.clauses.iter().filter(|it| it.only_for.is_none_or(|kind| kinds.contains(&kind)));
        let clause = |it: &Clause| Clause {
            only_for: it.only_for.filter(|_| kinds.len() > 1),
            ..it.clone()
        };
        Plan { clauses: concern.map(clause).collect(), kinds: kinds.clone(), ..plan.clone() }
    };
    plan.kinds.iter().take(MOST_KINDS).filter(|_| plan.kinds.len() > 1).map(move |&kind| {
        vec![part(plan.kinds.iter().copied().filter(|&it| it != kind).collect()), part(vec![kind])]
    })
}
