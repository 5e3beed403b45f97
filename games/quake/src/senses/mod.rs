//! What one player can know. People in recordings, synthetic players and learned bots all perceive
//! through this, so none of them knows what lies behind a wall or behind their back.

mod body;
mod enemies;
mod gunfire;
mod items;
mod scene;
mod sight;

use std::sync::Arc;

pub use body::Body;
pub use enemies::{Enemies, Enemy, Noise};
pub use items::{Items, Spot};
pub(crate) use scene::turn_view;
pub use scene::{SELF, vocabulary};

use crate::map::Map;
use crate::protocol::FRAME_SECONDS;
use crate::{Aim, Frame, Slot};
use sight::Sight;

/// One player's senses on one map.
#[derive(Clone, Debug)]
pub struct Senses {
    slot: Slot,
    pub map: Option<Arc<Map>>,
    heeds_breaks: bool,
    /// The number of the last frame.
    frame: Option<i32>,
    /// Unless the player is dead or watching, or play does not count.
    pub body: Option<Body>,
    pub enemies: Enemies,
    pub items: Items,
    /// Since the last frame.
    pub elapsed: f32,
    /// In the last frame.
    pub kills: usize,
    pub has_died: bool,
}

impl Senses {
    pub fn new(slot: Slot, map: Option<Arc<Map>>) -> Self {
        Self {
            slot,
            map,
            heeds_breaks: true,
            frame: None,
            body: None,
            enemies: Enemies::default(),
            items: Items::default(),
            elapsed: FRAME_SECONDS,
            kills: 0,
            has_died: false,
        }
    }

    /// For a bot, which plays whether or not it counts.
    pub fn in_warm_ups_too(self) -> Self {
        Self { heeds_breaks: false, ..self }
    }

    /// `view` is where the player looks, if that is known better than the frame has it.
    pub fn observe(&mut self, frame: &Frame<'_>, view: Option<Aim>) {
        let world = frame.world;
        let frames =
            self.frame.replace(frame.number).map_or(1, |last| frame.number.saturating_sub(last));
        self.elapsed = frames.clamp(1, 600) as f32 * FRAME_SECONDS;
        self.items.pass(frame, self.elapsed);
        let counts = !(self.heeds_breaks && world.is_on_break());
        let state = world.player(self.slot).filter(|state| state.is_playing() && counts);
        let own = world.kills.iter().filter(|kill| counts && kill.killer == self.slot);
        self.kills = own.filter(|kill| !world.are_allies(kill.killer, kill.victim)).count();
        self.has_died =
            self.body.is_some() && world.player(self.slot).is_some_and(|state| state.health() <= 0);
        let Some(state) = state else {
            (self.body, self.enemies) = (None, Enemies::default());
            return;
        };
        let map = self.map.as_deref();
        let body = self.body.get_or_insert_with(|| Body::new(state));
        let came_from = body.position;
        let has_fired = world.shots.contains(&self.slot.entity());
        body.feel(state, view.unwrap_or(Aim::of_view(state.view)), has_fired, self.elapsed);
        body.has_jumped = world.has_jumped(self.slot);
        map.into_iter().for_each(|map| body.feel_around(&map.solids));
        let sight = Sight::new(frame, map, body);
        let taken = self.items.look(frame, &sight, [came_from, body.position]);
        body.pick_up(state, world, taken);
        self.enemies.observe(frame, self.slot, &sight, body, self.elapsed);
    }

    pub fn target(&self) -> Option<&Enemy> {
        self.enemies.target()
    }
}
