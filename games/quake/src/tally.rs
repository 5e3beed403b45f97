//! The statistics of one player's style, measured alike on people, scripts and learned bots.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use playalike_scene::recording::Recording;
use playalike_scene::{Entity, Scene, Symbol, Value};
use serde::{Deserialize, Serialize};

use crate::protocol::FRAME_SECONDS;
use crate::senses::SELF;
use crate::{Aim, Keys, record};

/// One who lingers this many seconds with no enemy in sight has been stuck for all of them.
const STUCK_AFTER: f32 = 2.0;
/// The view is on target if it passes within so many units of the enemy's middle.
const TARGET_RADIUS: f32 = 32.0;
const LOW_HEALTH: f32 = 50.0;
/// Units a second away from the target.
const RETREATING_SPEED: f32 = 100.0;

#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub kills: usize,
    pub deaths: usize,
    seconds: f64,
    pickups: usize,
    distance: f64,
    stuck: f64,
    /// Of the lingering that is under way.
    spell: f32,
    /// One for each frame in which the target is in sight and the trigger is held.
    pub(crate) shots: Vec<Shot>,
    /// The aim's error each time that a target came into sight.
    first_sights: Vec<f32>,
    /// The sum over its frames, and their number.
    armor: [usize; 2],
    /// Each is the frames in which it did, and in which it could.
    strafing: [usize; 2],
    retreating: [usize; 2],
    contexts: BTreeMap<Symbol, f64>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shot {
    pub weapon: Symbol,
    pub range: f32,
    aim_error: f32,
}

/// A figure that had no moment to be measured in is None.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Statistics {
    pub seconds_alive: f64,
    pub kills: usize,
    pub deaths: usize,
    pub pickups: usize,
    /// Units a second, over the ground.
    pub speed: Option<f64>,
    pub stuck_share: Option<f64>,
    /// The median while firing at a target in sight, as is the aim's error, in degrees.
    pub fighting_range: Option<f64>,
    pub aim_error: Option<f64>,
    /// The share of that time with the view on the target.
    #[serde(default)]
    pub on_target: Option<f64>,
    /// The median error as a target comes into sight.
    #[serde(default)]
    pub first_sight_error: Option<f64>,
    /// The mean.
    #[serde(default)]
    pub armor: Option<f64>,
    /// Each one's share of the time spent firing.
    pub weapons: BTreeMap<String, f64>,
    /// Of the time with the target in sight: the share with a side key held.
    pub strafing: Option<f64>,
    /// Of that time at low health: the share spent moving away.
    pub retreating: Option<f64>,
    /// For a learned bot, each context's share of its time.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub contexts: BTreeMap<String, f64>,
}

static NAMES: LazyLock<[Symbol; 13]> = LazyLock::new(|| {
    [
        "target",
        "seen",
        "picked_up",
        "lingered",
        "speed_ahead",
        "speed_left",
        "health",
        "approached",
        "pitch",
        "rise",
        "weapon",
        "seen_for",
        "armor",
    ]
    .map(Symbol::new)
});

pub(crate) fn quantile(values: &[f32], share: f64) -> Option<f64> {
    let mut values = values.to_vec();
    let index = (values.len().checked_sub(1)? as f64 * share).round() as usize;
    Some((*values.select_nth_unstable_by(index, f32::total_cmp).1).into())
}

impl Tally {
    pub fn of<'a>(recordings: impl IntoIterator<Item = &'a Recording>) -> Self {
        let mut tally = Self::default();
        recordings.into_iter().for_each(|recording| tally.add_recording(recording));
        tally
    }

    fn add_recording(&mut self, recording: &Recording) {
        self.spell = 0.0;
        record::replay(recording, |frame| {
            self.add(frame.scene, &frame.keys, FRAME_SECONDS, None);
            self.score(frame.kills, frame.deaths);
        });
    }

    pub(crate) fn score(&mut self, kills: usize, deaths: usize) {
        (self.kills, self.deaths) = (self.kills + kills, self.deaths + deaths);
    }

    pub(crate) fn add(
        &mut self,
        scene: &Scene,
        keys: &Keys,
        elapsed: f32,
        context: Option<Symbol>,
    ) {
        let [
            target,
            seen,
            picked_up,
            lingered,
            ahead,
            left,
            health,
            approached,
            pitch,
            rise,
            weapon,
            seen_for,
            armor,
        ] = *NAMES;
        let Some(player) = scene.get(SELF) else { return self.spell = 0.0 };
        let number =
            |entity: &Entity, name| entity.attributes.get(name).number().unwrap_or(0.0) as f32;
        let enemy = player.attributes.get(target).entity().and_then(|id| scene.get(id));
        let target = enemy.filter(|enemy| enemy.attributes.get(seen).is_true());
        self.seconds += f64::from(elapsed);
        context
            .into_iter()
            .for_each(|context| *self.contexts.entry(context).or_default() += f64::from(elapsed));
        self.pickups += usize::from(player.attributes.get(picked_up).is_true());
        self.armor = [self.armor[0] + number(player, armor) as usize, self.armor[1] + 1];
        let stride = f64::from(number(player, ahead).hypot(number(player, left)) * elapsed);
        // Such fractions add up exactly, and so to the same in any order.
        self.distance += (stride * 1024.0).round() / 1024.0;
        let before = self.spell;
        // The scene gives lingering in half seconds, and so its first half second is added here.
        let is_lingering = target.is_none() && number(player, lingered) > 0.0;
        self.spell = if is_lingering { before.max(0.4) + elapsed } else { 0.0 };
        if self.spell >= STUCK_AFTER {
            self.stuck += f64::from(if before < STUCK_AFTER { self.spell } else { elapsed });
        }
        let Some(target) = target else { return };
        let count = |[did, could]: &mut [usize; 2], does: bool| {
            (*did, *could) = (*did + usize::from(does), *could + 1)
        };
        count(&mut self.strafing, keys.side != 0);
        if number(player, health) < LOW_HEALTH {
            count(&mut self.retreating, number(target, approached) < -RETREATING_SPEED);
        }
        let (from, to) = (player.pose.position, target.pose.position);
        let line = Aim { yaw: from.direction(to).0, pitch: number(target, rise) };
        let aim_error =
            Aim { yaw: player.pose.facing.0, pitch: number(player, pitch) }.to(line).size();
        self.first_sights.extend((number(target, seen_for) == 0.0).then_some(aim_error));
        if let (true, Value::Symbol(weapon)) = (keys.fire, player.attributes.get(weapon)) {
            self.shots.push(Shot { weapon, range: from.distance(to), aim_error });
        }
    }

    pub fn join(&mut self, other: &Self) {
        self.score(other.kills, other.deaths);
        self.seconds += other.seconds;
        self.pickups += other.pickups;
        self.distance += other.distance;
        self.stuck += other.stuck;
        self.shots.extend(&other.shots);
        self.first_sights.extend(&other.first_sights);
        self.armor = [0, 1].map(|index| self.armor[index] + other.armor[index]);
        for (&context, seconds) in &other.contexts {
            *self.contexts.entry(context).or_default() += seconds;
        }
        self.strafing = [0, 1].map(|index| self.strafing[index] + other.strafing[index]);
        self.retreating = [0, 1].map(|index| self.retreating[index] + other.retreating[index]);
    }

    pub fn statistics(&self) -> Statistics {
        let ratio = |part: f64, whole: f64| (whole > 0.0).then(|| part / whole);
        let share = |[did, could]: [usize; 2]| ratio(did as f64, could as f64);
        let median =
            |read: fn(&Shot) -> f32| quantile(&Vec::from_iter(self.shots.iter().map(read)), 0.5);
        let of_shots = |holds: &dyn Fn(&Shot) -> bool| {
            share([self.shots.iter().filter(|it| holds(it)).count(), self.shots.len()])
        };
        let weapons = BTreeSet::from_iter(self.shots.iter().map(|shot| shot.weapon));
        Statistics {
            seconds_alive: (self.seconds * 10.0).round() / 10.0,
            kills: self.kills,
            deaths: self.deaths,
            pickups: self.pickups,
            speed: ratio(self.distance, self.seconds),
            stuck_share: ratio(self.stuck.min(self.seconds), self.seconds),
            fighting_range: median(|shot| shot.range),
            aim_error: median(|shot| shot.aim_error),
            on_target: of_shots(&|shot| {
                shot.aim_error < libm::atan2f(TARGET_RADIUS, shot.range).to_degrees()
            }),
            first_sight_error: quantile(&self.first_sights, 0.5),
            armor: share(self.armor),
            weapons: weapons
                .into_iter()
                .filter_map(|weapon| {
                    Some((weapon.to_string(), of_shots(&|shot| shot.weapon == weapon)?))
                })
                .collect(),
            strafing: share(self.strafing),
            retreating: share(self.retreating),
            contexts: self
                .contexts
                .iter()
                .map(|(context, seconds)| (context.to_string(), seconds / self.seconds))
                .collect(),
        }
    }
}

impl Statistics {
    pub const TRAITS: [&str; 5] =
        ["fighting_range", "weapon_choice", "retreating", "strafing", "aim_error"];

    /// How far apart two players are in each of [`Self::TRAITS`]. For weapons, it is the share of
    /// their fire that would have to change hands.
    pub fn differences(&self, other: &Self) -> [Option<f64>; 5] {
        let apart = |read: fn(&Self) -> Option<f64>| Some((read(self)? - read(other)?).abs());
        let theirs = |weapon| other.weapons.get(weapon).copied().unwrap_or(0.0);
        let common: f64 = self.weapons.iter().map(|(it, share)| share.min(theirs(it))).sum();
        let weapons =
            (!self.weapons.is_empty() && !other.weapons.is_empty()).then_some(1.0 - common);
        [
            apart(|one| one.fighting_range),
            weapons,
            apart(|one| one.retreating),
            apart(|one| one.strafing),
            apart(|one| one.aim_error),
        ]
    }
}
