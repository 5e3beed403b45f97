//! Entities, which are sent as what has changed. A mask says which fields follow.

use glam::Vec3;

use super::{Fault, Wire};

const MAX_ENTITIES: u16 = 1024;

const ORIGIN: [u32; 3] = [1 << 0, 1 << 1, 1 << 9];
const ANGLES: [u32; 3] = [1 << 10, 1 << 2, 1 << 3];
const MODELS: [u32; 4] = [1 << 11, 1 << 20, 1 << 21, 1 << 22];
/// For a byte, and for two.
const ANIMATION: [u32; 2] = [1 << 4, 1 << 17];
/// For a byte, and for two. With both, there are four.
const SKIN: [u32; 2] = [1 << 16, 1 << 25];
const EFFECTS: [u32; 2] = [1 << 14, 1 << 19];
const RENDERING: [u32; 2] = [1 << 12, 1 << 18];
const EVENT: u32 = 1 << 5;
const REMOVED: u32 = 1 << 6;
const LONG_NUMBER: u32 = 1 << 8;
const OLD_ORIGIN: u32 = 1 << 24;
const LOOPED_SOUND: u32 = 1 << 26;
const BOUNDS: u32 = 1 << 27;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EntityState {
    pub origin: Vec3,
    /// Pitch, yaw and roll, in degrees.
    pub angles: Vec3,
    pub models: [u8; 4],
    pub animation: u16,
    pub skin: u32,
    pub effects: u32,
    /// Such as a footstep. It lasts for one frame.
    pub event: u8,
}

/// By number, in rising order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entities(pub Vec<(u16, EntityState)>);

/// The mask and the number that start each entity.
fn header(wire: &mut Wire<'_>) -> Result<(u32, u16), Fault> {
    let mut mask = u32::from(wire.u8()?);
    for shift in [8, 16, 24] {
        // The top bit of each byte says that there is another.
        if mask & (1 << (shift - 1)) != 0 {
            mask |= u32::from(wire.u8()?) << shift;
        }
    }
    let number = if mask & LONG_NUMBER != 0 { wire.u16()? } else { wire.u8()?.into() };
    if number < MAX_ENTITIES {
        Ok((mask, number))
    } else {
        Err(Fault::Unknown("entity", number.into()))
    }
}

fn sized(wire: &mut Wire<'_>, mask: u32, bits: [u32; 2], old: u32) -> Result<u32, Fault> {
    match bits.map(|bit| mask & bit != 0) {
        [true, true] => wire.u32(),
        [true, false] => wire.u8().map(u32::from),
        [false, true] => wire.u16().map(u32::from),
        [false, false] => Ok(old),
    }
}

impl EntityState {
    fn change(&mut self, wire: &mut Wire<'_>, mask: u32) -> Result<(), Fault> {
        let has = |bit: u32| mask & bit != 0;
        for (model, _) in self.models.iter_mut().zip(MODELS).filter(|&(_, bit)| has(bit)) {
            *model = wire.u8()?;
        }
        if has(ANIMATION[0]) {
            self.animation = wire.u8()?.into();
        }
        if has(ANIMATION[1]) {
            self.animation = wire.u16()?;
        }
        self.skin = sized(wire, mask, SKIN, self.skin)?;
        self.effects = sized(wire, mask, EFFECTS, self.effects)?;
        sized(wire, mask, RENDERING, 0)?;
        for (coordinate, _) in
            self.origin.as_mut().iter_mut().zip(ORIGIN).filter(|&(_, bit)| has(bit))
        {
            *coordinate = wire.coordinate()?;
        }
        for (angle, _) in self.angles.as_mut().iter_mut().zip(ANGLES).filter(|&(_, bit)| has(bit)) {
            *angle = f32::from(wire.u8()?.cast_signed()) * (360.0 / 256.0);
        }
        wire.skip_fields(mask, &[(OLD_ORIGIN, 6), (LOOPED_SOUND, 1)])?;
        self.event = if has(EVENT) { wire.u8()? } else { 0 };
        wire.skip_fields(mask, &[(BOUNDS, 2)])
    }
}

impl Entities {
    pub fn get(&self, number: u16) -> Option<&EntityState> {
        self.find(number).ok().map(|index| &self.0[index].1)
    }

    fn find(&self, number: u16) -> Result<usize, usize> {
        self.0.binary_search_by_key(&number, |&(known, _)| known)
    }

    pub(crate) fn set(&mut self, number: u16, state: EntityState) {
        match self.find(number) {
            Ok(index) => self.0[index].1 = state,
            Err(index) => self.0.insert(index, (number, state)),
        }
    }

    /// Reads what an entity starts from when it comes into view.
    pub(crate) fn read_baseline(wire: &mut Wire<'_>) -> Result<(u16, EntityState), Fault> {
        let ((mask, number), mut state) = (header(wire)?, EntityState::default());
        state.change(wire, mask).map(|()| (number, state))
    }

    /// Applies a list of changes, and gives the last state of each entity that it removes.
    pub(crate) fn change(&mut self, wire: &mut Wire<'_>, baselines: &Self) -> Result<Self, Fault> {
        self.0.iter_mut().for_each(|(_, state)| state.event = 0);
        let room = Vec::with_capacity(self.0.len());
        let (old, mut removed) = (std::mem::replace(&mut self.0, room), Self::default());
        let (mut rest, mut last) = (&old[..], 0);
        // The numbers rise, so the changes are merged in one pass.
        while let (mask, number @ 1..) = header(wire)? {
            if number <= std::mem::replace(&mut last, number) {
                return Err(Fault::OutOfOrder(number));
            }
            let (passed, ahead) =
                rest.split_at(rest.iter().take_while(|(known, _)| *known < number).count());
            self.0.extend_from_slice(passed);
            let known = ahead.first().filter(|(known, _)| *known == number).map(|(_, state)| state);
            rest = &ahead[usize::from(known.is_some())..];
            let mut state = known.or_else(|| baselines.get(number)).copied().unwrap_or_default();
            // In a multi-view demo, even a removal can carry fields.
            state.change(wire, mask)?;
            (if mask & REMOVED == 0 { &mut self.0 } else { &mut removed.0 }).push((number, state));
        }
        self.0.extend_from_slice(rest);
        Ok(removed)
    }
}
