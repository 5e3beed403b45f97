//! The tree as a flat list from which the template builds nested lists.

use playalike_tree::modifiers::Modifier;
use playalike_tree::{Kind, NodeId, Tree};

use super::findings::Finding;
use super::words;

pub struct DrawnNode {
    /// The style sheet's class.
    pub class: &'static str,
    pub tag: String,
    pub name: String,
    /// What it does with its children, or its ports.
    pub detail: String,
    pub badges: Vec<Badge>,
    pub has_children: bool,
    /// A subtree without modifiers starts out folded.
    pub is_open: bool,
    /// How many of its ancestors end with it.
    pub closes: usize,
}

pub struct Badge {
    pub modifier: Modifier,
    /// The finding's number, and its rate.
    pub finding: Option<(usize, String)>,
}

pub fn draw(tree: &Tree, findings: &[Finding]) -> Vec<DrawnNode> {
    let has_site =
        |node| Modifier::ALL.into_iter().any(|modifier| tree.site_at(node, modifier).is_some());
    let draw_node = |node: NodeId| {
        let (info, kind) = (tree.info(node), tree.kind(node));
        let has_children = tree.children(node).next().is_some();
        let badge = |modifier: Modifier| {
            let found = (1..)
                .zip(findings)
                .find(|(_, finding)| (finding.node, finding.modifier) == (node, modifier));
            let finding = found.map(|(number, finding)| (number, finding.badge.clone()));
            Badge { modifier, finding }
        };
        let ports = info
            .ports
            .iter()
            .filter(|(name, value)| !value.starts_with('{') || name.starts_with('_'));
        let ports = ports.map(|(name, value)| format!("{name}: {value}"));
        let is_last_in =
            |ancestor: &NodeId| !has_children && tree.subtree(*ancestor).next_back() == Some(node);
        DrawnNode {
            class: match kind {
                _ if has_children => "branch",
                _ if !info.annotations.verbs.is_empty() => "acts",
                Kind::Check(_) | Kind::InRange { .. } | Kind::WaitUntil { .. } => "checks",
                _ => "helps",
            },
            tag: tree.written_type(node).into(),
            name: info.name.clone().unwrap_or_default(),
            detail: words::role(kind)
                .map(String::from)
                .into_iter()
                .chain(ports)
                .collect::<Vec<_>>()
                .join("; "),
            badges: Modifier::ALL
                .into_iter()
                .filter(|&modifier| tree.site_at(node, modifier).is_some())
                .map(badge)
                .collect(),
            has_children,
            is_open: node == NodeId::ROOT || tree.subtree(node).skip(1).any(has_site),
            closes: tree.lineage(node).skip(1).take_while(is_last_in).count(),
        }
    };
    tree.nodes().map(draw_node).collect()
}
