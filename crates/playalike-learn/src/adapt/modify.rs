//! The paper's Modify: which modifiers apply, given who blocked the preferred child and how.

use playalike_tree::modifiers::Modifier;
use playalike_tree::{Kind, NodeId, Status, Tree};

use super::attempt::Attempt;
use super::route::Route;
use crate::script::{Case, Intervention};

/// Collects cases to try, the likeliest first.
pub struct Modify<'a> {
    tree: &'a Tree,
    route: &'a Route,
    attempt: &'a Attempt,
    pub cases: Vec<Case>,
}

impl<'a> Modify<'a> {
    pub fn new(tree: &'a Tree, route: &'a Route, attempt: &'a Attempt) -> Self {
        Self { tree, route, attempt, cases: Vec::new() }
    }

    /// Looks at what one of the leaf's ancestors did in one moment.
    pub fn inspect(&mut self, node: NodeId, moment: usize) {
        let tree = self.tree;
        let Some(preferred) = self.route.preferred_child(tree, node) else { return };
        self.wrong_variables(node, preferred, moment);
        // A subtree that matched alone can fail in the whole tree, as when it matched by waiting
        // and a later sibling acts first. So the paper's regression goes back into it.
        if self.attempt.status(moment, preferred).is_some() {
            self.inspect(preferred, moment);
        }
        for child in tree.children(node).filter(|&child| child != preferred) {
            if let Some(status) =
                self.attempt.status(moment, child).filter(|&status| blocks(tree, child, status))
            {
                self.blocking_child(child, status, preferred, moment);
            }
        }
    }

    /// SetPreference where the player's target was on offer and dropped; failing that, Suppress.
    fn wrong_variables(&mut self, node: NodeId, preferred: NodeId, moment: usize) {
        let (tree, attempt) = (self.tree, self.attempt);
        let is_set_here =
            |producer: NodeId| tree.contains(node, producer) && !tree.contains(preferred, producer);
        let mut missed =
            attempt.missed_preferences.iter().filter(|case| is_set_here(case.node)).peekable();
        if missed.peek().is_some() {
            return missed.for_each(|case| self.propose(case.node, case.intervention));
        }
        if !attempt.moments[moment].is_aimed
            && attempt.status(moment, preferred) == Some(Status::Running)
            && self.route.producers.iter().copied().any(is_set_here)
        {
            self.propose(preferred, Intervention::Suppress { unless: self.route.target });
        }
    }

    fn blocking_child(&mut self, child: NodeId, status: Status, preferred: NodeId, moment: usize) {
        let was_reached = self.attempt.status(moment, preferred).is_some();
        if status == Status::Running {
            if child > preferred && !was_reached {
                self.propose(child, Intervention::RestartCaller(None));
            }
            // The paper has no modifier for an action child that stands before the preferred one.
            self.propose(child, Intervention::Suppress { unless: None });
        }
        if child < preferred || status == Status::Running {
            self.blocking_conditions(child, status, moment);
        }
    }

    /// IgnoreCondition for a conditional child, or for the conditions inside one that is not.
    fn blocking_conditions(&mut self, node: NodeId, status: Status, moment: usize) {
        let tree = self.tree;
        if tree.site_at(node, Modifier::IgnoreCondition).is_some() {
            return self.propose(node, Intervention::IgnoreCondition);
        }
        if !tree.info(node).annotations.verbs.is_empty() {
            return;
        }
        let is_selector = matches!(tree.kind(node), Kind::Selector { .. } | Kind::Parallel { .. });
        for child in tree.children(node) {
            match self.attempt.status(moment, child) {
                Some(own) if !is_selector || own == status => {
                    self.blocking_conditions(child, own, moment)
                }
                _ => {}
            }
        }
    }

    fn propose(&mut self, node: NodeId, intervention: Intervention) {
        let case = Case { node, intervention };
        if self.tree.site_at(node, case.modifier()).is_some() && !self.cases.contains(&case) {
            self.cases.push(case);
        }
    }
}

/// Whether this result keeps the child's selector from going on.
fn blocks(tree: &Tree, child: NodeId, status: Status) -> bool {
    status != Status::Skipped && tree.passing_status(child).is_some_and(|passing| passing != status)
}
