//! What [`Pass::tick`] does, sooner, for the plain nodes that make up most of a tree.

use super::{IDLE, Pass};
use crate::modifiers::ModifierDecider;
use crate::tree::{Node, Shortcut};
use crate::{NodeId, Status};

impl<'a, M: ModifierDecider> Pass<'a, M> {
    /// Ticks a node that is known to be idle, as most are. A leaf is tested for apart, since a
    /// processor foresees that better than a jump through a table.
    #[inline(always)]
    pub(super) fn start<const IN_SEQUENCE: bool>(&mut self, id: NodeId, node: &'a Node) -> Status {
        let status = if let Some(custom) = node.plain_leaf() {
            let status = self.custom(id, custom);
            if status == Status::Running { self.agent.note_leaf(id, status) } else { status }
        } else {
            match node.shortcut {
                // Most of a fallback's branches fail at their first test, sooner than a call takes.
                Shortcut::Sequence if !IN_SEQUENCE => {
                    self.start_selector_in_place::<true>(id, node)
                }
                Shortcut::Sequence => self.start_selector::<true>(id, node),
                Shortcut::Fallback => self.start_selector::<false>(id, node),
                Shortcut::Map => self.map(id, node),
                _ => return self.tick(id),
            }
        };
        self.tell(id, status)
    }

    /// Ticks a node that is known to be running.
    #[inline(always)]
    fn resume(&mut self, id: NodeId, node: &'a Node) -> Status {
        let status = if let Some(custom) = node.plain_leaf() {
            let status = self.custom(id, custom);
            self.agent.note_leaf(id, status)
        } else {
            match node.shortcut {
                Shortcut::Sequence => self.resume_selector::<true>(id, node),
                Shortcut::Fallback => self.resume_selector::<false>(id, node),
                Shortcut::Map => self.map(id, node),
                _ => return self.tick(id),
            }
        };
        self.tell(id, status)
    }

    #[inline(always)]
    pub(super) fn enter(&mut self, id: NodeId, node: &'a Node) -> Status {
        if self.agent.state(id) == IDLE {
            self.start::<true>(id, node)
        } else {
            self.resume(id, node)
        }
    }

    #[inline(never)]
    fn map(&mut self, id: NodeId, node: &Node) -> Status {
        let status = self.enter(id.next(), &self.nodes[id.next().index()]);
        self.agent.note(id, node.kind.mapped(status))
    }
}
