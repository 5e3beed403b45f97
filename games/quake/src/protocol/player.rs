//! A player's own state, which has one encoding for clients and another in multi-view demos.

use glam::Vec3;

use super::{Fault, Wire};

const HEALTH: usize = 1;
const AMMO: usize = 3;
const ARMOR: usize = 5;
const PICKUP: usize = 8;
const ON_GROUND: u8 = 4;

/// How the server moves a player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MoveKind {
    #[default]
    Alive,
    Spectating,
    Dead,
    /// Between matches, or a camera that follows someone else.
    Frozen,
}

impl From<u8> for MoveKind {
    fn from(code: u8) -> Self {
        match code {
            0 => Self::Alive,
            1 => Self::Spectating,
            2 | 3 => Self::Dead,
            _ => Self::Frozen,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PlayerState {
    pub kind: MoveKind,
    pub origin: Vec3,
    /// Units a second. A multi-view demo has none.
    pub velocity: Option<Vec3>,
    /// Nor does it have this.
    pub is_on_ground: Option<bool>,
    /// Above the origin.
    pub eye_height: f32,
    /// Pitch, yaw and roll, in degrees.
    pub view: Vec3,
    /// What the server adds to the angles of a command to get the view.
    pub view_turn: Vec3,
    /// The model of the weapon in hand, or zero.
    pub weapon: u8,
    /// What the status bar shows.
    pub stats: [i16; 32],
}

impl PlayerState {
    pub fn health(&self) -> i16 {
        self.stats[HEALTH]
    }

    /// For the weapon in hand.
    pub fn ammo(&self) -> i16 {
        self.stats[AMMO]
    }

    pub fn armor(&self) -> i16 {
        self.stats[ARMOR]
    }

    /// The config string that names what was picked up in the last three seconds, or zero.
    pub fn pickup(&self) -> u16 {
        self.stats[PICKUP].cast_unsigned()
    }

    /// An idle spectator can count as alive, but holds no weapon.
    pub fn is_playing(&self) -> bool {
        self.kind == MoveKind::Alive && self.weapon > 0
    }

    pub(crate) fn change(&mut self, wire: &mut Wire<'_>) -> Result<(), Fault> {
        const MOVE_TIMER: [(u32, usize); 1] = [(1 << 3, 1)];
        const GRAVITY: [(u32, usize); 1] = [(1 << 5, 2)];
        const RECOIL: [(u32, usize); 1] = [(1 << 9, 3)];
        const WEAPON_POSE_AND_SCREEN: [(u32, usize); 4] =
            [(1 << 13, 7), (1 << 10, 4), (1 << 11, 1), (1 << 14, 1)];
        let mask = u32::from(wire.u16()?);
        let has = |bit: u32| mask & (1 << bit) != 0;
        self.kind = if has(0) { wire.u8()?.into() } else { self.kind };
        self.origin = if has(1) { wire.three(Wire::coordinate)? } else { self.origin };
        let known = self.velocity.unwrap_or_default();
        self.velocity = Some(if has(2) { wire.three(Wire::coordinate)? } else { known });
        wire.skip_fields(mask, &MOVE_TIMER)?;
        let was_on_ground = self.is_on_ground == Some(true);
        self.is_on_ground = Some(if has(4) { wire.u8()? & ON_GROUND != 0 } else { was_on_ground });
        wire.skip_fields(mask, &GRAVITY)?;
        self.view_turn = if has(6) { wire.three(Wire::angle)? } else { self.view_turn };
        self.eye_height = if has(7) { wire.three(Wire::offset)?.z } else { self.eye_height };
        self.view = if has(8) { wire.three(Wire::angle)? } else { self.view };
        wire.skip_fields(mask, &RECOIL)?;
        self.weapon = if has(12) { wire.u8()? } else { self.weapon };
        wire.skip_fields(mask, &WEAPON_POSE_AND_SCREEN)?;
        self.change_stats(wire)
    }

    /// Returns whether the player is still there.
    pub(crate) fn change_in_multi_view(&mut self, wire: &mut Wire<'_>) -> Result<bool, Fault> {
        const RECOIL: [(u32, usize); 1] = [(1 << 6, 3)];
        const WEAPON_POSE_AND_SCREEN: [(u32, usize); 6] =
            [(1 << 10, 1), (1 << 11, 3), (1 << 12, 3), (1 << 7, 4), (1 << 8, 1), (1 << 13, 1)];
        let mask = u32::from(wire.u16()?);
        let has = |bit: u32| mask & (1 << bit) != 0;
        self.kind = if has(0) { wire.u8()?.into() } else { self.kind };
        for axis in (0..3).filter(|&axis| has(if axis < 2 { 1 } else { 2 })) {
            self.origin[axis] = wire.coordinate()?;
        }
        self.eye_height = if has(3) { wire.three(Wire::offset)?.z } else { self.eye_height };
        for axis in (0..3).filter(|&axis| has(if axis < 2 { 4 } else { 5 })) {
            self.view[axis] = wire.angle()?;
        }
        wire.skip_fields(mask, &RECOIL)?;
        self.weapon = if has(9) { wire.u8()? } else { self.weapon };
        wire.skip_fields(mask, &WEAPON_POSE_AND_SCREEN)?;
        if has(14) {
            self.change_stats(wire)?;
        }
        Ok(!has(15))
    }

    fn change_stats(&mut self, wire: &mut Wire<'_>) -> Result<(), Fault> {
        let mask = wire.u32()?;
        for (_, stat) in
            self.stats.iter_mut().enumerate().filter(|(index, _)| mask & (1 << index) != 0)
        {
            *stat = wire.i16()?;
        }
        Ok(())
    }
}
