//! An agent's memory during one tick, and the intent that its leaves build.
//!
//! The memory holds a header, then each node's state, then the variables, the bytes that
//! some nodes keep, and the modifiers' decisions.

use std::cell::RefCell;

use playalike_scene::expr::{Expr, Spelled, VarId, Variables, as_number};
use playalike_scene::{EntityId, Seconds, Value, View};

use crate::block::Stored;
use crate::variables::{Variable, WritableBlackboard};
use crate::{Blackboard, Movement, NodeId, Order, Outcome, Status};

/// A node's state is one of these.
pub const IDLE: u8 = 0;
pub const RUNNING: u8 = 1;
/// A leaf that a Delay keeps from starting.
pub const HELD: u8 = 2;

/// How long an agent goes without getting anywhere before its modifiers decide anew. Otherwise a
/// decision to do nothing would hold for ever.
const PATIENCE: Seconds = Seconds(3.0);

/// What the game hands in on each tick.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    pub view: View<'a>,
    /// The time since the last tick.
    pub elapsed: Seconds,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, Debug)]
pub struct Ticked {
    pub status: Status,
    pub request: Request,
    /// The leaf that gave the order.
    pub ordered_by: Option<NodeId>,
    /// Whether a leaf is running or a Delay is holding one.
    pub is_busy: bool,
    /// Whether a leaf is ready to act, and is held back.
    pub is_held: bool,
    /// The last entity that a leaf went for.
    pub aim: Option<EntityId>,
    /// Whether the agent has been idle for so long that its modifiers will decide anew.
    pub lost_patience: bool,
}

/// The clock; the step; the time spent idle in it; the leaves that last acted and moved.
type Header = ((f64, u32), (f32, (u16, u16)));

pub const fn first_free_byte(nodes: usize) -> usize {
    Header::BYTES + nodes
}

pub fn clock(memory: &[u8]) -> Seconds {
    Seconds(Header::load(memory, 0).0.0)
}

#[inline]
pub fn state(memory: &[u8], id: NodeId) -> u8 {
    memory[first_free_byte(id.index())]
}

/// An intent without its parameters, which are large and only worked out for an order that stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Request {
    pub movement: Movement,
    pub order: Option<Order>,
    pub keeps_acting: bool,
}

/// What this tick has done so far, apart from what it wrote to memory.
#[derive(Clone, Copy, Default)]
pub struct Work {
    pub request: Request,
    pub acting: Option<NodeId>,
    pub moving: Option<NodeId>,
    /// The leaves to which the outcome answers, until they have heard it.
    pub was_acting: Option<NodeId>,
    pub was_moving: Option<NodeId>,
    pub is_busy: bool,
    pub is_pausing: bool,
    /// The last entity that a leaf went for.
    pub aim: Option<EntityId>,
}

pub struct AgentState<'a> {
    pub variables: &'a [Variable],
    pub memory: &'a mut [u8],
    pub view: View<'a>,
    pub elapsed: Seconds,
    pub outcome: Outcome,
    pub clock: Seconds,
    /// Counts the stretches over which a decision holds, from 1.
    pub step: u32,
    idle: Seconds,
    pub work: Work,
    /// Whether a Suppress is trying its child as written, and will take back all that happens.
    pub is_trial: bool,
}

impl<'a> AgentState<'a> {
    #[inline(always)]
    pub fn wake(variables: &'a [Variable], memory: &'a mut [u8], input: Input<'a>) -> Self {
        let ((clock, step), (idle, (acting, moving))) = Header::load(&memory[..Header::BYTES], 0);
        let leaf = |stored: u16| stored.checked_sub(1).map(NodeId);
        let Input { view, elapsed, outcome } = input;
        let was_acting = leaf(acting);
        let was_moving = leaf(moving).filter(|_| was_acting.is_none());
        let work = Work { was_acting, was_moving, ..Work::default() };
        let (clock, idle) = (Seconds(clock) + elapsed, Seconds(idle.into()));
        let (step, is_trial) = (step.max(1), false);
        Self { variables, memory, view, elapsed, outcome, clock, step, idle, work, is_trial }
    }

    #[inline(always)]
    pub fn hear_outcome(&mut self) {
        if self.outcome == Outcome::Failed || self.answers_intent() {
            self.start_step();
        }
    }

    #[inline(never)]
    pub fn set_givens(&mut self, givens: &[(VarId, Expr)]) {
        for (variable, value) in givens {
            self.refresh(*variable, self.eval(value, Value::Nothing));
        }
    }

    /// Whether the game has just ended an action or refused a move.
    pub fn answers_intent(&self) -> bool {
        self.work.was_acting.is_some() && self.outcome != Outcome::Running
            || self.work.was_moving.is_some() && self.outcome == Outcome::Failed
    }

    #[inline(always)]
    pub fn rest(&mut self, status: Status) -> Ticked {
        let Work { request, acting, moving, is_busy, is_pausing, aim, .. } = self.work;
        if !(acting.is_some() || is_pausing || matches!(request.movement, Movement::Toward { .. }))
        {
            self.idle = self.idle + self.elapsed;
        }
        let lost_patience = PATIENCE.reached_by(self.idle);
        if lost_patience {
            self.start_step();
        }
        let stored = |leaf: Option<NodeId>| leaf.map_or(0, |leaf| leaf.0 + 1);
        let header: Header =
            ((self.clock.0, self.step), (self.idle.0 as f32, (stored(acting), stored(moving))));
        header.store(&mut self.memory[..Header::BYTES], 0);
        let ordered_by = request.order.and(acting);
        Ticked { status, request, ordered_by, is_busy, is_held: is_pausing, aim, lost_patience }
    }

    fn start_step(&mut self) {
        self.step = self.step.wrapping_add(1);
        self.idle = Seconds(0.0);
    }

    #[inline]
    pub fn state(&self, id: NodeId) -> u8 {
        state(self.memory, id)
    }

    #[inline]
    pub fn set_state(&mut self, id: NodeId, state: u8) {
        self.memory[first_free_byte(id.index())] = state;
    }

    /// Keeps whether the node is running, and passes its result on.
    #[inline]
    pub fn note(&mut self, id: NodeId, status: Status) -> Status {
        self.set_state(id, if status == Status::Running { RUNNING } else { IDLE });
        status
    }

    /// The same for a leaf, whose running makes the agent busy.
    #[inline]
    pub fn note_leaf(&mut self, id: NodeId, status: Status) -> Status {
        if status == Status::Running {
            self.work.is_busy = true;
            self.set_state(id, RUNNING);
        } else {
            self.set_state(id, IDLE);
        }
        status
    }

    /// Takes back what a halted leaf asked of the game.
    pub fn withdraw(&mut self, id: NodeId) {
        let work = &mut self.work;
        let is_halted = |leaf: &mut NodeId| *leaf == id;
        if work.acting.take_if(is_halted).is_some() {
            (work.request.order, work.request.keeps_acting) = (None, false);
        }
        if work.moving.take_if(is_halted).is_some() {
            work.request.movement = Movement::Stay;
        }
        work.was_acting.take_if(is_halted);
        work.was_moving.take_if(is_halted);
    }

    pub fn blackboard(&self) -> Blackboard<'_> {
        Blackboard { variables: self.variables, block: self.memory }
    }

    pub fn set(&mut self, variable: VarId, value: Value) {
        self.set_spelled(variable, (value, None));
    }

    /// Sets a variable, and counts as no update if that changes nothing.
    pub fn refresh(&mut self, variable: VarId, value: Value) {
        if self.blackboard().get(variable) != value {
            self.set(variable, value);
        }
    }

    pub fn set_spelled(&mut self, variable: VarId, value: Spelled) {
        self.variables[variable.0 as usize].set(self.memory, value);
    }

    /// What a port for a number holds.
    pub fn number(&self, expression: &Expr) -> Option<f64> {
        as_number(self.eval(expression, Value::Nothing))
    }

    /// The same for a count, which drops its fraction.
    pub fn count(&self, expression: &Expr) -> Option<f64> {
        self.number(expression).map(f64::trunc)
    }

    pub fn flag(&self, expression: &Expr) -> bool {
        self.number(expression).is_some_and(|number| number != 0.0)
    }

    pub fn eval(&self, expression: &Expr, it: Value) -> Value {
        expression.eval(&self.view, &self.blackboard(), it)
    }

    pub fn holds(&self, condition: &Expr) -> bool {
        condition.holds(&self.view, &self.blackboard(), Value::Nothing)
    }

    /// Gives the last statement's value.
    pub fn run_script(&mut self, script: &Expr) -> Value {
        let variables =
            WritableBlackboard { variables: self.variables, block: RefCell::new(self.memory) };
        script.eval(&self.view, &variables, Value::Nothing)
    }

    /// Whether a condition holds that may be a script.
    #[inline]
    pub fn passes(&mut self, condition: &Expr) -> bool {
        if condition.assigns() {
            self.run_script(condition).is_true()
        } else {
            self.holds(condition)
        }
    }
}
