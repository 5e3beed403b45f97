//! The targets among which a player chose.

use std::collections::BTreeSet;

use playalike_scene::{Entity, EntityId, Symbol, Value, View};

use super::Candidates;

/// Those that a Scan would list, in its order. If they are too many, the nearest of each kind stay.
pub fn candidates<'a>(
    view: &View<'a>,
    kinds: &BTreeSet<Symbol>,
    target: Option<EntityId>,
) -> Vec<&'a Entity> {
    const MOST: usize = Candidates::BITS as usize;
    let mut ranked = Vec::new();
    for &kind in kinds {
        let others = view.scene.of_kind(kind).filter(|it| it.id() != view.actor);
        let mut own =
            Vec::from_iter(others.map(|it| (it.pose.position.distance(view.pose.position), it)));
        own.sort_by(|one, other| one.0.total_cmp(&other.0));
        ranked.extend(
            own.into_iter().enumerate().map(|(rank, (_, it))| (Some(it.id()) != target, rank, it)),
        );
    }
    ranked.sort_by_key(|&(is_other, rank, _)| (is_other, rank));
    let routes = ranked.into_iter().map(|(.., it)| (view.path_to(Value::Entity(it.id())), it));
    let mut reached =
        Vec::from_iter(routes.take(4 * MOST).filter(|it| it.0.is_finite()).take(MOST));
    reached.sort_by(|one, other| one.0.total_cmp(&other.0).then(one.1.id().cmp(&other.1.id())));
    reached.into_iter().map(|(_, it)| it).collect()
}
