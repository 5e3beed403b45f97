//! A value of JSON or Parquet. Its fields keep their order, so that it gives the same recordings as CSV.

use std::fmt;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

pub type Object = IndexMap<String, Node, FxBuildHasher>;

pub enum Node {
    /// Parquet's null, which is an empty cell. JSON can leave a field out instead, so its null unsets.
    Absent,
    /// A number, a Boolean or a string, as a table's cell would have it.
    Cell(String),
    List(Vec<Node>),
    Object(Object),
}

impl Node {
    pub fn cell(value: impl ToString) -> Self {
        Self::Cell(value.to_string())
    }

    pub fn as_object(&self) -> Option<&Object> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

impl<'de> Visitor<'de> for NodeVisitor {
    type Value = Node;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::cell("null"))
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Node, E> {
        Ok(Node::cell(flag))
    }

    fn visit_i64<E>(self, whole: i64) -> Result<Node, E> {
        Ok(Node::cell(whole))
    }

    fn visit_u64<E>(self, whole: u64) -> Result<Node, E> {
        Ok(Node::cell(whole))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Node, E> {
        Ok(Node::cell(serde_json::Value::from(number)))
    }

    fn visit_str<E>(self, text: &str) -> Result<Node, E> {
        Ok(Node::cell(text.trim()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Node, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<Node, A::Error> {
        Object::deserialize(MapAccessDeserializer::new(object)).map(Node::Object)
    }
}
