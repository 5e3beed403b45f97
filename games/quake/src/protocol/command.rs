//! What a client sends: the state of its keys and mouse, some sixty times a second.

use crc::{CRC_16_IBM_3740, Crc};

use super::{Fault, Wire};

const MOVE: u8 = 2;
const BUTTONS: u8 = 1 << 6;
const IMPULSE: u8 = 1 << 7;
const ATTACK: u8 = 1;
/// What the game sets while any key is down. It ends the pause between two maps.
const ANY_KEY: u8 = 128;
const CHECKSUM: Crc<u16> = Crc::<u16>::new(&CRC_16_IBM_3740);
const CHECKED_BYTES: usize = 60;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Command {
    /// Pitch, yaw and roll. A turn is 65,536.
    pub angles: [i16; 3],
    /// Forward, to the right and up, in units a second.
    pub speeds: [i16; 3],
    pub attack: bool,
    pub milliseconds: u8,
}

/// One packet's commands. The older two are repeated, in case their own packets were lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Move {
    /// The frame that the client has, for the server to send changes to.
    pub frame: Option<i32>,
    /// Oldest first.
    pub commands: [Command; 3],
}

impl Command {
    fn fields(&self) -> impl Iterator<Item = i16> {
        self.angles.into_iter().chain(self.speeds)
    }

    fn write(&self, before: &Self, bytes: &mut Vec<u8>) {
        let mask = bytes.len();
        bytes.push(0);
        for (bit, (new, old)) in self.fields().zip(before.fields()).enumerate() {
            if new != old {
                bytes[mask] |= 1 << bit;
                bytes.extend(new.to_le_bytes());
            }
        }
        if self.attack != before.attack {
            bytes[mask] |= BUTTONS;
            bytes.push(if self.attack { ATTACK | ANY_KEY } else { 0 });
        }
        let light = 0;
        bytes.extend([self.milliseconds, light]);
    }

    fn change(&mut self, wire: &mut Wire<'_>) -> Result<(), Fault> {
        let mask = wire.u8()?;
        for (bit, field) in self.angles.iter_mut().chain(&mut self.speeds).enumerate() {
            *field = if mask & 1 << bit != 0 { wire.i16()? } else { *field };
        }
        self.attack = if mask & BUTTONS != 0 { wire.u8()? & ATTACK != 0 } else { self.attack };
        wire.skip_fields(mask.into(), &[(IMPULSE.into(), 1)])?;
        self.milliseconds = wire.u8()?;
        wire.skip(1)
    }
}

impl Move {
    /// The checksum is right only in a packet that [`super::Channel`] numbers.
    pub fn write(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(64);
        bytes.extend([MOVE, 0]);
        bytes.extend(self.frame.unwrap_or(-1).to_le_bytes());
        let mut before = Command::default();
        for command in self.commands {
            command.write(&before, &mut bytes);
            before = command;
        }
        let checked = &bytes[2..bytes.len().min(2 + CHECKED_BYTES)];
        let mut crc = CHECKSUM.digest();
        crc.update(checked);
        crc.update(&[0; 4]);
        bytes[1] =
            crc.finalize() as u8 ^ checked.iter().fold(0u8, |sum, &byte| sum.wrapping_add(byte));
        bytes
    }

    /// The move among a client's messages, if there is one.
    pub fn find(mut wire: Wire<'_>) -> Result<Option<Self>, Fault> {
        while !wire.is_empty() {
            match wire.u8()? {
                1 => {}
                MOVE => {
                    let (_checksum, frame) = (wire.u8()?, wire.i32()?);
                    let mut commands = [Command::default(); 3];
                    for index in 0..3 {
                        commands[index] = commands[index.saturating_sub(1)];
                        commands[index].change(&mut wire)?;
                    }
                    return Ok(Some(Self { frame: (frame > 0).then_some(frame), commands }));
                }
                // The player's settings, and console commands such as chat.
                3 | 4 => drop(wire.text()?),
                other => return Err(Fault::Unknown("client message", other.into())),
            }
        }
        Ok(None)
    }
}
