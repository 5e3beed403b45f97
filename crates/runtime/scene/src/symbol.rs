use std::cell::Cell;
use std::cmp::Ordering;
use std::ffi::CStr;
use std::fmt;
use std::num::NonZeroU32;
use std::sync::{LazyLock, OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A name that compares in one instruction: a kind, an attribute, a verb or a word such as `onion`.
///
/// Its text is kept until the process ends, so make symbols from a game's fixed words only.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(NonZeroU32);

/// A node of a trie over the symbols' bits. It only grows, so reading it takes no lock.
struct Entry {
    symbol: Symbol,
    /// Ends in a zero byte, for C.
    text: Box<str>,
    below: [Slot; 2],
}

type Slot = OnceLock<Box<Entry>>;

const ROOT_BITS: u32 = 10;
/// On the heap, since an empty slot is not all zeros and would take room in the library's file.
static ROOTS: LazyLock<Box<[Slot]>> =
    LazyLock::new(|| (0..1 << ROOT_BITS).map(|_| Slot::new()).collect());

thread_local!(static BYTES_KEPT: Cell<usize> = const { Cell::new(0) });

impl Symbol {
    const EMPTY: Self = Self::hashed("");

    /// The symbol with this text.
    pub fn new(text: &str) -> Self {
        let mut symbol = Self::hashed(text);
        loop {
            let entry = symbol.slot().get_or_init(|| {
                BYTES_KEPT.set(BYTES_KEPT.get() + 2 * size_of::<Entry>() + text.len());
                let text = format!("{text}\0").into();
                Box::new(Entry { symbol, text, below: Default::default() })
            });
            if entry.symbol != symbol {
                // Another thread has just filled the slot.
                continue;
            }
            if entry.text.strip_suffix('\0') == Some(text) {
                return symbol;
            }
            symbol = Self(symbol.0.checked_add(1).unwrap_or(NonZeroU32::MIN));
        }
    }

    /// The symbol's text.
    pub fn as_str(self) -> &'static str {
        self.slot().get().and_then(|entry| entry.text.strip_suffix('\0')).unwrap_or_default()
    }

    /// About how much memory this thread's new symbols have taken since it last asked.
    pub(crate) fn take_bytes_kept() -> usize {
        BYTES_KEPT.take()
    }

    /// FNV-1a. Saved agents and imported ids hold these bits, so it must never change.
    const fn hashed(text: &str) -> Self {
        let (mut bits, mut rest) = (0x811c_9dc5u32, text.as_bytes());
        while let [byte, after @ ..] = rest {
            (bits, rest) = ((bits ^ *byte as u32).wrapping_mul(0x0100_0193), after);
        }
        Self(match NonZeroU32::new(bits) {
            Some(bits) => bits,
            None => NonZeroU32::MIN,
        })
    }

    /// The slot that holds it, or the empty one that would.
    fn slot(self) -> &'static Slot {
        let mut slot = &ROOTS[self.0.get() as usize % (1 << ROOT_BITS)];
        let mut path = self.0.get() >> ROOT_BITS;
        while let Some(entry) = slot.get().filter(|entry| entry.symbol != self) {
            (slot, path) = (&entry.below[path as usize % 2], path / 2);
        }
        slot
    }
}

/// Internal to Playalike, and may change in any release.
#[doc(hidden)]
impl Symbol {
    /// A hash of its text, and so the same in every process, unless another text had it first.
    pub fn to_bits(self) -> u32 {
        self.0.get()
    }

    pub fn from_bits(bits: u32) -> Option<Self> {
        NonZeroU32::new(bits).map(Self)
    }

    /// None for bits that no text has given in this process.
    pub fn as_c_str(self) -> Option<&'static CStr> {
        CStr::from_bytes_until_nul(self.slot().get()?.text.as_bytes()).ok()
    }

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }
}

impl From<&str> for Symbol {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

// By text, which is the order that people expect.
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
