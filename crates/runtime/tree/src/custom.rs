//! Leaves that a game writes in Rust.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use playalike_scene::expr::{VarId, Variables};
use playalike_scene::{EntityId, Level, Pose, Scene, Seconds, Symbol, Value};

use crate::tick::AgentState;
use crate::{NodeId, Order, Status};

/// A leaf of the game's own.
///
/// One value serves every agent, and a tick may be taken back. So it keeps what it must
/// remember in [`Turn::state`], and changes the world only through [`Turn::act`] and
/// [`Turn::move_to`]. A Suppress above a leaf that acts or moves assumes that the leaf would run.
pub trait Leaf: Send + Sync + 'static {
    /// Does one tick's work.
    fn tick(&self, turn: &mut Turn<'_, '_>) -> Status;

    /// Called when the tree abandons the leaf while it is running.
    fn halt(&self, _turn: &mut Turn<'_, '_>) {}
}

/// A custom leaf with its annotations: the ports that it reads and writes, and what it can do.
///
/// If the tree holds a stand-in for the leaf, that tells all this, and only [`Self::state`] is needed.
#[derive(Clone)]
pub struct LeafType {
    pub(crate) name: String,
    pub(crate) inputs: Vec<String>,
    pub(crate) outputs: Vec<String>,
    pub(crate) verbs: Vec<Symbol>,
    pub(crate) moves: bool,
    pub(crate) state_bytes: usize,
    pub(crate) leaf: Arc<dyn Leaf>,
}

impl LeafType {
    /// A leaf that trees write as `<name/>`.
    pub fn new(name: &str, leaf: impl Leaf) -> Self {
        let (inputs, outputs, verbs) = Default::default();
        let (name, leaf) = (name.into(), Arc::new(leaf));
        Self { name, inputs, outputs, verbs, moves: false, state_bytes: 0, leaf }
    }

    /// Declares a port that it reads. The learner takes one named `target` for what it acts on.
    pub fn input(mut self, port: &str) -> Self {
        self.inputs.push(port.into());
        self
    }

    /// Declares a port that it writes.
    pub fn output(mut self, port: &str) -> Self {
        self.outputs.push(port.into());
        self
    }

    /// Declares an action that it can perform.
    pub fn verb(mut self, verb: &str) -> Self {
        self.verbs.push(verb.into());
        self
    }

    /// Declares that it moves the agent.
    pub fn moves(self) -> Self {
        Self { moves: true, ..self }
    }

    /// Reserves bytes in each agent for each use of the leaf. They start as zeros.
    pub fn state(self, bytes: u16) -> Self {
        Self { state_bytes: bytes.into(), ..self }
    }
}

impl fmt::Debug for LeafType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("LeafType").field("name", &self.name).finish_non_exhaustive()
    }
}

/// What one of a custom leaf's ports holds.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Source {
    Literal(Value),
    Variable(VarId),
}

/// One use of a custom leaf.
#[derive(Clone, Debug)]
pub struct CustomNode {
    pub(crate) leaf_type: LeafType,
    pub(crate) ports: Vec<(String, Source)>,
    /// Where its state starts in an agent's block.
    pub(crate) state_at: usize,
    /// The file and the line that use it.
    pub(crate) origin: (PathBuf, usize),
}

impl CustomNode {
    fn port(&self, name: &str) -> Option<Source> {
        self.ports.iter().find(|(known, _)| known == name).map(|&(_, source)| source)
    }

    fn variable(&self, port: &str) -> Option<VarId> {
        if let Source::Variable(variable) = self.port(port)? { Some(variable) } else { None }
    }

    pub(crate) fn target(&self) -> Option<VarId> {
        self.variable("target")
    }
}

/// What a custom leaf may see and do during one tick.
pub struct Turn<'t, 'a> {
    pub(crate) agent: &'t mut AgentState<'a>,
    pub(crate) id: NodeId,
    pub(crate) node: &'t CustomNode,
}

impl<'a> Turn<'_, 'a> {
    /// The world.
    pub fn scene(&self) -> &'a Scene {
        self.agent.view.scene
    }

    /// The map.
    pub fn level(&self) -> &'a Level {
        self.agent.view.level
    }

    /// The entity that the agent plays.
    pub fn actor(&self) -> EntityId {
        self.agent.view.actor
    }

    /// Where the agent is. While it learns, the scene has the player's pose instead.
    pub fn pose(&self) -> Pose {
        self.agent.view.pose
    }

    /// The time since the agent's last tick.
    pub fn elapsed(&self) -> Seconds {
        self.agent.elapsed
    }

    /// What an input port holds, or nothing.
    pub fn input(&self, port: &str) -> Value {
        match self.node.port(port) {
            Some(Source::Literal(value)) => value,
            Some(Source::Variable(variable)) => self.agent.blackboard().get(variable),
            None => Value::Nothing,
        }
    }

    /// Writes an output port, if the tree connects it.
    pub fn set_output(&mut self, port: &str, value: Value) {
        let is_single = |it: &VarId| self.agent.variables[it.0 as usize].capacity.is_none();
        if let Some(variable) = self.node.variable(port).filter(is_single) {
            self.agent.set(variable, value);
        }
    }

    /// The bytes reserved with [`LeafType::state`].
    pub fn state(&mut self) -> &mut [u8] {
        &mut self.agent.memory[self.node.state_at..][..self.node.leaf_type.state_bytes]
    }

    /// Does what the stock `Act` does. Call it on every tick until it stops running.
    pub fn act(&mut self, verb: Symbol, target: Option<EntityId>) -> Status {
        self.agent.act(self.id, Order::new(verb, target))
    }

    /// Does what the stock `MoveTo` does. Call it on every tick until it stops running.
    pub fn move_to(&mut self, target: Value) -> Status {
        self.agent.move_to(self.id, target, None)
    }
}
