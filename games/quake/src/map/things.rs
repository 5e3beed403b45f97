use std::collections::BTreeMap;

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

    pub fn origin(&self) -> Option<[f32; 3]> {
        let mut numbers = self
            .get("origin")?
            .split_whitespace()
            .map(|word| word.parse().ok().filter(|number: &f32| number.is_finite()));
        Some([numbers.next()??, numbers.next()??, numbers.next()??])
    }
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
