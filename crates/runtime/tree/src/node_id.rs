//! A node's place in its tree.

/// A place in the array. A subtree that is called twice has two sets of nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(crate) u16);

impl NodeId {
    pub const ROOT: Self = Self(0);

    pub fn index(self) -> usize {
        self.0.into()
    }

    /// Its first child, if it has any.
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}
