//! The paper's Modify: which modifiers apply, given who blocked the preferred child and how.

use playalike_tree::modifiers::Modifier;
use playalike_tree::{NodeId, Status, Tree};

use super::attempt::Attempt;
use super::route::Route;
use crate::script::{Case, Intervention};

/// Collects cases to try, the likeliest first.
pub struct Modify<'a> {
    tree: &'a Tree,
    route: &'a Route,
    attempt: &'a Attempt,
    /// The cases that the attempt was run with.
    in_place: &'a [Case],
    pub cases: Vec<Case>,
}

impl<'a> Modify<'a> {
    pub fn new(
        tree: &'a Tree,
        route: &'a Route,
        attempt: &'a Attempt,
        in_place: &'a [Case],
    ) -> Self {
        Self { tree, route, attempt, in_place, cases: Vec::new() }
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
        let is_passed_over = self.attempt.status(moment, preferred).is_none();
        let is_at_fork =
            tree.is_fork(node.next()) && self.attempt.status(moment, node.next()).is_some();
        if is_passed_over && is_at_fork {
            self.propose(node.next(), Intervention::IgnoreCondition);
        }
        for (child, status) in blockers(tree, self.attempt, node, moment) {
            if child != preferred {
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
        let Some(&producer) = self.route.producers.iter().find(|&&producer| is_set_here(producer))
        else {
            return;
        };
        if attempt.moments[moment].is_aimed {
            return;
        }
        // A condition such as "has a target already" may have kept the choice from being made.
        let reached =
            tree.lineage(producer).find(|&ancestor| attempt.status(moment, ancestor).is_some());
        if let Some(reached) = reached.filter(|&reached| reached != node) {
            for (child, status) in blockers(tree, attempt, reached, moment) {
                self.blocking_conditions(child, status, moment);
            }
        }
        if attempt.status(moment, preferred) == Some(Status::Running) {
            // The choice was made before, and the player has changed their mind since.
            if reached == Some(node) {
                self.propose(preferred, Intervention::RestartCaller(None));
            }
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
            self.suppress_blocker(child, moment);
        }
        if child < preferred || status == Status::Running {
            self.blocking_conditions(child, status, moment);
        }
    }

    /// A branch that has run since the last step is past its own Suppress, as that shows by having
    /// no effect. What the player passed over is then the part of it that starts now.
    fn suppress_blocker(&mut self, child: NodeId, moment: usize) {
        let (tree, attempt) = (self.tree, self.attempt);
        let suppress = |node| Case { node, intervention: Intervention::Suppress { unless: None } };
        let running_child = |&node: &NodeId| {
            tree.children(node)
                .find(|&child| attempt.status(moment, child) == Some(Status::Running))
        };
        let mut running = std::iter::successors(Some(child), running_child)
            .filter(|&node| tree.site_at(node, Modifier::Suppress).is_some());
        if let Some(case) =
            running.find(|&node| !self.in_place.contains(&suppress(node))).map(suppress)
        {
            self.propose(case.node, case.intervention);
        }
    }

    /// IgnoreCondition for a conditional child, or for the conditions inside one that is not.
    fn blocking_conditions(&mut self, node: NodeId, status: Status, moment: usize) {
        let tree = self.tree;
        if tree.site_at(node, Modifier::IgnoreCondition).is_some() {
            return self.propose(node, Intervention::IgnoreCondition);
        }
        if tree.acts(node) {
            return;
        }
        let is_selector = tree.kind(node).is_selector();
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

/// The children whose results kept their selector from going on in this moment.
fn blockers(
    tree: &Tree,
    attempt: &Attempt,
    selector: NodeId,
    moment: usize,
) -> impl Iterator<Item = (NodeId, Status)> {
    tree.children(selector).filter_map(move |child| {
        let status = attempt.status(moment, child)?;
        (status != Status::Skipped && status != tree.passing_status(child)?)
            .then_some((child, status))
    })
}
