//! A tick's changes as 32-bit words, with only the parts that each has. An hour of a busy match
//! has tens of millions, and a move takes 20 bytes this way.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Change;
use crate::{Degrees, EntityId, Point, Symbol, Value};

// A change is its id, a word of these flags below the length of its attributes, and its parts.
const HAS_KIND: u32 = 1;
const HAS_POSITION: u32 = 2;
const HAS_HEIGHT: u32 = 4;
const HAS_FACING: u32 = 8;
const FLAG_BITS: u32 = 4;

/// Clones share their words.
#[derive(Clone, Default)]
pub struct Changes(Option<Arc<[u32]>>);

/// A [`Change`] as it is read from [`Changes`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct PackedChange<'a> {
    pub id: EntityId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<Symbol>,
    #[serde(rename = "pos", skip_serializing_if = "Option::is_none")]
    pub position: Option<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub facing: Option<Degrees>,
    #[serde(rename = "attrs", skip_serializing_if = "PackedValues::is_empty")]
    pub attributes: PackedValues<'a>,
}

/// Names with their values, as [`pack_values`] wrote them.
#[derive(Clone, Copy)]
pub struct PackedValues<'a>(pub &'a [u32]);

/// The words that are left to read. Past the end, they are zeros.
#[derive(Clone, Copy)]
pub struct Words<'a>(pub &'a [u32]);

impl<'a> Words<'a> {
    #[inline]
    pub fn word(&mut self) -> u32 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    #[inline]
    pub fn words(&mut self, count: usize) -> &'a [u32] {
        self.0.split_off(..count).unwrap_or_default()
    }

    #[inline]
    pub fn float(&mut self) -> f32 {
        f32::from_bits(self.word())
    }

    #[inline]
    pub fn double(&mut self) -> f64 {
        f64::from_bits(u64::from(self.word()) | u64::from(self.word()) << 32)
    }

    #[inline]
    pub fn symbol(&mut self) -> Option<Symbol> {
        Symbol::from_bits(self.word())
    }

    /// As [`pack_value`] wrote it.
    #[inline]
    pub fn value(&mut self) -> Value {
        match self.word() {
            tag @ (1 | 2) => Value::Flag(tag == 2),
            3 => Value::Number(self.float().into()),
            4 => Value::Number(self.double()),
            5 => self.symbol().map_or(Value::Nothing, Value::Symbol),
            6 => Value::Entity(EntityId(self.word())),
            7 => Value::Point(Point { x: self.float(), y: self.float(), z: self.float() }),
            _ => Value::Nothing,
        }
    }
}

pub fn halves(number: f64) -> [u32; 2] {
    [number.to_bits() as u32, (number.to_bits() >> 32) as u32]
}

pub fn pack_value(words: &mut Vec<u32>, value: Value) {
    let mut pack = |parts: &[u32]| words.extend_from_slice(parts);
    match value {
        Value::Nothing => pack(&[0]),
        Value::Flag(flag) => pack(&[1 + u32::from(flag)]),
        Value::Number(short) if f64::from(short as f32) == short => {
            pack(&[3, (short as f32).to_bits()])
        }
        Value::Number(number) => pack(&[4, halves(number)[0], halves(number)[1]]),
        Value::Symbol(word) => pack(&[5, word.to_bits()]),
        Value::Entity(id) => pack(&[6, id.0]),
        Value::Point(Point { x, y, z }) => pack(&[7, x.to_bits(), y.to_bits(), z.to_bits()]),
    }
}

pub fn pack_values(words: &mut Vec<u32>, values: impl IntoIterator<Item = (Symbol, Value)>) {
    for (name, value) in values {
        words.push(name.to_bits());
        pack_value(words, value);
    }
}

impl<'a> PackedValues<'a> {
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Symbol, Value)> + use<'a> {
        let mut words = Words(self.0);
        std::iter::from_fn(move || Some((words.symbol()?, words.value())))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Change {
    /// Adds it to the words of which [`Changes`] are made.
    pub fn pack(&self, words: &mut Vec<u32>) {
        let height = self.position.map(|it| it.z.to_bits()).filter(|&bits| bits != 0);
        let parts = [
            (HAS_KIND, self.kind.map(Symbol::to_bits)),
            (HAS_POSITION, self.position.map(|it| it.x.to_bits())),
            (HAS_POSITION, self.position.map(|it| it.y.to_bits())),
            (HAS_HEIGHT, height),
            (HAS_FACING, self.facing.map(|it| it.0.to_bits())),
        ];
        words.extend([self.id.0, 0]);
        let head = words.len() - 1;
        for (flag, word) in parts {
            if let Some(word) = word {
                words[head] |= flag;
                words.push(word);
            }
        }
        let start = words.len();
        pack_values(words, self.attributes.iter());
        words[head] |= ((words.len() - start) as u32) << FLAG_BITS;
    }
}

impl From<PackedChange<'_>> for Change {
    fn from(PackedChange { id, kind, position, facing, attributes }: PackedChange<'_>) -> Self {
        Self { id, kind, position, facing, attributes: attributes.iter().collect() }
    }
}

impl Changes {
    pub fn of_words(words: &[u32]) -> Self {
        Self((!words.is_empty()).then(|| words.into()))
    }

    pub fn words(&self) -> &[u32] {
        self.0.as_deref().unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    #[inline]
    pub fn iter(&self) -> Unpacker<'_> {
        Unpacker(Words(self.words()))
    }

    /// Applies `edit` to each.
    pub fn edit(&mut self, mut edit: impl FnMut(&mut Change)) {
        let edited = self.iter().map(Change::from).map(|mut change| {
            edit(&mut change);
            change
        });
        *self = edited.collect();
    }
}

pub struct Unpacker<'a>(Words<'a>);

impl<'a> Iterator for Unpacker<'a> {
    type Item = PackedChange<'a>;

    #[inline]
    fn next(&mut self) -> Option<PackedChange<'a>> {
        let words = &mut self.0;
        let (id, head) = (EntityId(*words.0.split_off_first()?), words.word());
        let has = |flag| head & flag != 0;
        Some(PackedChange {
            id,
            kind: if has(HAS_KIND) { words.symbol() } else { None },
            position: has(HAS_POSITION).then(|| Point {
                x: words.float(),
                y: words.float(),
                z: if has(HAS_HEIGHT) { words.float() } else { 0.0 },
            }),
            facing: has(HAS_FACING).then(|| Degrees(words.float())),
            attributes: PackedValues(words.words((head >> FLAG_BITS) as usize)),
        })
    }
}

impl<'a> IntoIterator for &'a Changes {
    type Item = PackedChange<'a>;
    type IntoIter = Unpacker<'a>;

    fn into_iter(self) -> Unpacker<'a> {
        self.iter()
    }
}

impl FromIterator<Change> for Changes {
    fn from_iter<I: IntoIterator<Item = Change>>(changes: I) -> Self {
        let mut words = Vec::new();
        changes.into_iter().for_each(|change| change.pack(&mut words));
        Self::of_words(&words)
    }
}

impl<const N: usize> From<[Change; N]> for Changes {
    fn from(changes: [Change; N]) -> Self {
        Self::from_iter(changes)
    }
}

impl PartialEq for Changes {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other)
    }
}

impl PartialEq for PackedValues<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl fmt::Debug for Changes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self).finish()
    }
}

impl fmt::Debug for PackedValues<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.iter()).finish()
    }
}

impl Serialize for Changes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self)
    }
}

impl Serialize for PackedValues<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Changes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct List;
        impl<'de> de::Visitor<'de> for List {
            type Value = Changes;
            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a list")
            }
            fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Changes, A::Error> {
                std::iter::from_fn(|| list.next_element::<Change>().transpose()).collect()
            }
        }
        deserializer.deserialize_seq(List)
    }
}
