use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::GRAVITY;
use crate::protocol::FRAME_SECONDS;

/// The side of the cubes in which visits are counted.
const CUBE: f32 = 64.0;

/// Where a teacher went on one map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trail {
    /// A point in each cube that they stood in, and for how many frames.
    pub visits: Vec<([i16; 3], u16)>,
    /// Where each flight began and ended.
    pub leaps: Vec<[[i16; 3]; 2]>,
}

impl Trail {
    /// Each is flown when a map is surveyed.
    pub(crate) const MOST_LEAPS: usize = 2000;
}

/// Makes a trail from a player's positions, frame by frame.
#[derive(Clone, Debug, Default)]
pub struct Tracker {
    visits: BTreeMap<[i32; 3], ([i16; 3], u16)>,
    leaps: BTreeSet<[[i16; 3]; 2]>,
    /// The last three, oldest first.
    recent: Vec<Vec3>,
    takeoff: Option<Vec3>,
}

fn rounded(point: Vec3) -> [i16; 3] {
    point.round().to_array().map(|coordinate| coordinate as i16)
}

impl Tracker {
    /// None between lives.
    pub fn add(&mut self, position: Option<Vec3>) {
        let Some(position) = position else {
            return (self.recent, self.takeoff) = (Vec::new(), None);
        };
        self.recent.drain(..self.recent.len().saturating_sub(2));
        self.recent.push(position);
        let [before, middle, after] = self.recent[..] else { return };
        // Only in free fall does a height bend by just what gravity does to it.
        let bend =
            (after.z - 2.0 * middle.z + before.z) / (GRAVITY * FRAME_SECONDS * FRAME_SECONDS);
        if (-1.6..-0.5).contains(&bend) {
            self.takeoff = self.takeoff.or(Some(before));
        } else if let Some(takeoff) = self.takeoff.take() {
            self.leaps.insert([takeoff, after].map(rounded));
        } else {
            let cube: IVec3 = (middle / CUBE).floor().as_ivec3();
            let (point, times) = self.visits.entry(cube.to_array()).or_insert((rounded(middle), 0));
            // The one nearest to the cube's axis, whichever came first.
            let offset = |[x, y, z]: [i16; 3]| {
                let [across, along] =
                    [x, y].map(|it| (it.rem_euclid(CUBE as i16) - CUBE as i16 / 2).abs());
                (across + along, [x, y, z])
            };
            *point = offset(*point).min(offset(rounded(middle))).1;
            *times = times.saturating_add(1);
        }
    }

    pub fn finish(self) -> Trail {
        let every = self.leaps.len().div_ceil(Trail::MOST_LEAPS).max(1);
        let leaps = self.leaps.into_iter().step_by(every).collect();
        Trail { visits: self.visits.into_values().collect(), leaps }
    }
}
