//! Sorting for code that only loads files. Each use of the standard sort adds some 6 KB to the
//! library that ships in a game, and these all share one.

use std::cmp::Ordering;

/// Both are stable, and allocate.
pub trait CompactSort<T> {
    fn compact_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn compact_sort(&mut self)
    where
        T: Ord,
    {
        self.compact_sort_by(T::cmp);
    }
}

impl<T> CompactSort<T> for [T] {
    fn compact_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let swaps = swaps(self.len(), &|one, other| compare(&self[one], &self[other]));
        swaps.into_iter().enumerate().for_each(|(place, other)| self.swap(place, other));
    }
}

/// For each place in turn, the one to swap it with.
#[inline(never)]
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order = Vec::from_iter(0..count);
    order.sort_unstable_by(|&one, &other| compare(one, other).then(one.cmp(&other)));
    for place in 0..count {
        // An item that stood at an earlier place has been swapped on from there.
        while order[place] < place {
            order[place] = order[order[place]];
        }
    }
    order
}
