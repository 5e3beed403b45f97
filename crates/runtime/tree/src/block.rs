//! Numbers at offsets in an agent's block of bytes. All offsets come from the model's layout.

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
