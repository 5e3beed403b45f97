//! The kitchen in Playalike's terms. The cooks are entities 0 and 1, and the stations follow.

use playalike_scene::recording::{NameRole, Vocabulary};
use playalike_scene::{Entity, EntityId, Pose, Scene, Symbol, Value};

use crate::rules::{COOKING_TICKS, Interaction, ONIONS_IN_SOUP, TICK_SECONDS, Verb};
use crate::{Item, Key, Kitchen, Layout, Tile};

const COOKS: u32 = 2;
pub const KEY_CONTROL: &str = "key";

const KINDS: [&str; 6] = ["counter", "onion_crate", "dish_stack", "pot", "hatch", "cook"];
const VERBS: [&str; 5] = ["take", "put", "add", "plate", "serve"];

/// Every name that a kitchen's recordings can hold.
pub fn vocabulary(layouts: &[Layout]) -> Vocabulary {
    let mut vocabulary = Vocabulary::default();
    for (role, names) in [
        (NameRole::Kind, &KINDS[..]),
        (NameRole::Verb, &VERBS),
        (NameRole::Attribute, &["held", "item", "onions", "time_left", "ready"]),
        (NameRole::Pose, &["facing"]),
        (NameRole::Control, &[KEY_CONTROL]),
        (NameRole::Word, &["none", "onion", "dish", "soup"]),
    ] {
        names.iter().for_each(|&name| vocabulary.add(role, name.into()));
    }
    Key::ALL.iter().for_each(|(key, _)| vocabulary.add(NameRole::Word, key.symbol()));
    layouts.iter().for_each(|layout| vocabulary.add(NameRole::Word, layout.level().map));
    vocabulary
}

impl Key {
    fn symbol(self) -> Symbol {
        Symbol::new(self.letter().encode_utf8(&mut [0; 4]))
    }

    /// The key as the value of a control.
    pub(crate) fn word(self) -> Value {
        Value::Symbol(self.symbol())
    }

    pub(crate) fn named(word: Value) -> Option<Self> {
        Self::ALL.into_iter().map(|(key, _)| key).find(|key| key.word() == word)
    }
}

pub fn cook_id(seat: usize) -> EntityId {
    EntityId(seat as u32)
}

pub fn item_word(item: Option<Item>) -> Value {
    Value::Symbol(Symbol::new(match item {
        None => "none",
        Some(Item::Onion) => "onion",
        Some(Item::Dish) => "dish",
        Some(Item::Soup { .. }) => "soup",
    }))
}

impl Interaction {
    pub(crate) fn target(self) -> EntityId {
        EntityId(COOKS + self.station as u32)
    }
}

impl Verb {
    pub(crate) fn symbol(self) -> Symbol {
        VERBS[self as usize].into()
    }
}

impl Kitchen {
    /// The entities that look different than they did `before`, or all of them.
    pub(crate) fn entities_since<'a>(
        &'a self,
        before: Option<&'a Kitchen>,
    ) -> impl Iterator<Item = Entity> {
        let cooks = (0..self.cooks.len())
            .filter(move |&seat| before.is_none_or(|old| old.cooks[seat] != self.cooks[seat]));
        let stations = (0..self.contents.len()).filter(move |&station| {
            before.is_none_or(|old| old.contents[station] != self.contents[station])
        });
        cooks
            .map(|seat| self.cook_entity(seat))
            .chain(stations.map(|station| self.station_entity(station)))
    }

    /// Brings a scene that shows `before` up to date.
    pub(crate) fn show(&self, before: Option<&Kitchen>, scene: &mut Scene) {
        self.entities_since(before).for_each(|entity| drop(scene.insert(entity)));
    }

    fn cook_entity(&self, seat: usize) -> Entity {
        let cook = &self.cooks[seat];
        let mut entity = Entity::new(cook_id(seat), "cook".into(), cook.pose());
        entity.attributes.set("held".into(), item_word(cook.held));
        entity
    }

    fn station_entity(&self, station: usize) -> Entity {
        let (cell, tile) = self.layout.stations()[station];
        let pose = Pose { position: cell.center(), ..Pose::default() };
        let mut entity =
            Entity::new(EntityId(COOKS + station as u32), KINDS[tile as usize].into(), pose);
        let mut set = |name: &str, value| entity.attributes.set(name.into(), value);
        match tile {
            Tile::Counter => set("item", item_word(self.contents[station])),
            Tile::OnionCrate => set("item", item_word(Some(Item::Onion))),
            Tile::DishStack => set("item", item_word(Some(Item::Dish))),
            Tile::Hatch => Value::Nothing,
            Tile::Pot => {
                let (onions, cooked) = match self.contents[station] {
                    Some(Item::Soup { onions, cooked }) => (onions, cooked),
                    _ => (0, 0),
                };
                set("onions", Value::Number(onions.into()));
                let left = seconds(COOKING_TICKS.saturating_sub(cooked) as usize);
                set("time_left", Value::Number(left));
                set("ready", Value::Flag(onions == ONIONS_IN_SOUP && cooked >= COOKING_TICKS))
            }
        };
        entity
    }
}

/// Rounded, so that three ticks read 0.45 in a file.
pub fn seconds(ticks: usize) -> f64 {
    (ticks as f64 * TICK_SECONDS * 100.0).round() / 100.0
}
