//! Nodes and modifiers in plain words. The designer's own names do most of the work.

use playalike_scene::Symbol;
use playalike_tree::modifiers::Modifier;
use playalike_tree::{Kind, NodeId, Status, Tree};

pub fn spaced(name: Symbol) -> String {
    name.as_str().replace('_', " ")
}

fn port(tree: &Tree, node: NodeId, port: &str) -> Option<String> {
    let (_, value) = tree.info(node).ports.iter().find(|(name, _)| name == port)?;
    Some(value.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|value| !value.is_empty())
}

/// The designer's name for a node or, failing that, what it does.
pub fn label(tree: &Tree, node: NodeId) -> String {
    let info = tree.info(node);
    let derived = || match tree.kind(node) {
        Kind::SetFromList { .. } => Some(
            port(tree, node, "lowest")
                .map_or("the first".into(), |key| format!("the lowest {key}")),
        ),
        Kind::SubTree if !info.has_stand_in || info.annotations.verbs.is_empty() => {
            Some(tree.written_type(node).into())
        }
        _ if !info.annotations.verbs.is_empty() => {
            Some(info.annotations.verbs.iter().copied().map(spaced).collect::<Vec<_>>().join(", "))
        }
        _ => ["if", "keep", "code"].into_iter().find_map(|name| port(tree, node, name)),
    };
    let by_place = || format!("{} on {}", info.tag, tree.place(node));
    info.name.clone().or_else(derived).unwrap_or_else(by_place)
}

/// The job that a node serves: the nearest named branch around it that acts, or else the nearest.
fn job(tree: &Tree, node: NodeId) -> String {
    let mut branches = tree.lineage(node).skip(1).filter(|&node| tree.acts(node));
    let nearest = branches.next().unwrap_or(node);
    let verbs = |node| tree.verbs(node).len();
    let alike =
        [nearest].into_iter().chain(branches).take_while(|&node| verbs(node) == verbs(nearest));
    label(tree, alike.into_iter().find(|&node| tree.info(node).name.is_some()).unwrap_or(nearest))
}

/// An action leaf, by the nearest named branch that does nothing else: a reused subtree's leaf has
/// the same name in every use.
fn action(tree: &Tree, leaf: NodeId) -> String {
    let acts = |&node: &NodeId| tree.is_action_leaf(node);
    let mut own =
        tree.lineage(leaf).skip(1).take_while(|&node| tree.subtree(node).filter(acts).count() == 1);
    label(tree, own.find(|&node| tree.info(node).name.is_some()).unwrap_or(leaf))
}

/// What players do when this modifier intervenes. A sequel is one that only follows a deactivated Filter.
pub fn habit(tree: &Tree, modifier: Modifier, node: NodeId, is_sequel: bool) -> String {
    let (label, job) = (label(tree, node), job(tree, node));
    match modifier {
        Modifier::Delay => format!("Players pause before “{}”", action(tree, node)),
        Modifier::Suppress => format!("Players pass over “{label}” when the tree would do it"),
        Modifier::RestartCaller => {
            format!("Players break off “{label}” for something that comes first in the tree")
        }
        Modifier::IgnoreCondition if is_sequel => {
            format!(
                "For “{job}”, players who chose a ruled-out target stick with it, despite the check “{label}”"
            )
        }
        Modifier::IgnoreCondition if tree.is_fork(node) => {
            format!("For “{job}”, players take the other branch than the check “{label}” says")
        }
        Modifier::IgnoreCondition if tree.passing_status(node) == Some(Status::Success) => {
            format!("Players go ahead with “{job}” although the check “{label}” says no")
        }
        Modifier::IgnoreCondition => {
            format!("During “{job}”, players go on as if “{label}” were not true")
        }
        Modifier::SetPreference if matches!(tree.kind(node), Kind::Filter { .. }) => {
            format!(
                "For “{job}”, players choose a target that fails the test “{label}” when they start"
            )
        }
        Modifier::SetPreference => {
            format!("For “{job}”, players choose another target than the tree's pick, “{label}”")
        }
    }
}
