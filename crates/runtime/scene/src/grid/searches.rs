//! Distances on a grid that is too large for a table of them.
//!
//! A breadth-first search goes only as far as it has been asked, and each thread keeps its latest
//! ones. One from a target serves the whole walk there, and one from a walker serves all its targets.

use std::cell::RefCell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Cell, Grid, Heading, UNREACHABLE};

/// Each takes up to 8 bytes a cell, of which only the parts that it has reached are touched.
const KEPT: usize = 12;

#[derive(Debug)]
pub struct Searches {
    /// Tells this grid from any other in the process.
    serial: u64,
    /// For each cell, a number that those of one connected area share. It is zero off the floor.
    areas: OnceLock<Box<[u32]>>,
}

/// The grid's serial, and the cell that a search starts from.
#[derive(Clone, Copy, PartialEq)]
enum Root {
    Walker(u64, Cell),
    Target(u64, Cell),
}

#[derive(Default)]
struct Search {
    root: Option<Root>,
    /// For each cell, one more than the steps to it, or zero if it has not been reached.
    keys: Vec<u32>,
    /// In the order of their steps.
    reached: Vec<u32>,
    expanded: usize,
}

#[derive(Default)]
struct Recent {
    /// The latest first.
    searches: [Search; KEPT],
    /// The one that was last asked about.
    walker: Option<Root>,
}

/// The indices of some floor cells, and then nothing.
type Ends = [Option<usize>; 8];

impl Default for Searches {
    fn default() -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        Self { serial: MADE.fetch_add(1, Ordering::Relaxed), areas: OnceLock::new() }
    }
}

impl Searches {
    /// As [`Grid::keys_to`], for a walker who does not face the target yet.
    pub fn keys(&self, grid: &Grid, start: Cell, target: Cell) -> u16 {
        thread_local!(static RECENT: RefCell<Recent> = RefCell::default());
        let beside = Heading::ALL.map(|way| start.toward(way));
        let starts = if grid.is_floor(start) { &[start][..] } else { &beside };
        let starts = ends(grid, &mut starts.iter().copied().filter(|&cell| cell != target));
        let lasts = ends(grid, &mut grid.last_cells(target));
        let areas = self.areas.get_or_init(|| areas(grid));
        let is_joined =
            |&one: &usize| lasts.iter().flatten().any(|&other| areas[one] == areas[other]);
        if !starts.iter().flatten().any(is_joined) {
            return UNREACHABLE;
        }
        // A walker off the floor starts from every cell beside it but the target, so that search would serve no other.
        let is_shared = grid.is_floor(start) || !beside.contains(&target);
        let (walker, target) =
            (Root::Walker(self.serial, start), Root::Target(self.serial, target));
        RECENT.with_borrow_mut(|Recent { searches, walker: latest }| {
            let place = |root| searches.iter().position(|it| it.root == Some(root));
            let known = place(target).or_else(|| place(walker).filter(|_| is_shared));
            let is_same_walker = latest.replace(walker) == Some(walker) && is_shared;
            (1..=known.unwrap_or(KEPT - 1)).rev().for_each(|place| searches.swap(place - 1, place));
            let search = &mut searches[0];
            if known.is_none() {
                let (root, seeds) = if is_same_walker { (walker, starts) } else { (target, lasts) };
                search.restart(grid, root, seeds);
            }
            let keys =
                search.keys_to(grid, if search.root == Some(walker) { lasts } else { starts });
            keys.min(u32::from(UNREACHABLE - 1)) as u16
        })
    }
}

fn ends(grid: &Grid, cells: &mut dyn Iterator<Item = Cell>) -> Ends {
    let mut floor = cells.filter_map(|cell| grid.index(cell).filter(|&index| grid.floor[index]));
    std::array::from_fn(|_| floor.next())
}

impl Search {
    fn restart(&mut self, grid: &Grid, root: Root, seeds: Ends) {
        self.reached.drain(..).for_each(|index| self.keys[index as usize] = 0);
        if self.keys.len() < grid.floor.len() {
            self.keys = vec![0; grid.floor.len()];
        }
        (self.root, self.expanded) = (Some(root), 0);
        seeds.into_iter().flatten().for_each(|index| self.reach(index, 1));
    }

    #[inline]
    fn reach(&mut self, index: usize, keys: u32) {
        self.keys[index] = keys;
        self.reached.push(index as u32);
    }

    /// False once it has reached all that it can.
    #[inline]
    fn expand(&mut self, grid: &Grid) -> bool {
        let Some(&index) = self.reached.get(self.expanded) else { return false };
        let (column, index) = ((index % grid.width as u32) as usize, index as usize);
        let left = if column > 0 { index - 1 } else { usize::MAX };
        let right = if column + 1 < grid.width { index + 1 } else { usize::MAX };
        for next in [left, right, index.wrapping_sub(grid.width), index + grid.width] {
            if grid.floor.get(next) == Some(&true) && self.keys[next] == 0 {
                self.reach(next, self.keys[index] + 1);
            }
        }
        self.expanded += 1;
        true
    }

    /// To the nearest of these.
    fn keys_to(&mut self, grid: &Grid, ends: Ends) -> u32 {
        /// Looking costs as much as several steps.
        const STEPS_AT_A_TIME: usize = 32;
        loop {
            let known =
                ends.iter().flatten().map(|&index| self.keys[index]).filter(|&keys| keys > 0);
            if let Some(keys) = known.min() {
                return keys;
            }
            if (0..STEPS_AT_A_TIME).take_while(|_| self.expand(grid)).count() == 0 {
                return u32::MAX;
            }
        }
    }
}

fn areas(grid: &Grid) -> Box<[u32]> {
    let mut areas = vec![0; grid.floor.len()];
    let mut flood = Search { keys: areas.clone(), ..Search::default() };
    for first in 0..areas.len() {
        if grid.floor[first] && areas[first] == 0 {
            flood.reach(first, 1);
            while flood.expand(grid) {}
            flood.reached.drain(..).for_each(|index| areas[index as usize] = first as u32 + 1);
            flood.expanded = 0;
        }
    }
    areas.into()
}
