//! How each player's tendencies differ from the crowd's on the same maps.

use std::collections::{BTreeMap, BTreeSet};

use playalike_context::{Behavior, Bias, Encoding, Tendency, TendencyKind};

use super::Observation;
use crate::pooling::{Evidence, FEWEST_AT_A_POST, pooled};
use crate::statistics::{grouped, rounded};

/// A tendency is measured if it happened, and also failed to happen, this often.
const FEWEST_EVENTS: f64 = 30.0;
/// Each is an input of every network.
const MOST_TENDENCIES: usize = 24;

#[derive(Default)]
pub struct Personas {
    pub tendencies: Vec<String>,
    /// In order. There are none unless they differ.
    pub players: Vec<String>,
    /// For each player in turn, a number for each tendency.
    pub traits: Vec<f32>,
    /// For each player, the place of their group among all.
    pub parties: Vec<usize>,
}

/// How often something happened, and how often it could have. For an axis, the sum of its sizes.
type Count = [f64; 2];

/// A tendency or a bias, with its count in each life.
struct Trait {
    name: String,
    is_size: bool,
    counts: Vec<Count>,
}

impl Trait {
    /// How much there is to measure it by. Each second of an axis counts as one.
    fn events(&self, behavior: &Behavior) -> f64 {
        let [times, chances] = self.counts.iter().copied().fold([0.0; 2], sum);
        match self.is_size {
            true => f64::from(times > 0.0) * chances * behavior.interval.0,
            false => times.min(chances - times),
        }
    }
}

fn sum(one: Count, other: Count) -> Count {
    [one[0] + other[0], one[1] + other[1]]
}

impl Personas {
    pub fn of(behavior: &Behavior, lives: &[Observation]) -> Self {
        let of_tendencies = behavior.tendencies().into_iter().map(|tendency| {
            let counts = lives.iter().map(|life| count(behavior, &tendency, life));
            let is_size = tendency.kind == TendencyKind::Size;
            Trait { counts: counts.collect(), name: tendency.name, is_size }
        });
        let of_biases = behavior.biases.iter().map(|bias| {
            let counts = lives.iter().map(|life| count_favored(behavior, bias, life));
            Trait { counts: counts.collect(), name: bias.name.to_string(), is_size: false }
        });
        let counted = of_tendencies.chain(of_biases).map(|it| (it.events(behavior), it));
        let mut measured = Vec::from_iter(counted.filter(|it| it.0 >= FEWEST_EVENTS));
        let mut events = Vec::from_iter(measured.iter().map(|it| it.0));
        events.sort_by(|one, other| other.total_cmp(one));
        measured.retain(|it| events.get(MOST_TENDENCIES).is_none_or(|&fewest| it.0 > fewest));

        let mut players = Vec::from_iter(lives.iter().map(|life| life.origin.player.name.clone()));
        players.sort();
        players.dedup();
        let shifts = Vec::from_iter(measured.iter().map(|(_, it)| shifts(behavior, it, lives)));
        let may_differ_in_aim = players.len() > 1 && !behavior.trackers.is_empty();
        if !may_differ_in_aim && shifts.iter().flatten().all(|&shift| rounded(shift).abs() < 0.01) {
            players.clear();
        }
        let traits =
            (0..players.len()).flat_map(|player| shifts.iter().map(move |it| rounded(it[player])));
        let groups = BTreeMap::from_iter(
            lives.iter().map(|it| &it.origin.player).map(|it| (&it.name, it.group())),
        );
        let names = Vec::from_iter(BTreeSet::from_iter(groups.values()));
        Self {
            parties: players
                .iter()
                .map(|name| names.partition_point(|&it| *it < groups[name]))
                .collect(),
            traits: traits.collect(),
            tendencies: measured.into_iter().map(|it| it.1.name).collect(),
            players,
        }
    }

    pub fn width(&self) -> usize {
        if self.players.is_empty() { 0 } else { self.tendencies.len() }
    }

    /// It is empty for a stranger.
    pub fn persona(&self, life: &Observation) -> &[f32] {
        let player = self.players.binary_search(&life.origin.player.name);
        player.map_or(&[], |player| &self.traits[player * self.width()..][..self.width()])
    }
}

fn count(behavior: &Behavior, tendency: &Tendency, life: &Observation) -> Count {
    let (plan, codes) = (&behavior.networks[tendency.network], &life.codes[tendency.output]);
    let played = (1..codes.len())
        .filter(|&row| life.rows[row].is_some_and(|it| behavior.plays_in(plan, it)));
    let amounts = played.filter_map(|row| {
        let (before, now) = codes[row - 1].zip(codes[row])?;
        match tendency.kind {
            TendencyKind::Size => Some(now.abs().into()),
            _ => tendency.shows(behavior, [before as usize, now as usize]).map(f64::from),
        }
    });
    amounts.map(|amount| [amount, 1.0]).fold([0.0; 2], sum)
}

/// How much the player did what a bias favors, of the most that they could have.
fn count_favored(behavior: &Behavior, bias: &Bias, life: &Observation) -> Count {
    let is_button = behavior.outputs[bias.output].encoding == Encoding::Flag;
    let each = life.codes[bias.output].iter().enumerate().filter_map(|(row, &code)| {
        let amounts = &life.frame(row)[behavior.inputs[bias.input].columns.clone()];
        let column = (code? as usize).checked_sub(bias.first_score + usize::from(is_button));
        let taken = column.and_then(|it| amounts.get(it)).copied().unwrap_or(0.0);
        let [least, most] =
            [f32::min, f32::max].map(|pick| amounts.iter().copied().fold(0.0, pick));
        Some([taken - least, most - least].map(f64::from))
    });
    each.fold([0.0; 2], sum)
}

/// For each player by name: the logarithm of their odds, or of their mean size, over what their maps would give.
fn shifts(
    behavior: &Behavior,
    Trait { is_size, counts, .. }: &Trait,
    lives: &[Observation],
) -> Vec<f64> {
    // A place in a match may come with a job, whose pace is no trait of the player's.
    let seat = |life: &Observation| (life.origin.map, Some(life.origin.player.entity));
    let sharers = grouped(lives.iter().map(|life| (seat(life), &life.origin.player.name)));
    let shared = sharers
        .into_iter()
        .filter(|(_, names)| BTreeSet::from_iter(names).len() >= FEWEST_AT_A_POST);
    let shared = BTreeSet::from_iter(shared.map(|(seat, _)| seat));
    let is_shared = |life| shared.contains(&seat(life));
    let crowds = Vec::from_iter(
        lives.iter().map(|life| (life.origin.map, seat(life).1.filter(|_| is_shared(life)))),
    );
    let by_crowd = grouped(crowds.iter().zip(counts.iter().copied()));
    let by_crowd = BTreeMap::from_iter(
        by_crowd.into_iter().map(|(crowd, all)| (crowd, all.into_iter().fold([0.0; 2], sum))),
    );
    let mut by_player: BTreeMap<&str, [f64; 3]> = BTreeMap::new();
    for ((life, crowd), [times, chances]) in lives.iter().zip(&crowds).zip(counts) {
        let (own, crowd) =
            (by_player.entry(&life.origin.player.name).or_default(), by_crowd[crowd]);
        *own = [own[0] + times, own[1] + chances * crowd[0] / crowd[1].max(1.0), own[2] + chances];
    }
    let evidence = |[times, expected, chances]: [f64; 3]| {
        let log_odds = |times: f64| libm::log((times + 0.5) / (chances - times + 0.5));
        match is_size {
            _ if expected == 0.0 => Evidence::default(),
            true => Evidence {
                shift: libm::log((times / expected).max(0.1)),
                weight: chances * behavior.interval.0,
            },
            false => Evidence {
                shift: log_odds(times) - log_odds(expected),
                weight: (expected + 0.5) * (chances - expected + 0.5) / (chances + 1.0),
            },
        }
    };
    pooled(&Vec::from_iter(by_player.into_values().map(evidence)))
}
