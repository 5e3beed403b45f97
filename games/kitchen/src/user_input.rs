//! A person's keys and clicks.

use std::collections::VecDeque;

use playalike_scene::grid::Cell;
use playalike_scene::{EntityId, Scene};
use serde::Deserialize;

use crate::navigator::Navigator;
use crate::{Key, Kitchen};

/// More would have a cook walk on long after the keys were let go.
const MOST_WAITING_KEYS: usize = 2;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InputEvent {
    Press(char),
    /// Walks to a station, and uses it.
    Pick(EntityId),
}

#[derive(Default)]
pub struct UserInput {
    keys: VecDeque<Key>,
    clicked: Option<EntityId>,
    has_played: bool,
}

impl UserInput {
    /// An agent's seat never has.
    pub fn has_played(&self) -> bool {
        self.has_played
    }

    pub fn handle(&mut self, event: InputEvent) {
        self.has_played = true;
        match event {
            InputEvent::Pick(station) => {
                (self.keys, self.clicked) = (VecDeque::new(), Some(station))
            }
            InputEvent::Press(letter) => {
                let Some((key, _)) = Key::ALL.into_iter().find(|it| it.1 == letter) else { return };
                self.keys.truncate(MOST_WAITING_KEYS - 1);
                self.keys.push_back(key);
                self.clicked = None;
            }
        }
    }

    pub fn key(
        &mut self,
        seat: usize,
        kitchen: &Kitchen,
        scene: &Scene,
        navigator: &mut Navigator,
    ) -> Key {
        let goal =
            self.clicked.and_then(|station| Some(Cell::at(scene.get(station)?.pose.position)));
        let away =
            goal.and_then(|goal| kitchen.layout.grid().keys_to(kitchen.cooks[seat].pose(), goal));
        match goal.zip(away) {
            Some((goal, 1..)) => navigator.walk(kitchen, goal),
            Some(_) => {
                self.clicked = None;
                Key::Interact
            }
            None => self.keys.pop_front().unwrap_or(Key::Stay),
        }
    }
}
