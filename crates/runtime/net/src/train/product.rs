//! The matrix product. Each cell of the result is one chain of fused multiply-adds, in the order of
//! the inner index, so neither the width of a vector nor the shape of a tile changes a bit.

use pulp::{Simd, WithSimd};

use crate::kernels::add_scaled;

/// With two vectors to a row, a tile and its operands fill 15 of 16 registers; with four, 29 of 32.
const TILE_ROWS: usize = 6;

/// The left factor, whose cells are read one at a time.
#[derive(Clone, Copy)]
pub enum Left<'a> {
    Rows {
        cells: &'a [f32],
        stride: usize,
    },
    /// Its transpose is what lies in memory.
    Columns {
        cells: &'a [f32],
        stride: usize,
    },
}

/// What the product is added to.
#[derive(Clone, Copy)]
pub enum Start<'a> {
    Zero,
    /// The same padded row for each row of the result.
    Bias(&'a [f32]),
    /// What the result already holds.
    Result,
}

/// `result = start + left × right`, where `right` and `result` are padded rows of one stride.
pub struct Product<'a> {
    pub start: Start<'a>,
    pub left: Left<'a>,
    pub right: &'a [f32],
    pub result: &'a mut [f32],
    pub columns: usize,
    pub stride: usize,
}

impl WithSimd for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let (rows, vectors) =
            (self.result.len() / self.stride, self.columns.div_ceil(S::F32_LANES));
        // Only AVX2 has eight lanes.
        let has_32_registers = S::F32_LANES != 8;
        let mut column = 0;
        while column < vectors {
            column += match vectors - column {
                4.. if has_32_registers => self.panel::<S, 4>(simd, rows, column),
                3 if has_32_registers => self.panel::<S, 3>(simd, rows, column),
                2.. => self.panel::<S, 2>(simd, rows, column),
                _ => self.panel::<S, 1>(simd, rows, column),
            };
        }
    }
}

impl Product<'_> {
    /// Does every row of `WIDTH` vectors, and returns that width.
    #[inline(always)]
    fn panel<S: Simd, const WIDTH: usize>(&mut self, simd: S, rows: usize, column: usize) -> usize {
        let mut row = 0;
        while row < rows {
            row += match rows - row {
                TILE_ROWS.. => self.tile::<S, TILE_ROWS, WIDTH>(simd, row, column),
                4.. => self.tile::<S, 4, WIDTH>(simd, row, column),
                _ => self.tile::<S, 1, WIDTH>(simd, row, column),
            };
        }
        WIDTH
    }

    /// Sums one tile in registers, and returns its height. `column` counts vectors.
    #[inline(always)]
    fn tile<S: Simd, const HEIGHT: usize, const WIDTH: usize>(
        &mut self,
        simd: S,
        row: usize,
        column: usize,
    ) -> usize {
        let stride = self.stride / S::F32_LANES;
        let right = S::as_simd_f32s(self.right).0.chunks_exact(stride);
        let result = &mut S::as_mut_simd_f32s(self.result).0[row * stride + column..];
        let mut sums = [[simd.splat_f32s(0.0); WIDTH]; HEIGHT];
        for (index, sums) in sums.iter_mut().enumerate() {
            match self.start {
                Start::Zero => {}
                Start::Bias(bias) => {
                    sums.copy_from_slice(&S::as_simd_f32s(bias).0[column..][..WIDTH])
                }
                Start::Result => sums.copy_from_slice(&result[index * stride..][..WIDTH]),
            }
        }
        match self.left {
            Left::Rows { cells, stride } => {
                let depth = right.len();
                let mut rows = [&cells[..depth]; HEIGHT];
                for (index, cells_of_row) in rows.iter_mut().enumerate() {
                    *cells_of_row = &cells[(row + index) * stride..][..depth];
                }
                for (inner, right) in (0..depth).zip(right) {
                    let right = &right[column..][..WIDTH];
                    for (sums, left) in sums.iter_mut().zip(rows) {
                        add_scaled(simd, sums, left[inner], right);
                    }
                }
            }
            Left::Columns { cells, stride } => {
                for (left, right) in cells.chunks_exact(stride).zip(right) {
                    let right = &right[column..][..WIDTH];
                    for (sums, &left) in sums.iter_mut().zip(&left[row..][..HEIGHT]) {
                        add_scaled(simd, sums, left, right);
                    }
                }
            }
        }
        for (index, sums) in sums.iter().enumerate() {
            result[index * stride..][..WIDTH].copy_from_slice(sums);
        }
        HEIGHT
    }
}
