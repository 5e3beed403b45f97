//! How large a tree is with every subtree call written out. A small file can make a vast one.

use super::Compiler;
use crate::xml::{Element, MAX_DEPTH};

const MAX_NODES: usize = 20_000;
const MAX_NAMES: usize = 50_000;
const MAX_MEGABYTES: usize = 8;
/// What keeping a piece of text costs besides its letters.
const BYTES_OF_A_PIECE: usize = 16;

#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    pub(super) nodes: usize,
    /// Uses of a variable, or of a name of the game's.
    pub(super) names: usize,
    /// Of the file, and of every copy that is made of a piece of it.
    bytes: usize,
}

impl Size {
    pub(super) fn add_text(&mut self, text: &str) {
        self.bytes += BYTES_OF_A_PIECE + text.len();
    }

    fn excess(self) -> Option<String> {
        if self.nodes > MAX_NODES {
            Some(format!("{MAX_NODES} nodes"))
        } else if self.names > MAX_NAMES {
            Some(format!("{MAX_NAMES} uses of names"))
        } else {
            (self.bytes > MAX_MEGABYTES << 20).then(|| format!("{MAX_MEGABYTES} MB of text"))
        }
    }
}

impl Compiler<'_> {
    /// Counts an element before it is compiled, and tells whether compiling goes on.
    pub(super) fn admits(&mut self, element: &Element, depth: usize) -> bool {
        if self.has_given_up() {
            return false;
        }
        let size = &mut self.blackboards.size;
        size.nodes += 1;
        size.add_text(&element.tag);
        for port in self.outline.declared_ports(element.value("ID").unwrap_or(&element.tag)) {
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
