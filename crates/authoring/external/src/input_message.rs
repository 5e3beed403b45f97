//! One agent's intent and controls, as a game reads them.

use std::ops::Not;

use playalike_agent::{Intent, Movement, Order};
use playalike_game::Input;
use playalike_scene::{Attributes, Degrees, EntityId, Point, Symbol};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InputMessage {
    pub actor: EntityId,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<ActionMessage>,
    #[serde(default, skip_serializing_if = "Not::not")]
    keeps_acting: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    toward: Option<Toward>,
    #[serde(skip_serializing_if = "Option::is_none")]
    along: Option<Degrees>,
    #[serde(default, skip_serializing_if = "Not::not")]
    aside: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    fumbles: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    routine: Option<Symbol>,
    #[serde(default)]
    pub(crate) controls: Attributes,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ActionMessage {
    verb: Symbol,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<EntityId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    point: Option<Point>,
    #[serde(default, skip_serializing_if = "Attributes::is_empty")]
    args: Attributes,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Toward {
    point: Point,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<EntityId>,
    /// Where one step along the shortest route ends, for a game without routes of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<Point>,
}

impl InputMessage {
    /// `next` gives the end of one step towards a point.
    pub fn of(input: &Input, next: impl FnOnce(Point) -> Option<Point>) -> Self {
        let Intent { movement, order, point, args, keeps_acting, fumbles, routine, .. } =
            input.intent;
        let action = |Order { verb, target, .. }| ActionMessage {
            verb,
            target,
            point,
            args: args.iter().collect(),
        };
        let (toward, along) = match movement {
            Movement::Toward { point, entity, .. } => {
                (Some(Toward { point, target: entity, next: next(point) }), None)
            }
            Movement::Along { direction, .. } => (None, Some(direction)),
            _ => (None, None),
        };
        Self {
            actor: input.entity,
            action: order.map(action),
            keeps_acting,
            toward,
            along,
            aside: movement == Movement::Aside,
            fumbles,
            routine,
            controls: input.controls.iter().copied().collect(),
        }
    }

    pub fn to_input(&self) -> Input {
        let mut intent = Intent::default();
        intent.movement = match (&self.toward, self.along) {
            (Some(toward), _) => Movement::toward(toward.point, toward.target),
            (None, Some(direction)) => Movement::along(direction),
            (None, None) if self.aside => Movement::Aside,
            (None, None) => Movement::Stay,
        };
        if let Some(action) = &self.action {
            (intent.order, intent.point) =
                (Some(Order::new(action.verb, action.target)), action.point);
            action.args.iter().for_each(|(name, value)| intent.args.add(name, value));
        }
        (intent.keeps_acting, intent.fumbles) = (self.keeps_acting, self.fumbles);
        intent.routine = self.routine;
        Input { entity: self.actor, intent, controls: self.controls.iter().collect() }
    }
}
