//! What a learned point is measured from.

use playalike_scene::{Entity, EntityId, Point, Pose, Symbol, View};
use serde::{Deserialize, Serialize};

/// In files it reads `self`, `target`, `nearest KIND` or `map NAME`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Anchor {
    Target,
    Actor,
    /// The origin of this map, which means nothing on another.
    Map(Symbol),
    Nearest(Symbol),
}

impl Anchor {
    pub fn entity<'a>(self, view: &View<'a>, target: Option<EntityId>) -> Option<&'a Entity> {
        match self {
            Self::Target => view.scene.get(target?),
            Self::Actor => view.scene.get(view.actor),
            Self::Map(_) => None,
            Self::Nearest(kind) => view.nearest_of(kind),
        }
    }

    pub fn pose(self, view: &View<'_>, target: Option<EntityId>) -> Option<Pose> {
        match self {
            Self::Map(map) => (map == view.level.map).then(Pose::default),
            _ => self.entity(view, target).map(|entity| view.pose_of(entity)),
        }
    }
}

impl TryFrom<String> for Anchor {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.split_once(' ') {
            None if text == "self" => Ok(Self::Actor),
            None if text == "target" => Ok(Self::Target),
            Some(("nearest", kind)) => Ok(Self::Nearest(kind.into())),
            Some(("map", map)) => Ok(Self::Map(map.into())),
            _ => Err(format!("`{text}` is not `self`, `target`, `nearest KIND` or `map NAME`")),
        }
    }
}

impl From<Anchor> for String {
    fn from(anchor: Anchor) -> Self {
        match anchor {
            Anchor::Target => "target".into(),
            Anchor::Actor => "self".into(),
            Anchor::Map(map) => format!("map {map}"),
            Anchor::Nearest(kind) => format!("nearest {kind}"),
        }
    }
}

/// An origin, and the direction of the x axis.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    origin: Point,
    sine: f32,
    cosine: f32,
}

impl Frame {
    /// The x axis is the map's, or runs from the actor `toward` another anchor. Toward the actor
    /// itself, it is the way that the origin faces.
    pub fn new(
        origin: Anchor,
        toward: Option<Anchor>,
        pose: &dyn Fn(Anchor) -> Option<Pose>,
    ) -> Option<Self> {
        let origin = pose(origin)?;
        let angle = match toward {
            None => 0.0,
            Some(Anchor::Actor) => origin.facing.0,
            Some(other) => pose(Anchor::Actor)?.position.direction(pose(other)?.position).0,
        };
        let (sine, cosine) = libm::sincosf(angle.to_radians());
        Some(Self { origin: origin.position, sine, cosine })
    }

    pub fn point_at(self, offset: Point) -> Point {
        self.origin + offset.rotated(self.sine, self.cosine)
    }

    pub fn offset_of(self, point: Point) -> Point {
        (point - self.origin).rotated(-self.sine, self.cosine)
    }
}
