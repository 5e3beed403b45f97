//! Whether agents differ from one another as much as people do.

use serde::Serialize;

use crate::contest::Contest;
use crate::distance::are_tied;
use crate::pool::{Member, Pool, Split};
use crate::population::{Population, Sides};
use crate::resampling::{Estimate, Purpose, mean, median, p_value, ratio, weighted_mean};

/// This test's part of the judge's false alarms.
const SIGNIFICANT: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spread {
    /// How far agents lie from the middle agent, over how far people lie from the middle person.
    pub ratio: Estimate,
    /// The chance of a ratio so far from 1, were the agents people.
    pub p: f64,
}

impl Spread {
    pub fn is_giveaway(&self) -> bool {
        self.p <= SIGNIFICANT
    }
}

/// For each side, its traces in sets that had the same task. Seats can have different jobs, which
/// is no difference between players, so a map is taken a seat at a time if each has enough groups.
fn peers(contest: Contest<'_>) -> Sides<Vec<Peers>> {
    let sets = |map: usize, by_seat: bool| {
        contest.sides.map(|side| {
            let seat = |&trace: &usize| if by_seat { side.traces[trace].seat } else { 0 };
            let mut traces = Vec::from_iter(side.range_on(map));
            traces.sort_by_key(seat);
            let set = |traces: &[usize]| {
                let groups = traces.chunk_by(|&a, &b| side.traces[a].group == side.traces[b].group);
                Peers { groups: groups.count(), traces: traces.into() }
            };
            Vec::from_iter(traces.chunk_by(|a, b| seat(a) == seat(b)).map(set))
        })
    };
    let mut peers = Sides::<Vec<Peers>>::default();
    for map in contest.maps() {
        let is_enough = |sets: &Sides<Vec<Peers>>| {
            sets.people.iter().chain(&sets.agents).all(|set| set.groups > 1)
        };
        let found = [sets(map, true), sets(map, false)].into_iter().find(is_enough);
        let Sides { people, agents } = found.unwrap_or_default();
        peers.people.extend(people);
        peers.agents.extend(agents);
    }
    peers
}

struct Peers {
    /// Places among a side's traces.
    traces: Vec<usize>,
    groups: usize,
}

/// How far each trace lies from the median of its peers.
fn departures(side: &Population, peers: &[Peers], statistic: usize) -> Vec<Option<f64>> {
    let mut departures = vec![None; side.traces.len()];
    for Peers { traces, groups } in peers {
        let value = |&trace: &usize| side.traces[trace].value(statistic);
        let Some(middle) = median(traces.iter().filter_map(value)) else { continue };
        // A small sample lies nearer to its own middle than to the true one.
        let correction = (*groups as f64 / (groups - 1) as f64).sqrt();
        for trace in traces {
            departures[*trace] = value(trace).map(|value| (value - middle).abs() * correction);
        }
    }
    departures
}

/// Each trace's mean departure over the statistics, each of which has an equal say.
fn eccentricities(contest: Contest<'_>) -> [Vec<Option<f64>>; 2] {
    let Contest { setting, sides } = contest;
    let peers = peers(contest);
    let scaled = |statistic| {
        let departures =
            sides.zip(peers.as_ref()).map(|(side, peers)| departures(side, peers, statistic));
        let usual = sides.zip(departures.as_ref()).map(|(side, departures)| {
            side.mean(&setting.map_weights, &vec![1.0; side.groups.len()], |at| departures[at])
        });
        let Sides { people, agents } = usual.transpose()?;
        (!are_tied(people + agents, 0.0)).then(|| (departures.both(), people + agents))
    };
    let statistics = Vec::from_iter((0..setting.labels.len()).filter_map(scaled));
    [0, 1].map(|side| {
        let of_trace = |trace: usize| {
            mean(statistics.iter().filter_map(|(all, scale)| Some(all[side][trace]? / scale)))
        };
        (0..sides.both()[side].traces.len()).map(of_trace).collect()
    })
}

pub(crate) fn compare(contest: Contest<'_>, pool: &Pool<'_>) -> Option<Spread> {
    let Contest { setting, sides } = contest;
    let eccentricities = eccentricities(contest);
    let random = setting.random(Purpose::Bootstrap);
    let ratio = Estimate::by_bootstrap(contest.group_counts(), random, |times| {
        let [people, agents] = [0, 1].map(|side| {
            sides.both()[side]
                .mean(&setting.map_weights, &times[side], |at| eccentricities[side][at])
        });
        ratio(agents?, people?)
    })?;
    let lead_on_map = |members: &[Member<'_>], split: &Split| {
        let [one, other] = [1.0, -1.0].map(|sign: f64| {
            weighted_mean(members.iter().zip(split).filter_map(|(member, weight)| {
                Some((eccentricities[member.side][member.index]?, (sign * weight).max(0.0)))
            }))
        });
        Some(one? - other?)
    };
    let lead = |splits: &Vec<Split>| {
        let maps = pool.members.iter().zip(splits).zip(&setting.map_weights);
        let leads =
            maps.filter_map(|((members, split), &w)| Some((lead_on_map(members, split)?, w)));
        weighted_mean(leads).unwrap_or(0.0).abs()
    };
    let leads = Vec::from_iter(pool.labelings.iter().map(lead));
    Some(Spread { ratio, p: p_value(leads[0], &leads) })
}
