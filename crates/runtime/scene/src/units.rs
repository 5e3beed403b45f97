use std::fmt;
use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Names one entity for as long as it lives. The game chooses the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EntityId(#[serde(deserialize_with = "whole_number")] pub u32);

/// Also takes `7.0`, which is how engines whose JSON has floats alone write 7.
pub fn whole_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    let number = f64::deserialize(deserializer)?;
    let whole = Some(number as u32).filter(|&whole| f64::from(whole) == number);
    whole.ok_or_else(|| {
        de::Error::custom(format!("{number} is not a whole number from 0 to {}", u32::MAX))
    })
}

impl fmt::Display for EntityId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// A time or a duration on the game's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Seconds(pub f64);

impl Seconds {
    /// Whether this time has come by `now`, forgiving the rounding in a sum of frame times.
    pub fn reached_by(self, now: Seconds) -> bool {
        self.0 <= now.0 + 1e-5
    }
}

impl Add for Seconds {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Seconds {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

/// An angle on the ground: 0 looks along x and 90 along y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Degrees(pub f32);

#[doc(hidden)]
impl Degrees {
    /// Rounded, so that a right angle gives an exact zero.
    pub fn unit_vector(self) -> Point {
        let (y, x) = libm::sincosf(self.0.to_radians());
        let [x, y] = [x, y].map(|part| if part.abs() < 1e-6 { 0.0 } else { part });
        Point::new(x, y)
    }

    /// The turn from `other` to this, from -180 to 180.
    pub fn turn_from(self, other: Self) -> Self {
        let turn = self.0 - other.0;
        // The same as the remainder, which is slow.
        Self(match turn.abs() {
            ..=180.0 => turn,
            ..540.0 => turn - 360f32.copysign(turn),
            _ => libm::remainderf(turn, 360.0),
        })
    }

    /// The same direction, from 0 to 360.
    pub fn normalized(self) -> Self {
        Self(match self.0 {
            0.0..360.0 => self.0,
            360.0..720.0 => self.0 - 360.0,
            other => other.rem_euclid(360.0),
        })
    }
}

/// A place in the game's own units. x and y span the ground, and z is up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// The first axis of the ground; a grid's column.
    pub x: f32,
    /// The second axis of the ground; a grid's row.
    pub y: f32,
    /// Height.
    pub z: f32,
}

impl Point {
    /// A point at height zero.
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y, z: 0.0 }
    }

    /// The length of the straight line to `other`.
    #[inline]
    pub fn distance(self, other: Self) -> f32 {
        let Self { x, y, z } = other - self;
        (x * x + y * y + z * z).sqrt()
    }

    /// The same as seen from above.
    #[doc(hidden)]
    #[inline]
    pub fn ground_distance(self, other: Self) -> f32 {
        let Self { x, y, .. } = other - self;
        (x * x + y * y).sqrt()
    }

    #[doc(hidden)]
    pub fn is_finite(self) -> bool {
        [self.x, self.y, self.z].into_iter().all(f32::is_finite)
    }

    /// A step of length one on the ground towards `other`, or none if it is here.
    #[doc(hidden)]
    pub fn unit_toward(self, other: Self) -> Self {
        let Self { x, y, .. } = other - self;
        let length = (x * x + y * y).sqrt();
        if length > 0.0 { Self::new(x / length, y / length) } else { Self::default() }
    }

    /// The point at this share of the way to `other`.
    #[doc(hidden)]
    pub fn lerp(self, other: Self, share: f32) -> Self {
        self + (other - self) * share
    }

    /// Turned about the z axis, by the angle with this sine and cosine.
    #[doc(hidden)]
    pub fn rotated(self, sine: f32, cosine: f32) -> Self {
        Self { x: cosine * self.x - sine * self.y, y: sine * self.x + cosine * self.y, z: self.z }
    }

    /// The direction of `other` on the ground.
    #[doc(hidden)]
    pub fn direction(self, other: Self) -> Degrees {
        Degrees(libm::atan2f(other.y - self.y, other.x - self.x).to_degrees())
    }
}

impl Add for Point {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl Sub for Point {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    #[inline]
    fn mul(self, times: f32) -> Self {
        Self { x: self.x * times, y: self.y * times, z: self.z * times }
    }
}

impl Serialize for Point {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let axes = if self.z == 0.0 { 2 } else { 3 };
        [self.x, self.y, self.z][..axes].serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const SHAPE: &str = "a point is [x, y] or [x, y, z]";
        struct Axes;
        impl<'de> de::Visitor<'de> for Axes {
            type Value = Point;
            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a point, as [x, y] or [x, y, z]")
            }
            fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Point, A::Error> {
                let (mut axes, mut count) = ([0.0; 3], 0);
                while let Some(axis) = list.next_element()? {
                    *axes.get_mut(count).ok_or_else(|| de::Error::custom(SHAPE))? = axis;
                    count += 1;
                }
                match axes {
                    _ if count < 2 => Err(de::Error::custom(SHAPE)),
                    [x, y, z] if axes.into_iter().all(f32::is_finite) => Ok(Point { x, y, z }),
                    _ => Err(de::Error::custom("a coordinate is too large")),
                }
            }
        }
        deserializer.deserialize_seq(Axes)
    }
}

/// Where something is, and which way it looks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// Where it is.
    pub position: Point,
    /// Which way it looks.
    pub facing: Degrees,
}

impl Pose {
    /// The turn, of at most 180 degrees either way, after which it faces `point`.
    pub(crate) fn bearing(self, point: Point) -> Degrees {
        self.position.direction(point).turn_from(self.facing)
    }
}
