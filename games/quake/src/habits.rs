//! What the routines take from a teacher: which weapons they fire and from where, and what items are worth to them.

use std::collections::BTreeMap;

use playalike_scene::recording::Recording;
use playalike_scene::{Entity, Point, Scene, Symbol};
use serde::{Deserialize, Serialize};

use crate::catalog::overheals;
use crate::senses::SELF;
use crate::tally::quantile;
use crate::{Tally, Weapon, record};

/// Of a teacher's frames, those with the fastest turns are taken for teleporters and glitches.
const HONEST_SHARE: f64 = 0.999;
/// With fewer frames of fire, a player's range is the crowd's. The crowd's shares count for as many frames.
const FEWEST_SHOTS: usize = 30;
/// Explosives are held back at a range from which they fired only this share.
const RECKLESS_SHARE: f64 = 0.05;
/// The crowd's worth of an item counts for so many of a player's own pickups.
const PRIOR_PICKUPS: f64 = 3.0;
/// An item that goes this near to a player who picks something up was theirs.
const GRASP: f32 = 80.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Habits {
    /// Degrees a second, over one frame: sideways, and up or down.
    pub fastest_turn: f32,
    pub fastest_look: f32,
    pub weapons: BTreeMap<Weapon, WeaponHabit>,
    /// The least distance at which they set off explosives.
    pub blast_room: f32,
    /// For each variety of item, how long a route it is worth, where the best is worth 1.
    pub items: BTreeMap<String, f32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WeaponHabit {
    /// Of their fire.
    pub share: f32,
    /// The median.
    pub range: Option<f32>,
}

/// What one player has shown, or all of them.
#[derive(Default)]
pub(crate) struct Evidence {
    pub tally: Tally,
    /// Sideways, and up or down.
    turns: [Vec<f32>; 2],
    /// For each variety: how often it was taken next, and how often it would have been if only nearness counted.
    pickups: BTreeMap<Symbol, [f64; 2]>,
}

/// The items with a variety that would do the player good.
fn useful_items(scene: &Scene, player: &Entity) -> Vec<(Symbol, Point)> {
    let [health, variety] = ["health", "variety"].map(Symbol::new);
    let is_hurt = player.attributes.get(health).number().is_some_and(|it| it < 100.0);
    let useful = |item: &Entity| {
        let variety = item.attributes.get(variety).symbol()?;
        (item.kind() != health || is_hurt || overheals(variety.as_str()))
            .then_some((variety, item.pose.position))
    };
    scene.entities().filter_map(useful).collect()
}

impl Evidence {
    pub fn of(recording: &Recording) -> Self {
        let (mut evidence, picked_up) =
            (Self { tally: Tally::of([recording]), ..Self::default() }, Symbol::new("picked_up"));
        // The items as they were when the player last set out, and a frame ago.
        let (mut offered, mut before) = (None, Vec::new());
        record::replay(recording, |frame| {
            let Some(player) = frame.scene.get(SELF) else {
                return (offered, before) = (None, Vec::new());
            };
            let (here, items) = (player.pose.position, useful_items(frame.scene, player));
            evidence.turns[0].push(frame.keys.turn.abs());
            evidence.turns[1].push(frame.keys.look.abs());
            if player.attributes.get(picked_up).is_true() {
                let taken = before.iter().find(|it: &&(Symbol, Point)| {
                    it.1.distance(here) < GRASP && !items.contains(it)
                });
                taken
                    .zip(offered.take())
                    .into_iter()
                    .for_each(|(taken, offered)| evidence.add_choice(taken.0, offered));
            }
            offered.get_or_insert_with(|| {
                Vec::from_iter(items.iter().map(|&(variety, at)| (variety, at.distance(here))))
            });
            before = items;
        });
        evidence
    }

    fn add_choice(&mut self, taken: Symbol, offered: Vec<(Symbol, f32)>) {
        let nearness = |distance: f32| f64::from(distance + GRASP).powi(-2);
        let total: f64 = offered.iter().map(|&(_, distance)| nearness(distance)).sum();
        self.pickups.entry(taken).or_default()[0] += 1.0;
        for (variety, distance) in offered {
            // Such fractions add up exactly, and so to the same in any order.
            self.pickups.entry(variety).or_default()[1] +=
                (nearness(distance) / total * 65536.0).round() / 65536.0;
        }
    }

    pub fn join(&mut self, other: &Self) {
        self.tally.join(&other.tally);
        self.turns.iter_mut().zip(&other.turns).for_each(|(own, more)| own.extend(more));
        for (&variety, [taken, expected]) in &other.pickups {
            let own = self.pickups.entry(variety).or_default();
            *own = [own[0] + taken, own[1] + expected];
        }
    }

    fn ranges(&self, counts: impl Fn(Weapon) -> bool) -> Vec<f32> {
        let words = Vec::from_iter(
            Weapon::ALL.into_iter().filter(|&it| counts(it)).map(|it| Symbol::new(it.facts().word)),
        );
        self.tally
            .shots
            .iter()
            .filter(|shot| words.contains(&shot.weapon))
            .map(|shot| shot.range)
            .collect()
    }

    /// How much more often than by nearness a variety was taken, leaning on `usual`.
    fn preference(&self, variety: Symbol, usual: f64) -> f64 {
        let [taken, expected] = self.pickups.get(&variety).copied().unwrap_or_default();
        (taken + PRIOR_PICKUPS * usual) / (expected + PRIOR_PICKUPS)
    }

    /// Where they have shown little, it is as the crowd does (partial pooling).
    pub fn habits(&self, crowd: &Self) -> Habits {
        let range = |counts: &dyn Fn(Weapon) -> bool, share| {
            let enough = [self, crowd]
                .into_iter()
                .map(|it| it.ranges(counts))
                .find(|it| it.len() >= FEWEST_SHOTS)?;
            Some(quantile(&enough, share)?.round() as f32)
        };
        let weapon = |weapon: Weapon| {
            let [own, all] =
                [self, crowd].map(|it| it.ranges(|other| other == weapon).len() as f32);
            let prior = FEWEST_SHOTS as f32;
            let share = (own + prior * all / crowd.tally.shots.len() as f32)
                / (self.tally.shots.len() as f32 + prior);
            (all > 0.0).then(|| {
                (weapon, WeaponHabit { share, range: range(&|other| other == weapon, 0.5) })
            })
        };
        // Nearness goes by the square of a distance, so a route's worth goes by the root.
        let worth = |&variety: &Symbol| {
            (variety, self.preference(variety, crowd.preference(variety, 1.0)).sqrt())
        };
        let worths = Vec::from_iter(crowd.pickups.keys().map(worth));
        let best = worths.iter().map(|&(_, worth)| worth).fold(0.0, f64::max);
        let fastest = |axis: usize| {
            let of =
                |it: &Self| quantile(&it.turns[axis], HONEST_SHARE).unwrap_or(0.0).floor() as f32;
            of(self).min(of(crowd))
        };
        Habits {
            fastest_turn: fastest(0),
            fastest_look: fastest(1),
            weapons: Weapon::ALL.into_iter().filter_map(weapon).collect(),
            blast_room: range(&Weapon::is_explosive, RECKLESS_SHARE).unwrap_or(0.0),
            items: worths
                .into_iter()
                .map(|(variety, worth)| {
                    (variety.to_string(), (worth / best * 100.0).round() as f32 / 100.0)
                })
                .collect(),
        }
    }
}
