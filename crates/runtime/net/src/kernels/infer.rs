//! One layer for one pattern. With no other pattern to work on meanwhile, latency is what counts.
//!
//! Each shape is a kernel of its own. In one function, the compiler prepares all of them on every
//! call, which takes as long as a small layer does.

use pulp::{Simd, WithSimd};

use super::{Kernels, add_scaled};
use crate::Matrix;

/// A layer this narrow has too few sums to keep a processor busy, so each is taken in four parts.
/// Its rows are padded to just this width.
pub const NARROW: usize = 16;

/// Fills `sums`, which is a padded row of the layer's width.
///
/// Weights that just overflow the first cache would all miss it, if always read in one order. So
/// the rows are summed in two halves, and `backwards` starts with the second. No result changes.
#[inline]
pub fn weigh(kernels: Kernels, layer: &Matrix, inputs: &[f32], sums: &mut [f32], backwards: bool) {
    let weights = layer.padded();
    if layer.columns() <= NARROW {
        return kernels.run(Narrow { inputs, weights, sums, columns: layer.columns() });
    }
    let (vectors, mut column) = (layer.columns().div_ceil(kernels.lanes()), 0);
    while column < vectors {
        let panel = Panel { inputs, weights, sums, column, backwards };
        column += match vectors - column {
            // Other shapes would make it no quicker, and a game 15 KB larger.
            _ if kernels.is_portable() => kernels.run(Paired::<1>(panel)),
            8.. => kernels.run(Wide::<8>(panel)),
            6.. => kernels.run(Wide::<6>(panel)),
            4.. => kernels.run(Paired::<4>(panel)),
            3 => kernels.run(Paired::<3>(panel)),
            2 => kernels.run(Paired::<2>(panel)),
            _ => kernels.run(Paired::<1>(panel)),
        };
    }
}

/// The vectors of a layer from `column` on. A kernel returns how many of them it has filled.
struct Panel<'a> {
    inputs: &'a [f32],
    weights: &'a [f32],
    sums: &'a mut [f32],
    column: usize,
    backwards: bool,
}

impl Panel<'_> {
    /// Stores the two halves' sums with the biases.
    #[inline(always)]
    fn finish<S: Simd, const WIDTH: usize>(self, simd: S, halves: [[S::f32s; WIDTH]; 2]) -> usize {
        let biases = &S::as_simd_f32s(&self.weights[self.inputs.len() * self.sums.len()..]).0
            [self.column..][..WIDTH];
        let sums = &mut S::as_mut_simd_f32s(self.sums).0[self.column..][..WIDTH];
        for index in 0..WIDTH {
            sums[index] =
                simd.add_f32s(simd.add_f32s(halves[0][index], halves[1][index]), biases[index]);
        }
        WIDTH
    }

    /// The inputs of each half, with their rows.
    #[inline(always)]
    fn halves<S: Simd>(&self) -> [(&[f32], &[S::f32s]); 2] {
        let (head, tail) = self.inputs.split_at(self.inputs.len() / 2);
        let (head_rows, tail_rows) = self.weights.split_at(head.len() * self.sums.len());
        [(head, S::as_simd_f32s(head_rows).0), (tail, S::as_simd_f32s(tail_rows).0)]
    }
}

struct Wide<'a, const WIDTH: usize>(Panel<'a>);

impl<const WIDTH: usize> WithSimd for Wide<'_, WIDTH> {
    type Output = usize;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> usize {
        let Self(panel) = self;
        let (stride, [head, tail]) = (panel.sums.len() / S::F32_LANES, panel.halves::<S>());
        let (first, second) = if panel.backwards { (tail, head) } else { (head, tail) };
        let halves = [
            sum_rows(simd, first, stride, panel.column),
            sum_rows(simd, second, stride, panel.column),
        ];
        panel.finish::<S, WIDTH>(simd, halves)
    }
}

#[inline(always)]
fn sum_rows<S: Simd, const WIDTH: usize>(
    simd: S,
    (inputs, rows): (&[f32], &[S::f32s]),
    stride: usize,
    column: usize,
) -> [S::f32s; WIDTH] {
    let mut sums = [simd.splat_f32s(0.0); WIDTH];
    for (&input, row) in inputs.iter().zip(rows.chunks_exact(stride)) {
        add_scaled(simd, &mut sums, input, &row[column..][..WIDTH]);
    }
    sums
}

/// The halves side by side, since so few vectors alone would leave the processor waiting.
struct Paired<'a, const WIDTH: usize>(Panel<'a>);

impl<const WIDTH: usize> WithSimd for Paired<'_, WIDTH> {
    type Output = usize;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> usize {
        let Self(panel) = self;
        let (stride, column) = (panel.sums.len() / S::F32_LANES, panel.column);
        let [(head, head_rows), (tail, tail_rows)] = panel.halves::<S>();
        let [mut head_sums, mut tail_sums] = [[simd.splat_f32s(0.0); WIDTH]; 2];
        let rows = head_rows.chunks_exact(stride).zip(tail_rows.chunks_exact(stride));
        for ((&early, &late), (early_row, late_row)) in head.iter().zip(tail).zip(rows) {
            add_scaled(simd, &mut head_sums, early, &early_row[column..][..WIDTH]);
            add_scaled(simd, &mut tail_sums, late, &late_row[column..][..WIDTH]);
        }
        if let Some(&odd) = tail.get(head.len()) {
            let row = &tail_rows[head.len() * stride + column..][..WIDTH];
            add_scaled(simd, &mut tail_sums, odd, row);
        }
        panel.finish(simd, [head_sums, tail_sums])
    }
}

struct Narrow<'a> {
    inputs: &'a [f32],
    weights: &'a [f32],
    sums: &'a mut [f32],
    columns: usize,
}

impl WithSimd for Narrow<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let (stride, weights) = (NARROW / S::F32_LANES, S::as_simd_f32s(self.weights).0);
        let (fours, rest) = self.inputs.as_chunks::<4>();
        let sums = &mut S::as_mut_simd_f32s(self.sums).0[..stride];
        for (column, sum) in sums.iter_mut().enumerate().take(self.columns.div_ceil(S::F32_LANES)) {
            let mut parts = [simd.splat_f32s(0.0); 4];
            parts[0] = weights[self.inputs.len() * stride + column];
            for (four, rows) in fours.iter().zip(weights.chunks_exact(4 * stride)) {
                for (index, (part, &input)) in parts.iter_mut().zip(four).enumerate() {
                    *part = simd.mul_add_f32s(
                        simd.splat_f32s(input),
                        rows[index * stride + column],
                        *part,
                    );
                }
            }
            for (&input, row) in rest.iter().zip(4 * fours.len()..) {
                let weight = weights[row * stride + column];
                parts[0] = simd.mul_add_f32s(simd.splat_f32s(input), weight, parts[0]);
            }
            let [a, b, c, d] = parts;
            *sum = simd.add_f32s(simd.add_f32s(a, b), simd.add_f32s(c, d));
        }
    }
}
