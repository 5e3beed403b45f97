//! The habits in recordings of the vault, counted without the learner.

use std::path::Path;

use playalike::{Entity, Level, Pose, Scene, Terrain, Value};
use playalike_scene::recording::{Playback, Recording};

use crate::common::Result;

/// As `synthetic_player.gd` has them.
pub const PLANTED: [(&str, f64); 3] =
    [("passes_over_the_nearest", 0.3), ("leaves_a_gem_below", 0.15), ("leaves_a_gem_above", 0.55)];

#[derive(Clone, Copy, Default)]
pub struct Share {
    pub times: usize,
    pub occasions: usize,
}

impl Share {
    fn count(&mut self, happens: bool) {
        (self.times, self.occasions) = (self.times + usize::from(happens), self.occasions + 1);
    }

    pub fn rate(self) -> f64 {
        self.times as f64 / self.occasions as f64
    }
}

#[derive(Default)]
pub struct Habits {
    /// In the order of the planted ones.
    pub shares: [Share; 3],
    /// Of the ticks.
    pub stuck: Share,
}

impl Habits {
    pub fn of(folder: &Path) -> Result<Self> {
        let mut habits = Self::default();
        for entry in std::fs::read_dir(folder)? {
            let recording = Recording::open(&entry?.path(), &mut Vec::new())?;
            habits.count_choices(&recording);
            habits.count_stuck(&recording);
        }
        Ok(habits)
    }

    fn count_choices(&mut self, Recording { header, ticks, .. }: &Recording) {
        let level = Level::new(
            header.map,
            header.terrain.clone().unwrap_or(Terrain::Open),
            header.reach.unwrap_or(1.0),
        );
        let actions = Vec::from_iter(
            ticks
                .iter()
                .enumerate()
                .flat_map(|(index, tick)| tick.actions.iter().map(move |it| (index, it))),
        );
        let mut playback = Playback::new(ticks);
        for &[(before, _), (_, action), (_, next)] in actions.array_windows() {
            // The choice was made once the last action had taken effect.
            let scene = playback.settle(before + 1);
            let chest = action
                .target
                .and_then(|it| scene.get(it))
                .filter(|it| it.kind().as_str() == "chest");
            let Some((chest, hero)) =
                chest.filter(|_| action.verb.as_str() == "open").zip(scene.get(action.actor))
            else {
                continue;
            };
            self.shares[if chest.pose.position.z > 2.0 { 2 } else { 1 }]
                .count(next.verb.as_str() != "take");
            if let Some(nearest) =
                nearest_of_several(&level, scene, hero.pose).filter(|_| is_shut(chest))
            {
                self.shares[0].count(nearest.id() != chest.id());
            }
        }
    }

    /// A player is stuck who pushes the stick for a second and gets nowhere, or has done nothing for twenty.
    fn count_stuck(&mut self, Recording { header, ticks, .. }: &Recording) {
        const TICKS_OF_A_SECOND: usize = 10;
        let (mut playback, mut stick, mut pushed, mut idle) =
            (Playback::new(ticks), playalike::Attributes::default(), Vec::new(), 0);
        for (index, tick) in ticks.iter().enumerate() {
            tick.controls.iter().for_each(|it| stick.set_all(it.values.iter()));
            let is_pushed =
                stick.iter().any(|(_, value)| value.number().is_some_and(|it| it.abs() > 0.3));
            let place = playback
                .settle(index)
                .get(header.players[0].entity)
                .map(|it| it.pose.position)
                .unwrap_or_default();
            pushed.push(place);
            pushed.retain(|_| is_pushed);
            idle = if tick.actions.is_empty() { idle + 1 } else { 0 };
            let is_blocked = pushed.len() > TICKS_OF_A_SECOND
                && pushed.iter().rev().take(TICKS_OF_A_SECOND).all(|it| it.distance(place) < 0.6);
            self.stuck.count(is_blocked || idle > 20 * TICKS_OF_A_SECOND);
        }
    }
}

fn is_shut(chest: &Entity) -> bool {
    chest.attributes.get("open".into()) == Value::Flag(false)
}

fn nearest_of_several<'a>(level: &Level, scene: &'a Scene, from: Pose) -> Option<&'a Entity> {
    let shut = || scene.of_kind("chest".into()).filter(|it| is_shut(it));
    let length = |chest: &Entity| level.navigator(scene).path(from, chest.pose.position);
    shut().min_by(|one, other| length(one).total_cmp(&length(other))).filter(|_| shut().count() > 1)
}
