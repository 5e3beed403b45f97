//! The paper's annotations: from what each leaf declares, what each subtree can do and needs.

use playalike_scene::Symbol;
use playalike_scene::expr::VarId;

use crate::{Control, Decorator, Kind, NodeId, Status, Tree};

#[derive(Clone, Debug, Default)]
pub struct Annotations {
    /// The actions that it can perform.
    pub verbs: Vec<Symbol>,
    /// The variables that it reads before anything in it sets them.
    pub consumed: Vec<VarId>,
    /// The variables that it sets for the sake of nodes outside it.
    pub produced: Vec<VarId>,
    pub moves: bool,
    /// Whether it asks where the agent stands. No modifier may bend the answer, or an agent could
    /// act from afar.
    pub tests_range: bool,
    /// Whether a precondition can decide its result. Those are rules that no player can break.
    has_rule: bool,
    written: Vec<VarId>,
}

impl Annotations {
    /// The paper's conditional child: it neither acts nor produces anything.
    pub fn is_conditional(&self) -> bool {
        self.verbs.is_empty()
            && self.produced.is_empty()
            && !(self.moves || self.tests_range || self.has_rule)
    }
}

fn add_all<T: Copy + PartialEq>(set: &mut Vec<T>, items: impl IntoIterator<Item = T>) {
    for item in items {
        if !set.contains(&item) {
            set.push(item);
        }
    }
}

impl Tree {
    pub(crate) fn annotate(&mut self) {
        for node in self.nodes().rev() {
            self.info[node.index()].annotations = self.derive(node);
        }
        for node in self.nodes() {
            self.info[node.index()].annotations.produced = self.produced_by(node);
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
            Some(&Decorator::Loop { value, .. }) => Vec::from_iter(value),
            _ => Vec::new(),
        };
        add_all(&mut all.consumed, info.reads.iter().copied());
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
            add_all(&mut all.consumed, unmet.copied());
            add_all(&mut ready, child.written.iter().copied().filter(|_| index < forerunners));
            add_all(&mut all.written, child.written.iter().copied());
            add_all(&mut all.verbs, child.verbs.iter().copied());
            all.moves |= child.moves;
            all.has_rule |= child.has_rule;
            all.tests_range |= child.tests_range;
        }
        add_all(&mut all.written, info.writes.iter().copied());
        all
    }

    /// What the subtree writes and a subtree beside it, or beside one of its ancestors, consumes.
    fn produced_by(&self, node: NodeId) -> Vec<VarId> {
        let info = self.info(node);
        let Some(parent) = info.parent else { return Vec::new() };
        let above = self.info(parent);
        let is_wanted = |variable: &VarId| {
            let consumes = |sibling| {
                sibling != node && self.info(sibling).annotations.consumed.contains(variable)
            };
            above.annotations.produced.contains(variable)
                || above.reads.contains(variable)
                || self.children(parent).any(consumes)
        };
        info.annotations.written.iter().copied().filter(is_wanted).collect()
    }
}
