use playalike_scene::{Degrees, Point, Symbol, Value};

use crate::Pixel;

/// The names of the two axes, which are -1, 0 or 1, and of the sword's key.
pub const CONTROLS: [&str; 3] = ["move_x", "move_y", "swing"];

/// The eight ways to go, by rising angle.
pub const DIRECTIONS: [Pixel; 8] =
    [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

/// What a player presses on one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys {
    pub direction: Pixel,
    /// A quick hand can press the sword's key twice within a frame.
    pub swings: u8,
}

pub fn angle_of([x, y]: Pixel) -> Degrees {
    let angle = Point::default().direction(Point::new(x as f32, y as f32));
    Degrees(angle.0.round().rem_euclid(360.0))
}

pub fn nearest_direction(Degrees(angle): Degrees) -> Pixel {
    DIRECTIONS[(angle / 45.0).round().rem_euclid(8.0) as usize % DIRECTIONS.len()]
}

impl Keys {
    /// As on a number pad, where 8 is up and 5 is no key.
    pub fn of_digit(digit: char) -> Option<Self> {
        let index = digit.to_digit(10)?.checked_sub(1)? as i32;
        Some(Self { direction: [index % 3 - 1, 1 - index / 3], swings: 0 })
    }

    pub fn digit(self) -> char {
        let [x, y] = self.direction;
        char::from(b'0' + (5 + x - 3 * y) as u8)
    }

    /// In the order `move_x`, `move_y`, `swing`.
    pub fn values(self) -> [Value; 3] {
        let [x, y] = self.direction.map(|axis| Value::Number(axis.into()));
        [x, y, Value::Flag(self.swings > 0)]
    }

    /// Whatever is given replaces these keys. A stick counts once it is tilted halfway.
    pub fn with(mut self, controls: &[(Symbol, Value)]) -> Self {
        for &(name, value) in controls {
            let amount = value.number().unwrap_or(0.0).clamp(-1.0, 1.0).round();
            match CONTROLS.iter().position(|&known| known == name.as_str()) {
                Some(axis @ (0 | 1)) => self.direction[axis] = amount as i32,
                Some(_) => self.swings = (amount != 0.0).into(),
                None => {}
            }
        }
        self
    }
}
