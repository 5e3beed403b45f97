//! The `[steering]` of contexts that work the keys for a tree: the output `move`, and the keys that it stands for.

use playalike_scene::expr::VarId;
use playalike_scene::{Degrees, Point, Pose, Symbol, Value};
use playalike_tree::movement::Ground;

/// In the order of their variables.
pub(crate) const VARIABLES: [&str; 5] = ["target", "acted", "course", "direction", "ahead"];
/// The values of `move` that are no turns, and their codes. Only where any direction can be taken are there the last two.
pub(crate) const MOVE_WORDS: [&str; 4] = ["stay", "act", "route", "straight_on"];
pub(crate) const STAY: usize = 0;
pub(crate) const ACT: usize = 1;
const ROUTE: usize = 2;
const STRAIGHT_ON: usize = 3;
/// Into how many parts a full turn is divided, where any direction can be taken.
const VEERS: usize = 12;
/// Directions that differ by less are one.
const SAME_DIRECTION: f32 = 10.0;
/// A key is down if this much of the direction lies along its axis: just under the sine of 22.5 degrees.
const KEY_DOWN_FROM: f32 = 0.38;

/// What the keys do for one decision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    Stay,
    /// The action key.
    Act,
    /// Along the shortest route, as the game finds it.
    Route,
    Along(Degrees),
}

/// A control, and the value that it has while a key is down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    pub control: Symbol,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub struct Steering {
    pub ground: Ground,
    /// How many ways a player can go, unless it is any.
    pub directions: Option<usize>,
    /// Toward 0, 90, 180 and 270 degrees. Without them, moves are inferred from positions.
    pub keys: Option<[Key; 4]>,
    pub act_key: Option<Key>,
    /// The verbs that need no action key.
    pub on_contact: Vec<Symbol>,
    /// The index of `move` among the outputs.
    pub output: usize,
    /// That of `tilt`, if the keys are an analog stick.
    pub tilt: Option<usize>,
    pub(crate) first_variable: u32,
}

impl Key {
    /// From 0 to 1, or more for a stick that is read in other units.
    pub fn pressure(self, held: Value) -> f32 {
        match (self.value, held.number()) {
            (Value::Symbol(_), _) | (_, None) => f32::from(held == self.value),
            (full, Some(amount)) => (amount / full.number().unwrap_or(1.0)).max(0.0) as f32,
        }
    }

    /// A word has no value for being up, and is left to the game.
    fn at(self, pressure: f32) -> Option<Value> {
        match self.value {
            Value::Number(full) => Some(Value::Number(full * f64::from(pressure) + 0.0)),
            Value::Flag(_) => Some(Value::Flag(pressure > 0.0)),
            word => (pressure > 0.0).then_some(word),
        }
    }
}

impl Steering {
    /// In the order of [`VARIABLES`].
    pub(crate) fn variables(&self) -> [VarId; 5] {
        std::array::from_fn(|index| VarId(self.first_variable + index as u32))
    }

    pub(crate) fn is_point_and_click(&self) -> bool {
        self.keys.is_none() && self.directions.is_none()
    }

    /// How many turns `move` has, and an input `around` has columns.
    pub fn turns(&self) -> usize {
        self.directions.unwrap_or(VEERS)
    }

    /// The code of the turn by nothing.
    pub(crate) fn first_turn(&self) -> usize {
        if self.directions.is_some() { ROUTE } else { STRAIGHT_ON + 1 }
    }

    /// So many parts of a full turn, which need not be whole.
    pub(crate) fn turned(&self, Degrees(from): Degrees, parts: f32) -> Degrees {
        Degrees(from + parts * 360.0 / self.turns() as f32).normalized()
    }

    /// The values of `move`, by their codes.
    pub(crate) fn values(&self) -> Vec<Value> {
        let words = MOVE_WORDS[..self.first_turn()].iter();
        let turn = |parts: usize| Value::Number(self.turned(Degrees(0.0), parts as f32).0.into());
        words.map(|&word| Value::Symbol(word.into())).chain((0..self.turns()).map(turn)).collect()
    }

    /// Raises the odds between the directions in these scores of `move` to a power.
    pub fn sharpen(scores: &mut [f32], power: f32) {
        if power != 1.0 {
            playalike_net::sharpen(&mut scores[ACT + 1..], power);
        }
    }

    /// Whether a player who was moving keeps to their way with this code.
    pub fn goes_on(&self, code: usize) -> bool {
        code == ROUTE || self.directions.is_none() && code == STRAIGHT_ON
    }

    /// Whether the move with this code goes anywhere.
    pub fn is_step(code: usize) -> bool {
        code > ACT
    }

    /// What turns are measured from: with a few directions the course, and else the route.
    pub(crate) fn front(&self, course: Degrees, route: Option<Degrees>) -> Degrees {
        route.filter(|_| self.directions.is_none()).unwrap_or(course)
    }

    /// The nearest direction that can be taken.
    pub(crate) fn snapped(&self, direction: Degrees) -> Degrees {
        let parts = direction.0 / 360.0 * self.turns() as f32;
        self.turned(Degrees(0.0), if self.directions.is_some() { parts.round() } else { parts })
    }

    pub(crate) fn encode(&self, made: Move, course: Degrees, route: Option<Degrees>) -> usize {
        let direction = match made {
            Move::Stay => return STAY,
            Move::Act => return ACT,
            Move::Route => route.unwrap_or(course),
            Move::Along(direction) => direction,
        };
        let is_along = |way: Degrees| {
            self.directions.is_none() && direction.turn_from(way).0.abs() < SAME_DIRECTION
        };
        if route.is_some_and(is_along) {
            return ROUTE;
        } else if is_along(course) {
            return STRAIGHT_ON;
        }
        let turns = self.turns() as f32;
        let parts = direction.turn_from(self.front(course, route)).0 / 360.0 * turns;
        self.first_turn() + parts.round().rem_euclid(turns) as usize
    }

    /// A `draw` from 0 to 1 places a direction within its part of the full turn.
    pub(crate) fn decode(
        &self,
        code: usize,
        course: Degrees,
        route: Option<Degrees>,
        draw: f32,
    ) -> Move {
        let scatter = if self.directions.is_some() { 0.0 } else { draw - 0.5 };
        match (code, code.checked_sub(self.first_turn())) {
            (_, Some(parts)) => {
                Move::Along(self.turned(self.front(course, route), parts as f32 + scatter))
            }
            (STAY, _) => Move::Stay,
            (ACT, _) => Move::Act,
            (ROUTE, _) => Move::Route,
            _ => Move::Along(course),
        }
    }

    /// What two poses show. On a grid, turning on the spot takes a key too.
    pub fn inferred(&self, before: Pose, after: Pose, shortest_step: f32) -> Move {
        let step = after.position - before.position;
        if Point::new(step.x, step.y).distance(Point::default()) > shortest_step {
            Move::Along(before.position.direction(after.position))
        } else if self.ground == Ground::Grid && before.facing != after.facing {
            Move::Along(after.facing)
        } else {
            Move::Stay
        }
    }

    /// A word is never given, since the game could not tell a fumble from an order by it.
    pub(crate) fn act_control(&self, is_down: bool) -> Option<(Symbol, Value)> {
        let key = self.act_key.filter(|key| key.value.symbol().is_none())?;
        Some((key.control, key.at(is_down.into())?))
    }

    /// Each control's value for going this way, or nowhere. Only a stick has a `tilt`.
    pub(crate) fn controls(
        &self,
        direction: Option<Degrees>,
        tilt: Option<f32>,
    ) -> impl Iterator<Item = (Symbol, Value)> {
        let Point { x, y, .. } = direction.map(Degrees::unit_vector).unwrap_or_default();
        let pressure =
            move |part: f32| tilt.map_or(f32::from(part > KEY_DOWN_FROM), |it| it * part.max(0.0));
        let (pressures, keys) = ([x, y, -x, -y].map(pressure), self.keys);
        (0..4).filter_map(move |index| {
            let (key, opposite) = (keys?[index], (index + 2) % 4);
            // One axis serves two keys, and gets one value.
            let yields = key.control == keys?[opposite].control
                && (pressures[index], index) < (pressures[opposite], opposite);
            Some((key.control, key.at(pressures[index]).filter(|_| !yields)?))
        })
    }
}
