//! Reads parsed TOML into our types. The toml crate's own deserializer compiles each type four
//! times over, which adds a tenth to the C library.

use std::fmt;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, IntoDeserializer, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};
use toml::de::{DeTable, DeValue};

/// A value, after the offset in the text at which it starts.
#[derive(Deserialize)]
pub struct Spanned<T>(pub usize, T);

impl<T> Spanned<T> {
    pub fn get_ref(&self) -> &T {
        &self.1
    }
}

#[derive(Debug)]
pub struct Fault {
    /// That of the innermost value or key that it concerns.
    pub offset: Option<usize>,
    pub message: String,
}

pub fn read<T: DeserializeOwned>(text: &str) -> Result<T, Fault> {
    let table = DeTable::parse(text).map_err(|error| Fault {
        offset: error.span().map(|span| span.start),
        message: error.message().into(),
    })?;
    T::deserialize(Node(0, Content::Value(&DeValue::Table(table.into_inner()))))
}

/// With its offset.
#[derive(Clone, Copy)]
struct Node<'a>(usize, Content<'a>);

#[derive(Clone, Copy)]
enum Content<'a> {
    Value(&'a DeValue<'a>),
    Key(&'a str),
    /// The offset itself, for a [`Spanned`].
    Offset,
}

impl<'a> Node<'a> {
    fn of(value: &'a toml::Spanned<DeValue<'a>>) -> Self {
        Self(value.span().start, Content::Value(value.get_ref()))
    }

    fn place<T>(self, result: Result<T, Fault>) -> Result<T, Fault> {
        result.map_err(|fault| Fault { offset: fault.offset.or(Some(self.0)), ..fault })
    }

    fn entries(self) -> Option<MapDeserializer<'a, std::vec::IntoIter<(Self, Self)>, Fault>> {
        let Content::Value(DeValue::Table(table)) = self.1 else { return None };
        let entries = table.iter().map(|(key, value)| {
            (Self(key.span().start, Content::Key(key.get_ref())), Self::of(value))
        });
        Some(MapDeserializer::new(Vec::from_iter(entries).into_iter()))
    }

    fn items(self) -> Option<Vec<Self>> {
        let Content::Value(DeValue::Array(items)) = self.1 else { return None };
        Some(items.iter().map(Self::of).collect())
    }

    fn kind(self) -> Unexpected<'a> {
        let too_large = Unexpected::Other("a number that is too large");
        match self.1 {
            Content::Offset => Unexpected::Unsigned(self.0 as u64),
            Content::Key(text) => Unexpected::Str(text),
            Content::Value(DeValue::String(text)) => Unexpected::Str(text),
            Content::Value(DeValue::Integer(it)) => {
                i64::from_str_radix(it.as_str(), it.radix()).map_or(too_large, Unexpected::Signed)
            }
            Content::Value(DeValue::Float(it)) => {
                it.as_str().parse().map_or(too_large, Unexpected::Float)
            }
            Content::Value(&DeValue::Boolean(flag)) => Unexpected::Bool(flag),
            Content::Value(DeValue::Datetime(_)) => Unexpected::Other("a date"),
            Content::Value(DeValue::Array(_)) => Unexpected::Seq,
            Content::Value(DeValue::Table(_)) => Unexpected::Map,
        }
    }

    fn refuse<T>(self, expected: &dyn de::Expected) -> Result<T, Fault> {
        self.place(Err(de::Error::invalid_type(self.kind(), expected)))
    }
}

impl<'a> Deserializer<'a> for Node<'a> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.place(match self.kind() {
            Unexpected::Str(text) => visitor.visit_str(text),
            Unexpected::Unsigned(number) => visitor.visit_u64(number),
            Unexpected::Signed(number) => visitor.visit_i64(number),
            Unexpected::Float(number) => visitor.visit_f64(number),
            Unexpected::Bool(flag) => visitor.visit_bool(flag),
            Unexpected::Seq => self.deserialize_seq(visitor),
            _ => self.deserialize_map(visitor),
        })
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        let Some(items) = self.items() else { return self.refuse(&visitor) };
        self.place(SeqDeserializer::new(items.into_iter()).deserialize_any(visitor))
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        let Some(entries) = self.entries() else { return self.refuse(&visitor) };
        self.place(visitor.visit_map(entries))
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.deserialize_map(visitor)
    }

    /// Only a [`Spanned`] is one.
    fn deserialize_tuple_struct<V: Visitor<'a>>(
        self,
        _: &str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        SeqDeserializer::new(vec![Self(self.0, Content::Offset), self].into_iter())
            .deserialize_any(visitor)
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_some(self)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let Unexpected::Str(name) = self.kind() else { return self.refuse(&"text in quotes") };
        self.place(visitor.visit_enum(name.into_deserializer()))
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool u8 u16 u32 u64 i8 i16 i32 i64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct tuple identifier ignored_any
    }
}

impl<'a> IntoDeserializer<'a, Fault> for Node<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self { offset: None, message: message.to_string() }
    }
}
