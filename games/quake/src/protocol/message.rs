//! What a server can say.

use super::{Entities, EntityState, Fault, VERSION, Wire};

#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    /// A new map begins. The slot is the client's own, or negative in a recording of the server.
    Welcome {
        slot: i16,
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
    Print {
        level: u8,
        text: String,
    },
    /// Drawings, sounds, and the running of the connection.
    Other,
}

impl Message {
    pub fn read(wire: &mut Wire<'_>) -> Result<Self, Fault> {
        let ignored = match wire.u8()? {
            1 => return Ok(Self::MuzzleFlash { entity: wire.u16()?, weapon: wire.u8()? }),
            10 => return Self::read_print(wire),
            12 => return Self::read_welcome(wire),
            13 => return Self::read_config(wire),
            14 => {
                return Entities::read_baseline(wire)
                    .map(|(number, state)| Self::Baseline { number, state });
            }
            20 => return Self::read_frame(wire),
            // A monster's shot.
            2 => wire.skip(3),
            3 => skip_effect(wire),
            // A layout, a command for the console, and text for the middle of the screen.
            4 | 11 | 15 => wire.text().map(drop),
            // The inventory.
            5 => wire.skip(512),
            // Nothing, a disconnection and a reconnection.
            6..=8 => Ok(()),
            9 => skip_sound(wire),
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

    fn read_welcome(wire: &mut Wire<'_>) -> Result<Self, Fault> {
        let version = wire.i32()?;
        if version != VERSION {
            return Err(Fault::Protocol(version));
        }
        let (_server_count, _is_demo, _mod_name) = (wire.i32()?, wire.u8()?, wire.text()?);
        let (slot, _map_title) = (wire.i16()?, wire.text()?);
        Ok(Self::Welcome { slot })
    }

    fn read_frame(wire: &mut Wire<'_>) -> Result<Self, Fault> {
        let (number, base, _frames_withheld) = (wire.i32()?, wire.i32()?, wire.u8()?);
        let area_bytes = wire.u8()?;
        wire.skip(area_bytes.into())?;
        Ok(Self::Frame { number, base: (base > 0).then_some(base) })
    }
}

fn skip_sound(wire: &mut Wire<'_>) -> Result<(), Fault> {
    // Volume, reach, position, entity and delay.
    const PARTS: [(u32, usize); 5] = [(1, 1), (2, 1), (4, 6), (8, 2), (16, 1)];
    let (mask, _sound) = (wire.u8()?, wire.u8()?);
    wire.skip_fields(mask.into(), &PARTS)
}

/// A passing effect, such as sparks or a rail's trail. Only its kind tells how long it is.
fn skip_effect(wire: &mut Wire<'_>) -> Result<(), Fault> {
    let size = match wire.u8()? {
        5..=8 | 17 | 18 | 20..=22 | 28 | 35 | 45 | 47..=49 | 51..=54 => 6,
        0..=2 | 4 | 9 | 12..=14 | 26 | 30 | 42..=44 | 46 | 55 => 7,
        36 | 50 => 8,
        10 | 15 | 25 | 29 => 9,
        3 | 11 | 23 | 27 | 31 | 34 | 41 => 12,
        37 => 13,
        16 | 19 | 38 | 39 => 14,
        33 => 16,
        24 => 20,
        // Steam, which has a duration if it has an id.
        40 => {
            if wire.i16()? == -1 {
                11
            } else {
                15
            }
        }
        other => return Err(Fault::Unknown("temporary entity", other.into())),
    };
    wire.skip(size)
}
