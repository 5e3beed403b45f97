//! The ways in which engines write a direction.

use playalike_scene::Point;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Up {
    #[serde(alias = "Y")]
    Y,
    #[serde(alias = "Z")]
    Z,
}

impl Up {
    /// A point with x and y on the ground.
    pub(crate) fn grounded(self, Point { x, y, z }: Point) -> Point {
        if self == Self::Y { Point { x, y: z, z: y } } else { Point { x, y, z } }
    }
}

/// One to four numbers, as a table gives them: an angle, Euler angles, a vector or a quaternion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rotation {
    pub numbers: [f32; 4],
    pub count: u8,
}

/// How one angle is got from a rotation's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reading {
    First,
    Second,
    Third,
    Vector,
    Quaternion,
    QuaternionWxyz,
}

impl Rotation {
    /// The readings that so many numbers allow, the likeliest first.
    pub fn readings(self, up: Up) -> &'static [Reading] {
        use Reading::*;
        match (self.count, up) {
            (..=1, _) => &[First],
            (2, _) => &[Vector, Second, First],
            (3, Up::Y) => &[Second, Vector, First, Third],
            (3, Up::Z) => &[Third, Second, Vector, First],
            _ => &[Quaternion, QuaternionWxyz],
        }
    }

    /// The turn about the axis that points up. From a vector or a quaternion it is in degrees.
    pub fn angle(self, reading: Reading, up: Up) -> f32 {
        let [a, b, c, d] = self.numbers;
        let on_ground = |point: Point| Point::default().direction(up.grounded(point)).0;
        // By where it turns the x axis, which a pitch does not move sideways in any engine.
        let of_quaternion = |x: f32, y: f32, z: f32, w: f32| {
            let turned = Point {
                x: w * w + x * x - y * y - z * z,
                y: 2.0 * (x * y + w * z),
                z: 2.0 * (x * z - w * y),
            };
            if up == Up::Y { -on_ground(turned) } else { on_ground(turned) }
        };
        match reading {
            _ if self.count == 1 => a,
            Reading::First => a,
            Reading::Second => b,
            Reading::Third => c,
            Reading::Vector if self.count == 2 => on_ground(Point { x: a, y: b, z: b }),
            Reading::Vector => on_ground(Point { x: a, y: b, z: c }),
            Reading::Quaternion => of_quaternion(a, b, c, d),
            Reading::QuaternionWxyz => of_quaternion(b, c, d, a),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Degrees,
    Radians,
    Turns,
    /// 256 to a turn.
    Bytes,
    /// 65,536 to a turn.
    Shorts,
}

/// Each with its name, and its size in degrees.
pub const UNITS: [(Unit, &str, f32); 5] = [
    (Unit::Degrees, "degrees", 1.0),
    (Unit::Radians, "radians", 180.0 / std::f32::consts::PI),
    (Unit::Turns, "turns", 360.0),
    (Unit::Bytes, "bytes", 360.0 / 256.0),
    (Unit::Shorts, "shorts", 360.0 / 65536.0),
];

/// Where an angle of zero looks, and which way it turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axes {
    /// In quarter turns from x towards the other axis of the ground.
    pub zero: i8,
    pub turns_back: bool,
}

impl Axes {
    pub const OURS: Self = Self { zero: 0, turns_back: false };
    /// Zero looks along z, and it turns towards x. So does a compass, with y for north.
    pub const UNITY: Self = Self { zero: 1, turns_back: true };
    /// Zero looks against z, and it turns away from x.
    pub const GODOT: Self = Self { zero: -1, turns_back: true };

    pub fn all() -> impl Iterator<Item = Self> {
        (-1..=2).flat_map(|zero| [false, true].map(|turns_back| Self { zero, turns_back }))
    }

    pub fn of_engines(up: Up) -> &'static [Self] {
        if up == Up::Y { &[Self::UNITY, Self::GODOT] } else { &[Self::OURS] }
    }

    /// Such as `from +z to +x`. `other` is the letter of the ground's second axis.
    fn phrase(self, other: char) -> String {
        let name = |quarters: i8| {
            let (sign, axis) = [('+', 'x'), ('+', other), ('-', 'x'), ('-', other)]
                [quarters.rem_euclid(4) as usize];
            format!("{sign}{axis}")
        };
        let next = self.zero + if self.turns_back { -1 } else { 1 };
        format!("from {} to {}", name(self.zero), name(next))
    }
}

/// What an angle means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Angles {
    /// It tells no direction.
    None,
    /// An engine's axes. Engines give both degrees and radians, so the data tells the unit.
    Engine(Axes),
    /// `up` only chooses the letters in its name.
    Exact(Unit, Axes, Up),
}

impl Angles {
    pub const DEGREES: Self = Self::Exact(Unit::Degrees, Axes::OURS, Up::Z);

    /// Whether it names an engine, and `found` is not in that engine's usual unit.
    pub fn leaves_open(self, found: Self) -> bool {
        matches!(self, Self::Engine(_)) && String::from(self) != String::from(found)
    }

    /// In degrees from x towards y.
    pub fn facing(self, angle: f32) -> Option<f32> {
        let Self::Exact(unit, Axes { zero, turns_back }, _) = self else { return None };
        let degrees = angle * UNITS[unit as usize].2;
        Some(90.0 * f32::from(zero) + if turns_back { -degrees } else { degrees })
    }
}

impl From<Angles> for String {
    fn from(angles: Angles) -> Self {
        match angles {
            Angles::None => "none".into(),
            Angles::Engine(Axes::UNITY) | Angles::Exact(Unit::Degrees, Axes::UNITY, Up::Y) => {
                "unity".into()
            }
            Angles::Engine(_) | Angles::Exact(Unit::Radians, Axes::GODOT, Up::Y) => "godot".into(),
            Angles::Exact(unit, Axes::OURS, _) => UNITS[unit as usize].1.into(),
            Angles::Exact(unit, axes, up) => {
                let other = if up == Up::Y { 'z' } else { 'y' };
                format!("{} {}", UNITS[unit as usize].1, axes.phrase(other))
            }
        }
    }
}

impl TryFrom<String> for Angles {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let plain = |text: &str| text.to_lowercase().replace(['+', ' '], "");
        let exact = UNITS.iter().flat_map(|&(unit, ..)| {
            Axes::all().flat_map(move |axes| [Up::Z, Up::Y].map(|up| Self::Exact(unit, axes, up)))
        });
        let mut all = [Self::None, Self::Engine(Axes::UNITY), Self::Engine(Axes::GODOT)]
            .into_iter()
            .chain(exact);
        let is_meant = |angles: &Self| match *angles {
            Self::Exact(unit, axes, up) if text.contains("from") => {
                let phrase = axes.phrase(if up == Up::Y { 'z' } else { 'y' });
                plain(&format!("{}{phrase}", UNITS[unit as usize].1)) == plain(&text)
            }
            _ => String::from(*angles) == plain(&text),
        };
        all.find(is_meant).ok_or_else(|| {
            format!(
                "`{text}` is none of degrees, radians, unity, godot and none, nor like \"degrees from -z to -x\""
            )
        })
    }
}
