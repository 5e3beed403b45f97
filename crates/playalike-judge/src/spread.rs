//! Whether agents differ from one another as much as people do.

use serde::Serialize;

use crate::comparison::Contest;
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

/// How far each trace lies from its side's median on its map, if that map has two groups of each.
fn departures(side: &Population, statistic: usize, contest: Contest<'_>) -> Vec<Option<f64>> {
    let on_map = |map| {
        let values = side.on(map).iter().map(move |trace| trace.value(statistic));
        let is_varied = contest.sides.both().iter().all(|side| side.groups_on(map).len() > 1);
        let middle = median(values.clone().flatten()).filter(|_| is_varied);
        // A small sample lies nearer to its own middle than to the true one.
        let groups = side.groups_on(map).len() as f64;
        let correction = (groups / (groups - 1.0)).sqrt();
        values.map(move |value| Some((value? - middle?).abs() * correction))
    };
    contest.maps().flat_map(on_map).collect()
}

/// Each trace's mean departure over the statistics, each of which has an equal say.
fn eccentricities(contest: Contest<'_>) -> [Vec<Option<f64>>; 2] {
    let Contest { setting, sides } = contest;
    let scaled = |statistic| {
        let departures = sides.map(|side| departures(side, statistic, contest));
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
