//! How large a tree is with every subtree call written out. A small file can make a vast one.

const MAX_NODES: usize = 20_000;
const MAX_NAMES: usize = 50_000;
const MAX_MEGABYTES: usize = 8;
/// What keeping a piece of text costs besides its letters.
const BYTES_OF_A_PIECE: usize = 16;

/// Each may take a search for a hint.
pub const MOST_PROBLEMS: usize = 100;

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

    pub fn excess(self) -> Option<String> {
        if self.nodes > MAX_NODES {
            Some(format!("{MAX_NODES} nodes"))
        } else if self.names > MAX_NAMES {
            Some(format!("{MAX_NAMES} uses of names"))
        } else {
            (self.bytes > MAX_MEGABYTES << 20).then(|| format!("{MAX_MEGABYTES} MB of text"))
        }
    }
}
