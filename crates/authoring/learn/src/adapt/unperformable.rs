//! What the annotations alone tell: which actions no modifier could ever explain.

use std::collections::BTreeMap;

use playalike_scene::recording::RecordingSource;
use playalike_scene::{Problem, Symbol};
use playalike_tree::{Kind, Tree};

use super::Reason;
use super::route::Route;
use crate::actions::each_action;

pub struct Gap {
    pub verb: Symbol,
    /// Of its target.
    pub kind: Option<Symbol>,
    pub count: usize,
    pub reason: Reason,
}

/// The commonest first.
pub fn unperformable(tree: &Tree, recordings: &dyn RecordingSource) -> Result<Vec<Gap>, Problem> {
    let mut counts = BTreeMap::new();
    recordings.in_batches(&mut |batch| {
        each_action(batch, |action| {
            *counts.entry((action.verb, action.target.map(|it| it.kind()))).or_insert(0) += 1
        });
        Ok(())
    })?;
    let routes = Route::all(tree);
    let gap = |((verb, kind), count): ((Symbol, Option<Symbol>), usize)| {
        let able = || routes.iter().filter(|route| tree.verbs(route.leaf).contains(&verb));
        let fitting = || able().filter(|route| route.target.is_some() == kind.is_some());
        let reason = if able().next().is_none() {
            Reason::NoLeaf
        } else if fitting().next().is_none() {
            Reason::TargetMismatch
        } else {
            kind.filter(|&kind| !fitting().any(|route| may_offer(tree, route, kind)))
                .map(|_| Reason::TargetNotOnOffer)?
        };
        Some(Gap { verb, kind, count, reason })
    };
    let mut gaps: Vec<Gap> = counts.into_iter().filter_map(gap).collect();
    gaps.sort_by_key(|gap| std::cmp::Reverse(gap.count));
    Ok(gaps)
}

/// It may, unless the target comes from Scans alone, and none looks for this kind.
fn may_offer(tree: &Tree, route: &Route, wanted: Symbol) -> bool {
    let kinds = || route.producers.iter().map(|&producer| tree.kind(producer));
    !kinds().any(|kind| matches!(kind, Kind::Scan { .. }))
        || kinds().any(|kind| match kind {
            Kind::Scan { kinds, .. } => kinds.contains(&wanted),
            _ => !matches!(kind, Kind::Filter { .. } | Kind::SetFromList { .. }),
        })
}
