//! The loops in which a network spends its time, compiled for each instruction set.

mod batch;
mod infer;

use std::sync::LazyLock;

use pulp::{Simd, WithSimd};

pub(crate) use batch::Batch;
pub(crate) use infer::weigh;

use crate::functions::tanh;

/// One instruction set's kernels. All give the same bits.
#[derive(Clone, Copy, Debug)]
pub struct Kernels(InstructionSet);

#[derive(Clone, Copy, Debug)]
enum InstructionSet {
    #[cfg(target_arch = "x86_64")]
    Avx512(pulp::x86::V4),
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    #[cfg(target_arch = "aarch64")]
    Neon(pulp::aarch64::Neon),
    /// As wide as AVX-512, so any machine can test how training is tiled for that.
    Portable(pulp::Scalar512b),
}

impl Kernels {
    /// Those that this processor can run, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let sets = [
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V4::try_new().map(InstructionSet::Avx512),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::try_new().map(InstructionSet::Avx2),
            #[cfg(target_arch = "aarch64")]
            pulp::aarch64::Neon::try_new().map(InstructionSet::Neon),
            Some(InstructionSet::Portable(pulp::Scalar512b)),
        ];
        sets.into_iter().flatten().map(Self)
    }

    pub fn fastest() -> Self {
        static FASTEST: LazyLock<Option<Kernels>> = LazyLock::new(|| Kernels::available().next());
        FASTEST.unwrap_or(Self(InstructionSet::Portable(pulp::Scalar512b)))
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512(_) => "AVX-512",
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2(_) => "AVX2",
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon(_) => "NEON",
            InstructionSet::Portable(_) => "portable",
        }
    }

    #[inline]
    fn is_portable(self) -> bool {
        matches!(self.0, InstructionSet::Portable(_))
    }

    /// How many numbers a vector holds.
    #[inline]
    fn lanes(self) -> usize {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2(_) => 8,
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon(_) => 4,
            _ => 16,
        }
    }

    /// Only what `kernel` inlines is compiled for the instruction set.
    #[inline]
    pub fn run<K: WithSimd>(self, kernel: K) -> K::Output {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512(simd) => Simd::vectorize(simd, kernel),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2(simd) => Simd::vectorize(simd, kernel),
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon(simd) => Simd::vectorize(simd, kernel),
            InstructionSet::Portable(simd) => Simd::vectorize(simd, kernel),
        }
    }
}

#[inline(always)]
pub(crate) fn add_scaled<S: Simd, const WIDTH: usize>(
    simd: S,
    sums: &mut [S::f32s; WIDTH],
    factor: f32,
    vectors: &[S::f32s],
) {
    let factor = simd.splat_f32s(factor);
    for (sum, &vector) in sums.iter_mut().zip(vectors) {
        *sum = simd.mul_add_f32s(factor, vector, *sum);
    }
}

/// Squashes every number in place. The compiler vectorizes the loop without changing a result.
pub(crate) struct Tanh<'a>(pub &'a mut [f32]);

impl WithSimd for Tanh<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        for value in self.0 {
            *value = tanh(*value);
        }
    }
}
