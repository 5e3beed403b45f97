//! How a cook got on with the other, read from a recording.

use std::collections::BTreeMap;

use playalike_scene::grid::Cell;
use playalike_scene::recording::{Playback, Recording};
use playalike_scene::{EntityId, Scene, Symbol, Terrain};

use crate::Key;
use crate::rules::{POINTS_FOR_SOUP, Verb};
use crate::scene::{KEY_CONTROL, item_word};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Teamwork {
    /// Of both cooks.
    pub points: usize,
    /// Steps onto the floor that the other cook was in the way of.
    pub collisions: usize,
    /// Items taken from a counter where the other cook put them.
    pub hand_overs: usize,
    /// Items left on a counter.
    pub put_down: usize,
    pub empty_handed_ticks: usize,
}

impl Teamwork {
    pub fn of(recording: &Recording, cook: EntityId) -> Self {
        let [key_control, held] = [KEY_CONTROL, "held"].map(Symbol::new);
        let [take, put, serve] = [Verb::Take, Verb::Put, Verb::Serve].map(Verb::symbol);
        let (nothing, words) = (item_word(None), Key::ALL.map(|(key, _)| (key, key.word())));
        let (mut teamwork, mut playback) = (Self::default(), Playback::new(&recording.ticks));
        let (mut key, mut bound_for, mut put_by) = (Key::Stay, None, BTreeMap::new());
        for (index, tick) in recording.ticks.iter().enumerate() {
            let scene = playback.settle(index);
            let cell = cell_of(cook, scene);
            teamwork.collisions += usize::from(bound_for.is_some() && bound_for != cell);
            teamwork.empty_handed_ticks +=
                usize::from(scene.get(cook).is_some_and(|it| it.attributes.get(held) == nothing));
            for controls in tick.controls.iter().filter(|controls| controls.actor == cook) {
                let word = controls.values.get(key_control);
                key = words.iter().find(|(_, known)| *known == word).map_or(key, |&(key, _)| key);
            }
            bound_for = match (key, cell, &recording.header.terrain) {
                (Key::Go(heading), Some(cell), Some(Terrain::Grid(grid))) => {
                    Some(cell.toward(heading)).filter(|&ahead| grid.is_floor(ahead))
                }
                _ => None,
            };
            for action in &tick.actions {
                let is_own = action.actor == cook;
                if action.verb == put {
                    put_by.insert(action.target, action.actor);
                    teamwork.put_down += usize::from(is_own);
                } else if action.verb == take {
                    let giver = put_by.remove(&action.target);
                    teamwork.hand_overs +=
                        usize::from(is_own && giver.is_some_and(|id| id != cook));
                } else if action.verb == serve {
                    teamwork.points += POINTS_FOR_SOUP as usize;
                }
            }
        }
        teamwork
    }
}

/// None outside any kitchen, where a step further could overflow.
fn cell_of(cook: EntityId, scene: &Scene) -> Option<Cell> {
    let cell = Cell::at(scene.get(cook)?.pose.position);
    [cell.x, cell.y].iter().all(|&axis| u16::try_from(axis).is_ok()).then_some(cell)
}
