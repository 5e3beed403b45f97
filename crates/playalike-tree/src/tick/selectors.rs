use super::{IDLE, Pass};
use crate::block::Stored;
use crate::modifiers::Mind;
use crate::tree::Node;
use crate::{NodeId, Status};

/// Set in a selector's state, beside its running child's id, once an earlier child has finished.
/// Only a selector whose children were all skipped is skipped itself.
pub const HAS_RESULT: u16 = 1 << 15;

impl<M: Mind> Pass<'_, M> {
    #[inline]
    pub(super) fn sequence_selector(
        &mut self,
        id: NodeId,
        end: NodeId,
        quit_on: Status,
        restart: bool,
    ) -> Status {
        let state = self.body.state(id);
        let running = (state != IDLE).then_some(NodeId(state & !HAS_RESULT));
        let resumed = running.filter(|&child| !restart && !self.restarts_caller(child));
        let mut child = resumed.unwrap_or(id.next());
        let mut has_result = resumed.is_some() && state & HAS_RESULT != 0;
        let mut stopped_by = None;
        while child < end {
            match self.tick(child) {
                Status::Skipped => {}
                status if status == Status::Running || status == quit_on => {
                    stopped_by = Some(status);
                    break;
                }
                _ => has_result = true,
            }
            child = self.body.tree.nodes[child.index()].end;
        }
        // As in BehaviorTree.CPP, the new child is ticked before the old one is halted.
        if let Some(old) = running.filter(|&old| old != child) {
            self.halt(old);
        }
        let resume_at = child.0 | if has_result { HAS_RESULT } else { 0 };
        self.body.set_state(id, if stopped_by == Some(Status::Running) { resume_at } else { IDLE });
        stopped_by.unwrap_or(if has_result { quit_on.opposite() } else { Status::Skipped })
    }

    /// Like a selector that resumes, but a child that takes no time ends the tick.
    pub(super) fn yielding_selector(
        &mut self,
        id: NodeId,
        node: &Node,
        quit_on: Status,
        remembers: bool,
    ) -> Status {
        let (tree, state) = (self.body.tree, self.body.state(id));
        let place = match state {
            IDLE if remembers => u16::load(self.body.memory, node.own),
            _ => state,
        };
        let resumed = tree.children(id).find(|child| child.0 == place & !HAS_RESULT);
        let resumed = resumed.filter(|&child| state == IDLE || !self.restarts_caller(child));
        let mut child = resumed.unwrap_or(id.next());
        let mut has_result = resumed.is_some() && place & HAS_RESULT != 0;
        let stopped_by = loop {
            if child == node.end {
                break None;
            }
            let is_instant = self.body.state(child) == IDLE;
            let status = self.tick(child);
            if status == Status::Running || status == quit_on {
                break Some(status);
            }
            has_result |= status != Status::Skipped;
            child = tree.nodes[child.index()].end;
            if is_instant && status != Status::Skipped && child != node.end {
                self.body.work.is_busy = true;
                break Some(Status::Running);
            }
        };
        let place = stopped_by.map_or(IDLE, |_| child.0 | if has_result { HAS_RESULT } else { 0 });
        if remembers {
            place.store(self.body.memory, node.own);
        }
        self.body.set_state(id, if stopped_by == Some(Status::Running) { place } else { IDLE });
        stopped_by.unwrap_or(if has_result { quit_on.opposite() } else { Status::Skipped })
    }

    /// Ticks every child, and decides from what they answered on this tick.
    pub(super) fn parallel_selector(
        &mut self,
        id: NodeId,
        verdict: Status,
        needs_all: bool,
    ) -> Status {
        let tree = self.body.tree;
        let (mut counted, mut agreeing, mut is_running) = (0, 0, false);
        for child in tree.children(id) {
            let status = self.tick(child);
            counted += usize::from(status != Status::Skipped);
            agreeing += usize::from(status == verdict);
            is_running |= status == Status::Running;
        }
        if counted == 0 {
            Status::Skipped
        } else if agreeing >= if needs_all { counted } else { 1 } {
            tree.children(id).for_each(|child| self.halt(child));
            verdict
        } else if is_running {
            Status::Running
        } else {
            verdict.opposite()
        }
    }
}
