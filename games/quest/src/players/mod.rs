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
