//! Numbers at offsets in an agent's block of bytes. All offsets come from the model's layout.

use std::marker::PhantomData;

pub trait Stored: Copy {
    const BYTES: usize;
    fn load(block: &[u8], offset: usize) -> Self;
    fn store(self, block: &mut [u8], offset: usize);
}

macro_rules! stored {
    ($($number:ty),*) => {$(
        impl Stored for $number {
            const BYTES: usize = size_of::<Self>();

            #[inline]
            fn load(block: &[u8], offset: usize) -> Self {
                let mut bytes = [0; size_of::<Self>()];
                bytes.copy_from_slice(&block[offset..offset + Self::BYTES]);
                Self::from_le_bytes(bytes)
            }

            #[inline]
            fn store(self, block: &mut [u8], offset: usize) {
                block[offset..offset + Self::BYTES].copy_from_slice(&self.to_le_bytes());
            }
        }
    )*};
}

stored!(u8, u16, u32, u64, f32, f64);

impl<A: Stored, B: Stored> Stored for (A, B) {
    const BYTES: usize = A::BYTES + B::BYTES;

    #[inline]
    fn load(block: &[u8], offset: usize) -> Self {
        (A::load(block, offset), B::load(block, offset + A::BYTES))
    }

    #[inline]
    fn store(self, block: &mut [u8], offset: usize) {
        self.0.store(block, offset);
        self.1.store(block, offset + A::BYTES);
    }
}

/// The latest entries, after a count of all that were ever added.
#[derive(Clone, Copy)]
pub struct Ring<Entry> {
    offset: usize,
    capacity: usize,
    entry: PhantomData<Entry>,
}

impl<Entry: Stored> Ring<Entry> {
    pub const fn at(offset: usize, capacity: usize) -> Self {
        Self { offset, capacity, entry: PhantomData }
    }

    pub const fn end(self) -> usize {
        self.slot(0) + self.capacity * Entry::BYTES
    }

    const fn slot(self, count: usize) -> usize {
        self.offset + u32::BYTES + count % self.capacity * Entry::BYTES
    }

    pub fn push(self, block: &mut [u8], entry: Entry) {
        let count = u32::load(block, self.offset);
        entry.store(block, self.slot(count as usize));
        count.wrapping_add(1).store(block, self.offset);
    }

    /// Much quicker than going through them in order.
    #[inline]
    pub fn count(self, block: &[u8], holds: impl Fn(Entry) -> bool) -> usize {
        let entries = block[self.slot(0)..self.end()].chunks_exact(Entry::BYTES);
        let filled = entries.take(u32::load(block, self.offset) as usize);
        filled.filter(|entry| holds(Entry::load(entry, 0))).count()
    }

    #[inline]
    pub fn newest_first(self, block: &[u8]) -> impl Iterator<Item = Entry> + Clone {
        let count = u32::load(block, self.offset) as usize;
        let (newer, older) =
            block[self.slot(0)..self.end()].split_at(self.slot(count) - self.slot(0));
        let entries = newer.rchunks_exact(Entry::BYTES).chain(older.rchunks_exact(Entry::BYTES));
        entries.take(count).map(|entry| Entry::load(entry, 0))
    }
}
