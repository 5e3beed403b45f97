//! Synthetic populations that are known not to be people. A judge that passes one proves nothing.

use std::collections::BTreeMap;

use playalike_scene::{Random, Seconds};
use rayon::prelude::*;
use serde::Serialize;

use crate::comparison::Comparison;
use crate::play::{InputSchema, TimeStep};
use crate::pool::MOST_GROUPS;
use crate::population::{Population, Trace};
use crate::resampling::{Purpose, RandomOrder, shuffle};

/// How long the script's loop is.
const ROUTINE: Seconds = Seconds(30.0);
/// How many time steps a clone remembers.
const CLONE_MEMORY: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Control {
    Script,
    RandomKeys,
    ShuffledTicks,
    AverageClones,
    Replay,
}

impl Control {
    pub const ALL: [Self; 5] =
        [Self::Script, Self::RandomKeys, Self::ShuffledTicks, Self::AverageClones, Self::Replay];

    pub fn words(self) -> &'static str {
        match self {
            Self::Script => "a script",
            Self::RandomKeys => "random keys",
            Self::ShuffledTicks => "shuffled ticks",
            Self::AverageClones => "clones of the average player",
            Self::Replay => "replayed training data",
        }
    }

    /// Stand-ins for some of the people: no more groups on a map than the agents have, so that it
    /// is no easier to catch.
    pub(crate) fn population(self, comparison: &Comparison) -> Population {
        let (setting, people) = (&comparison.setting, &comparison.sides.people);
        let random = setting.random(Purpose::Controls).fork(self as u64);
        let shuffled = RandomOrder::draw(people.groups.len(), &mut { random });
        let on_map = |map: usize| {
            let count = comparison.sides.agents.groups_on(map).len().min(MOST_GROUPS);
            let groups = shuffled.first(&people.groups_on(map), count);
            let models = people.on(map).iter().filter(|trace| groups.contains(&trace.group));
            let (models, mut random) = (Vec::from_iter(models), random.fork(map as u64));
            let plays = self.plays(&models, comparison, &mut random);
            let stand_in = |(model, steps): (&Trace, Vec<TimeStep>)| {
                let Trace { group, seat, weight, .. } = *model;
                let judged = steps.len().min(model.judged);
                let mut trace =
                    Trace { map, group, seat, weight, steps, judged, ..Trace::default() };
                setting.measure(&mut trace);
                trace
            };
            Vec::from_iter(models.into_iter().zip(plays).map(stand_in))
        };
        let maps = comparison.contest().maps().into_par_iter();
        Population { groups: people.groups.clone(), traces: maps.flat_map_iter(on_map).collect() }
    }

    /// Time steps in place of those of each of these people, who share a map.
    fn plays(
        self,
        models: &[&Trace],
        from: &Comparison,
        random: &mut Random,
    ) -> Vec<Vec<TimeStep>> {
        let schema = &from.setting.schema;
        let lengths = models.iter().map(|model| model.judged);
        match self {
            Self::Script => {
                let routine = routine(pick(models, random).judged_steps(), schema);
                let looped = |length| {
                    let start = random.below(routine.len());
                    routine.iter().cycle().skip(start).take(length).copied().collect()
                };
                lengths.map(looped).collect()
            }
            Self::RandomKeys => {
                let by_chord = followers(models, 0, |row| schema.chord(&row[0]));
                let chords = Vec::from_iter(by_chord.into_values());
                let mut press = || **pick(&pick(&chords, random)[..], random);
                lengths.map(|length| (0..length).map(|_| press()).collect()).collect()
            }
            Self::ShuffledTicks => {
                let mut plays = Vec::from_iter(models.iter().map(|m| m.judged_steps().to_vec()));
                plays.iter_mut().for_each(|steps| shuffle(steps, random));
                plays
            }
            Self::AverageClones => clones(models, schema, random),
            Self::Replay => models.iter().map(|model| replay(model, from, random)).collect(),
        }
    }
}

fn pick<'a, T>(items: &'a [T], random: &mut Random) -> &'a T {
    &items[random.below(items.len())]
}

/// The person's own match, if that was learned from; or else another, of the same map if any.
fn replay(model: &Trace, from: &Comparison, random: &mut Random) -> Vec<TimeStep> {
    let training = from.training();
    let here = Some(training.on(model.map)).filter(|here| !here.is_empty());
    let traces = here.unwrap_or(&training.traces);
    let own = traces.iter().find(|trace| trace.steps == model.steps);
    own.unwrap_or_else(|| pick(traces, random)).steps.clone()
}

/// The start of one person's play, without any hesitation.
fn routine(steps: &[TimeStep], schema: &InputSchema) -> Vec<TimeStep> {
    let busy = steps.iter().filter(|step| !step.effect.is_idle());
    let routine = Vec::from_iter(busy.take(schema.steps_in(ROUTINE)).copied());
    if routine.is_empty() { steps[..1].into() } else { routine }
}

/// The last time step of every row of `memory` and one more, filed under that row's key.
fn followers<'a>(
    models: &[&'a Trace],
    memory: usize,
    key: impl Fn(&[TimeStep]) -> u64,
) -> BTreeMap<u64, Vec<&'a TimeStep>> {
    let mut followers: BTreeMap<u64, Vec<&TimeStep>> = BTreeMap::new();
    for row in models.iter().flat_map(|model| model.judged_steps().windows(memory + 1)) {
        followers.entry(key(row)).or_default().push(&row[memory]);
    }
    followers
}

/// All play one Markov chain: each next time step is what some person did after the same last few.
fn clones(models: &[&Trace], schema: &InputSchema, random: &mut Random) -> Vec<Vec<TimeStep>> {
    let context = |row: &[TimeStep]| {
        let mix = |hash: Random, step| hash.fork(schema.chord(step)).fork(step.effect as u64);
        row[..CLONE_MEMORY].iter().fold(Random(0), mix).0
    };
    let followers = followers(models, CLONE_MEMORY, context);
    let clone = |model: &&Trace| {
        let mut steps = model.steps[..CLONE_MEMORY].to_vec();
        while steps.len() < model.judged {
            steps.push(match followers.get(&context(&steps[steps.len() - CLONE_MEMORY..])) {
                Some(followers) => **pick(followers, random),
                None => *pick(pick(models, random).judged_steps(), random),
            });
        }
        steps
    };
    models.iter().map(clone).collect()
}
