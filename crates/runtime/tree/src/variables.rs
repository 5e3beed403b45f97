//! Control variables as they lie in an agent's block.

use std::cell::RefCell;

use playalike_scene::expr::{Spelled, VarId, Variables, are_near, as_number};
use playalike_scene::{EntityId, Point, Symbol, Value};

use crate::block::Stored;

/// One entry of one blackboard. A remapped port is the same variable as the entry it names.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Symbol,
    /// How many entities it can hold, if it is a list.
    pub capacity: Option<u16>,
    /// Whether it is a list that each reader takes straight from the node before it. The block then has only its length.
    pub is_transient: bool,
    pub offset: usize,
    /// Whether a count of its writes follows it.
    pub is_watched: bool,
}

/// In the tag of a variable's number or flag: the last four bytes hold the text that it was written as.
const IS_SPELLED: u8 = 0x80;
const SPELLING_AT: usize = Value::BYTES - u32::BYTES;

/// As BehaviorTree.CPP compares ports: two words may spell one number, and what is not set equals nothing.
pub fn same_value(left: Value, right: Value) -> bool {
    let is_near =
        || as_number(left).zip(as_number(right)).is_some_and(|(one, other)| are_near(one, other));
    left != Value::Nothing && (left == right || is_near())
}

impl Variable {
    pub fn bytes(&self) -> usize {
        self.value_bytes() + if self.is_watched { u32::BYTES } else { 0 }
    }

    fn value_bytes(&self) -> usize {
        match self.capacity {
            None => Value::BYTES,
            Some(_) if self.is_transient => u16::BYTES,
            Some(entities) => u16::BYTES + usize::from(entities) * u32::BYTES,
        }
    }

    pub fn set(&self, block: &mut [u8], (value, spelling): Spelled) {
        value.store(block, self.offset);
        if let Some(text) = spelling.filter(|_| value.number().is_some()) {
            block[self.offset] |= IS_SPELLED;
            text.to_bits().store(block, self.offset + SPELLING_AT);
        }
        self.count_write(block);
    }

    fn count_write(&self, block: &mut [u8]) {
        if self.is_watched {
            let offset = self.offset + self.value_bytes();
            u32::load(block, offset).wrapping_add(1).store(block, offset);
        }
    }

    /// Keeps as many of the entities as fit.
    pub fn set_list(&self, block: &mut [u8], entities: impl ExactSizeIterator<Item = EntityId>) {
        if self.is_transient {
            return (entities.len() as u16).store(block, self.offset);
        }
        let (items, mut length) = (self.item(0)..self.item(self.capacity.unwrap_or(0)), 0u16);
        for (item, entity) in block[items].as_chunks_mut().0.iter_mut().zip(entities) {
            (*item, length) = (entity.0.to_le_bytes(), length + 1);
        }
        length.store(block, self.offset);
        self.count_write(block);
    }

    fn item(&self, index: u16) -> usize {
        self.offset + u16::BYTES + usize::from(index) * u32::BYTES
    }
}

/// An agent's variables, to read.
#[derive(Clone, Copy)]
pub struct Blackboard<'a> {
    pub(crate) variables: &'a [Variable],
    pub(crate) block: &'a [u8],
}

impl<'a> Blackboard<'a> {
    /// How often a watched variable has been written.
    pub(crate) fn writes(self, variable: VarId) -> u32 {
        let variable = &self.variables[variable.0 as usize];
        u32::load(self.block, variable.offset + variable.value_bytes())
    }

    pub fn list(self, list: VarId) -> impl Iterator<Item = EntityId> + 'a {
        let list = &self.variables[list.0 as usize];
        let items = &self.block[list.item(0)..list.item(u16::load(self.block, list.offset))];
        items.as_chunks().0.iter().map(|&item| EntityId(u32::from_le_bytes(item)))
    }
}

impl Variables for Blackboard<'_> {
    /// A list reads as its length.
    #[inline]
    fn get(&self, variable: VarId) -> Value {
        let Variable { capacity, offset, .. } = self.variables[variable.0 as usize];
        match capacity {
            Some(_) => Value::Number(u16::load(self.block, offset).into()),
            None => Value::load(self.block, offset),
        }
    }

    fn spelled(&self, variable: VarId) -> Spelled {
        let Variable { capacity, offset, .. } = self.variables[variable.0 as usize];
        let is_spelled = capacity.is_none() && self.block[offset] & IS_SPELLED != 0;
        let bits = is_spelled.then(|| u32::load(self.block, offset + SPELLING_AT));
        (self.get(variable), bits.and_then(Symbol::from_bits))
    }
}

/// An agent's variables, for a script to change.
pub struct WritableBlackboard<'a> {
    pub variables: &'a [Variable],
    pub block: RefCell<&'a mut [u8]>,
}

impl Variables for WritableBlackboard<'_> {
    fn get(&self, variable: VarId) -> Value {
        self.spelled(variable).0
    }

    fn spelled(&self, variable: VarId) -> Spelled {
        Blackboard { variables: self.variables, block: &self.block.borrow() }.spelled(variable)
    }

    fn assign(&self, variable: VarId, value: Spelled) {
        self.variables[variable.0 as usize].set(&mut self.block.borrow_mut(), value);
    }
}

impl Stored for Value {
    const BYTES: usize = 13;

    #[inline]
    fn load(block: &[u8], offset: usize) -> Self {
        let payload = offset + 1;
        match block[offset] & !IS_SPELLED {
            1 => Self::Flag(block[payload] != 0),
            2 => Self::Number(f64::load(block, payload)),
            3 => Symbol::from_bits(u32::load(block, payload)).map_or(Self::Nothing, Self::Symbol),
            4 => Self::Entity(EntityId(u32::load(block, payload))),
            5 => {
                let (x, (y, z)) = Stored::load(block, payload);
                Self::Point(Point { x, y, z })
            }
            _ => Self::Nothing,
        }
    }

    #[inline]
    fn store(self, block: &mut [u8], offset: usize) {
        match self {
            Self::Flag(flag) => (1u8, u8::from(flag)).store(block, offset),
            Self::Number(number) => (2u8, number).store(block, offset),
            Self::Symbol(word) => (3u8, word.to_bits()).store(block, offset),
            Self::Entity(entity) => (4u8, entity.0).store(block, offset),
            Self::Point(Point { x, y, z }) => (5u8, (x, (y, z))).store(block, offset),
            _ => 0u8.store(block, offset),
        }
    }
}

/// For an expression that is read outside the tree's tick.
pub(crate) struct NoVariables;

impl Variables for NoVariables {
    fn get(&self, _: VarId) -> Value {
        Value::Nothing
    }
}
