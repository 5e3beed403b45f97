//! All layers for one pattern. With no other pattern to work on meanwhile, latency is what counts.

use pulp::{Simd, WithSimd};

use super::add_scaled;
use crate::Matrix;
use crate::functions::tanh;

/// A layer this narrow has too few sums to keep a processor busy, so each is taken in four parts.
const NARROW: usize = 16;

pub struct Infer<'a> {
    pub layers: &'a [Matrix],
    pub pattern: &'a [f32],
    /// Each has room for the units of its layer.
    pub values: &'a mut [Matrix],
    /// Weights that just overflow the first cache would all miss it, if always read in one order.
    /// So every other call starts with the rows that the last one read last. No result changes.
    pub backwards: bool,
}

impl WithSimd for Infer<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let mut inputs = self.pattern;
        for (index, (layer, units)) in self.layers.iter().zip(self.values).enumerate() {
            let result = S::as_mut_simd_f32s(units.padded_mut()).0;
            let weights = S::as_simd_f32s(layer.padded()).0;
            let mut sums = Sums { simd, inputs, weights, result, backwards: self.backwards };
            let (vectors, mut column) = (layer.columns().div_ceil(S::F32_LANES), 0);
            while column < vectors {
                column += match vectors - column {
                    _ if layer.columns() <= NARROW => sums.narrow(column),
                    8.. => sums.wide::<8>(column),
                    6.. => sums.wide::<6>(column),
                    4.. => sums.paired::<4>(column),
                    3 => sums.paired::<3>(column),
                    2 => sums.paired::<2>(column),
                    _ => sums.paired::<1>(column),
                };
            }
            if index + 1 < self.layers.len() {
                for line in units.padded_mut().as_chunks_mut::<NARROW>().0 {
                    for unit in line {
                        *unit = tanh(*unit);
                    }
                }
            }
            inputs = units.row(0);
        }
    }
}

/// One layer. Its methods fill some vectors of `result` from `column` on, and return how many.
struct Sums<'a, S: Simd> {
    simd: S,
    inputs: &'a [f32],
    weights: &'a [S::f32s],
    result: &'a mut [S::f32s],
    backwards: bool,
}

impl<S: Simd> Sums<'_, S> {
    /// Sums the first half of the rows and then the second, or the other way round.
    #[inline(always)]
    fn wide<const WIDTH: usize>(&mut self, column: usize) -> usize {
        let (simd, stride, count) = (self.simd, self.result.len(), self.inputs.len());
        let (head, tail) = (0..count / 2, count / 2..count);
        let (first, second) = if self.backwards { (tail, head) } else { (head, tail) };
        let result = &mut self.result[column..][..WIDTH];
        result.fill(simd.splat_f32s(0.0));
        for rows in [first, second] {
            let weights = &self.weights[rows.start * stride..rows.end * stride];
            let mut sums = [simd.splat_f32s(0.0); WIDTH];
            for (&input, row) in self.inputs[rows].iter().zip(weights.chunks_exact(stride)) {
                add_scaled(simd, &mut sums, input, &row[column..][..WIDTH]);
            }
            add(simd, result, &sums);
        }
        add(simd, result, &self.weights[count * stride + column..][..WIDTH]);
        WIDTH
    }

    /// The same sums, with the halves side by side: too few vectors alone leave a processor waiting.
    #[inline(always)]
    fn paired<const WIDTH: usize>(&mut self, column: usize) -> usize {
        let (simd, stride, count) = (self.simd, self.result.len(), self.inputs.len());
        let (head_inputs, tail_inputs) = self.inputs.split_at(count / 2);
        let (head_rows, tail_rows) = self.weights.split_at(count / 2 * stride);
        let [mut head, mut tail] = [[simd.splat_f32s(0.0); WIDTH]; 2];
        let rows = head_rows.chunks_exact(stride).zip(tail_rows.chunks_exact(stride));
        for ((&early, &late), (early_row, late_row)) in
            head_inputs.iter().zip(tail_inputs).zip(rows)
        {
            add_scaled(simd, &mut head, early, &early_row[column..][..WIDTH]);
            add_scaled(simd, &mut tail, late, &late_row[column..][..WIDTH]);
        }
        if count % 2 == 1 {
            add_scaled(
                simd,
                &mut tail,
                self.inputs[count - 1],
                &self.weights[(count - 1) * stride + column..][..WIDTH],
            );
        }
        let result = &mut self.result[column..][..WIDTH];
        result.fill(simd.splat_f32s(0.0));
        add(simd, result, &head);
        add(simd, result, &tail);
        add(simd, result, &self.weights[count * stride + column..][..WIDTH]);
        WIDTH
    }

    #[inline(always)]
    fn narrow(&mut self, column: usize) -> usize {
        let (simd, stride) = (self.simd, self.result.len());
        let mut parts = [simd.splat_f32s(0.0); 4];
        parts[0] = self.weights[self.inputs.len() * stride + column];
        let (fours, rest) = self.inputs.as_chunks::<4>();
        for (four, rows) in fours.iter().zip(self.weights.chunks_exact(4 * stride)) {
            for (index, (part, &input)) in parts.iter_mut().zip(four).enumerate() {
                *part =
                    simd.mul_add_f32s(simd.splat_f32s(input), rows[index * stride + column], *part);
            }
        }
        for (&input, row) in rest.iter().zip(4 * fours.len()..) {
            parts[0] = simd.mul_add_f32s(
                simd.splat_f32s(input),
                self.weights[row * stride + column],
                parts[0],
            );
        }
        let [a, b, c, d] = parts;
        self.result[column] = simd.add_f32s(simd.add_f32s(a, b), simd.add_f32s(c, d));
        1
    }
}

#[inline(always)]
fn add<S: Simd>(simd: S, sums: &mut [S::f32s], terms: &[S::f32s]) {
    for (sum, &term) in sums.iter_mut().zip(terms) {
        *sum = simd.add_f32s(*sum, term);
    }
}
