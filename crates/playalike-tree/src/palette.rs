//! The node types and their ports: what a tree is checked against, and what Groot2 is told.

use crate::modifiers::Modifier;
use crate::xml::escape;

/// Names a `<BehaviorTree>` that is never ticked and holds settings for the learner. As nodes,
/// they survive any editor that keeps the file's trees.
pub const SETTINGS_TREE: &str = "LearningSettings";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Action,
    Condition,
    Control,
    Decorator,
}

#[derive(Clone, Copy, Debug)]
pub struct Port {
    pub name: &'static str,
    is_output: bool,
    /// What it holds when left out. A port without one is required.
    pub default: Option<&'static str>,
    about: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub struct NodeType {
    pub name: &'static str,
    pub category: Category,
    pub ports: &'static [Port],
}

const fn input(name: &'static str, about: &'static str) -> Port {
    Port { name, is_output: false, default: None, about }
}

const fn optional(name: &'static str, default: &'static str, about: &'static str) -> Port {
    Port { default: Some(default), ..input(name, about) }
}

const fn into(about: &'static str) -> Port {
    Port { is_output: true, ..input("into", about) }
}

const fn node(name: &'static str, category: Category, ports: &'static [Port]) -> NodeType {
    NodeType { name, category, ports }
}

use Category::{Action, Condition, Control, Decorator};

const TARGET: Port = input("target", "An entity or a point");
const RANGE: Port =
    optional("range", "", "The longest route that is near enough; empty for the reach of the game");
const CODE: Port = input("code", "A script");

/// BehaviorTree.CPP's own nodes, which editors know already.
const BUILT_IN: &[NodeType] = &[
    node("Sequence", Control, &[]),
    node("ReactiveSequence", Control, &[]),
    node("Fallback", Control, &[]),
    node("ReactiveFallback", Control, &[]),
    node("Inverter", Decorator, &[]),
    node("ForceSuccess", Decorator, &[]),
    node("ForceFailure", Decorator, &[]),
    node("KeepRunningUntilFailure", Decorator, &[]),
    node("AlwaysSuccess", Action, &[]),
    node("AlwaysFailure", Action, &[]),
    node("Script", Action, &[CODE]),
    node("ScriptCondition", Condition, &[CODE]),
];

/// The rest of BehaviorTree.CPP's, so that one is not taken for a misspelling.
pub(crate) const NOT_SUPPORTED: &[&str] = &[
    "AsyncFallback",
    "AsyncSequence",
    "Delay",
    "IfThenElse",
    "LoopBool",
    "LoopDouble",
    "LoopInt",
    "LoopString",
    "Parallel",
    "ParallelAll",
    "Precondition",
    "Repeat",
    "RetryUntilSuccessful",
    "RunOnce",
    "SequenceStar",
    "SequenceWithMemory",
    "SetBlackboard",
    "SkipUnlessUpdated",
    "Sleep",
    "SubTreePlus",
    "Switch2",
    "Switch3",
    "Switch4",
    "Switch5",
    "Switch6",
    "Timeout",
    "TryCatch",
    "UnsetBlackboard",
    "WaitValueUpdate",
    "WasEntryUpdated",
    "WhileDoElse",
];

const STOCK: &[NodeType] = &[
    node(
        "ParallelSelector",
        Control,
        &[input("policy", "SuccessOnAll, SuccessOnOne, FailureOnAll or FailureOnOne")],
    ),
    node("Check", Condition, &[input("if", "The expression that must hold")]),
    node("InRange", Condition, &[TARGET, RANGE]),
    node("MoveTo", Action, &[TARGET, RANGE]),
    node("StepAside", Action, &[]),
    node(
        "WaitUntil",
        Action,
        &[
            input("if", "The expression to wait for"),
            optional("make_room", "false", "Whether to step aside meanwhile"),
        ],
    ),
    node(
        "Act",
        Action,
        &[input("verb", "The verb, as recordings name it"), optional("target", "", "An entity")],
    ),
    node("SetControlVar", Action, &[input("value", "An expression"), into("The variable to set")]),
    node(
        "Scan",
        Action,
        &[
            input("kinds", "Kinds of entity, separated by semicolons"),
            optional("within", "", "The longest route; empty for anything that can be reached"),
            optional("capacity", "32", "The most entities to keep"),
            into("The entities, nearest first"),
        ],
    ),
    node(
        "Filter",
        Action,
        &[
            input("list", "The entities"),
            input("keep", "The expression that `it` must meet"),
            into("Those that meet it"),
        ],
    ),
    node(
        "SetFromList",
        Action,
        &[
            input("list", "The entities"),
            optional("lowest", "", "The expression over `it` to minimize; empty for the first"),
            into("The chosen entity"),
        ],
    ),
];

pub(crate) const SETTINGS: &[NodeType] = &[
    node("DecisionInterval", Action, &[input("seconds", "The time between the ghost's ticks")]),
    node("Grace", Action, &[input("seconds", "How late the ghost may act and still match")]),
    node(
        "Sharpen",
        Action,
        &[
            optional(
                "choices",
                "1",
                "The power to which the odds of an agent's choices are raised",
            ),
            optional("steps", "1", "The same for the directions of its learned movement"),
        ],
    ),
    node("Notice", Action, &[input("value", "An expression that may sway the modifiers")]),
    node(
        "Overlook",
        Action,
        &[input("cue", "A cue, or family of cues, that must not sway the modifiers")],
    ),
];

/// The node types that can stand in a tree.
pub(crate) fn tickable() -> impl Iterator<Item = NodeType> {
    BUILT_IN.iter().chain(STOCK).copied().chain(modifiers())
}

/// The node types that an editor must be told about.
pub fn ours() -> impl Iterator<Item = NodeType> {
    STOCK.iter().chain(SETTINGS).copied().chain(modifiers())
}

fn modifiers() -> impl Iterator<Item = NodeType> {
    Modifier::ALL.into_iter().map(|modifier| node(modifier.tag(), Decorator, &[]))
}

impl NodeType {
    /// Its entry in a `<TreeNodesModel>`, as lines, with the ports indented by `indent`.
    pub fn declaration(&self, indent: &str) -> Vec<String> {
        let Self { name, category, ports } = self;
        if ports.is_empty() {
            return vec![format!("<{category:?} ID=\"{name}\"/>")];
        }
        let mut lines = vec![format!("<{category:?} ID=\"{name}\">")];
        lines.extend(ports.iter().map(|port| {
            let tag = if port.is_output { "output_port" } else { "input_port" };
            let default = port.default.filter(|default| !default.is_empty());
            let default = default.map(|value| format!(" default=\"{value}\"")).unwrap_or_default();
            format!("{indent}<{tag} name=\"{}\"{default}>{}</{tag}>", port.name, escape(port.about))
        }));
        lines.push(format!("</{category:?}>"));
        lines
    }
}
