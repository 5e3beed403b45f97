//! The paper's annotations: from what each leaf declares, what each subtree can do and needs.

use std::hash::Hash;

use playalike_scene::expr::VarId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Annotations, Control, Decorator, Kind, NodeId, Status, Tree};

fn keep_first<T: Copy + Eq + Hash>(items: &mut Vec<T>) {
    let mut seen = FxHashSet::default();
    items.retain(|&item| seen.insert(item));
}

impl Tree {
    pub(crate) fn annotate(&mut self) {
        for node in self.nodes().rev() {
            self.info[node.index()].annotations = self.derive(node);
        }
        for node in self.nodes() {
            self.find_produced_below(node);
        }
    }

    fn derive(&self, node: NodeId) -> Annotations {
        let info = self.info(node);
        let mut shortcuts =
            self.nodes[node.index()].conditions.iter().flat_map(|conditions| &conditions.shortcuts);
        let kind = self.kind(node);
        let has_rule = shortcuts.any(|&(_, status)| status != Status::Skipped)
            || matches!(
                kind.decorator(),
                Some(Decorator::Precondition { .. } | Decorator::Compare { .. })
            );
        let mut all = Annotations { has_rule, ..Annotations::default() };
        // How many of its first children have surely run before a later one does. A fallback's
        // child runs when those before it have failed, perhaps before they set anything.
        let forerunners = match (kind, kind.control()) {
            (Kind::Selector { quit_on: Status::Success, .. }, _)
            | (_, Some(Control::Switch { .. })) => 0,
            (_, Some(Control::Branch { .. })) => 1,
            _ => usize::MAX,
        };
        let mut ready = match kind.decorator() {
            Some(&Decorator::Loop { value, .. }) => FxHashSet::from_iter(value),
            _ => FxHashSet::default(),
        };
        all.consumed.extend(&info.reads);
        match kind {
            Kind::Act { verb, .. } => all.verbs.push(*verb),
            Kind::MoveTo { .. } | Kind::StepAside => all.moves = true,
            Kind::InRange { .. } => all.tests_range = true,
            Kind::Custom(custom) if !info.has_stand_in => {
                (all.verbs, all.moves) = (custom.leaf_type.verbs.clone(), custom.leaf_type.moves)
            }
            _ => {}
        }
        for (index, child) in
            self.children(node).map(|child| &self.info(child).annotations).enumerate()
        {
            let unmet = child.consumed.iter().filter(|variable| !ready.contains(variable));
            all.consumed.extend(unmet);
            ready.extend(child.written.iter().filter(|_| index < forerunners));
            all.written.extend(&child.written);
            all.verbs.extend(&child.verbs);
            all.moves |= child.moves;
            all.has_rule |= child.has_rule;
            all.tests_range |= child.tests_range;
        }
        all.written.extend(&info.writes);
        keep_first(&mut all.consumed);
        keep_first(&mut all.written);
        keep_first(&mut all.verbs);
        all
    }

    /// A child produces what it writes and a subtree beside it, or beside one of its ancestors, consumes.
    fn find_produced_below(&mut self, parent: NodeId) {
        let (above, children) = (self.info(parent), Vec::from_iter(self.children(parent)));
        // For each variable that is wanted, the one child that wants it, unless others do too.
        let mut wanted: FxHashMap<VarId, Option<NodeId>> = FxHashMap::default();
        wanted.extend(
            above.annotations.produced.iter().chain(&above.reads).map(|&variable| (variable, None)),
        );
        for &child in &children {
            for &variable in &self.info(child).annotations.consumed {
                wanted.entry(variable).and_modify(|only| *only = None).or_insert(Some(child));
            }
        }
        for child in children {
            let is_wanted =
                |variable: &VarId| wanted.get(variable).is_some_and(|&only| only != Some(child));
            let annotations = &mut self.info[child.index()].annotations;
            annotations.produced = annotations.written.iter().copied().filter(is_wanted).collect();
        }
    }
}
