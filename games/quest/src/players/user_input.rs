//! A person's keys and clicks.

use std::collections::VecDeque;

use playalike_scene::{Entity, EntityId, Point, Symbol, Value};
use serde::Deserialize;

use crate::sight::{Role, Sight};
use crate::world::approach;
use crate::{Command, NAMES, Walk, World};

/// How far the action key looks for something to do.
const ARMS_LENGTH: f32 = 7.0;
const MOST_WAITING: usize = 8;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InputEvent {
    /// The direction of the keys that are held.
    Steer(Point),
    GoTo(Point),
    Pick(EntityId),
    /// The action key.
    Use,
    /// Opens or closes the quest log.
    Log(bool),
}

#[derive(Default)]
pub struct UserInput {
    /// One is heard on each tick, so that even the shortest tap takes a step.
    waiting: VecDeque<InputEvent>,
    walk: Walk,
    /// What was clicked, with its kind at the time.
    clicked: Option<(EntityId, Symbol)>,
}

impl UserInput {
    pub fn handle(&mut self, event: InputEvent) {
        if self.waiting.len() == MOST_WAITING {
            self.waiting.pop_front();
        }
        self.waiting.push_back(event);
    }

    pub(super) fn command(&mut self, sight: &Sight<'_>, world: &World) -> Command {
        let interface = self.waiting.pop_front().and_then(|event| self.hear(event, sight));
        let clicked = self.clicked.filter(|&(target, kind)| sight.kind(target) == Some(kind));
        let command = clicked.and_then(|(target, _)| approach(target, sight.view.pose, world));
        self.clicked = clicked.filter(|_| command.is_some_and(|command| command.order.is_none()));
        let walking = Command { walk: self.walk, ..Command::default() };
        Command { interface, ..command.unwrap_or(walking) }
    }

    /// Gives the interface event, if the event is one.
    fn hear(&mut self, event: InputEvent, sight: &Sight<'_>) -> Option<(Symbol, Option<EntityId>)> {
        let target = match event {
            InputEvent::Log(is_open) => {
                return Some((if is_open { NAMES.open_log } else { NAMES.close_log }, None));
            }
            InputEvent::Steer(direction) if direction == Point::default() => {
                self.walk = Walk::Stay;
                return None;
            }
            InputEvent::Steer(direction) => {
                (self.walk, self.clicked) = (Walk::Along(direction), None);
                return None;
            }
            InputEvent::GoTo(point) => {
                (self.walk, self.clicked) = (Walk::To(Point::new(point.x, point.y)), None);
                return None;
            }
            InputEvent::Pick(target) => target,
            InputEvent::Use => handiest(sight)?,
        };
        (self.walk, self.clicked) = (Walk::Stay, Some((target, sight.kind(target)?)));
        Some((NAMES.select, Some(target)))
    }
}

/// Of what is near: one's own kill, or else what a quest calls for, or else anything.
fn handiest(sight: &Sight<'_>) -> Option<EntityId> {
    let distance = |entity: &Entity| sight.view.pose.position.distance(entity.pose.position);
    let rank = |entity: &Entity| {
        let is_called_for = matches!(sight.role(entity.id()), Some(Role::Business | Role::Task));
        (!sight.is_my_corpse(entity.id()), !is_called_for)
    };
    let near = sight.inhabitants().filter(|entity| distance(entity) <= ARMS_LENGTH);
    let best = near.min_by(|a, b| rank(a).cmp(&rank(b)).then(distance(a).total_cmp(&distance(b))));
    // Pressing it again must not take a player out of their fight.
    best.map(Entity::id).filter(|_| sight.foe().is_none())
}

/// The walk that an agent's networks ask for.
pub fn steered(controls: impl Iterator<Item = (Symbol, Value)>) -> Walk {
    const DEAD_ZONE: f32 = 0.3;
    let mut direction = Point::default();
    for (name, value) in controls {
        let amount = value.number().unwrap_or(0.0) as f32;
        if name == NAMES.walk_x {
            direction.x = amount;
        } else if name == NAMES.walk_y {
            direction.y = amount;
        }
    }
    if direction.distance(Point::default()) > DEAD_ZONE {
        Walk::Along(direction)
    } else {
        Walk::Stay
    }
}
