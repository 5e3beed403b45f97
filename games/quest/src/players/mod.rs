//! Whoever is at a character's controls.

mod hands;
mod synthetic;

use playalike::{Agent, Intent, Movement, Outcome};
use playalike_scene::{EntityId, Point, View};

pub use hands::{Gesture, Hands};
pub use synthetic::{PLANTED, Synthetic};

use crate::sight::Sight;
use crate::{Command, Verb, Walk, World};

pub enum Player {
    Person(Hands),
    Synthetic(Synthetic),
    /// With how its last intent went.
    Agent(Agent, Outcome),
}

impl Command {
    pub fn of(intent: Intent, agent: &Agent) -> Self {
        Self {
            walk: match intent.movement {
                Movement::Toward { point, .. } => Walk::To(point),
                Movement::Along { direction, .. } => {
                    let (y, x) = libm::sincosf(direction.0.to_radians());
                    Walk::Along(Point::new(x, y))
                }
                _ => hands::steered(agent.controls()),
            },
            order: intent.order.and_then(|order| Verb::named(order.verb).zip(order.target)),
            interface: None,
        }
    }
}

impl Player {
    pub(crate) fn command(&mut self, id: EntityId, world: &World) -> Command {
        let level = &world.map.level;
        let sight = || View::of(id, level, world.scene()).and_then(Sight::new);
        match self {
            Self::Person(hands) => {
                sight().map(|sight| hands.command(&sight, world)).unwrap_or_default()
            }
            Self::Synthetic(player) => {
                sight().map(|sight| player.command(&sight, world)).unwrap_or_default()
            }
            Self::Agent(agent, outcome) => {
                let intent = agent.tick(level, world.scene(), world.interval(), *outcome);
                // Until the world says that it was carried out.
                *outcome = if intent.order.is_some() { Outcome::Failed } else { Outcome::Done };
                Command::of(intent, agent)
            }
        }
    }

    pub(crate) fn has_acted(&mut self) {
        if let Self::Agent(_, outcome) = self {
            *outcome = Outcome::Done;
        }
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
