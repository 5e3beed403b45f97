use std::cmp::Ordering;
use std::fmt;
use std::sync::LazyLock;

use lasso::{Key, Spur, ThreadedRodeo};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

static TABLE: LazyLock<ThreadedRodeo<Spur, FxBuildHasher>> =
    LazyLock::new(|| ThreadedRodeo::with_hasher(FxBuildHasher));

/// A name that compares in one instruction: a kind, an attribute, a verb or a word such as `onion`.
///
/// Its text is kept until the process ends, so make symbols from a game's fixed words only.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(Spur);

impl Symbol {
    /// The symbol with this text.
    pub fn new(text: &str) -> Self {
        Self(TABLE.get_or_intern(text))
    }

    /// The symbol's text.
    pub fn as_str(self) -> &'static str {
        TABLE.try_resolve(&self.0).unwrap_or_default()
    }

    /// Bits that mean this symbol in this process alone. They must never reach a file.
    #[doc(hidden)]
    pub fn to_bits(self) -> u32 {
        self.0.into_usize() as u32
    }

    #[doc(hidden)]
    pub fn from_bits(bits: u32) -> Option<Self> {
        Spur::try_from_usize(bits as usize).map(Self)
    }
}

impl From<&str> for Symbol {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

// By text, because the order of interning depends on how threads were scheduled.
impl Ord for Symbol {
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other { Ordering::Equal } else { self.as_str().cmp(other.as_str()) }
    }
}

impl PartialOrd for Symbol {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(formatter)
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "'{self}'")
    }
}

impl Serialize for Symbol {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Symbol {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Text;
        impl de::Visitor<'_> for Text {
            type Value = Symbol;
            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a name in quotes")
            }
            fn visit_str<E>(self, text: &str) -> Result<Symbol, E> {
                Ok(Symbol::new(text))
            }
        }
        deserializer.deserialize_str(Text)
    }
}
