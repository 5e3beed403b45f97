//! Which polygons a line could meet, looked up by its ends.

use crate::Point;

const STRIPS: usize = 64;

/// For each axis, for up to 64 polygons.
#[derive(Clone, Debug)]
pub struct Bounds([Axis; 2]);

/// The axis, cut into even strips. A word has a bit for each polygon.
#[derive(Clone, Debug)]
struct Axis {
    start: f32,
    strips_in_unit: f32,
    /// Those that begin in this strip or before it.
    begun: [u64; STRIPS],
    /// Those that end in it or after it.
    unended: [u64; STRIPS],
}

impl Axis {
    fn new(spans: &[[f32; 2]]) -> Self {
        let ends = || spans.as_flattened().iter().copied();
        let (start, end) = (ends().fold(f32::MAX, f32::min), ends().fold(f32::MIN, f32::max));
        let strips_in_unit = (STRIPS as f32 / (end - start)).clamp(f32::MIN_POSITIVE, f32::MAX);
        let mut axis = Self { start, strips_in_unit, begun: [0; STRIPS], unended: [0; STRIPS] };
        for (bit, &[low, high]) in spans.iter().enumerate() {
            let (first, last) = (axis.strip(low), axis.strip(high));
            axis.begun[first..].iter_mut().for_each(|word| *word |= 1 << bit);
            axis.unended[..=last].iter_mut().for_each(|word| *word |= 1 << bit);
        }
        axis
    }

    #[inline]
    fn strip(&self, place: f32) -> usize {
        usize::from(((place - self.start) * self.strips_in_unit) as u8).min(STRIPS - 1)
    }

    #[inline]
    fn between(&self, one: f32, other: f32) -> u64 {
        let (one, other) = (self.strip(one), self.strip(other));
        self.begun[one.max(other)] & self.unended[one.min(other)]
    }
}

impl Bounds {
    pub const MOST_POLYGONS: usize = u64::BITS as usize;

    /// From each polygon's lowest and highest corner.
    pub fn new(boxes: impl Iterator<Item = [Point; 2]>) -> Self {
        let (across, down): (Vec<_>, Vec<_>) =
            boxes.map(|[low, high]| ([low.x, high.x], [low.y, high.y])).unzip();
        Self([Axis::new(&across), Axis::new(&down)])
    }

    /// A bit for each polygon whose box meets that of the two points, and for a few that just miss it.
    #[inline]
    pub fn near(&self, from: Point, to: Point) -> u64 {
        self.0[0].between(from.x, to.x) & self.0[1].between(from.y, to.y)
    }
}
