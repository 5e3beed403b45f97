//! A compiled tree: one flat array in depth-first order, which all its agents share.

use std::sync::Arc;

use playalike_scene::expr::{Expr, Statement, VarId};
use playalike_scene::recording::{Mention, Vocabulary};
use playalike_scene::{Problem, Seconds, Symbol, Value};

use crate::Status;
use crate::annotations::Annotations;
use crate::choice::{Cue, CuePattern};
use crate::custom::CustomNode;
use crate::modifiers::{Declared, Modifier, Site, SiteId};
use crate::variables::{Blackboard, Variable};
use crate::xml::{Document, ElementId};

/// A place in the array. A subtree that is called twice has two sets of nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(crate) u16);

impl NodeId {
    pub const ROOT: Self = Self(0);

    pub fn index(self) -> usize {
        self.0.into()
    }

    /// Its first child, if it has any.
    pub(crate) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// The paper's Sequence Selector: a sequence quits on failure, a fallback on success.
    Selector {
        quit_on: Status,
        restart: bool,
    },
    /// The paper's Parallel Selector: `verdict` is given as soon as one child gives it, or only
    /// when all do.
    Parallel {
        verdict: Status,
        needs_all: bool,
    },
    /// A decorator that replaces its child's result.
    Map {
        success: Status,
        failure: Status,
    },
    /// The paper's Continue.
    KeepRunning,
    SubTree,
    Constant(Status),
    Script {
        statements: Box<[Statement]>,
        is_condition: bool,
    },
    Check(Box<Expr>),
    InRange {
        target: VarId,
        range: Option<f32>,
    },
    MoveTo {
        target: VarId,
        range: Option<f32>,
    },
    StepAside,
    WaitUntil {
        condition: Box<Expr>,
        make_room: bool,
    },
    Act {
        verb: Symbol,
        target: Option<VarId>,
    },
    SetControlVar {
        value: Box<Expr>,
        into: VarId,
    },
    Scan {
        kinds: Box<[Symbol]>,
        within: f32,
        capacity: u16,
        into: VarId,
    },
    Filter {
        list: VarId,
        keep: Box<Expr>,
        into: VarId,
    },
    SetFromList {
        list: VarId,
        lowest: Option<Box<Expr>>,
        into: VarId,
    },
    Custom(Box<CustomNode>),
}

/// BehaviorTree.CPP's pre- and postconditions.
#[derive(Clone, Debug, Default)]
pub(crate) struct Conditions {
    /// `_failureIf`, `_successIf` and `_skipIf`, in that order, each with its result.
    pub shortcuts: Vec<(Expr, Status)>,
    pub only_while: Option<Expr>,
    pub on_success: Vec<Statement>,
    pub on_failure: Vec<Statement>,
    pub post: Vec<Statement>,
    pub on_halted: Vec<Statement>,
}

/// What ticking needs of a node.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub kind: Kind,
    /// The node after its last descendant, which is its next sibling if it has one.
    pub end: NodeId,
    /// Whether it has neither conditions nor modifiers.
    pub is_plain: bool,
    pub conditions: Option<Box<Conditions>>,
    pub sites: [Option<SiteId>; Modifier::ALL.len()],
}

/// What only the learner, reports and messages need of a node.
#[derive(Clone, Debug)]
pub struct NodeInfo {
    pub parent: Option<NodeId>,
    pub element: ElementId,
    /// Its type, such as `Sequence`.
    pub tag: String,
    /// The designer's label.
    pub name: Option<String>,
    pub line: usize,
    /// Its ports and conditions as written, with a subtree's literals filled in.
    pub ports: Vec<(String, String)>,
    /// A subtree call's lasting id.
    pub call_id: Option<String>,
    /// The variables of its own blackboard.
    pub(crate) in_scope: Arc<[VarId]>,
    /// What the node itself reads and writes, apart from its children.
    pub reads: Vec<VarId>,
    pub writes: Vec<VarId>,
    pub annotations: Annotations,
}

/// What the tree's `LearningSettings` say.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The time between the ghost's ticks, unless it is to follow the recording.
    pub interval: Option<Seconds>,
    pub grace: Seconds,
    /// Powers to which agents raise the odds of their choices, and of their steps' directions. A
    /// model's doubt is partly its own: the player knew things that no cue holds.
    pub(crate) sharpen_choices: f64,
    pub(crate) sharpen_steps: f32,
    pub(crate) notices: Vec<(Symbol, Expr)>,
    pub(crate) notices_read_variables: bool,
    /// Cues, or families of cues, that no modifier may use, each with its line.
    pub overlooked: Vec<(CuePattern, usize)>,
}

impl Settings {
    pub fn notice_names(&self) -> impl Iterator<Item = Symbol> {
        self.notices.iter().map(|&(name, _)| name)
    }

    pub fn overlooks(&self, cue: Cue) -> bool {
        self.overlooked.iter().any(|(pattern, _)| pattern.covers(cue))
    }
}

#[derive(Clone, Debug)]
pub struct Tree {
    pub(crate) nodes: Vec<Node>,
    pub(crate) info: Vec<NodeInfo>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) sites: Vec<Site>,
    /// The modifiers that the file holds. They do nothing until they are armed.
    pub declared: Vec<Declared>,
    pub(crate) mentions: Vec<Mention>,
    /// The variables that it only reads, and whoever runs it sets.
    pub given: Vec<VarId>,
    /// A new agent's memory, up to where the modifiers' decisions start.
    pub(crate) fresh: Vec<u8>,
    pub settings: Settings,
    pub document: Arc<Document>,
}

impl Tree {
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + use<> {
        self.subtree(NodeId::ROOT)
    }

    /// The node and its descendants.
    pub fn subtree(
        &self,
        node: NodeId,
    ) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + use<> {
        (node.0..self.nodes[node.index()].end.0).map(NodeId)
    }

    pub fn contains(&self, ancestor: NodeId, node: NodeId) -> bool {
        (ancestor..self.nodes[ancestor.index()].end).contains(&node)
    }

    pub fn children(&self, parent: NodeId) -> impl Iterator<Item = NodeId> {
        let end = self.nodes[parent.index()].end;
        let inside = move |node: NodeId| (node < end).then_some(node);
        std::iter::successors(inside(parent.next()), move |child| {
            inside(self.nodes[child.index()].end)
        })
    }

    /// The node, its parent, and so on to the root.
    pub fn lineage(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.info(node).parent)
    }

    pub fn kind(&self, node: NodeId) -> &Kind {
        &self.nodes[node.index()].kind
    }

    pub fn info(&self, node: NodeId) -> &NodeInfo {
        &self.info[node.index()]
    }

    /// The ids of the subtree calls that lead to the node, outermost first.
    pub fn call_path(&self, node: NodeId) -> Vec<String> {
        let mut path: Vec<_> =
            self.lineage(node).skip(1).filter_map(|node| self.info(node).call_id.clone()).collect();
        path.reverse();
        path
    }

    pub fn is_action_leaf(&self, node: NodeId) -> bool {
        self.children(node).next().is_none() && !self.info(node).annotations.verbs.is_empty()
    }

    /// The variable that holds an action leaf's target.
    pub fn target_of(&self, leaf: NodeId) -> Option<VarId> {
        match self.kind(leaf) {
            Kind::Act { target, .. } => *target,
            Kind::Custom(custom) => custom.target(),
            _ => None,
        }
    }

    pub fn unknown_names(&self, known: &Vocabulary, source: &str) -> Vec<Problem> {
        known.lacks(&self.document.file, &self.mentions, source)
    }

    pub fn variable_name(&self, variable: VarId) -> Symbol {
        self.variables[variable.0 as usize].name
    }

    /// The memory of an agent that has not ticked yet. To snapshot an agent is to copy it.
    pub fn new_memory(&self) -> Vec<u8> {
        let mut memory = self.fresh.clone();
        memory.resize(self.memory_bytes(), 0);
        memory
    }

    pub fn blackboard<'a>(&'a self, memory: &'a [u8]) -> Blackboard<'a> {
        Blackboard { variables: &self.variables, block: memory }
    }

    /// Sets a variable that is not a list.
    pub fn set_variable(&self, memory: &mut [u8], variable: VarId, value: Value) {
        self.variables[variable.0 as usize].set(memory, value);
    }
}
