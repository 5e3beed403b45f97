//! The ways to a target while somebody stands on one cell, as far as a small search finds them.

use super::{Cell, Grid, Heading};
use crate::Pose;

const MOST_CELLS: usize = 48;

pub struct Detours {
    pub target: Cell,
    /// The cells nearest to the target, each with its keys.
    found: [(Cell, u16); MOST_CELLS + 4],
    count: usize,
    /// Whether no other cell leads to the target.
    is_whole: bool,
}

impl Detours {
    pub fn new(grid: &Grid, target: Cell, taken: Cell) -> Self {
        let mut detours = Self { target, found: [(target, 0); _], count: 0, is_whole: false };
        let is_free = |cell: Cell| grid.is_floor(cell) && cell != taken && cell != target;
        for heading in Heading::ALL {
            let beside = target.toward(heading);
            let last_two = [beside, beside.toward(heading)].into_iter();
            last_two.take_while(|&cell| is_free(cell)).for_each(|cell| detours.add(cell, 1));
        }
        let mut next = 0;
        while next < detours.count && detours.count <= MOST_CELLS {
            let (cell, keys) = detours.found[next];
            let around = Heading::ALL.into_iter().map(|way| cell.toward(way));
            around.filter(|&cell| is_free(cell)).for_each(|cell| detours.add(cell, keys + 1));
            next += 1;
        }
        detours.is_whole = next == detours.count;
        detours
    }

    fn add(&mut self, cell: Cell, keys: u16) {
        if self.keys_from(cell).is_none() {
            self.found[self.count] = (cell, keys);
            self.count += 1;
        }
    }

    fn keys_from(&self, start: Cell) -> Option<u16> {
        self.found[..self.count].iter().find(|&&(cell, _)| cell == start).map(|&(_, keys)| keys)
    }

    /// Like [`Grid::keys_to`] for each of some poses. None if the search is not enough to tell.
    pub fn keys<const N: usize>(&self, from: [Pose; N]) -> Option<[Option<u16>; N]> {
        let keys = from.map(|pose| {
            let start = Cell::at(pose.position);
            let faces_it = start.toward(Heading::nearest(pose.facing)) == self.target;
            self.keys_from(start).map(|keys| if faces_it { 0 } else { keys })
        });
        (self.is_whole || keys.iter().any(Option::is_some)).then_some(keys)
    }
}
