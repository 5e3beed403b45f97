//! What a player knows of themselves: from the status bar, and from the ground close by.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::geometry::{Aim, heading};
use crate::map::{Bounds, Contents, Solids};
use crate::navigation::STEP_HEIGHT;
use crate::protocol::PlayerState;
use crate::world::Model;
use crate::{Ammo, Item, Weapon, World};

/// Units a second. Anything faster is a teleporter.
pub(super) const FASTEST: f32 = 2000.0;
/// How far off a wall is felt.
const REACH: f32 = 128.0;
/// One who stays within this of a place is lingering.
const LINGERING_RADIUS: f32 = 48.0;

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub position: Vec3,
    pub eye: Vec3,
    pub view: Aim,
    /// The mean since the last frame, which every kind of demo has.
    pub velocity: Vec3,
    /// As the server last had it.
    pub state: PlayerState,
    pub weapon: Weapon,
    /// Seconds.
    pub since_shot: Option<f32>,
    pub has_jumped: bool,
    /// Health and armor that were lost since the last frame.
    pub damage: i32,
    pub picked_up: Option<Item>,
    pub pickups: u32,
    /// Seconds since it was last anywhere else.
    pub lingered: f32,
    /// How near a wall or lava is ahead, to the left, behind and to the right: from 0 for none in
    /// reach to 1. Without the map it is unknown.
    pub walls: Option<[f32; 4]>,
    /// Whether it is in lava or slime, or about to be.
    pub is_at_brink: bool,
    anchor: Vec3,
    owns: [bool; Weapon::ALL.len()],
    /// The status bar shows only the ammunition in hand, so the rest is remembered.
    spent: Vec<Ammo>,
}

impl Body {
    pub(super) fn new(state: &PlayerState) -> Self {
        let mut body =
            Self { position: state.origin, anchor: state.origin, state: *state, ..Self::default() };
        body.owns[Weapon::Blaster as usize] = true;
        body
    }

    pub fn is_on_ground(&self) -> bool {
        self.state.is_on_ground == Some(true)
    }

    pub fn owns(&self, weapon: Weapon) -> bool {
        self.owns[weapon as usize]
    }

    pub fn can_use(&self, weapon: Weapon) -> bool {
        self.owns(weapon) && weapon.facts().ammo.is_none_or(|ammo| !self.spent.contains(&ammo))
    }

    /// Seconds until the weapon in hand can fire again.
    pub fn reload(&self) -> f32 {
        self.since_shot.map_or(0.0, |since| (self.weapon.facts().reload - since).max(0.0))
    }

    pub(super) fn feel(&mut self, state: &PlayerState, view: Aim, has_fired: bool, elapsed: f32) {
        self.velocity = Some((state.origin - self.position) / elapsed)
            .filter(|velocity| velocity.length() < FASTEST)
            .unwrap_or_default();
        (self.position, self.eye, self.view) =
            (state.origin, state.origin + Vec3::Z * state.eye_height, view);
        self.since_shot =
            if has_fired { Some(0.0) } else { self.since_shot.map(|since| since + elapsed) };
        let lost = |read: fn(&PlayerState) -> i16| {
            (i32::from(read(&self.state)) - i32::from(read(state))).max(0)
        };
        // Health over the limit ebbs by one point a second.
        self.damage = Some(lost(PlayerState::health) + lost(PlayerState::armor))
            .filter(|&lost| lost > 1)
            .unwrap_or(0);
        self.lingered += elapsed;
        if self.position.distance(self.anchor) > LINGERING_RADIUS {
            (self.anchor, self.lingered) = (self.position, 0.0);
        }
    }

    /// `taken` is an item that has vanished underfoot. The status bar names a pickup too, but does
    /// not change for a second of the same kind.
    pub(super) fn pick_up(&mut self, state: &PlayerState, world: &World, taken: Option<Item>) {
        let is_announced = state.pickup() != 0 && state.pickup() != self.state.pickup();
        let announced = world.config(state.pickup()).filter(|_| is_announced).map(Item::titled);
        self.picked_up = announced.or(taken.filter(|_| state.pickup() != 0));
        self.pickups += u32::from(self.picked_up.is_some());
        if let Some(Model::InHand(weapon)) = world.model(state.weapon) {
            (self.weapon, self.owns[weapon as usize]) = (weapon, true);
        }
        for item in announced.into_iter().chain(taken.filter(|_| state.pickup() != 0)) {
            let (weapon, ammo) = match item {
                Item::Weapon(weapon) => (Some(weapon), weapon.facts().ammo),
                Item::Ammo(ammo) => {
                    ((ammo == Ammo::Grenades).then_some(Weapon::Grenades), Some(ammo))
                }
                _ => continue,
            };
            weapon.into_iter().for_each(|weapon| self.owns[weapon as usize] = true);
            self.spent.retain(|&spent| Some(spent) != ammo);
        }
        if let Some(ammo) = self.weapon.facts().ammo {
            let for_a_shot = match self.weapon {
                Weapon::SuperShotgun => 2,
                Weapon::Bfg => 50,
                _ => 1,
            };
            self.spent.retain(|&spent| spent != ammo);
            self.spent.extend((state.ammo() < for_a_shot).then_some(ammo));
        }
        self.state = *state;
    }

    pub(super) fn feel_around(&mut self, solids: &Solids) {
        const LOOK_AHEAD_SECONDS: f32 = 0.25;
        let ahead = heading(self.view.yaw);
        self.walls = Some([ahead, ahead.perp(), -ahead, -ahead.perp()].map(|direction| {
            let free = self.free_way(solids, direction * REACH);
            let burns = [0.4, 0.8]
                .into_iter()
                .find(|&share| share < free && self.burns_at(solids, direction * REACH * share));
            1.0 - burns.map_or(free, |share| share - 0.3)
        }));
        let stride = self.velocity.xy() * LOOK_AHEAD_SECONDS;
        self.is_at_brink = solids.holds(self.position, Bounds::CROUCHING, Contents::HURTS)
            || self.burns_at(solids, stride * self.free_way(solids, stride));
    }

    /// The share of a stride that no wall stops. Stairs are no wall.
    fn free_way(&self, solids: &Solids, stride: Vec2) -> f32 {
        let from = self.position + Vec3::Z * (STEP_HEIGHT + 8.0);
        solids
            .trace(from, from + stride.extend(0.0), Bounds::CROUCHING, Contents::STOPS_PLAYERS)
            .map_or(1.0, |hit| hit.share)
    }

    fn burns_at(&self, solids: &Solids, stride: Vec2) -> bool {
        const DEEPEST: f32 = 512.0;
        let from = self.position + stride.extend(0.0);
        let below = from - Vec3::Z * DEEPEST;
        let depth = |contents| Some(solids.trace(from, below, Bounds::POINT, contents)?.share);
        depth(Contents::HURTS)
            .is_some_and(|lava| depth(Contents::STOPS_PLAYERS).is_none_or(|floor| lava < floor))
    }
}
