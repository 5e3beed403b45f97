use super::{IDLE, Pass};
use crate::block::Stored;
use crate::modifiers::ModifierDecider;
use crate::tree::Node;
use crate::{Flow, Kind, NodeId, Status};

/// How far a selector has come, which it keeps while it runs.
#[derive(Clone, Copy)]
pub struct Place {
    pub child: NodeId,
    /// Whether an earlier child has finished. Only a selector whose children were all skipped is
    /// skipped itself.
    has_result: bool,
}

impl Place {
    const HAS_RESULT: u16 = 1 << 15;

    fn first(selector: NodeId) -> Self {
        Self { child: selector.next(), has_result: false }
    }

    pub fn from_bits(bits: u16) -> Self {
        Self { child: NodeId(bits & !Self::HAS_RESULT), has_result: bits & Self::HAS_RESULT != 0 }
    }

    fn bits(self) -> u16 {
        self.child.0 | if self.has_result { Self::HAS_RESULT } else { 0 }
    }

    /// Moves on to the next child, unless this one's result stops the selector.
    #[inline(always)]
    fn pass(&mut self, status: Status, child: &Node, quit_on: Status) -> Option<Status> {
        if status == quit_on.opposite() {
            self.has_result = true;
        } else if status != Status::Skipped {
            return Some(status);
        } else {
            std::hint::cold_path();
        }
        self.child = child.end;
        None
    }

    /// Of a selector that no child has stopped.
    fn result(self, quit_on: Status) -> Status {
        if self.has_result { quit_on.opposite() } else { Status::Skipped }
    }
}

impl<M: ModifierDecider> Pass<'_, M> {
    /// The paper's Sequence Selector, while it is idle. Each kind has a copy of the loop, since this
    /// is where most of a tick goes.
    #[inline(never)]
    pub(super) fn start_selector<const IS_SEQUENCE: bool>(
        &mut self,
        id: NodeId,
        node: &Node,
    ) -> Status {
        self.start_selector_in_place::<IS_SEQUENCE>(id, node)
    }

    #[inline(always)]
    pub(super) fn start_selector_in_place<const IS_SEQUENCE: bool>(
        &mut self,
        id: NodeId,
        node: &Node,
    ) -> Status {
        let (quit_on, mut at) = (Status::from(!IS_SEQUENCE), Place::first(id));
        match self.start_children::<IS_SEQUENCE>(&mut at, node.end) {
            Some(Status::Running) => {
                at.bits().store(self.agent.memory, node.own);
                self.agent.note(id, Status::Running)
            }
            stopped_by => stopped_by.unwrap_or(at.result(quit_on)),
        }
    }

    /// The same while one of its children runs.
    #[inline(never)]
    pub(super) fn resume_selector<const IS_SEQUENCE: bool>(
        &mut self,
        id: NodeId,
        node: &Node,
    ) -> Status {
        let quit_on = Status::from(!IS_SEQUENCE);
        let kept = Place::from_bits(u16::load(self.agent.memory, node.own));
        let restarts = matches!(node.kind, Kind::Selector { flow: Flow::Restart, .. })
            || self.restarts_caller(kept.child);
        let mut at = if restarts { Place::first(id) } else { kept };
        let mut stopped_by = self.start_children::<IS_SEQUENCE>(&mut at, kept.child);
        if stopped_by.is_some() {
            // As in BehaviorTree.CPP, the new child is ticked before the old one is halted.
            self.halt(kept.child);
        } else {
            let running = &self.nodes[kept.child.index()];
            stopped_by = at.pass(self.enter(kept.child, running), running, quit_on);
            if stopped_by.is_none() {
                stopped_by = self.start_children::<IS_SEQUENCE>(&mut at, node.end);
            }
        }
        at.bits().store(self.agent.memory, node.own);
        self.agent.note(id, stopped_by.unwrap_or(at.result(quit_on)))
    }

    /// Ticks idle children up to `end`, and gives the result of one that stops the selector.
    #[inline(always)]
    fn start_children<const IS_SEQUENCE: bool>(
        &mut self,
        at: &mut Place,
        end: NodeId,
    ) -> Option<Status> {
        let nodes = &self.nodes[..end.index()];
        loop {
            let child = nodes.get(at.child.index())?;
            let status = self.start::<IS_SEQUENCE>(at.child, child);
            if let Some(status) = at.pass(status, child, Status::from(!IS_SEQUENCE)) {
                return Some(status);
            }
        }
    }

    /// Like a selector that resumes, but a child that takes no time ends the tick.
    pub(super) fn yielding_selector(
        &mut self,
        id: NodeId,
        node: &Node,
        quit_on: Status,
        remembers: bool,
    ) -> Status {
        let (tree, state) = (self.tree, self.agent.state(id));
        let kept = Place::from_bits(u16::load(self.agent.memory, node.own));
        let resumes = (remembers || state != IDLE)
            && tree.children(id).any(|child| child == kept.child)
            && (state == IDLE || !self.restarts_caller(kept.child));
        let (mut at, mut stopped_by) = (if resumes { kept } else { Place::first(id) }, None);
        while at.child != node.end && stopped_by.is_none() {
            let is_instant = self.agent.state(at.child) == IDLE;
            let status = self.tick(at.child);
            stopped_by = at.pass(status, &tree.nodes[at.child.index()], quit_on);
            let took_no_time = is_instant && status != Status::Skipped;
            if stopped_by.is_none() && took_no_time && at.child != node.end {
                (self.agent.work.is_busy, stopped_by) = (true, Some(Status::Running));
            }
        }
        stopped_by.map_or(0, |_| at.bits()).store(self.agent.memory, node.own);
        stopped_by.unwrap_or(at.result(quit_on))
    }

    /// Ticks every child, and decides from what they answered on this tick.
    pub(super) fn parallel_selector(
        &mut self,
        id: NodeId,
        verdict: Status,
        needs_all: bool,
    ) -> Status {
        let tree = self.tree;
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
