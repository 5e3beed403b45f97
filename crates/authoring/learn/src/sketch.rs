//! The makings of a first tree: what players do, to what, and what always holds when they do.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use playalike_scene::recording::Recording;
use playalike_scene::{Entity, Symbol, Value};

use crate::actions::{ActionInScene, each_action};

/// A fact is a condition of a job if it held on this share of the times that it was done...
const NEARLY_ALWAYS: f64 = 0.95;
/// ...and was this unlikely to by chance.
const CHANCE: f64 = 0.01;
/// A threshold must rule out more than a few.
const MOST_WITHIN_A_BOUND: f64 = 0.7;
/// Under this share of a verb's uses, one without a target has only lost it.
const STRAY: f64 = 0.03;
/// The most conditions on the player, and on the target.
const MOST_CONDITIONS: usize = 2;
/// Of a kind in a crowded scene, so many stand for all.
const MOST_CANDIDATES: usize = 64;

/// One verb on one kind of target.
pub struct Job {
    pub verb: Symbol,
    pub kind: Option<Symbol>,
    pub count: usize,
    pub of_player: Vec<Fact>,
    pub of_target: Vec<Fact>,
}

/// Something simple about one attribute. It prints as an expression that lacks its entity.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fact {
    attribute: Symbol,
    test: Test,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Test {
    Flag(bool),
    Word(Symbol),
    Zero,
    AboveZero,
    AtLeast(i64),
    AtMost(i64),
}

impl fmt::Display for Fact {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let attribute = self.attribute;
        match self.test {
            Test::Flag(flag) => write!(formatter, "{attribute} == {flag}"),
            Test::Word(word) => write!(formatter, "{attribute} == '{word}'"),
            Test::Zero => write!(formatter, "{attribute} == 0"),
            Test::AboveZero => write!(formatter, "{attribute} > 0"),
            Test::AtLeast(least) => write!(formatter, "{attribute} >= {least}"),
            Test::AtMost(most) => write!(formatter, "{attribute} <= {most}"),
        }
    }
}

impl Fact {
    fn holds_of(self, entity: &Entity) -> bool {
        match (self.test, entity.attributes.get(self.attribute)) {
            (Test::AtLeast(least), Value::Number(number)) => number >= least as f64,
            (Test::AtMost(most), Value::Number(number)) => number <= most as f64,
            _ => facts(entity).any(|fact| fact == self),
        }
    }
}

fn is_name(attribute: Symbol) -> bool {
    let name = attribute.as_str();
    name.starts_with(char::is_alphabetic)
        && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}

/// Those that an expression can spell, other than thresholds.
fn facts(entity: &Entity) -> impl Iterator<Item = Fact> {
    entity.attributes.iter().filter_map(|(attribute, value)| {
        let test = match value {
            Value::Flag(flag) => Test::Flag(flag),
            Value::Symbol(word) if !word.as_str().contains('\'') => Test::Word(word),
            Value::Number(0.0) => Test::Zero,
            Value::Number(number) if number > 0.0 => Test::AboveZero,
            _ => return None,
        };
        is_name(attribute).then_some(Fact { attribute, test })
    })
}

/// How often each fact held of the entities that were counted.
#[derive(Default)]
struct Tally {
    entities: usize,
    facts: BTreeMap<Fact, usize>,
    numbers: BTreeMap<Symbol, Vec<f64>>,
}

impl Tally {
    fn add(&mut self, entity: &Entity) {
        self.entities += 1;
        facts(entity).for_each(|fact| *self.facts.entry(fact).or_default() += 1);
    }

    fn add_numbers(&mut self, entity: &Entity) {
        for (name, value) in entity.attributes.iter().filter(|&(name, _)| is_name(name)) {
            if let Value::Number(number) = value {
                self.numbers.entry(name).or_default().push(number);
            }
        }
    }

    /// The bounds that these entities' numbers always kept, each with the share of `all` that keeps it.
    fn thresholds(&self, all: &Self) -> Vec<(f64, Fact)> {
        let mut found = Vec::new();
        for (&attribute, own) in self.numbers.iter().filter(|(_, own)| own.len() == self.entities) {
            let Some(every) = all.numbers.get(&attribute) else { continue };
            let least = own.iter().copied().fold(f64::MAX, f64::min).floor();
            let most = own.iter().copied().fold(f64::MIN, f64::max).ceil();
            let share = |keeps: &dyn Fn(f64) -> bool| {
                every.iter().filter(|&&it| keeps(it)).count() as f64 / all.entities as f64
            };
            let at_least = Fact { attribute, test: Test::AtLeast(least as i64) };
            found.push((share(&|number| number >= least), at_least));
            let at_most = Fact { attribute, test: Test::AtMost(most as i64) };
            found.push((share(&|number| number <= most), at_most));
        }
        // A bound is chosen to fit, so chance gives many more of them than of plain facts.
        found.retain(|&(share, _)| {
            share < MOST_WITHIN_A_BOUND && share.powi(self.entities as i32) < CHANCE * CHANCE
        });
        found
    }

    fn share(&self, fact: &Fact) -> f64 {
        self.facts.get(fact).map_or(0.0, |&count| count as f64 / self.entities as f64)
    }

    /// The facts that set these entities apart from `all`, the most telling first.
    fn conditions(&self, all: &Self) -> Vec<Fact> {
        let is_telling = |fact: &Fact| {
            self.share(fact) >= NEARLY_ALWAYS
                && all.share(fact) < NEARLY_ALWAYS
                && all.share(fact).powi(self.facts[fact] as i32) < CHANCE
        };
        let plain =
            self.facts.keys().copied().filter(is_telling).map(|fact| (all.share(&fact), fact));
        let mut telling = Vec::from_iter(plain.chain(self.thresholds(all)));
        telling.sort_by(|left, right| left.0.total_cmp(&right.0));
        let mut attributes = BTreeSet::new();
        telling.retain(|(_, fact)| attributes.insert(fact.attribute));
        telling.into_iter().take(MOST_CONDITIONS).map(|(_, fact)| fact).collect()
    }
}

/// The jobs, those that players most often take when they can first.
pub fn jobs(recordings: &[Recording]) -> Vec<Job> {
    let mut done: BTreeMap<(Symbol, Option<Symbol>), [Tally; 2]> = BTreeMap::new();
    each_action(recordings, |action| {
        let [players, targets] = done.entry(key(action)).or_default();
        players.add(action.actor);
        players.add_numbers(action.actor);
        action.target.into_iter().for_each(|target| targets.add(target));
    });
    let uses = |verb| {
        done.iter().filter(|(key, _)| key.0 == verb).map(|(_, it)| it[0].entities).sum::<usize>()
    };
    let strays = done.iter().filter(|((verb, kind), it)| {
        kind.is_none() && (it[0].entities as f64) < STRAY * uses(*verb) as f64
    });
    for stray in Vec::from_iter(strays.map(|(key, _)| *key)) {
        done.remove(&stray);
    }
    let mut players = Tally::default();
    let mut kinds: BTreeMap<Symbol, Tally> =
        done.keys().filter_map(|&(_, kind)| Some((kind?, Tally::default()))).collect();
    each_action(recordings, |action| {
        players.add(action.actor);
        players.add_numbers(action.actor);
        for (&kind, tally) in &mut kinds {
            action.scene.of_kind(kind).take(MOST_CANDIDATES).for_each(|entity| tally.add(entity));
        }
    });
    let job = |(&(verb, kind), [own, targets]): (&(Symbol, Option<Symbol>), &[Tally; 2])| {
        let of_target = kind.map(|kind| targets.conditions(&kinds[&kind])).unwrap_or_default();
        let of_player = own.conditions(&players);
        (Job { verb, kind, count: own.entities, of_player, of_target }, 0usize)
    };
    let mut jobs: Vec<(Job, usize)> = done.iter().map(job).collect();
    each_action(recordings, |action| {
        jobs.iter_mut().for_each(|(job, chances)| *chances += usize::from(job.is_open(action)))
    });
    jobs.sort_by(|(left, left_chances), (right, right_chances)| {
        // A job without a target never fails, and so would block all that follow it.
        let is_endless = |job: &Job| job.kind.is_none() && job.of_player.is_empty();
        let by_rate = (right.count * left_chances).cmp(&(left.count * right_chances));
        is_endless(left).cmp(&is_endless(right)).then(by_rate)
    });
    jobs.into_iter().map(|(job, _)| job).collect()
}

fn key(action: ActionInScene<'_>) -> (Symbol, Option<Symbol>) {
    (action.verb, action.target.map(Entity::kind))
}

impl Job {
    fn is_open(&self, action: ActionInScene<'_>) -> bool {
        let meets = |entity, wanted: &[Fact]| wanted.iter().all(|fact| fact.holds_of(entity));
        key(action) == (self.verb, self.kind)
            || meets(action.actor, &self.of_player)
                && self.kind.is_none_or(|kind| {
                    action.scene.of_kind(kind).any(|entity| meets(entity, &self.of_target))
                })
    }
}
