//! The makings of a first tree: what players do, to what, and what always holds when they do.

use std::collections::BTreeMap;
use std::fmt;

use playalike_scene::recording::Recording;
use playalike_scene::{Entity, Symbol, Value};

use crate::deeds::{Deed, each_deed};

/// A fact is a condition of a job if it held on this share of the times that it was done...
const NEARLY_ALWAYS: f64 = 0.95;
/// ...and was this unlikely to by chance.
const CHANCE: f64 = 0.01;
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
}

impl fmt::Display for Fact {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let attribute = self.attribute;
        match self.test {
            Test::Flag(flag) => write!(formatter, "{attribute} == {flag}"),
            Test::Word(word) => write!(formatter, "{attribute} == '{word}'"),
            Test::Zero => write!(formatter, "{attribute} == 0"),
            Test::AboveZero => write!(formatter, "{attribute} > 0"),
        }
    }
}

/// Those that an expression can spell.
fn facts(entity: &Entity) -> impl Iterator<Item = Fact> {
    entity.attributes.iter().filter_map(|(attribute, value)| {
        let name = attribute.as_str();
        let is_name = name.starts_with(char::is_alphabetic)
            && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        let test = match value {
            Value::Flag(flag) => Test::Flag(flag),
            Value::Symbol(word) if !word.as_str().contains('\'') => Test::Word(word),
            Value::Number(0.0) => Test::Zero,
            Value::Number(number) if number > 0.0 => Test::AboveZero,
            _ => return None,
        };
        is_name.then_some(Fact { attribute, test })
    })
}

/// How often each fact held of the entities that were counted.
#[derive(Default)]
struct Tally {
    entities: usize,
    facts: BTreeMap<Fact, usize>,
}

impl Tally {
    fn add(&mut self, entity: &Entity) {
        self.entities += 1;
        facts(entity).for_each(|fact| *self.facts.entry(fact).or_default() += 1);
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
        let mut telling: Vec<Fact> = self.facts.keys().copied().filter(is_telling).collect();
        telling.sort_by(|left, right| all.share(left).total_cmp(&all.share(right)));
        telling.truncate(MOST_CONDITIONS);
        telling
    }
}

/// The jobs, those that players most often take when they can first.
pub fn jobs(recordings: &[Recording]) -> Vec<Job> {
    let mut done: BTreeMap<(Symbol, Option<Symbol>), [Tally; 2]> = BTreeMap::new();
    each_deed(recordings, |deed| {
        let [players, targets] = done.entry(key(deed)).or_default();
        players.add(deed.actor);
        deed.target.into_iter().for_each(|target| targets.add(target));
    });
    let mut players = Tally::default();
    let mut kinds: BTreeMap<Symbol, Tally> =
        done.keys().filter_map(|&(_, kind)| Some((kind?, Tally::default()))).collect();
    each_deed(recordings, |deed| {
        players.add(deed.actor);
        for (&kind, tally) in &mut kinds {
            deed.scene.of_kind(kind).take(MOST_CANDIDATES).for_each(|entity| tally.add(entity));
        }
    });
    let job = |(&(verb, kind), [own, targets]): (&(Symbol, Option<Symbol>), &[Tally; 2])| {
        let of_target = kind.map(|kind| targets.conditions(&kinds[&kind])).unwrap_or_default();
        (
            Job { verb, kind, count: own.entities, of_player: own.conditions(&players), of_target },
            0usize,
        )
    };
    let mut jobs: Vec<(Job, usize)> = done.iter().map(job).collect();
    each_deed(recordings, |deed| {
        jobs.iter_mut().for_each(|(job, chances)| *chances += usize::from(job.is_open(deed)))
    });
    jobs.sort_by(|(left, left_chances), (right, right_chances)| {
        // A job without a target never fails, and so would block all that follow it.
        let is_endless = |job: &Job| job.kind.is_none() && job.of_player.is_empty();
        let by_rate = (right.count * left_chances).cmp(&(left.count * right_chances));
        is_endless(left).cmp(&is_endless(right)).then(by_rate)
    });
    jobs.into_iter().map(|(job, _)| job).collect()
}

fn key(deed: Deed<'_>) -> (Symbol, Option<Symbol>) {
    (deed.verb, deed.target.map(Entity::kind))
}

impl Job {
    fn is_open(&self, deed: Deed<'_>) -> bool {
        let meets = |entity, wanted: &[Fact]| {
            wanted.iter().all(|wanted| facts(entity).any(|fact| fact == *wanted))
        };
        key(deed) == (self.verb, self.kind)
            || meets(deed.actor, &self.of_player)
                && self.kind.is_none_or(|kind| {
                    deed.scene.of_kind(kind).any(|entity| meets(entity, &self.of_target))
                })
    }
}
