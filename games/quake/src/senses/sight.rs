use glam::Vec3;

use super::Body;
use crate::map::{BrushModel, Map};
use crate::world::Model;
use crate::{Aim, Frame};

/// Half the field of view: that of the game's usual setting on a wide screen.
const WIDEST: Aim = Aim { yaw: 55.0, pitch: 40.0 };

/// What one pair of eyes can see in one frame.
pub struct Sight<'a> {
    eye: Vec3,
    view: Aim,
    map: Option<&'a Map>,
    /// Doors and lifts, each with how far it has moved.
    movers: Vec<(&'a BrushModel, Vec3)>,
}

impl<'a> Sight<'a> {
    pub fn new(frame: &Frame<'_>, map: Option<&'a Map>, body: &Body) -> Self {
        let movers = frame.entities.0.iter().filter_map(|(_, entity)| {
            match frame.world.model(entity.models[0])? {
                // A door that has swung is taken to be open.
                Model::Mover(number) if entity.angles == Vec3::ZERO => {
                    Some((map?.part(number)?, entity.origin))
                }
                _ => None,
            }
        });
        Self { eye: body.eye, view: body.view, map, movers: movers.collect() }
    }

    pub fn faces(&self, point: Vec3) -> bool {
        let turn = self.view.to(Aim::along(point - self.eye));
        turn.yaw.abs() <= WIDEST.yaw && turn.pitch.abs() <= WIDEST.pitch
    }

    /// Whether a point is in view and nothing hides it. Without the map that may be unknown.
    pub fn sees(&self, point: Vec3) -> Option<bool> {
        if !self.faces(point) {
            return Some(false);
        }
        let is_past = |(part, moved): &(&BrushModel, Vec3)| {
            part.solids.can_see(self.eye - *moved, point - *moved)
        };
        Some(self.map?.solids.can_see(self.eye, point) && self.movers.iter().all(is_past))
    }
}
