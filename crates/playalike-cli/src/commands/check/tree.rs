use std::collections::BTreeSet;
use std::path::Path;

use playalike_scene::Symbol;
use playalike_scene::expr::VarId;
use playalike_tree::{Kind, Model, NodeId, Tree};
use serde_json::{Value, json};

use super::listed;
use crate::console::Outcome;
use crate::table::counted;

pub fn describe(path: &Path, model: &Model) -> Outcome {
    let tree = &model.tree;
    let verbs: Vec<&str> =
        tree.info(NodeId::ROOT).annotations.verbs.iter().copied().map(Symbol::as_str).collect();
    let nodes = counted(tree.nodes().len(), "node");
    let mut text = match &model.trained_on {
        None => format!("{}: a tree of {nodes}\n", path.display()),
        Some(data) => format!(
            "{}: a model of {nodes} and {}, learned from {} of {}\n",
            path.display(),
            counted(tree.sites().len(), "modifier"),
            counted(data.traces, "trace"),
            data.game,
        ),
    };
    text += &format!("  actions: {}\n", listed(&verbs));
    let calls = tree.nodes().filter(|&node| matches!(tree.kind(node), Kind::SubTree));
    let subtrees: Vec<Outcome> = calls.map(|call| describe_call(tree, call)).collect();
    let mut seen = BTreeSet::new();
    text.extend(subtrees.iter().map(|subtree| &*subtree.text).filter(|&line| seen.insert(line)));
    let json = json!({
        "file": path.to_string_lossy(),
        "method": "tree",
    "nodes": tree.nodes().len(),
        "actions": verbs,
        "modifiers": tree.sites().len(),
        "trained_on": model.trained_on,
        "subtrees": subtrees.into_iter().map(|subtree| subtree.json).collect::<Value>(),
    });
    Outcome { text, json }
}

fn describe_call(tree: &Tree, call: NodeId) -> Outcome {
    let info = tree.info(call);
    let id = tree.document.element(info.element).value("ID").unwrap_or_default();
    let names = |variables: &[VarId]| {
        variables.iter().map(|&variable| tree.variable_name(variable).as_str()).collect::<Vec<_>>()
    };
    let verbs: Vec<&str> = info.annotations.verbs.iter().copied().map(Symbol::as_str).collect();
    let (consumes, produces) =
        (names(&info.annotations.consumed), names(&info.annotations.produced));
    Outcome {
        text: format!(
            "  subtree {id}: performs {}; consumes {}; produces {}\n",
            listed(&verbs),
            listed(&consumes),
            listed(&produces)
        ),
        json: json!({ "id": id, "line": info.line, "actions": verbs, "consumes": consumes, "produces": produces }),
    }
}
