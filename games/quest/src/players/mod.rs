//! What people, synthetic players and agents have a character do.

mod synthetic;
mod user_input;

use playalike_agent::{Intent, Movement};
use playalike_scene::{EntityId, Point, Symbol, Value, View};

pub use synthetic::{PLANTED, Synthetic};
pub use user_input::UserInput;

use crate::sight::Sight;
use crate::{Command, Verb, Walk, World};

pub enum Player {
    Person(UserInput),
    Synthetic(Synthetic),
}

impl Command {
    pub fn of(intent: Intent, controls: impl Iterator<Item = (Symbol, Value)>) -> Self {
        Self {
            walk: match intent.movement {
                Movement::Toward { point, .. } => Walk::To(point),
                Movement::Along { direction, .. } => {
                    let (y, x) = libm::sincosf(direction.0.to_radians());
                    Walk::Along(Point::new(x, y))
                }
                _ => user_input::steered(controls),
            },
            order: intent.order.and_then(|order| Verb::named(order.verb).zip(order.target)),
            interface: None,
        }
    }
}

impl Player {
    pub(crate) fn command(&mut self, id: EntityId, world: &World) -> Command {
        let sight = View::of(id, &world.map.level, world.scene()).and_then(Sight::new);
        sight.map_or_else(Command::default, |sight| match self {
            Self::Person(user) => user.command(&sight, world),
            Self::Synthetic(player) => player.command(&sight, world),
        })
    }
}

/// Walks up to a target, and then does to it what its kind calls for. None if nothing can be.
fn approach(target: EntityId, sight: &Sight<'_>, world: &World) -> Option<Command> {
    let entity = world.scene().get(target)?;
    let (verb, position) = (Verb::for_kind(entity.kind())?, entity.pose.position);
    Some(match world.is_in_reach(sight.view.pose, position) {
        true => Command { order: Some((verb, target)), ..Command::default() },
        false => Command { walk: Walk::To(position), ..Command::default() },
    })
}
