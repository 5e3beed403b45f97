//! The game's input actions: read for a recording, and pressed for an agent.

use godot::classes::{Input, InputEventAction};
use godot::prelude::*;
use playalike::{Point, Symbol, Value};

use crate::body::Body;
use crate::{singleton, symbol};

/// What the move actions are relative to.
#[derive(Clone, Copy, Default, PartialEq, GodotConvert, Var, Export)]
#[godot(via = i64)]
pub enum MoveFrame {
    #[default]
    World,
    Body,
    Camera,
}

#[derive(Default)]
pub struct Scheme {
    /// Left, right, forward and back.
    pub moves: Option<[StringName; 4]>,
    pub frame: MoveFrame,
    pub buttons: Vec<(Symbol, StringName)>,
    pub verbs: Vec<(Symbol, StringName)>,
    pub contact_verbs: Vec<Symbol>,
}

/// Input actions with their strengths.
pub type Pressed = Vec<(StringName, f32)>;

pub fn strength_in(pressed: &Pressed, action: &StringName) -> f32 {
    pressed.iter().find(|it| it.0 == *action).map_or(0.0, |it| it.1)
}

impl Scheme {
    pub fn check(&self) -> Result<(), String> {
        let mut actions = self
            .moves
            .iter()
            .flatten()
            .chain(self.buttons.iter().chain(&self.verbs).map(|it| &it.1));
        let unknown = actions
            .find(|&it| !singleton("InputMap").call("has_action", &[it.to_variant()]).booleanize());
        unknown.map_or(Ok(()), |it| {
            Err(format!(
                "the PlayalikeWorld names the input action `{it}`, which the Input Map lacks"
            ))
        })
    }

    /// The sine and cosine of the direction in which the right one of the move actions leads.
    fn turn(&self, body: &Body) -> (f32, f32) {
        let camera = || {
            let method = if body.is_flat() { "get_camera_2d" } else { "get_camera_3d" };
            Body::of(body.node().get_viewport()?.call(method, &[]).try_to().ok()?)
        };
        let right = match self.frame {
            MoveFrame::World => None,
            MoveFrame::Body => Some(body.right()),
            // One that looks straight down faces no way, but still has a right side.
            MoveFrame::Camera => camera().map(|it| {
                it.to_global(Point::default()).direction(it.to_global(Point::new(1.0, 0.0)))
            }),
        };
        right.map_or((0.0, 1.0), |it| (it.unit_vector().y, it.unit_vector().x))
    }

    /// The controls as a recording has them. The move actions become two axes of the world, so that a camera cannot turn them.
    pub fn read(&self, body: &Body, strength: &dyn Fn(&StringName) -> f32) -> Vec<(Symbol, Value)> {
        let axes = self.moves.iter().flat_map(|moves| {
            let ([left, right, forward, back], (sine, cosine)) =
                (moves.each_ref().map(strength), self.turn(body));
            let Point { x, y, .. } = Point::new(right - left, back - forward).rotated(sine, cosine);
            [("move_x", x), ("move_y", y)].map(|(name, it)| {
                (symbol(name), Value::Number((f64::from(it) * 100.0).round() / 100.0 + 0.0))
            })
        });
        axes.chain(
            self.buttons.iter().map(|(name, action)| (*name, Value::Flag(strength(action) > 0.0))),
        )
        .collect()
    }

    pub fn press_moves(&self, body: &Body, direction: Point, pressed: &mut Pressed) {
        let Some(moves) = &self.moves else { return };
        let (sine, cosine) = self.turn(body);
        let Point { x, y, .. } = direction.rotated(-sine, cosine);
        pressed.extend(moves.iter().cloned().zip([-x, x, -y, y]).filter(|it| it.1 > 1e-3));
    }
}

/// Brings the engine's `Input` from one state to the next, by events, so that `_input` hears of it too.
pub fn press_for_all(before: &Pressed, now: &Pressed) {
    let released = before.iter().filter(|it| strength_in(now, &it.0) == 0.0).map(|it| (&it.0, 0.0));
    let changed =
        now.iter().filter(|it| strength_in(before, &it.0) != it.1).map(|it| (&it.0, it.1));
    for (action, strength) in released.chain(changed) {
        Input::singleton().parse_input_event(&event(action, strength));
    }
    (before != now).then(|| Input::singleton().flush_buffered_events());
}

/// Once the caller has returned, since a handler of the events may call it.
pub fn release_later(pressed: &Pressed) {
    pressed.iter().for_each(|(action, _)| {
        _ = Input::singleton().call_deferred("parse_input_event", vslice![event(action, 0.0)])
    });
}

fn event(action: &StringName, strength: f32) -> Gd<InputEventAction> {
    let mut event = InputEventAction::new_gd();
    event.set_action(action);
    event.set_pressed(strength > 0.0);
    event.set_strength(strength);
    event
}
