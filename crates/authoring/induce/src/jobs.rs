//! What players do, and the rules of the game that hold when they do it.
//!
//! A rule is about something that the action changes: a cook who takes an onion had empty hands.
//! Whatever else always held may be only a habit, and is left to the search.

use std::collections::BTreeMap;
use std::sync::Arc;

use playalike_learn::statistics::quantile;
use playalike_scene::{Attributes, Symbol, Value};

use crate::chains;
use crate::data::{Aim, Clause, Condition, Decision, Deed, Owner, Table, Test, Values, roundest};

/// Logs have slips, so "always" leaves room for a few.
const ALWAYS: f64 = 0.99;
const MOSTLY: f64 = 0.9;
/// Under this share of a verb's uses, one without a target has only lost it.
const STRAY: f64 = 0.03;
/// With more different outcomes, a change is chance and no part of a plan.
const MOST_TRANSITIONS: usize = 8;
/// An amount has a ceiling if it is seen there this often.
const AT_THE_CEILING: f64 = 0.05;

/// One verb, with one effect on the player.
pub struct Job {
    pub verb: Symbol,
    pub aim: Aim,
    /// The commonest first.
    pub kinds: Vec<Symbol>,
    pub transition: Option<Transition>,
    /// The rows at which players chose it.
    pub rows: Vec<usize>,
    /// What must hold of the player before setting off.
    pub preconditions: Vec<Arc<Condition>>,
    /// What must hold by the time of the action, and may be waited for.
    pub rules: Vec<Arc<Condition>>,
    /// From how far it is done, if that is beyond the player's reach.
    pub range: Option<f32>,
    pub chases: bool,
    /// What keeps it from undoing another job to no purpose.
    pub purposes: Vec<Clause>,
}

/// A change of one of the player's states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Transition {
    pub attribute: Symbol,
    pub from: State,
    pub to: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Word(Symbol),
    Flag(bool),
}

impl State {
    fn of(value: Value) -> Option<Self> {
        match value {
            Value::Symbol(word) => Some(Self::Word(word)),
            Value::Flag(flag) => Some(Self::Flag(flag)),
            _ => None,
        }
    }
}

fn share<T>(all: &[T], holds: impl Fn(&T) -> bool) -> f64 {
    all.iter().filter(|it| holds(it)).count() as f64 / all.len().max(1) as f64
}

/// The commonest first.
pub fn jobs(table: &Table) -> Vec<Job> {
    let deed = |row: usize| &table.decisions[row].deed;
    let mut by_verb = BTreeMap::<_, Vec<usize>>::new();
    (0..table.rows.len())
        .for_each(|row| by_verb.entry((deed(row).verb, deed(row).aim)).or_default().push(row));
    let mut jobs = Vec::new();
    for (&(verb, aim), rows) in &by_verb {
        let aimed = by_verb.get(&(verb, Aim::Entity)).map_or(0, Vec::len);
        if aim == Aim::Nothing && (rows.len() as f64) < STRAY * aimed as f64 {
            continue;
        }
        let parts = by_transition(table, rows).into_iter();
        let own = Vec::from_iter(parts.map(|(transition, rows)| Job::new(table, rows, transition)));
        let are_alike = |pair: &[Job]| pair[0].rule_tests() == pair[1].rule_tests();
        match own.windows(2).any(are_alike) {
            true => jobs.push(Job::new(table, rows.clone(), None)),
            false => jobs.extend(own),
        }
    }
    jobs.sort_by_key(|job| std::cmp::Reverse(job.rows.len()));
    for index in 0..jobs.len() {
        jobs[index].purposes = chains::worth_retaking(&jobs[index], &jobs, table);
    }
    jobs
}

/// Divides a verb's uses by what they do to a state that only the player's own actions change.
fn by_transition(table: &Table, rows: &[usize]) -> Vec<(Option<Transition>, Vec<usize>)> {
    let by = |attribute: Symbol| {
        let is_own = |it: &Decision| it.deed.own[0].get(attribute) == it.deed.own[2].get(attribute);
        let mut parts = BTreeMap::<_, Vec<usize>>::new();
        for &row in rows {
            let [.., from, to] =
                table.decisions[row].deed.own.each_ref().map(|it| State::of(it.get(attribute)));
            let changed = from.zip(to).filter(|(from, to)| from != to);
            changed.into_iter().for_each(|(from, to)| {
                parts.entry(Some(Transition { attribute, from, to })).or_default().push(row)
            });
        }
        let covered = parts.values().map(Vec::len).sum::<usize>() as f64 / rows.len() as f64;
        let is_plan = covered >= ALWAYS
            && parts.len() <= MOST_TRANSITIONS
            && share(&table.decisions, is_own) >= MOSTLY;
        is_plan.then(|| Vec::from_iter(parts))
    };
    let own =
        table.terms.iter().filter_map(|term| term.attribute.filter(|it| it.0 == Owner::Player));
    own.map(|(_, attribute)| attribute).find_map(by).unwrap_or_else(|| vec![(None, rows.to_vec())])
}

/// What an entity's attributes were at an action, and after it.
type Change<'a> = (&'a Attributes, Option<&'a Attributes>);

impl Job {
    fn new(table: &Table, rows: Vec<usize>, transition: Option<Transition>) -> Self {
        let deeds: Vec<&Deed> = rows.iter().map(|&row| &table.decisions[row].deed).collect();
        let targets = Vec::from_iter(deeds.iter().filter_map(|deed| deed.target.as_ref()));
        let mut uses = BTreeMap::new();
        targets.iter().for_each(|target| *uses.entry(target.kind).or_insert(0) += 1);
        let mut kinds = Vec::from_iter(uses.keys().copied());
        kinds.sort_by_key(|kind| std::cmp::Reverse(uses[kind]));

        let own = Vec::from_iter(deeds.iter().map(|deed| (&deed.own[2], Some(&deed.own[3]))));
        let own_rules = rules(table, (Owner::Player, &[table.player]), &[own]);
        let holds_early =
            |rule: &Arc<Condition>| share(&rows, |&row| rule.mask(row) != 0) >= MOSTLY;
        let (preconditions, mut awaited): (Vec<_>, Vec<_>) =
            own_rules.into_iter().partition(holds_early);
        // A state such as "walking" comes of setting off, and would be waited for in vain.
        awaited.retain(|rule| table.terms[rule.term].is_number());
        let changes_of = |&kind: &Symbol| {
            let own = targets.iter().filter(|target| target.kind == kind);
            Vec::from_iter(own.map(|target| (&target.before, target.after.as_ref())))
        };
        awaited.extend(rules(
            table,
            (Owner::Target, &kinds),
            &Vec::from_iter(kinds.iter().map(changes_of)),
        ));

        let ranges = targets.iter().map(|target| target.range.unwrap_or(0.0).into());
        let range = quantile(ranges.collect(), MOSTLY).filter(|&range| range > 0.0);
        Self {
            verb: deeds[0].verb,
            aim: deeds[0].aim,
            kinds,
            transition,
            preconditions,
            rules: awaited,
            range: range.map(|range| roundest(range as f32, 1.2 * range as f32)),
            chases: share(&targets, |target| target.has_moved) > 1.0 - MOSTLY,
            purposes: Vec::new(),
            rows,
        }
    }

    /// Whether players often set off before the rule holds.
    pub fn is_awaited(&self, rule: &Condition, table: &Table) -> bool {
        let holds = |&row: &usize| rule.mask(row) >> table.rows[row].chosen.unwrap_or(0) & 1 == 1;
        share(&self.rows, holds) < 0.75
    }

    fn rule_tests(&self) -> Vec<(usize, Test)> {
        self.preconditions.iter().chain(&self.rules).map(|rule| (rule.term, rule.test)).collect()
    }
}

/// `changes` has a list for each kind.
fn rules(
    table: &Table,
    (owner, kinds): (Owner, &[Symbol]),
    changes: &[Vec<Change<'_>>],
) -> Vec<Arc<Condition>> {
    let (all, mut rules) = (changes.concat(), BTreeMap::new());
    for (index, term) in table.terms.iter().enumerate() {
        let Some((_, name)) = term.attribute.filter(|it| it.0 == owner) else { continue };
        let is_changed =
            |(before, after): &Change<'_>| after.is_some_and(|it| it.get(name) != before.get(name));
        if !changes.iter().any(|own| share(own, is_changed) >= MOSTLY) {
            continue;
        }
        let holds = |it: &Attributes| {
            term.word.map_or(it.get(name).is_true(), |word| it.get(name) == Value::Symbol(word))
        };
        let test = match term.is_number() {
            true => bound(&all, name, &table.census.values(kinds, name)),
            false => [true, false]
                .into_iter()
                .find(|&wanted| {
                    let flips =
                        |(_, after): &Change<'_>| after.is_some_and(|it| holds(it) != wanted);
                    share(&all, |(before, _)| holds(before) == wanted) >= ALWAYS
                        && changes.iter().any(|own| share(own, flips) >= MOSTLY)
                })
                .map(Test::Is),
        };
        // That a state is one word says more than that it is not another.
        if let Some(test) =
            test.filter(|&test| test == Test::Is(true) || !rules.contains_key(&name))
        {
            rules.insert(name, Condition::new(table, index, test));
        }
    }
    rules.into_values().collect()
}

/// What keeps an amount between zero and its ceiling, if the action always moves it by one step.
fn bound(changes: &[Change<'_>], name: Symbol, values: &Values) -> Option<Test> {
    let pairs = changes
        .iter()
        .filter_map(|(before, after)| before.get(name).number().zip((*after)?.get(name).number()));
    let pairs = Vec::from_iter(pairs);
    let step = quantile(pairs.iter().map(|(before, after)| after - before).collect(), 0.5)?;
    let [(lowest, _), (highest, times_highest)] = values.extremes?;
    let test = match step < 0.0 {
        true if lowest == 0.0 => Test::AtLeast(-step as f32),
        false
            if values.is_whole()
                && times_highest as f64 >= AT_THE_CEILING * values.count as f64 =>
        {
            Test::Under((highest - step + 1.0) as f32)
        }
        _ => return None,
    };
    let is_kept = share(changes, |(before, _)| {
        before.get(name).number().is_some_and(|it| test.passes(it as f32))
    }) >= ALWAYS;
    (is_kept && share(&pairs, |(before, after)| after - before == step) >= MOSTLY).then_some(test)
}

/// What players wait for before they set off, such as the end of the fight that they began.
pub fn readiness(table: &Table) -> Option<Arc<Condition>> {
    let is_awaited = |name: Symbol| {
        let busy =
            Vec::from_iter(table.decisions.iter().filter(|it| it.deed.own[0].get(name).is_true()));
        10 * busy.len() > table.decisions.len()
            && share(&busy, |it| it.deed.own[1].get(name).is_true()) < 0.25
    };
    let term = table.terms.iter().position(|term| {
        let is_flag = !term.is_number() && term.word.is_none();
        is_flag
            && term
                .attribute
                .is_some_and(|(owner, name)| owner == Owner::Player && is_awaited(name))
    })?;
    Some(Condition::new(table, term, Test::Is(false)))
}
