use std::collections::BTreeSet;
use std::path::Path;

use playalike::learning::{Monitor, RecordingSet, Summary};
use playalike_scene::expr::VarId;
use playalike_scene::{Problem, Symbol};
use playalike_tree::{Kind, Model, NodeId, Tree};
use serde_json::{Value, json};

use super::{fit, unknown};
use playalike_output::table::counted;
use playalike_output::table::listed;
use playalike_report::parameters;

pub fn describe(
    path: &Path,
    model: &Model,
    recordings: &RecordingSet,
    monitor: &Monitor,
) -> Result<Summary, Problem> {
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
    let subtrees: Vec<Summary> = calls.map(|call| describe_call(tree, call)).collect();
    let mut seen = BTreeSet::new();
    text.extend(subtrees.iter().map(|subtree| &*subtree.text).filter(|&line| seen.insert(line)));
    let unknown = unknown::describe(tree, monitor);
    let stand_ins =
        tree.nodes().filter(|&node| tree.info(node).has_stand_in).map(|node| &tree.info(node).tag);
    let mut json = json!({
        "file": path.to_string_lossy(),
        "method": "tree",
        "nodes": tree.nodes().len(),
        "unknown": unknown.json,
        "stand_ins": stand_ins.collect::<BTreeSet<_>>(),
        "actions": verbs,
        "modifiers": tree.sites().len(),
        "trained_on": model.trained_on,
        "subtrees": subtrees.into_iter().map(|subtree| subtree.json).collect::<Value>(),
    });
    text += &unknown.text;
    let parameters = match model.trained_on {
        Some(_) => parameters::of_model(model),
        None => parameters::of_tree(tree, recordings)?,
    };
    text += &parameters.text;
    json["parameters"] = parameters.json;
    if !recordings.infos.is_empty() {
        let mut fit = fit::describe(tree, recordings)?;
        text += &fit.text;
        for key in ["unperformable", "missing_attributes"] {
            json[key] = fit.json[key].take();
        }
    }
    Ok(Summary { text, json })
}

fn describe_call(tree: &Tree, call: NodeId) -> Summary {
    let info = tree.info(call);
    let (id, what) =
        (tree.written_type(call), if info.has_stand_in { "stand-in for" } else { "subtree" });
    let names = |variables: &[VarId]| {
        variables.iter().map(|&variable| tree.variable_name(variable).as_str()).collect::<Vec<_>>()
    };
    let verbs: Vec<&str> = info.annotations.verbs.iter().copied().map(Symbol::as_str).collect();
    let (consumes, produces) =
        (names(&info.annotations.consumed), names(&info.annotations.produced));
    Summary {
        text: format!(
            "  {what} {id}: performs {}; consumes {}; produces {}\n",
            listed(&verbs),
            listed(&consumes),
            listed(&produces)
        ),
        json: json!({ "id": id, "line": tree.document.origin(info.line).1, "actions": verbs, "consumes": consumes, "produces": produces }),
    }
}
