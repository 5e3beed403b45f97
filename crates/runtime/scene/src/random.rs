/// A SplitMix64 stream. Its whole state is one word, so it fits in an agent's block, and its
/// sequence is ours to keep the same in every release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Random(pub u64);

impl Random {
    /// An unrelated stream for each `label`, such as a match's number.
    pub fn fork(mut self, label: u64) -> Self {
        Self(self.next_word() ^ Self(!label).next_word())
    }

    /// One word for many, for what saved agents hold: a library's hash could change.
    pub fn digest(words: impl IntoIterator<Item = u64>) -> u64 {
        words.into_iter().fold(0, |digest, word| Self(digest ^ word).next_word())
    }

    pub fn next_word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// Uniform from 0 up to, but not including, 1.
    pub fn unit(&mut self) -> f64 {
        (self.next_word() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Uniform over `0..count`.
    pub fn below(&mut self, count: usize) -> usize {
        (self.unit() * count as f64) as usize
    }
}
