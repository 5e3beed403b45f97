//! An action's parameters: its point and its args. An `Act` gives some, and the model draws the rest.

mod args;
mod draw;
mod frame;
mod policy;

use playalike_scene::expr::Expr;
use playalike_scene::{Symbol, Value, View};

pub use args::Args;
pub(crate) use draw::Workspace;
pub use frame::{Anchor, Frame};
pub use policy::{Choice, ParameterPolicy, Rule, Test, index_features, nearest_kind, observe};

use crate::choice::{Family, Feature};
use crate::{Blackboard, Intent};

/// In the order in which they are drawn, so that a spot can depend on the spell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Parameter {
    Arg(Symbol),
    Point,
}

impl Parameter {
    /// By which an `Overlook` names it, and later parameters depend on it.
    pub fn feature(self) -> Feature {
        match self {
            Self::Arg(name) => Feature::new(Family::Arg, name),
            Self::Point => Feature::new(Family::Point, "".into()),
        }
    }

    pub fn name(self) -> &'static str {
        if let Self::Arg(name) = self { name.as_str() } else { "point" }
    }

    /// What an `Act` gives for it. As a point, an entity stands for its place.
    pub fn written(self, expression: &Expr, view: &View<'_>, blackboard: Blackboard<'_>) -> Value {
        let value = expression.eval(view, &blackboard, Value::Nothing);
        match self {
            Self::Arg(_) => value,
            Self::Point => {
                view.locate(value).map_or(Value::Nothing, |it| Value::Point(it.position))
            }
        }
    }

    pub(crate) fn put(self, value: Value, intent: &mut Intent) {
        match self {
            Self::Arg(name) => intent.args.add(name, value),
            Self::Point => intent.point = value.point(),
        }
    }
}
