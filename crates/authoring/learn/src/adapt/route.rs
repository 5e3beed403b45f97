//! What the annotations tell about the way from an action leaf up to the root.

use playalike_scene::expr::VarId;
use playalike_tree::{Kind, NodeId, Status, Tree};

/// A subtree that Regress runs by itself.
#[derive(Clone, Copy, Debug)]
pub struct Level {
    pub node: NodeId,
    /// The consumed variable whose value is inferred from the player's action.
    pub inferred: Option<VarId>,
}

impl Level {
    pub const WHOLE_TREE: Self = Self { node: NodeId::ROOT, inferred: None };
}

#[derive(Debug)]
pub struct Route {
    pub leaf: NodeId,
    /// The variable that holds the leaf's target.
    pub target: Option<VarId>,
    /// The lowest subtree that both picks the target and acts on it.
    pub job: NodeId,
    /// The leaf's selectors, lowest first, and last the whole tree. One that consumes a variable
    /// which the action does not reveal, or leaves the walking to another, cannot run alone, and is
    /// left to the level above it.
    pub levels: Vec<Level>,
    /// The leaves through which the target comes, nearest to the action first.
    pub producers: Vec<NodeId>,
    /// Whether another action stands before the leaf in one of its sequences.
    pub follows_action: bool,
    /// The checks that stand before the leaf in its sequences.
    pub guards: Vec<NodeId>,
}

impl Route {
    pub fn all(tree: &Tree) -> Vec<Self> {
        let mut changing: Vec<VarId> =
            tree.nodes().flat_map(|node| tree.info(node).writes.clone()).collect();
        changing.sort_unstable();
        let leaves = tree.nodes().filter(|&node| tree.is_action_leaf(node));
        leaves.map(|leaf| Self::new(tree, leaf, &changing)).collect()
    }

    fn new(tree: &Tree, leaf: NodeId, changing: &[VarId]) -> Self {
        let target = tree.target_of(leaf);
        let consumed = |node| &tree.info(node).annotations.consumed;
        let consumes_target = |node| target.is_some_and(|target| consumed(node).contains(&target));
        let can_run_alone = |&node: &NodeId| {
            let is_known = |variable: &VarId| {
                Some(*variable) == target || changing.binary_search(variable).is_err()
            };
            tree.kind(node).is_selector()
                && consumed(node).iter().all(is_known)
                && !is_walked_for(tree, node)
        };
        let selectors =
            tree.lineage(leaf).filter(|&node| node != NodeId::ROOT).filter(can_run_alone);
        let levels = selectors
            .map(|node| Level { node, inferred: target.filter(|_| consumes_target(node)) });

        let job =
            tree.lineage(leaf).skip(1).find(|&node| !consumes_target(node)).unwrap_or(NodeId::ROOT);
        let is_check = |&node: &NodeId| matches!(tree.kind(node), Kind::Check(_));
        Self {
            leaf,
            target,
            job,
            levels: levels.chain([Level::WHOLE_TREE]).collect(),
            producers: producers(tree, leaf, target),
            follows_action: forerunners(tree, leaf).any(|node| tree.acts(node)),
            guards: forerunners(tree, leaf).filter(is_check).collect(),
        }
    }

    /// The child of one of the leaf's ancestors that leads to it: the paper's preferred child.
    pub fn preferred_child(&self, tree: &Tree, ancestor: NodeId) -> Option<NodeId> {
        tree.children(ancestor).find(|&child| tree.contains(child, self.leaf))
    }
}

/// The nodes that must succeed before this one gets its turn.
fn forerunners(tree: &Tree, node: NodeId) -> impl Iterator<Item = NodeId> {
    let before = tree.lineage(node).flat_map(|node| earlier_siblings(tree, node));
    before.filter(|&sibling| tree.passing_status(sibling) == Some(Status::Success))
}

/// Whether the subtree stands still itself, while a node before it or in parallel with it walks.
fn is_walked_for(tree: &Tree, node: NodeId) -> bool {
    let moves = |node| tree.info(node).annotations.moves;
    let mut parallels = tree.lineage(node).filter(|&ancestor| tree.kind(ancestor).is_parallel());
    !moves(node) && (forerunners(tree, node).any(moves) || parallels.any(moves))
}

/// The latest first.
fn earlier_siblings(tree: &Tree, node: NodeId) -> impl Iterator<Item = NodeId> {
    let siblings = tree.info(node).parent.into_iter().flat_map(|parent| tree.children(parent));
    siblings.take_while(|&sibling| sibling != node).collect::<Vec<_>>().into_iter().rev()
}

/// Follows the target's variable backwards through the leaves that set it, and those that feed them.
fn producers(tree: &Tree, leaf: NodeId, target: Option<VarId>) -> Vec<NodeId> {
    let mut needed = Vec::from_iter(target);
    let mut producers = Vec::new();
    for node in tree.lineage(leaf) {
        for candidate in
            earlier_siblings(tree, node).flat_map(|sibling| tree.subtree(sibling).rev())
        {
            let info = tree.info(candidate);
            if info.writes.iter().any(|variable| needed.contains(variable)) {
                needed.extend(&info.reads);
                producers.push(candidate);
            }
        }
        let parent = tree.info(node).parent.unwrap_or(node);
        needed.retain(|variable| tree.info(parent).annotations.consumed.contains(variable));
    }
    producers
}
