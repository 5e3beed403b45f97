use playalike_net::{Head, Reading, Shape};
use playalike_scene::{Degrees, Terrain};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ground {
    Grid,
    /// With or without walls.
    Open,
}

/// What the hands do for one decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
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

/// What a gesture came to.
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
    pub fn of(terrain: &Terrain) -> Self {
        if matches!(terrain, Terrain::Grid(_)) { Self::Grid } else { Self::Open }
    }

    pub fn describe(self) -> &'static str {
        if self == Self::Grid { "a grid" } else { "open ground" }
    }

    fn plain_gestures(self) -> &'static [Gesture] {
        match self {
            Self::Grid => &[Gesture::Stay, Gesture::Use],
            Self::Open => &[Gesture::Stay, Gesture::Use, Gesture::Route, Gesture::Ahead],
        }
    }

    fn parts(self) -> u8 {
        if self == Self::Grid { 4 } else { 12 }
    }

    /// In the order of the network's scores.
    pub fn gestures(self) -> impl Iterator<Item = Gesture> {
        self.plain_gestures().iter().copied().chain((0..self.parts()).map(Gesture::Veer))
    }

    pub fn head(self) -> Head {
        Head { shape: Shape::Choice(self.gestures().count()), reading: Reading::Sampled }
    }

    pub fn veer(self, turn: Degrees) -> Gesture {
        let parts = f32::from(self.parts());
        Gesture::Veer((turn.0 / 360.0 * parts).round().rem_euclid(parts) as u8)
    }

    /// The turn of so many parts, which need not be whole.
    pub fn turn(self, parts: f32) -> Degrees {
        Degrees(parts * 360.0 / f32::from(self.parts()))
    }
}
