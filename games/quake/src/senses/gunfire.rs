//! Without the map, shots are all that tells whether an enemy in view is behind a wall.

use glam::{Vec3, Vec3Swizzles};

use super::Body;
use crate::geometry::{Aim, wrapped, yaw_of};
use crate::world::VisiblePlayer;
use crate::{Slot, World};

/// A shot that is aimed this near an enemy is taken to be meant for it, for so many seconds.
const TELLING_AIM: f32 = 20.0;
const TELLING_SECONDS: f32 = 0.65;
/// A bullet that flew this near a player shows a clear line, for so many seconds.
const NEAR_MISS: f32 = 48.0;
const CLEAR_SECONDS: f32 = 0.25;
/// A bullet that ends further short of a player's middle has hit a wall.
const BODY_RADIUS: f32 = 28.0;

/// Each list has players, with the seconds since.
#[derive(Clone, Debug, Default)]
pub struct Gunfire {
    exchanges: Vec<(Slot, f32)>,
    clear_lines: Vec<(Slot, f32)>,
}

fn holds(list: &mut Vec<(Slot, f32)>, slot: Slot, is_renewed: bool) -> bool {
    list.retain(|&(known, _)| !is_renewed || known != slot);
    list.extend(is_renewed.then_some((slot, 0.0)));
    list.iter().any(|&(known, _)| known == slot)
}

impl Gunfire {
    pub fn pass(&mut self, elapsed: f32) {
        for (list, longest) in
            [(&mut self.exchanges, TELLING_SECONDS), (&mut self.clear_lines, CLEAR_SECONDS)]
        {
            list.iter_mut().for_each(|(_, age)| *age += elapsed);
            list.retain(|&(_, age)| age < longest);
        }
    }

    /// People also fire at corners and at sounds, so this is only a guess that they see each other.
    pub fn is_exchanged(&mut self, figure: &VisiblePlayer, has_fired: bool, body: &Body) -> bool {
        let line = Aim::along(figure.position - body.eye);
        let we_shoot = body.since_shot == Some(0.0) && body.view.to(line).size() < TELLING_AIM;
        let it_shoots = has_fired && wrapped(line.yaw + 180.0 - figure.yaw).abs() < TELLING_AIM;
        holds(&mut self.exchanges, figure.slot, we_shoot || it_shoots)
    }

    /// Whether a bullet of either has lately hit the other, or has flown close by.
    pub fn shows_a_clear_line(
        &mut self,
        world: &World,
        own: Slot,
        body: &Body,
        figure: &VisiblePlayer,
    ) -> bool {
        let reaches = |shooter: Slot, from: Vec3, yaw: f32, target: Vec3| {
            let passes = |&impact: &Vec3| {
                let flight = impact - from;
                let along = (target - from).dot(flight.normalize_or_zero());
                wrapped(yaw_of(flight.xy()) - yaw).abs() < TELLING_AIM
                    && (0.0..flight.length() + BODY_RADIUS).contains(&along)
                    && (target - from).reject_from(flight).length() < NEAR_MISS
            };
            world.instant_shots.contains(&shooter.entity()) && world.impacts.iter().any(passes)
        };
        let its_eye = figure.position + body.eye - body.position;
        let is_shown = reaches(own, body.eye, body.view.yaw, figure.position)
            || reaches(figure.slot, its_eye, figure.yaw, body.position);
        holds(&mut self.clear_lines, figure.slot, is_shown)
    }
}
