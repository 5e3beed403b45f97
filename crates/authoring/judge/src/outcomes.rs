//! Whether agents fare as people do: each outcome that both sides recorded, on each map.

use std::collections::BTreeSet;

use playalike_scene::Symbol;
use playalike_scene::recording::Recording;
use rayon::prelude::*;
use serde::Serialize;

use crate::contest::{Contest, Setting};
use crate::distance::{max_t, permuted_distances};
use crate::entries::{self, Entry};
use crate::measures::stall_limits::StallLimits;
use crate::measures::{Label, Unit};
use crate::play::InputSchema;
use crate::pool::Pool;
use crate::population::{Population, Sides, Trace};
use crate::resampling::{quantile, sorted, weighted_mean, weighted_quantile};

/// This test's part of the judge's false alarms.
const SIGNIFICANT: f64 = 0.02;
/// Of a game with more, those that come first in the alphabet are judged.
const MOST_OUTCOMES: usize = 32;
/// Lengths of match that differ by no more than this factor are the same.
const SAME_LENGTH: f64 = 1.1;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Outcome {
    pub name: String,
    pub unit: Unit,
    /// The chance of so large a difference in any outcome, on one map or over all, were the agents people.
    pub p: f64,
    /// Those on which both sides have it.
    pub maps: Vec<MapOutcome>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MapOutcome {
    pub map: Symbol,
    #[serde(flatten)]
    pub figures: Sides<Figures>,
    /// The same chance, for the difference on this map alone.
    pub p: f64,
    /// Every trace's value.
    #[serde(skip)]
    pub values: Sides<Vec<f64>>,
}

/// One side's outcome on one map, where every player weighs the same.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Figures {
    pub mean: f64,
    pub deviation: f64,
    pub median: f64,
    pub quartiles: [f64; 2],
    pub traces: usize,
}

impl Outcome {
    pub fn is_giveaway(&self) -> bool {
        self.p <= SIGNIFICANT
    }

    /// The median of a duration, of which a few are very long, and otherwise the mean.
    pub fn center(&self, figures: Figures) -> f64 {
        if self.unit == Unit::Seconds { figures.median } else { figures.mean }
    }

    /// How far the agents lie above the people on a map, in standard deviations between people.
    /// People who all fare alike count as differing a little.
    pub fn gap(&self, here: &MapOutcome) -> f64 {
        const QUARTILES_APART: f64 = 1.35;
        let Sides { people, agents } = here.figures;
        let (lead, deviation) = match self.unit {
            Unit::Share => (agents.mean - people.mean, people.deviation.max(0.3)),
            Unit::Seconds => {
                let [[low, middle, high], other] = [people, agents].map(|it| {
                    [it.quartiles[0], it.median, it.quartiles[1]].map(|it| libm::log(it.max(0.01)))
                });
                // The quartiles steady the median of a few matches.
                let lead = (other[0] - low + 2.0 * (other[1] - middle) + other[2] - high) / 4.0;
                (lead, ((high - low) / QUARTILES_APART).max(0.1))
            }
            _ => (agents.mean - people.mean, people.deviation.max(0.05 * people.mean.abs())),
        };
        lead / if deviation > 0.0 { deviation } else { 1.0 }
    }
}

impl MapOutcome {
    pub fn is_giveaway(&self) -> bool {
        self.p <= SIGNIFICANT
    }
}

impl Figures {
    fn of(traces: &[Trace], outcome: usize) -> Option<Self> {
        let weighed = traces.iter().filter_map(|trace| Some((trace.value(outcome)?, trace.weight)));
        let mut values = Vec::from_iter(weighed);
        values.sort_by(|one, other| one.0.total_cmp(&other.0));
        let mean = weighted_mean(values.iter().copied())?;
        let squares = values.iter().map(|&(value, weight)| ((value - mean).powi(2), weight));
        let at = |share| weighted_quantile(&values, share);
        Some(Self {
            mean,
            deviation: weighted_mean(squares)?.sqrt(),
            median: at(0.5)?,
            quartiles: [at(0.25)?, at(0.75)?],
            traces: values.len(),
        })
    }
}

/// The two sides by their outcomes alone. Unlike the other checks, it takes whole matches of any length.
pub(crate) struct OutcomeContest {
    setting: Setting,
    sides: Sides<Population>,
    maps: Vec<Symbol>,
    /// The outcomes that only one side recorded.
    pub one_sided: Vec<String>,
    /// The maps on which the two sides were given different times to play.
    pub unequal_maps: Vec<Symbol>,
}

impl OutcomeContest {
    pub fn of(recordings: &Sides<Vec<&Recording>>, schema: InputSchema, seed: u64) -> Self {
        let mut sides = Sides {
            people: entries::read_outcomes(&recordings.people, true),
            agents: entries::read_outcomes(&recordings.agents, false),
        };
        let Sides { people, agents } = sides.as_ref().map(|entries| {
            BTreeSet::from_iter(entries.iter().flat_map(|entry| entry.own.keys().cloned()))
        });
        let labels: BTreeSet<Label> =
            people.intersection(&agents).take(MOST_OUTCOMES).cloned().collect();
        let one_sided = people.symmetric_difference(&agents).map(|it| it.name.clone()).collect();

        // Where a match can be won or has a duration, its length is a result of play.
        let ends_by_play = labels.iter().any(|label| label.unit != Unit::Number);
        let played = sides.as_ref().map(|it| BTreeSet::from_iter(it.iter().map(Entry::map)));
        let (unequal_maps, maps): (Vec<_>, Vec<_>) = (played.people.intersection(&played.agents))
            .partition(|&&map| !ends_by_play && have_unequal_time(&sides, map));
        for entries in [&mut sides.people, &mut sides.agents] {
            entries.retain(|entry| maps.binary_search(&entry.map()).is_ok());
        }
        let setting = Setting {
            labels: labels.iter().cloned().collect(),
            map_weights: maps.iter().map(|&map| entries::map_weight(&sides, map)).collect(),
            stall_limits: StallLimits::default(),
            schema,
            seed,
        };
        let sides = sides.map(|entries| entries::population(entries, &maps, &labels));
        Self { setting, sides, maps, one_sided, unequal_maps }
    }

    pub fn compare(&self) -> Vec<Outcome> {
        let contest = Contest { setting: &self.setting, sides: self.sides.as_ref() };
        let pool = Pool::of(contest);
        // A difference may be large on one map, or small on all, so there is a test for each.
        let spans = contest.maps().map(|map| map..map + 1).chain([contest.maps()]);
        let spans = Vec::from_iter(spans);
        let of_outcome = |outcome| {
            let test = |maps| permuted_distances(contest, &pool, outcome, maps);
            Vec::from_iter(spans.iter().cloned().map(test))
        };
        let outcomes = (0..self.setting.labels.len()).into_par_iter();
        let chances = max_t(outcomes.flat_map_iter(of_outcome).collect());
        let by_outcome = chances.chunks(spans.len()).enumerate();
        let mut outcomes = Vec::from_iter(by_outcome.filter_map(|(at, p)| self.describe(at, p)));
        // Wins first, and the duration last.
        outcomes.sort_by_key(|it| (it.unit != Unit::Share, it.unit == Unit::Seconds));
        outcomes
    }

    /// The figures alone. Every p is 1.
    pub fn untested(&self) -> Vec<Outcome> {
        let chances = vec![None; self.maps.len()];
        (0..self.setting.labels.len()).filter_map(|it| self.describe(it, &chances)).collect()
    }

    /// `chances` has a p for each map, and then one for all.
    fn describe(&self, outcome: usize, chances: &[Option<f64>]) -> Option<Outcome> {
        let on_map = |(index, (&map, p)): (usize, (&Symbol, &Option<f64>))| {
            let traces = self.sides.as_ref().map(|side| side.on(index));
            Some(MapOutcome {
                map,
                figures: traces.map(|traces| Figures::of(traces, outcome)).transpose()?,
                p: p.unwrap_or(1.0),
                values: traces.map(|all| all.iter().filter_map(|it| it.value(outcome)).collect()),
            })
        };
        let maps = Vec::from_iter(self.maps.iter().zip(chances).enumerate().filter_map(on_map));
        let Label { name, unit } = self.setting.labels[outcome].clone();
        let p = chances.iter().flatten().copied().fold(1.0, f64::min);
        (!maps.is_empty()).then_some(Outcome { name, unit, p, maps })
    }
}

/// Whether each side's matches have one length, and it is not the other's.
fn have_unequal_time(sides: &Sides<Vec<Entry<'_>>>, map: Symbol) -> bool {
    let fixed_length = |entries: &Vec<Entry<'_>>| {
        let here = entries.iter().filter(|entry| entry.map() == map);
        let lengths = sorted(here.map(|entry| entry.match_length().0).collect());
        let (short, long) = (quantile(&lengths, 0.25)?, quantile(&lengths, 0.75)?);
        (long <= short * SAME_LENGTH).then_some(long)
    };
    let lengths = sides.as_ref().map(fixed_length).transpose();
    lengths.is_some_and(|it| it.people.max(it.agents) > it.people.min(it.agents) * SAME_LENGTH)
}
