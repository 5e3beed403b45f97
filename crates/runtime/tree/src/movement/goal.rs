//! What a walker goes by: its goal, its neighbor, and the facts of both.

use playalike_scene::{Entity, EntityId, Point, Value, View};

use crate::choice::{Family, Feature, Measure};

/// Where the tree wants to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    pub point: Point,
    pub entity: Option<EntityId>,
    pub path: f32,
    pub is_in_range: bool,
    /// Whether it is in a state in which no player could act on it, as a pot that is still cooking.
    pub is_shut: bool,
    /// If so, and it could be in the way there: the share of such waits that players spent out of its range.
    pub aloofness: f32,
}

/// An entity's kind, words and flags, and its small whole numbers as words.
pub fn facts(family: Family, entity: &Entity) -> impl Iterator<Item = Feature> {
    let kind = Measure::Kind.feature().fact(Value::Symbol(entity.kind()));
    kind.into_iter()
        .chain(Feature::of_attributes(family, entity).filter_map(|(feature, it)| feature.fact(it)))
}

/// The nearest other entity of the walker's kind.
pub fn neighbor<'a>(view: &View<'a>) -> Option<&'a Entity> {
    let others = view.scene.of_kind(view.scene.get(view.actor)?.kind());
    let distance = |other: &Entity| other.pose.position.distance(view.pose.position);
    others
        .filter(|other| other.id() != view.actor)
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
