//! Directions, in degrees: yaw grows to the left, and pitch upward.

use glam::{Vec2, Vec3, Vec3Swizzles};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aim {
    pub yaw: f32,
    pub pitch: f32,
}

impl Aim {
    pub fn along(line: Vec3) -> Self {
        let pitch = libm::atan2f(line.z, line.xy().length()).to_degrees();
        Self { yaw: yaw_of(line.xy()), pitch }
    }

    /// From the game's own angles, whose pitch grows downward.
    pub fn of_view(angles: Vec3) -> Self {
        Self { yaw: wrapped(angles.y), pitch: wrapped(0.0 - angles.x).clamp(-STEEPEST, STEEPEST) }
    }

    /// The shortest turn to `other`.
    pub fn to(self, other: Self) -> Self {
        Self { yaw: wrapped(other.yaw - self.yaw), pitch: other.pitch - self.pitch }
    }

    pub fn size(self) -> f32 {
        Vec2::new(self.yaw, self.pitch).length()
    }
}

/// The game lets nobody look further up or down.
pub const STEEPEST: f32 = 89.0;

/// From -180 to 180.
pub fn wrapped(degrees: f32) -> f32 {
    libm::remainderf(degrees, 360.0)
}

pub fn yaw_of(direction: Vec2) -> f32 {
    libm::atan2f(direction.y, direction.x).to_degrees()
}

pub fn heading(yaw: f32) -> Vec2 {
    Vec2::from_angle(yaw.to_radians())
}
