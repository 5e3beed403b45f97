//! How far apart the sides are in each statistic, and whether chance would do as much.

use std::ops::Range;

use rayon::prelude::*;
use serde::Serialize;

use crate::contest::Contest;
use crate::measures::{Label, Unit};
use crate::pool::{MOST_GROUPS, Member, Pool, Split, split};
use crate::population::Sides;
use crate::resampling::{Purpose, RandomOrder, deviation, mean, p_value, ratio, weighted_mean};

const FLOOR_DRAWS: u64 = 100;
/// This test's part of the judge's false alarms.
pub(crate) const SIGNIFICANT: f64 = 0.04;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Statistic {
    pub name: String,
    pub unit: Unit,
    /// The means over players.
    pub people: f64,
    pub agents: f64,
    /// The Wasserstein distance from people to agents, over that from people to other people.
    /// None if the people do not differ in it.
    pub distance: Option<f64>,
    /// The chance of so large a difference in any of the statistics, were the agents people.
    pub p: f64,
    /// Every trace's value, by map.
    #[serde(skip)]
    pub values: Vec<Sides<Vec<f64>>>,
    /// As `distance`, but people count as differing by at least the unit's least difference. Where
    /// they hardly differ, a trifle would otherwise outrank everything.
    #[serde(skip)]
    size: f64,
}

impl Statistic {
    pub fn is_giveaway(&self) -> bool {
        self.p <= SIGNIFICANT
    }

    /// For ranking: giveaways first, then those whose means differ by enough to see, then by size.
    fn rank(&self) -> (bool, bool, f64) {
        let is_visible = (self.agents - self.people).abs() >= self.unit.least_difference();
        (self.is_giveaway(), is_visible, self.size)
    }
}

/// One statistic on one map: the values in rising order, each with its member's place.
struct Column(Vec<(f64, usize)>);

impl Column {
    fn of(members: &[Member<'_>], statistic: usize) -> Self {
        let value = |(at, member): (usize, &Member<'_>)| Some((member.trace.value(statistic)?, at));
        let mut values = Vec::from_iter(members.iter().enumerate().filter_map(value));
        values.sort_by(|one, other| one.0.total_cmp(&other.0));
        Self(values)
    }

    /// With ranks from 0 to 1, so that one odd player cannot hide what all the others show.
    fn ranked(self) -> Self {
        let (mut ranked, count) = (Vec::new(), self.0.len() as f64);
        for ties in self.0.chunk_by(|one, next| are_tied(one.0, next.0)) {
            let rank = (ranked.len() as f64 + ties.len() as f64 / 2.0) / count;
            ranked.extend(ties.iter().map(|&(_, member)| (rank, member)));
        }
        Self(ranked)
    }

    /// The area between the two samples' distribution functions.
    fn wasserstein(&self, split: &Split) -> Option<f64> {
        let weights = self.0.iter().map(|&(_, member)| split[member]);
        let (one, other) =
            weights.fold((0.0, 0.0), |(one, other), w| (one + w.max(0.0), other - w.min(0.0)));
        let (one, other) = (ratio(1.0, one)?, ratio(1.0, other)?);
        let (mut lead, mut area) = (0.0, 0.0);
        for pair in self.0.windows(2) {
            let weight = split[pair[0].1];
            lead += weight.max(0.0) * one + weight.min(0.0) * other;
            area += f64::abs(lead) * (pair[1].0 - pair[0].0);
        }
        Some(area)
    }
}

/// Forgives the rounding in a mean.
pub(crate) fn are_tied(one: f64, other: f64) -> bool {
    (one - other).abs() <= 1e-9 * one.abs().max(1.0)
}

fn over_maps(columns: &[Column], splits: &[Split], weights: &[f64]) -> Option<f64> {
    let maps = columns.iter().zip(splits).zip(weights);
    weighted_mean(maps.filter_map(|((column, split), &w)| Some((column.wasserstein(split)?, w))))
}

pub(crate) fn ranked_distance(
    members: &[Member<'_>],
    statistic: usize,
    split: &Split,
) -> Option<f64> {
    Column::of(members, statistic).ranked().wasserstein(split)
}

/// How far the mean rank of the split's second sample lies above that of its first.
pub(crate) fn rank_lead(members: &[Member<'_>], statistic: usize, split: &Split) -> Option<f64> {
    let Column(ranks) = Column::of(members, statistic).ranked();
    let mean_rank = |sign: f64| {
        weighted_mean(ranks.iter().map(|&(rank, member)| (rank, (sign * split[member]).max(0.0))))
    };
    Some(mean_rank(-1.0)? - mean_rank(1.0)?)
}

/// The ranked distance in one statistic under each of the pool's labelings, over the maps in this
/// range. None if a side lacks it.
pub(crate) fn permuted_distances(
    contest: Contest<'_>,
    pool: &Pool<'_>,
    statistic: usize,
    maps: Range<usize>,
) -> Option<Vec<f64>> {
    let ranked = |members: &Vec<Member<'_>>| Column::of(members, statistic).ranked();
    let columns = Vec::from_iter(pool.members[maps.clone()].iter().map(ranked));
    let weights = &contest.setting.map_weights[maps.clone()];
    let distance = |splits: &Vec<Split>| over_maps(&columns, &splits[maps.clone()], weights);
    distance(&pool.labelings[0])?;
    Some(pool.labelings.iter().map(|splits| distance(splits).unwrap_or(0.0)).collect())
}

/// The p of each of several tests by the max-T method, unless no labeling shows a difference in it.
pub(crate) fn max_t(distances: Vec<Option<Vec<f64>>>) -> Vec<Option<f64>> {
    let standardized = |all: Option<Vec<f64>>| {
        let all = all.filter(|all| all.iter().any(|&distance| distance > 0.0))?;
        let (center, scale) = (mean(all.iter().copied())?, deviation(all.iter().copied())?);
        Some(Vec::from_iter(all.iter().map(|distance| (distance - center) / scale.max(1e-6))))
    };
    let scores = Vec::from_iter(distances.into_iter().map(standardized));
    let largest = |round| scores.iter().flatten().map(|all| all[round]).fold(f64::MIN, f64::max);
    let rounds = scores.iter().flatten().next().map_or(0, Vec::len);
    let maxima = Vec::from_iter((0..rounds).map(largest));
    scores.iter().map(|scores| Some(p_value(scores.as_ref()?[0], &maxima))).collect()
}

/// Each statistic's p, unless it is the same for everyone or a side lacks it.
pub(crate) fn family_wise(contest: Contest<'_>, pool: &Pool<'_>) -> Vec<Option<f64>> {
    let statistics = (0..contest.setting.labels.len()).into_par_iter();
    max_t(statistics.map(|it| permuted_distances(contest, pool, it, contest.maps())).collect())
}

/// Draws some of the people, and sets them against as many agents, and as many other people.
fn floor_draws(members: &[Vec<Member<'_>>], contest: Contest<'_>) -> Vec<Sides<Vec<Split>>> {
    let draw = |round| {
        let mut random = contest.setting.random(Purpose::Floor).fork(round);
        let shuffled = RandomOrder::draw(contest.group_counts().iter().sum(), &mut random);
        let mut against = Sides::<Vec<Split>>::default();
        for members in members {
            let [people, agents] = Member::groups(members);
            let size = (people.len() / 2).min(agents.len()).min(MOST_GROUPS);
            let people = shuffled.first(&people, 2 * size);
            let (some, others) = people.split_at(size);
            against.people.push(split(members, some, others));
            against.agents.push(split(members, some, &shuffled.first(&agents, size)));
        }
        against
    };
    (0..FLOOR_DRAWS).into_par_iter().map(draw).collect()
}

pub(crate) fn statistics(contest: Contest<'_>, pool: &Pool<'_>) -> Vec<Statistic> {
    let Contest { setting, sides } = contest;
    let members = Vec::from_iter(contest.maps().map(|map| Member::all_on(map, contest)));
    let draws = floor_draws(&members, contest);
    let describe = |(index, p): (usize, Option<f64>)| {
        let (Label { name, unit }, p) = (setting.labels[index].clone(), p?);
        let columns = Vec::from_iter(members.iter().map(|members| Column::of(members, index)));
        let distances = draws.iter().filter_map(|against| {
            against
                .as_ref()
                .map(|splits| over_maps(&columns, splits, &setting.map_weights))
                .transpose()
        });
        let (apart, floor, count) = distances.fold((0.0, 0.0, 0.0), |(apart, floor, count), to| {
            (apart + to.agents, floor + to.people, count + 1.0)
        });
        let means = sides.map(|side| {
            let once = vec![1.0; side.groups.len()];
            side.mean(&setting.map_weights, &once, |trace| side.traces[trace].value(index))
        });
        let values_on = |map| {
            sides.map(|side| side.on(map).iter().filter_map(|trace| trace.value(index)).collect())
        };
        let (people, agents, least) = (means.people?, means.agents?, unit.least_difference());
        Some(Statistic {
            name,
            unit,
            people,
            agents,
            size: ratio(apart, f64::max(floor, count * least))
                .unwrap_or((agents - people).abs() / least),
            distance: (!are_tied(floor, 0.0)).then(|| apart / floor),
            p,
            values: contest.maps().map(values_on).collect(),
        })
    };
    let mut statistics: Vec<Statistic> =
        family_wise(contest, pool).into_par_iter().enumerate().filter_map(describe).collect();

    statistics.sort_by(|one, other| {
        other.rank().partial_cmp(&one.rank()).unwrap_or(std::cmp::Ordering::Equal)
    });
    statistics
}
