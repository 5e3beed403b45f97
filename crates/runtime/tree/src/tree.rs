//! A compiled tree: one flat array in depth-first order, which all its agents share.

use std::sync::Arc;

use playalike_scene::expr::{Expr, VarId};
use playalike_scene::recording::{Mention, Vocabulary};
use playalike_scene::{Problem, Seconds, Symbol, Value};

use crate::choice::{Feature, FeaturePattern};
use crate::custom::CustomNode;
use crate::modifiers::{Declared, Modifier, Site, SiteId};
use crate::parameters::Parameter;
use crate::variables::{Blackboard, Variable};
use crate::xml::{Document, ElementId};
use crate::{Flow, Kind, NodeId, Size, Status};

/// BehaviorTree.CPP's pre- and postconditions.
#[derive(Clone, Debug, Default)]
pub(crate) struct Conditions {
    /// `_failureIf`, `_successIf` and `_skipIf`, in that order, each with its result.
    pub shortcuts: Vec<(Expr, Status)>,
    pub only_while: Option<Expr>,
    pub on_success: Option<Expr>,
    pub on_failure: Option<Expr>,
    pub post: Option<Expr>,
    pub on_halted: Option<Expr>,
}

/// What ticking needs of a node.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub kind: Kind,
    /// The node after its last descendant, which is its next sibling if it has one.
    pub end: NodeId,
    /// Where the bytes that its kind keeps start in an agent's block.
    pub own: usize,
    /// Whether it has neither conditions nor modifiers.
    pub is_plain: bool,
    pub shortcut: Shortcut,
    pub conditions: Option<Box<Conditions>>,
    pub sites: [Option<SiteId>; Modifier::ALL.len()],
}

/// The plain nodes that make up most of any tree, which a selector tells apart by this one byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Shortcut {
    /// A game's own, without a stand-in.
    Leaf,
    Sequence,
    Fallback,
    Map,
    #[default]
    None,
}

impl Node {
    #[inline(always)]
    pub fn plain_leaf(&self) -> Option<&CustomNode> {
        match &self.kind {
            Kind::Custom(custom) if self.shortcut == Shortcut::Leaf => Some(custom),
            _ => None,
        }
    }

    pub fn set_plain(&mut self, id: NodeId, is_plain: bool) {
        self.is_plain = is_plain;
        self.shortcut = match self.kind {
            _ if !is_plain => Shortcut::None,
            Kind::Custom(_) if self.end == id.next() => Shortcut::Leaf,
            Kind::Selector { quit_on, flow: Flow::Resume | Flow::Restart } => {
                if quit_on == Status::Failure { Shortcut::Sequence } else { Shortcut::Fallback }
            }
            Kind::Map { .. } => Shortcut::Map,
            _ => Shortcut::None,
        };
    }
}

/// What only the learner, reports and messages need of a node.
#[derive(Clone, Debug, Default)]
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
    /// Whether it is a game's own leaf, with its stand-in below it.
    pub has_stand_in: bool,
    /// The variables of its own blackboard.
    pub(crate) in_scope: Arc<[VarId]>,
    /// What the node itself reads and writes, apart from its children.
    pub reads: Vec<VarId>,
    pub writes: Vec<VarId>,
    pub annotations: Annotations,
}

/// What the tree's `LearningSettings` say.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The time between the ghost's ticks, unless it is to follow the recording.
    pub interval: Option<Seconds>,
    pub grace: Seconds,
    /// Powers to which agents raise the odds of their choices, and of their steps' directions. A
    /// model's doubt is partly its own: the player knew things that no feature holds.
    pub sharpen_choices: f64,
    pub sharpen_steps: f32,
    /// Whenever its value changes, the tree chooses again.
    pub(crate) reconsiders_on: Option<Expr>,
    /// What these variables are set to before each tick.
    pub(crate) givens: Vec<(VarId, Expr)>,
    pub(crate) notices: Vec<(Symbol, Expr)>,
    pub(crate) notices_read_variables: bool,
    /// Features, or families of features, that no modifier may use, each with its line.
    pub overlooked: Vec<(FeaturePattern, usize)>,
}

impl Settings {
    pub fn notice_names(&self) -> impl Iterator<Item = Symbol> {
        self.notices.iter().map(|&(name, _)| name)
    }

    pub fn overlooks(&self, feature: Feature) -> bool {
        self.overlooked.iter().any(|(pattern, _)| pattern.covers(feature))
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
    /// What it was allowed to leave undefined. Such a tree can be checked, and not run.
    pub unknown: Vec<Unknown>,
    pub warnings: Vec<Problem>,
    pub size: Size,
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

    /// The actions that the node, or any below it, can perform.
    pub fn verbs(&self, node: NodeId) -> &[Symbol] {
        &self.info(node).annotations.verbs
    }

    pub fn acts(&self, node: NodeId) -> bool {
        !self.verbs(node).is_empty()
    }

    pub fn declared_at(&self, node: NodeId, modifier: Modifier) -> Option<&Declared> {
        self.declared.iter().find(|it| (it.node, it.modifier) == (node, modifier))
    }

    pub fn has_custom_leaves(&self) -> bool {
        self.nodes.iter().any(|node| matches!(node.kind, Kind::Custom(_)))
    }

    pub fn is_action_leaf(&self, node: NodeId) -> bool {
        self.children(node).next().is_none() && self.acts(node)
    }

    /// The variable that holds an action leaf's target.
    pub fn target_of(&self, leaf: NodeId) -> Option<VarId> {
        match self.kind(leaf) {
            Kind::Act { target, .. } => *target,
            Kind::Custom(custom) => custom.target(),
            _ => None,
        }
    }

    /// Those that a leaf gives with this verb. A game's leaf gives those of its stand-in.
    pub fn written_parameters(&self, leaf: NodeId, wanted: Symbol) -> &[(Parameter, Expr)] {
        let of_act = |node| match self.kind(node) {
            Kind::Act { verb, parameters, .. } if *verb == wanted => Some(&**parameters),
            _ => None,
        };
        self.subtree(leaf).find_map(of_act).unwrap_or_default()
    }

    pub fn gives(&self, leaf: NodeId, verb: Symbol, parameter: Parameter) -> bool {
        self.written_parameters(leaf, verb).iter().any(|(given, _)| *given == parameter)
    }

    pub fn unknown_names(&self, known: &Vocabulary, source: &str) -> Vec<Problem> {
        let lacks = |&(role, name, line): &Mention| {
            let (file, line) = self.document.origin(line);
            known.lacks(file, &[(role, name, line)], source)
        };
        self.mentions.iter().flat_map(lacks).collect()
    }

    /// The names of the game's that it uses.
    pub fn mentions(&self) -> &[Mention] {
        &self.mentions
    }

    /// A node's type or, for a call, the tree that it calls.
    pub fn written_type(&self, node: NodeId) -> &str {
        let info = self.info(node);
        self.document.element(info.element).value("ID").unwrap_or(&info.tag)
    }

    /// Where the designer wrote a node, as in "line 3".
    pub fn place(&self, node: NodeId) -> String {
        self.document.place(self.info(node).line)
    }

    pub(crate) fn is_list(&self, variable: VarId) -> bool {
        self.variables[variable.0 as usize].capacity.is_some()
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
        self.variables[variable.0 as usize].set(memory, (value, None));
    }
}

#[derive(Clone, Debug, Default)]
pub struct Annotations {
    /// The actions that it can perform.
    pub verbs: Vec<Symbol>,
    /// The variables that it reads before anything in it sets them.
    pub consumed: Vec<VarId>,
    /// The variables that it sets for the sake of nodes outside it.
    pub produced: Vec<VarId>,
    pub moves: bool,
    /// Whether it asks where the agent stands. No modifier may bend the answer, or an agent could
    /// act from afar.
    pub tests_range: bool,
    /// Whether a precondition can decide its result. Those are rules that no player can break.
    pub(crate) has_rule: bool,
    pub(crate) written: Vec<VarId>,
}

impl Annotations {
    /// The paper's conditional child: it neither acts nor produces anything.
    pub fn is_conditional(&self) -> bool {
        self.verbs.is_empty()
            && self.produced.is_empty()
            && !(self.moves || self.tests_range || self.has_rule)
    }
}

/// Something that a tree uses, and that only its game defines.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unknown {
    pub role: UnknownRole,
    pub name: String,
    /// Of its first use.
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum UnknownRole {
    Leaf,
    Decorator,
    Control,
    SubTree,
    Variable,
}
