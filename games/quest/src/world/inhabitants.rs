//! Everything that is not a player. A mob is one entity through life, death and respawning.

use std::collections::BTreeMap;

use playalike_scene::{EntityId, Point, Pose, Random, Seconds, Symbol};

use super::hero::{Hero, facing};
use crate::map::{Archetype, REACH, SpawnGroup, rounded};
use crate::{Map, NAMES};

const RESPAWN: Seconds = Seconds(14.0);
const REGROWTH: Seconds = Seconds(6.0);
/// How long after its foe's last blow a mob loses interest.
const GRUDGE: Seconds = Seconds(1.5);
const BETWEEN_BITES: Seconds = Seconds(1.5);
const STROLL_SPEED: f32 = 1.5;
const STROLL_RADIUS: f32 = 4.0;
const LONGEST_REST: f64 = 12.0;

pub struct Inhabitant {
    pub sort: Archetype,
    pub pose: Pose,
    pub life: Life,
    home: Option<SpawnGroup>,
}

pub enum Life {
    Npc(usize),
    /// The mark on the map for a camp or a patch.
    Camp,
    Mob(Mob),
    Corpse {
        owner: EntityId,
        until: Seconds,
        is_looted: bool,
    },
    Plant,
    Stubble {
        until: Seconds,
    },
}

pub struct Mob {
    pub health: f32,
    pub engagement: Option<Engagement>,
    /// Where it strolls once its rest is over.
    goal: Point,
    rests_until: Seconds,
}

#[derive(Clone, Copy)]
pub struct Engagement {
    pub foe: EntityId,
    until: Seconds,
    next_bite: Seconds,
}

impl Mob {
    /// The first to attack it is its foe, for as long as they keep at it.
    pub fn provoke(&mut self, by: EntityId, now: Seconds) {
        let fresh = Engagement { foe: by, until: now, next_bite: now + BETWEEN_BITES };
        let engagement = self.engagement.get_or_insert(fresh);
        if engagement.foe == by {
            engagement.until = now + GRUDGE;
        }
    }
}

impl Inhabitant {
    pub fn new(sort: Archetype, position: Point, life: Life) -> Self {
        Self { sort, pose: Pose { position, ..Pose::default() }, life, home: None }
    }

    pub fn born(home: SpawnGroup, map: &Map, now: Seconds, random: &mut Random) -> Self {
        let position = map.spot(home.at, home.radius, random);
        let life = home.sort.strength.map_or(Life::Plant, |strength| {
            Life::Mob(Mob {
                health: strength.health,
                engagement: None,
                goal: position,
                rests_until: now,
            })
        });
        Self { home: Some(home), ..Self::new(home.sort, position, life) }
    }

    pub fn kind(&self) -> Symbol {
        match self.life {
            Life::Npc(_) => NAMES.npc,
            Life::Camp => NAMES.camp,
            Life::Mob(_) => NAMES.mob,
            Life::Corpse { is_looted: false, .. } => NAMES.corpse,
            Life::Corpse { .. } => NAMES.bones,
            Life::Plant => NAMES.plant,
            Life::Stubble { .. } => NAMES.stubble,
        }
    }

    /// Takes what a corpse or a plant holds.
    pub fn strip(&mut self, now: Seconds) {
        match &mut self.life {
            Life::Corpse { is_looted, .. } => *is_looted = true,
            Life::Plant => self.life = Life::Stubble { until: now + REGROWTH },
            _ => {}
        }
    }

    /// Makes a corpse of a mob that has no health left, if this player is its foe.
    pub fn dies_by(&mut self, player: EntityId, now: Seconds) -> bool {
        let dies = matches!(&self.life, Life::Mob(Mob { health: ..=0.0, engagement: Some(engagement), .. })
            if engagement.foe == player);
        if dies {
            self.life = Life::Corpse { owner: player, until: now + RESPAWN, is_looted: false };
        }
        dies
    }

    pub fn live(
        &mut self,
        map: &Map,
        now: Seconds,
        interval: Seconds,
        heroes: &mut BTreeMap<EntityId, Hero>,
        random: &mut Random,
    ) {
        let (Some(home), position) = (self.home, self.pose.position) else { return };
        match (&mut self.life, self.sort.strength) {
            (Life::Stubble { until }, _) if until.reached_by(now) => self.life = Life::Plant,
            (Life::Corpse { until, .. }, _) if until.reached_by(now) => {
                *self = Self::born(home, map, now, random)
            }
            (Life::Mob(mob), Some(strength)) => match &mut mob.engagement {
                Some(engagement) if engagement.until.reached_by(now) => {
                    (mob.engagement, mob.health) = (None, strength.health);
                }
                Some(engagement) => {
                    let Some(hero) = heroes.get_mut(&engagement.foe) else { return };
                    self.pose.facing = facing(position, hero.pose.position);
                    if engagement.next_bite.reached_by(now)
                        && position.distance(hero.pose.position) <= REACH
                    {
                        engagement.next_bite = now + BETWEEN_BITES;
                        hero.health -= strength.damage;
                    }
                }
                None if !mob.rests_until.reached_by(now) => {}
                None if position == mob.goal => {
                    let goal = map.spot(position, STROLL_RADIUS, random);
                    if goal.distance(home.at) <= home.radius {
                        mob.goal = goal;
                    }
                    mob.rests_until = now + Seconds(random.unit() * LONGEST_REST);
                }
                None => {
                    let stride = STROLL_SPEED * interval.0 as f32;
                    self.pose.facing = facing(position, mob.goal);
                    self.pose.position = match position.distance(mob.goal) > stride {
                        true => rounded(position + position.unit_toward(mob.goal) * stride),
                        false => mob.goal,
                    };
                }
            },
            _ => {}
        }
    }
}
