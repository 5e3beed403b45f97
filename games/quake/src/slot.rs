//! A player's place on a server.

/// A player's place on the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(pub u8);

impl Slot {
    pub fn entity(self) -> u16 {
        u16::from(self.0) + 1
    }
}
