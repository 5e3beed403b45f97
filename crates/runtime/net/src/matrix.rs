use bytemuck::{Pod, Zeroable};

const LINE: usize = 16;

/// One cache line, which is also the widest vector.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([f32; LINE]);

/// Rows of numbers. Each is padded with zeros to whole cache lines, so kernels meet no remainders.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Matrix {
    rows: usize,
    columns: usize,
    lines: Vec<Line>,
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { rows, columns, lines: vec![Line::zeroed(); rows * columns.div_ceil(LINE)] }
    }

    pub fn from_fn(rows: usize, columns: usize, mut cell: impl FnMut(usize, usize) -> f32) -> Self {
        let mut matrix = Self::zeros(rows, columns);
        for row in 0..rows {
            for (column, value) in matrix.row_mut(row).iter_mut().enumerate() {
                *value = cell(row, column);
            }
        }
        matrix
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.padded()[row * self.stride()..][..self.columns]
    }

    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        let (start, columns) = (row * self.stride(), self.columns);
        &mut self.padded_mut()[start..][..columns]
    }

    /// How many numbers a row of so many columns takes.
    #[inline]
    pub fn room_for(columns: usize) -> usize {
        columns.next_multiple_of(LINE)
    }

    /// The distance from one row to the next.
    #[inline]
    pub(crate) fn stride(&self) -> usize {
        Self::room_for(self.columns)
    }

    #[inline]
    pub(crate) fn padded(&self) -> &[f32] {
        bytemuck::cast_slice(&self.lines)
    }

    #[inline]
    pub(crate) fn padded_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.lines)
    }

    /// Takes another shape, in the memory that it has if that is enough. The cells are arbitrary.
    #[inline]
    pub fn reshape(&mut self, rows: usize, columns: usize) {
        (self.rows, self.columns) = (rows, columns);
        self.lines.resize(rows * columns.div_ceil(LINE), Line::zeroed());
    }
}
