use playalike_scene::{Degrees, EntityId, Point, Symbol};

use crate::Args;

/// What a node answers when it is ticked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It did its job.
    Success,
    /// It could not.
    Failure,
    /// It needs more ticks.
    Running,
    /// It was passed over, and counts neither way.
    Skipped,
}

impl Status {
    /// Failure for success, and the reverse.
    pub(crate) fn opposite(self) -> Self {
        Self::from(self != Self::Success)
    }
}

impl From<bool> for Status {
    fn from(succeeded: bool) -> Self {
        if succeeded { Self::Success } else { Self::Failure }
    }
}

/// What an agent asks of the game for one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Intent {
    /// How to move during this tick.
    pub movement: Movement,
    /// An action to start now. It replaces any that is under way.
    pub order: Option<Order>,
    /// The spot at which the order is aimed, if it has one.
    pub point: Option<Point>,
    /// The order's other particulars, such as which spell.
    pub args: Args,
    /// Whether to go on with the action that is under way. Otherwise it is broken off.
    pub keeps_acting: bool,
    /// Whether the action key is pressed with nothing ordered, as people do. A game may show that,
    /// so long as nothing comes of it.
    pub fumbles: bool,
    /// One of the game's own routines, which a context wants run for this tick.
    pub routine: Option<Symbol>,
}

/// How an agent wants to move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Movement {
    /// Stand still.
    #[default]
    Stay,
    /// Walk towards a point, by the game's own routes.
    #[non_exhaustive]
    Toward {
        /// Where to.
        point: Point,
        /// What stands there, if the agent is going for an entity.
        entity: Option<EntityId>,
    },
    /// Hold the keys that go this way, whatever lies there. Learned movement asks for it.
    #[non_exhaustive]
    Along {
        /// On a grid, one of the four keys: a multiple of 90.
        direction: Degrees,
    },
    /// Get out of others' way, if in it.
    Aside,
}

#[doc(hidden)]
impl Movement {
    pub fn toward(point: Point, entity: Option<EntityId>) -> Self {
        Self::Toward { point, entity }
    }

    pub fn along(direction: Degrees) -> Self {
        Self::Along { direction }
    }
}

/// An action for the game to carry out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Order {
    /// What to do, named as in the game's recordings.
    pub verb: Symbol,
    /// What to do it to.
    pub target: Option<EntityId>,
}

impl Order {
    /// An order to do `verb` to `target`.
    pub fn new(verb: Symbol, target: Option<EntityId>) -> Self {
        Self { verb, target }
    }
}

/// How the last intent went: its action if it had one, and otherwise its movement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It is still under way.
    Running,
    /// It was carried out, or there was nothing to carry out.
    #[default]
    Done,
    /// The game refused it. The agent chooses again.
    Failed,
}
