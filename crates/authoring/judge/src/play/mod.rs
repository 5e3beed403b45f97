//! Any game's play in one form: a row of evenly spaced time steps for each player.

mod precision;
mod sampling;
mod schema;

use playalike_scene::Degrees;

pub use precision::Precision;
pub use sampling::{follow, step_length};
pub use schema::{Input, InputSchema};

/// Of a game with more, those that change most often are judged.
pub const MOST_INPUTS: usize = 10;

/// What came of a time step. Where several apply, it is the last of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    #[default]
    Still,
    /// A key was down or an action failed, and nothing came of it.
    Futile,
    Turned,
    Moved,
    Acted,
}

impl Effect {
    pub const ALL: [Self; 5] = [Self::Still, Self::Futile, Self::Turned, Self::Moved, Self::Acted];

    pub fn words(self) -> &'static str {
        ["standing still", "pressing to no effect", "turning on the spot", "moving", "acting"]
            [self as usize]
    }

    pub fn is_idle(self) -> bool {
        self <= Self::Futile
    }
}

/// About one decision of one player.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TimeStep {
    /// Its place on the recording's clock. Time steps in which the player is absent are left out.
    pub number: u32,
    pub effect: Effect,
    /// Its place in the schema, if that has it.
    pub verb: Option<u8>,
    /// The game's units a second.
    pub speed: f32,
    /// The direction of travel, while moving.
    pub course: Degrees,
    /// From the course of the move before, without its sign.
    pub veer: Degrees,
    /// Of the view, without its sign.
    pub turn: Degrees,
    /// For each of the schema's inputs: a number, or the place of a word.
    pub inputs: [f32; MOST_INPUTS],
}

/// The turn from one direction to another, from -180 to 180.
fn turn_between(from: Degrees, to: Degrees) -> f32 {
    (to.0 % 360.0 - from.0 % 360.0 + 180.0).rem_euclid(360.0) - 180.0
}

/// Keeps three digits or so, so that how finely a game writes its numbers gives nothing away.
fn coarse(number: f32) -> f32 {
    const DROPPED: u32 = (1 << 15) - 1;
    let bounded = if number.is_nan() { 0.0 } else { number.clamp(-1e18, 1e18) };
    f32::from_bits((bounded.to_bits() + DROPPED / 2) & !DROPPED) + 0.0
}
