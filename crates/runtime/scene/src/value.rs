use std::fmt;

use serde::de::{self, value::MapAccessDeserializer, value::SeqAccessDeserializer};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{EntityId, Point, Symbol};

/// What an attribute or a variable holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Not set, or not there.
    #[default]
    Nothing,
    /// True or false.
    Flag(bool),
    /// A number.
    Number(f64),
    /// A word.
    Symbol(Symbol),
    /// Another entity.
    Entity(EntityId),
    /// A place.
    Point(Point),
}

impl Value {
    /// The value as a condition: false for nothing, zero and the empty word.
    pub fn is_true(self) -> bool {
        match self {
            Self::Nothing => false,
            Self::Flag(flag) => flag,
            Self::Number(number) => number != 0.0,
            Self::Symbol(word) => !word.is_empty(),
            Self::Entity(_) | Self::Point(_) => true,
        }
    }

    /// The value as a number. Flags count as 0 and 1.
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number),
            Self::Flag(flag) => Some(f64::from(u8::from(flag))),
            _ => None,
        }
    }

    /// The word, if the value is one.
    #[doc(hidden)]
    pub fn symbol(self) -> Option<Symbol> {
        if let Self::Symbol(word) = self { Some(word) } else { None }
    }

    /// The entity, if the value is one.
    pub fn entity(self) -> Option<EntityId> {
        if let Self::Entity(id) = self { Some(id) } else { None }
    }

    /// The point, if the value is one.
    pub fn point(self) -> Option<Point> {
        if let Self::Point(point) = self { Some(point) } else { None }
    }
}

/// As an expression would write it.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => formatter.write_str("nothing"),
            Self::Flag(flag) => write!(formatter, "{flag}"),
            Self::Number(number) if number.abs() >= 1e12 => write!(formatter, "{number:e}"),
            Self::Number(number) => write!(formatter, "{number}"),
            Self::Symbol(word) => write!(formatter, "'{word}'"),
            Self::Entity(id) => write!(formatter, "entity {id}"),
            Self::Point(Point { x, y, z }) => write!(formatter, "[{x}, {y}, {z}]"),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Reference {
    entity: EntityId,
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Nothing => serializer.serialize_none(),
            Self::Flag(flag) => flag.serialize(serializer),
            Self::Number(whole) if f64::from(whole as i32) == whole => {
                (whole as i32).serialize(serializer)
            }
            Self::Number(number) => number.serialize(serializer),
            Self::Symbol(word) => word.serialize(serializer),
            Self::Entity(entity) => Reference { entity }.serialize(serializer),
            Self::Point(point) => point.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Any;
        impl<'de> de::Visitor<'de> for Any {
            type Value = Value;
            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a number, a flag, a word, a point, {\"entity\": id} or null")
            }
            fn visit_unit<E>(self) -> Result<Value, E> {
                Ok(Value::Nothing)
            }
            fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
                Ok(Value::Flag(flag))
            }
            fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
                Ok(Value::Number(number as f64))
            }
            fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
                Ok(Value::Number(number as f64))
            }
            fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
                Ok(Value::Number(number))
            }
            fn visit_str<E>(self, word: &str) -> Result<Value, E> {
                Ok(Value::Symbol(word.into()))
            }
            fn visit_seq<A: de::SeqAccess<'de>>(self, axes: A) -> Result<Value, A::Error> {
                Point::deserialize(SeqAccessDeserializer::new(axes)).map(Value::Point)
            }
            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Value, A::Error> {
                let reference = Reference::deserialize(MapAccessDeserializer::new(map))?;
                Ok(Value::Entity(reference.entity))
            }
        }
        deserializer.deserialize_any(Any)
    }
}

/// A few named values, in the order in which they were first set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attributes(Vec<(Symbol, Value)>);

impl Attributes {
    /// Look-up is linear, so a file may not name more than this many in one object.
    #[doc(hidden)]
    pub const MOST: usize = 256;

    /// The value with this name, or nothing.
    #[inline]
    pub fn get(&self, name: Symbol) -> Value {
        self.0.iter().find(|(known, _)| *known == name).map_or(Value::Nothing, |&(_, value)| value)
    }

    /// Sets a value, and returns the one it replaces.
    pub fn set(&mut self, name: Symbol, value: Value) -> Value {
        match self.0.iter_mut().find(|(known, _)| *known == name) {
            Some((_, old)) => std::mem::replace(old, value),
            None => {
                self.0.push((name, value));
                Value::Nothing
            }
        }
    }

    #[doc(hidden)]
    pub fn set_all(&mut self, values: impl IntoIterator<Item = (Symbol, Value)>) {
        values.into_iter().for_each(|(name, value)| _ = self.set(name, value));
    }

    /// Each name with its value.
    pub fn iter(&self) -> impl Iterator<Item = (Symbol, Value)> + '_ {
        self.0.iter().copied()
    }

    /// Whether nothing was ever set.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<(Symbol, Value)>()
    }
}

impl FromIterator<(Symbol, Value)> for Attributes {
    fn from_iter<I: IntoIterator<Item = (Symbol, Value)>>(pairs: I) -> Self {
        let mut attributes = Self::default();
        attributes.set_all(pairs);
        attributes
    }
}

impl Serialize for Attributes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Attributes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Pairs;
        impl<'de> de::Visitor<'de> for Pairs {
            type Value = Attributes;
            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("an object of names and values")
            }
            fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Attributes, A::Error> {
                let mut attributes = Attributes(Vec::with_capacity(1));
                while let Some((name, value)) = map.next_entry()? {
                    attributes.set(name, value);
                    if attributes.0.len() > Attributes::MOST {
                        return Err(de::Error::custom(format!("over {} names", Attributes::MOST)));
                    }
                }
                Ok(attributes)
            }
        }
        deserializer.deserialize_map(Pairs)
    }
}
