//! The leaves that make a choice of target explicit: Scan, Filter and SetFromList.

use playalike_scene::expr::{Expr, VarId};
use playalike_scene::{EntityId, Symbol, Value};

use super::Pass;
use crate::Status;
use crate::modifiers::{Candidate, Modifier, ModifierDecider};
use crate::tree::Node;

impl<M: ModifierDecider> Pass<'_, M> {
    pub(super) fn scan(
        &mut self,
        kinds: &[Symbol],
        within: f32,
        capacity: u16,
        into: VarId,
    ) -> Status {
        let (view, nearby) = (self.agent.view, &mut self.scratch.nearby);
        let found = nearby.nearest(&view, kinds, within, capacity.into());
        self.tree.variables[into.0 as usize].set_list(self.agent.memory, found);
        Status::Success
    }

    /// Succeeds even if nothing is left. It is the choice after it that fails.
    pub(super) fn filter(&mut self, node: &Node, list: VarId, keep: &Expr, into: VarId) -> Status {
        self.gather(list, Some(keep));
        let keeps_all = self
            .site(node, Modifier::SetPreference)
            .is_some_and(|site| self.deactivates_filter(site));
        self.store_candidates(into, keeps_all)
    }

    pub(super) fn set_from_list(
        &mut self,
        node: &Node,
        list: VarId,
        lowest: Option<&Expr>,
        into: VarId,
    ) -> Status {
        self.gather(list, None);
        self.rank(lowest);
        let preferred =
            self.site(node, Modifier::SetPreference).and_then(|site| self.preferred(site));
        let chosen: Option<EntityId> =
            preferred.or(self.scratch.candidates.first().map(|first| first.entity));
        self.agent.set(into, chosen.map_or(Value::Nothing, Value::Entity));
        chosen.is_some().into()
    }

    /// Makes candidates of the list's entities that are still in the scene.
    fn gather(&mut self, list: VarId, keep: Option<&Expr>) {
        let agent = &self.agent;
        let present =
            agent.blackboard().list(list).filter(|&entity| agent.view.scene.get(entity).is_some());
        self.scratch.candidates.clear();
        self.scratch.candidates.extend(present.zip(0..).map(|(entity, place)| {
            let is_accepted = keep.is_none_or(|keep| {
                keep.holds(&agent.view, &agent.blackboard(), Value::Entity(entity))
            });
            Candidate { entity, is_accepted, key: 0.0, place }
        }));
    }

    /// Sorts the candidates as a SetFromList would take them.
    pub(crate) fn rank(&mut self, lowest: Option<&Expr>) {
        let Some(lowest) = lowest else { return };
        let candidates = &mut self.scratch.candidates;
        for candidate in candidates.iter_mut() {
            // Adding zero turns -0 into 0, which `total_cmp` would tell apart.
            let key = self.agent.eval(lowest, Value::Entity(candidate.entity)).number();
            candidate.key = key.unwrap_or(f64::INFINITY) + 0.0;
        }
        candidates.sort_unstable_by(|left, right| {
            left.key.total_cmp(&right.key).then(left.place.cmp(&right.place))
        });
    }

    fn store_candidates(&mut self, into: VarId, keeps_all: bool) -> Status {
        let kept =
            self.scratch.candidates.iter().filter(|candidate| keeps_all || candidate.is_accepted);
        self.tree.variables[into.0 as usize]
            .set_list(self.agent.memory, kept.map(|candidate| candidate.entity));
        Status::Success
    }
}
