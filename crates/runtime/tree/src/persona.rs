//! What makes one agent consistently unlike another.

use serde::{Deserialize, Serialize};

/// How a player's key presses differ from the crowd's, as a shift in the log odds of each of
/// [`Self::NAMES`]. All zeros is the average player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MovementStyle(pub [f32; Self::COUNT]);

impl MovementStyle {
    pub const COUNT: usize = Self::NAMES.len();
    pub const NAMES: [&str; 10] = [
        "presses keys without a gap",
        "goes on after one time step",
        "goes on after a short rest",
        "goes on after a long rest",
        "acts on arriving",
        "sets off straight after acting",
        "strays from the route",
        "bumps into things",
        "acts to no effect",
        "holds a direction",
    ];
}

/// One player, as they were in one match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Persona {
    /// An index into the model's `players`.
    pub player: usize,
    /// The same number for those who were a group in one match.
    pub party: usize,
    /// The logarithm of their speed at getting things done, over the crowd's.
    pub pace: f32,
    #[serde(rename = "manner")]
    pub style: MovementStyle,
}
