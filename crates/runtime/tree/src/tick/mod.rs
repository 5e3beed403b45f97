//! Ticks and halts a tree. Nothing here reads a clock or, once warm, allocates.

mod agent_state;
mod controls;
mod decorators;
mod leaves;
mod lists;
mod nearby;
mod requests;
mod selectors;
mod shortcuts;
mod stand_in;

use playalike_scene::{Seconds, View};

pub(crate) use agent_state::{
    AgentState, HELD, IDLE, RUNNING, Work, clock, first_free_byte, state,
};
pub use agent_state::{Input, Request, Ticked};
pub(crate) use controls::threshold;
pub(crate) use selectors::Place;

use crate::custom::CustomNode;
use crate::modifiers::{AsWritten, Candidate, Modifier, ModifierDecider};
use crate::tree::{Conditions, Node};
use crate::{Control, Flow, Intent, Kind, NodeId, Outcome, Status, Tree, Turn};

/// Working memory that any number of agents on one thread can share.
#[derive(Debug, Default)]
pub struct Scratch {
    pub(crate) candidates: Vec<Candidate>,
    nearby: nearby::Nearby,
    /// Whether the next node's list is that search's, and not the candidates.
    has_just_scanned: bool,
    /// While an IgnoreCondition between two branches asks: whether its condition held.
    pub(crate) condition_held: bool,
    /// The memory at each open [`Checkpoint`].
    snapshots: Vec<u8>,
}

/// A point in a tick that can be gone back to.
pub(crate) struct Checkpoint {
    start: usize,
    work: Work,
}

/// One tick of one agent.
pub(crate) struct Pass<'a, M> {
    pub agent: AgentState<'a>,
    pub tree: &'a Tree,
    /// The tree's, one load nearer.
    nodes: &'a [Node],
    pub decider: &'a mut M,
    pub scratch: &'a mut Scratch,
}

impl Tree {
    /// Ticks the subtree at `root`, which is the whole tree except while the learner regresses.
    #[inline]
    pub fn tick<M: ModifierDecider>(
        &self,
        root: NodeId,
        memory: &mut [u8],
        input: Input<'_>,
        decider: &mut M,
        scratch: &mut Scratch,
    ) -> Ticked {
        let mut pass = Pass::new(self, memory, input, decider, scratch);
        pass.begin();
        let answers_intent = pass.agent.answers_intent();
        let mut status = pass.enter(root, &self.nodes[root.index()]);
        // Hearing how an action went can finish the tree. Waiting for the next tick to start it
        // again would cost the agent a tick at every action.
        if answers_intent && !pass.agent.work.is_busy {
            status = pass.tick(root);
        }
        pass.agent.rest(status)
    }

    /// What a tick asks of the game. An intent is large, so it is built once, where it is returned.
    #[inline]
    pub fn intent(&self, ticked: &Ticked, view: &View<'_>, memory: &[u8]) -> Intent {
        let Request { movement, order, keeps_acting } = ticked.request;
        let bare = || Intent { movement, order, keeps_acting, ..Intent::default() };
        let Some((order, leaf)) = order.zip(ticked.ordered_by) else { return bare() };
        let mut intent = bare();
        for (parameter, expression) in self.written_parameters(leaf, order.verb) {
            parameter
                .put(parameter.written(expression, view, self.blackboard(memory)), &mut intent);
        }
        intent
    }

    /// Ticks the whole tree as written, and does not start it again if it finishes.
    pub fn tick_once(&self, memory: &mut [u8], input: Input<'_>, scratch: &mut Scratch) -> Ticked {
        let decider = &mut AsWritten;
        let mut pass = Pass::new(self, memory, input, decider, scratch);
        pass.begin();
        let status = pass.tick(NodeId::ROOT);
        pass.agent.rest(status)
    }

    /// Halts whatever is running, and has the modifiers decide anew.
    pub(crate) fn think_again(&self, memory: &mut [u8], view: View<'_>, scratch: &mut Scratch) {
        let input = Input { view, elapsed: Seconds(0.0), outcome: Outcome::Failed };
        let decider = &mut AsWritten;
        let mut pass = Pass::new(self, memory, input, decider, scratch);
        pass.begin();
        pass.halt(NodeId::ROOT);
        pass.agent.rest(Status::Failure);
    }

    /// Halts whatever is running, and gives the agent the memory of a new one.
    pub fn restart(&self, memory: &mut [u8], input: Input<'_>, scratch: &mut Scratch) {
        let decider = &mut AsWritten;
        let mut pass = Pass::new(self, memory, input, decider, scratch);
        pass.begin();
        pass.halt(NodeId::ROOT);
        memory.fill(0);
        memory[..self.fresh.len()].copy_from_slice(&self.fresh);
    }
}

impl<'a, M: ModifierDecider> Pass<'a, M> {
    #[inline(always)]
    fn new(
        tree: &'a Tree,
        memory: &'a mut [u8],
        input: Input<'a>,
        decider: &'a mut M,
        scratch: &'a mut Scratch,
    ) -> Self {
        let agent = AgentState::wake(&tree.variables, memory, input);
        Self { agent, tree, nodes: &tree.nodes, decider, scratch }
    }

    /// Apart from [`Self::new`], which would otherwise build the pass elsewhere and copy it.
    #[inline(always)]
    fn begin(&mut self) {
        self.agent.hear_outcome();
        if !self.tree.settings.givens.is_empty() {
            self.agent.set_givens(&self.tree.settings.givens);
        }
    }

    #[inline(never)]
    pub fn tick(&mut self, id: NodeId) -> Status {
        let node = &self.nodes[id.index()];
        let status = if node.is_plain { self.run(id, node) } else { self.modified(id, node) };
        self.tell(id, status)
    }

    #[inline(always)]
    fn tell(&mut self, id: NodeId, status: Status) -> Status {
        if !self.agent.is_trial {
            self.decider.ticked(id, status);
        }
        status
    }

    /// Keeps the first `bytes` of the memory, and all that the tick has asked for.
    pub fn checkpoint(&mut self, bytes: usize) -> Checkpoint {
        let start = self.scratch.snapshots.len();
        self.scratch.snapshots.extend_from_slice(&self.agent.memory[..bytes]);
        Checkpoint { start, work: self.agent.work }
    }

    pub fn rewind(&mut self, checkpoint: Checkpoint) {
        let kept = &self.scratch.snapshots[checkpoint.start..];
        self.agent.memory[..kept.len()].copy_from_slice(kept);
        self.agent.work = checkpoint.work;
        self.keep(checkpoint);
    }

    fn keep(&mut self, checkpoint: Checkpoint) {
        self.scratch.snapshots.truncate(checkpoint.start);
    }

    #[inline(never)]
    fn modified(&mut self, id: NodeId, node: &'a Node) -> Status {
        if let Some(site) = self.site(node, Modifier::Suppress) {
            self.suppress(site, id, node)
        } else if let Some(site) = self.site(node, Modifier::IgnoreCondition) {
            self.ignore_condition(site, id, node)
        } else {
            self.guarded(id, node)
        }
    }

    /// Runs the node between its pre- and postconditions.
    pub fn guarded(&mut self, id: NodeId, node: &'a Node) -> Status {
        let conditions = node.conditions.as_deref();
        let status = match conditions.and_then(|conditions| self.precondition(id, conditions)) {
            Some(status) => status,
            None if self.delays(id, node) => Status::Running,
            None => self.run(id, node),
        };
        if let Some(conditions) =
            conditions.filter(|_| matches!(status, Status::Success | Status::Failure))
        {
            let has_succeeded = status == Status::Success;
            let own = if has_succeeded { &conditions.on_success } else { &conditions.on_failure };
            own.iter().chain(&conditions.post).for_each(|script| _ = self.agent.run_script(script));
        }
        status
    }

    fn precondition(&mut self, id: NodeId, conditions: &Conditions) -> Option<Status> {
        // A leaf that a Delay holds has not started, so its conditions still count.
        if matches!(self.agent.state(id), IDLE | HELD)
            && let Some(&(_, status)) =
                conditions.shortcuts.iter().find(|(condition, _)| self.agent.passes(condition))
        {
            self.agent.set_state(id, IDLE);
            return Some(status);
        }
        conditions.only_while.as_ref().filter(|condition| !self.agent.passes(condition))?;
        self.halt(id);
        Some(Status::Skipped)
    }

    #[inline]
    fn run(&mut self, id: NodeId, node: &'a Node) -> Status {
        let status = match &node.kind {
            &Kind::Selector { quit_on, flow: Flow::Resume | Flow::Restart } => {
                return match (self.agent.state(id), quit_on) {
                    (IDLE, Status::Failure) => self.start_selector::<true>(id, node),
                    (IDLE, _) => self.start_selector::<false>(id, node),
                    (_, Status::Failure) => self.resume_selector::<true>(id, node),
                    _ => self.resume_selector::<false>(id, node),
                };
            }
            &Kind::Selector { quit_on, flow } => {
                self.yielding_selector(id, node, quit_on, flow == Flow::Remember)
            }
            Kind::Control(control) => self.control(id, node, control),
            Kind::Decorator(decorator) => self.decorator(id, node, decorator),
            Kind::Custom(custom) if node.end != id.next() => self.leaf_or_stand_in(id, custom),
            &Kind::Parallel { verdict, needs_all } => {
                self.parallel_selector(id, verdict, needs_all)
            }
            Kind::Map { .. } => node.kind.mapped(self.tick(id.next())),
            Kind::KeepRunning => match self.tick(id.next()) {
                Status::Failure => Status::Failure,
                _ => Status::Running,
            },
            Kind::SubTree => self.tick(id.next()),
            Kind::Scan { kinds, within, capacity, into } => {
                self.scan(kinds, *within, *capacity, *into)
            }
            Kind::Filter { list, keep, into } => self.filter(node, *list, keep, *into),
            Kind::SetFromList { list, lowest, into } => {
                self.set_from_list(node, *list, lowest.as_deref(), *into)
            }
            Kind::WaitUntil { .. } if M::LOOKS_THROUGH_WAITING => Status::Success,
            Kind::Custom(custom) => {
                let status = self.custom(id, custom);
                return self.agent.note_leaf(id, status);
            }
            leaf => {
                let status = self.agent.leaf(id, leaf);
                return self.agent.note_leaf(id, status);
            }
        };
        self.agent.note(id, status)
    }

    #[inline(always)]
    fn custom(&mut self, id: NodeId, node: &CustomNode) -> Status {
        let is_trial = M::HAS_A_SAY && self.agent.is_trial;
        if is_trial && let Some(status) = self.agent.assume_active(id, node, self.tree.info(id)) {
            return status;
        }
        node.leaf_type.leaf.tick(&mut Turn { agent: &mut self.agent, id, node })
    }

    /// Stops a node and whatever runs below it. An idle node is left alone.
    pub fn halt(&mut self, id: NodeId) {
        let state = self.agent.state(id);
        if state == IDLE {
            return;
        }
        let tree = self.tree;
        let node = &tree.nodes[id.index()];
        if let Some(Control::TryCatch { catches_halt }) = node.kind.control()
            && self.agent.flag(catches_halt)
        {
            self.catch_halt(id);
        }
        let mut has_running_child = false;
        for child in tree.children(id) {
            has_running_child |= self.agent.state(child) != IDLE;
            self.halt(child);
        }
        let was_at_work = state != HELD && !has_running_child && !self.agent.is_trial;
        if was_at_work && let Kind::Custom(custom) = &node.kind {
            custom.leaf_type.leaf.halt(&mut Turn { agent: &mut self.agent, id, node: custom });
        }
        self.agent.withdraw(id);
        self.agent.set_state(id, IDLE);
        if let Some(script) = node.conditions.as_ref().and_then(|it| it.on_halted.as_ref()) {
            self.agent.run_script(script);
        }
    }
}
