//! One row of a table of states, and its packed form.
//!
//! That is a head of flags, the time, the line and the pose. A tail with all the rest follows, unless the
//! entity's row before had the same.

use std::ops::Range;
use std::sync::Arc;

use playalike_scene::recording::packed::{PackedValues, Words, halves, pack_values};
use playalike_scene::{Point, Symbol, Value};

use crate::angles::Rotation;

const HAS_POSITION: u32 = 1;
const HAS_HEIGHT: u32 = 2;
const IS_REMOVED: u32 = 4;
const HAS_TAIL: u32 = 8;
/// Above the flags is the count of the rotation's numbers, and above that the words before the tail.
const ROTATION_SHIFT: u32 = 4;
const LENGTH_SHIFT: u32 = 8;

/// Where a row was written.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    pub table: u32,
    pub line: u32,
}

#[derive(Clone, Default, PartialEq)]
pub struct Sample<Values = Arc<[(Symbol, Value)]>> {
    /// Minus infinity for what is there from the start.
    pub time: f64,
    pub origin: Origin,
    pub map: Option<Symbol>,
    pub kind: Option<Symbol>,
    pub position: Option<Point>,
    pub facing: Option<Rotation>,
    pub is_removed: bool,
    pub values: Values,
}

impl Sample {
    /// None unless both have a position.
    pub fn distance(&self, other: &Self) -> Option<f32> {
        Some(self.position?.distance(other.position?))
    }
}

impl<Values: AsRef<[(Symbol, Value)]>> Sample<Values> {
    pub fn pack(&self, words: &mut Vec<u32>) {
        let ([low, high], start) = (halves(self.time), words.len());
        words.extend([
            HAS_TAIL | if self.is_removed { IS_REMOVED } else { 0 },
            low,
            high,
            self.origin.line,
        ]);
        if let Some(Point { x, y, z }) = self.position {
            let has_height = z.to_bits() != 0;
            words[start] |= HAS_POSITION | if has_height { HAS_HEIGHT } else { 0 };
            words.extend_from_slice(&[x, y, z].map(f32::to_bits)[..2 + usize::from(has_height)]);
        }
        if let Some(Rotation { numbers, count }) = self.facing {
            words[start] |= u32::from(count) << ROTATION_SHIFT;
            words.extend_from_slice(&numbers.map(f32::to_bits)[..count.into()]);
        }
        let tail = words.len();
        words[start] |= ((tail - start) as u32) << LENGTH_SHIFT;
        let [map, kind] = [self.map, self.kind].map(|it| it.map_or(0, Symbol::to_bits));
        words.extend([0, self.origin.table, map, kind]);
        pack_values(words, self.values.as_ref().iter().copied());
        words[tail] = (words.len() - tail - 1) as u32;
    }
}

/// One entity's packed samples.
#[derive(Default)]
pub struct Packer {
    pub words: Vec<u32>,
    latest_tail: Range<usize>,
}

impl Packer {
    pub fn push(&mut self, sample: &[u32]) {
        let (front, tail) = sample.split_at((sample[0] >> LENGTH_SHIFT) as usize);
        let start = self.words.len();
        if self.words[self.latest_tail.clone()] == *tail {
            self.words.extend_from_slice(front);
            self.words[start] &= !HAS_TAIL;
        } else {
            self.words.extend_from_slice(sample);
            self.latest_tail = start + front.len()..self.words.len();
        }
    }
}

/// Adds the samples of a [`Packer`].
pub fn unpack(words: &[u32], samples: &mut Vec<Sample>) {
    let (mut words, mut shared) = (Words(words), <Sample>::default());
    while !words.0.is_empty() {
        let (head, time, line) = (words.word(), words.double(), words.word());
        let position = (head & HAS_POSITION != 0).then(|| Point {
            x: words.float(),
            y: words.float(),
            z: if head & HAS_HEIGHT != 0 { words.float() } else { 0.0 },
        });
        let count = (head >> ROTATION_SHIFT & 7) as u8;
        let numbers =
            std::array::from_fn(|place| if place < count.into() { words.float() } else { 0.0 });
        if head & HAS_TAIL != 0 {
            let length = words.word() as usize;
            let mut tail = Words(words.words(length));
            (shared.origin.table, shared.map, shared.kind) =
                (tail.word(), tail.symbol(), tail.symbol());
            shared.values = PackedValues(tail.0).iter().collect();
        }
        samples.push(Sample {
            time,
            origin: Origin { line, ..shared.origin },
            position,
            facing: (count > 0).then_some(Rotation { numbers, count }),
            is_removed: head & IS_REMOVED != 0,
            values: shared.values.clone(),
            ..shared
        });
    }
}
