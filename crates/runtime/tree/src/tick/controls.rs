//! BehaviorTree.CPP's control nodes, other than its sequences and fallbacks.

use playalike_scene::Value;
use playalike_scene::expr::Expr;

use super::{IDLE, Pass};
use crate::modifiers::ModifierDecider;
use crate::tree::Node;
use crate::variables::same_value;
use crate::{Control, NodeId, Status};

/// What a parallel node keeps of each child.
const UNFINISHED: u8 = 0;
const SUCCEEDED: u8 = 1;
const FAILED: u8 = 2;

/// How many children a port stands for. A negative number counts from the end.
pub fn threshold(number: f64, children: usize) -> usize {
    (if number < 0.0 { children as f64 + number + 1.0 } else { number }) as usize
}

#[derive(Default)]
struct Tally {
    successes: usize,
    failures: usize,
    skipped: usize,
}

impl<M: ModifierDecider> Pass<'_, M> {
    pub(super) fn control(&mut self, id: NodeId, node: &Node, control: &Control) -> Status {
        let status = match control {
            Control::Threshold { successes, failures, .. } => {
                self.parallel(id, node, successes, failures)
            }
            Control::All { failures } => self.parallel_all(id, node, failures),
            Control::Branch { rechecks } => self.branch(id, *rechecks),
            Control::Switch { variable, cases } => self.switch(id, variable, cases),
            Control::TryCatch { .. } => self.try_catch(id),
        };
        if status != Status::Running {
            self.halt_children(id, None);
        }
        status
    }

    fn halt_children(&mut self, id: NodeId, spared: Option<NodeId>) {
        let others = self.tree.children(id).filter(|&child| Some(child) != spared);
        others.for_each(|child| self.halt(child));
    }

    fn running_child(&self, id: NodeId) -> Option<NodeId> {
        self.tree.children(id).find(|&child| self.agent.state(child) != IDLE)
    }

    /// How many children there are, and how those that finished on earlier ticks did.
    fn earlier_results(&mut self, id: NodeId, node: &Node) -> (usize, Tally) {
        let (children, is_new) = (self.tree.children(id).count(), self.agent.state(id) == IDLE);
        let results = &mut self.agent.memory[node.own..][..children];
        if is_new {
            results.fill(UNFINISHED);
        }
        let count = |wanted| results.iter().filter(|&&result| result == wanted).count();
        (children, Tally { successes: count(SUCCEEDED), failures: count(FAILED), skipped: 0 })
    }

    fn tick_unfinished(&mut self, child: NodeId, result: usize, tally: &mut Tally) {
        if self.agent.memory[result] != UNFINISHED {
            return;
        }
        let (kept, count) = match self.tick(child) {
            Status::Success => (SUCCEEDED, &mut tally.successes),
            Status::Failure => (FAILED, &mut tally.failures),
            Status::Skipped => (UNFINISHED, &mut tally.skipped),
            Status::Running => return,
        };
        self.agent.memory[result] = kept;
        *count += 1;
    }

    fn parallel(&mut self, id: NodeId, node: &Node, successes: &Expr, failures: &Expr) -> Status {
        let (children, mut tally) = self.earlier_results(id, node);
        let Some((wanted, allowed)) = self.agent.count(successes).zip(self.agent.count(failures))
        else {
            return Status::Failure;
        };
        let (needed, fatal) = (threshold(wanted, children), threshold(allowed, children));
        for (child, result) in self.tree.children(id).zip(node.own..) {
            self.tick_unfinished(child, result, &mut tally);
            if tally.successes + if wanted < 0.0 { tally.skipped } else { 0 } >= needed {
                return Status::Success;
            }
            if children - tally.failures < needed || tally.failures == fatal {
                return Status::Failure;
            }
        }
        if tally.skipped == children { Status::Skipped } else { Status::Running }
    }

    fn parallel_all(&mut self, id: NodeId, node: &Node, failures: &Expr) -> Status {
        let (children, mut tally) = self.earlier_results(id, node);
        let Some(allowed) = self.agent.count(failures) else { return Status::Failure };
        for (child, result) in self.tree.children(id).zip(node.own..) {
            self.tick_unfinished(child, result, &mut tally);
        }
        if tally.skipped == children {
            Status::Skipped
        } else if tally.skipped + tally.successes + tally.failures < children {
            Status::Running
        } else {
            (tally.failures < threshold(allowed, children)).into()
        }
    }

    fn branch(&mut self, id: NodeId, rechecks: bool) -> Status {
        let (tree, condition) = (self.tree, id.next());
        if let Some(chosen) =
            self.running_child(id).filter(|&child| !rechecks && child != condition)
        {
            return self.tick(chosen);
        }
        let chosen = match self.tick(condition) {
            Status::Success => tree.children(id).nth(1),
            Status::Failure => tree.children(id).nth(2),
            unfinished => return unfinished,
        };
        self.halt_children(id, chosen);
        chosen.map_or(Status::Failure, |chosen| self.tick(chosen))
    }

    fn switch(&mut self, id: NodeId, variable: &Expr, cases: &[Expr]) -> Status {
        let value = self.agent.eval(variable, Value::Nothing);
        let matches = |case| same_value(value, self.agent.eval(case, Value::Nothing));
        let chosen =
            self.tree.children(id).nth(cases.iter().position(matches).unwrap_or(cases.len()));
        self.halt_children(id, chosen);
        chosen.map_or(Status::Failure, |chosen| self.tick(chosen))
    }

    fn try_catch(&mut self, id: NodeId) -> Status {
        let tree = self.tree;
        let (running, catch) = (self.running_child(id), tree.children(id).last());
        let mut has_result = running.is_some_and(|child| child != id.next());
        for child in tree.children(id).filter(|&child| Some(child) >= running) {
            if Some(child) == catch && running != catch {
                return if has_result { Status::Success } else { Status::Skipped };
            }
            match if running == catch { Status::Failure } else { self.tick(child) } {
                Status::Running => return Status::Running,
                Status::Failure => break,
                Status::Success => has_result = true,
                Status::Skipped => {}
            }
        }
        let is_catching = catch.is_some_and(|catch| self.tick(catch) == Status::Running);
        if is_catching { Status::Running } else { Status::Failure }
    }

    /// A `TryCatch` that is halted before it has failed gives its last child one tick.
    pub(super) fn catch_halt(&mut self, id: NodeId) {
        let catch = self.tree.children(id).last();
        if let Some(catch) = catch.filter(|&catch| self.agent.state(catch) == IDLE) {
            self.halt_children(id, None);
            self.tick(catch);
        }
    }
}
