//! An agent's state as bytes. One walk over its fields serves both to save and to restore it.

use std::collections::BTreeSet;

use playalike_scene::expr::{VarId, Variables};
use playalike_scene::{Symbol, Value};

use crate::block::Stored;
use crate::tick::{IDLE, Place, state};
use crate::{Kind, Tree};

#[derive(Default)]
pub struct StateCodec<'a> {
    /// What is left to read, unless it is being written.
    unread: Option<&'a [u8]>,
    /// Whether what is read has the first release's layout.
    pub is_format_1: bool,
    pub written: Vec<u8>,
    /// The words that the state holds, whose texts another process may not have met.
    pub words: BTreeSet<Symbol>,
    has_failed: bool,
}

impl<'a> StateCodec<'a> {
    pub fn reading(bytes: &'a [u8], version: u32) -> Self {
        Self { unread: Some(bytes), is_format_1: version == 1, ..Self::default() }
    }

    /// Whether all of it was read, and made a state that an agent could be in.
    pub fn was_sound(&self) -> bool {
        !self.has_failed && self.unread.is_none_or(<[u8]>::is_empty)
    }

    pub fn require(&mut self, holds: bool) {
        self.has_failed |= !holds;
    }

    pub fn bytes(&mut self, bytes: &mut [u8]) {
        match &mut self.unread {
            None => self.written.extend_from_slice(bytes),
            Some(unread) => match unread.split_off(..bytes.len()) {
                Some(read) => bytes.copy_from_slice(read),
                None => self.has_failed = true,
            },
        }
    }

    pub fn number<T: Stored>(&mut self, number: &mut T) {
        let bytes = &mut [0; 32][..T::BYTES];
        number.store(bytes, 0);
        self.bytes(bytes);
        *number = T::load(bytes, 0);
    }

    /// The next number of what is being read.
    pub fn read<T: Stored + Default>(&mut self) -> T {
        let mut number = T::default();
        self.number(&mut number);
        number
    }

    pub fn flag(&mut self, flag: &mut bool) {
        let mut byte = u8::from(*flag);
        self.number(&mut byte);
        *flag = byte != 0;
    }

    pub fn value(&mut self, value: &mut Value) {
        self.number(value);
        self.note(*value);
    }

    /// `blank` stands in while there is none, so that the saved state's length depends on the model alone.
    pub fn option<T: Copy>(
        &mut self,
        option: &mut Option<T>,
        blank: T,
        walk: impl FnOnce(&mut Self, &mut T),
    ) {
        let (mut is_there, mut inner) = (option.is_some(), option.unwrap_or(blank));
        self.flag(&mut is_there);
        walk(self, &mut inner);
        *option = is_there.then_some(inner);
    }

    fn note(&mut self, value: Value) {
        if let Value::Symbol(word) = value {
            self.words.insert(word);
        }
    }
}

impl Tree {
    /// Walks an agent's block, which starts with this tree's memory.
    pub fn transfer(&self, block: &mut [u8], codec: &mut StateCodec<'_>) {
        if codec.is_format_1 {
            self.read_format_1(block, codec)
        } else {
            codec.bytes(block)
        }
        for (variable, id) in self.variables.iter().zip((0..).map(VarId)) {
            let (value, spelling) = self.blackboard(block).spelled(id);
            codec.note(spelling.map_or(value, Value::Symbol));
            codec.require(variable.capacity.is_none_or(|most| value.number() <= Some(most.into())));
        }
        for selector in
            self.nodes().filter(|&node| matches!(self.kind(node), Kind::Selector { .. }))
        {
            let place = Place::from_bits(u16::load(block, self.nodes[selector.index()].own));
            let is_at_child = self.children(selector).any(|child| child == place.child);
            codec.require(state(block, selector) == IDLE || is_at_child);
        }
    }
}
