//! The other players: seen, heard, and remembered for a while. One of them is the target.

use glam::{Vec3, Vec3Swizzles};

use super::body::FASTEST;
use super::gunfire::Gunfire;
use super::{Body, Sight};
use crate::geometry::{Aim, heading, wrapped, yaw_of};
use crate::world::VisiblePlayer;
use crate::{Frame, Slot};

/// Seconds for which an enemy that is out of sight is remembered, and a noise.
const MEMORY: f32 = 5.0;
const NOISE_MEMORY: f32 = 2.0;
const EARSHOT: f32 = 1000.0;
/// Ears tell a direction to within so many degrees, and a distance only as near, middling or far.
const EAR_SECTOR: f32 = 30.0;
const EAR_DISTANCES: [f32; 3] = [150.0, 400.0, 800.0];
/// An entity's events for a footstep, and for landings.
const FOOTFALLS: std::ops::RangeInclusive<u8> = 2..=5;
/// One who looks within so many degrees of a player attacks them.
const ATTACKING_AIM: f32 = 20.0;
/// A target is kept for this long while it is out of sight, and for the next after it is chosen.
const PATIENCE: f32 = 0.6;
const SHORTEST_TARGETING: f32 = 1.0;

#[derive(Clone, Debug)]
pub struct Enemy {
    pub slot: Slot,
    /// When it was last seen, as are the next three.
    pub position: Vec3,
    pub velocity: Vec3,
    pub yaw: f32,
    /// How fast the line to it turned, in degrees a second, by its motion and ours.
    pub sweep: Aim,
    /// Seconds. Just one of these two is over zero, unless it has only now come into sight.
    pub seen_for: f32,
    pub unseen_for: f32,
    pub has_fired: bool,
    /// Whether a wall may have hidden it after all, which only the map could tell.
    pub is_assumed: bool,
    line: Aim,
}

#[derive(Clone, Copy, Debug)]
pub struct Noise {
    /// Roughly.
    pub position: Vec3,
    pub age: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Enemies {
    pub known: Vec<Enemy>,
    /// The last sound of one who was not in sight.
    pub noise: Option<Noise>,
    /// Why the target changed in the last frame, if it did.
    pub change: Option<&'static str>,
    /// With the seconds since it was chosen.
    target: Option<(Slot, f32)>,
    gunfire: Gunfire,
}

impl Enemy {
    pub fn is_seen(&self) -> bool {
        self.unseen_for == 0.0
    }

    fn faces(&self, point: Vec3) -> bool {
        wrapped(yaw_of((point - self.position).xy()) - self.yaw).abs() < ATTACKING_AIM
    }
}

impl Enemies {
    pub fn target(&self) -> Option<&Enemy> {
        self.known.iter().find(|enemy| self.target.is_some_and(|(slot, _)| slot == enemy.slot))
    }

    pub(super) fn observe(
        &mut self,
        frame: &Frame<'_>,
        own: Slot,
        sight: &Sight<'_>,
        body: &Body,
        elapsed: f32,
    ) {
        let world = frame.world;
        let older = self.noise.map(|noise| Noise { age: noise.age + elapsed, ..noise });
        self.noise = older.filter(|noise| noise.age < NOISE_MEMORY);
        self.gunfire.pass(elapsed);
        self.known.iter_mut().for_each(|enemy| {
            (enemy.unseen_for, enemy.has_fired) = (enemy.unseen_for + elapsed, false)
        });
        let others = frame.figures().filter(|figure| figure.slot != own);
        for figure in others.filter(|figure| !world.are_allies(own, figure.slot)) {
            let entity = figure.slot.entity();
            let has_fired = world.shots.contains(&entity);
            // Its middle, or its head.
            let is_seen = sight
                .sees(figure.position)
                .map(|middle| middle || sight.sees(figure.position + Vec3::Z * 28.0) == Some(true));
            let is_assumed =
                is_seen.is_none() && !self.gunfire.shows_a_clear_line(world, own, body, &figure);
            if is_seen.unwrap_or_else(|| self.gunfire.is_exchanged(&figure, has_fired, body)) {
                self.see(&figure, [has_fired, is_assumed], body, elapsed);
            } else if has_fired
                || world.sounds.iter().any(|&(source, _)| source == entity)
                || frame.entities.get(entity).is_some_and(|state| FOOTFALLS.contains(&state.event))
            {
                self.hear(figure.position - body.position, body);
            }
        }
        // Every death is announced to all.
        let has_died = |slot: Slot| {
            let is_corpse = frame.entities.get(slot.entity()).is_some()
                && frame.figures().all(|figure| figure.slot != slot);
            is_corpse || world.kills.iter().any(|kill| kill.victim == slot)
        };
        self.known.retain(|enemy| enemy.unseen_for < MEMORY && !has_died(enemy.slot));
        let unseen = self.known.iter_mut().filter(|enemy| !enemy.is_seen());
        unseen.for_each(|enemy| enemy.seen_for = 0.0);
        self.choose_target(body, elapsed);
    }

    fn see(
        &mut self,
        &VisiblePlayer { slot, position, yaw }: &VisiblePlayer,
        [has_fired, is_assumed]: [bool; 2],
        body: &Body,
        elapsed: f32,
    ) {
        let line = Aim::along(position - body.eye);
        let mut enemy = Enemy {
            slot,
            position,
            velocity: Vec3::ZERO,
            yaw,
            sweep: Aim::default(),
            seen_for: 0.0,
            unseen_for: 0.0,
            has_fired,
            is_assumed,
            line,
        };
        let Some(old) = self.known.iter_mut().find(|known| known.slot == slot) else {
            return self.known.push(enemy);
        };
        let (velocity, turn) = ((position - old.position) / elapsed, old.line.to(line));
        if old.unseen_for <= elapsed && velocity.length() < FASTEST {
            (enemy.velocity, enemy.seen_for) = (velocity, old.seen_for + elapsed);
            enemy.sweep = Aim { yaw: turn.yaw / elapsed, pitch: turn.pitch / elapsed };
        }
        *old = enemy;
    }

    fn hear(&mut self, line: Vec3, body: &Body) {
        if line.length() < EARSHOT {
            let sector = ((yaw_of(line.xy()) - body.view.yaw) / EAR_SECTOR).round() * EAR_SECTOR;
            let distance = EAR_DISTANCES
                [usize::from(line.length() > 250.0) + usize::from(line.length() > 600.0)];
            let position = body.position + (heading(body.view.yaw + sector) * distance).extend(0.0);
            self.noise = Some(Noise { position, age: 0.0 });
        }
    }

    fn choose_target(&mut self, body: &Body, elapsed: f32) {
        self.target = self.target.map(|(slot, age)| (slot, age + elapsed));
        let off_aim = |enemy: &Enemy| body.view.to(enemy.line).size();
        let distance = |enemy: &Enemy| enemy.position.distance(body.position);
        let reason_for = |other: &Enemy| {
            let Some((target, (_, age))) = self.target().zip(self.target) else {
                return Some("it came into sight");
            };
            if target.slot == other.slot {
                None
            } else if target.unseen_for > PATIENCE {
                Some("the last one is out of sight")
            } else if age < SHORTEST_TARGETING {
                None
            } else if body.damage > 0
                && other.has_fired
                && other.faces(body.position)
                && !target.faces(body.position)
            {
                Some("it is the one that attacks")
            } else if distance(other) < distance(target) / 3.0 {
                Some("it is much nearer")
            } else {
                (off_aim(other) < 5.0 && off_aim(target) > 30.0).then_some("it is in the crosshair")
            }
        };
        let seen = self.known.iter().filter(|enemy| enemy.is_seen());
        let rivals = seen.filter_map(|enemy| Some((enemy, reason_for(enemy)?)));
        let best = rivals
            .min_by(|(first, _), (second, _)| off_aim(first).total_cmp(&off_aim(second)))
            .map(|(enemy, reason)| (enemy.slot, reason));
        self.change = best.map(|(_, reason)| reason);
        self.target =
            best.map(|(slot, _)| (slot, 0.0)).or(self.target.filter(|_| self.target().is_some()));
    }
}
