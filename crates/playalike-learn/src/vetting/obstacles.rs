//! Whether players walk around something that the recordings do not show.
//!
//! The ground is divided into cells. A walk from one action to the next could have gone straight,
//! across certain borders between cells. A border that many straight ways cross, and that nobody
//! ever did, is a wall.

use std::collections::BTreeMap;

use playalike_scene::recording::{Library, Recording};
use playalike_scene::{Point, Problem, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::statistics::quantile;

const CELLS_IN_A_WALK: f32 = 6.0;
/// A longer step is a jump, and a longer walk is not followed.
const MOST_CELLS: (f32, f32) = (4.0, 200.0);
/// Even a player who goes straight misses some of the borders on the way.
const MOST_FAITHFUL: f64 = 0.8;
/// Of a false alarm on one map.
const CHANCE: f64 = 0.001;

/// The sum of the two cells' coordinates.
type Border = (i32, i32);

struct Ground {
    /// The first recording on this map.
    file: String,
    cell: f32,
    crossed: FxHashSet<Border>,
    /// How many walks would have crossed each, had they gone straight.
    wanted: FxHashMap<Border, i32>,
    /// How many of those crossings the same walk made.
    made: i32,
}

/// The first recording without `terrain` on a map that has an obstacle, and where that is.
pub fn unmapped_obstacle(library: &dyn Library) -> Result<Option<(String, Point)>, Problem> {
    let mut grounds: BTreeMap<Symbol, Ground> = BTreeMap::new();
    library.in_batches(&mut |batch| {
        for recording in batch.iter().filter(|recording| recording.header.terrain.is_none()) {
            let walks = walks(recording);
            let lengths =
                walks.iter().map(|walk| f64::from(walk[0].distance(walk[walk.len() - 1])));
            let Some(usual) = quantile(lengths.filter(|&length| length > 0.0).collect(), 0.75)
            else {
                continue;
            };
            let ground = grounds.entry(recording.header.map).or_insert_with(|| Ground {
                file: recording.name.clone(),
                cell: usual as f32 / CELLS_IN_A_WALK,
                crossed: FxHashSet::default(),
                wanted: FxHashMap::default(),
                made: 0,
            });
            walks.iter().for_each(|walk| ground.add(walk));
        }
        Ok(())
    })?;
    Ok(grounds
        .into_values()
        .find_map(|ground| Some((ground.obstacle()?, ground.file)))
        .map(|(at, file)| (file, at)))
}

/// Each player's positions from one action to the next.
fn walks(recording: &Recording) -> Vec<Vec<Point>> {
    let mut current =
        BTreeMap::from_iter(recording.header.players.iter().map(|it| (it.entity, Vec::new())));
    let mut walks = Vec::new();
    for tick in &recording.ticks {
        for id in &tick.remove {
            current.get_mut(id).into_iter().for_each(Vec::clear);
        }
        for change in &tick.set {
            current.get_mut(&change.id).into_iter().for_each(|walk| walk.extend(change.position));
        }
        for action in &tick.actions {
            if let Some(walk) = current.get_mut(&action.actor).filter(|walk| walk.len() > 1) {
                walks.push(std::mem::replace(walk, vec![walk[walk.len() - 1]]));
            }
        }
    }
    walks
}

impl Ground {
    fn borders(&self, from: Point, to: Point) -> Vec<Border> {
        // Maps are built on whole numbers, and a walk along a border would cross it by chance.
        let place =
            |point: Point| [point.x, point.y].map(|axis| f64::from(axis / self.cell) + 0.37);
        let (from, to) = (place(from), place(to));
        let mut borders = Vec::new();
        for (axis, other) in [(0, 1), (1, 0)] {
            let (low, high) = (from[axis].min(to[axis]), from[axis].max(to[axis]));
            for line in (low.floor() as i32).saturating_add(1)..=high.floor() as i32 {
                let share = (f64::from(line) - from[axis]) / (to[axis] - from[axis]);
                let beside = (from[other] + share * (to[other] - from[other])).floor() as i32;
                let (along, across) =
                    (line.wrapping_mul(2), beside.wrapping_mul(2).wrapping_add(1));
                borders.push(if axis == 0 { (along, across) } else { (across, along) });
            }
        }
        borders
    }

    fn add(&mut self, walk: &[Point]) {
        let cells = |from: Point, to: Point| from.distance(to) / self.cell;
        let is_step = |pair: &&[Point]| cells(pair[0], pair[1]) <= MOST_CELLS.0;
        let steps = || walk.windows(2).filter(is_step);
        let own = FxHashSet::from_iter(steps().flat_map(|pair| self.borders(pair[0], pair[1])));
        let (from, to) = (walk[0], walk[walk.len() - 1]);
        if steps().count() + 1 == walk.len() && cells(from, to) <= MOST_CELLS.1 {
            // Near its ends any walk is close to the straight way.
            let [start, end] = [0.2, 0.8].map(|share| from.moved(to.moved(from, -1.0), share));
            for border in self.borders(start, end) {
                *self.wanted.entry(border).or_default() += 1;
                self.made += i32::from(own.contains(&border));
            }
        }
        self.crossed.extend(own);
    }

    fn obstacle(&self) -> Option<Point> {
        let all: i32 = self.wanted.values().sum();
        // Where every walk is a detour, none shows how straight the players would go.
        let faithful = (f64::from(self.made) / f64::from(all)).clamp(0.25, MOST_FAITHFUL);
        let shunned = self.wanted.iter().filter(|(border, _)| !self.crossed.contains(border));
        let (&(x, y), &times) = shunned.max_by_key(|&(border, times)| (times, border))?;
        let rivals = self.wanted.values().filter(|&&other| other >= times).count();
        let place = |doubled: i32| (doubled as f32 / 2.0 - 0.37) * self.cell;
        (libm::pow(1.0 - faithful, times.into()) * (rivals as f64) < CHANCE)
            .then(|| Point::new(place(x), place(y)))
    }
}
