//! Tries out moves against a map's solids: a step, a climb, a flight.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{GRAVITY, RUNNING_SPEED, STEP_HEIGHT};
use crate::map::{Bounds, Contents, Hit, Map, Solids};

/// A surface is a floor if its normal points at least this much upward.
const FLATTEST_WALL: f32 = 0.7;
/// A box is kept this far from a surface, as it would otherwise start inside it.
const GAP: f32 = 0.25;
const FLIGHT_STEP: f32 = 0.05;
const LONGEST_FLIGHT: f32 = 3.0;

/// A platform that rises when it is stood on.
#[derive(Clone, Copy, Debug)]
pub struct Lift {
    /// The space just above it while it is down.
    pub deck: Bounds,
    pub rise: f32,
}

#[derive(Debug)]
pub struct Ground {
    /// With the lifts down. Doors are left out, as they open for whoever comes.
    pub solids: Solids,
    pub lifts: Vec<Lift>,
    /// Each with the velocity that it gives.
    pub jump_pads: Vec<(Bounds, Vec3)>,
    traps: Vec<Bounds>,
}

/// Where a flight ends.
#[derive(Clone, Copy, Debug)]
pub struct Landing {
    pub position: Vec3,
    pub seconds: f32,
    pub fall_speed: f32,
}

/// The direction to push in while in the air, to come down at `goal`.
pub fn air_push(position: Vec3, velocity: Vec3, goal: Vec3) -> Vec2 {
    let wanted = (goal - position).xy() * 3.0 - velocity.xy();
    if wanted.length() < 20.0 { Vec2::ZERO } else { wanted.normalize() }
}

impl Ground {
    pub fn new(map: &Map) -> Self {
        let lowered = map.shaped("func_plat").map(|(thing, part)| {
            let full = part.bounds.high.z - part.bounds.low.z - thing.number("lip").unwrap_or(8.0);
            let height = thing.number("height").filter(|&height| height > 0.0);
            (part, height.unwrap_or(full).clamp(0.0, 1e4))
        });
        let lowered: Vec<_> = lowered.collect();
        let lift = |&(part, rise): &(&crate::map::BrushModel, f32)| {
            let Bounds { low, high } = part.bounds.moved(-Vec3::Z * rise);
            Lift { deck: Bounds { low: low.with_z(high.z), high: high + Vec3::Z * 32.0 }, rise }
        };
        let jump_pad = |(thing, part): (&crate::map::Thing, &crate::map::BrushModel)| {
            let angles =
                thing.vector("angles").unwrap_or(Vec3::Y * thing.number("angle").unwrap_or(0.0));
            let (sine, cosine) = libm::sincosf(angles.x.to_radians());
            // Two yaws stand for straight up and straight down.
            let direction = match angles.to_array() {
                [0.0, -1.0, 0.0] => Vec3::Z,
                [0.0, -2.0, 0.0] => -Vec3::Z,
                _ => (crate::geometry::heading(angles.y) * cosine).extend(-sine),
            };
            (part.bounds, direction * 10.0 * thing.number("speed").unwrap_or(1000.0))
        };
        let walls = map.shaped("func_wall").map(|(_, part)| (&part.solids, Vec3::ZERO));
        let decks = lowered.iter().map(|(part, rise)| (&part.solids, -Vec3::Z * rise));
        Self {
            solids: map.solids.with(decks.chain(walls)),
            lifts: lowered.iter().map(lift).collect(),
            jump_pads: map.shaped("trigger_push").map(jump_pad).collect(),
            traps: map.shaped("trigger_hurt").map(|(_, part)| part.bounds).collect(),
        }
    }

    fn sweep(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        self.solids.trace(from, to, Bounds::STANDING, Contents::STOPS_PLAYERS)
    }

    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.sweep(from, to).is_none()
    }

    pub fn hurts(&self, position: Vec3) -> bool {
        self.solids.holds(position, Bounds::STANDING, Contents::HURTS)
            || self.traps.iter().any(|trap| trap.touches(Bounds::STANDING.moved(position)))
    }

    pub fn lift_under(&self, position: Vec3) -> Option<&Lift> {
        self.lifts.iter().find(|lift| lift.deck.touches(Bounds::STANDING.moved(position)))
    }

    /// The velocity that a jump pad here gives.
    pub fn push_at(&self, position: Vec3) -> Option<Vec3> {
        let body = Bounds::STANDING.moved(position);
        self.jump_pads.iter().find(|(pad, _)| pad.touches(body)).map(|&(_, velocity)| velocity)
    }

    /// Where one would stand below a point, if there is a floor within `depth`.
    pub fn floor(&self, from: Vec3, depth: f32) -> Option<Vec3> {
        let hit = self.sweep(from, from - Vec3::Z * depth)?;
        (hit.normal?.z >= FLATTEST_WALL)
            .then(|| from - Vec3::Z * (depth * hit.share - GAP).max(0.0))
    }

    /// Rises by up to `climb` and moves over to `to`, if nothing is in the way.
    pub fn reach_over(&self, from: Vec3, to: Vec2, climb: f32) -> Option<Vec3> {
        let room = self
            .sweep(from, from + Vec3::Z * climb)
            .map_or(climb, |hit| (climb * hit.share - GAP).max(0.0));
        let above = from + Vec3::Z * room;
        self.is_clear(above, to.extend(above.z)).then(|| to.extend(above.z))
    }

    /// Walks in strides that are short enough for stairs. An edge gives the point in the air past it.
    pub fn walk(&self, from: Vec3, to: Vec2) -> Option<Result<Vec3, Vec3>> {
        const STRIDE: f32 = 16.0;
        let (strides, mut at) = ((from.xy().distance(to) / STRIDE).ceil().max(1.0), from);
        for stride in 1..=strides as u32 {
            let over =
                self.reach_over(at, from.xy().lerp(to, stride as f32 / strides), STEP_HEIGHT)?;
            let depth = over.z - at.z + STEP_HEIGHT + 2.0;
            match self.floor(over, depth) {
                Some(floor) => at = floor,
                None => {
                    return self
                        .is_clear(over, over - Vec3::Z * depth)
                        .then_some(Err(over.with_z(at.z)));
                }
            }
        }
        Some(Ok(at))
    }

    /// Flies toward `goal` as the path follower would, sliding along what it hits, unless that ends badly.
    pub fn fly(&self, mut position: Vec3, mut velocity: Vec3, goal: Vec3) -> Option<Landing> {
        for step in 1..=(LONGEST_FLIGHT / FLIGHT_STEP) as u32 {
            let push = air_push(position, velocity, goal);
            let gain =
                (RUNNING_SPEED - velocity.xy().dot(push)).clamp(0.0, RUNNING_SPEED * FLIGHT_STEP);
            velocity += (push * gain).extend(-GRAVITY * FLIGHT_STEP);
            let mut left = FLIGHT_STEP;
            for _ in 0..3 {
                let Some(hit) = self.sweep(position, position + velocity * left) else {
                    position += velocity * left;
                    break;
                };
                let normal = hit.normal?;
                position += velocity * left * hit.share + normal * GAP;
                if normal.z >= FLATTEST_WALL {
                    let seconds = step as f32 * FLIGHT_STEP;
                    let landing = Landing { position, seconds, fall_speed: -velocity.z };
                    return Some(landing).filter(|_| !self.hurts(position));
                }
                left *= 1.0 - hit.share;
                velocity -= normal * velocity.dot(normal);
            }
        }
        None
    }
}
