//! The paper's Explain: regresses from each lowest subtree that can perform the player's action.

use playalike_scene::Value;
use playalike_tree::{Kind, Order, Preset};

use super::regress::Search;
use super::route::Route;
use super::{Adapter, Reason, Unexplained};
use crate::ghost::Ghost;
use crate::script::Case;

/// How badly a route suits the action, in the scene in which the player took it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Misfit {
    rejecting_filters: usize,
    failing_checks: usize,
}

impl Adapter {
    /// The paper takes the first explanation that works, which can be nonsense to a designer: the
    /// onion branch, with its Filter off, explains the taking of a dish. So by default the routes
    /// whose filters accept the target go first, and the best of their explanations wins.
    pub(super) fn explain(
        &self,
        ghost: &mut Ghost<'_>,
        follows_unexplained: bool,
    ) -> Result<Vec<Case>, Unexplained> {
        let Order { verb, target, .. } = ghost.step.order();
        let able = self.routes.iter().filter(|route| self.tree.verbs(route.leaf).contains(&verb));
        let fits = |route: &&Route| {
            !matches!(self.tree.kind(route.leaf), Kind::Act { .. })
                || route.target.is_some() == target.is_some()
        };
        if let Some(route) = able.clone().next().filter(|_| !able.clone().any(|route| fits(&route)))
        {
            return Err(Unexplained { reason: Reason::TargetMismatch, node: Some(route.leaf) });
        }
        let rates = self.preset != Preset::Paper;
        let rate = |route| (if rates { misfit(ghost, route) } else { Misfit::default() }, route);
        let mut routes: Vec<(Misfit, &Route)> = able.filter(fits).map(rate).collect();
        routes.sort_by_key(|&(misfit, _)| misfit);
        let mut search = Search::new(ghost, self.preset);
        for alike in
            routes.chunk_by(|left, right| left.0.rejecting_filters == right.0.rejecting_filters)
        {
            if !search.is_solved() {
                alike.iter().for_each(|(_, route)| search.regress_from(route));
            }
        }
        // The tree was reset after that step, so it no longer stands where this action comes next.
        let has_lost_its_place = follows_unexplained
            && !routes.is_empty()
            && routes.iter().all(|(_, route)| route.follows_action);
        search.into_result().map_err(|why| match has_lost_its_place {
            true => Unexplained { reason: Reason::AfterUnexplained, ..why },
            false => why,
        })
    }
}

fn misfit(ghost: &mut Ghost<'_>, route: &Route) -> Misfit {
    let (tree, target) =
        (ghost.tree, ghost.step.action.target.map_or(Value::Nothing, Value::Entity));
    let count = ghost.at_action(route.target, |view, blackboard| {
        let fails = |node: &&_| match tree.kind(**node) {
            Kind::Filter { keep: rule, .. } | Kind::Check(rule) => {
                !rule.eval(view, &blackboard, target).is_true()
            }
            _ => false,
        };
        Misfit {
            rejecting_filters: route.producers.iter().filter(fails).count(),
            failing_checks: route.guards.iter().filter(fails).count(),
        }
    });
    count.unwrap_or_default()
}
