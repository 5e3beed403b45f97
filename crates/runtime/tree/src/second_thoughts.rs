//! When an agent drops what it is doing and chooses again: because what its tree's `Reconsider`
//! watches has changed, or because its movement gives up.

use playalike_scene::{Value, View};

use crate::Settings;
use crate::block::Stored;
use crate::variables::NoVariables;

/// After giving up: one action to get out of the fix, and one not to get straight back into it.
const ACTIONS_AS_WRITTEN: u8 = 2;

/// Its part of an agent's block.
#[derive(Clone, Copy, Default)]
pub struct SecondThoughts {
    watched: Value,
    /// Whether the tree has chosen again since the last action.
    pub is_second: bool,
    /// For how many more actions the tree plays as written.
    recovering: u8,
    /// Whether a Delay is making a pause, which a second thought would start over.
    pub is_pausing: bool,
}

type Bytes = ((Value, u8), (u8, u8));

impl Settings {
    pub fn reconsiders(&self) -> bool {
        self.reconsiders_on.is_some()
    }

    /// What the tree's `Reconsider` watches.
    pub fn watched(&self, view: &View<'_>) -> Value {
        let value = self.reconsiders_on.as_ref();
        value.map_or(Value::Nothing, |it| it.eval(view, &NoVariables, Value::Nothing))
    }
}

impl SecondThoughts {
    pub const BYTES: usize = Bytes::BYTES;

    pub fn load(bytes: &[u8]) -> Self {
        let ((watched, is_second), (recovering, is_pausing)) = Bytes::load(bytes, 0);
        Self { watched, is_second: is_second != 0, recovering, is_pausing: is_pausing != 0 }
    }

    pub fn store(self, bytes: &mut [u8]) {
        let Self { watched, is_second, recovering, is_pausing } = self;
        ((watched, u8::from(is_second)), (recovering, u8::from(is_pausing))).store(bytes, 0);
    }

    /// Starts a tick, and tells whether there is news. What follows the agent's own action is none.
    pub fn notice(&mut self, watched: Value, has_acted: bool, gives_up: bool) -> bool {
        let has_changed =
            !self.is_pausing && std::mem::replace(&mut self.watched, watched) != watched;
        self.is_second = !has_acted && (self.is_second || has_changed);
        self.recovering = if gives_up {
            ACTIONS_AS_WRITTEN
        } else {
            self.recovering.saturating_sub(has_acted.into())
        };
        has_changed && !has_acted
    }

    pub fn is_recovering(self) -> bool {
        self.recovering > 0
    }
}
