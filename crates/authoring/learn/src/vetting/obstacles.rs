//! Whether players walk around something that the recordings do not show.
//!
//! The ground is divided into cells. A walk from one action to the next could have gone straight,
//! across certain borders between cells. A patch of borders that many straight ways cross, and that
//! nobody ever did, is a wall.

use std::collections::BTreeMap;

use playalike_scene::recording::{Recording, RecordingSource};
use playalike_scene::{Point, Problem, Symbol};
use rustc_hash::FxHashSet;

use crate::statistics::quantile;

/// Large cells gather more walks, and small ones find thinner walls.
const CELLS_IN_A_WALK: [f32; 3] = [6.0, 12.0, 24.0];
/// In usual walks: a longer step is a jump, and a longer walk is not followed.
const LONGEST: (f32, f32) = (0.7, 20.0);
/// Even a player who goes straight misses some of the borders on the way.
const MOST_FAITHFUL: f64 = 0.8;
/// Of so many walks all missing a patch. It is small, since the patch is chosen for being missed.
const CHANCE: f64 = 1e-5;

/// In cells. Maps are built on round numbers, and a walk along a border would cross it by chance.
const OFFSET: f64 = 0.37;

/// The sum of the two cells' coordinates.
type Border = (i32, i32);

#[derive(Default)]
struct Ground {
    /// The first recording on this map.
    file: String,
    usual_walk: f32,
    cell: f32,
    crossed: FxHashSet<Border>,
    /// The borders that nobody has crossed, with the walks that would have, had they gone straight.
    avoided: BTreeMap<Border, Vec<usize>>,
    walks: usize,
    /// The borders on all straight ways, and how many of them the same walk crossed.
    wanted: usize,
    made: usize,
}

/// The first recording without `terrain` on a map that has an obstacle, and where that is.
pub fn unmapped_obstacle(
    recordings: &dyn RecordingSource,
) -> Result<Option<(String, Point)>, Problem> {
    let mut grounds: BTreeMap<Symbol, [Ground; 3]> = BTreeMap::new();
    recordings.in_batches(&mut |batch| {
        for recording in batch.iter().filter(|recording| recording.header.terrain.is_none()) {
            let walks = walks(recording);
            let lengths =
                walks.iter().map(|walk| f64::from(walk[0].distance(walk[walk.len() - 1])));
            let Some(usual) = quantile(lengths.filter(|&length| length > 0.0).collect(), 0.75)
            else {
                continue;
            };
            let grounds = grounds.entry(recording.header.map).or_insert_with(|| {
                CELLS_IN_A_WALK.map(|cells| Ground {
                    file: recording.name.clone(),
                    usual_walk: usual as f32,
                    cell: usual as f32 / cells,
                    ..Ground::default()
                })
            });
            for ground in grounds {
                walks.iter().for_each(|walk| ground.add(walk));
            }
        }
        Ok(())
    })?;
    let mut grounds = grounds.into_values().flatten();
    Ok(grounds.find_map(|mut ground| ground.obstacle().map(|at| (ground.file, at))))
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
        let place =
            |point: Point| [point.x, point.y].map(|axis| f64::from(axis / self.cell) + OFFSET);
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
        let length = |from: Point, to: Point| from.distance(to) / self.usual_walk;
        let is_step = |pair: &&[Point]| length(pair[0], pair[1]) <= LONGEST.0;
        let steps = || walk.windows(2).filter(is_step);
        let own = FxHashSet::from_iter(steps().flat_map(|pair| self.borders(pair[0], pair[1])));
        let (from, to) = (walk[0], walk[walk.len() - 1]);
        if steps().count() + 1 == walk.len() && length(from, to) <= LONGEST.1 {
            // Near its ends any walk is close to the straight way.
            let [start, end] = [0.2, 0.8].map(|share| from.lerp(to, share));
            for border in self.borders(start, end) {
                self.wanted += 1;
                self.made += usize::from(own.contains(&border));
                if !self.crossed.contains(&border) {
                    self.avoided.entry(border).or_default().push(self.walks);
                }
            }
        }
        own.iter().for_each(|border| _ = self.avoided.remove(border));
        self.crossed.extend(own);
        self.walks += 1;
    }

    /// Takes out some avoided borders that touch. Gives the walks that avoided them, and the most wanted one.
    fn next_patch(&mut self) -> Option<(usize, Border)> {
        let (mut waiting, mut walks) = (vec![self.avoided.pop_first()?], FxHashSet::default());
        let mut most = (0, waiting[0].0);
        while let Some(((x, y), own)) = waiting.pop() {
            most = most.max((own.len(), (x, y)));
            walks.extend(own);
            let around = [(1, 1), (1, -1), (-1, 1), (-1, -1), (2, 0), (-2, 0), (0, 2), (0, -2)];
            let neighbors = around.map(|(right, up)| (x.wrapping_add(right), y.wrapping_add(up)));
            waiting.extend(neighbors.iter().filter_map(|border| self.avoided.remove_entry(border)));
        }
        Some((walks.len(), most.1))
    }

    fn obstacle(&mut self) -> Option<Point> {
        // Where every walk is a detour, none shows how straight the players would go.
        let faithful = (self.made as f64 / self.wanted as f64).clamp(0.25, MOST_FAITHFUL);
        let (walks, (x, y)) = std::iter::from_fn(|| self.next_patch()).max()?;
        let place = |doubled: i32| (doubled as f32 / 2.0 - OFFSET as f32) * self.cell;
        (libm::pow(1.0 - faithful, walks as f64) < CHANCE).then(|| Point::new(place(x), place(y)))
    }
}
