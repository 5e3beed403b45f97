//! Rows, laid out for the products that a fit takes again and again. The cells that many rows of a
//! shape have lie side by side, so that vector instructions can take them, and the rest are sparse.

use std::ops::Range;

const LANES: usize = 4;
/// A cell that one in so many rows has is quicker as a zero in the others than looked up in those.
const COMMON_ONE_IN: usize = 8;

type Lanes = [f32; LANES];

#[derive(Clone, Copy)]
pub struct Row(pub u32);

pub struct SparseRow {
    /// Only rows of one shape share slots.
    pub shape: usize,
    pub cells: Range<usize>,
}

struct Layout {
    /// Where its shape's weights start, in whole lanes.
    first_weight: u32,
    common: Range<u32>,
    rare: Range<u32>,
}

#[derive(Default)]
pub struct Packed {
    /// Where each slot lies in the weights and the gradient, which are so wide.
    pub places: Vec<usize>,
    pub width: usize,
    rows: Vec<Layout>,
    common: Vec<Lanes>,
    rare: Vec<(u32, f32)>,
}

impl Packed {
    /// A cell is a slot and an amount.
    pub fn new(rows: &[SparseRow], cells: &[(u32, f32)], slots: usize) -> Self {
        let shapes = rows.iter().map(|row| row.shape + 1).max().unwrap_or(0);
        let (mut rows_of_shape, mut uses) = (vec![0; shapes], vec![(0, 0); slots]);
        for SparseRow { shape, cells: own } in rows {
            rows_of_shape[*shape] += 1;
            for &(slot, _) in &cells[own.clone()] {
                uses[slot as usize] = (*shape, uses[slot as usize].1 + 1);
            }
        }
        // The rare slots of all shapes come last, as if they were one more.
        let mut sections = vec![Vec::new(); shapes + 1];
        for (slot, &(shape, times)) in uses.iter().enumerate() {
            let is_common = times * COMMON_ONE_IN >= rows_of_shape[shape];
            sections[if is_common { shape } else { shapes }].push(slot);
        }
        let (mut packed, mut spans) =
            (Self { places: vec![0; slots], ..Self::default() }, Vec::new());
        for section in sections {
            let start = packed.width;
            section.iter().zip(start..).for_each(|(&slot, place)| packed.places[slot] = place);
            packed.width += section.len().next_multiple_of(LANES);
            spans.push(start..packed.width);
        }
        rows.iter().for_each(|row| packed.add(&spans[row.shape], &cells[row.cells.clone()]));
        packed
    }

    fn add(&mut self, span: &Range<usize>, cells: &[(u32, f32)]) {
        let (first_common, first_rare) = (self.common.len(), self.rare.len());
        self.common.resize(first_common + span.len() / LANES, [0.0; LANES]);
        let common = self.common[first_common..].as_flattened_mut();
        for &(slot, amount) in cells {
            match self.places[slot as usize] {
                place if span.contains(&place) => common[place - span.start] += amount,
                place => self.rare.push((place as u32, amount)),
            }
        }
        self.rows.push(Layout {
            first_weight: (span.start / LANES) as u32,
            common: first_common as u32..self.common.len() as u32,
            rare: first_rare as u32..self.rare.len() as u32,
        });
    }

    #[inline(always)]
    fn parts(&self, row: Row) -> (usize, &[Lanes], &[(u32, f32)]) {
        let Layout { first_weight, common, rare } = &self.rows[row.0 as usize];
        let wide = |range: &Range<u32>| range.start as usize..range.end as usize;
        (*first_weight as usize, &self.common[wide(common)], &self.rare[wide(rare)])
    }

    #[inline(always)]
    pub fn score(&self, row: Row, weights: &[f32]) -> f64 {
        let ((first, common, rare), mut sums) = (self.parts(row), [0.0; LANES]);
        for (amounts, weights) in common.iter().zip(&weights.as_chunks::<LANES>().0[first..]) {
            sums = std::array::from_fn(|lane| sums[lane] + amounts[lane] * weights[lane]);
        }
        let terms = rare.iter().map(|&(place, amount)| weights[place as usize] * amount);
        terms.fold((sums[0] + sums[2]) + (sums[1] + sums[3]), |sum, term| sum + term).into()
    }

    /// Adds what a row gives to the gradient, if the loss has this slope by its score.
    #[inline(always)]
    pub fn add_gradient(&self, row: Row, slope: f64, gradient: &mut [f32]) {
        let ((first, common, rare), slope) = (self.parts(row), slope as f32);
        for (amounts, sums) in common.iter().zip(&mut gradient.as_chunks_mut::<LANES>().0[first..])
        {
            *sums = std::array::from_fn(|lane| sums[lane] + slope * amounts[lane]);
        }
        rare.iter().for_each(|&(place, amount)| gradient[place as usize] += slope * amount);
    }
}
