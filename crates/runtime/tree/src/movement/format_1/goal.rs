//! What a walker goes by: its goal, and the facts of an entity.

use playalike_scene::{Entity, EntityId, Point, Value};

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
