//! A keyboard and a mouse, which are all that a bot has.

use std::sync::LazyLock;

use glam::{Vec2, Vec3};
use playalike_scene::{Symbol, Value};

use crate::Weapon;
use crate::geometry::{Aim, STEEPEST, heading, wrapped};
use crate::protocol::Command;

/// What a key asks for, in units a second.
const KEY_SPEED: i16 = 400;
const STEPS_IN_DEGREE: f32 = 65536.0 / 360.0;

pub(crate) static CONTROLS: LazyLock<[Symbol; 7]> =
    LazyLock::new(|| ["turn", "look", "forward", "side", "up", "fire", "weapon"].map(Symbol::new));
pub(crate) static WEAPON_WORDS: LazyLock<[Symbol; Weapon::ALL.len()]> =
    LazyLock::new(|| Weapon::ALL.map(|weapon| weapon.facts().word.into()));

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Keys {
    /// Degrees a second, to the left.
    pub turn: f32,
    /// Degrees a second, upward.
    pub look: f32,
    /// Each is -1, 0 or 1.
    pub forward: i8,
    /// To the right.
    pub side: i8,
    /// Jumping, or crouching.
    pub up: i8,
    pub fire: bool,
    pub weapon: Option<Weapon>,
}

impl Keys {
    /// Presses the keys that come nearest to moving in `direction`, allowing for the turn.
    pub fn walk(&mut self, direction: Vec2, view: Aim, seconds: f32) {
        /// The sine of half the angle between two neighboring combinations.
        const THRESHOLD: f32 = 0.383;
        let (ahead, direction) =
            (heading(view.yaw + self.turn * seconds / 2.0), direction.normalize_or_zero());
        let key = |share: f32| i8::from(share > THRESHOLD) - i8::from(share < -THRESHOLD);
        (self.forward, self.side) = (key(direction.dot(ahead)), key(-direction.dot(ahead.perp())));
    }

    /// As a recording's controls.
    pub fn values(&self) -> [(Symbol, Value); 7] {
        let [turn, look, forward, side, up, fire, weapon] = *CONTROLS;
        let number = |number: f32| Value::Number((f64::from(number) * 10.0).round() / 10.0 + 0.0);
        [
            (turn, number(self.turn)),
            (look, number(self.look)),
            (forward, number(self.forward.into())),
            (side, number(self.side.into())),
            (up, number(self.up.into())),
            (fire, Value::Flag(self.fire)),
            (weapon, Value::Symbol(WEAPON_WORDS[self.weapon.unwrap_or_default() as usize])),
        ]
    }

    /// The reverse of [`Self::values`], for one control. Another name changes nothing.
    pub fn set(&mut self, control: Symbol, value: Value) {
        let number = value.number().unwrap_or(0.0) as f32;
        let key = number.round().clamp(-1.0, 1.0) as i8;
        match CONTROLS.iter().position(|&known| known == control) {
            Some(0) => self.turn = number,
            Some(1) => self.look = number,
            Some(2) => self.forward = key,
            Some(3) => self.side = key,
            Some(4) => self.up = key,
            Some(5) => self.fire = value.is_true(),
            Some(6) => {
                self.weapon = Weapon::ALL
                    .into_iter()
                    .find(|&weapon| value == Value::Symbol(WEAPON_WORDS[weapon as usize]))
            }
            _ => {}
        }
    }

    /// What a player did with a command, given the one before it.
    pub(crate) fn of_command(before: &Command, command: &Command, seconds: f32) -> Self {
        let steps = |axis: usize| f32::from(command.angles[axis].wrapping_sub(before.angles[axis]));
        let rate = |axis| steps(axis) / STEPS_IN_DEGREE / seconds;
        let [forward, side, up] = command.speeds.map(|speed| speed.signum() as i8);
        let (turn, look) = (rate(1), 0.0 - rate(0));
        Self { turn, look, forward, side, up, fire: command.attack, weapon: None }
    }

    /// The command that follows `before`. The server adds `view_turn` to its angles.
    pub(crate) fn command(&self, before: &Command, view_turn: Vec3, milliseconds: u8) -> Command {
        let (view, seconds) = (view_after(before, view_turn), f32::from(milliseconds) / 1000.0);
        let pitch = (view.pitch + self.look * seconds).clamp(-STEEPEST, STEEPEST);
        let angles = [-pitch - view_turn.x, view.yaw + self.turn * seconds - view_turn.y, 0.0];
        Command {
            angles: angles.map(|angle| (wrapped(angle) * STEPS_IN_DEGREE).round() as i32 as i16),
            speeds: [self.forward, self.side, self.up].map(|key| i16::from(key) * KEY_SPEED),
            attack: self.fire,
            milliseconds,
        }
    }
}

/// Where a player looks once a command is sent. Their screen shows it before the server knows.
pub(crate) fn view_after(command: &Command, view_turn: Vec3) -> Aim {
    Aim::of_view(Vec3::from(command.angles.map(f32::from)) / STEPS_IN_DEGREE + view_turn)
}
