//! A person's keys in the studio.

use serde::Deserialize;

use crate::{Keys, Pixel};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InputEvent {
    /// The direction keys that are now down.
    Steer(Pixel),
    Swing,
}

#[derive(Default)]
pub struct UserInput {
    held: Pixel,
    /// What went down since the last frame. It counts even if it is up again.
    pressed: Keys,
}

impl UserInput {
    pub fn handle(&mut self, event: InputEvent) {
        match event {
            InputEvent::Swing => self.pressed.swings = 1,
            InputEvent::Steer(direction) => {
                self.held = direction.map(i32::signum);
                if self.held != [0, 0] {
                    self.pressed.direction = self.held;
                }
            }
        }
    }

    pub fn next_keys(&mut self) -> Keys {
        let pressed = std::mem::take(&mut self.pressed);
        if self.held == [0, 0] { pressed } else { Keys { direction: self.held, ..pressed } }
    }
}
