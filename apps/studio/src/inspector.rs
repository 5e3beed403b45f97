//! A behavior, and what one agent is doing in it, for the page to draw.

use playalike_agent::{Agent, AnyModel, ContextChange};
use playalike_learn::naming;
use playalike_tree::{Kind, NodeId, Tree};
use serde_json::{Value, json};

use crate::habits;

pub fn outline(model: &AnyModel) -> Value {
    match model {
        AnyModel::Tree(model) => json!({
            "nodes": Value::from_iter(model.tree.nodes().map(|id| node(&model.tree, id))),
            "modifiers": Value::from_iter(habits::all(model).map(|habit| habit.described(model))),
            "contexts": [],
            "players": model.players,
            "has_movement": !model.grounds.is_empty(),
        }),
        AnyModel::Contexts(model) => {
            let behavior = &model.behavior;
            let contexts = behavior.contexts.iter().map(
                |context| json!({ "name": context.name, "within": behavior.parent_names(context) }),
            );
            json!({ "nodes": [], "modifiers": [], "players": [], "has_movement": false, "contexts": Value::from_iter(contexts) })
        }
    }
}

fn node(tree: &Tree, id: NodeId) -> Value {
    let (info, kind) = (tree.info(id), tree.kind(id));
    let is_leaf = tree.children(id).next().is_none();
    let is_worded = info.name.is_some()
        || tree.is_action_leaf(id)
        || matches!(
            kind,
            Kind::SubTree
                | Kind::Check(_)
                | Kind::WaitUntil { .. }
                | Kind::Filter { .. }
                | Kind::SetFromList { .. }
        );
    let plain = match kind {
        Kind::MoveTo { .. } => "walk there",
        Kind::Scan { .. } => "look around",
        _ => "",
    };
    json!({
        "tag": info.tag,
        "label": if is_worded { naming::label(tree, id) } else { plain.into() },
        "line": tree.document.origin(info.line).1,
        "is_leaf": is_leaf,
        "end": id.index() + tree.subtree(id).len(),
    })
}

/// `changes` are its latest changes of context, the newest last.
pub fn state(agent: &Agent, changes: &[ContextChange]) -> Value {
    let inspector = agent.inspector();
    let change = |change: &ContextChange| json!({ "from": change.from, "to": change.to, "reason": change.reason });
    json!({
        "entity": agent.entity(),
        "persona": agent.player(),
        "running": Vec::from_iter(inspector.into_iter().flat_map(|inspector| inspector.running()).map(NodeId::index)),
        "variables": inspector.map_or_else(|| agent.controls().collect(), |inspector| inspector.variables()),
        "context": agent.context(),
        "is_scripted": agent.is_scripted(),
        "changes": Value::from_iter(changes.iter().map(change)),
    })
}
