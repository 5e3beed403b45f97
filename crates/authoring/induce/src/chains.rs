//! Jobs that lead to one another, such as fetching a thing and then delivering it.
//!
//! Two conditions follow from a chain itself. They add little to a prediction, since people so
//! seldom get stuck, but without them agents loop or block each other.

use playalike_scene::Symbol;

use crate::data::{Clause, Condition, Table, Test, can_name};
use crate::jobs::{Job, State, Transition};
use crate::search::{Access, List};

/// The state that players most often leave, such as empty hands.
pub fn resting_state(transition: Transition, jobs: &[Job]) -> State {
    let of_attribute = || {
        jobs.iter().filter_map(|job| {
            Some((
                job.transition.filter(|it| it.attribute == transition.attribute)?,
                job.rows.len(),
            ))
        })
    };
    let uses = |state: State| {
        of_attribute().filter(|(it, _)| it.from == state).map(|(_, uses)| uses).sum::<usize>()
    };
    let is_nothing = |state: State| match state {
        State::Flag(flag) => !flag,
        State::Word(word) => {
            matches!(&*word.as_str().to_lowercase(), "" | "none" | "nothing" | "empty")
        }
    };
    of_attribute()
        .map(|(it, _)| it.from)
        .max_by_key(|&state| (is_nothing(state), uses(state)))
        .unwrap_or(transition.from)
}

pub fn is_start(transition: Transition, jobs: &[Job]) -> bool {
    transition.from == resting_state(transition, jobs)
}

/// Of a job that starts a chain: the jobs that take it back, and the commonest that takes it further.
fn sequels<'a>(job: &Job, jobs: &'a [Job]) -> Option<(Vec<&'a Job>, &'a Job)> {
    let own = job.transition.filter(|&it| is_start(it, jobs))?;
    let follows = |it: Transition| (it.attribute, it.from) == (own.attribute, own.to);
    let undoes = |it: &&Job| {
        it.transition.is_some_and(|it| it.to == own.from)
            && it.kinds.iter().any(|kind| job.kinds.contains(kind))
    };
    let (undoing, onward): (_, Vec<_>) =
        jobs.iter().filter(|it| it.transition.is_some_and(follows)).partition(undoes);
    Some((undoing, onward.first()?))
}

/// A thing that was put down is picked up again only by a player who can take it further. One who is
/// cut off from its next step has just handed it over.
pub fn worth_retaking(job: &Job, jobs: &[Job], table: &Table) -> Vec<Clause> {
    let Some((undoing, onward)) = sequels(job, jobs) else { return Vec::new() };
    let reaching =
        table.terms.iter().position(|it| it.reaches.is_some_and(|kind| onward.kinds == [kind]));
    let Some(term) = reaching.filter(|&term| table.columns[term].contains(&0.0)) else {
        return Vec::new();
    };
    let is_shared =
        |kind: &Symbol| can_name(*kind) && undoing.iter().any(|it| it.kinds.contains(kind));
    let clause = |kind| Clause {
        condition: Condition::new(table, term, Test::Is(true)),
        only_for: Some(kind).filter(|_| job.kinds.len() > 1),
    };
    job.kinds.iter().copied().filter(is_shared).map(clause).collect()
}

/// A fetch that the search left without a condition is told to wait until its thing is needed, if
/// players are clearly less keen on it otherwise.
pub fn add_needs(list: &mut List, jobs: &[Job], table: &Table) {
    for (index, job) in jobs.iter().enumerate() {
        let places = Vec::from_iter((0..list.len()).filter(|&place| list[place].plan.job == index));
        let has_guard =
            places.iter().flat_map(|&place| &list[place].plan.clauses).any(|it| !it.is_filter());
        let Some(need) = need(job, jobs, table).filter(|_| !has_guard) else { continue };
        let mut counts = [[1.0; 2]; 2];
        for row in 0..table.rows.len() {
            let first = list.iter().find(|it| it.standings[row].access == Access::Open);
            if first.is_some_and(|it| it.plan.job == index) {
                counts[usize::from(need.condition.mask(row) != 0)]
                    [usize::from(job.rows.binary_search(&row).is_ok())] += 1.0;
            }
        }
        let [[passed, taken], [passed_in_need, taken_in_need]] = counts;
        let log_odds_ratio = libm::log(taken_in_need / passed_in_need * passed / taken);
        let error = counts.as_flattened().iter().map(|count| 1.0 / count).sum::<f64>().sqrt();
        if passed > 5.0 && log_odds_ratio > 3.0 * error {
            for place in places {
                let mut plan = list[place].plan.clone();
                plan.clauses.insert(0, need.clone());
                list[place] = plan.branch(table, jobs);
            }
        }
    }
}

/// That the next step has room for more than the players hold.
fn need(job: &Job, jobs: &[Job], table: &Table) -> Option<Clause> {
    let (onward, Transition { attribute, to, .. }) = (sequels(job, jobs)?.1, job.transition?);
    let find = |text: String| table.terms.iter().position(|term| term.text("it") == text);
    let room = onward.rules.iter().filter(|rule| rule.is_about_candidate()).find_map(|rule| {
        let kind = onward.kinds.first()?.as_str();
        find(match rule.test {
            Test::Under(full) => {
                format!("sum({kind}, {full} - {})", table.terms[rule.term].text(kind))
            }
            Test::AtLeast(full) => {
                format!("count({kind}, {} == {full})", table.terms[rule.term].text(kind))
            }
            Test::Is(_) => format!("count({kind}, {})", rule.text(table, kind)),
        })
    })?;
    let player = table.player;
    let held = find(match to {
        State::Word(word) => format!("count({player}, {player}.{attribute} == '{word}')"),
        State::Flag(_) => format!("count({player}, {player}.{attribute})"),
    });
    let (term, test) = match held {
        Some(held) => {
            (table.terms.iter().position(|it| it.compares == Some([room, held]))?, Test::Is(true))
        }
        None => (room, Test::AtLeast(1.0)),
    };
    Some(Clause { condition: Condition::new(table, term, test), only_for: None })
}
