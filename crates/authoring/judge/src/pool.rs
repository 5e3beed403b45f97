//! Both sides' groups thrown together, and dealt out again at random, for permutation tests.

use std::collections::{BTreeMap, BTreeSet};

use playalike_scene::Random;
use rayon::prelude::*;

use crate::contest::Contest;
use crate::population::Trace;
use crate::resampling::{Purpose, RandomOrder, median};

const PERMUTATIONS: u64 = 999;
/// A side's groups on one map. More add little, and are sampled.
pub const MOST_GROUPS: usize = 50;
/// A side may outnumber the other only up to this many groups. Between unequal sides, a test
/// mistakes the smaller one's being more alike from map to map for a difference in its play.
const MOST_UNMATCHED_GROUPS: usize = 12;

#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub trace: &'a Trace,
    /// 0 for the people and 1 for the agents, and its place among that side's traces.
    pub side: usize,
    pub index: usize,
    /// The agents' groups are numbered after the people's.
    pub group: usize,
}

impl<'a> Member<'a> {
    pub fn all_on(map: usize, contest: Contest<'a>) -> Vec<Self> {
        let offsets = [0, contest.sides.people.groups.len()];
        let of_side = |side: usize| {
            let population = contest.sides.both()[side];
            population.range_on(map).map(move |index| {
                let trace = &population.traces[index];
                Self { trace, side, index, group: offsets[side] + trace.group }
            })
        };
        of_side(0).chain(of_side(1)).collect()
    }

    /// The groups of these members, by side.
    pub fn groups(members: &[Self]) -> [Vec<usize>; 2] {
        [0, 1].map(|side| {
            let of_side = members.iter().filter(|member| member.side == side);
            let mut groups = Vec::from_iter(of_side.map(|member| member.group));
            groups.dedup();
            groups
        })
    }
}

/// A weight for each member of a map: above zero in one sample, and below it in the other.
pub type Split = Vec<f64>;

pub fn split(members: &[Member<'_>], one: &[usize], other: &[usize]) -> Split {
    let is_in = |groups: &[usize], member: &Member<'_>| f64::from(groups.contains(&member.group));
    let signed = |member| (is_in(one, member) - is_in(other, member)) * member.trace.weight;
    members.iter().map(signed).collect()
}

pub struct Pool<'a> {
    /// By map.
    pub members: Vec<Vec<Member<'a>>>,
    /// Each has a split for every map, with the true sizes. The first is the true one.
    pub labelings: Vec<Vec<Split>>,
}

impl<'a> Pool<'a> {
    pub fn of(contest: Contest<'a>) -> Self {
        let group_count = contest.group_counts().iter().sum();
        let shuffled = RandomOrder::draw(group_count, &mut contest.setting.random(Purpose::Pool));
        let sample = |map| {
            let mut members = Member::all_on(map, contest);
            let groups = Member::groups(&members);
            let most = groups[0].len().min(groups[1].len());
            let kept = groups.map(|groups| {
                shuffled.first(&groups, most.clamp(MOST_UNMATCHED_GROUPS, MOST_GROUPS))
            });
            members.retain(|member| kept[member.side].contains(&member.group));
            members
        };
        let mut members: Vec<_> = contest.maps().map(sample).collect();
        match_spans(&mut members);
        let groups: Vec<_> = members.iter().map(|members| Member::groups(members)).collect();
        let labeling = |random: Option<Random>| {
            let shuffled = random.map(|mut random| RandomOrder::draw(group_count, &mut random));
            let deal = |(members, groups): (&Vec<Member<'_>>, &[Vec<usize>; 2])| {
                let all = groups.concat();
                let order = shuffled
                    .as_ref()
                    .map_or(all.clone(), |shuffled| shuffled.first(&all, all.len()));
                let (one, other) = order.split_at(groups[0].len());
                split(members, one, other)
            };
            members.iter().zip(&groups).map(deal).collect()
        };
        let random = contest.setting.random(Purpose::Permutations);
        let rounds = (0..=PERMUTATIONS).into_par_iter();
        let labelings =
            rounds.map(|round| labeling((round > 0).then(|| random.fork(round)))).collect();
        Self { members, labelings }
    }
}

/// Where one side's groups each play many maps and the other's few, ties some of the latter
/// together. Otherwise the true labeling would be the only one that agrees from map to map.
fn match_spans(members: &mut [Vec<Member<'_>>]) {
    let mut maps_of = [(); 2].map(|()| BTreeMap::<usize, BTreeSet<usize>>::new());
    for member in members.iter().flatten() {
        maps_of[member.side].entry(member.group).or_default().insert(member.trace.map);
    }
    let spans = maps_of.each_ref().map(|groups| {
        median(groups.values().map(|maps| maps.len() as f64)).unwrap_or(0.0) as usize
    });
    let (narrow, wide) = if spans[0] < spans[1] { (0, 1) } else { (1, 0) };
    if spans[wide] < 2 * spans[narrow] {
        return;
    }
    let mut bundles: Vec<(usize, BTreeSet<usize>)> = Vec::new();
    let mut leaders = BTreeMap::new();
    for (&group, maps) in &maps_of[narrow] {
        match bundles
            .iter_mut()
            .find(|(_, taken)| taken.is_disjoint(maps) && taken.len() + maps.len() <= spans[wide])
        {
            Some((leader, taken)) => {
                taken.extend(maps);
                leaders.insert(group, *leader);
            }
            None => bundles.push((group, maps.clone())),
        }
    }
    for member in members.iter_mut().flatten() {
        member.group = leaders.get(&member.group).copied().unwrap_or(member.group);
    }
}
