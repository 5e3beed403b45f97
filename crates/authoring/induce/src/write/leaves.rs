//! Spells one branch in stock leaves.

use std::collections::{BTreeMap, BTreeSet};

use playalike_learn::naming::spaced;
use playalike_scene::Symbol;
use playalike_tree::palette;

use super::{Node, evidence, tested};
use crate::Induction;
use crate::chains::resting_state;
use crate::data::{Aim, Candidates, Clause, Columns, Condition, Shape, Table};
use crate::jobs::{Job, State};
use crate::search::Plan;

/// What a Scan holds unless it is told otherwise.
const USUAL_CAPACITY: usize = 32;

const PORTS: [&str; 6] = ["found", "target", "verb", "range", "still", "until"];

/// One way to go to a target and act on it. Branches share a subtree for each.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Approach {
    chases: bool,
    may_lose: bool,
    rechecks: bool,
    waits: bool,
    has_range: bool,
}

pub struct BranchWriter<'a> {
    induction: &'a Induction,
    approaches: BTreeMap<Approach, String>,
    /// The text of the file that the branches join.
    existing: &'a str,
    identifiers: BTreeSet<String>,
    names: BTreeSet<String>,
    variables: BTreeMap<Symbol, String>,
}

impl<'a> BranchWriter<'a> {
    pub fn new(induction: &'a Induction, existing: &'a str) -> Self {
        let reserved = palette::tickable().map(|it| it.name).chain(["Main", "LearningSettings"]);
        let identifiers = reserved.map(String::from).collect();
        Self {
            induction,
            approaches: BTreeMap::new(),
            existing,
            identifiers,
            names: BTreeSet::new(),
            variables: BTreeMap::new(),
        }
    }

    /// A new ID for a tree.
    pub fn identifier(&mut self, name: &str) -> String {
        let capitalized = |word: &str| {
            String::from_iter(
                word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)),
            )
        };
        let stem = String::from_iter(
            name.split(|letter: char| !letter.is_alphanumeric()).map(capitalized),
        );
        let mut numbered =
            [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}{number}")));
        let is_free = |id: &String| {
            !id.is_empty()
                && !self.existing.contains(&format!("\"{id}\""))
                && self.identifiers.insert(id.clone())
        };
        numbered.find(is_free).unwrap_or_default()
    }

    /// The branch at this place in the list.
    pub fn branch(&mut self, place: usize) -> Node {
        let Induction { table, jobs, list, .. } = self.induction;
        let (plan, job) = (&list[place].plan, &jobs[list[place].plan.job]);
        // A designer's file may have no place for the settings that a `_failureIf` needs.
        let (rules, checked) = job.preconditions.split_at(if self.existing.is_empty() {
            job.preconditions.len()
        } else {
            0
        });
        let denied = rules.iter().map(|rule| {
            let denial = Condition::new(table, rule.term, rule.test.opposite()).text(table, "it");
            let Some((_, attribute)) = table.terms[rule.term].attribute else { return denial };
            denial.replacen(&format!("self.{attribute}"), &self.variable(attribute), 1)
        });
        let failure = Some(Vec::from_iter(denied).join(" || ")).filter(|it| !it.is_empty());
        let branch =
            Node::new("Sequence").with("name", self.name(place)).with_some("_failureIf", failure);
        let own_rules =
            checked.iter().chain(&plan.rules).map(|it| &**it).filter(|it| !it.is_about_candidate());
        let guards = Vec::from_iter(
            own_rules.chain(
                plan.purposes(job)
                    .chain(&plan.clauses)
                    .filter(|it| !it.is_filter())
                    .map(|it| &*it.condition),
            ),
        );
        let check = (!guards.is_empty()).then(|| tested("Check", "if", &guards, table, "it"));
        let act = Node::new("Act").with("verb", job.verb);
        let awaited = awaited(table, plan, job);
        let wait = (!awaited.is_empty()).then(|| tested("WaitUntil", "if", &awaited, table, "it"));
        let leaves = match job.aim {
            Aim::Nothing => Vec::from_iter(wait.into_iter().chain([act])),
            Aim::Oneself => {
                let aim = Node::new("SetControlVar").with("value", "self").with("into", "{target}");
                wait.into_iter().chain([aim, act.with("target", "{target}")]).collect()
            }
            Aim::Entity => {
                choice(table, plan, job).chain([self.call(plan, job, &awaited)]).collect()
            }
        };
        branch.comment(evidence::of_branch(self.induction, place)).children(check).children(leaves)
    }

    /// For one of the player's attributes. BehaviorTree.CPP's preconditions can read only variables.
    fn variable(&mut self, attribute: Symbol) -> String {
        let name = attribute.as_str();
        let is_free = name.is_ascii() && !PORTS.contains(&name);
        let variable =
            if is_free { name.into() } else { format!("own_{}", self.variables.len() + 1) };
        self.variables.entry(attribute).or_insert(variable).clone()
    }

    /// The settings that set those variables.
    pub fn givens(&self) -> impl Iterator<Item = Node> {
        let given = |(attribute, name)| {
            Node::new("Given").with("name", name).with("value", format!("self.{attribute}"))
        };
        self.variables.iter().map(given)
    }

    /// A job's second branch is told from its first by a condition.
    fn name(&mut self, place: usize) -> String {
        let Induction { table, jobs, list, .. } = self.induction;
        let plan = &list[place].plan;
        let plain = job_name(&jobs[plan.job], &plan.kinds, jobs);
        let is_special_case = list[place + 1..]
            .iter()
            .any(|it| it.plan.job == plan.job && it.plan.kinds == plan.kinds);
        let told = plan.clauses.first().map(|it| format!("{plain} when {}", words(it, table)));
        let numbered = (2..).map(|number| format!("{plain} {number}"));
        let mut names =
            (!is_special_case).then(|| plain.clone()).into_iter().chain(told).chain(numbered);
        names.find(|name| self.names.insert(name.clone())).unwrap_or_default()
    }

    fn call(&mut self, plan: &Plan, job: &Job, awaited: &[&Condition]) -> Node {
        let table = &self.induction.table;
        let of_target = |rules: &mut dyn Iterator<Item = &Condition>| {
            Some(Vec::from_iter(rules.map(|it| it.text(table, "target"))).join(" && "))
                .filter(|it| !it.is_empty())
        };
        let still =
            of_target(&mut plan.rules.iter().map(|it| &**it).filter(|it| it.is_about_candidate()));
        let until = of_target(&mut awaited.iter().copied());
        let approach = Approach {
            chases: job.chases,
            may_lose: job.chases
                || plan.kinds.iter().any(|kind| table.census.kinds[kind].comes_and_goes),
            rechecks: still.is_some(),
            waits: until.is_some(),
            has_range: job.range.is_some(),
        };
        if !self.approaches.contains_key(&approach) {
            let id = self.identifier(&approach.name());
            self.approaches.insert(approach, id);
        }
        let call = Node::new("SubTree")
            .with("ID", &self.approaches[&approach])
            .with("verb", job.verb)
            .with("target", "{target}");
        call.with_some("range", job.range).with_some("still", still).with_some("until", until)
    }

    /// The subtrees that the branches so far call.
    pub fn approaches(&self) -> impl Iterator<Item = Node> {
        self.approaches.iter().map(|(approach, id)| approach.tree(id, self.induction.is_crowded))
    }
}

pub fn job_name(job: &Job, kinds: &[Symbol], jobs: &[Job]) -> String {
    let verb = spaced(job.verb);
    let thing =
        job.transition.map(|it| if it.to == resting_state(it, jobs) { it.from } else { it.to });
    let places = Vec::from_iter(kinds.iter().copied().map(spaced)).join(" or ");
    match thing {
        Some(State::Word(thing)) if kinds == job.kinds => format!("{verb} {}", spaced(thing)),
        Some(State::Word(thing)) => format!("{verb} {} at {places}", spaced(thing)),
        _ if job.aim == Aim::Oneself => format!("{verb} oneself"),
        _ if (1..=4).contains(&kinds.len()) => format!("{verb} {places}"),
        _ => verb,
    }
}

fn words(clause: &Clause, table: &Table) -> String {
    let words = clause.condition.words(table);
    clause.only_for.map_or(words.clone(), |kind| format!("it is no {}, or {words}", spaced(kind)))
}

/// The Scan, the Filter and the SetFromList.
fn choice(table: &Table, plan: &Plan, job: &Job) -> impl Iterator<Item = Node> {
    let kinds = Vec::from_iter(plan.kinds.iter().map(|kind| kind.as_str())).join(";");
    let most: usize = plan.kinds.iter().map(|kind| table.census.kinds[kind].most).sum();
    let capacity = (most > USUAL_CAPACITY).then_some(Candidates::BITS);
    let scan = Node::new("Scan")
        .with("kinds", kinds)
        .with_some("capacity", capacity)
        .with("into", "{found}");
    let rules = plan.rules.iter().map(|it| Clause { condition: it.clone(), only_for: None });
    let clauses = Vec::from_iter(
        rules.chain(plan.purposes(job).chain(&plan.clauses).cloned()).filter(Clause::is_filter),
    );
    let text = |clause: &Clause| match (clause.only_for, clause.condition.text(table, "it")) {
        (Some(kind), text) if clauses.len() > 1 => format!("(it.kind != '{kind}' || {text})"),
        (Some(kind), text) => format!("it.kind != '{kind}' || {text}"),
        (None, text) => text,
    };
    let filter = (!clauses.is_empty()).then(|| {
        let name = Vec::from_iter(clauses.iter().map(|it| words(it, table))).join(", and ");
        let keep = Vec::from_iter(clauses.iter().map(text)).join(" && ");
        Node::new("Filter")
            .with("name", name)
            .with("list", "{found}")
            .with("keep", keep)
            .with("into", "{found}")
    });
    let key = plan.key.as_ref().map(|key| key_of(table, (key.term, key.is_highest)));
    let (name, lowest) = key.unzip();
    let pick = Node::new("SetFromList")
        .with("name", name.unwrap_or("the nearest".into()))
        .with("list", "{found}");
    [Some(scan), filter, Some(pick.with_some("lowest", lowest).with("into", "{target}"))]
        .into_iter()
        .flatten()
}

/// A SetFromList's name, and its `lowest`.
pub fn key_of(table: &Columns, (term, is_highest): (usize, bool)) -> (String, String) {
    let (term, text) = (&table.terms[term], table.terms[term].text("it"));
    match (&term.shape, is_highest) {
        (Shape::Flag { words, .. }, _) => {
            let ranks = if is_highest { "0 : 1" } else { "1 : 0" };
            (
                format!("a target such that {}", words[usize::from(is_highest)]),
                format!("({text} ? {ranks})"),
            )
        }
        (_, true) => (format!("the one for which {} is highest", term.name()), format!("-{text}")),
        (_, false) => (format!("the one for which {} is lowest", term.name()), text),
    }
}

/// The rules that do not follow from what the branch tests before it sets off.
fn awaited<'a>(table: &Table, plan: &Plan, job: &'a Job) -> Vec<&'a Condition> {
    let (mut accepted, mut awaited) = (plan.accepted(table, &plan.offers(table, job)), Vec::new());
    for rule in &job.rules {
        if accepted.iter().enumerate().any(|(row, left)| left & !rule.mask(row) != 0) {
            accepted.iter_mut().enumerate().for_each(|(row, left)| *left &= rule.mask(row));
            awaited.push(&**rule);
        }
    }
    awaited
}

impl Approach {
    fn name(self) -> String {
        let words = [
            (true, if self.chases { "chase" } else { "go" }),
            (self.has_range, "near"),
            (self.may_lose && !self.chases, "while there"),
            (self.rechecks, "while fit"),
            (self.waits, "wait"),
            (true, "and"),
        ];
        Vec::from_iter(words.into_iter().filter_map(|(is_said, word)| is_said.then_some(word)))
            .join(" ")
    }

    fn tree(self, id: &str, is_crowded: bool) -> Node {
        let aimed = |tag| Node::new(tag).with("target", "{target}");
        let check = self.rechecks.then(|| {
            Node::new("Check").with("name", "the target is still fit").with("if", "{still}")
        });
        let walk = aimed("MoveTo").with_some("range", self.has_range.then_some("{range}"));
        let wait = Node::new("WaitUntil").with("name", "the target is ready").with("if", "{until}");
        let wait = self.waits.then(|| wait.with_some("make_room", is_crowded.then_some(true)));
        let way = Vec::from_iter([check, Some(walk), wait].into_iter().flatten());
        let act = Node::new("Act").with("verb", "{verb}").with("target", "{target}");
        let steps = match way.len() {
            _ if self.chases => Node::new("ReactiveSequence").children(way),
            1 => Node::new("Sequence").children(way),
            _ => Node::new("Sequence").children([Node::new("ReactiveSequence").children(way)]),
        };
        let steps = steps.children([act]);
        if !self.may_lose {
            return Node::tree(id, steps);
        }
        let is_gone = Node::new("Inverter")
            .with("name", "the target is gone")
            .children([aimed("InRange").with("range", "1e9")]);
        let comment = "If the target is gone, it ends without failing, so that the tree starts again from the top.";
        Node::tree(id, Node::new("Fallback").children([steps, is_gone])).comment(comment)
    }
}
