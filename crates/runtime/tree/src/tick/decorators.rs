//! BehaviorTree.CPP's decorators that count, time or guard their child.

use playalike_scene::expr::{Expr, VarId, Variables, literal};
use playalike_scene::{Seconds, Value};

use super::{IDLE, Pass};
use crate::block::Stored;
use crate::modifiers::ModifierDecider;
use crate::tree::Node;
use crate::variables::same_value;
use crate::{Decorator, NodeId, Queue, Status};

impl<M: ModifierDecider> Pass<'_, M> {
    pub(super) fn decorator(&mut self, id: NodeId, node: &Node, decorator: &Decorator) -> Status {
        let is_under_way = node.end != id.next() && self.agent.state(id.next()) != IDLE;
        let status = match *decorator {
            Decorator::Repeat { after, ref times } => self.repeat(id, node, after, times),
            Decorator::Timeout { ref milliseconds } => {
                let has_limit = self.agent.number(milliseconds) != Some(0.0);
                match self.has_passed(id, node, milliseconds) {
                    Some(is_over) if !(is_over && has_limit && is_under_way) => {
                        self.tick(id.next())
                    }
                    _ => self.abandon_child(id, node, Status::Failure),
                }
            }
            Decorator::Wait { ref milliseconds } => match self.has_passed(id, node, milliseconds) {
                Some(true) => self.tick_child(id, node),
                Some(false) => Status::Running,
                None => self.abandon_child(id, node, Status::Failure),
            },
            Decorator::RunOnce { ref then_skips } => {
                self.run_once(id, node, self.agent.flag(then_skips))
            }
            Decorator::Precondition { ref condition, otherwise } => {
                if is_under_way || self.agent.passes(condition) {
                    self.tick(id.next())
                } else {
                    self.agent.status(otherwise)
                }
            }
            Decorator::Compare { ref sides, otherwise } => {
                let [left, right] =
                    sides.each_ref().map(|side| self.agent.eval(side, Value::Nothing));
                match same_value(left, right) {
                    true => self.tick(id.next()),
                    false => self.abandon_child(id, node, self.agent.status(otherwise)),
                }
            }
            Decorator::Loop { ref queue, value, if_empty } => {
                if !is_under_way && !self.take_item(id, node, queue, value) {
                    self.agent.status(if_empty)
                } else if self.tick(id.next()) == Status::Failure {
                    Status::Failure
                } else {
                    Status::Running
                }
            }
            Decorator::Updated { entry, otherwise } => {
                if is_under_way || self.sees_update(node, entry) {
                    self.tick_child(id, node)
                } else {
                    otherwise
                }
            }
        };
        self.agent.work.is_busy |= status == Status::Running;
        status
    }

    fn tick_child(&mut self, id: NodeId, node: &Node) -> Status {
        if node.end == id.next() { Status::Success } else { self.tick(id.next()) }
    }

    fn abandon_child(&mut self, id: NodeId, node: &Node, status: Status) -> Status {
        if node.end != id.next() {
            self.halt(id.next());
        }
        status
    }

    /// A count that starts from zero with each run of the node.
    fn count(&mut self, id: NodeId, node: &Node) -> u32 {
        if self.agent.state(id) == IDLE {
            0u32.store(self.agent.memory, node.own);
        }
        u32::load(self.agent.memory, node.own)
    }

    /// A cycle that takes no time ends the tick, so no count can hang a frame.
    fn repeat(&mut self, id: NodeId, node: &Node, after: Status, times: &Expr) -> Status {
        let mut count = self.count(id, node);
        let Some(times) = self.agent.count(times) else {
            return self.abandon_child(id, node, Status::Failure);
        };
        let goes_on = |count: u32| f64::from(count) < times || times == -1.0;
        while goes_on(count) {
            let is_instant = self.agent.state(id.next()) == IDLE;
            let status = self.tick(id.next());
            if status != after {
                return status;
            }
            count = count.saturating_add(1);
            count.store(self.agent.memory, node.own);
            if is_instant && goes_on(count) {
                return Status::Running;
            }
        }
        self.abandon_child(id, node, after)
    }

    /// Whether the node has run for so long, unless that is no number.
    fn has_passed(&mut self, id: NodeId, node: &Node, milliseconds: &Expr) -> Option<bool> {
        if self.agent.state(id) == IDLE {
            let wait = self.agent.number(milliseconds)? / 1000.0;
            (self.agent.clock.0 + wait).store(self.agent.memory, node.own);
        }
        Some(Seconds(f64::load(self.agent.memory, node.own)).reached_by(self.agent.clock))
    }

    fn run_once(&mut self, id: NodeId, node: &Node, then_skips: bool) -> Status {
        const RESULTS: [Status; 2] = [Status::Success, Status::Failure];
        let kept = usize::from(self.agent.memory[node.own]).checked_sub(1);
        if let Some(&result) = kept.and_then(|index| RESULTS.get(index)) {
            return if then_skips { Status::Skipped } else { result };
        }
        let status = self.tick(id.next());
        let index = RESULTS.iter().position(|&result| result == status);
        self.agent.memory[node.own] = index.map_or(0, |index| index as u8 + 1);
        status
    }

    /// Whether the queue has another item, which then goes into `value`.
    fn take_item(&mut self, id: NodeId, node: &Node, queue: &Queue, value: Option<VarId>) -> bool {
        let taken = self.count(id, node);
        let (index, blackboard) = (taken as usize, self.agent.blackboard());
        let item = match *queue {
            Queue::Literal(ref items) => items.get(index).copied(),
            Queue::Variable(list) if self.tree.is_list(list) => {
                blackboard.list(list).nth(index).map(|it| (Value::Entity(it), None))
            }
            Queue::Variable(variable) => match blackboard.spelled(variable) {
                (Value::Symbol(word), _) => {
                    word.as_str().split_terminator(';').nth(index).map(literal)
                }
                (Value::Nothing, _) => None,
                single => Some(single).filter(|_| index == 0),
            },
        };
        let Some(item) = item else { return false };
        value.into_iter().for_each(|value| self.agent.set_spelled(value, item));
        taken.saturating_add(1).store(self.agent.memory, node.own);
        true
    }

    fn sees_update(&mut self, node: &Node, entry: VarId) -> bool {
        let blackboard = self.agent.blackboard();
        let (writes, is_set) = (blackboard.writes(entry), blackboard.get(entry) != Value::Nothing);
        let seen = u32::load(self.agent.memory, node.own);
        writes.store(self.agent.memory, node.own);
        is_set && writes != seen
    }
}
