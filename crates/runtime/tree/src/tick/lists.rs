//! The leaves that make a choice of target explicit: Scan, Filter and SetFromList.
//!
//! A list that goes straight from one of them to the next stays in the scratch memory.

use playalike_scene::expr::{Candidates, Expr, Scope, VarId};
use playalike_scene::{EntityId, Symbol, Value, set_bits};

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
        let list = &self.tree.variables[into.0 as usize];
        let (view, nearby) = (&self.agent.view, &mut self.scratch.nearby);
        nearby.search(view, kinds, within, capacity.into());
        self.scratch.has_just_scanned = list.is_transient;
        if !list.is_transient {
            list.set_list(self.agent.memory, nearby.found(view).map(|(entity, _)| entity));
        }
        Status::Success
    }

    /// Succeeds even if nothing is left. It is the choice after it that fails.
    pub(super) fn filter(&mut self, node: &Node, list: VarId, keep: &Expr, into: VarId) -> Status {
        let site = self.site(node, Modifier::SetPreference);
        let is_filtered = site.is_none() && self.filter_before_routes(list, keep);
        self.gather(list);
        if !is_filtered {
            self.judge(keep);
            if !site.is_some_and(|site| self.deactivates_filter(site)) {
                self.scratch.candidates.retain(|candidate| candidate.is_accepted);
            }
        }
        let kept = self.scratch.candidates.iter().map(|candidate| candidate.entity);
        self.tree.variables[into.0 as usize].set_list(self.agent.memory, kept);
        Status::Success
    }

    pub(super) fn set_from_list(
        &mut self,
        node: &Node,
        list: VarId,
        lowest: Option<&Expr>,
        into: VarId,
    ) -> Status {
        self.gather(list);
        self.rank(lowest);
        let preferred =
            self.site(node, Modifier::SetPreference).and_then(|site| self.preferred(site));
        let chosen: Option<EntityId> =
            preferred.or(self.scratch.candidates.first().map(|first| first.entity));
        self.agent.set(into, chosen.map_or(Value::Nothing, Value::Entity));
        chosen.is_some().into()
    }

    /// Drops what a Filter rejects from the Scan before it, where that makes no difference but to the time.
    fn filter_before_routes(&mut self, list: VarId, keep: &Expr) -> bool {
        let (view, blackboard) = (&self.agent.view, self.agent.blackboard());
        let nearby = &mut self.scratch.nearby;
        let is_scans =
            self.scratch.has_just_scanned && self.tree.variables[list.0 as usize].is_transient;
        // Where there are more than the list has room for, the rejected ones take up some of that.
        if !is_scans || nearby.unmeasured_within.is_none() || nearby.places.len() > nearby.most {
            return false;
        }
        let (mut scope, mut kept) = (Scope::new(view, &blackboard), 0);
        for start in (0..nearby.places.len()).step_by(Candidates::MOST) {
            let batch = Candidates::new(view.scene, nearby.places[start..].iter().map(|it| it.1));
            for place in set_bits(scope.holds_for(keep, &batch)) {
                nearby.places[kept] = nearby.places[start + place];
                kept += 1;
            }
        }
        nearby.places.truncate(kept);
        true
    }

    /// Makes accepted candidates of the list's entities that are still in the scene.
    fn gather(&mut self, list: VarId) {
        let (view, variable) = (&self.agent.view, &self.tree.variables[list.0 as usize]);
        let candidates = &mut self.scratch.candidates;
        let new = |entity, path| Candidate { entity, is_accepted: true, path, key: 0.0, place: 0 };
        if std::mem::take(&mut self.scratch.has_just_scanned) && variable.is_transient {
            candidates.clear();
            let found = self.scratch.nearby.found(view);
            candidates.extend(found.map(|(entity, path)| new(entity, Some(path))));
            variable.set_list(self.agent.memory, candidates.iter().map(|it| it.entity));
        } else if !variable.is_transient {
            candidates.clear();
            let present =
                self.agent.blackboard().list(list).filter(|&id| view.scene.get(id).is_some());
            candidates.extend(present.map(|entity| new(entity, None)));
        }
        for (candidate, place) in candidates.iter_mut().zip(0..) {
            (candidate.is_accepted, candidate.place) = (true, place);
        }
    }

    fn judge(&mut self, keep: &Expr) {
        let (view, blackboard) = (&self.agent.view, self.agent.blackboard());
        let mut scope = Scope::new(view, &blackboard);
        for some in self.scratch.candidates.chunks_mut(Candidates::MOST) {
            let batch = Candidates::new(view.scene, some.iter().map(|it| it.entity));
            let accepted = scope.holds_for(keep, &batch);
            for (place, candidate) in some.iter_mut().enumerate() {
                candidate.is_accepted = accepted >> place & 1 == 1;
            }
        }
    }

    /// Sorts the candidates as a SetFromList would take them.
    pub(crate) fn rank(&mut self, lowest: Option<&Expr>) {
        let candidates = &mut self.scratch.candidates;
        let Some(lowest) = lowest.filter(|_| candidates.len() > 1) else { return };
        let blackboard = self.agent.blackboard();
        let mut scope = Scope::new(&self.agent.view, &blackboard);
        for candidate in candidates.iter_mut() {
            // Adding zero turns -0 into 0, which `total_cmp` would tell apart.
            let key = scope.about(Value::Entity(candidate.entity)).eval(lowest).number();
            candidate.key = key.unwrap_or(f64::INFINITY) + 0.0;
        }
        candidates.sort_unstable_by(|left, right| {
            left.key.total_cmp(&right.key).then(left.place.cmp(&right.place))
        });
    }
}
