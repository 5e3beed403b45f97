//! What makes one agent consistently unlike another.

use serde::{Deserialize, Serialize};

use crate::movement::format_1::MovementStyle;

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
    /// Only in format 1.
    #[serde(default, rename = "manner", skip_serializing)]
    pub style: MovementStyle,
}
