use playalike_net::{Head, Reading, Shape};
use playalike_scene::Degrees;

use super::Ground;

/// What the keys do for one decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveChoice {
    Stay,
    /// The action key.
    Use,
    /// On open ground, along the shortest route.
    Route,
    /// On open ground, straight on.
    Ahead,
    /// So many parts of a full turn from the facing on a grid, or from the route on open ground.
    Veer(u8),
}

/// What a move came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Rested,
    Moved,
    /// On the spot or, on open ground, off the route.
    Turned,
    Bumped,
    /// With another player, where the floor is clear.
    Collided,
    Missed,
    Acted,
}

impl Ground {
    fn plain_move_choices(self) -> &'static [MoveChoice] {
        match self {
            Self::Grid => &[MoveChoice::Stay, MoveChoice::Use],
            Self::Open => {
                &[MoveChoice::Stay, MoveChoice::Use, MoveChoice::Route, MoveChoice::Ahead]
            }
        }
    }

    fn parts(self) -> u8 {
        if self == Self::Grid { 4 } else { 12 }
    }

    /// In the order of the network's scores.
    pub(super) fn move_choices(self) -> impl Iterator<Item = MoveChoice> {
        self.plain_move_choices().iter().copied().chain((0..self.parts()).map(MoveChoice::Veer))
    }

    pub(super) fn head(self) -> Head {
        Head { shape: Shape::Choice(self.move_choices().count()), reading: Reading::Sampled }
    }

    /// The turn of so many parts, which need not be whole.
    pub(super) fn turn(self, parts: f32) -> Degrees {
        Degrees(parts * 360.0 / f32::from(self.parts()))
    }
}
