//! Climbs from one bare branch for each job to a list that fits, one edit at a time. An edit stays
//! if what it gains on held-out players is worth what it adds to read.

mod branch;
mod edits;
mod likelihood;
mod screen;

use std::sync::Arc;

use playalike_learn::Progress;
use rayon::prelude::*;

pub use branch::{Access, Branch, Key, Plan};
pub use likelihood::{HeldOut, explaining};

use crate::data::{Condition, Table};
use crate::jobs::Job;

/// Of both climbs together.
pub const MOST_ROUNDS: usize = 48;
const MOST_EXTRA_BRANCHES: usize = 6;
/// More would be too long to read, if each kind had its own branch.
const MOST_APART: usize = 24;
/// What a condition must gain, in nats: for each decision, and at the least.
const PRICE: f64 = 0.003;
const LEAST_PRICE: f64 = 12.0;
/// In one round, edits are made until they gain under this share of what its first did.
const WORTH_OF_THE_BEST: f64 = 0.3;

pub type List = Vec<Arc<Branch>>;

pub struct Search<'a> {
    table: &'a Table,
    jobs: &'a [Job],
    conditions: &'a [Arc<Condition>],
    keys: Vec<Arc<Key>>,
    price: f64,
    /// Whether a branch must come before all of which this does not hold.
    pub leads: Leads<'a>,
}

pub type Leads<'a> = &'a (dyn Fn(&Job, &Plan) -> bool + Sync);

/// Takes a branch out of the list, and puts others wherever they fit best.
struct Edit {
    old: Option<Arc<Branch>>,
    new: Vec<Plan>,
}

impl<'a> Search<'a> {
    pub fn new(table: &'a Table, jobs: &'a [Job], conditions: &'a [Arc<Condition>]) -> Self {
        let terms = table
            .terms
            .iter()
            .enumerate()
            .filter(|(_, it)| it.is_about_candidate && it.is_number() && it.is_reason());
        let ways = terms.flat_map(|(term, _)| [(term, false), (term, true)]);
        let keys =
            ways.map(|(term, is_highest)| Arc::new(Key::new(table, term, is_highest))).collect();
        Self {
            table,
            jobs,
            conditions,
            keys,
            leads: &|_, _| false,
            price: LEAST_PRICE.max(PRICE * table.rows.len() as f64),
        }
    }

    /// A verb's kinds may be one choice or several, and single edits seldom lead from the one to the
    /// other. So it climbs from both.
    pub fn run(&self, progress: Progress<'_>) -> List {
        let jobs = self.jobs.iter().enumerate();
        let whole = Vec::from_iter(jobs.map(|(index, job)| Plan::bare(index, job)));
        let by_kind = Vec::from_iter(whole.iter().flat_map(Plan::for_each_kind));
        let differs = (whole.len() + 1..=MOST_APART).contains(&by_kind.len());
        let first = self.climb(whole, progress);
        let is_better = |other: &List| {
            let [fit, other_fit] = [&first, other].map(|it| HeldOut::of(it, self.table));
            other_fit.gain_on(&fit) > self.price * (size(other) - size(&first))
        };
        differs.then(|| self.climb(by_kind, progress)).filter(is_better).unwrap_or(first)
    }

    fn climb(&self, start: Vec<Plan>, progress: Progress<'_>) -> List {
        let (mut list, most_branches) = (List::new(), start.len() + MOST_EXTRA_BRANCHES);
        for plan in start {
            list = self.placed(&list, plan, list.len()).0;
        }
        for _ in 0..MOST_ROUNDS / 2 {
            progress();
            let (edits, fit) =
                (self.edits(&list, list.len() < most_branches), HeldOut::of(&list, self.table));
            let gains =
                edits.par_iter().filter_map(|edit| Some((self.tried(&list, &fit, edit)?.1, edit)));
            let mut gains: Vec<_> = gains.collect();
            gains.sort_by(|one, other| other.0.total_cmp(&one.0));
            let Some(least) = gains.first().map(|best| WORTH_OF_THE_BEST * best.0) else { break };
            for (_, edit) in gains.into_iter().take_while(|it| it.0 >= least) {
                let tried = self.tried(&list, &HeldOut::of(&list, self.table), edit);
                list = tried.filter(|it| it.1 >= least).map_or(list, |it| it.0);
            }
        }
        list
    }

    /// The edited list and what it gains, if it does.
    fn tried(&self, list: &List, fit: &HeldOut, Edit { old, new }: &Edit) -> Option<(List, f64)> {
        let (mut edited, mut place) = (list.clone(), list.len());
        if let Some(old) = old {
            place = list.iter().position(|it| Arc::ptr_eq(it, old))?;
            edited.remove(place);
        }
        let mut edited_fit = new.is_empty().then(|| HeldOut::of(&edited, self.table));
        for plan in new {
            let placed = self.placed(&edited, plan.clone(), place);
            (edited, edited_fit) = (placed.0, Some(placed.1));
        }
        let gain = edited_fit?.gain_on(fit) - self.price * (size(&edited) - size(list));
        (gain > 0.01 && self.does_every_job(&edited)).then_some((edited, gain))
    }

    /// However rare a job is, a designer wants to see it, and modifiers need its leaf.
    fn does_every_job(&self, list: &List) -> bool {
        self.jobs.iter().enumerate().all(|(index, job)| {
            let own = || list.iter().map(|it| &it.plan).filter(|plan| plan.job == index);
            own().next().is_some()
                && job.kinds.iter().all(|kind| own().any(|plan| plan.kinds.contains(kind)))
        })
    }

    /// The list with the branch where it fits best, and at `usual` if that is as good.
    fn placed(&self, list: &List, plan: Plan, usual: usize) -> (List, HeldOut) {
        let leads = |plan: &Plan| (self.leads)(&self.jobs[plan.job], plan);
        let leaders = list.iter().filter(|it| leads(&it.plan)).count();
        let (first, last) = if leads(&plan) { (0, leaders) } else { (leaders, list.len()) };
        let (branch, usual) = (plan.branch(self.table, self.jobs), usual.clamp(first, last));
        let at = |place: usize| {
            let mut list = list.clone();
            list.insert(place, branch.clone());
            let fit = HeldOut::of(&list, self.table);
            (list, fit)
        };
        let rivals = (first..last).filter(|&place| compete(&list[place], &branch));
        let places = rivals.chain([last]).filter(|&place| place != usual);
        places.map(at).fold(
            at(usual),
            |best, it| if it.1.total() > best.1.total() + 1e-6 { it } else { best },
        )
    }
}

fn size(list: &List) -> f64 {
    list.iter().map(|it| it.plan.size()).sum()
}

/// Whether both are ever possible at once, so that their order matters.
pub fn compete(one: &Branch, other: &Branch) -> bool {
    let mut pairs = one.standings.iter().zip(&other.standings);
    pairs.any(|(one, other)| one.access != Access::Impossible && other.access != Access::Impossible)
}
