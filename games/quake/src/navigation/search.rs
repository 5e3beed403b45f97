use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::{Graph, Place, Way};

/// Dijkstra's search from one place, which goes only as far as it is asked to.
pub struct Routes<'a> {
    graph: &'a Graph,
    /// Links that have let the path follower down, once for each time.
    mishaps: &'a [(Place, Place)],
    costs: Vec<f32>,
    came_by: Vec<Option<(Place, Way)>>,
    /// The bits of a cost that is not negative sort as it does.
    frontier: BinaryHeap<Reverse<(u32, Place)>>,
}

const MISHAP_COST: f32 = 400.0;

impl<'a> Routes<'a> {
    pub fn new(graph: &'a Graph, from: Place, mishaps: &'a [(Place, Place)]) -> Self {
        let mut costs = vec![f32::INFINITY; graph.positions.len()];
        costs[from.0 as usize] = 0.0;
        let came_by = vec![None; costs.len()];
        Self { graph, mishaps, came_by, costs, frontier: [Reverse((0, from))].into() }
    }

    /// From the start to a place that the search has given, with the way onto each.
    pub fn path_to(&self, goal: Place) -> Vec<(Place, Way)> {
        let came_by = |place: Place| self.came_by[place.0 as usize];
        let places =
            std::iter::successors(Some(goal), |&place| came_by(place).map(|(before, _)| before));
        let mut path: Vec<_> =
            places.map(|place| (place, came_by(place).map_or(Way::Walk, |(_, way)| way))).collect();
        path.reverse();
        path
    }
}

/// Every place that can be reached, with its cost, nearest first.
impl Iterator for Routes<'_> {
    type Item = (Place, f32);

    fn next(&mut self) -> Option<Self::Item> {
        let mut popped = std::iter::from_fn(|| self.frontier.pop())
            .map(|Reverse((bits, place))| (place, f32::from_bits(bits)));
        let (place, cost) = popped.find(|&(place, cost)| cost <= self.costs[place.0 as usize])?;
        let has_mishaps = self.mishaps.iter().any(|&(from, _)| from == place);
        for link in &self.graph.links[place.0 as usize] {
            let here = self.mishaps.iter().filter(|&&mishap| mishap == (place, link.to));
            let mishaps = if has_mishaps { here.count() } else { 0 };
            let total = cost + link.cost + MISHAP_COST * mishaps as f32;
            if total < self.costs[link.to.0 as usize] {
                (self.costs[link.to.0 as usize], self.came_by[link.to.0 as usize]) =
                    (total, Some((place, link.way)));
                self.frontier.push(Reverse((total.to_bits(), link.to)));
            }
        }
        Some((place, cost))
    }
}
