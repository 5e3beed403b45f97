//! A player knows where a map's items appear. Whether one is there now, they know only by looking.

use std::collections::BTreeMap;

use glam::Vec3;

use super::Sight;
use crate::protocol::EntityState;
use crate::world::Model;
use crate::{Frame, Item};

/// An item that vanishes this near to a player's path was theirs.
const GRASP: f32 = 56.0;
/// Without the map, what is in view counts as seen only this near.
const SURE_SIGHT: f32 = 300.0;

#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub item: Item,
    pub variety: Option<&'static str>,
    pub position: Vec3,
    /// Seconds until it is thought to be back.
    pub absence: f32,
    /// Otherwise somebody dropped it, and it does not come back.
    is_fixed: bool,
    was_listed: bool,
}

/// By entity.
#[derive(Clone, Debug, Default)]
pub struct Items(pub BTreeMap<u16, Spot>);

fn item_of(frame: &Frame<'_>, entity: &EntityState) -> Option<(Item, Option<&'static str>)> {
    let Model::Item(item, variety) = frame.world.model(entity.models[0])? else { return None };
    Some((item, variety))
}

impl Items {
    /// Those that are thought to be there.
    pub fn present(&self) -> impl Iterator<Item = (u16, &Spot)> {
        self.0.iter().map(|(&entity, spot)| (entity, spot)).filter(|(_, spot)| spot.absence == 0.0)
    }

    pub(super) fn pass(&mut self, frame: &Frame<'_>, elapsed: f32) {
        if self.0.is_empty() {
            let spot = |(number, entity): &(u16, EntityState)| {
                let ((item, variety), position) = (item_of(frame, entity)?, entity.origin);
                let spot = Spot {
                    item,
                    variety,
                    position,
                    absence: 0.0,
                    is_fixed: true,
                    was_listed: false,
                };
                Some((*number, spot))
            };
            self.0.extend(frame.baselines.0.iter().filter_map(spot));
        }
        self.0.values_mut().for_each(|spot| spot.absence = (spot.absence - elapsed).max(0.0));
    }

    /// Returns what vanished along the player's last stride.
    pub(super) fn look(
        &mut self,
        frame: &Frame<'_>,
        sight: &Sight<'_>,
        stride: [Vec3; 2],
    ) -> Option<Item> {
        let is_underfoot = |place: Vec3| stride.iter().any(|step| step.distance(place) < GRASP);
        let is_seen = |place: Vec3| {
            is_underfoot(place)
                || sight.sees(place).unwrap_or(place.distance(stride[1]) < SURE_SIGHT)
        };
        let mut taken = None;
        self.0.retain(|&number, spot| {
            let is_listed = frame
                .entities
                .get(number)
                .and_then(|entity| item_of(frame, entity))
                .is_some_and(|(item, _)| item == spot.item);
            let has_vanished = std::mem::replace(&mut spot.was_listed, is_listed) && !is_listed;
            if is_listed == (spot.absence == 0.0) || !is_seen(spot.position) {
                return true;
            }
            taken =
                taken.or(Some(spot.item).filter(|_| has_vanished && is_underfoot(spot.position)));
            // One that went unseen has been gone for half its time, on average.
            let absence = spot.item.respawn() / if has_vanished { 1.0 } else { 2.0 };
            spot.absence = if is_listed { 0.0 } else { absence };
            spot.is_fixed
        });
        for (number, entity) in &frame.entities.0 {
            let Some((item, variety)) = item_of(frame, entity) else { continue };
            let known = self.0.get(number).filter(|spot| spot.item == item);
            if known.is_none_or(|spot| spot.position != entity.origin) && is_seen(entity.origin) {
                let is_fixed = known.is_some_and(|spot| spot.is_fixed);
                let position = entity.origin;
                let spot =
                    Spot { item, variety, position, absence: 0.0, is_fixed, was_listed: true };
                self.0.insert(*number, spot);
            }
        }
        taken
    }
}
