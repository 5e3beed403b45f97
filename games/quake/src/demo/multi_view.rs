//! A server's own recording, which has every player's view. Each frame changes the one before.

use crate::protocol::{Entities, Fault, Message, PlayerState, Wire};
use crate::world::CONFIG_STRINGS;
use crate::{Frame, Slot, World};

const PROTOCOL: i32 = 37;
/// The one after it ends a list of players.
const LAST_SLOT: u8 = 254;

#[derive(Default)]
pub struct MultiView {
    pub world: World,
    /// By slot, with whether each is there. One who comes back starts from the old state.
    players: Vec<(bool, PlayerState)>,
    entities: Entities,
    /// So does an entity.
    removed: Entities,
    /// Those of the first frame, which stand for the baselines that a client gets.
    opening: Entities,
    frames: i32,
    /// The slot of the recorder itself.
    recorder: i16,
}

impl MultiView {
    pub fn receive(&mut self, mut wire: Wire<'_>) -> Result<Option<Frame<'_>>, Fault> {
        self.world.begin_packet();
        let mut has_frame = false;
        while !wire.is_empty() {
            let byte = wire.u8()?;
            // The top three bits extend the length of what is wrapped.
            let length =
                |wire: &mut Wire<'_>| Ok(usize::from(wire.u8()?) | usize::from(byte >> 5) << 8);
            match byte & 0x1f {
                1 => {}
                // The start of a map, which ends in its first frame.
                4 => {
                    self.read_start(&mut wire)?;
                    has_frame = true;
                }
                5 => self.world.hear(Message::read_config(&mut wire)?),
                6 => {
                    self.read_frame(&mut wire)?;
                    has_frame = true;
                }
                // Messages for one player, for all, or for those near a part of the map.
                kind @ 8..=15 => {
                    let length = length(&mut wire)?;
                    wire.skip(match kind {
                        8 | 9 => 1,
                        10 | 13 => 0,
                        _ => 2,
                    })?;
                    self.overhear(Wire(wire.bytes(length)?), kind < 10);
                }
                16 => self.world.hear(Message::read_sound(&mut wire, true)?),
                17 => self.world.hear(Message::read_print(&mut wire)?),
                other => return Err(Fault::Unknown("multi-view message", other.into())),
            }
        }
        Ok(has_frame.then(|| self.world.end_frame(self.frames, &self.entities, &self.opening)))
    }

    /// These have a length, so one that is not understood costs nothing else.
    fn overhear(&mut self, mut wire: Wire<'_>, is_private: bool) {
        while let Ok(message) = Message::read(&mut wire) {
            // A mod can give one player other names and skins than the rest see.
            if !(is_private && matches!(message, Message::Config { .. } | Message::Welcome { .. }))
            {
                self.world.hear(message);
            }
        }
    }

    fn read_start(&mut self, wire: &mut Wire<'_>) -> Result<(), Fault> {
        match (wire.i32()?, wire.u16()?) {
            (PROTOCOL, 2009 | 2010) => {}
            (PROTOCOL, version) => return Err(Fault::MultiViewVersion(version)),
            (protocol, _) => return Err(Fault::Protocol(protocol)),
        }
        let (_server_count, game) = (wire.i32()?, wire.text()?);
        *self = Self { world: self.world.successor(), recorder: wire.i16()?, ..Self::default() };
        self.world.hear(Message::Welcome { slot: self.recorder, game });
        while let index @ ..CONFIG_STRINGS = wire.u16()? {
            self.world.hear(Message::Config { index, text: wire.text()? });
        }
        self.read_frame(wire)?;
        self.opening = self.entities.clone();
        Ok(())
    }

    fn read_frame(&mut self, wire: &mut Wire<'_>) -> Result<(), Fault> {
        self.frames += 1;
        self.world.hear(Message::Frame { number: self.frames, base: None });
        let portal_bytes = wire.u8()?;
        wire.skip(portal_bytes.into())?;
        while let slot @ ..=LAST_SLOT = wire.u8()? {
            let slot = usize::from(slot);
            self.players.resize(self.players.len().max(slot + 1), Default::default());
            let (is_there, player) = &mut self.players[slot];
            *is_there = player.change_in_multi_view(wire)?;
        }
        let present = (0..=u8::MAX)
            .zip(&self.players)
            .filter(|&(slot, &(is_there, _))| is_there && i16::from(slot) != self.recorder);
        self.world.players.clear();
        self.world.players.extend(present.map(|(slot, &(_, player))| (Slot(slot), player)));
        for (number, state) in self.entities.change(wire, &self.removed)?.0 {
            self.removed.set(number, state);
        }
        Ok(())
    }
}
