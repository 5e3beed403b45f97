use playalike_scene::Terrain;
use serde::{Deserialize, Serialize};

/// Movement is learned apart for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ground {
    Grid,
    /// With or without walls.
    #[default]
    Open,
}

impl Ground {
    pub fn of(terrain: &Terrain) -> Self {
        if matches!(terrain, Terrain::Grid(_)) { Self::Grid } else { Self::Open }
    }

    pub fn describe(self) -> &'static str {
        if self == Self::Grid { "a grid" } else { "open ground" }
    }
}
