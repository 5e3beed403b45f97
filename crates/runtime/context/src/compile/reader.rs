//! Reads parsed TOML into our types. Only single values go through serde: its derived code for these
//! tables would add a twentieth to the C library, and the toml crate's own deserializer a tenth more.

use std::fmt;
use std::ops::Deref;

use playalike_scene::{CompactSort, Symbol, Value};
use playalike_tree::movement::Ground;
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, Error, IntoDeserializer, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};
use toml::de::{DeTable, DeValue};

use crate::Mirror;

/// A value, after the offset in the text at which it starts.
#[derive(Default)]
pub struct Spanned<T>(pub usize, T);

/// A table whose keys are the user's names, in their order.
pub struct Named<T>(Vec<(String, Spanned<T>)>);

/// A key that takes several shapes.
pub enum Form<T> {
    Text(String),
    List(Vec<Value>),
    Table(T),
}

/// Stands for a table where none is allowed, so that the compiler can say what is.
pub struct NoTable;

pub trait Read: Sized {
    fn read(node: Node<'_>) -> Result<Self, Fault>;
}

/// A table's field, whatever its type.
pub trait Field {
    fn fill(&mut self, node: Node<'_>) -> Result<(), Fault>;
}

/// Declares structs that are read from tables. A key that is left out has its default, unless the table `needs` it.
macro_rules! tables {
    ($(pub struct $name:ident $(needs($($needed:ident),*))? { $(pub $key:ident: $type:ty,)* })*) => {$(
        #[derive(Default)]
        pub struct $name { $(pub $key: $type,)* }

        impl Read for $name {
            #[inline(never)]
            fn read(node: Node<'_>) -> Result<Self, Fault> {
                let mut table = Self::default();
                let (keys, needed) = (&[$(stringify!($key)),*], &[$($(stringify!($needed)),*)?]);
                node.fill_table(keys, needed, &mut [$(&mut table.$key),*]).map(|()| table)
            }
        }
    )*};
}
pub(super) use tables;

macro_rules! read_by_serde {
    ($($type:ty),*) => {$(
        impl Read for $type {
            fn read(node: Node<'_>) -> Result<Self, Fault> {
                Self::deserialize(node)
            }
        }
    )*};
}
read_by_serde!(bool, usize, f64, String, Symbol, Value, Ground, Mirror);

impl<T: Read> Field for T {
    fn fill(&mut self, node: Node<'_>) -> Result<(), Fault> {
        T::read(node).map(|value| *self = value)
    }
}

impl<T: Read> Read for Option<T> {
    fn read(node: Node<'_>) -> Result<Self, Fault> {
        T::read(node).map(Some)
    }
}

impl<T: Read> Read for Spanned<T> {
    fn read(node: Node<'_>) -> Result<Self, Fault> {
        T::read(node).map(|value| Self(node.0, value))
    }
}

impl<T: Read> Read for Vec<T> {
    fn read(node: Node<'_>) -> Result<Self, Fault> {
        let Some(items) = node.items() else { return node.refuse(&"a sequence") };
        let mut list = Self::with_capacity(items.len());
        for item in items {
            list.push(T::read(item)?);
        }
        Ok(list)
    }
}

impl<T: Read> Read for Named<T> {
    fn read(node: Node<'_>) -> Result<Self, Fault> {
        let mut entries = Vec::new();
        for (key, value) in node.table()? {
            entries.push((key.get_ref().to_string(), Spanned::read(Node::of(value))?));
        }
        entries.compact_sort_by(|one, other| one.0.cmp(&other.0));
        Ok(Self(entries))
    }
}

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for Named<T> {
    type Target = [(String, Spanned<T>)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> Named<T> {
    pub fn get(&self, name: &str) -> Option<&Spanned<T>> {
        self.binary_search_by(|it| it.0.as_str().cmp(name)).ok().map(|place| &self[place].1)
    }

    pub fn contains_key(&self, name: &str) -> bool {
        self.get(name).is_some()
    }
}

impl<T: Read> Read for Form<T> {
    fn read(node: Node<'_>) -> Result<Self, Fault> {
        match node.kind() {
            Unexpected::Str(text) => Ok(Self::Text(text.into())),
            Unexpected::Seq => Vec::read(node).map(Self::List),
            Unexpected::Map => T::read(node).map(Self::Table),
            _ => node.refuse(&"text in quotes"),
        }
    }
}

impl Read for NoTable {
    fn read(_: Node<'_>) -> Result<Self, Fault> {
        Ok(Self)
    }
}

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

pub fn read<T: Read>(text: &str) -> Result<T, Fault> {
    let table = DeTable::parse(text).map_err(|error| Fault {
        offset: error.span().map(|span| span.start),
        message: error.message().into(),
    })?;
    T::read(Node(0, Content::Value(&DeValue::Table(table.into_inner()))))
}

/// With its offset.
#[derive(Clone, Copy)]
pub struct Node<'a>(usize, Content<'a>);

#[derive(Clone, Copy)]
enum Content<'a> {
    Value(&'a DeValue<'a>),
    Key(&'a str),
}

impl<'a> Node<'a> {
    fn of(value: &'a toml::Spanned<DeValue<'a>>) -> Self {
        Self(value.span().start, Content::Value(value.get_ref()))
    }

    fn place<T>(self, result: Result<T, Fault>) -> Result<T, Fault> {
        result.map_err(|fault| Fault { offset: fault.offset.or(Some(self.0)), ..fault })
    }

    fn table(self) -> Result<&'a DeTable<'a>, Fault> {
        if let Content::Value(DeValue::Table(table)) = self.1 {
            Ok(table)
        } else {
            self.refuse(&"a table")
        }
    }

    /// There is a field for each key.
    #[inline(never)]
    pub fn fill_table(
        self,
        keys: &'static [&'static str],
        needed: &[&'static str],
        fields: &mut [&mut dyn Field],
    ) -> Result<(), Fault> {
        let table = self.table()?;
        for (key, value) in table {
            let Some(place) = keys.iter().position(|known| *known == key.get_ref().as_ref()) else {
                return Err(Fault {
                    offset: Some(key.span().start),
                    ..Fault::unknown_field(key.get_ref(), keys)
                });
            };
            fields[place].fill(Self::of(value))?;
        }
        let missing = needed.iter().find(|&&name| table.keys().all(|key| key.get_ref() != name));
        self.place(missing.map_or(Ok(()), |name| Err(Fault::missing_field(name))))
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
        newtype_struct option tuple tuple_struct identifier ignored_any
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
