//! The world as one client is told it.

use super::{Entities, Fault, Message, PlayerState, Wire};
use crate::{Frame, Slot, World};

/// How far back a frame's base can be.
const KEPT_FRAMES: usize = 16;
const PLAYER_FOLLOWS: u8 = 17;
const ENTITIES_FOLLOW: u8 = 18;

#[derive(Clone, Debug, Default)]
pub struct ClientView {
    world: World,
    slot: Option<Slot>,
    baselines: Entities,
    /// Each with its number.
    kept: [Option<(i32, PlayerState, Entities)>; KEPT_FRAMES],
    /// Where the newest frame is kept, until it is taken.
    fresh: Option<usize>,
}

impl ClientView {
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Takes in one packet's messages, and gives its frame if it has one whose base is known.
    pub fn receive(&mut self, wire: Wire<'_>) -> Result<Option<Frame<'_>>, Fault> {
        self.listen(wire, |_, _| ())?;
        Ok(self.take_frame())
    }

    /// Shows each message, with its bytes, to `overhear`. Those before a fault still count.
    pub fn listen(
        &mut self,
        mut wire: Wire<'_>,
        mut overhear: impl FnMut(&Message, &[u8]),
    ) -> Result<(), Fault> {
        self.world.begin_packet();
        while !wire.is_empty() {
            let (start, message) = (wire.0, Message::read(&mut wire)?);
            match message {
                Message::Welcome { slot, .. } => {
                    let (world, slot) = (self.world.successor(), u8::try_from(slot).ok().map(Slot));
                    *self = Self { world, slot, ..Self::default() };
                }
                Message::Baseline { number, state } => self.baselines.set(number, state),
                Message::Frame { number, base } => {
                    self.fresh = self.read_frame(&mut wire, number, base)?.or(self.fresh)
                }
                _ => {}
            }
            overhear(&message, &start[..start.len() - wire.0.len()]);
            self.world.hear(message);
        }
        Ok(())
    }

    /// The newest frame, once.
    pub fn take_frame(&mut self) -> Option<Frame<'_>> {
        let (number, player, entities) = self.kept[self.fresh.take()?].as_ref()?;
        self.world.players.clear();
        self.world.players.extend(self.slot.map(|slot| (slot, *player)));
        Some(self.world.end_frame(*number, entities, &self.baselines))
    }

    /// Returns where the frame is kept.
    fn read_frame(
        &mut self,
        wire: &mut Wire<'_>,
        number: i32,
        base: Option<i32>,
    ) -> Result<Option<usize>, Fault> {
        let place = |number: i32| number.cast_unsigned() as usize % KEPT_FRAMES;
        let start = match base {
            Some(base) => self.kept[place(base)].clone().filter(|(known, ..)| *known == base),
            None => Some(Default::default()),
        };
        // A frame whose base was lost means nothing, but must be read to get past it.
        let is_whole = start.is_some();
        let (_, mut player, mut entities) = start.unwrap_or_default();
        expect(wire, PLAYER_FOLLOWS)?;
        player.change(wire)?;
        expect(wire, ENTITIES_FOLLOW)?;
        entities.change(wire, &self.baselines)?;
        self.kept[place(number)] = is_whole.then_some((number, player, entities));
        Ok(is_whole.then_some(place(number)))
    }
}

fn expect(wire: &mut Wire<'_>, part: u8) -> Result<(), Fault> {
    match wire.u8()? {
        found if found == part => Ok(()),
        other => Err(Fault::Unknown("part of a frame", other.into())),
    }
}
