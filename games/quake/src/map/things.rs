use std::collections::BTreeMap;

use glam::Vec3;

/// Something that the map's author placed, such as a weapon or a starting point.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Thing(BTreeMap<String, String>);

impl Thing {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    pub fn class(&self) -> &str {
        self.get("classname").unwrap_or_default()
    }

    pub fn origin(&self) -> Option<Vec3> {
        self.vector("origin")
    }

    pub fn number(&self, key: &str) -> Option<f32> {
        self.get(key).and_then(finite)
    }

    pub fn vector(&self, key: &str) -> Option<Vec3> {
        let mut numbers = self.get(key)?.split_whitespace().map(finite);
        Some(Vec3::new(numbers.next()??, numbers.next()??, numbers.next()??))
    }

    /// Whether the server leaves it out of a deathmatch.
    pub(super) fn is_for_campaign(&self) -> bool {
        self.number("spawnflags").is_some_and(|flags| flags as u32 & 2048 != 0)
    }
}

/// No map is anywhere near this large.
fn finite(word: &str) -> Option<f32> {
    word.trim().parse().ok().filter(|number: &f32| number.abs() < 1e6)
}

/// Reads blocks such as `{ "classname" "light" }`. Quotes cannot be escaped.
pub fn parse(text: &str) -> Vec<Thing> {
    let (mut things, mut key) = (Vec::<Thing>::new(), None);
    for (index, part) in text.split('"').enumerate() {
        if index % 2 == 0 {
            if part.contains('{') {
                things.push(Thing::default());
                key = None;
            }
        } else if let Some((key, thing)) = key.take().zip(things.last_mut()) {
            thing.0.insert(key, part.into());
        } else {
            key = Some(part.to_lowercase());
        }
    }
    things
}
