//! The players of one side.

use std::ops::Range;

use serde::Serialize;

use crate::play::TimeStep;
use crate::resampling::weighted_mean;

/// One of something for each side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Sides<T> {
    pub people: T,
    pub agents: T,
}

impl<T> Sides<T> {
    pub fn as_ref(&self) -> Sides<&T> {
        Sides { people: &self.people, agents: &self.agents }
    }

    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Sides<U> {
        Sides { people: change(self.people), agents: change(self.agents) }
    }

    pub fn zip<U>(self, other: Sides<U>) -> Sides<(T, U)> {
        Sides { people: (self.people, other.people), agents: (self.agents, other.agents) }
    }

    /// The people's first.
    pub fn both(self) -> [T; 2] {
        [self.people, self.agents]
    }
}

impl<T> Sides<Option<T>> {
    pub(crate) fn transpose(self) -> Option<Sides<T>> {
        Some(Sides { people: self.people?, agents: self.agents? })
    }
}

/// One player in one match.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trace {
    /// Places among the comparison's maps, and among the side's groups.
    pub map: usize,
    pub group: usize,
    /// Its place among its recording's players.
    pub seat: usize,
    /// A player's traces on one map weigh one together.
    pub weight: f64,
    pub file: String,
    pub player: String,
    pub steps: Vec<TimeStep>,
    /// How many of the time steps lie within the length of match that both sides played.
    pub judged: usize,
    /// For each of the comparison's statistics, unless there was no chance to measure it.
    pub values: Vec<Option<f64>>,
}

impl Trace {
    pub fn judged_steps(&self) -> &[TimeStep] {
        &self.steps[..self.judged]
    }

    pub fn value(&self, statistic: usize) -> Option<f64> {
        self.values.get(statistic).copied().flatten()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Population {
    /// Their names.
    pub groups: Vec<String>,
    /// By map, and then by group.
    pub traces: Vec<Trace>,
}

impl Population {
    pub fn range_on(&self, map: usize) -> Range<usize> {
        let first_of = |map| self.traces.partition_point(|trace| trace.map < map);
        first_of(map)..first_of(map + 1)
    }

    pub fn on(&self, map: usize) -> &[Trace] {
        &self.traces[self.range_on(map)]
    }

    pub fn groups_on(&self, map: usize) -> Vec<usize> {
        let mut groups: Vec<usize> = self.on(map).iter().map(|trace| trace.group).collect();
        groups.dedup();
        groups
    }

    /// The mean over players within each map, and then over the maps by their weights. `times` is
    /// how often each group counts, and `value` is asked about each trace by its place.
    pub fn mean(
        &self,
        map_weights: &[f64],
        times: &[f64],
        value: impl Fn(usize) -> Option<f64>,
    ) -> Option<f64> {
        let weighed = |index: usize| {
            let trace = &self.traces[index];
            Some((value(index)?, trace.weight * times[trace.group]))
        };
        weighted_mean(map_weights.iter().enumerate().filter_map(|(map, &weight)| {
            Some((weighted_mean(self.range_on(map).filter_map(weighed))?, weight))
        }))
    }
}
