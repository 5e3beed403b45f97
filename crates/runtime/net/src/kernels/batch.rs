//! One layer for several patterns, which share each load of its weights.

use pulp::{Simd, WithSimd};

use super::add_scaled;
use super::infer::NARROW;
use crate::Matrix;

/// Each sum has the terms of [`weigh`](super::weigh) in the same order, and so the same bits.
pub struct Batch<'a> {
    pub layer: &'a Matrix,
    pub patterns: [&'a [f32]; Batch::PATTERNS],
    /// A padded row for each.
    pub sums: &'a mut [f32],
}

impl Batch<'_> {
    pub const PATTERNS: usize = 4;

    pub fn suits(layer: &Matrix) -> bool {
        layer.columns() > NARROW
    }

    /// Goes through the layer's columns a cache line at a time, which is `WIDTH` vectors.
    #[inline(always)]
    fn run<S: Simd, const WIDTH: usize>(self, simd: S) {
        let (inputs, stride) = (self.layer.rows() - 1, self.layer.stride() / S::F32_LANES);
        let weights = S::as_simd_f32s(self.layer.padded()).0;
        let results = S::as_mut_simd_f32s(self.sums).0;
        for column in (0..stride).step_by(WIDTH) {
            for (half, rows) in [0..inputs / 2, inputs / 2..inputs].into_iter().enumerate() {
                let mut sums = [[simd.splat_f32s(0.0); WIDTH]; Batch::PATTERNS];
                let [a, b, c, d] = self.patterns;
                let cells = a[rows.clone()]
                    .iter()
                    .zip(&b[rows.clone()])
                    .zip(&c[rows.clone()])
                    .zip(&d[rows.clone()]);
                for ((((&a, &b), &c), &d), row) in
                    cells.zip(weights[rows.start * stride..].chunks_exact(stride))
                {
                    for (sums, input) in sums.iter_mut().zip([a, b, c, d]) {
                        add_scaled(simd, sums, input, &row[column..][..WIDTH]);
                    }
                }
                let biases = &weights[inputs * stride + column..][..WIDTH];
                for (pattern, sums) in sums.iter().enumerate() {
                    let results = &mut results[pattern * stride + column..][..WIDTH];
                    for index in 0..WIDTH {
                        results[index] = match half {
                            0 => sums[index],
                            _ => simd.add_f32s(
                                simd.add_f32s(results[index], sums[index]),
                                biases[index],
                            ),
                        };
                    }
                }
            }
        }
    }
}

impl WithSimd for Batch<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        match S::F32_LANES {
            4 => self.run::<S, 4>(simd),
            8 => self.run::<S, 2>(simd),
            _ => self.run::<S, 1>(simd),
        }
    }
}
