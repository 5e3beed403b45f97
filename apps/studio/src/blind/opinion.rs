use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Person,
    Agent,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Person, Self::Agent];

    pub fn name(self) -> &'static str {
        if self == Self::Person { "person" } else { "agent" }
    }
}

#[derive(Deserialize)]
pub struct Rater {
    pub name: String,
    /// From 0, for never having played the game, to 10.
    pub skill: u8,
}

/// What a rater makes of one clip. The scales are the CONGO paper's, from 1 to 10.
#[derive(Clone, Copy, Deserialize)]
pub struct Opinion {
    pub guess: Side,
    pub humanness: u8,
    pub entertainment: u8,
}
