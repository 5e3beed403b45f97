//! A scripted player with a person's limits: the same senses, a reaction time and an unsteady hand.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use playalike_scene::Random;

use super::skills::{Skills, follow, look_at};
use super::{Controller, NavGraphCache, Perception, Style};
use crate::map::Map;
use crate::navigation::Course;
use crate::protocol::FRAME_SECONDS;
use crate::senses::{Body, Enemy, Spot};
use crate::{Aim, Item, Keys, Weapon};

/// Seconds for which it goes on reacting to an enemy that it has lost.
const ALERTNESS: f32 = 1.6;
/// One who fights from this far covers the corner where an enemy vanished. The others give chase.
const LONG_RANGE: f32 = 500.0;
/// A wall or lava that is felt more than this is not walked toward.
const TOO_NEAR: f32 = 0.65;

pub struct Synthetic {
    nav_graphs: Arc<NavGraphCache>,
    seed: u64,
    skills: Option<Skills>,
    fighter: Fighter,
    /// Frames for which it has been hearing somebody.
    heard_for: usize,
}

/// Aims, fires and sidesteps.
pub(super) struct Fighter {
    style: Style,
    /// The target as it was in the last few frames, oldest first.
    sightings: VecDeque<Enemy>,
    side: i8,
}

fn bell_curve(random: &mut Random) -> f32 {
    (0..3).map(|_| 2.0 * random.unit() as f32 - 1.0).sum()
}

impl Fighter {
    pub fn new(style: Style) -> Self {
        Self { style, sightings: VecDeque::new(), side: 0 }
    }

    /// Call it on every frame. It gives the target as the player has had time to take it in.
    pub fn notice(&mut self, target: Option<&Enemy>) -> Option<Enemy> {
        self.sightings.retain(|old| target.is_some_and(|target| target.slot == old.slot));
        self.sightings.extend(target.cloned());
        (self.sightings.len() > self.style.reaction).then(|| self.sightings.pop_front())?
    }

    pub fn best_weapon(&self, body: &Body) -> Option<Weapon> {
        let others = Weapon::ALL.into_iter().rev().filter(|&weapon| weapon != Weapon::Grenades);
        self.style.weapons.into_iter().chain(others).find(|&weapon| body.can_use(weapon))
    }

    pub fn aim(&self, keys: &mut Keys, body: &Body, enemy: &Enemy, random: &mut Random) {
        let Style { reaction, correction, tremor, fastest_turn, .. } = self.style;
        let distance = enemy.position.distance(body.eye);
        let pace = if enemy.is_seen() { enemy.velocity.with_z(0.0) } else { Vec3::ZERO };
        let lead =
            reaction as f32 * FRAME_SECONDS + 0.7 * distance / body.weapon.facts().shot_speed;
        let line = enemy.position + pace * lead - body.eye;
        let now = Aim::along(line);
        let next = Aim::along(line + (pace - body.velocity.with_z(0.0)) * FRAME_SECONDS);
        let (error, drift) = (body.view.to(now), now.to(next));
        let mut rate = |error: f32, drift: f32, tremor: f32| {
            let degrees = correction * error * (1.0 + 0.15 * bell_curve(random))
                + 0.8 * drift
                + tremor * bell_curve(random);
            (degrees / FRAME_SECONDS).clamp(-fastest_turn, fastest_turn)
        };
        (keys.turn, keys.look) =
            (rate(error.yaw, drift.yaw, tremor), rate(error.pitch, drift.pitch, tremor / 2.0));
        let size = libm::atan2f(32.0, distance).to_degrees();
        keys.fire = enemy.is_seen() && error.size() < size + 2.0 * tremor;
    }

    pub fn footwork(&mut self, keys: &mut Keys, body: &Body, enemy: &Enemy, random: &mut Random) {
        /// That it thinks again about its sidestep, in each frame.
        const CHANCE: f64 = 0.2;
        let [ahead, left, behind, right] =
            body.walls.unwrap_or_default().map(|wall| wall > TOO_NEAR);
        if random.unit() < CHANCE {
            self.side = i8::from(random.unit() < self.style.strafing.into())
                * if random.unit() < 0.5 { 1 } else { -1 };
        }
        if self.side > 0 && right || self.side < 0 && left {
            self.side = -self.side;
        }
        let excess = (enemy.position - body.position).xy().length() - self.style.range;
        (keys.forward, keys.side) =
            (i8::from(excess > 60.0 && !ahead) - i8::from(excess < -60.0 && !behind), self.side);
    }

    fn worth(&self, spot: &Spot, body: &Body) -> f32 {
        let rank =
            |weapon| self.style.weapons.iter().position(|&liked| liked == weapon).unwrap_or(4);
        match spot.item {
            Item::Weapon(weapon)
                if self
                    .best_weapon(body)
                    .is_some_and(|best| rank(best) <= rank(weapon) && best != Weapon::Blaster) =>
            {
                0.03
            }
            Item::Weapon(weapon) => [1.0, 0.35, 0.25, 0.2, 0.15][rank(weapon)],
            Item::Ammo(ammo) if body.weapon.facts().ammo == Some(ammo) => 0.2,
            Item::Ammo(ammo)
                if self.style.weapons[0].facts().ammo == Some(ammo)
                    && body.owns(self.style.weapons[0]) =>
            {
                0.8
            }
            Item::Ammo(_) => 0.05,
            Item::Health if body.state.health() < 60 => 0.8,
            Item::Health | Item::Armor | Item::Powerup => 0.25,
        }
    }
}

impl Synthetic {
    pub fn new(style: Style, nav_graphs: Arc<NavGraphCache>, seed: u64) -> Self {
        Self { nav_graphs, seed, skills: None, fighter: Fighter::new(style), heard_for: 0 }
    }
}

impl Controller for Synthetic {
    fn enter(&mut self, name: &str, map: &Map) {
        self.skills = Some(Skills::new(self.nav_graphs.graph(name, map), Random(self.seed)));
    }

    fn respawn(&mut self) {
        self.fighter = Fighter::new(self.fighter.style);
        self.skills.iter_mut().for_each(Skills::drop_errand);
    }

    fn think(&mut self, perception @ Perception { senses, body, .. }: Perception<'_>) -> Keys {
        let (Some(skills), fighter) = (&mut self.skills, &mut self.fighter) else {
            return Keys::default();
        };
        let (style, mut keys) =
            (fighter.style, Keys { weapon: fighter.best_weapon(body), ..Keys::default() });
        let is_peaceful = style == Style::RUNNER;
        let enemy = fighter
            .notice(senses.target())
            .filter(|enemy| enemy.unseen_for < ALERTNESS && !is_peaceful);
        let is_hurt = body.state.health() < style.retreats_below;
        let is_in_sight = enemy.as_ref().is_some_and(Enemy::is_seen);
        let is_wary = enemy.is_some() && !is_hurt;
        let course: Option<Course> = if body.is_at_brink {
            Some(skills.step_back(perception))
        } else if body.lingered > 1.5 && !is_in_sight && !skills.is_at_lift(body) {
            Some(skills.get_unstuck(perception))
        } else if is_in_sight && is_hurt {
            skills.hide(perception)
        } else if is_in_sight || is_wary && style.range >= LONG_RANGE {
            None
        } else {
            let hunt = is_wary.then(|| skills.hunt(perception)).flatten();
            hunt.or_else(|| {
                skills.fetch(
                    perception,
                    |spot| if is_peaceful { 0.0 } else { fighter.worth(spot, body) },
                )
            })
            .or_else(|| skills.wander(perception))
        };
        let noise = senses.enemies.noise.filter(|noise| noise.age < 1.0 && !is_peaceful);
        self.heard_for = noise.map_or(0, |_| self.heard_for + 1);
        let noise = noise.filter(|_| self.heard_for > style.reaction).map(|noise| noise.position);
        match enemy.filter(|_| is_in_sight || is_wary && noise.is_none()) {
            Some(enemy) => {
                fighter.aim(&mut keys, body, &enemy, &mut skills.random);
                fighter.footwork(&mut keys, body, &enemy, &mut skills.random);
            }
            None => {
                let gaze = noise.or(course.map(|course| course.gaze)).unwrap_or(body.position);
                look_at(&mut keys, body, gaze, style.fastest_turn)
            }
        }
        match course {
            Some(course) => follow(&mut keys, body, course),
            None => skills.drop_errand(),
        }
        keys
    }
}
