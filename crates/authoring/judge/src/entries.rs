//! The steps by which recordings become two populations that can fairly be compared.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use playalike_scene::recording::{Player, Recording, Source};
use playalike_scene::{EntityId, Problem, Random, Seconds, Symbol};
use rayon::prelude::*;

use crate::data_used::Headcount;
use crate::detector::WINDOW;
use crate::measures::{Label, Unit};
use crate::play::{self, InputSchema, TimeStep};
use crate::population::{Population, Sides, Trace};
use crate::resampling::{quantile, sorted};

/// With ticks further apart, a window holds too few decisions.
const LONGEST_TIME_STEP: Seconds = Seconds(2.0);
/// A side's length of match is the one that this share of its traces stay within.
const USUAL_LENGTH: f64 = 0.75;

/// Something that only the game can measure, of one player in one recording.
#[derive(Clone, Debug)]
pub struct OwnStatistic {
    pub player: EntityId,
    /// In plain words, as a report shows it.
    pub name: String,
    pub unit: Unit,
    pub value: f64,
}

pub type OwnStatistics<'a> = &'a (dyn Fn(&Recording) -> Vec<OwnStatistic> + Sync);

/// A trace, while it still knows its recording.
pub struct Entry<'a> {
    recording: &'a Recording,
    player: &'a Player,
    steps: Vec<TimeStep>,
    judged: usize,
    pub own: BTreeMap<Label, f64>,
}

impl<'a> Entry<'a> {
    pub fn judged_steps(&self) -> &[TimeStep] {
        &self.steps[..self.judged]
    }

    fn seat(&self) -> usize {
        self.recording.header.players.iter().take_while(|&other| other != self.player).count()
    }

    pub fn match_length(&self) -> Seconds {
        self.recording.duration()
    }

    pub fn map(&self) -> Symbol {
        self.recording.header.map
    }

    fn who(&self) -> (&'a str, &'a str) {
        (self.player.group(), &self.player.name)
    }
}

/// The slower side's, since a finer time step would show the rate of its ticks.
pub fn common_time_step(recordings: &Sides<Vec<&Recording>>) -> Result<Seconds, Problem> {
    let mut step = Seconds(0.0);
    for recordings in recordings.as_ref().both() {
        step.0 = step.0.max(play::step_length(recordings).0);
        if step > LONGEST_TIME_STEP {
            let cause =
                format!("ticks are {:.1} s apart on this side, too far to judge by", step.0);
            return Err(recordings[0]
                .problem(cause)
                .hint("write several ticks a second, even empty ones; `t` is in seconds"));
        }
    }
    Ok(step)
}

/// Those of the wanted sort or, if it has none, all.
fn players_of(recording: &Recording, wants_people: bool) -> Vec<&Player> {
    let all = &recording.header.players;
    let is_wanted = |player: &Player| (player.source == Source::Person) == wants_people;
    let has_wanted = all.iter().any(is_wanted);
    all.iter().filter(|player| is_wanted(player) || !has_wanted).collect()
}

/// Every trace that has outcomes, however short, with those and no time steps. They are sorted.
pub fn read_outcomes<'a>(recordings: &[&'a Recording], wants_people: bool) -> Vec<Entry<'a>> {
    let of_recording = |&recording: &&'a Recording| {
        players_of(recording, wants_people).into_iter().map(move |player| {
            let outcomes = recording.outcomes_of(player.entity);
            let numbers = outcomes.iter().filter_map(|(name, it)| Some((name, it.number()?)));
            let own = numbers.map(|(name, number)| (Label::of_outcome(name), number)).collect();
            Entry { recording, player, steps: Vec::new(), judged: 0, own }
        })
    };
    let mut entries: Vec<Entry<'a>> = recordings.par_iter().flat_map_iter(of_recording).collect();
    entries.retain(|entry| !entry.own.is_empty());
    entries.sort_by_cached_key(|entry| {
        (entry.map(), entry.who(), Vec::from_iter(entry.own.values().map(|it| it.to_bits())))
    });
    entries
}

/// The traces that fill a window, and how many others there are.
pub fn read<'a>(
    recordings: &[&'a Recording],
    wants_people: bool,
    schema: &InputSchema,
) -> Result<(Vec<Entry<'a>>, usize), Problem> {
    let of_recording = |&recording: &&'a Recording| {
        let players = players_of(recording, wants_people);
        let ids = Vec::from_iter(players.iter().map(|player| player.entity));
        let followed = players.into_iter().zip(play::follow(recording, &ids, schema));
        followed.map(move |(player, steps)| {
            let (judged, own) = (steps.len(), BTreeMap::new());
            Entry { recording, player, steps, judged, own }
        })
    };
    let mut entries: Vec<Entry<'a>> = recordings.par_iter().flat_map_iter(of_recording).collect();
    let given = entries.len();
    entries.retain(|entry| entry.steps.len() >= schema.steps_in(WINDOW));
    match recordings.first().filter(|_| entries.is_empty()) {
        Some(first) => {
            let cause =
                format!("no player is in play for {} s, here or in those with it", WINDOW.0);
            Err(first.problem(cause).hint("record longer matches"))
        }
        None => {
            let short = given - entries.len();
            Ok((entries, short))
        }
    }
}

/// Gives the maps that both sides played, and those that only one did.
pub fn keep_shared_maps(
    sides: &mut Sides<Vec<Entry<'_>>>,
) -> Result<(Vec<Symbol>, Vec<Symbol>), Problem> {
    let Sides { people, agents } =
        sides.as_ref().map(|entries| BTreeSet::from_iter(entries.iter().map(Entry::map)));
    let shared: Vec<Symbol> = people.intersection(&agents).copied().collect();
    if let Some(first) = sides.agents.first().filter(|_| shared.is_empty()) {
        let cause = format!("no person played `{}`, or any other map of the agents", first.map());
        let problem = Problem::at(first.recording.name.as_ref(), 1, cause);
        return Err(problem.suggest(first.map().as_str(), people.iter().map(|map| map.as_str())));
    }
    for entries in [&mut sides.people, &mut sides.agents] {
        entries.retain(|entry| shared.contains(&entry.map()));
    }
    Ok((shared, people.symmetric_difference(&agents).copied().collect()))
}

/// Play changes over a match, and a short one's figures are noisier. Neither may tell on a side.
pub fn cut_to_common_length(sides: &mut Sides<Vec<Entry<'_>>>, maps: &[Symbol]) {
    for &map in maps {
        let usual = sides.as_ref().map(|entries| {
            let here = entries.iter().filter(|entry| entry.map() == map);
            quantile(&sorted(here.map(|entry| entry.judged as f64).collect()), USUAL_LENGTH)
        });
        let Some(Sides { people, agents }) = usual.transpose() else { continue };
        let all = sides.people.iter_mut().chain(&mut sides.agents);
        for entry in all.filter(|entry| entry.map() == map) {
            entry.judged = entry.judged.min(people.min(agents) as usize);
        }
    }
}

/// The entries of one recording must still lie together.
pub fn measure_own(
    entries: &mut [Entry<'_>],
    own_statistics: OwnStatistics<'_>,
    schema: &InputSchema,
) {
    let by_recording = entries.par_chunk_by_mut(|a, b| std::ptr::eq(a.recording, b.recording));
    by_recording.for_each(|entries| {
        let Recording { name, header, ticks } = entries[0].recording;
        let ends = entries.iter().filter_map(|entry| Some(entry.judged_steps().last()?.number));
        let end = ticks[0].time + schema.seconds(1 + ends.max().unwrap_or(0) as usize);
        let judged = match ticks.partition_point(|tick| tick.time.reached_by(end)) {
            all if all == ticks.len() => Cow::Borrowed(entries[0].recording),
            some => {
                let (name, header) = (name.clone(), header.clone());
                Cow::Owned(Recording { name, header, ticks: ticks[..some].into() })
            }
        };
        for OwnStatistic { player, name, unit, value } in own_statistics(&judged) {
            let entry = entries.iter_mut().find(|entry| entry.player.entity == player);
            if let Some(entry) = entry.filter(|_| value.is_finite()) {
                entry.own.insert(Label { name, unit }, value);
            }
        }
    });
}

/// They end in an order of their contents, which that of the files cannot change.
pub fn interpret_and_sort(entries: &mut [Entry<'_>], schema: &InputSchema) {
    entries.par_iter_mut().for_each(|entry| schema.interpret(&mut entry.steps));
    entries.par_sort_by_cached_key(|entry| {
        let contents = entry.steps.iter().fold(Random(0), |hash, step| {
            hash.fork(schema.fingerprint(step) ^ u64::from(step.speed.to_bits()))
        });
        (entry.map(), entry.who(), contents.0, &entry.recording.name)
    });
}

pub fn headcount(entries: &[Entry<'_>], schema: &InputSchema) -> Headcount {
    let players = BTreeSet::from_iter(entries.iter().map(Entry::who));
    let judged = schema.seconds(entries.iter().map(|entry| entry.judged).sum());
    Headcount {
        groups: BTreeSet::from_iter(players.iter().map(|(group, _)| group)).len(),
        players: players.len(),
        traces: entries.len(),
        synthetic_traces: entries.iter().filter(|e| e.player.source != Source::Person).count(),
        seconds: Seconds(judged.0.round()),
    }
}

/// A map counts on both sides for as many players as the smaller side has on it.
pub fn map_weight(sides: &Sides<Vec<Entry<'_>>>, map: Symbol) -> f64 {
    let players = sides.as_ref().map(|entries| {
        BTreeSet::from_iter(entries.iter().filter(|entry| entry.map() == map).map(Entry::who)).len()
    });
    players.people.min(players.agents) as f64
}

/// Of sorted entries. A map that is not among `maps`, as in training, comes after them all.
pub fn population(entries: Vec<Entry<'_>>, maps: &[Symbol], own: &BTreeSet<Label>) -> Population {
    let groups = BTreeSet::from_iter(entries.iter().map(|entry| entry.player.group()));
    let groups: Vec<String> = groups.into_iter().map(String::from).collect();
    let by_player = entries.chunk_by(|a, b| (a.map(), a.who()) == (b.map(), b.who()));
    let weights: Vec<f64> =
        by_player.flat_map(|traces| vec![1.0 / traces.len() as f64; traces.len()]).collect();
    let trace = |(entry, weight): (Entry<'_>, f64)| Trace {
        map: maps.binary_search(&entry.map()).unwrap_or(maps.len()),
        group: groups.partition_point(|group| group.as_str() < entry.player.group()),
        seat: entry.seat(),
        weight,
        file: entry.recording.name.clone(),
        player: entry.player.name.clone(),
        values: own.iter().map(|label| entry.own.get(label).copied()).collect(),
        judged: entry.judged,
        steps: entry.steps,
    };
    let mut traces: Vec<Trace> = entries.into_iter().zip(weights).map(trace).collect();
    traces.sort_by_key(|trace| (trace.map, trace.group));
    Population { groups, traces }
}
