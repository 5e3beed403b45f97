use std::collections::BTreeMap;

use crate::protocol::FRAME_RATE;
use crate::{Frame, Slot};

/// What a whole demo holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DemoSummary {
    /// In the order in which they were played.
    pub maps: Vec<String>,
    pub frames: usize,
    pub kills: usize,
    /// For each player whose own view it has: the frames in which they were alive and armed.
    pub frames_alive: BTreeMap<Slot, usize>,
}

impl DemoSummary {
    pub fn add(&mut self, Frame { world, is_first, .. }: Frame<'_>) {
        self.frames += 1;
        self.kills += world.kills.len();
        let map = world.map().filter(|_| is_first);
        let map = map.filter(|&map| self.maps.last().is_none_or(|last| last != map));
        self.maps.extend(map.map(String::from));
        for (slot, _) in world.players.iter().filter(|(_, player)| player.is_playing()) {
            *self.frames_alive.entry(*slot).or_default() += 1;
        }
    }

    /// Of all those players together.
    pub fn seconds_alive(&self) -> f64 {
        self.frames_alive.values().sum::<usize>() as f64 / FRAME_RATE
    }
}
