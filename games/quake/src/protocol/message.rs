//! What a server can say.

use glam::Vec3;

use super::{Entities, EntityState, Fault, VERSION, Wire};

const SERVER_RECORD: u8 = 2;

#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    /// A new map begins. The slot is the client's own, or negative if it has none.
    Welcome {
        slot: i16,
        /// The folder of its mod, which is empty for the stock game.
        game: String,
    },
    /// One of the numbered strings that name the map, the models, the players and so on.
    Config {
        index: u16,
        text: String,
    },
    Baseline {
        number: u16,
        state: EntityState,
    },
    /// The header of a frame. The player and the entities follow, as changes to frame `base`.
    Frame {
        number: i32,
        base: Option<i32>,
    },
    MuzzleFlash {
        entity: u16,
        weapon: u8,
    },
    /// Where a bullet, a pellet or a rail's slug has ended.
    Impact(Vec3),
    Print {
        level: u8,
        text: String,
    },
    /// One that an entity makes.
    Sound {
        entity: u16,
        sound: u8,
    },
    /// Text that the server wants the client's console to run.
    Stuff(String),
    Disconnect,
    /// The server is starting afresh, and wants a new handshake.
    Reconnect,
    /// Drawings, downloads and the like.
    Other,
}

impl Message {
    pub fn read(wire: &mut Wire<'_>) -> Result<Self, Fault> {
        let ignored = match wire.u8()? {
            1 => return Ok(Self::MuzzleFlash { entity: wire.u16()?, weapon: wire.u8()? }),
            3 => return read_effect(wire),
            7 => return Ok(Self::Disconnect),
            8 => return Ok(Self::Reconnect),
            9 => return Self::read_sound(wire, false),
            10 => return Self::read_print(wire),
            11 => return wire.text().map(Self::Stuff),
            12 => return Self::read_welcome(wire),
            13 => return Self::read_config(wire),
            14 => {
                return Entities::read_baseline(wire)
                    .map(|(number, state)| Self::Baseline { number, state });
            }
            20 => return Self::read_frame(wire),
            // A monster's shot.
            2 => wire.skip(3),
            // A layout, and text for the middle of the screen.
            4 | 15 => wire.text().map(drop),
            // The inventory.
            5 => wire.skip(512),
            6 => Ok(()),
            // A part of a download, whose length is negative if it is refused.
            16 => wire.i16().and_then(|length| wire.skip(1 + usize::try_from(length).unwrap_or(0))),
            other => Err(Fault::Unknown("server message", other.into())),
        };
        ignored.map(|()| Self::Other)
    }

    pub(crate) fn read_print(wire: &mut Wire<'_>) -> Result<Self, Fault> {
        Ok(Self::Print { level: wire.u8()?, text: wire.text()? })
    }

    pub(crate) fn read_config(wire: &mut Wire<'_>) -> Result<Self, Fault> {
        Ok(Self::Config { index: wire.u16()?, text: wire.text()? })
    }

    /// In a multi-view demo, a sound always has an entity and never a position.
    pub(crate) fn read_sound(wire: &mut Wire<'_>, is_multi_view: bool) -> Result<Self, Fault> {
        const VOLUME_REACH_AND_DELAY: [(u32, usize); 3] = [(1, 1), (2, 1), (16, 1)];
        const POSITION: u8 = 4;
        const ENTITY: u8 = 8;
        let (mask, sound) = (wire.u8()?, wire.u8()?);
        wire.skip_fields(mask.into(), &VOLUME_REACH_AND_DELAY)?;
        // The low bits are the channel.
        let entity = if is_multi_view || mask & ENTITY != 0 { wire.u16()? >> 3 & 0x3ff } else { 0 };
        wire.skip(if !is_multi_view && mask & POSITION != 0 { 6 } else { 0 })?;
        Ok(Self::Sound { entity, sound })
    }

    fn read_welcome(wire: &mut Wire<'_>) -> Result<Self, Fault> {
        let version = wire.i32()?;
        if version != VERSION {
            return Err(Fault::Protocol(version));
        }
        let (_server_count, kind_of_demo, game) = (wire.i32()?, wire.u8()?, wire.text()?);
        let (slot, _map_title) = (wire.i16()?, wire.text()?);
        if kind_of_demo == SERVER_RECORD && slot < 0 {
            return Err(Fault::ServerRecord);
        }
        Ok(Self::Welcome { slot, game })
    }

    fn read_frame(wire: &mut Wire<'_>) -> Result<Self, Fault> {
        let (number, base, _frames_withheld) = (wire.i32()?, wire.i32()?, wire.u8()?);
        let area_bytes = wire.u8()?;
        wire.skip(area_bytes.into())?;
        Ok(Self::Frame { number, base: (base > 0).then_some(base) })
    }
}

/// A passing effect, such as sparks or a rail's trail. Only its kind tells how long it is.
fn read_effect(wire: &mut Wire<'_>) -> Result<Message, Fault> {
    let size = match wire.u8()? {
        // On a wall, a body or its armor. A direction follows.
        0 | 1 | 4 | 12..=14 => {
            let place = wire.three(Wire::coordinate)?;
            return wire.skip(1).map(|()| Message::Impact(place));
        }
        // A rail's trail, from its start.
        3 => return wire.skip(6).and_then(|()| wire.three(Wire::coordinate)).map(Message::Impact),
        5..=8 | 17 | 18 | 20..=22 | 28 | 35 | 45 | 47..=49 | 51..=54 => 6,
        2 | 9 | 26 | 30 | 42..=44 | 46 | 55 => 7,
        36 | 50 => 8,
        10 | 15 | 25 | 29 => 9,
        11 | 23 | 27 | 31 | 34 | 41 => 12,
        37 => 13,
        16 | 19 | 38 | 39 => 14,
        33 => 16,
        24 => 20,
        // Steam, which has a duration if it has an id.
        40 if wire.i16()? == -1 => 11,
        40 => 15,
        other => return Err(Fault::Unknown("temporary entity", other.into())),
    };
    wire.skip(size).map(|()| Message::Other)
}
