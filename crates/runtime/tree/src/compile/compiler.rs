//! What is known of a tree while it is compiled.

use playalike_scene::recording::{Mention, NameRole};
use playalike_scene::{Problem, Symbol};
use rustc_hash::FxHashSet;

use super::blackboards::{Blackboards, ScopeId};
use super::size::{MOST_PROBLEMS, Size};
use super::tree_index::TreeIndex;
use crate::modifiers::Declared;
use crate::tree::Node;
use crate::xml::{Document, Element, MAX_DEPTH};
use crate::{LeafType, NodeInfo, Unknown};

/// What whoever runs a tree brings to it.
#[derive(Clone, Copy, Default)]
pub struct Host<'a> {
    pub leaves: &'a [LeafType],
    /// The variables of the main tree that it can set.
    pub offered: &'a [Symbol],
    /// Whether node types, subtrees and variables may be defined elsewhere, for a tree that is only checked.
    pub allows_unknown: bool,
    /// Of the trees that it holds already, with which this one shares the limits.
    pub beside: Size,
}

impl<'a> From<&'a [LeafType]> for Host<'a> {
    fn from(leaves: &'a [LeafType]) -> Self {
        Self { leaves, ..Self::default() }
    }
}

pub struct Compiler<'a> {
    pub document: &'a Document,
    pub tree_index: &'a TreeIndex<'a>,
    pub host: Host<'a>,
    pub nodes: Vec<Node>,
    pub info: Vec<NodeInfo>,
    /// Each node's blackboard.
    pub scopes: Vec<ScopeId>,
    pub declared: Vec<Declared>,
    pub blackboards: Blackboards,
    pub mentions: Vec<Mention>,
    pub mentioned: FxHashSet<(NameRole, Symbol)>,
    /// Those that the tree itself puts in variables.
    pub own_words: FxHashSet<Symbol>,
    pub warnings: Vec<Problem>,
    pub unknown: Vec<Unknown>,
    /// The trees being written out, to catch one that calls itself.
    pub calls: Vec<&'a str>,
    pub problems: Vec<Problem>,
    pub is_too_large: bool,
}

impl Compiler<'_> {
    /// Counts an element before it is compiled, and tells whether compiling goes on.
    pub(super) fn admits(&mut self, element: &Element, depth: usize) -> bool {
        if self.is_too_large || self.problems.len() >= MOST_PROBLEMS {
            return false;
        }
        let size = &mut self.blackboards.size;
        size.nodes += 1;
        size.add_text(&element.tag);
        for port in self.tree_index.declared_ports(element.value("ID").unwrap_or(&element.tag)) {
            ["name", "default"]
                .iter()
                .for_each(|part| size.add_text(port.value(part).unwrap_or_default()));
        }
        for attribute in &element.attributes {
            size.add_text(&attribute.name);
            size.add_text(&attribute.value);
        }
        self.check_size(element, depth);
        !self.is_too_large
    }

    pub(super) fn check_size(&mut self, element: &Element, depth: usize) {
        let too_deep = || (depth > MAX_DEPTH).then(|| format!("{MAX_DEPTH} levels"));
        let Some(limit) =
            self.blackboards.size.excess().or_else(too_deep).filter(|_| !self.is_too_large)
        else {
            return;
        };
        let others = if self.host.beside.nodes > 0 { " and the scripts before it" } else { "" };
        let cause =
            format!("with its subtrees written out{others}, the tree is over the limit of {limit}");
        self.problems.push(self.document.problem(element.line, cause));
        self.is_too_large = true;
    }
}
