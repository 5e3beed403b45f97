use std::fmt;

use playalike_scene::{Symbol, Value};

/// The named values of an order, such as which spell to cast. They are named as in the game's recordings.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Args {
    names: [Option<Symbol>; Self::MOST],
    values: [Value; Self::MOST],
}

impl Args {
    /// The most that one order has.
    pub const MOST: usize = 8;

    /// The value with this name, or nothing.
    pub fn get(&self, name: Symbol) -> Value {
        self.iter().find(|&(known, _)| known == name).map_or(Value::Nothing, |(_, value)| value)
    }

    /// Each name with its value.
    pub fn iter(&self) -> impl Iterator<Item = (Symbol, Value)> + '_ {
        self.names.iter().zip(&self.values).map_while(|(&name, &value)| Some((name?, value)))
    }

    #[doc(hidden)]
    pub fn add(&mut self, name: Symbol, value: Value) {
        let free = self.names.iter().position(Option::is_none);
        if let Some(index) = free.filter(|_| value != Value::Nothing) {
            (self.names[index], self.values[index]) = (Some(name), value);
        }
    }
}

impl fmt::Debug for Args {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.iter()).finish()
    }
}
