//! The node types and their ports: what a tree is checked against, and what Groot2 is told.

mod built_in;
mod node_type;

use Category::{Action, Condition, Control, Decorator};

pub use node_type::{Category, NodeType, Port};

use crate::modifiers::Modifier;
use built_in::{BUILT_IN, OF_VERSION_3};
use node_type::{input, into, node, optional};

/// Names a `<BehaviorTree>` that is never ticked and holds settings for the learner. As nodes,
/// they survive any editor that keeps the file's trees.
pub const SETTINGS_TREE: &str = "LearningSettings";

/// After a custom leaf's name, it names the tree that stands in for the leaf.
pub const STAND_IN_ENDING: &str = "_StandIn";

pub const CONDITIONS: [&str; 8] = [
    "_failureIf",
    "_successIf",
    "_skipIf",
    "_while",
    "_onSuccess",
    "_onFailure",
    "_post",
    "_onHalted",
];

/// Whether the tree with this ID is one that no node calls by name.
pub(crate) fn is_auxiliary(id: &str) -> bool {
    id == SETTINGS_TREE || id.ends_with(STAND_IN_ENDING)
}

const TARGET: Port = input("target", "An entity or a point");
const RANGE: Port =
    optional("range", "", "The longest route that is near enough; empty for the reach of the game");

pub(crate) const STOCK: &[NodeType] = &[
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
        &[
            input("verb", "The verb, as recordings name it"),
            optional("target", "", "An entity"),
            optional("point", "", "An expression for the spot; empty to learn it"),
            optional(
                "args",
                "",
                "Pairs of name = expression, separated by semicolons; the rest are learned",
            ),
        ],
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
    node(
        "Given",
        Action,
        &[input("value", "What the variable with this name holds, where no node sets it")],
    ),
    node("Reconsider", Action, &[input("value", "The tree chooses again whenever this changes")]),
    node("Notice", Action, &[input("value", "An expression that the modifiers may go by")]),
    node(
        "Overlook",
        Action,
        &[input("cue", "A feature, or family of features, that the modifiers must not use")],
    ),
];

/// The node types that can stand in a tree.
pub fn tickable() -> impl Iterator<Item = NodeType> {
    BUILT_IN.iter().chain(OF_VERSION_3).chain(STOCK).copied().chain(modifiers())
}

/// The node types that an editor must be told about, if a tree uses them.
pub fn foreign_to_editors() -> impl Iterator<Item = NodeType> {
    ours().chain(OF_VERSION_3.iter().copied())
}

/// Those of Playalike's own.
pub fn ours() -> impl Iterator<Item = NodeType> {
    STOCK.iter().chain(SETTINGS).copied().chain(modifiers())
}

fn modifiers() -> impl Iterator<Item = NodeType> {
    Modifier::ALL.into_iter().map(|modifier| node(modifier.tag(), Decorator, &[]))
}

/// A file of our node types that Groot2 can import. A port's description ends with the game's `names` for it.
pub fn file<'a>(names: impl Fn(&str) -> Vec<&'a str>) -> String {
    let lines = ours().flat_map(|node_type| node_type.declaration("  ", &names));
    let entries: String = lines.map(|line| format!("    {line}\n")).collect();
    format!(
        "<root BTCPP_format=\"4\">\n  <TreeNodesModel>\n{entries}  </TreeNodesModel>\n</root>\n"
    )
}
