//! Thirty nodes whose leaves do next to nothing, so that the tree's own cost is what shows.

use playalike_scene::Random;

pub enum Node {
    Fallback(Vec<Node>),
    Sequence(Vec<Node>),
    Invert(Box<Node>),
    ForceSuccess(Box<Node>),
    Leaf(Leaf),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leaf {
    /// Succeeds if its bit of the world is set.
    Condition(u8),
    /// Always succeeds.
    Setter(u8),
    /// Succeeds on every fourth tick, and otherwise runs.
    Action(u8),
}

pub fn tree() -> Node {
    use Node::{Fallback, ForceSuccess, Invert, Sequence};
    let [c, s, a] = [Leaf::Condition, Leaf::Setter, Leaf::Action]
        .map(|leaf| move |number| Node::Leaf(leaf(number)));
    let unless = |condition, then| Fallback(vec![condition, Sequence(then)]);
    Fallback(vec![
        Sequence(vec![c(0), c(1), a(0)]),
        Sequence(vec![c(2), Invert(c(3).into()), unless(c(4), vec![s(0), a(1)]), a(2)]),
        Sequence(vec![c(5), unless(c(6), vec![s(1), a(3)]), ForceSuccess(a(4).into())]),
        Sequence(vec![c(7), c(8), s(2), a(5)]),
        a(6),
    ])
}

/// What the leaves see on one tick of one agent.
#[derive(Clone, Copy)]
pub struct World {
    bits: u64,
    actions_end: bool,
}

impl World {
    #[inline]
    pub fn at(tick: u64, agent: u64) -> Self {
        let bits = Random((agent << 32) + (tick + agent) / 8).next_word();
        Self { bits, actions_end: (tick + agent) % 4 == 3 }
    }

    pub const STILL: Self = Self { bits: 0, actions_end: false };
}

impl Leaf {
    /// Adds the visit to the checksum. Gives whether it succeeded, unless it is running.
    #[inline]
    pub fn visit(self, world: World, checksum: &mut u64) -> Option<bool> {
        let (id, result) = match self {
            Self::Condition(bit) => (bit, Some(world.bits >> bit & 1 == 1)),
            Self::Setter(number) => (16 + number, Some(true)),
            Self::Action(number) => (32 + number, world.actions_end.then_some(true)),
        };
        *checksum = checksum.wrapping_mul(31).wrapping_add(id.into());
        result
    }
}

/// Whether every composite starts from its first child on each tick, or resumes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Reactive,
    Memory,
}

/// Some agents in one library.
pub trait Crowd {
    /// Ticks each agent so often, and gives the checksum.
    fn play(&mut self, ticks: u64) -> u64;
}
