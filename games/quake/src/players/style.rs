use crate::Weapon::{self, *};

/// How a synthetic player fights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub name: &'static str,
    /// The distance that it tries to keep.
    pub range: f32,
    /// The favorite first.
    pub weapons: [Weapon; 4],
    /// It makes off when its health is under this.
    pub retreats_below: i16,
    /// The share of a fight in which it sidesteps.
    pub strafing: f32,
    /// Frames from being shown something until it acts on it. The server adds one of its own.
    pub reaction: usize,
    /// The share of its aim's error that it corrects in one frame.
    pub correction: f32,
    /// How far its hand strays in a frame, in degrees.
    pub tremor: f32,
    /// Degrees a second.
    pub fastest_turn: f32,
}

impl Style {
    /// What learned bots and their teachers are measured against.
    pub const OPPONENT: Self = Self {
        name: "opponent",
        range: 350.0,
        weapons: [Chaingun, RocketLauncher, SuperShotgun, Machinegun],
        retreats_below: 25,
        strafing: 0.6,
        reaction: 2,
        correction: 0.6,
        tremor: 3.0,
        fastest_turn: 450.0,
    };

    pub const TEACHERS: [Self; 3] = [
        Self {
            name: "brawler",
            range: 120.0,
            weapons: [SuperShotgun, Chaingun, Machinegun, Hyperblaster],
            retreats_below: 0,
            strafing: 0.95,
            reaction: 2,
            correction: 0.7,
            tremor: 5.0,
            fastest_turn: 600.0,
        },
        Self {
            name: "sniper",
            range: 700.0,
            weapons: [Railgun, Hyperblaster, Machinegun, RocketLauncher],
            retreats_below: 50,
            strafing: 0.45,
            reaction: 3,
            correction: 0.6,
            tremor: 1.0,
            fastest_turn: 350.0,
        },
        Self {
            name: "gunner",
            range: 350.0,
            weapons: [Chaingun, Hyperblaster, Machinegun, RocketLauncher],
            retreats_below: 0,
            strafing: 0.05,
            reaction: 1,
            correction: 0.7,
            tremor: 4.3,
            fastest_turn: 450.0,
        },
    ];

    /// The enemy of the paper's first test, who runs about and never fires.
    pub const RUNNER: Self = Self { name: "runner", ..Self::OPPONENT };
}
